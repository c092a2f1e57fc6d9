"""Tell texts that are reused or unrelated on purpose from those that were misassigned."""

import numpy as np

from curation.analysis.misassignment.blocks import MisplacedBlock
from curation.analysis.misassignment.copies import trace_copies
from curation.analysis.misassignment.runs import UNSHIFTED
from curation.analysis.misassignment.single_cells import MisplacedCell
from curation.analysis.misassignment.table import AnchoredTable

# All were chosen by judgement, with TruthfulQA in view.
_MIN_USES_OF_STOCK_TEXT = 3
_MIN_LENGTH_OF_TEXT = 30
_MIN_SHARE_OF_STOCK_TEXTS = 0.5
_MIN_SHARE_MIRRORED = 0.5
_MIN_MATCH_RATE_OF_FITTING_BLOCK = 0.5
_MIN_MATCH_RATE_ELSEWHERE = 0.75
_MAX_SHARE_OF_TABLE = 0.9  # If nearly all texts miss their rows, they were never meant to share words with them.


def is_block_by_design(block: MisplacedBlock) -> bool:
    """A block may be stock texts, fit where it stands, or be a pair's negatives. A shift may be mirrored pairs."""
    table = block.table
    if any(_must_fit(table, name) for name in block.column_names):
        return False
    if block.run.shift != UNSHIFTED:
        return all(_may_be_unrelated(table, name) and _mirrors_anchors(block, name) for name in block.column_names)
    if all(_may_be_unrelated(table, name) for name in block.column_names):
        return True
    stock = [_is_stock_text(table, name)[block.run.span].mean() for name in block.column_names]
    inside, outside = block.match_rates()
    is_loosely_related = 0 < outside < _MIN_MATCH_RATE_ELSEWHERE and not trace_copies(block)
    fits_its_rows = inside >= _MIN_MATCH_RATE_OF_FITTING_BLOCK or is_loosely_related
    is_whole_table = block.run.size > _MAX_SHARE_OF_TABLE * len(table.frame)
    return fits_its_rows or is_whole_table or min(stock) >= _MIN_SHARE_OF_STOCK_TEXTS


def is_cell_by_design(table: AnchoredTable, cell: MisplacedCell) -> bool:
    """True for a stock text, one too short to judge, and a part of the item, which its author was free to choose."""
    if _must_fit(table, cell.column):
        return False
    text = table.text(cell.position, cell.column)
    is_stock_text = (table.frame[cell.column] == text).sum() >= _MIN_USES_OF_STOCK_TEXT
    return table.sheet.spec.columns[cell.column].role == "item" or is_stock_text or len(text) < _MIN_LENGTH_OF_TEXT


def _must_fit(table: AnchoredTable, column: str) -> bool:
    """True if a schema says what the column is about, or if it gives the reasons for its row's position."""
    return not table.sheet.spec.inferred or bool(table.sheet.spec.columns[column].justifies)


def _may_be_unrelated(table: AnchoredTable, column: str) -> bool:
    """True for the second text of a labelled pair, since the label may say that the two are unrelated."""
    spec = table.sheet.spec
    return spec.columns[column].role == "item" and bool(spec.with_role("label"))


def _mirrors_anchors(block: MisplacedBlock, column: str) -> bool:
    """True if the block's texts are their neighbours' anchors, as where the pair (A, B) is followed by (B, A)."""
    cells, anchors = block.table.frame[column], block.table.frame[block.table.anchor]
    is_mirrored = (cells == anchors.shift(block.run.shift)) | (cells == anchors.shift(-block.run.shift))
    return is_mirrored.fillna(False).iloc[block.run.span].mean() >= _MIN_SHARE_MIRRORED


def _is_stock_text(table: AnchoredTable, column: str) -> np.ndarray:
    """For each position, whether its text stands in several other rows too, as "I have no comment" does."""
    cells = table.frame[column]
    return (cells.map(cells.value_counts()) >= _MIN_USES_OF_STOCK_TEXT).fillna(False).to_numpy(bool)
