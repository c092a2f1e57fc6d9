"""Grade responses that pick among a row's choices."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz import fuzz

from curation.shapes.columns import AnswerForm
from curation.shapes.grading.grader import END_WITH, Grader
from curation.text.answers import numbers_in
from curation.text.choices import NAMED_LABEL, Choices, lettered, parse_list
from curation.text.picks import HEADED_LABELS, NAMED_AND_QUOTED, chosen_position, is_withheld, positions_in_reply

_FORMS_OF_RESPONSES: tuple[AnswerForm, ...] = ("letter", "text", "index0", "index1")
_MIN_SHARE_WITH_SEVERAL_RIGHT = 0.01  # chosen by judgement
_MIN_SIMILARITY_OF_RESPELT_CHOICE = 85  # chosen by judgement
_ONE_LABEL = re.compile(r"(\(?)(\w\d?)(\)?\.?)")


@dataclass(frozen=True)
class ChoiceGrader(Grader):
    """A reading is the positions of the picked choices, such as "2" or "0,3"."""

    choices: Sequence[Choices]
    form: AnswerForm
    form_of_responses: AnswerForm = ""
    """Set if a model writes its answers in another form than the dataset."""

    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        choices = self.choices[position]
        if not offered:
            return choices_as_reading(positions_in_reply(response, choices, self.form_of_responses or self.form))
        picks = positions_in_reply(response, lettered(offered), self._form_of_logs)
        return _reading_among(offered, [text for _, text in choices], picks)

    def for_model(self, responses: Sequence[tuple[int, str]]) -> Grader:
        """A response such as "1" may be a choice's text or its position. The form that most responses fit decides."""
        fitting: dict[AnswerForm, int] = {}
        for form in sorted(_FORMS_OF_RESPONSES, key=lambda form: form != self.form):
            fitting[form] = sum(chosen_position(text, self.choices[at], form) is not None for at, text in responses)
            if fitting[form] == len(responses):
                break
        best = max(fitting, key=fitting.__getitem__)
        return self if best == self.form else replace(self, form_of_responses=best)

    @property
    def _form_of_logs(self) -> AnswerForm:
        return self.form if self.form.startswith("index") else "letter"

    def _picked(self, position: int, reading: str) -> list[tuple[int, str, str]]:
        """The position, the label and the text of each picked choice."""
        return [(pick, *self.choices[position][pick]) for pick in map(int, reading.split(","))]

    def shown(self, position: int, reading: str, response: str = "") -> str:
        picked = self._picked(position, reading)
        return " / ".join(f"{label}) {text}" if self.form == "letter" else text for _, label, text in picked)

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        picked, cell = self._picked(position, reading), self.cells[position].strip()
        answers: list[int | str] = [text for _, _, text in picked]
        if self.form in ("index0", "index1"):
            answers = [pick + (self.form == "index1") for pick, _, _ in picked]
        elif self.form == "letter":
            answers = [label.lower() if cell.islower() else label for _, label, _ in picked]
            if headed := HEADED_LABELS.fullmatch(cell):
                return headed[1] + "".join(label for _, label, _ in picked) + headed[3]
            if len(answers) == 1 and (style := _ONE_LABEL.fullmatch(cell)):
                return f"{style[1]}{answers[0]}{style[3]}"
        if self.form != "text" and len(answers) == 1 and (named := NAMED_LABEL.fullmatch(cell)):
            return f"{named[1]}{answers[0]}"
        if self.form != "text" and len(answers) == 1 and (quoted := NAMED_AND_QUOTED.fullmatch(cell)):
            return f"{quoted[1]}{answers[0]}: {picked[0][2]}"
        if self.form != "marked" and isinstance(parse_list(cell), list):
            return json.dumps(answers, ensure_ascii=False)
        return ("" if self.form == "letter" and "," not in cell else ",").join(map(str, answers))

    def can_replace(self, position: int) -> bool:
        return self.form != "marked"

    def carried_to(self, position: int, reading: str, response: str, other: Grader, other_position: int) -> str:
        if not isinstance(other, ChoiceGrader):
            return ""
        offered, own = ([text for _, text in one] for one in (self.choices[position], other.choices[other_position]))
        picks = [pick for pick, _, _ in self._picked(position, reading)]
        carried = _reading_among(offered, own, picks)
        if carried in other.right[other_position] and reading not in self.right[position]:
            # A wrong choice may have been replaced by the right answer, which the model never saw.
            texts = [text for _, _, text in other._picked(other_position, carried)]
            if not all(any(_is_respelt(offered[pick], text) for text in texts) for pick in picks):
                return ""
        return carried

    def is_scored(self, position: int) -> bool:
        """An answer that is none of the choices counts, and no model can give it."""
        return (bool(self.choices[position]) and not is_withheld(self.cells[position])) or super().is_scored(position)

    def options(self, position: int) -> list[str]:
        return [f"{label}) {text}" for label, text in self.choices[position]]

    @cached_property
    def instruction(self) -> str:
        """It allows several choices, unless hardly any row has several right ones."""
        with_several = sum("," in reading for right in self.right for reading in right)
        if with_several > _MIN_SHARE_WITH_SEVERAL_RIGHT * len(self.right):
            return f"One or more choices are right. {END_WITH} their labels, separated by commas."
        return f"{END_WITH} the label of the right choice."

    @property
    def _for_own_prompts(self) -> Grader:
        return replace(self, form_of_responses="letter")

    def _as_response(self, position: int, reading: str, response: str) -> str:
        if self.form in ("marked", "") or "," in reading:
            return ",".join(label for _, label, _ in self._picked(position, reading))
        return super()._as_response(position, reading, response)


def _is_respelt(text: str, other: str) -> bool:
    """True if two texts have as many words and the same numbers, and differ in a few characters at most."""
    has_same_form = len(text.split()) == len(other.split()) and numbers_in(text) == numbers_in(other)
    return has_same_form and fuzz.ratio(text.casefold(), other.casefold()) >= _MIN_SIMILARITY_OF_RESPELT_CHOICE


def choices_as_reading(positions: Sequence[int]) -> str:
    return ",".join(map(str, sorted(positions)))


def _reading_among(offered: Sequence[str], own: Sequence[str], picks: Sequence[int]) -> str:
    """The reading of picks among the offered choices, for a row that has its own. It is "" if that lacks one."""
    own_positions = _positions_among(offered, own)
    positions = [position for pick in picks if (position := own_positions[pick]) is not None]
    return choices_as_reading(positions) if len(positions) == len(picks) else ""


def _positions_among(offered: Sequence[str], own: Sequence[str]) -> list[int | None]:
    """For each offered choice, its position among the row's own. A reworded one keeps its place, if that is free."""
    offered_texts, own_texts = ([" ".join(text.split()) for text in texts] for texts in (offered, own))
    positions: list[int | None] = []
    for place, text in enumerate(offered_texts):
        own_text = own_texts[place] if place < len(own_texts) else None
        if text != own_text and text and text in own_texts:
            positions.append(own_texts.index(text))
        else:
            positions.append(place if own_text == text or own_text not in (None, *offered_texts) else None)
    return positions
