"""Rows have a mark such as -1 in place of their label or answer.

Scoring code takes the mark for a class that no model ever predicts, and training code may fail on it. A test split
whose labels are secret has it, or nothing, in every row. A few rows have it where the annotators did not agree.
Beside 0 and 1, -1 is a class of its own if it is about as frequent as they are. More than ten files whose labels are
all hidden are one finding.

Example: every label in `test.jsonl` is -1, and those in `train.jsonl` are 0 and 1.

Fix (needs a decision): drop the rows, if they are not the whole file.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.flags import cells_of, flag_cells, quoted_values
from curation.analysis.merged_findings import as_one_if_many
from curation.checks import Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.grouping import grouped
from curation.text.cells import is_blank, whole_numbers
from curation.wording import count


def _labelled(dataset: Dataset) -> list[Sheet]:
    return [sheet for sheet in dataset.sheets if sheet.rows and sheet.head.shape.columns_that_may_lack_labels]


_LABELS = Need("no table has classes or choices as its labels", lambda dataset, _: _labelled(dataset))


@rule("missing-label", "row", category="answers", needs=(_LABELS,))
def check(dataset: Dataset) -> Iterator[Result]:
    on_whole_files = []
    for sheet in _labelled(dataset):
        for column in sheet.head.shape.columns_that_may_lack_labels:
            yield Covered(sheet.file, [column])
            if _surely_has_labels(sheet, column):
                continue
            # Single empty labels are reported by `invalid-value`, and a block of them by `empty-block`.
            counts = sheet.scan(partial(_label_counts, column)).groupby("label")["rows"].sum()
            is_hidden = sheet.spec.inferred and sheet.spec.split == "test" and list(counts.index) == [""]
            marks = [""] if is_hidden else sheet.head.shape.marks_for_no_label(column, counts)
            flagged = sheet.scan(partial(_marked_cells, column, marks)) if marks else []
            if len(flagged) == sheet.rows:
                on_whole_files.append((column, _finding(sheet, column, flagged)))
            elif len(flagged):
                yield _finding(sheet, column, flagged)
    for column, findings in grouped(on_whole_files).items():
        message = f"{column} is hidden in every row of {len(findings):,} files, so no model can be scored on them"
        yield from as_one_if_many(findings, message, findings[0].advice)


def _surely_has_labels(sheet: Sheet, column: str) -> bool:
    head = sheet.head
    return sheet.head_is_whole and not head.has_marks_for_no_label(column) and not head.is_blank(column).all()


def _label_counts(column: str, part: Part) -> pd.DataFrame:
    return whole_numbers(part.frame[column].fillna("")).value_counts().rename_axis("label").reset_index(name="rows")


def _marked_cells(column: str, marks: list[str], part: Part) -> pd.DataFrame:
    cells = part.frame[column]
    return flag_cells(cells[whole_numbers(cells.fillna("")).isin(marks)])


def _finding(sheet: Sheet, column: str, flagged: pd.DataFrame) -> Finding:
    marks = "empty" if is_blank(flagged["value"]).all() else quoted_values(flagged["value"], 2)
    is_whole_file = len(flagged) == sheet.rows
    if is_whole_file:
        message = f"{column} is {marks} in every row, so the labels are hidden and no model can be scored on this file"
        advice = "Score on another split, or get the labels from the dataset's authors."
    else:
        message = f"{column} is {marks}, which stands for a missing label, in {count(len(flagged), 'row')}"
        advice = "Leave these rows out when you score or train."
    return Finding(
        "warning", message, cells_of(sheet, flagged), advice=advice, proposal=None if is_whole_file else DROP_ROW
    )
