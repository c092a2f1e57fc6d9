"""What a file's name says: that it is a table, plain text, a licence, or something else."""

import json
import mimetypes
import re
from pathlib import Path

from curation.tables.table import COMPRESSION_SUFFIX

TABLE_SUFFIXES = ("csv", "tsv", "tab", "json", "jsonl", "ndjson", "parquet", "xlsx", "arrow", "feather")
TEXT_SUFFIXES = ("txt", "text", "conll", "conllu", "bio", "iob", "iob2")
SPLIT_NAME = re.compile(r"train(ing)?|test(ing)?|dev|val(id(ation)?)?|eval", re.IGNORECASE)
SHARD = re.compile(r"\d+-of-\d+|(?:part|shard|chunk)[-_.]?\d+|(?<![a-z\d])0\d{3,}(?=\.)", re.IGNORECASE)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


_TABLE = _pattern(rf".+\.({'|'.join(TABLE_SUFFIXES)}){COMPRESSION_SUFFIX}")
_TEXT = _pattern(rf".+\.({'|'.join(TEXT_SUFFIXES)}){COMPRESSION_SUFFIX}")
# Corpora name their files by split, with a language or an annotation in place of a format: train.de, dev.annotated.
_CORPUS_FILE = _pattern(rf"(.*[._-])?({SPLIT_NAME.pattern})[\d_-]*\.[a-z_.-]+")
_LICENCE = _pattern(r"((data|dataset)[._-])?(licen[cs]e|copying)([._-][\w.-]*)?")
_NOTICE = _pattern(r"(notice|citation)(\.(txt|md|cff|bib))?")
_CODE = _pattern(r".*\.(py|ipynb|sh|bat|js|ts|r|ya?ml)")
_MAYBE_SETTINGS = _pattern(r"(.*[._-])?(config|configuration|settings|h?params|args|options)([._-].*)?\.json")
_LARGEST_SETTINGS = 1 << 20
_MEDIA_TYPES = mimetypes.MimeTypes()
# Code, logs and arrays, which Python's table of media types lacks.
_OTHER_KINDS = _pattern(
    r"\.(ya?ml|ipynb|log|out|sql|r|rs|go|ts|cpp|java|lua|pkl|pickle|np[yz]|pth?|db|sqlite|webp|flac)"
)

# Each kind of file that is never data: its names, why it is not read, and whether it goes along in a release.
_NOT_DATA = [
    (_pattern(r"[.~].*|thumbs\.db|desktop\.ini"), "a hidden or temporary file", False),
    (
        _pattern(
            r"(package(-lock)?|composer|renovate|deno|biome|lerna|vercel|codemeta|npm-shrinkwrap|devcontainer"
            r"|tokenizer|special_tokens_map|(ts|js|pyright)config(\..+)?|config|kaggle)\.json"
            r"|(.*requirements.*|constraints|cmakelists|robots|runtime)\.txt|.*\.(toml|ini|cfg|lock|env|pem|key)"
            r"|(environment|mkdocs|codecov|docker-compose|compose|.*config|.*secrets?)\.ya?ml|makefile|dockerfile"
            r"|(.*[._-])?(token|secrets?|credentials|passwords?|api[_-]?keys?)(\.txt)?|(.*[._-])?(secrets?|credentials)\.json"
        ),
        "a configuration file",
        False,
    ),
    (_pattern(r".*\.baseline\.json|.*-\d+\.\d+\.\d+\.zip|cache-.*\.arrow"), "the output of a tool", False),
    (
        _pattern(
            r"(dataset_infos?|dataset_dict|dataset-metadata|state|manifest|croissant|datapackage|metadata|.*\.schema)"
            r"\.json"
        ),
        "a description of the data",
        True,
    ),
    (
        _pattern(r"(readme|notice|citation|authors|changelog|changes|contributing)(\.(txt|cff|bib))?|.*\.(md|rst)"),
        "documentation",
        True,
    ),
]


def is_licence(name: str) -> bool:
    return bool(_LICENCE.fullmatch(name)) and not has_table_suffix(name)


def is_legal_notice(name: str) -> bool:
    """True for a licence, and for the notice and the citation that licences ask to pass on."""
    return is_licence(name) or bool(_NOTICE.fullmatch(name))


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def _holds_settings(path: Path) -> bool:
    """True for a file such as `eval_config.json`, unless it holds records, as `electron_config.json` may."""
    if not _MAYBE_SETTINGS.fullmatch(path.name) or not path.is_file() or path.stat().st_size > _LARGEST_SETTINGS:
        return False
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(document, dict) and not any(
        isinstance(value, list) and len(value) > 2 and isinstance(value[0], dict) for value in document.values()
    )


def not_data(path: Path) -> tuple[str, bool] | None:
    """If a file is not data: why not, and whether it goes along in a release."""
    name = path.name
    if is_licence(name):
        return "a licence", True
    if _holds_settings(path):
        return "a configuration file", False
    return next(((reason, goes_along) for pattern, reason, goes_along in _NOT_DATA if pattern.fullmatch(name)), None)


def has_table_suffix(name: str) -> bool:
    return bool(_TABLE.fullmatch(name))


def is_table(path: Path) -> bool:
    return has_table_suffix(path.name) and not not_data(path) and not path.is_dir()


def is_plain_text(path: Path) -> bool:
    if has_table_suffix(path.name) or not_data(path) or path.is_dir():
        return False
    if _TEXT.fullmatch(path.name):
        return True
    other_kind = _MEDIA_TYPES.guess_type(path.name)[0] or _OTHER_KINDS.fullmatch(path.suffix)
    return bool(_CORPUS_FILE.fullmatch(path.name)) and not other_kind


def shown_name(name: str) -> str:
    """A file name as valid text: bytes that are not UTF-8 become escapes such as `\\xe9`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
