"""What a ledger changes in one table."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class Changes:
    """Edited cells, dropped rows and inserted rows.

    A raw row's id is its number from 1, and an inserted row's id is negative.
    """

    cells: Mapping[int, Mapping[str, str | None]] = field(default_factory=dict)
    """The new text of each edited cell, by row id and column."""
    dropped: frozenset[int] = frozenset()
    inserted: Mapping[int, int] = field(default_factory=dict)
    """For each inserted row, the raw row that it follows; 0 is the top."""

    def __bool__(self) -> bool:
        return bool(self.cells) or self.moves_rows

    @property
    def moves_rows(self) -> bool:
        return bool(self.dropped or self.inserted)

    @property
    def cells_of_raw_rows(self) -> dict[int, Mapping[str, str | None]]:
        """`cells` without those of inserted rows."""
        return {row: cells for row, cells in self.cells.items() if row > 0}

    @property
    def columns(self) -> list[str]:
        """The columns that have an edited cell."""
        return list(dict.fromkeys(column for cells in self.cells.values() for column in cells))

    def row_ids(self, raw_rows: int) -> np.ndarray:
        """The id of each row of the changed table, in order."""
        ids = np.insert(np.arange(1, raw_rows + 1), list(self.inserted.values()), list(self.inserted))
        return ids[~np.isin(ids, list(self.dropped))]

    def inserted_after(self) -> dict[int, list[int]]:
        """For each raw row that inserted rows follow, their ids in order."""
        following: dict[int, list[int]] = {}
        for row, anchor in self.inserted.items():
            following.setdefault(anchor, []).append(row)
        return following

    def affected_rows(self) -> list[int]:
        """The raw rows that are edited, dropped or followed by an inserted row, in order. 0 stands for the top."""
        return sorted({*self.cells_of_raw_rows, *self.dropped, *self.inserted.values()})

    def within(self, columns: Container[str]) -> "Changes":
        """The same changes without those to other columns."""
        kept = {}
        for row, cells in self.cells.items():
            if in_columns := {name: new for name, new in cells.items() if name in columns}:
                kept[row] = in_columns
        return replace(self, cells=kept)
