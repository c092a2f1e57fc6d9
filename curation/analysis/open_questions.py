"""Among multiple choice, tell the open questions from those that have lost their choices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from curation.dataset import Sheet
from curation.shapes.column_naming import is_named
from curation.tables import texts
from curation.text.cells import NUMBER, contains, matches
from curation.text.choices import lettered
from curation.text.picks import chosen_positions, is_withheld
from curation.text.wordlists import in_all_languages

_PICK = r"\(?[A-Ja-j0-9]\)?"  # an answer that names a choice by its letter or position
_ANY_CHOICES = lettered([""] * 10)
_KIND_OF_QUESTION = r"(.* )?(q?type|kind|format)"
_POINTS_TO_CHOICES = f"(?i){'|'.join(in_all_languages('pointers_to_choices'))}"

# All were chosen by judgement.
_MIN_SHARE_OF_PICKS = 0.9
_MAX_KINDS_WITH_CHOICES = 10  # Of more kinds, one may be so rare that its only row has lost its choices.
_MIN_ANSWERS_TO_COMPARE = 3
_MIN_GAP_IN_SHARE_OF_NUMBERS = 0.6
_MIN_RATIO_OF_LENGTHS = 3
_MIN_SHARE_THAT_POINTS_TO_CHOICES = 0.2


def has_open_answers(sheet: Sheet) -> bool:
    """True if a table has answers, and they are no letters or positions that would need choices beside them."""
    answers = sheet.head.shape.with_role("answer")
    return bool(answers) and matches(sheet.head.filled(answers[0]), _PICK).mean() < _MIN_SHARE_OF_PICKS


def is_block_of_open_questions(sheet: Sheet, name: str, rows: Sequence[int], looks_intended: bool) -> bool:
    """True for rows without a column's choices, if their answers or their kind show that they need none.

    Answers that are the choices' texts may look like open ones. It is then enough that the block `looks_intended`,
    as an optional field's does, unless its questions point to choices.
    """
    head, answers = sheet.head, sheet.head.shape.with_role("answer")[:1]
    if not (sheet.spec.inferred and answers and name in head.shape.with_role("choices")):
        return False
    if are_marked_as_open(sheet, rows).all():
        return True
    with_choices, without_choices = _answers_with_choices(sheet), sheet.take(rows, answers)[answers[0]]
    if _mostly_pick(sheet, with_choices):
        return not _mostly_pick(sheet, without_choices)
    return have_other_kind_of_answers(sheet, rows) or (looks_intended and not _point_to_choices(sheet, rows))


def are_marked_as_open(sheet: Sheet, rows: Sequence[int]) -> np.ndarray:
    """For each of these rows without choices, True if a column such as "type" sets it apart from all that have some."""
    head, answers = sheet.head, sheet.head.shape.with_role("answer")[:1]
    kinds = [name for name in head.shape.with_role("meta") if is_named(name, _KIND_OF_QUESTION)]
    is_marked = np.zeros(len(rows), bool)
    if not (kinds and len(rows)):
        return is_marked
    cells = sheet.take(rows, [*kinds, *answers]).loc[list(rows)]
    for name in kinds:
        usual_kinds = head.frame[name][_has_choices(sheet)].dropna().unique()
        if 0 < len(usual_kinds) <= _MAX_KINDS_WITH_CHOICES:
            is_marked |= ~cells[name].fillna("").isin(["", *usual_kinds]).to_numpy(bool)
    return is_marked & ~_picks(sheet, cells[answers[0]]) if answers else is_marked


def have_other_kind_of_answers(sheet: Sheet, rows: Sequence[int]) -> bool:
    """True if these rows' answers are numbers where the others are words or the reverse, or are far longer.

    That says nothing if their questions point to choices.
    """
    answers = sheet.head.shape.with_role("answer")[:1]
    if not (answers and len(rows) >= _MIN_ANSWERS_TO_COMPARE and sheet.spec.answer_form == "text"):
        return False
    usual, own = _answers_with_choices(sheet).dropna(), sheet.take(rows, answers)[answers[0]].dropna()
    if usual.empty or own.empty:
        return False
    gap = abs(matches(own, NUMBER).mean() - matches(usual, NUMBER).mean())
    are_longer = own.str.len().median() >= _MIN_RATIO_OF_LENGTHS * usual.str.len().median()
    return bool(gap >= _MIN_GAP_IN_SHARE_OF_NUMBERS or are_longer) and not _point_to_choices(sheet, rows)


def _has_choices(sheet: Sheet) -> np.ndarray:
    """For each of a table's first rows."""
    return np.array([bool(choices) for choices in sheet.head.choices])


def _answers_with_choices(sheet: Sheet) -> pd.Series:
    return sheet.head.frame[sheet.head.shape.with_role("answer")[0]][_has_choices(sheet)]


def _mostly_pick(sheet: Sheet, answers: pd.Series) -> bool:
    return bool(2 * _picks(sheet, answers).sum() >= len(answers))


def _picks(sheet: Sheet, answers: pd.Series) -> np.ndarray:
    """True for each answer that is withheld, or is a letter or a position."""
    form = sheet.spec.answer_form if sheet.spec.answer_form.startswith("index") else "letter"
    cells = texts(answers.fillna(""))
    return np.array([is_withheld(cell) or bool(chosen_positions(cell, _ANY_CHOICES, form)) for cell in cells], bool)


def _point_to_choices(sheet: Sheet, rows: Sequence[int]) -> bool:
    """True if many of these questions are worded like "Which of the following is a metal?"."""
    items = sheet.take(rows, sheet.head.item_columns)
    shares = (contains(items[name], _POINTS_TO_CHOICES).mean() for name in items)
    return max(shares, default=0) >= _MIN_SHARE_THAT_POINTS_TO_CHOICES
