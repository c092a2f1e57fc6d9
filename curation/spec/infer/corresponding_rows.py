"""Tell whether two files correspond row by row, whatever their languages: by their keys, labels and lengths."""

from collections.abc import Mapping
from math import sqrt

import pandas as pd

from curation.shapes.profile import Profile
from curation.spec.model import TableSpec
from curation.tables import Table

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_COMMON_KEYS = 0.5
_MIN_RATIO_OF_SIZES = 0.5
_MIN_SHARE_OF_EQUAL_LABELS = 0.85
_LONGEST_CYCLE_OF_LABELS = 5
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


def is_lines_of_prose(table: Table, specs: Mapping[str, TableSpec]) -> bool:
    return len(table.frame.columns) == 1 and list(table.frame) == prose_items(specs[table.file])


def begin_with_same_labels(one: pd.DataFrame, other: pd.DataFrame, spec: TableSpec) -> bool:
    label = next((name for name in spec.with_role("label", "answer") if name in other), None)
    if label is None or not _are_irregular(one[label].head(_MIN_ROWS_AT_END)):
        return False
    return _mostly_equal(*(_without_punctuation(frame[label].head(_MIN_ROWS_AT_END)) for frame in (one, other)))


def are_few_with_other_labels(one: pd.DataFrame, other: pd.DataFrame, spec: TableSpec) -> bool:
    """True for two files that are too small for `hold_same_items` to judge, if their classes or picks differ."""
    picks = spec.with_role("answer") if spec.with_role("choice", "choices") and spec.answer_form != "text" else []
    label = next((name for name in [*spec.with_role("label"), *picks] if name in one and name in other), None)
    return (
        bool(label) and max(len(one), len(other)) < _MIN_ROWS_TO_COMPARE and not _mostly_equal(one[label], other[label])
    )


def _are_irregular(labels: pd.Series) -> bool:
    """False for one label throughout, and for labels that take turns, as 0, 1, 0, 1. Unrelated files share those."""
    if _mostly_equal(labels, labels.shift(1)):
        return labels.nunique() > 1
    return not any(_mostly_equal(labels, labels.shift(length)) for length in range(2, _LONGEST_CYCLE_OF_LABELS + 1))


def _without_punctuation(labels: pd.Series) -> pd.Series:
    """Without it, "1,000" equals "1.000"."""
    return labels.str.replace(r"\W", "", regex=True)


def prose_items(spec: TableSpec) -> list[str]:
    return sorted(name for name in spec.with_role("item") if spec.columns[name].type == "text")


def are_aligned_lines(first: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """True for two files of one column of prose, which have as many lines, and whose lines are long together."""
    if not (is_lines_of_prose(first, specs) and is_lines_of_prose(other, specs)):
        return False
    if list(first.frame) != list(other.frame) or not len(first.frame) == len(other.frame) >= _MIN_ROWS_IF_UNNAMED:
        return False
    return _rows_correspond(first.frame, other.frame, first.frame.columns[0], label=None)


def begin_with_like_lengths(one: Table, other: Table) -> bool:
    """True if the first lines of two files of one column are long together."""
    start, other_start = one.frame.head(_MAX_ROWS_AT_END), other.frame.head(_MAX_ROWS_AT_END)
    return _rows_correspond(start, other_start, start.columns[0], label=None)


def have_same_labels(first: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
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


def with_items_named_alike(
    version: pd.DataFrame, spec: TableSpec, original: pd.DataFrame, original_spec: TableSpec
) -> pd.DataFrame:
    """If a file's item has other column names than the original's, give it those, paired by the length of the texts."""
    own_items, items = prose_items(spec), prose_items(original_spec)
    if not (own_items and items) or any(name in version for name in items):
        return version
    pairs = zip(_longest_first(version, own_items), _longest_first(original, items), strict=False)
    return version.rename(columns=dict(pairs))


def _longest_first(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    return sorted(columns, key=lambda name: -Profile(name, frame[name]).mean_length)


def hold_same_items(version: pd.DataFrame, original: pd.DataFrame, spec: TableSpec, trusts_sizes: bool) -> bool:
    """True if two files hold the same items, and are not separate collections whose names happen to match.

    With `trusts_sizes`, it is enough for files without labels that they have nearly as many rows.
    """
    fewer_rows, more_rows = sorted((len(version), len(original)))
    if spec.key in version and version[spec.key].isin(original[spec.key]).mean() > _MIN_SHARE_OF_COMMON_KEYS:
        version, original = (frame.drop_duplicates(spec.key).set_index(spec.key) for frame in (version, original))
        version, original = version.align(original, "inner", axis=0)
    elif fewer_rows < _MIN_RATIO_OF_SIZES * more_rows:
        return False
    item = next((name for name in prose_items(spec) or spec.with_role("item") if name in version), None)
    label = next((name for name in spec.with_role("label", "answer") if name in version), None)
    if item is None or fewer_rows < _MIN_ROWS_TO_COMPARE:
        return True
    if trusts_sizes and label is None and fewer_rows >= _MIN_RATIO_OF_EQUAL_SIZES * more_rows:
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
