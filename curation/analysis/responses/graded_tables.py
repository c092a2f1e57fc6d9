"""The tables in which a response can be judged right or wrong, and where their answers stand."""

from collections.abc import Sequence

import numpy as np

from curation.analysis.separate_answers import answer_join, answered, holds_predictions
from curation.dataset import Dataset, Part
from curation.findings import Cells
from curation.shapes.grading import Grader


def graded_parts(dataset: Dataset) -> dict[int, Part]:
    """Each table that has a grader, by its index. It is whole, and has its answers also if they are in another file."""
    return dataset.shared(_graded_parts, dataset)


def _graded_parts(dataset: Dataset) -> dict[int, Part]:
    joins = {
        sheet: answer_join(dataset, sheet)
        for sheet in dataset.sheets
        if sheet.rows and not holds_predictions(dataset, sheet)
    }
    parts = {sheet: part for sheet, join in joins.items() if (part := answered(sheet.whole, join)).shape.grader}
    joined_files = {join.file for sheet, join in joins.items() if join and sheet in parts}
    return {sheet.index: part for sheet, part in parts.items() if sheet.file not in joined_files}


def grader_of(part: Part) -> Grader:
    """The grader of one of the `graded_parts`."""
    assert part.shape.grader
    return part.shape.grader


def place_of_answers(dataset: Dataset, part: Part) -> tuple[str, str]:
    """The file and the column that say what is right in one of the `graded_parts`."""
    join = answer_join(dataset, dataset.sheets[part.sheet])
    return (join.file, join.column) if join else (part.table.file, grader_of(part).column)


def answer_rows(dataset: Dataset, part: Part) -> np.ndarray:
    """For each row of one of the `graded_parts`, the number of its answer's row in that file, or 0 if it has none."""
    join = answer_join(dataset, dataset.sheets[part.sheet])
    rows = join.of_rows(part)["row"].loc[part.frame.index].fillna(0) if join else part.frame.index
    return np.asarray(rows, np.int64)


def answer_cells(dataset: Dataset, part: Part, positions: Sequence[int] | np.ndarray) -> Cells:
    """The cells of the answers at these positions in one of the `graded_parts`."""
    file, column = place_of_answers(dataset, part)
    return Cells.at(file, dataset.shared(answer_rows, dataset, part)[positions], column)
