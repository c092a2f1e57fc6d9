"""A question offers the same choice twice.

If that choice is the right answer, a model that picks the other copy is marked wrong, so this is an error. A wrong
choice that is repeated only makes the question easier, and is a warning. Spacing is ignored, but case is not: `Fa`
and `fA` are different formulas.

Example: the choices "0.16 N", "0.16 N", "0.32 N", "0.36 N".

Fix (needs a decision): drop the row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, NO_CELLS
from curation.wording import excerpt


class _RepeatedChoice(NamedTuple):
    row: int
    text: str
    first_position: int
    second_position: int
    is_answer: bool


_CHOICES = Need("no table has choices", lambda dataset, _: any(sheet.head.choice_columns for sheet in dataset.sheets))


@rule("duplicate-choices", "row", category="answers", needs=(_CHOICES,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if sheet.head.choice_columns:
            yield Covered(sheet.file, sheet.head.choice_columns)
            for fields in sheet.scan(_repeated_choices).itertuples(index=False):
                yield _finding(sheet, _RepeatedChoice(*fields))


def _repeated_choices(part: Part) -> pd.DataFrame:
    """One line for each row that repeats a choice, with the fields of `_RepeatedChoice` as columns."""
    repeats = []
    for position, choices in enumerate(part.choices):
        choice_texts = [" ".join(text.split()) for _, text in choices or []]
        if len(set(choice_texts)) == len(choice_texts):
            continue
        if repeat := _worst_repeat(part.frame.index[position], choice_texts, part.picks[position]):
            repeats.append(repeat)
    return pd.DataFrame(repeats, columns=list(_RepeatedChoice._fields))


def _worst_repeat(row: int, choice_texts: list[str], answer_position: int | None) -> _RepeatedChoice | None:
    """The repeat of the right answer if there is one, and otherwise the first. Empty choices do not count."""
    answer = None if answer_position is None else choice_texts[answer_position]
    repeats = [
        _RepeatedChoice(row, text, choice_texts.index(text), position, is_answer=text == answer)
        for position, text in enumerate(choice_texts)
        if text and text in choice_texts[:position]
    ]
    return max(repeats, key=lambda repeat: repeat.is_answer, default=None)


def _finding(sheet: Sheet, repeat: _RepeatedChoice) -> Finding:
    columns = sheet.head.choice_columns
    if len(columns) == 1:
        cell, related = Cells.at(sheet.file, [repeat.row], columns[0]), NO_CELLS
    else:
        cell = Cells.at(sheet.file, [repeat.row], columns[repeat.second_position])
        related = Cells.at(sheet.file, [repeat.row], columns[repeat.first_position])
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
