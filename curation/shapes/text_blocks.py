"""Plain text in which each item takes the same number of lines, and a blank line or a label ends it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from curation.shapes.columns import Layout
from curation.shapes.shape import Certainty, Recognition, Shape, TableEvidence
from curation.text.normalise import folded

# All were chosen by judgement.
_MIN_BLOCKS = 5
_MIN_ROWS_OF_BLOCK = 3  # two lines and the blank one
_MIN_SHARE_OF_EQUAL_BLOCKS = 0.8
_MOST_LINES_UP_TO_LABEL, _MAX_LABELS, _MIN_USES_OF_LABEL = 8, 10, 10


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
        if not (_are_evenly_spaced(evidence.block_starts) or _rows_after_labels(lines.cells)):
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
        """The text of each block in its first row, and null in the others."""
        lines = self.frame[self.holding("lines")[0]].fillna("")
        starts = [*lines.index[:1], *(self.block_starts or _rows_after_labels(lines))]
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


def _are_evenly_spaced(block_starts: Sequence[int]) -> bool:
    if len(block_starts) < _MIN_BLOCKS:
        return False
    sizes = pd.Series(np.diff(block_starts)).value_counts(normalize=True)
    return bool(sizes.index[0] >= _MIN_ROWS_OF_BLOCK and sizes.iloc[0] >= _MIN_SHARE_OF_EQUAL_BLOCKS)


def _rows_after_labels(lines: pd.Series) -> list[int]:
    """If every second line, or every third and so on, is one of a few labels, the rows that follow those."""
    for size in range(2, _MOST_LINES_UP_TO_LABEL + 1):
        labels, first_lines = lines[lines.index % size == 0], lines[lines.index % size == 1]
        kinds = labels.nunique()
        if 2 <= kinds <= min(_MAX_LABELS, len(labels) / _MIN_USES_OF_LABEL) and first_lines.nunique() > _MAX_LABELS:
            return (labels.index + 1).tolist()
    return []
