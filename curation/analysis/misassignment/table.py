"""An anchor column and the columns that are about it, in the order in which they are searched."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from curation.dataset import Dataset, Sheet
from curation.findings import Cells
from curation.spec.matching import split_numbered_keys
from curation.text.normalise import to_arrow

TextPlace = tuple[int, str]
"""A cell of an `AnchoredTable`: its position and its column."""


@dataclass
class AnchoredTable:
    """A *position* counts the rows of `frame` from 0. It need not follow the row numbers of the file."""

    sheet: Sheet
    anchor: str
    dependents: list[str]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The anchor and then its dependents, by row number. Blank cells and placeholders are null.

        If the keys count up, the rows are in key order, so that a block is found even in a shuffled file.
        """
        part = self.sheet.whole
        columns = {name: part.filled(name) for name in [self.anchor, *self.dependents]}
        frame = pd.DataFrame(columns, index=part.frame.index)
        if not self.sheet.spec.sequence or part.keys is None:
            return frame
        order = split_numbered_keys(part.keys.loc[frame.index]).sort_values(["prefix", "number"], kind="stable").index
        return frame.loc[order.append(frame.index.difference(order))]

    @cached_property
    def row_numbers(self) -> np.ndarray:
        return self.frame.index.to_numpy()

    @cached_property
    def groups(self) -> np.ndarray:
        return self.sheet.whole.groups.loc[self.frame.index].to_numpy(object)

    @cached_property
    def _arrays(self) -> dict[str, pa.Array]:
        """Single cells are read faster from Arrow than through pandas."""
        return {name: to_arrow(self.frame[name]) for name in self.frame}

    def text(self, position: int, column: str) -> str:
        return self._arrays[column][position].as_py() or ""

    def row_name(self, position: int) -> str:
        """The row's key, or else "row 12"."""
        keys, number = self.sheet.whole.keys, self.row_numbers[position]
        return f"row {number}" if keys is None else str(keys[number])

    def range_name(self, start: int, stop: int) -> str:
        """The rows from `start` up to `stop` in words: "A3 to A9", "BY (Bavaria), A3 to A9" or "BY (Bavaria)"."""
        rows = f"{self.row_name(start)} to {self.row_name(stop - 1)}"
        groups, group = self.sheet.spec.groups, self.groups[start]
        members = np.flatnonzero(self.groups == group)
        if not groups or stop > members[-1] + 1:
            return rows
        return groups.title(group) if stop - start == len(members) else f"{groups.title(group)}, {rows}"

    def cells(self, places: list[TextPlace]) -> Cells:
        rows = self.row_numbers[[position for position, _ in places]]
        return Cells.at(self.sheet.file, rows, [column for _, column in places])


def anchored_tables(dataset: Dataset) -> list[AnchoredTable]:
    """One for each column that the schema says other columns are `about`. No row is read yet."""
    dependents: dict[tuple[Sheet, str], list[str]] = {}
    for sheet in dataset.sheets:
        for name, column in sheet.spec.columns.items():
            if column.about in sheet.columns and name in sheet.columns:
                dependents.setdefault((sheet, column.about), []).append(name)
    return [AnchoredTable(sheet, anchor, names) for (sheet, anchor), names in dependents.items()]
