"""Pair the rows of two copies of a table."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.findings import ABSENT
from curation.spec.matching import row_keys
from curation.spec.model import TableSpec
from curation.text.normalise import folded

# An edited row is sought this many rows before and after its expected place, and must be this alike, out of 100.
# Both were chosen by judgement.
_SEARCH_ROWS = 20
_MIN_SIMILARITY = 60

ContentsOfRows = Callable[[np.ndarray], pd.Series]
"""Returns the `row_contents` of the rows with these numbers, indexed by them."""


def pair_rows(table: pd.DataFrame, other: pd.DataFrame, spec: TableSpec) -> tuple[pd.Series, pd.Series | None]:
    """Return two series with the index of `other`: the row of `table` that each row is, or `ABSENT`, and its key.

    If either frame has no keys, rows are paired by their content, and None stands in place of the keys.
    """
    keys, other_keys = row_keys(table, spec), row_keys(other, spec)
    if keys is not None and other_keys is not None:
        return paired_by_value(keys.fillna(""), other_keys.fillna("")), other_keys
    columns = content_columns([name for name in table if name in other], spec)
    if not columns:
        return pd.Series(ABSENT, other.index), None
    contents, other_contents = row_contents(table, columns), row_contents(other, columns)
    equal_rows = paired_by_value(contents, other_contents)
    return with_edited_rows(equal_rows, table.index, contents.reindex, other_contents.reindex), None


def paired_by_value(values: pd.Series, other_values: pd.Series) -> pd.Series:
    """For each of `other_values`, return the row of `values` that equals it. Repeats pair up in their order."""
    positions = _with_occurrence(values).get_indexer(_with_occurrence(other_values))
    # A value without a partner has position -1, which selects the ABSENT at the end.
    return pd.Series(np.append(values.index.to_numpy(), ABSENT)[positions], other_values.index)


def _with_occurrence(values: pd.Series) -> pd.MultiIndex:
    """Number the occurrences of each value: a, b, a gives (a, 0), (b, 0), (a, 1)."""
    return pd.MultiIndex.from_arrays([values, values.groupby(values).cumcount()])


def with_edited_rows(
    equal_rows: pd.Series, table_rows: pd.Index, contents_of: ContentsOfRows, other_contents_of: ContentsOfRows
) -> pd.Series:
    """Add to the pairs of equal rows, as `paired_by_value` gives them, the edited rows that stand between them.

    Contents are asked for only where the two tables have different numbers of rows between two such pairs.
    """
    rows = equal_rows.to_numpy(copy=True)
    free_rows = set(table_rows.difference(rows).tolist())
    uneven = []
    for run in _runs(np.flatnonzero(rows == ABSENT)):
        gap = _free_rows_after(rows[run[0] - 1] if run[0] else 0, free_rows)
        if len(gap) == len(run):
            rows[run] = gap
        elif gap:
            uneven.append((run, gap[: len(run) + _SEARCH_ROWS]))
    if uneven:
        contents = contents_of(np.concatenate([gap for _, gap in uneven]))
        other_contents = other_contents_of(equal_rows.index[np.concatenate([run for run, _ in uneven])].to_numpy())
        for run, gap in uneven:
            rows[run] = _paired_by_similarity(other_contents.loc[equal_rows.index[run]], contents, gap)
    return pd.Series(rows, equal_rows.index)


def content_columns(common_columns: list[str], spec: TableSpec) -> list[str]:
    """Of the columns that both tables have, those by which rows without keys are paired."""
    return [name for name in spec.with_role("item") if name in common_columns] or common_columns


def row_contents(frame: pd.DataFrame, columns: list[str]) -> pd.Series:
    """Join each row's folded texts."""
    first, *rest = (folded(frame[name]).fillna("") for name in columns)
    return sum(rest, first)


def _runs(positions: np.ndarray) -> list[np.ndarray]:
    """Split sorted numbers into runs of consecutive ones."""
    return np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1) if len(positions) else []


def _free_rows_after(row: int, free_rows: set[int]) -> range:
    stop = row + 1
    while stop in free_rows:
        stop += 1
    return range(row + 1, stop)


def _paired_by_similarity(unpaired: pd.Series, contents: pd.Series, gap: range) -> list[int]:
    """For each unpaired text, return the nearby row of the gap whose content is most alike, or `ABSENT`."""
    rows, free_rows = [], set(gap)
    for offset, text in enumerate(unpaired):
        nearby = gap[: offset + _SEARCH_ROWS][-2 * _SEARCH_ROWS :]
        candidates = {row: contents[row] for row in nearby if row in free_rows}
        best = process.extractOne(text, candidates, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY)
        rows.append(best[2] if best else ABSENT)
        free_rows.discard(rows[-1])
    return rows
