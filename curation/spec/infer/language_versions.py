"""Find the files that hold the same items in different languages."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from math import sqrt

import pandas as pd

from curation.shapes.profile import Profile
from curation.spec.infer.translated_columns import language_of
from curation.spec.model import TableSpec
from curation.spec.split_names import words_besides_split
from curation.tables import Table
from curation.tables.filenames import has_table_suffix
from curation.text.language import named_language, unknown_code_at_end

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_COMMON_KEYS = 0.5
_MIN_SHARE_OF_EQUAL_LABELS = 0.85
_MIN_LENGTH_CORRELATION = 0.55
_MIN_LENGTH_CORRELATION_IN_MANY_ROWS, _MANY_ROWS = 0.35, 200
_MIN_STANDARD_ERRORS = 2  # Unrelated lengths correlate so well in about 2% of cases.
# Files whose names give no language need this many rows with equal labels.
_MIN_ROWS_IF_UNNAMED = 10
# Files whose names give their languages are believed if they are smaller than this, or have no labels and equal sizes.
_MIN_ROWS_TO_COMPARE = 20
_MIN_RATIO_OF_EQUAL_SIZES = 0.95
# A third of the rows at each end of the files is compared, within these limits.
_MIN_ROWS_AT_END = 10
_MAX_ROWS_AT_END = 40

_MIN_SHARE_OF_COPIED_TEXTS = 0.5
_LONGEST_CYCLE_OF_LABELS = 5

_SOURCE = re.compile(r"(?<![a-z])(src|source)(?![a-z])", re.IGNORECASE)
_SIDE = re.compile(r"(?<![a-z])(src|source|ref|reference|tgt|trg|targ|target)(?![a-z])", re.IGNORECASE)
_AFTER_LANGUAGE_PAIR = re.compile(r"(\b[a-z]{2}-[a-z]{2})\..*")

Family = dict[str, str]
"""Files that may be versions of each other, each with its language."""
_MIN_RATIO_OF_SIZES = 0.5  # chosen by judgement
_MIN_LANGUAGES_PER_FILE = 0.5  # chosen by judgement


def with_language_versions(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `language` and `parallel` for each language version.

    The original is named so, or is English, or else is in the language that has the most files.
    """
    specs = dict(specs)
    frames = {table.file: table.frame for table in tables}
    named = [family for family in _families_by_name(tables) if _is_confirmed(family, frames, specs)]
    named = named or _families_with_unknown_code(tables, specs)
    files_by_language = Counter(_named_language(table)[0] for table in tables)
    source_language = ""
    for family in named or _families_by_content(tables, specs) or _families_by_side(tables, specs):
        original = max(
            family, key=lambda file: (bool(_SOURCE.search(file)), family[file] == "en", files_by_language[family[file]])
        )
        source_language = family[original]
        for file, language in family.items():
            version = _with_items_named_alike(frames[file], specs[file], frames[original], specs[original])
            is_version = file != original and _hold_same_items(version, frames[original], specs[original])
            specs[file] = replace(specs[file], language=language, parallel=original if is_version else "")
    return _with_languages_of_unpaired_files(source_language, tables, specs) if source_language else specs


def _with_languages_of_unpaired_files(
    source_language: str, tables: Sequence[Table], specs: Mapping[str, TableSpec]
) -> dict[str, TableSpec]:
    """A file that has no version is in the language that its name gives, or else in that of the originals.

    It may be a split whose translation is withheld. A name counts only if it gives one of the other files' languages.
    """
    specs, languages = dict(specs), {spec.language for spec in specs.values()}
    for table in tables:
        language = _named_language(table)[0] or source_language
        if not specs[table.file].language and language in languages:
            specs[table.file] = replace(specs[table.file], language=language)
    return specs


def _named_language(table: Table) -> tuple[str, str]:
    """A corpus has the language where other files have their format, as in train.de."""
    return named_language(table.name if has_table_suffix(table.source_file) else table.file)


def _families_by_name(tables: Sequence[Table]) -> list[Family]:
    """Group the files whose names differ only in a language, such as test_de.csv and test_en.csv."""
    families: dict[str, Family] = {}
    for table in tables:
        language, rest_of_name = _named_language(table)
        if language:
            families.setdefault(_SIDE.sub("", rest_of_name), {})[table.file] = language
    return [family for family in families.values() if len(set(family.values())) > 1]


def _families_with_unknown_code(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Pair files such as train.es and train.cni, where only one suffix is a language that we know. That one is first.

    Its text must be in that language, the other's in another, and their lines must correspond.
    """
    texts = [table for table in tables if not has_table_suffix(table.file) and _is_lines_of_prose(table, specs)]
    families: dict[str, Family] = {}
    for known, other in permutations(texts, 2):
        (name, _, suffix), other_code = known.file.rpartition("."), unknown_code_at_end(other.file)
        if not other_code or other.file != f"{name}.{other_code}":
            continue
        language = _language_of_lines(known)
        if language != named_language(suffix)[0] or language == _language_of_lines(other):
            continue
        start, other_start = known.frame.head(_MAX_ROWS_AT_END), other.frame.head(_MAX_ROWS_AT_END)
        begin_alike = _rows_correspond(start, other_start, start.columns[0], label=None)
        if begin_alike or _are_aligned_lines(known, other, specs):
            families.setdefault(known.file, {known.file: language})[other.file] = other_code
    return list(families.values())


def _is_lines_of_prose(table: Table, specs: Mapping[str, TableSpec]) -> bool:
    return len(table.frame.columns) == 1 and list(table.frame) == _prose_items(specs[table.file])


def _language_of_lines(table: Table) -> str:
    (name,) = table.frame
    return language_of(Profile(name, table.frame[name]))


def _is_confirmed(family: Family, frames: Mapping[str, pd.DataFrame], specs: Mapping[str, TableSpec]) -> bool:
    """False for files such as cs.csv and ml.csv, whose texts are all in one language and are not the same items."""
    items = {file: Profile(name, frames[file][name]) for file in family for name in _prose_items(specs[file])[:1]}
    profiles = [profile for profile in items.values() if profile.filled_count]
    if len(profiles) < 2 or any(language_of(profile) != language_of(profiles[0]) for profile in profiles[1:]):
        return True
    # A version that was never translated is a copy of the original.
    if any(one.filled.isin(profiles[0].filled).mean() > _MIN_SHARE_OF_COPIED_TEXTS for one in profiles[1:]):
        return True
    first, *others = family
    return any(_begin_with_same_labels(frames[first], frames[other], specs[first]) for other in others)


def _begin_with_same_labels(one: pd.DataFrame, other: pd.DataFrame, spec: TableSpec) -> bool:
    label = next((name for name in spec.with_role("label", "answer") if name in other), None)
    if label is None or not _are_irregular(one[label].head(_MIN_ROWS_AT_END)):
        return False
    return _mostly_equal(*(_without_punctuation(frame[label].head(_MIN_ROWS_AT_END)) for frame in (one, other)))


def _are_irregular(labels: pd.Series) -> bool:
    """False for one label throughout, and for labels that take turns, as 0, 1, 0, 1. Unrelated files share those."""
    if _mostly_equal(labels, labels.shift(1)):
        return labels.nunique() > 1
    return not any(_mostly_equal(labels, labels.shift(length)) for length in range(2, _LONGEST_CYCLE_OF_LABELS + 1))


def _without_punctuation(labels: pd.Series) -> pd.Series:
    """Without it, "1,000" equals "1.000"."""
    return labels.str.replace(r"\W", "", regex=True)


def _prose_items(spec: TableSpec) -> list[str]:
    return sorted(name for name in spec.with_role("item") if spec.columns[name].type == "text")


def _families_by_content(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Return all files as one family, if they correspond row by row and their items differ in language."""
    if len(tables) < 2:
        return []
    first, *others = tables
    if not all(_have_same_labels(first, other, specs) or _are_aligned_lines(first, other, specs) for other in others):
        return []
    family = {}
    for table in tables:
        item = specs[table.file].with_role("item")[0]
        family[table.file] = language_of(Profile(item, table.frame[item]))
    return [family] if len(set(family.values())) > max(1, _MIN_LANGUAGES_PER_FILE * len(family)) else []


def _families_by_side(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Group files such as dev.src and dev.tgt, or dev.en-de and dev.en-de.formal, whose lines correspond.

    The first of each must be in another language than all the others.
    """
    by_name: dict[str, list[Table]] = {}
    for table in sorted(tables, key=lambda table: (not _SOURCE.search(table.file), table.file)):
        by_name.setdefault(_SIDE.sub("", _AFTER_LANGUAGE_PAIR.sub(r"\1", table.file)), []).append(table)
    families = []
    # The guess at a rare language varies, and splits in different languages would not be compared. So each side
    # has the language of its largest split.
    largest: dict[tuple[str, ...], Table] = {}
    for table in sorted(tables, key=lambda table: -len(table.frame)):
        if _is_lines_of_prose(table, specs):
            largest.setdefault(words_besides_split(table.file), table)
    for first, *others in by_name.values():
        if others and all(_are_aligned_lines(first, other, specs) for other in others):
            samples = {one.file: largest[words_besides_split(one.file)] for one in (first, *others)}
            family = {file: _language_of_lines(sample) for file, sample in samples.items()}
            if all(family[other.file] != family[first.file] for other in others):
                # Translations are not compared across splits, and a test split may be in another language.
                own = {other.file: _language_of_lines(other) for other in others}
                families.append(family | {file: code for file, code in own.items() if code != family[first.file]})
    return families


def _are_aligned_lines(first: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """True for two files of one column of prose, which have as many lines, and whose lines are long together."""
    if not (_is_lines_of_prose(first, specs) and _is_lines_of_prose(other, specs)):
        return False
    if list(first.frame) != list(other.frame) or not len(first.frame) == len(other.frame) >= _MIN_ROWS_IF_UNNAMED:
        return False
    return _rows_correspond(first.frame, other.frame, first.frame.columns[0], label=None)


def _have_same_labels(first: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """True if two files have items, the same columns, the same number of rows, and nearly the same labels."""
    labels = specs[first.file].with_role("label", "answer")
    if not labels or not specs[first.file].with_role("item") or not specs[other.file].with_role("item"):
        return False
    if set(first.frame) != set(other.frame) or not len(first.frame) == len(other.frame) >= _MIN_ROWS_IF_UNNAMED:
        return False
    labels_here, labels_there = first.frame[labels[0]], other.frame[labels[0]]
    if not _are_irregular(labels_here):
        item = specs[first.file].with_role("item")[0]
        return _mostly_equal(labels_here, labels_there) and _rows_correspond(first.frame, other.frame, item, label=None)
    # Where one label is in nearly every row, as "O" is among tags, any two files agree in most rows.
    is_rarer = ~labels_here.isin(labels_here.mode().head(1))
    return _mostly_equal(labels_here, labels_there) and _mostly_equal(labels_here.where(is_rarer), labels_there)


def _mostly_equal(labels: pd.Series, other_labels: pd.Series) -> bool:
    is_equal = labels.eq(other_labels).dropna()
    return len(is_equal) > 0 and bool(is_equal.mean() > _MIN_SHARE_OF_EQUAL_LABELS)


def _with_items_named_alike(
    version: pd.DataFrame, spec: TableSpec, original: pd.DataFrame, original_spec: TableSpec
) -> pd.DataFrame:
    """If a file's item has other column names than the original's, give it those, paired by the length of the texts."""
    own_items, items = _prose_items(spec), _prose_items(original_spec)
    if not (own_items and items) or any(name in version for name in items):
        return version
    pairs = zip(_longest_first(version, own_items), _longest_first(original, items), strict=False)
    return version.rename(columns=dict(pairs))


def _longest_first(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    return sorted(columns, key=lambda name: -Profile(name, frame[name]).mean_length)


def _hold_same_items(version: pd.DataFrame, original: pd.DataFrame, spec: TableSpec) -> bool:
    """True if two files hold the same items, and are not separate collections whose names happen to match."""
    fewer_rows, more_rows = sorted((len(version), len(original)))
    if spec.key in version and version[spec.key].isin(original[spec.key]).mean() > _MIN_SHARE_OF_COMMON_KEYS:
        version, original = (frame.drop_duplicates(spec.key).set_index(spec.key) for frame in (version, original))
        version, original = version.align(original, "inner", axis=0)
    elif fewer_rows < _MIN_RATIO_OF_SIZES * more_rows:
        return False
    item = next((name for name in _prose_items(spec) or spec.with_role("item") if name in version), None)
    label = next((name for name in spec.with_role("label", "answer") if name in version), None)
    if item is None or fewer_rows < _MIN_ROWS_TO_COMPARE:
        return True
    if label is None and fewer_rows >= _MIN_RATIO_OF_EQUAL_SIZES * more_rows:
        return True
    # A lost row shifts all later ones, so it is enough that the first rows or the last rows correspond.
    rows = min(_MAX_ROWS_AT_END, max(_MIN_ROWS_AT_END, fewer_rows // 3))
    ends = [(version.head(rows), original.head(rows)), (version.tail(rows), original.tail(rows))]
    if any(_rows_correspond(version_rows, original_rows, item, label) for version_rows, original_rows in ends):
        return True
    if label is None or any(original_rows[label].nunique() > 1 for _, original_rows in ends):
        return False
    return _sorted_rows_correspond(version.head(fewer_rows), original.head(fewer_rows), item, label)


def _sorted_rows_correspond(version: pd.DataFrame, original: pd.DataFrame, item: str, label: str) -> bool:
    """True if two files that are sorted by label change it in about the same rows, and their lengths correlate.

    Separate collections with as many rows of each class have equal labels too, and one class may have longer texts in
    both. So lengths are ranked within each class, and must correlate more than by chance.
    """
    frames = [frame.reset_index(drop=True) for frame in (version, original)]
    if not _mostly_equal(*(_without_punctuation(frame[label]) for frame in frames)):
        return False
    ranks = [frame[item].str.len().astype(float).groupby(frame[label]).rank(pct=True) for frame in frames]
    return bool(pd.concat(ranks, axis=1).corr().to_numpy()[0, 1] * sqrt(len(version)) > _MIN_STANDARD_ERRORS)


def _rows_correspond(version: pd.DataFrame, original: pd.DataFrame, item: str, label: str | None) -> bool:
    """True if, row by row, the labels are mostly equal or the lengths of the items correlate."""
    version, original = version.reset_index(drop=True), original.reset_index(drop=True)
    if (
        label is not None
        and _are_irregular(original[label])
        and _mostly_equal(*(_without_punctuation(frame[label]) for frame in (version, original)))
    ):
        return True
    lengths = pd.DataFrame({"version": version[item].str.len(), "original": original[item].str.len()}).astype(float)
    minimum = _MIN_LENGTH_CORRELATION_IN_MANY_ROWS if len(lengths) >= _MANY_ROWS else _MIN_LENGTH_CORRELATION
    return bool(lengths.rank().corr().loc["version", "original"] > minimum)
