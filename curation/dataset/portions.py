"""Work on portions of chosen rows, which may lie in any parts of one or more tables.

A rule first gathers a few numbers for each row, such as hashes, and works out from them which rows belong together.
It then names these rows in `Selection`s. The engine brings their cells to one thread or worker for each portion.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.dataset.engine import Combination
from curation.dataset.model import Sheet
from curation.dataset.part import Part
from curation.text.arrow import contiguous_array

T = TypeVar("T")
Columns = dict[str, pa.Array]
"""The cells of a `Selection` by column, in the order of its rows."""

_MAX_PORTION_ROWS = 20_000  # chosen by judgement


class Selection(NamedTuple):
    """Some cells of one table."""

    sheet: Sheet
    columns: Sequence[str]
    rows: np.ndarray
    """Row numbers in any order. A row may occur more than once."""
    only_filled: bool = False
    """If True, blank cells and placeholders become null, and all the rows must be well-formed."""


class Portion(NamedTuple):
    """The work of one thread or worker: a function, and the cells to call it on."""

    function: Callable[..., Any]
    """Takes the `Columns` of each selection."""
    selections: Sequence[Selection]


def portion_rows(sheet: Sheet) -> int:
    """How many rows a portion should have. It is no larger than a part, and so fits in a worker's memory."""
    return max(1, min(_MAX_PORTION_ROWS, int(np.diff(sheet.last_rows, prepend=0).max())))


def portion_ranges(sheet: Sheet, count: int) -> list[slice]:
    """Divide the positions from 0 to `count` into runs of `portion_rows`."""
    size = portion_rows(sheet)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def run_portions(portions: Sequence[Portion]) -> list[Any]:
    """Return each portion's result, in order. The first selection's table decides where the work is done."""
    return portions[0].selections[0].sheet.engine.combine(list(map(_combination, portions))) if portions else []


def fetch(selection: Selection) -> Columns:
    """Bring these cells to this process. Unlike `Sheet.take`, this gives Arrow arrays, with the rows as selected."""
    (cells,) = run_portions([Portion(dict, [selection])])
    return cells


def filled_cells(part: Part, columns: Sequence[str]) -> Columns:
    """What a `Selection` of all the rows of one part gives with `only_filled`."""
    return _cut(columns, _row_numbers(part), True, part)


def row_values(sheet: Sheet, function: Callable[[Part], Any]) -> np.ndarray:
    """Call a function on every part, and concatenate the arrays that it returns."""
    return np.concatenate(sheet.map(function))


def well_formed_rows(sheet: Sheet) -> np.ndarray:
    """The numbers of the rows that `Part.frame` has."""
    return row_values(sheet, _row_numbers)


def as_series(cells: pa.Array, index: Any = None) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(cells), index, copy=False)


def _row_numbers(part: Part) -> np.ndarray:
    return part.frame.index.to_numpy()


class _Assembly(NamedTuple):
    """How to put the cells of one selection together."""

    piece_count: int
    order: np.ndarray | None
    """For each row of the selection, its position in the concatenated pieces. None if they are in order."""


def _combination(portion: Portion) -> Combination:
    """Plan a portion for the engine: cut a piece from each part that has selected rows, and assemble the pieces."""
    pieces, assemblies = [], []
    for sheet, columns, rows, only_filled in portion.selections:
        part_of_row = np.searchsorted(sheet.last_rows, rows)
        by_part = np.argsort(part_of_row, kind="stable")
        used_parts, starts = np.unique(part_of_row[by_part], return_index=True)
        # Without rows, the first part still gives the selection its columns.
        for position, rows_in_part in zip(used_parts.tolist() or [0], np.split(rows[by_part], starts[1:]), strict=True):
            pieces.append((partial(_cut, columns, rows_in_part, only_filled), sheet.parts[position]))
        is_in_order = (part_of_row[1:] >= part_of_row[:-1]).all()
        assemblies.append(_Assembly(max(1, len(used_parts)), None if is_in_order else np.argsort(by_part)))
    return Combination(pieces, partial(_on_assembled, portion.function, assemblies))


def _cut(columns: Sequence[str], rows: np.ndarray, only_filled: bool, part: Part) -> Columns:
    frame = part.frame if only_filled else part.table.frame
    positions = np.searchsorted(frame.index.to_numpy(), rows)
    cells = {name: contiguous_array(frame[name]).take(positions) for name in columns}
    for name in columns if only_filled else ():
        is_absent = ~part.is_filled(name)[positions]
        if is_absent.any():
            cells[name] = pc.if_else(is_absent, None, cells[name])
    return cells


def _on_assembled(function: Callable[..., T], assemblies: list[_Assembly], pieces: list[Columns]) -> T:
    selected, start = [], 0
    for piece_count, order in assemblies:
        selected.append(_assembled(pieces[start : start + piece_count], order))
        start += piece_count
    return function(*selected)


def _assembled(pieces: list[Columns], order: np.ndarray | None) -> Columns:
    if len(pieces) == 1:
        return pieces[0]
    joined = {name: pa.concat_arrays([piece[name] for piece in pieces]) for name in pieces[0]}
    return joined if order is None else {name: cells.take(order) for name, cells in joined.items()}
