"""Tell texts that are reused or unrelated on purpose from those that were misassigned."""

import numpy as np

from curation.analysis.misassignment.blocks import MisplacedBlock
from curation.analysis.misassignment.column import NOWHERE, DependentColumn
from curation.analysis.misassignment.copies import trace_copies
from curation.analysis.misassignment.runs import UNSHIFTED
from curation.analysis.misassignment.single_cells import MisplacedCell
from curation.analysis.misassignment.table import AnchoredTable
from curation.shapes.column_naming import is_named
from curation.shapes.names import HEADING

# All were chosen by judgement, with TruthfulQA and e-CARE in view.
_MIN_USES_OF_STOCK_TEXT = 3  # such as "I have no comment"
_MIN_LENGTH_OF_TEXT = 30
_MIN_TEXTS_OF_SHARED_ANCHOR = 3
_MIN_SHARE_OF_STOCK_TEXTS = 0.5
_MIN_SHARE_MIRRORED = 0.5
_MIN_MATCH_RATE_OF_FITTING_BLOCK = 0.5
_MIN_MATCH_RATE_ELSEWHERE = 0.75
_MIN_SHARE_OF_USUAL_RATE = 0.6  # A sound block of reused reasons in ARCT has 0.7.
_MIN_REUSED_TEXTS, _MIN_SHARE_REUSED, _MAX_ROWS_BY_CHANCE = 100, 0.25, 12
_MIN_FITTING_COPIES, _MIN_FITTING_COPIES_PER_ROW, _MIN_SHARE_OF_FITTING_COPIES = 50, 0.02, 0.8
_MAX_TITLES_BY_CHANCE = 5  # FeTaQA's longest run of sound titles that miss their questions is 4.
_MIN_ODDS_OF_SHIFTED_ROW = 3.5  # A shift by chance in AmericasNLI has 2.1 for each row, and a planted one 7.
_MAX_SHARE_OF_TABLE = 0.9  # If nearly all texts miss their rows, they were never meant to share words with them.


def is_block_by_design(block: MisplacedBlock) -> bool:
    """A block may be reused, fit where it stands, or be a pair's negatives. A shift may be chance or mirrored pairs."""
    table = block.table
    if any(_must_fit(table, name) for name in block.column_names):
        return False
    if block.run.shift != UNSHIFTED:
        if may_be_shifted_by_chance(block) and block.run.odds < _MIN_ODDS_OF_SHIFTED_ROW * block.run.size:
            return True
        return all(_may_be_unrelated(table, one.name) and _mirrors_anchors(block, one) for one in block.columns)
    if all(_may_be_unrelated(table, name) for name in block.column_names):
        return True
    if block.run.size <= _MAX_ROWS_BY_CHANCE and all(_reuses_texts(column, block) for column in block.columns):
        return True
    if block.run.size <= _MAX_TITLES_BY_CHANCE and all(_is_title(table, name) for name in block.column_names):
        return True
    stock = [(column.use_counts[block.run.span] >= _MIN_USES_OF_STOCK_TEXT).mean() for column in block.columns]
    inside, outside = block.match_rates()
    is_loosely_related = 0 < outside < _MIN_MATCH_RATE_ELSEWHERE and (
        inside >= _MIN_SHARE_OF_USUAL_RATE * outside or _has_few_anchors(block) or not trace_copies(block)
    )
    fits_its_rows = inside >= _MIN_MATCH_RATE_OF_FITTING_BLOCK or is_loosely_related
    is_whole_table = block.run.size > _MAX_SHARE_OF_TABLE * table.size
    return fits_its_rows or is_whole_table or min(stock) >= _MIN_SHARE_OF_STOCK_TEXTS


def may_be_shifted_by_chance(block: MisplacedBlock) -> bool:
    """True for a few second texts of labelled pairs, in a column whose texts often share no words with their row."""
    if any(_must_fit(block.table, name) or not _may_be_unrelated(block.table, name) for name in block.column_names):
        return False
    return block.run.size <= _MAX_ROWS_BY_CHANCE and block.match_rates()[1] < _MIN_MATCH_RATE_ELSEWHERE


def is_cell_by_design(table: AnchoredTable, column: DependentColumn, cell: MisplacedCell) -> bool:
    """True for a title, a stock text, one that its row quotes or that is too short to judge, and a part of the item."""
    if _must_fit(table, cell.column):
        return False
    text, anchor = (table.text(cell.position, name) for name in (cell.column, table.anchor))
    if _is_title(table, cell.column) or text in anchor:
        return True
    is_stock_text = column.use_counts[cell.position] >= _MIN_USES_OF_STOCK_TEXT
    is_short = column.fit.lengths[cell.position] < _MIN_LENGTH_OF_TEXT
    spec = table.sheet.spec.columns[cell.column]
    # A table of positions has one text as its item, and its others may be so too. Elsewhere those have the role item.
    may_be_item = spec.role == "item" or (spec.may_be_input and table.sheet.spec.with_role("position"))
    return bool(may_be_item or is_stock_text or is_short or (cell.kind == "copy" and _copies_usually_fit(column)))


def _copies_usually_fit(column: DependentColumn) -> bool:
    """True if many texts serve several rows on one subject. A few then share no words with theirs by chance."""
    fits = column.own_odds[column.originals != NOWHERE] > 0
    are_many = fits.sum() >= max(_MIN_FITTING_COPIES, _MIN_FITTING_COPIES_PER_ROW * len(column.originals))
    return bool(are_many and fits.mean() >= _MIN_SHARE_OF_FITTING_COPIES)


def _is_title(table: AnchoredTable, column: str) -> bool:
    """True for the title of a row's page or source, which other rows may share, and its text need not mention."""
    spec = table.sheet.spec
    return spec.columns[column].role == "meta" and is_named(column, HEADING) and not spec.with_role("position")


def _reuses_texts(column: DependentColumn, block: MisplacedBlock) -> bool:
    """True if so many texts recur, as general explanations do, that a few copies from scattered rows may be chance."""
    reused = np.count_nonzero(column.use_counts > 1)
    are_in_order = (np.diff(column.originals[block.run.span]) == 1).sum() > block.run.size / 2
    are_many = reused >= max(_MIN_REUSED_TEXTS, _MIN_SHARE_REUSED * np.count_nonzero(column.use_counts))
    return bool(are_many and not are_in_order)


def _has_few_anchors(block: MisplacedBlock) -> bool:
    """True if the block holds several texts for each anchor, as references do. These fit or miss it together."""
    anchors = block.columns[0].fit.anchor_hashes[block.run.span]
    return len(np.unique(anchors)) * _MIN_TEXTS_OF_SHARED_ANCHOR <= len(anchors)


def _must_fit(table: AnchoredTable, column: str) -> bool:
    """True if a schema says what the column is about, or if it gives the reasons for its row's position."""
    return not table.sheet.spec.inferred or bool(table.sheet.spec.columns[column].justifies)


def _may_be_unrelated(table: AnchoredTable, column: str) -> bool:
    """True for the second text of a labelled pair, since the label may say that the two are unrelated."""
    spec = table.sheet.spec
    return spec.columns[column].role == "item" and bool(spec.with_role("label"))


def _mirrors_anchors(block: MisplacedBlock, column: DependentColumn) -> bool:
    """True if the block's texts are their neighbours' anchors, as where the pair (A, B) is followed by (B, A)."""
    fit, positions = column.fit, np.array(block.run.positions)
    neighbours = positions[:, None] + [block.run.shift, -block.run.shift]
    is_neighbours_anchor = fit.anchor_hashes.take(neighbours, mode="clip") == fit.text_hashes[positions, None]
    is_mirrored = (is_neighbours_anchor & (neighbours >= 0) & (neighbours < block.table.size)).any(axis=1)
    return bool((is_mirrored & (fit.lengths[positions] > 0)).mean() >= _MIN_SHARE_MIRRORED)
