"""Multiple choice: a question, its choices, and the one or several that are right."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from curation.shapes.choice_places import find_choices
from curation.shapes.columns import AnswerForm, Layout
from curation.shapes.grading import ChoiceGrader, Grader, choices_as_reading
from curation.shapes.open_answers import solution_roles
from curation.shapes.shape import Recognition, Shape, TableEvidence
from curation.tables import texts
from curation.text.choices import Choices, inline_choices, lettered, listed_choices, without_prefixes
from curation.text.normalise import squeezed
from curation.text.picks import NO_LABEL_MARKS, chosen_positions, is_withheld, marked_positions


class MultipleChoice(Shape):
    name = "multiple choice"
    title = "multiple choice"
    rank = 30
    may_grade = True

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        recognition = find_choices(evidence.profiles)
        if recognition:
            others = {name: one for name, one in evidence.profiles.items() if name not in recognition.roles}
            recognition.roles.update(solution_roles(others))
        return recognition

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.with_role("choices", "choice") or layout.inline_choices)

    @cached_property
    def choice_columns(self) -> list[str]:
        inline = [self.layout.inline_choices] if self.layout.inline_choices in self.frame else []
        return self.with_role("choices", "choice") or inline

    @cached_property
    def choices(self) -> list[Choices | None]:
        """Each row's choices. None where a list cannot be read."""
        cells_by_column = [texts(self.frame[name]) for name in self.choice_columns]
        if not cells_by_column:
            return [[] for _ in self.frame.index]
        if self.with_role("choice"):
            rows = map(_choices_in_columns, zip(*cells_by_column, strict=True))
            return list(map(without_prefixes, rows) if self.holding("lettered") else rows)
        parse = listed_choices if self.with_role("choices") else inline_choices
        choices = [parse(cell) if cell else [] for cell in cells_by_column[0]]
        if self.with_role("choices") or not self.has_answers or self.layout.answer_form != "text":
            return choices
        return list(map(_without_notes, choices, texts(self.frame[self.answer_columns[0]].fillna(""))))

    @cached_property
    def answer_columns(self) -> list[str]:
        """The column of answers, or that of the choices if the right ones are marked there."""
        if self.layout.answer_form == "marked":
            return self.choice_columns[:1]
        return self.with_role("answer")[:1] or super().answer_columns

    @property
    def has_answers(self) -> bool:
        """True if the table says which choices are right."""
        return bool(self.choice_columns and (self.with_role("answer") or self.layout.answer_form == "marked"))

    @cached_property
    def right_positions(self) -> list[list[int] | None]:
        """For each row, the positions of its right choices. Empty if it has no answer, None if that names no choice."""
        if not self.has_answers:
            return [[] for _ in self.frame.index]
        answers = texts(self.frame[self.answer_columns[0]].fillna(""))
        if self.layout.answer_form == "marked":
            return [_marked(cell, choices or []) for cell, choices in zip(answers, self.choices, strict=True)]
        forms = _accepted_forms(self.layout.answer_form)
        return [_positions(answer, choices or [], forms) for answer, choices in zip(answers, self.choices, strict=True)]

    @cached_property
    def grader(self) -> Grader | None:
        if not self.has_answers:
            return None
        column = self.answer_columns[0]
        right = [frozenset([choices_as_reading(positions)] if positions else []) for positions in self.right_positions]
        choices = [choices or [] for choices in self.choices]
        return ChoiceGrader(column, texts(self.frame[column].fillna("")), right, choices, self.layout.answer_form)

    def comparable_options(self) -> pd.Series | None:
        """Case counts, since it can be all that tells two formulas apart."""
        joined = ["\x01".join(sorted(text.strip() for _, text in choices or [])) for choices in self.choices]
        return squeezed(self.series(joined)) if self.choice_columns else None

    def comparable_answer(self, column: str) -> pd.Series:
        """The texts of the right choices, so that their order does not count."""
        return squeezed(self.shown_answer(column)) if self.has_answers else super().comparable_answer(column)

    @property
    def columns_that_may_lack_labels(self) -> list[str]:
        return self.with_role("answer")[:1]

    def marks_for_no_label(self, column: str, counts: pd.Series | None = None) -> list[str]:
        """-1 can be the text of a choice."""
        is_picked_by_text = self.layout.answer_form == "text"
        return list(NO_LABEL_MARKS) if column in self.columns_that_may_lack_labels and not is_picked_by_text else []

    def shown_answer(self, column: str) -> pd.Series:
        if not self.has_answers:
            return self.frame[column]
        rows = zip(texts(self.frame[column]), self.choices, self.right_positions, strict=True)
        return self.series(
            [answer if positions is None else _joined(choices or [], positions) for answer, choices, positions in rows]
        )


def form_of_answers(answers: Sequence[str], choices: Sequence[Choices | None]) -> AnswerForm:
    """The form in which most answers from another file name their row's choices, or "" if under half do in any."""
    rows = [(answer, own) for answer, own in zip(answers, choices, strict=True) if own and not is_withheld(answer)]
    # Numbers among which there is no 0 fit both ways of counting, and then count from 1.
    forms: tuple[AnswerForm, ...] = ("text", "letter", "index1", "index0")
    picks = {form: sum(bool(chosen_positions(answer, own, form)) for answer, own in rows) for form in forms}
    best = max(forms, key=picks.__getitem__)
    return best if 2 * picks[best] > len(rows) else ""


def _joined(choices: Choices, positions: list[int]) -> str:
    return " / ".join(sorted(choices[position][1] for position in positions))


def _choices_in_columns(cells: Sequence[str | None]) -> Choices:
    """Return one row's choices, without the blank columns at the end of a question that has fewer than others."""
    choices = lettered([cell or "" for cell in cells])
    while choices and not choices[-1][1].strip():
        choices.pop()
    return choices


def _without_notes(choices: Choices | None, answer: str) -> Choices | None:
    """If the answer is only the first line of a choice, the further lines of all choices are notes."""
    if not choices or not any("\n" in text for _, text in choices) or chosen_positions(answer, choices, "text"):
        return choices
    first_lines = [(label, text.partition("\n")[0].strip()) for label, text in choices]
    return first_lines if chosen_positions(answer, first_lines, "text") else choices


def _marked(cell: str, choices: Choices) -> list[int] | None:
    positions = marked_positions(cell) or []
    return positions if not cell or (positions and positions[-1] < len(choices)) else None


def _accepted_forms(answer_form: str) -> list[str]:
    if answer_form == "letter":
        # Among letters, a choice that is written out is clear too. Among numbers it could be taken for an index.
        return ["letter", "text"]
    return [answer_form] if answer_form else ["text", "letter", "index0"]


def _positions(answer: str, choices: Choices, forms: Sequence[str]) -> list[int] | None:
    if not answer.strip() and list(forms) != ["text"]:
        return []  # A withheld letter or position does not name an empty choice.
    for form in forms:
        if positions := chosen_positions(answer, choices, form):
            return positions
    return [] if is_withheld(answer) else None
