"""Find the files that hold the same items in different languages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from curation.spec.infer.columns import Profile
from curation.spec.infer.prose import language_of
from curation.spec.model import TableSpec
from curation.tables import Table
from curation.text.language import named_language

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_COMMON_KEYS = 0.5
_MIN_SHARE_OF_EQUAL_LABELS = 0.85
_MIN_LENGTH_CORRELATION = 0.55
# Files whose names give no language need this many rows with equal labels.
_MIN_ROWS_IF_UNNAMED = 10
# Files whose names give their languages are believed if they are smaller than this, or have no labels and equal sizes.
_MIN_ROWS_TO_COMPARE = 20
_MIN_RATIO_OF_EQUAL_SIZES = 0.95
# A third of the rows at each end of the files is compared, within these limits.
_MIN_ROWS_AT_END = 10
_MAX_ROWS_AT_END = 40

Family = dict[str, str]
"""Files that may be versions of each other, each with its language."""


def with_language_versions(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `language` and `parallel` for each language version. The original is the English one, or the first."""
    specs = dict(specs)
    frames = {table.file: table.frame for table in tables}
    for family in _families_by_name(tables) or _families_by_content(tables, specs):
        original = next((file for file, language in family.items() if language == "en"), next(iter(family)))
        for file, language in family.items():
            is_version = file != original and _hold_same_items(frames[file], frames[original], specs[original])
            specs[file] = replace(specs[file], language=language, parallel=original if is_version else "")
    return specs


def _families_by_name(tables: Sequence[Table]) -> list[Family]:
    """Group the files whose names differ only in a language, such as test_de.csv and test_en.csv."""
    families: dict[str, Family] = {}
    for table in tables:
        language, rest_of_name = named_language(table.name)
        if language:
            families.setdefault(rest_of_name, {})[table.file] = language
    return [family for family in families.values() if len(set(family.values())) > 1]


def _families_by_content(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> list[Family]:
    """Return all files as one family, if they have the same labels row by row and their items differ in language."""
    if len(tables) < 2 or not all(_have_same_labels(tables[0], other, specs) for other in tables[1:]):
        return []
    family = {}
    for table in tables:
        item = specs[table.file].with_role("item")[0]
        family[table.file] = language_of(Profile(item, table.frame[item]))
    return [family] if len(set(family.values())) > 1 else []


def _have_same_labels(first: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """True if two files have items, the same columns, the same number of rows, and nearly the same labels."""
    labels = specs[first.file].with_role("label", "answer")
    if not labels or not specs[first.file].with_role("item") or not specs[other.file].with_role("item"):
        return False
    if list(first.frame) != list(other.frame) or not len(first.frame) == len(other.frame) >= _MIN_ROWS_IF_UNNAMED:
        return False
    return _mostly_equal(first.frame[labels[0]], other.frame[labels[0]])


def _mostly_equal(labels: pd.Series, other_labels: pd.Series) -> bool:
    is_equal = labels.eq(other_labels).dropna()
    return len(is_equal) > 0 and bool(is_equal.mean() > _MIN_SHARE_OF_EQUAL_LABELS)


def _hold_same_items(version: pd.DataFrame, original: pd.DataFrame, spec: TableSpec) -> bool:
    """True if two files hold the same items, and are not separate collections whose names happen to match."""
    fewer_rows, more_rows = sorted((len(version), len(original)))
    if spec.key in version and version[spec.key].isin(original[spec.key]).mean() > _MIN_SHARE_OF_COMMON_KEYS:
        version, original = (frame.drop_duplicates(spec.key).set_index(spec.key) for frame in (version, original))
        version, original = version.align(original, "inner", axis=0)
    elif fewer_rows < more_rows / 2:
        return False
    item = next((name for name in spec.with_role("item") if name in version), None)
    label = next((name for name in spec.with_role("label", "answer") if name in version), None)
    if item is None or fewer_rows < _MIN_ROWS_TO_COMPARE:
        return True
    if label is None and fewer_rows >= _MIN_RATIO_OF_EQUAL_SIZES * more_rows:
        return True
    # A lost row shifts all later ones, so it is enough that the first rows or the last rows correspond.
    rows = min(_MAX_ROWS_AT_END, max(_MIN_ROWS_AT_END, fewer_rows // 3))
    ends = [(version.head(rows), original.head(rows)), (version.tail(rows), original.tail(rows))]
    return any(_rows_correspond(version_rows, original_rows, item, label) for version_rows, original_rows in ends)


def _rows_correspond(version: pd.DataFrame, original: pd.DataFrame, item: str, label: str | None) -> bool:
    """True if, row by row, the labels are mostly equal or the lengths of the items correlate."""
    version, original = version.reset_index(drop=True), original.reset_index(drop=True)
    if label is not None:
        # Without punctuation, "1,000" equals "1.000".
        labels, original_labels = (frame[label].str.replace(r"\W", "", regex=True) for frame in (version, original))
        if _mostly_equal(labels, original_labels):
            return True
    lengths = pd.DataFrame({"version": version[item].str.len(), "original": original[item].str.len()}).astype(float)
    return bool(lengths.rank().corr().loc["version", "original"] > _MIN_LENGTH_CORRELATION)
