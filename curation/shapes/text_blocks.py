"""Plain text in which each item takes the same number of lines, and a blank line or a label ends it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from curation.shapes.columns import Layout
from curation.shapes.shape import Certainty, Recognition, Shape, TableEvidence
from curation.text.cells import matches
from curation.text.normalise import folded

# All were chosen by judgement.
_MIN_BLOCKS = 5
_MIN_ROWS_OF_BLOCK = 3  # two lines and the blank one
_MIN_SHARE_OF_EQUAL_BLOCKS = 0.8
_LABEL_LINE = r"\s*[-+]?\d\s*"


class TextBlocks(Shape):
    """A line by itself, such as the letter of an answer, recurs by its nature. So only whole blocks are compared."""

    name = "text blocks"
    title = "texts of several lines each"
    rank = 16

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        if len(evidence.profiles) != 1:
            return None
        ((name, lines),) = evidence.profiles.items()
        end_in_labels = _are_evenly_spaced(_rows_after_labels(lines.cells), min_rows=2)
        if not (end_in_labels or _are_evenly_spaced(evidence.block_starts, _MIN_ROWS_OF_BLOCK)):
            return None
        return Recognition(Certainty.BY_VALUES, {name: "item"}, {name: "lines"}, seeks_items=False)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.holding("lines"))

    @property
    def has_one_row_an_item(self) -> bool:
        return False

    @cached_property
    def _blocks(self) -> pd.Series:
        """The text of each block in its first row, and null in the others. Without any blocks, each line is one."""
        lines = self.frame[self.holding("lines")[0]].fillna("")
        starts = [*lines.index[:1], *(self.block_starts or _rows_after_labels(lines) or lines.index)]
        first_rows = lines.index.to_series().where(lines.index.isin(starts)).ffill()
        blocks = lines.groupby(first_rows.astype(int)).agg("\n".join).str.strip()
        return self.series(blocks[blocks != ""].reindex(lines.index))

    def comparable_options(self) -> pd.Series:
        """The last line. Blocks that share a passage and end differently are different questions on it."""
        return folded(self._blocks.str.replace(r"(?s)^.*\n", "", regex=True))

    def has_item(self) -> np.ndarray:
        return self._blocks.notna().to_numpy()

    def item_text(self, column: str) -> pd.Series:
        return self._blocks if column in self.holding("lines") else super().item_text(column)


def _are_evenly_spaced(block_starts: Sequence[int], min_rows: int) -> bool:
    if len(block_starts) < _MIN_BLOCKS:
        return False
    sizes = pd.Series(np.diff(block_starts)).value_counts(normalize=True)
    return bool(sizes.index[0] >= min_rows and sizes.iloc[0] >= _MIN_SHARE_OF_EQUAL_BLOCKS)


def _rows_after_labels(lines: pd.Series) -> list[int]:
    """The rows that follow a line with only a label such as 0 or -1."""
    return (lines.index[matches(lines.fillna(""), _LABEL_LINE)] + 1).tolist()
