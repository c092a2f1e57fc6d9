"""A question offers the same choice twice.

If that choice is the right answer, a model that picks the other copy is marked wrong, so this is an error. A wrong
choice that is repeated only makes the question easier, and is a warning. Spacing is ignored, but case is not: `Fa`
and `fA` are different formulas. A mark that stands for a picture, such as `<image>`, may be repeated.

Example: the choices "0.16 N", "0.16 N", "0.32 N", "0.36 N".

Fix (needs a decision): drop the row.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from curation.analysis.merged_findings import as_one_finding
from curation.analysis.separate_answers import AnswerJoin, answered, flagged_with_answers, sure_answer_join
from curation.checks import Cells, Covered, Finding, Result, rule
from curation.checks import _needs as needs
from curation.checks._choices import in_order_of_table
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, NO_CELLS
from curation.shapes.multiple_choice import MultipleChoice
from curation.wording import excerpt


class _RepeatedChoice(NamedTuple):
    row: int
    text: str
    first_position: int
    second_position: int
    is_answer: bool


# If more of a table's rows than this repeat a wrong choice, its lists are padded. Both were chosen by judgement.
_MAX_SHARE_OF_ACCIDENTS = 0.2
_FEW_ROWS = 10
_MARK_FOR_PICTURE = re.compile(r"(?i)<image>|\[+(?:image|img|figure|picture|photo|placeholder|图片?)\]+")


@rule("duplicate-choices", "row", category="answers", needs=(needs.CHOICES,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if sheet.head.choice_columns:
            yield Covered(sheet.file, sheet.head.choice_columns)
            lines = flagged_with_answers(sheet, sure_answer_join(dataset, sheet), _repeated_choices)
            if lines.empty:
                continue
            repeats = [_RepeatedChoice(*fields) for fields in lines.itertuples(index=False)]
            of_wrong_choices = [_finding(sheet, repeat) for repeat in repeats if not repeat.is_answer]
            if len(of_wrong_choices) > max(_FEW_ROWS, _MAX_SHARE_OF_ACCIDENTS * sheet.rows):
                message = f"{len(of_wrong_choices):,} questions offer a choice twice"
                finding = as_one_finding(of_wrong_choices, message, "Take the repeats out of the lists.")
                of_wrong_choices = [replace(finding, detail=f"{of_wrong_choices[0].message}.")]
            yield from (_finding(sheet, repeat) for repeat in repeats if repeat.is_answer)
            yield from of_wrong_choices


def _repeated_choices(join: AnswerJoin | None, part: Part) -> pd.DataFrame:
    """One line for each row that repeats a choice, with the fields of `_RepeatedChoice` as columns."""
    part = answered(part, join)
    assert isinstance(part.shape, MultipleChoice)
    repeats = []
    for position, choices in enumerate(part.choices):
        choice_texts = [" ".join(text.split()) for _, text in choices or []]
        if len(set(choice_texts)) == len(choice_texts):
            continue
        right_positions = part.shape.right_positions[position] or []
        if repeat := _worst_repeat(part.frame.index[position], choice_texts, right_positions):
            repeats.append(repeat)
    return pd.DataFrame(repeats, columns=list(_RepeatedChoice._fields))


def _worst_repeat(row: int, choice_texts: list[str], right_positions: list[int]) -> _RepeatedChoice | None:
    """The repeat of the right answer if there is one, and otherwise the first. Blanks and pictures do not count."""
    answers = {choice_texts[position] for position in right_positions}
    repeats = [
        _RepeatedChoice(row, text, choice_texts.index(text), position, is_answer=text in answers)
        for position, text in enumerate(choice_texts)
        if text and text in choice_texts[:position] and not _MARK_FOR_PICTURE.fullmatch(text)
    ]
    return max(repeats, key=lambda repeat: repeat.is_answer, default=None)


def _finding(sheet: Sheet, repeat: _RepeatedChoice) -> Finding:
    columns = sheet.head.choice_columns
    if len(columns) == 1:
        cell, related = Cells.at(sheet.file, [repeat.row], columns[0]), NO_CELLS
    else:
        first, second = in_order_of_table(sheet, [columns[repeat.first_position], columns[repeat.second_position]])
        cell, related = Cells.at(sheet.file, [repeat.row], second), Cells.at(sheet.file, [repeat.row], first)
    subject = "The right answer" if repeat.is_answer else "The choice"
    positions = [repeat.first_position + 1, repeat.second_position + 1]
    return Finding(
        "error" if repeat.is_answer else "warning",
        f"{subject} {excerpt(repeat.text, 40)!r} is offered twice",
        cell,
        related,
        evidence={"choice": repeat.text, "positions": positions, "is_answer": repeat.is_answer},
        advice="Replace one of the two with another choice, or drop the row.",
        proposal=DROP_ROW,
    )
