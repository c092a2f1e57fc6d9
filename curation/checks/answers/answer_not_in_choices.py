"""The answer is none of the question's choices, or is an empty one, or the choices cannot be read.

No model can get such an item right. The choices may stand in a list, in columns of their own, or inside the
question's text. The answer may be a choice's text, its letter or its position, or several of these, and may
stand in a separate file. Where choices carry their own marks, as in `target_scores`, one must be marked as right.

If the form of the answers was only guessed and more than a fifth of them fail, the guess may be wrong, and they are
one warning. An answer whose letter seems to be miswritten in the question, as in "E ) red", is a warning too. So is
"option 2" among answers that name their choices in another way, since it may count from 0 or from 1. An open
question needs no choices, and its type or its answer may show that it is one.

Example: the answer "Salt, Pepper" with the choices "Salt", "Pepper" and "Oil", which were split at the comma.

Fix (needs a decision): drop the row.
"""

import re
from collections.abc import Iterator

import pandas as pd

from curation.analysis.merged_findings import as_one_finding
from curation.analysis.open_questions import (
    answers_show_open_questions,
    are_too_many_for_an_accident,
    have_open_type,
    have_other_kind_of_answers,
)
from curation.analysis.separate_answers import AnswerJoin, answered, flagged_with_answers, sure_answer_join
from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.checks._choices import in_order_of_table, quoted_choices
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW, NO_CELLS
from curation.hints import Hinted
from curation.shapes.multiple_choice import MultipleChoice
from curation.tables import texts
from curation.text.choices import Choices, has_marker
from curation.text.picks import may_name_option
from curation.wording import count, excerpt

# These were chosen by judgement.
_MAX_SHARE_FAILING_IF_GUESSED = 0.2
_FEW_ROWS = 10

_ONE_LETTER = r"\W*[A-Za-z]\W*"
_ONE_OR_MORE_LETTERS = rf"{_ONE_LETTER}|\W*([A-H][\s,]*)+\W*"
_MESSAGES = {
    "unreadable": "The choices cannot be read as a list",
    "no choices": "The question has an answer, but no choices",
    "may be open": "The question has no choices, and may be an open one",
    "unmarked": "None of the choices is marked as right",
    "empty": "The answer {answer!r} names an empty choice",
    "absent": "The answer {answer!r} is not among the choices",
    "miswritten": "The answer {answer!r} names a choice whose letter seems to be miswritten",
    "other form": "The answer {answer!r} is not written as the other answers are, so its choice is not certain",
}
_UNCERTAIN_FAULTS = ("miswritten", "other form", "may be open")
_ADVICE_IF_MISREAD = Hinted("If these are not the table's choices and answers, correct the roles.", "roles")


def _with_choices_and_answer(dataset: Dataset) -> list[Sheet]:
    with_choices = (sheet for sheet in dataset.sheets if sheet.head.choice_columns)
    shapes = {sheet: answered(sheet.head, sure_answer_join(dataset, sheet)).shape for sheet in with_choices}
    return [sheet for sheet, shape in shapes.items() if isinstance(shape, MultipleChoice) and shape.has_answers]


_CHOICES_AND_ANSWER = Need("no table has choices and an answer", lambda dataset, _: _with_choices_and_answer(dataset))


@rule("answer-not-in-choices", "row", category="answers", needs=(_CHOICES_AND_ANSWER,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in _with_choices_and_answer(dataset):
        yield Covered(sheet.file, [*sheet.head.choice_columns, *sheet.head.shape.answer_columns])
        join = sure_answer_join(dataset, sheet)
        rows = flagged_with_answers(sheet, join, _unanswerable_rows)
        if rows.empty:
            continue
        rows = rows[~(_are_open_questions(sheet, join, rows) | _are_typed_as_open(sheet, join, rows))]
        has_no_choices = rows["fault"] == "no choices"
        if sheet.spec.inferred and have_other_kind_of_answers(sheet, rows["row"][has_no_choices].tolist()):
            rows = rows.assign(fault=rows["fault"].mask(has_no_choices, "may be open"))
        findings = [_finding(sheet, join, *fields) for fields in rows.itertuples(index=False)]
        if sheet.spec.inferred and len(findings) > max(_FEW_ROWS, _MAX_SHARE_FAILING_IF_GUESSED * sheet.rows):
            message = f"The answer names none of the choices in {count(len(findings), 'row')}"
            findings = [as_one_finding(findings, message, _ADVICE_IF_MISREAD)]
        yield from findings


def _are_open_questions(sheet: Sheet, join: AnswerJoin | None, rows: pd.DataFrame) -> pd.Series:
    """For each of these rows, True if it has no choices because it is an open question, and so has no fault.

    That holds for all rows without choices if they are many or have another kind of answers, unless a schema declares
    the answers to be anything but text. Otherwise it holds for a row whose answer is no letter, in a table that answers
    with letters.
    """
    form = (join or sheet).spec.answer_form
    has_no_choices = _lack_optional_choices(sheet, rows)
    numbers = rows["row"][has_no_choices].tolist()
    are_all_open = are_too_many_for_an_accident(sheet, len(numbers)) or answers_show_open_questions(sheet, numbers)
    if are_all_open and (sheet.spec.inferred or form == "text"):
        return has_no_choices
    letters = _ONE_OR_MORE_LETTERS if _has_several_right_choices(answered(sheet.head, join)) else _ONE_LETTER
    return has_no_choices & (form == "letter") & ~rows["answer"].astype(str).str.fullmatch(letters)


def _are_typed_as_open(sheet: Sheet, join: AnswerJoin | None, rows: pd.DataFrame) -> pd.Series:
    """For each of these rows, True if its type says that it is open. A list in its text is then no list of choices."""
    may_be_open = _lack_optional_choices(sheet, rows) | bool(sheet.spec.inline_choices)
    joined = (rows["answer"], join.spec.answer_form) if join else None
    return may_be_open & have_open_type(sheet, rows["row"].tolist(), joined)


def _lack_optional_choices(sheet: Sheet, rows: pd.DataFrame) -> pd.Series:
    """For each of these rows, True if it has no choices, and no schema requires them."""
    are_optional = sheet.spec.inferred or sheet.spec.columns[sheet.head.choice_columns[0]].nullable
    return (rows["fault"] == "no choices") & are_optional


def _has_several_right_choices(part: Part) -> bool:
    """True if any question has. Otherwise an answer such as "BD" is no list of choices, and may name a line."""
    assert isinstance(part.shape, MultipleChoice)
    return any(len(positions or ()) > 1 for positions in part.shape.right_positions)


def _unanswerable_rows(join: AnswerJoin | None, part: Part) -> pd.DataFrame:
    """The `row`, `fault`, `answer`, `choices` and `answer_row` of each such item. A fault is a key of `_MESSAGES`.

    A row with neither a question nor choices, such as one of totals, is no item. `invalid-value` reports it as empty.
    """
    part = answered(part, join)
    shape = part.shape
    assert isinstance(shape, MultipleChoice)
    answers = texts(part.frame[shape.answer_columns[0]])
    # Only a row without choices is judged by its question, and most tables have no such row.
    has_items = [True] * len(answers) if all(shape.choices) else shape.has_item()
    by_row = part.frame.index, answers, shape.choices, shape.right_positions, has_items
    unanswerable = [
        (row, fault, answer, choices)
        for row, answer, choices, right, has_item in zip(*by_row, strict=True)
        if (has_item or choices) and (fault := _fault(part, answer or "", choices, right))
    ]
    rows = pd.DataFrame(unanswerable, columns=["row", "fault", "answer", "choices"], dtype=object)
    if column := part.spec.inline_choices:
        questions = zip(part.frame[column].loc[rows["row"]].fillna(""), rows["answer"], rows["choices"], strict=True)
        rows.loc[[_has_miswritten_letters(*question) for question in questions], "fault"] = "miswritten"
    return rows.assign(answer_row=rows["row"].map(join.of_rows(part)["row"]) if join else None)


def _has_miswritten_letters(question: str, answer: str, choices: Choices | None) -> bool:
    """True if each letter of the answer that names no choice stands in the question all the same."""
    if not re.fullmatch(_ONE_OR_MORE_LETTERS, answer):
        return False
    unknown = set(re.findall("[A-Z]", answer)) - {label.upper() for label, _ in choices or []}
    return bool(unknown) and all(has_marker(question, label) for label in unknown)


def _fault(part: Part, answer: str, choices: Choices | None, right_positions: list[int] | None) -> str:
    if right_positions is not None:
        return "empty" if choices and any(not choices[at][1].strip() for at in right_positions) else ""
    if choices is None:
        return "unreadable"
    if not choices:
        # `truncated-text` reports a question whose text has lost its options.
        return "" if part.spec.inline_choices else "no choices"
    if part.spec.answer_form == "marked":
        return "unmarked"
    return "other form" if may_name_option(answer, choices) else "absent"


def _finding(
    sheet: Sheet, join: AnswerJoin | None, row: int, fault: str, answer: str, choices: Choices | None, answer_row: int
) -> Finding:
    """Where the answers stand in another file, the question is flagged, since dropping it drops its answer too."""
    file, column = (join.file, join.column) if join else (sheet.file, sheet.head.shape.answer_columns[0])
    answer_row = answer_row if join else row
    answer_cell = NO_CELLS if pd.isna(answer_row) else Cells.at(file, [int(answer_row)], column)
    choices_cell = Cells.at(sheet.file, [row], in_order_of_table(sheet, sheet.head.choice_columns)[0])
    cell, related = (choices_cell, answer_cell) if join or fault == "unreadable" else (answer_cell, choices_cell)
    return Finding(
        "warning" if fault in _UNCERTAIN_FAULTS else "error",
        _MESSAGES[fault].format(answer=excerpt(answer, 40)),
        cell,
        related,
        evidence={"answer": answer, "form": (join or sheet).spec.answer_form},
        detail=quoted_choices(choices or []),
        advice="Correct the answer or the choices, or drop the row.",
        proposal=DROP_ROW,
    )
