"""What a file's name says: that it is a table, plain text, a licence, or something else."""

import json
import mimetypes
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from curation.tables.table import COMPRESSION_SUFFIX
from curation.text.language import named_language

TABLE_SUFFIXES = ("csv", "tsv", "tab", "json", "jsonl", "ndjson", "parquet", "xlsx", "arrow", "feather")
TEXT_SUFFIXES = ("txt", "text", "conll", "conllu", "conll03", "conll2003", "bio", "iob", "iob2")
SPLIT_NAME = re.compile(r"train(ing)?|test(ing)?|dev|val(id(ation)?)?|eval", re.IGNORECASE)
NAME_OF_TEST_SET = re.compile(
    r"(?i)(?<![a-z])(?:(?:news|eva?l|blind)(?:test|dev)|tst\d{4}"
    r"|(?<!no[ _-])(?<!non[ _-])(?<!without[ _-])h[eo]ld[ _-]?out)(?![a-z])"
)
"""A name that is no `SPLIT_NAME`, and still says that its file is held out from training."""
# "00000-of-00004", "part-1", or a padded number before the suffix, as in "0001.parquet".
SHARD = re.compile(r"\d+-of-\d+|(?:part|shard|chunk)[-_.]?\d+|(?<![a-z\d])0\d{3,}(?=\.)", re.IGNORECASE)
ANY_SHARD = "*"


class NotData(NamedTuple):
    """A kind of file that is not read."""

    reason: str
    """What the audit says that it is."""
    is_released: bool
    """True if a release copies it into `drop-in/`."""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


_TABLE = _pattern(rf".+\.({'|'.join(TABLE_SUFFIXES)}){COMPRESSION_SUFFIX}")
_TEXT = _pattern(rf".+\.({'|'.join(TEXT_SUFFIXES)}){COMPRESSION_SUFFIX}")
# Corpora name their files by split, with a language or an annotation in place of a format: train.de, dev.ref0.
_CORPUS_FILE = _pattern(rf"(.*[._-])?({SPLIT_NAME.pattern}|devtest)[\d_-]*\.[a-z_.-]+\d?")
# Others end in their split or their side: eng_Latn.devtest, dev.src.
_CORPUS_SUFFIX = _pattern(rf"\.({SPLIT_NAME.pattern}|devtest|src|tgt|trg)")
# Some of these suffixes have other uses, so a file needs its other side beside it. A target takes its first source.
_SOURCE_SUFFIXES = {".ref": (".src", ".source", ".orig"), ".target": (".src", ".source"), ".tgt": (".src", ".source")}
# Sets for slot filling have their words in seq.in, their tags in seq.out, and their intents in label.
_SLOT_FILLING_FILE = _pattern(r"(.*[._-])?seq\.(in|out)|label")
_LABEL_FILE = _pattern(r"(.+)[._-](labels?|answers?)(\.(txt|lst|csv|tsv))?")
_WORD_LIST = _pattern(r"stop[_-]?words|vocab|dict|lexicon|bpe|codes|prefix|readme")
_LICENCE = _pattern(r"((data|dataset)[._-])?(licen[cs]e|copying)([._-][\w.-]*)?")
_NOTICE = _pattern(r"(notice|citation)(\.(txt|md|cff|bib))?")
_CODE = _pattern(r".*\.(py|ipynb|sh|bat|js|ts|r|ya?ml)")
_MAYBE_SETTINGS = _pattern(r"(.*[._-])?(config|configuration|settings|h?params|args|options)([._-].*)?\.json")
# Both were chosen by judgement.
_MAX_SETTINGS_BYTES = 1 << 20
_MIN_RECORDS_IN_DATA = 3
# Code, logs and arrays, which Python's table of media types lacks.
_OTHER_KINDS = _pattern(r"\.(ya?ml|ipynb|log|sql|r|rs|go|ts|cpp|java|lua|pkl|pickle|np[yz]|pth|db|sqlite|webp|flac)")
# Some suffixes are both a language's code and a format.
_ALWAYS_LANGUAGES = (".tr", ".ms")  # Turkish and Malay; the table of media types takes both for troff
_LANGUAGES_BESIDE_ENGLISH = (".pl", ".ps", ".pt")  # Polish or Perl, Pashto or PostScript, Portuguese or PyTorch

_CONFIGURATION = NotData("a configuration file", is_released=False)
_CONFIGURATION_NAMES = [
    r"(package(-lock)?|composer|renovate|deno|biome|lerna|vercel|codemeta|npm-shrinkwrap|devcontainer)\.json",
    r"(tokenizer|special_tokens_map|(ts|js|pyright)config(\..+)?|config|kaggle)\.json",
    r"(.*requirements.*|constraints|cmakelists|robots|runtime)\.txt",
    r".*\.(toml|ini|cfg|lock|env|pem|key)",
    r"(environment|mkdocs|codecov|docker-compose|compose|.*config|.*secrets?)\.ya?ml",
    r"makefile|dockerfile",
    r"(.*[._-])?(token|secrets?|credentials|passwords?|api[_-]?keys?)(\.txt)?",
    r"(.*[._-])?(secrets?|credentials)\.json",
]
# The first kind whose pattern matches a name applies.
_NAMES_BY_KIND = {
    NotData("a hidden or temporary file", is_released=False): _pattern(r"[.~].*|thumbs\.db|desktop\.ini"),
    _CONFIGURATION: _pattern("|".join(_CONFIGURATION_NAMES)),
    NotData("the output of a tool", is_released=False): _pattern(
        r".*\.baseline\.json|.*-\d+\.\d+\.\d+\.zip|cache-.*\.arrow"
    ),
    NotData("a description of the data", is_released=True): _pattern(
        r"(dataset_infos?|dataset_dict|dataset-metadata|state|manifest|croissant|datapackage|metadata|.*\.schema)\.json"
    ),
    NotData("documentation", is_released=True): _pattern(
        r"(readme|notice|citation|authors|changelog|changes|contributing)(\.(txt|cff|bib))?|.*\.(md|rst)"
    ),
}


def is_licence(name: str) -> bool:
    return bool(_LICENCE.fullmatch(name)) and not has_table_suffix(name)


def is_legal_notice(name: str) -> bool:
    """True for a licence, and for the notice and the citation that licences ask to pass on."""
    return is_licence(name) or bool(_NOTICE.fullmatch(name))


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def _holds_settings(path: Path) -> bool:
    """True for a file such as `eval_config.json`, unless it holds records, as `electron_config.json` may."""
    if not _MAYBE_SETTINGS.fullmatch(path.name) or not path.is_file() or path.stat().st_size > _MAX_SETTINGS_BYTES:
        return False
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(document, dict) and not any(
        isinstance(value, list) and len(value) >= _MIN_RECORDS_IN_DATA and isinstance(value[0], dict)
        for value in document.values()
    )


def non_data_kind(path: Path) -> NotData | None:
    """If a file is of a kind that is never data, that kind."""
    if is_licence(path.name):
        return NotData("a licence", is_released=True)
    if _holds_settings(path):
        return _CONFIGURATION
    return next((kind for kind, names in _NAMES_BY_KIND.items() if names.fullmatch(path.name)), None)


def has_table_suffix(name: str) -> bool:
    return bool(_TABLE.fullmatch(name))


def is_table(path: Path) -> bool:
    return has_table_suffix(path.name) and not non_data_kind(path) and not path.is_dir()


def is_plain_text(path: Path) -> bool:
    """True for a file that may be data with one record a line, such as `dev.txt` or `train.de`."""
    if has_table_suffix(path.name) or non_data_kind(path) or path.is_dir():
        return False
    if _TEXT.fullmatch(path.name) or _SLOT_FILLING_FILE.fullmatch(path.name):
        return True
    if _CORPUS_SUFFIX.fullmatch(path.suffix) or path.name in ("train", "dev", "valid", "test") or _has_other_side(path):
        return True
    if path.suffix == ".pt":  # `train.pt` needs no English version, since its first bytes tell
        return bool(_CORPUS_FILE.fullmatch(path.name)) and not _may_be_pytorch(path)
    return bool(_CORPUS_FILE.fullmatch(path.name)) and not _is_of_other_kind(path)


def _has_other_side(path: Path) -> bool:
    """True for both `chat.orig` and `chat.ref`."""
    if not any(path.suffix in (target, *sources) for target, sources in _SOURCE_SUFFIXES.items()):
        return False
    sides = (path.with_suffix(suffix) for target, sources in _SOURCE_SUFFIXES.items() for suffix in (target, *sources))
    return any(path.name in pair for pair in sources_by_target({one.name for one in sides if one.is_file()}).items())


def sources_by_target(files: Collection[str]) -> dict[str, str]:
    """Pair the files whose suffixes name two sides: `{"chat.ref": "chat.orig"}`."""
    pairs: dict[str, str] = {}
    for file in files:
        name, dot, suffix = file.rpartition(".")
        sources = (name + source for source in _SOURCE_SUFFIXES.get(dot + suffix, ()))
        if source := next((one for one in sources if one in files), ""):
            pairs[file] = source
    return pairs


def is_side_of_parallel_text(path: Path) -> bool:
    """True for both `news.en` and `news.de`. One side must be English, since a suffix such as `.ml` may be code's."""
    if _WORD_LIST.search(path.stem) or not (has_language_suffix(path) and _has_english_version(path)):
        return False
    versions = (other for other in path.parent.iterdir() if other.stem == path.stem and other != path)
    return path.suffix != ".en" or any(map(has_language_suffix, versions))


def has_language_suffix(path: Path) -> bool:
    """True for a name such as `news.en`. Alone, that is too weak a sign to read the file."""
    language, rest = named_language(path.suffix)
    return bool(language) and rest == "." and not _is_of_other_kind(path)


def _has_english_version(path: Path) -> bool:
    return path.with_suffix(".en").is_file()


def _is_of_other_kind(path: Path) -> bool:
    """True if the suffix is that of code, a log, an image or another format that is no plain text."""
    if path.suffix in _ALWAYS_LANGUAGES:
        return False
    if path.suffix == ".out":  # a log, unless it has the outputs for a file of inputs
        return not path.with_suffix(".in").is_file()
    if path.suffix in _LANGUAGES_BESIDE_ENGLISH:
        return not _has_english_version(path) or _may_be_pytorch(path)
    return bool(_media_types().guess_type(path.name)[0] or _OTHER_KINDS.fullmatch(path.suffix))


@cache
def _media_types() -> mimetypes.MimeTypes:
    return mimetypes.MimeTypes()


def _may_be_pytorch(path: Path) -> bool:
    """True for a ZIP archive or a pickle, which is how PyTorch saves, and for a file that cannot be opened."""
    try:
        with path.open("rb") as file:
            return file.read(4).startswith((b"PK\x03\x04", b"\x80"))
    except OSError:
        return True


def shard_pattern(file: str) -> str:
    """The file's name with `ANY_SHARD` in place of its shard's number, which all shards of a table share."""
    return SHARD.sub(ANY_SHARD, file)


def without_shard(name: str) -> str:
    """A table's name, which has no suffix, without the number of its shard."""
    return SHARD.sub("", f"{name}.").removesuffix(".")  # `SHARD` matches a bare number only before a dot


def answered_name(file: str) -> str | None:
    """For a file of labels such as `valid-labels.lst`, the name of the file that they belong to: "valid"."""
    match = _LABEL_FILE.fullmatch(file)
    return match[1] if match else None


def shown_name(name: str) -> str:
    """A file name as valid text: bytes that are not UTF-8 become escapes such as `\\xe9`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
