"""Find misplaced blocks: runs of rows in one or more dependent columns.

Columns often move together, and then show a short run that none of them proves alone. So their gains are first
searched pooled, and then each column's by itself. At the end, runs over nearly the same rows become one block.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from curation.analysis.misassignment.column import DependentColumn
from curation.analysis.misassignment.edges import with_exact_edges
from curation.analysis.misassignment.runs import MisplacedRun, find_runs
from curation.analysis.misassignment.table import AnchoredTable, TextPlace

# See the package for where these numbers came from.
MIN_COLUMNS_TO_POOL = 3
# The columns of one row are not independent evidence, so their summed gain is scaled down and pays a fixed cost.
_POOLED_WEIGHT, _POOLED_COST = 0.6, 1
_MIN_SHARE_FREE = 0.9
_MIN_OVERLAP_TO_MERGE = 0.8
_MAX_BLOCKS_TO_MERGE_INTO = 50  # bounds the work
_MATCHING_RANK = 0.03

_Gains = dict[int, np.ndarray]


@dataclass
class MisplacedBlock:
    table: AnchoredTable
    run: MisplacedRun
    columns: list[DependentColumn]

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def places(self) -> list[TextPlace]:
        """The block's cells, row by row."""
        names = [name for name in self.table.dependents if name in self.column_names]
        return [(position, name) for position in self.run.positions for name in names]

    def match_rates(self) -> tuple[float, float]:
        """The share of texts whose own anchor is among the most similar ones: in the block, and in the other rows."""
        ranks = np.stack([column.fit.own_ranks for column in self.columns])
        return _match_rate(ranks[:, self.run.span]), _match_rate(np.delete(ranks, self.run.span, axis=1))

    def texts_shifted_back(self) -> list[str | None]:
        """For each of `places`, its text once the shift is undone. What leaves one end comes in at the other."""
        run = self.run
        columns = {name: self.table.texts(run.positions, name) for name in self.column_names}
        return [columns[name][(position - run.start - run.shift) % run.size] for position, name in self.places()]

    def intended_anchors(self) -> list[TextPlace]:
        """For each of `places`, the anchor that its text is about according to the shift."""
        last = self.table.size - 1
        return [(min(max(position + self.run.shift, 0), last), self.table.anchor) for position, _ in self.places()]


def _match_rate(ranks: np.ndarray) -> float:
    return float((ranks <= _MATCHING_RANK).sum() / max(1, (~np.isnan(ranks)).sum()))


def find_blocks(
    table: AnchoredTable, columns: Sequence[DependentColumn]
) -> tuple[list[MisplacedBlock], dict[str, np.ndarray]]:
    """Return the blocks, strongest first, and for each column a mask of the cells that lie outside all of them."""
    blocks = []
    is_free = {column.name: np.ones(table.size, bool) for column in columns}
    gains = {column.name: column.gains() for column in columns}

    def claim(run: MisplacedRun, run_columns: list[DependentColumn]) -> None:
        run = with_exact_edges(run, run_columns, table.groups)
        if all(is_free[column.name][run.span].mean() > _MIN_SHARE_FREE for column in run_columns):
            blocks.append(MisplacedBlock(table, run, run_columns))
            for column in run_columns:
                is_free[column.name][run.span] = False

    if len(columns) >= MIN_COLUMNS_TO_POOL:
        for run, run_columns in _pooled_runs(columns, gains, table.size):
            claim(run, run_columns)
    for column in columns:
        for run in find_runs(gains[column.name], is_free[column.name]):
            claim(run, [column])
    return _merged(blocks), is_free


def _pooled_runs(
    columns: Sequence[DependentColumn], gains: dict[str, _Gains], row_count: int
) -> Iterator[tuple[MisplacedRun, list[DependentColumn]]]:
    """Yield the runs that several columns show together, each with the columns that do not speak against it."""
    pooled = {}
    for shift in gains[columns[0].name]:
        by_column = np.stack([gains[column.name][shift] for column in columns])
        # Each row's lowest gain is left out, so that one sound column, such as a headline, cannot outvote the others.
        pooled[shift] = _POOLED_WEIGHT * (by_column.sum(axis=0) - by_column.min(axis=0)) - _POOLED_COST
    for run in find_runs(pooled, np.ones(row_count, bool)):
        agreeing = [
            column
            for column in columns
            if column.has_text[run.span].any() and gains[column.name][run.shift][run.span].sum() >= 0
        ]
        if len(agreeing) > 1:
            yield run, agreeing


def _merged(blocks: list[MisplacedBlock]) -> list[MisplacedBlock]:
    """Add the columns of each block to a stronger block that has the same cause, if there is one."""
    merged: list[MisplacedBlock] = []
    for block in sorted(blocks, key=lambda block: -block.run.odds):
        strongest = merged[:_MAX_BLOCKS_TO_MERGE_INTO]
        if same_cause := next((other for other in strongest if _have_one_cause(block.run, other.run)), None):
            same_cause.columns += block.columns
        else:
            merged.append(block)
    return merged


def _have_one_cause(one: MisplacedRun, other: MisplacedRun) -> bool:
    """True if two runs have the same shift, and nearly the same rows."""
    rows_in_both = min(one.stop, other.stop) - max(one.start, other.start)
    rows_in_either = max(one.stop, other.stop) - min(one.start, other.start)
    return one.shift == other.shift and rows_in_both >= _MIN_OVERLAP_TO_MERGE * rows_in_either
