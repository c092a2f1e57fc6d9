"""The answer is none of the question's choices, or the choices cannot be read.

No model can get such an item right. The choices may stand in a list, in columns of their own, or inside the
question's text. The answer may be a choice's text, its letter or its position, or a list of these.

Example: the answer "Salt, Pepper" with the choices "Salt", "Pepper" and "Oil", which were split at the comma.

Fix (needs a decision): drop the row.
"""

from collections.abc import Iterator

import pandas as pd

from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import DROP_ROW
from curation.tables import texts
from curation.text.choices import Choices, chosen_position, parse_list
from curation.wording import excerpt, listing


def _answer_columns(part: Part) -> list[str]:
    return part.present(part.spec.with_role("answer"))


def _with_choices_and_answer(dataset: Dataset) -> list[Sheet]:
    return [sheet for sheet in dataset.sheets if sheet.head.choice_columns and _answer_columns(sheet.head)]


_CHOICES_AND_ANSWER = Need("no table has choices and an answer", lambda dataset, _: _with_choices_and_answer(dataset))


@rule("answer-not-in-choices", "row", category="answers", needs=(_CHOICES_AND_ANSWER,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in _with_choices_and_answer(dataset):
        yield Covered(sheet.file, [*sheet.head.choice_columns, _answer_columns(sheet.head)[0]])
        for row, answer, choices in sheet.scan(_unanswerable_rows).itertuples(index=False):
            yield _finding(sheet, row, answer, choices)


def _unanswerable_rows(part: Part) -> pd.DataFrame:
    """The `row`, `answer` and `choices` of each such item. The choices are None if they cannot be read."""
    answers = texts(part.frame[_answer_columns(part)[0]])
    unanswerable = []
    for row, answer, choices, pick in zip(part.frame.index, answers, part.choices, part.picks, strict=True):
        # Other rules report an empty answer, and a question whose text has lost its options.
        if not answer or not answer.strip() or (part.spec.inline_choices and not choices):
            continue
        if pick is not None and choices:
            _, picked_text = choices[pick]
            if picked_text.strip():
                continue
        if not _is_list_of_choices(answer, choices or [], part.spec.answer_form or "text"):
            unanswerable.append((row, answer, choices))
    return pd.DataFrame(unanswerable, columns=["row", "answer", "choices"], dtype=object)


def _is_list_of_choices(answer: str, choices: Choices, answer_form: str) -> bool:
    """True for an answer such as `["A", "C"]`, where several choices are right."""
    parsed = parse_list(answer)
    if not parsed:
        return False
    answers = parsed if isinstance(parsed, list) else [answer]
    return all(chosen_position(str(single), choices, answer_form) is not None for single in answers)


def _finding(sheet: Sheet, row: int, answer: str, choices: Choices | None) -> Finding:
    answer_cell = Cells.at(sheet.file, [row], _answer_columns(sheet.head)[0])
    choices_cell = Cells.at(sheet.file, [row], sheet.head.choice_columns[0])
    if choices is None:
        message, cell, related = "The choices cannot be read as a list", choices_cell, answer_cell
    else:
        message, cell, related = (
            f"The answer {excerpt(answer, 40)!r} is not among the choices",
            answer_cell,
            choices_cell,
        )
    return Finding(
        "error",
        message,
        cell,
        related,
        evidence={"answer": answer, "form": sheet.spec.answer_form},
        detail=listing([f"({label}) {excerpt(text, 24)}" for label, text in choices or []], 6),
        advice="Correct the answer or the choices, or drop the row.",
        proposal=DROP_ROW,
    )
