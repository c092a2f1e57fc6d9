"""Among multiple choice, tell the open questions from those that have lost their choices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from curation.dataset import Sheet
from curation.shapes.column_naming import is_named
from curation.shapes.names import CHOICES, MAIN_ANSWER
from curation.tables import texts
from curation.text.cells import NUMBER, contains, is_blank, matches
from curation.text.choices import lettered
from curation.text.picks import chosen_positions, is_withheld
from curation.text.wordlists import in_all_languages

_PICK = r"\(?[A-Ja-j0-9]\)?"  # an answer that names a choice by its letter or position
_KEY_TO_CHOICES = r"answer ?(key|idx|index|letter)"
_ANY_CHOICES = lettered([""] * 10)
_TYPE_OF_QUESTION = r"(.* )?(q?type|kind|format|task|category)"
_TYPE_WITH_CHOICES = f"(?i){'|'.join(in_all_languages('types_with_choices'))}"
_OPEN_TYPE = f"(?i:{'|'.join(in_all_languages('open_types'))})"
_POINTS_TO_CHOICES = f"(?i){'|'.join(in_all_languages('pointers_to_choices'))}"

# These were chosen by judgement.
_MIN_SHARE_OF_PICKS = 0.9
_MIN_SHARE_TYPED_AS_CHOICE = 0.8
_MAX_SHARE_OF_OPEN_TYPES_WITH_CHOICES = 0.02
_MAX_SHARE_LOST_BY_ACCIDENT = 0.05
_MIN_GAP_IN_SHARE_OF_NUMBERS, _MIN_RATIO_OF_LENGTHS = 0.6, 3
_MIN_ANSWERS_TO_SUSPECT, _MIN_ANSWERS_TO_BE_SURE = 3, 10  # A few answers may differ that much by chance.
_MIN_SHARE_THAT_POINTS_TO_CHOICES = 0.05  # The lowest share in six subjects of MMLU was 8%.


def has_open_answers(sheet: Sheet) -> bool:
    """True if a table has answers, and they are no letters or positions that would need choices beside them."""
    answers = sheet.head.shape.with_role("answer")
    return bool(answers) and matches(sheet.head.filled(answers[0]), _PICK).mean() < _MIN_SHARE_OF_PICKS


def are_too_many_for_an_accident(sheet: Sheet, rows_without_choices: int) -> bool:
    """True if so many rows lack choices that the table must mix two kinds of question. One row is never too many."""
    return rows_without_choices > _MAX_SHARE_LOST_BY_ACCIDENT * sheet.rows + 1


def is_block_of_open_questions(sheet: Sheet, name: str, rows: Sequence[int]) -> bool:
    """True for rows without a column's choices, if their type or their answers show that they need none."""
    if not _holds_choices_beside_answers(sheet, name):
        return False
    if have_open_type(sheet, rows).all():
        return True
    if _mostly_pick(sheet, _answers_with_choices(sheet)):
        return not _mostly_pick(sheet, _answers(sheet, rows))
    return answers_show_open_questions(sheet, rows)


def need_no_key_to_choices(sheet: Sheet, name: str, rows: Sequence[int]) -> bool:
    """True if `name` is a column such as "answerKey", and these rows have no choices and another column's answer."""
    lists_choices = any(is_named(other, CHOICES) for other in sheet.columns)
    if not (sheet.spec.inferred and lists_choices and is_named(name, _KEY_TO_CHOICES)):
        return False
    answers = [other for other in sheet.columns if is_named(other, MAIN_ANSWER)]
    has_choices = _has_choices(sheet)[sheet.head.frame.index.isin(rows)].any()
    return bool(answers) and not has_choices and not is_blank(sheet.take(rows, answers[:1])[answers[0]]).any()


def could_be_open_questions(sheet: Sheet, name: str, rows: Sequence[int]) -> bool:
    """True for rows that can be asked and scored without a column's choices, whether or not they once had some."""
    is_answered_by_text = _holds_choices_beside_answers(sheet, name) and sheet.spec.answer_form == "text"
    return is_answered_by_text and not _point_to_choices(sheet, rows)


def have_open_type(sheet: Sheet, rows: Sequence[int], joined: tuple[pd.Series, str] | None = None) -> np.ndarray:
    """For each of these rows, True if a column such as "type" says that it is no multiple choice.

    Its value is then one such as "free form". Where the rows with choices have one such as "MCQ", any other value
    counts too, unless the row's answer is a position. A row that is answered by a letter always needs choices.
    `joined` has the rows' answers and their form, if they stand in another file.
    """
    names = [name for name in sheet.head.shape.with_role("meta") if is_named(name, _TYPE_OF_QUESTION)]
    is_open = np.zeros(len(rows), bool)
    if not (names and len(rows)):
        return is_open
    types, usual_types = sheet.take(rows, names).loc[list(rows)], sheet.head.frame.loc[_has_choices(sheet), names]
    answers, form = joined or (_answers(sheet, rows).loc[list(rows)], sheet.spec.answer_form)
    names_a_choice = _name_a_choice(answers, form)
    is_answered_by_letter = names_a_choice & (form == "letter")
    for name in names:
        if _share(matches(usual_types[name], _OPEN_TYPE)) <= _MAX_SHARE_OF_OPEN_TYPES_WITH_CHOICES:
            is_open |= matches(types[name], _OPEN_TYPE).to_numpy() & ~is_answered_by_letter
        if _share(contains(usual_types[name], _TYPE_WITH_CHOICES)) >= _MIN_SHARE_TYPED_AS_CHOICE:
            is_open |= ~(contains(types[name], _TYPE_WITH_CHOICES) | is_blank(types[name])).to_numpy() & ~names_a_choice
    return is_open


def _name_a_choice(answers: pd.Series, form: str) -> np.ndarray:
    """True for each answer that is a letter or one of the first five positions, if that is the answers' `form`.

    "F" stands for false as often as for a sixth choice, and does not count.
    """
    if form not in ("letter", "index0", "index1"):
        return np.zeros(len(answers), bool)
    choices = [choice for choice in _ANY_CHOICES if choice[0] != "F"] if form == "letter" else _ANY_CHOICES[:5]
    return np.array([bool(chosen_positions(one, choices, form)) for one in answers.fillna("")], bool)


def answers_show_open_questions(sheet: Sheet, rows: Sequence[int]) -> bool:
    """True if these rows `have_other_kind_of_answers`, and are too many for that to be chance."""
    return len(rows) >= _MIN_ANSWERS_TO_BE_SURE and have_other_kind_of_answers(sheet, rows)


def have_other_kind_of_answers(sheet: Sheet, rows: Sequence[int]) -> bool:
    """True if these rows' answers are numbers where the others are words or the reverse, or are far longer.

    That says nothing if their questions point to choices.
    """
    is_answered_by_text = sheet.head.shape.with_role("answer") and sheet.spec.answer_form == "text"
    if not is_answered_by_text or len(rows) < _MIN_ANSWERS_TO_SUSPECT:
        return False
    usual, own = _answers_with_choices(sheet).dropna(), _answers(sheet, rows).dropna()
    if usual.empty or own.empty:
        return False
    gap = abs(_share(matches(own, NUMBER)) - _share(matches(usual, NUMBER)))
    are_longer = own.str.len().median() >= _MIN_RATIO_OF_LENGTHS * usual.str.len().median()
    return bool(gap >= _MIN_GAP_IN_SHARE_OF_NUMBERS or are_longer) and not _point_to_choices(sheet, rows)


def _holds_choices_beside_answers(sheet: Sheet, name: str) -> bool:
    """False under a schema, by which every block counts."""
    shape = sheet.head.shape
    return sheet.spec.inferred and name in shape.with_role("choices") and bool(shape.with_role("answer"))


def _share(flags: pd.Series) -> float:
    return float(flags.mean()) if len(flags) else 0.0


def _has_choices(sheet: Sheet) -> np.ndarray:
    """True for each of a table's first rows that has choices."""
    return np.array([bool(choices) for choices in sheet.head.choices], bool)


def _answers(sheet: Sheet, rows: Sequence[int]) -> pd.Series:
    """By row number. They are all empty if the table has no answers."""
    columns = sheet.head.shape.with_role("answer")
    return sheet.take(rows, columns[:1])[columns[0]] if columns else pd.Series("", list(rows))


def _answers_with_choices(sheet: Sheet) -> pd.Series:
    return sheet.head.frame[sheet.head.shape.with_role("answer")[0]][_has_choices(sheet)]


def _mostly_pick(sheet: Sheet, answers: pd.Series) -> bool:
    """True if half of the answers or more are withheld, or are a letter or a position."""
    form = sheet.spec.answer_form if sheet.spec.answer_form.startswith("index") else "letter"
    cells = texts(answers.fillna(""))
    return 2 * sum(is_withheld(one) or bool(chosen_positions(one, _ANY_CHOICES, form)) for one in cells) >= len(cells)


def _point_to_choices(sheet: Sheet, rows: Sequence[int]) -> bool:
    """True if several of these questions are worded like "Which of the following is a metal?"."""
    questions = sheet.take(rows, sheet.head.shape.main_items)
    shares = (_share(contains(questions[name], _POINTS_TO_CHOICES)) for name in questions)
    return max(shares, default=0) >= _MIN_SHARE_THAT_POINTS_TO_CHOICES
