"""List the flags of a cluster's slices in the order that one process gives them.

A rule flags one column of a part after another. So the order of its flags, and with it that of its findings, depends
on where the parts end, and slices end elsewhere than the parts of one process. Where that matters, the flagged rows
of each such part are brought together on a worker, and are flagged again. If they are more than a slice holds, only
the first and the last row of each *sort* are: of each column and kind.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from curation.dataset.engine import Combination, Emit, Engine, stacked
from curation.dataset.part import Part


def flagged_in_order(
    function: Emit, engine: Engine, slices: Sequence[Any], last_rows: np.ndarray, part_rows: int
) -> pd.DataFrame:
    """What a function that judges each row by itself would flag in parts of `part_rows` rows."""
    flagged = stacked(engine.map(function, slices))
    sort_columns = [name for name in ("column", "kind") if name in flagged]
    if flagged.empty or not sort_columns:
        return flagged
    by_part = dict(iter(flagged.groupby((flagged["row"].to_numpy(np.int64) - 1) // part_rows)))
    rows_of_slice, combinations = np.diff(last_rows, prepend=0).max(), {}
    for number, flags in by_part.items():
        rows, ends = np.unique(flags["row"]), flags.groupby(sort_columns)["row"].agg(["min", "max"])
        if len(ends) > 1 and np.ptp(np.searchsorted(last_rows, rows)):
            rows = rows if len(rows) <= rows_of_slice else np.unique(ends)
            positions = np.searchsorted(last_rows, rows)
            pieces = [(partial(_only_rows, rows[positions == at]), slices[at]) for at in np.unique(positions)]
            combinations[number] = Combination(pieces, partial(_on_joined, function))
    for number, again in zip(combinations, engine.combine(list(combinations.values())), strict=True):
        by_part[number] = _in_order_of(again, by_part[number], sort_columns)
    return stacked(list(by_part.values()))


def _in_order_of(again: pd.DataFrame, flags: pd.DataFrame, sort_columns: list[str]) -> pd.DataFrame:
    """`again` has all the flags, or the first and the last of each sort."""
    if len(again) == len(flags):
        return again
    # A rule lists a column's flags kind by kind, or else row by row.
    for keys in (sort_columns, sort_columns[:1]):
        if again.groupby(keys, sort=False).ngroup().is_monotonic_increasing:
            sorts = pd.MultiIndex.from_frame(again[keys].drop_duplicates())
            return flags.iloc[np.argsort(sorts.get_indexer(pd.MultiIndex.from_frame(flags[keys])), kind="stable")]
    return flags


def _only_rows(rows: np.ndarray, part: Part) -> Part:
    table = part.table
    return Part(replace(table, frame=table.frame.loc[rows], native=table.native.reindex(rows)), part.spec, part.sheet)


def _on_joined(function: Emit, parts: list[Part]) -> pd.DataFrame:
    frame, native = (pd.concat([getattr(part.table, name) for part in parts]) for name in ("frame", "native"))
    table = replace(parts[0].table, frame=frame, native=native, malformed=())
    return function(Part(table, parts[0].spec, parts[0].sheet))
