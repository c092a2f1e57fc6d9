"""An anchor column and the columns that are about it, in the order in which they are searched."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.portions import Selection, fetch, well_formed_rows
from curation.dataset.row_keys import has_keys, keys_at
from curation.findings import Cells

TextPlace = tuple[int, str]
"""A cell of an `AnchoredTable`: its position and its column."""
_PAGE_ROWS = 500  # chosen by judgement


@dataclass
class AnchoredTable:
    """A *position* counts the rows from 0. It need not follow the row numbers of the file.

    The table holds no texts but those that it was asked for. Blank cells and placeholders count as no text.
    """

    sheet: Sheet
    anchor: str
    dependents: list[str]
    _loaded_texts: dict[int, dict[str, str | None]] = field(default_factory=dict)
    _loaded_keys: dict[int, str] = field(default_factory=dict)

    @cached_property
    def row_numbers(self) -> np.ndarray:
        """If the keys count up, the rows are in key order, so that a block is found even in a shuffled file."""
        if not (self.sheet.spec.sequence and has_keys(self.sheet)):
            return well_formed_rows(self.sheet)
        numbered, others = zip(*self.sheet.map(_rows_by_key), strict=True)
        keys = pa.concat_tables(numbered)
        order = pc.sort_indices(keys, [("prefix", "ascending"), ("number", "ascending")])
        return np.concatenate([keys["row"].to_numpy()[order], *others])

    @property
    def size(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def groups(self) -> pd.Categorical:
        """The group of each position."""
        by_part = self.sheet.map(_groups)
        positions_in_file = np.searchsorted(np.sort(self.row_numbers), self.row_numbers)
        return pd.api.types.union_categoricals([groups for groups in by_part if len(groups)])[positions_in_file]

    @property
    def columns(self) -> tuple[str, ...]:
        """The anchor and then its dependents."""
        return self.anchor, *self.dependents

    def selection(self, positions: np.ndarray | slice) -> Selection:
        return Selection(self.sheet, self.columns, self.row_numbers[positions], only_filled=True)

    def load(self, positions: Sequence[int]) -> None:
        """Fetch the texts and keys of these rows. On a cluster this is far quicker for many at once than one by one."""
        missing = sorted(set(positions).difference(self._loaded_texts))
        if not missing:
            return
        cells = fetch(self.selection(np.array(missing)))
        self._loaded_texts.update(zip(missing, pa.table(cells).to_pylist(), strict=True))
        if has_keys(self.sheet):
            keys = keys_at(self.sheet, self.row_numbers[missing])
            self._loaded_keys.update(zip(missing, map(str, keys.tolist()), strict=True))

    def texts(self, positions: Sequence[int], column: str) -> list[str | None]:
        self.load(positions)
        return [self._loaded_texts[position][column] for position in positions]

    def texts_between(self, start: int, stop: int, column: str) -> list[str | None]:
        """Like `texts`, but it fetches whole pages, so that a search whose range moves row by row seldom waits."""
        first_page, last_page = start // _PAGE_ROWS, (stop - 1) // _PAGE_ROWS
        self.load(range(first_page * _PAGE_ROWS, min(self.size, (last_page + 1) * _PAGE_ROWS)))
        return [self._loaded_texts[position][column] for position in range(start, min(self.size, stop))]

    def text(self, position: int, column: str) -> str:
        return self.texts([position], column)[0] or ""

    def row_name(self, position: int) -> str:
        """The row's key, or else "row 12"."""
        if not has_keys(self.sheet):
            return f"row {self.row_numbers[position]}"
        self.load([position])
        return self._loaded_keys[position]

    def first_to_last(self, first: int, last: int) -> str:
        """Two rows as the ends of a range: "A3 to A9", or "rows 3 to 9" where keys may be in any order."""
        if has_keys(self.sheet) and not (self.sheet.spec.sequence or self.sheet.spec.groups):
            return f"rows {self.row_numbers[first]} to {self.row_numbers[last]}"
        return f"{self.row_name(first)} to {self.row_name(last)}"

    def range_name(self, start: int, stop: int) -> str:
        """The rows from `start` up to `stop` in words: "A3 to A9", "BY (Bavaria), A3 to A9" or "BY (Bavaria)"."""
        rows = self.first_to_last(start, stop - 1)
        groups, group = self.sheet.spec.groups, self.groups[start]
        members = np.flatnonzero(self.groups == group)
        if not groups or stop > members[-1] + 1:
            return rows
        return groups.title(group) if stop - start == len(members) else f"{groups.title(group)}, {rows}"

    def cells(self, places: list[TextPlace]) -> Cells:
        rows = self.row_numbers[[position for position, _ in places]]
        return Cells.at(self.sheet.file, rows, [column for _, column in places])


def _rows_by_key(part: Part) -> tuple[pa.Table, np.ndarray]:
    """Each `row` whose key is a `prefix` and a `number`, and the other rows."""
    rows, (positions, prefixes, numbers, _) = part.table.frame.index.to_numpy(), part.numbered_keys
    numbered = pa.table({"row": rows[positions], "prefix": pa.array(prefixes, pa.string()), "number": numbers})
    if len(part.frame) == len(rows):
        return numbered, np.delete(rows, positions)
    is_kept = np.isin(rows, part.frame.index)
    return numbered.filter(is_kept[positions]), np.setdiff1d(rows[is_kept], rows[positions])


def _groups(part: Part) -> pd.Categorical:
    return pd.Categorical(part.groups)


def anchored_tables(dataset: Dataset) -> list[AnchoredTable]:
    """One for each column that the schema says other columns are `about`. No row is read yet."""
    dependents: dict[tuple[Sheet, str], list[str]] = {}
    for sheet in dataset.sheets:
        present = set(sheet.columns)
        for name, column in sheet.spec.columns.items():
            if column.about in present and name in present:
                dependents.setdefault((sheet, column.about), []).append(name)
    return [AnchoredTable(sheet, anchor, names) for (sheet, anchor), names in dependents.items()]
