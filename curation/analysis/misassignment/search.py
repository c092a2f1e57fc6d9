"""Search one table for misassigned texts.

1. Measure how well each text fits its row, and keep the columns whose texts share enough words with their anchors.
2. Find the misplaced blocks with assumed odds. Learn the odds from the texts outside them, and find the blocks again.
3. Judge the single cells outside the blocks.
"""

from dataclasses import dataclass

import numpy as np

from curation.analysis.misassignment.blocks import MIN_COLUMNS_TO_POOL, MisplacedBlock, find_blocks
from curation.analysis.misassignment.column import MIN_TEXTS, DependentColumn
from curation.analysis.misassignment.fit import measure_fits
from curation.analysis.misassignment.single_cells import MisplacedCell, find_misplaced_cells
from curation.analysis.misassignment.table import AnchoredTable
from curation.analysis.reference_comparison import compare_with_reference
from curation.dataset import Dataset

# Chosen by judgement.
_MAX_HEADLINE_LENGTH = 0.5  # as a share of the anchor's
_ROWS_FOR_MEAN_LENGTH = 1000
_ODDS_AT_HALF_SCORE = 10  # about the least that is reported in a table of a few hundred rows
# The kinds of difference from a reference by which a cell has another text, and not only another spelling.
_OTHER_TEXT = ["misplaced", "wording", "added"]


@dataclass(frozen=True)
class Misassignments:
    judged_columns: dict[str, DependentColumn]
    blocks: list[MisplacedBlock]
    cells: list[MisplacedCell]


def find_misassignments(dataset: Dataset, table: AnchoredTable) -> Misassignments:
    if table.size < MIN_TEXTS:
        return Misassignments({}, [], [])
    fits, vectors = measure_fits(table)
    columns = [DependentColumn(table, name, fit) for name, fit in fits.items()]
    columns = [column for column in columns if column.can_be_judged]

    _, is_free = find_blocks(table, columns)
    for column in columns:
        column.learn_from(is_free[column.name])
    blocks, is_free = find_blocks(table, columns)

    cells = find_misplaced_cells(table, columns, is_free, vectors)
    unconfirmed = [cell for cell in cells if not _reference_confirms(dataset, table, cell)]
    return Misassignments({column.name: column for column in columns}, blocks, unconfirmed)


def is_anchor_misplaced(block: MisplacedBlock, judged_columns: list[str]) -> bool:
    """True if it is likelier that the anchor moved than that the block's columns did.

    That is so if the block takes in all of several columns, and one of them is short, like a headline. A headline
    would have stayed with its statement if only the rationales had moved.
    """
    if len(block.columns) < MIN_COLUMNS_TO_POOL or len(block.columns) != len(judged_columns):
        return False
    longest_headline = _MAX_HEADLINE_LENGTH * _mean_length(block.table, block.table.anchor)
    return any(_mean_length(block.table, name) < longest_headline for name in block.column_names)


def _mean_length(table: AnchoredTable, column: str) -> float:
    """Of the texts in the first rows. NaN if there are none."""
    lengths = [len(text) for text in table.texts_between(0, _ROWS_FOR_MEAN_LENGTH, column) if text]
    return float(np.mean(lengths)) if lengths else np.nan


def score_of(odds: float) -> float:
    """Map log odds to a score from 0 to 1 that keeps their order. As probabilities, nearly all would round to 1."""
    odds = max(odds, 0)
    return round(odds / (odds + _ODDS_AT_HALF_SCORE), 3)


def _reference_confirms(dataset: Dataset, table: AnchoredTable, cell: MisplacedCell) -> bool:
    """True if a trusted reference has the same text in this cell."""
    sheet, row = table.sheet, table.row_numbers[cell.position]
    if not (sheet.reference and sheet.reference.trusted and cell.column in sheet.reference.table.frame):
        return False
    comparison = dataset.shared(compare_with_reference, sheet)
    differences = comparison.differences
    kinds = differences["kind"][(differences["row"] == row) & (differences["column"] == cell.column)]
    return bool((comparison.rows == row).any() and not kinds.isin(_OTHER_TEXT).any())
