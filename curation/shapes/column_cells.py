"""The cells of one column as inference looks at them: trimmed, sampled, and tested in batches where they are few."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from curation.tables import TEXT, texts
from curation.tables.batches import PlaceInBatch, in_batches, joined_cells
from curation.text.cells import as_objects, contains, is_blank, is_placeholder, lengths, matches, value_codes

# Both were chosen by judgement.
_SAMPLE_CELLS = 500
_SAMPLE_ROWS = 300


def evenly_spaced(cells: pd.Series, count: int) -> pd.Series:
    """Take every n-th cell, so that at least `count` cells remain, or all if there are fewer."""
    step = len(cells) // count
    return cells.iloc[::step] if step > 1 else cells


@dataclass(eq=False)
class ColumnCells:
    """A cell is *filled* if it is neither blank nor a placeholder. The *sample* is taken from the filled cells."""

    name: str
    cells: pd.Series
    place: PlaceInBatch[pd.Series] | None = field(default=None, init=False)
    """In a small table, its place in a batch of columns."""

    @cached_property
    def _trimmed(self) -> pd.Series:
        return self.place.batch.joined.iloc[self.place.rows] if self.place else _trimmed_values(self.cells)

    def each(self, positions: np.ndarray, function: Callable[..., Any], *arguments: Hashable) -> np.ndarray:
        """Apply a function of a series, which judges each cell by itself, to the cells at these ascending positions.

        It gets them trimmed, with "" in place of a null or a placeholder.
        """
        if self.place:
            return self.place.each(function, *arguments)[positions]
        cells = self._trimmed if len(positions) == len(self.cells) else self._trimmed.iloc[positions]
        return np.asarray(function(cells, *arguments))

    @cached_property
    def lengths(self) -> np.ndarray:
        """The length of every cell. It is 0 for one that is blank or a placeholder."""
        return self.each(np.arange(len(self.cells)), lengths)

    @cached_property
    def filled_positions(self) -> np.ndarray:
        return self.lengths.nonzero()[0]

    @cached_property
    def filled_count(self) -> int:
        return len(self.filled_positions)

    @cached_property
    def filled(self) -> pd.Series:
        """The cells that are neither blank nor placeholders, trimmed."""
        cells = self._trimmed.set_axis(self.cells.index)
        return cells if self.filled_count == len(cells) else cells.iloc[self.filled_positions]

    def is_filled_to(self, share: float) -> bool:
        return self.filled_count >= share * len(self.cells)

    def share_matching(self, pattern: str) -> float:
        """Return the share of the filled cells that match a pattern as a whole."""
        return share_true(self.each(self.filled_positions, matches, pattern))

    @cached_property
    def sample_positions(self) -> np.ndarray:
        return self.filled_positions[:: max(1, self.filled_count // _SAMPLE_CELLS)]

    @cached_property
    def sample(self) -> pd.Series:
        return self._trimmed.set_axis(self.cells.index).iloc[self.sample_positions]

    @cached_property
    def sample_texts(self) -> list[str]:
        return self.each(self.sample_positions, as_objects).tolist()

    def share_containing(self, pattern: str) -> float:
        """Return the share of the sample in which a pattern occurs."""
        return share_true(self.each(self.sample_positions, contains, pattern))

    @cached_property
    def sampled_rows(self) -> list[str]:
        """The cells of a sample of rows, which is the same for every column of the table. A null is ""."""
        return [cell or "" for cell in texts(evenly_spaced(self.cells, _SAMPLE_ROWS))]

    @cached_property
    def codes(self) -> np.ndarray:
        """A number for each filled cell, which equal cells share."""
        return self.each(self.filled_positions, value_codes)

    @cached_property
    def distinct(self) -> int:
        """The number of different values in the filled cells."""
        return len(set(self.codes.tolist()))


def place_in_batches(columns: Sequence[ColumnCells]) -> None:
    """Set `place` on the short ones among these columns, whatever their tables and names."""
    for column, place in in_batches(columns, lambda one: len(one.cells), lambda _: None, _joined_values):
        column.place = place


def _joined_values(columns: list[ColumnCells]) -> pd.Series:
    return _trimmed_values(pd.Series(joined_cells([column.cells for column in columns]), dtype=TEXT))


def _trimmed_values(cells: pd.Series) -> pd.Series:
    is_absent = is_blank(cells) | is_placeholder(cells)
    return (cells.mask(is_absent, "") if is_absent.any() else cells).str.strip()


def share_true(flags: np.ndarray) -> float:
    """The share that is true. It is NaN if there are none, so that no comparison with it holds."""
    return np.count_nonzero(flags) / len(flags) if len(flags) else np.nan
