"""Read what a model answered, and tell whether it is right: for choices, for classes, and for short open answers.

A *reading* is a response in one spelling, so that responses which say the same are equal. It is "" for no answer.
Rows go by their position in the table, from 0.
"""

import json
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz import fuzz

from curation.shapes.columns import AnswerForm
from curation.text.answers import as_number, comparable_short_answer, numbers_in
from curation.text.cells import label_key
from curation.text.choices import NAMED_LABEL, Choices, lettered, parse_list
from curation.text.final_answers import final_result
from curation.text.picks import chosen_position, is_withheld, picked_positions
from curation.text.replies import (
    announced_answer,
    announced_answers,
    first_clause,
    first_sentence,
    opening_and_conclusion,
    opens_with_number,
    with_scales_in_digits,
    without_check,
    without_emphasis,
    without_reasoning,
)
from curation.text.wordlists import in_all_languages

_YES_OR_NO = [set(words) for words in zip(("1", "0"), *in_all_languages("yes_and_no"), strict=True)]
_FORMS_OF_RESPONSES: tuple[AnswerForm, ...] = ("letter", "text", "index0", "index1")
_PLAIN_NUMBER = re.compile(r"-?[\d.,/]+")
_END_WITH = 'End your reply with a line that has "Answer:" and'
_MIN_SHARE_WITH_SEVERAL_RIGHT = 0.01  # chosen by judgement
_REMARK_AT_END = re.compile(r"\s\([^()]*\)\W*$")
_MIN_SIMILARITY_OF_RESPELT_CHOICE = 85  # chosen by judgement
_ONE_LABEL = re.compile(r"(\(?)(\w\d?)(\)?\.?)")


@dataclass(frozen=True)
class Grader(ABC):
    column: str
    """The column that says what is right."""
    cells: Sequence[str]
    """That column's cells."""
    right: Sequence[frozenset[str]]
    """For each row, the readings that are right. There are none if its answer is withheld or cannot be compared."""

    @abstractmethod
    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        """The reading of a response. `offered` are the choices as the model saw them, and are "" where unknown."""

    @property
    def reads_alike_in_all_rows(self) -> bool:
        """True if `read` does not depend on the row, so that each distinct response needs to be read only once."""
        return False

    def adapted_to(self, golds: Mapping[int, tuple[str, Sequence[str]]]) -> "Grader":
        """This grader for one log, given what its harness took for right in some rows, with the choices offered."""
        return self

    def for_model(self, responses: Sequence[tuple[int, str]]) -> "Grader":
        """This grader for one model, given some of its responses with their rows."""
        return self

    def is_other_answer(self, position: int, reading: str) -> bool:
        """True if the row has an answer and a reading contradicts it, and is not just another way to put it."""
        return bool(reading and self.right[position]) and reading not in self.right[position]

    @abstractmethod
    def shown(self, position: int, reading: str) -> str:
        """A reading as a finding quotes it."""

    @abstractmethod
    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        """A reading as the dataset would write it. `response` is one that has this reading."""

    def can_replace(self, position: int) -> bool:
        """False if the row's cell holds more than its answer, such as the working or the choices."""
        return True

    def carried_to(self, position: int, reading: str, response: str, other: "Grader", other_position: int) -> str:
        """The reading of a response for another version of the same row."""
        return reading

    def is_scored(self, position: int) -> bool:
        """False if the row counts in no score, since its answer is withheld or cannot be compared."""
        return bool(self.right[position])

    def options(self, position: int) -> list[str]:
        """The lines in which a prompt offers the row's choices."""
        return []

    @property
    @abstractmethod
    def instruction(self) -> str:
        """What a prompt says last, so that the reply has a line which `answer_in` finds."""

    def answer_in(self, position: int, reply: str, is_cut_off: bool = False) -> tuple[str, bool]:
        """The answer in a reply to our own prompt, written as a response or else "", and whether it is right."""
        reply = without_reasoning(reply).strip()
        if is_cut_off:  # The last number of half a reply is no answer.
            reply = f"Answer: {first_sentence(answer)}" if (answer := announced_answer(reply)) else ""
        reading = self._for_own_prompts.read(position, reply) if reply else ""
        return (self._as_response(position, reading, reply) if reading else ""), reading in self.right[position]

    def right_answer(self, position: int) -> str:
        """One of the row's right answers, written as a response. It is "" if there is none."""
        reading = min(self.right[position], default="")
        return reading and self._as_response(position, reading, reading)

    @property
    def _for_own_prompts(self) -> "Grader":
        return self

    def _as_response(self, position: int, reading: str, response: str) -> str:
        return self.in_form_of_dataset(position, reading, response)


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
            return choices_as_reading(picked_positions(response, choices, self.form_of_responses or self.form))
        picks = picked_positions(response, lettered(offered), self._form_of_logs)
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

    def shown(self, position: int, reading: str) -> str:
        picked = self._picked(position, reading)
        return " / ".join(f"{label}) {text}" if self.form == "letter" else text for _, label, text in picked)

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        picked, cell = self._picked(position, reading), self.cells[position].strip()
        answers: list[int | str] = [text for _, _, text in picked]
        if self.form in ("index0", "index1"):
            answers = [pick + (self.form == "index1") for pick, _, _ in picked]
        elif self.form == "letter":
            answers = [label.lower() if cell.islower() else label for _, label, _ in picked]
            if len(answers) == 1 and (style := _ONE_LABEL.fullmatch(cell)):
                return f"{style[1]}{answers[0]}{style[3]}"
        if self.form != "text" and len(answers) == 1 and (named := NAMED_LABEL.fullmatch(cell)):
            return f"{named[1]}{answers[0]}"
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
            return f"One or more choices are right. {_END_WITH} their labels, separated by commas."
        return f"{_END_WITH} the label of the right choice."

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


@dataclass(frozen=True)
class ClassGrader(Grader):
    """A reading is the `label_key` of a class."""

    spellings: Mapping[str, str]
    """How the dataset writes each class."""
    other_names: Mapping[str, str] = field(default_factory=dict)
    """The class that each further name stands for, by its `label_key`."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """The words for each class that the dataset writes as a code."""

    @cached_property
    def instruction(self) -> str:
        classes = (self.meanings.get(name, spelling) for name, spelling in sorted(self.spellings.items()))
        return f"{_END_WITH} one of these: {'; '.join(classes)}"

    @property
    def reads_alike_in_all_rows(self) -> bool:
        return True

    @cached_property
    def _classes_by_name(self) -> dict[str, str]:
        """With two classes that are yes and no, any pair of such words will do."""
        sides = [words & self.spellings.keys() for words in _YES_OR_NO]
        is_yes_or_no = len(self.spellings) == 2 and all(sides)
        pairs = zip(_YES_OR_NO, sides, strict=True) if is_yes_or_no else ()
        synonyms = {word: min(own) for words, own in pairs for word in words}
        return synonyms | {name: name for name in self.spellings} | dict(self.other_names)

    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        """A reply that announces no answer may open with its class, unless it ends with another."""

        def first_class(*answers: str) -> str:
            return next(filter(None, (self._classes_by_name.get(_class_name(one, offered)) for one in answers)), "")

        reply = without_emphasis(without_reasoning(response))
        announced = announced_answers(reply)
        name = first_class(response, reply, *(form for answer in announced for form in (answer, first_clause(answer))))
        if name or announced:
            return name
        opening, conclusion = opening_and_conclusion(reply)
        name, last_word = first_class(opening), label_key(conclusion)
        return "" if last_word != name and last_word in self.spellings else name

    def adapted_to(self, golds: Mapping[int, tuple[str, Sequence[str]]]) -> "Grader":
        """A harness may give the classes other names, such as "True" for 0. Each is the class that it mostly meets."""
        meetings = Counter(
            (_class_name(*gold), name) for position, gold in golds.items() for name in self.right[position]
        )
        learned = {logged: own for (logged, own), _ in reversed(meetings.most_common()) if logged not in self.spellings}
        return replace(self, other_names={**self.other_names, **learned})

    def shown(self, position: int, reading: str) -> str:
        return self.spellings[reading]

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        return self.spellings[reading]


def _class_name(response: str, offered: Sequence[str]) -> str:
    return label_key(re.sub(r"^(-?\d+)\.0+$", r"\1", final_result(_text_of_pick(response, offered)).strip()))


def _text_of_pick(response: str, offered: Sequence[str]) -> str:
    """The offered choice that a response picks, or its position if its text is unknown. Otherwise the response."""
    picks = picked_positions(response, lettered(offered), "letter") if offered else []
    return (offered[picks[0]] or str(picks[0])) if len(picks) == 1 else response


@dataclass(frozen=True)
class ShortAnswerGrader(Grader):
    """A reading is a `comparable_short_answer`."""

    contradicts: Callable[[str, str], bool]

    @property
    def instruction(self) -> str:
        return f"{_END_WITH} the answer alone, as a number or in a few words."

    def _as_response(self, position: int, reading: str, response: str) -> str:
        return reading if as_number(reading) is not None else announced_answer(response) or response.strip()

    def read(self, position: int, response: str, offered: Sequence[str] = ()) -> str:
        """Read "104 million" as 104000000, unless the row's answer is 104, as for a question that asks for millions."""
        text = _text_of_pick(without_reasoning(response), offered)
        reading, in_digits = self._read_text(position, text), with_scales_in_digits(text)
        if in_digits == text or reading in self.right[position] or not self._asks_for_number(position):
            return reading
        return self._read_text(position, in_digits)

    def _read_text(self, position: int, text: str) -> str:
        """Where a number is asked for, one that opens an announced answer counts, or else the reply's last."""
        reading = comparable_short_answer(text)
        if reading in self.right[position] or as_number(reading) is not None:
            return reading
        if not self._asks_for_number(position):
            return comparable_short_answer(announced_answer(text) or text)
        for announced in announced_answers(text):
            answer = _REMARK_AT_END.sub("", without_check(final_result(announced))).rpartition("=")[2].strip()
            if as_number(reading := comparable_short_answer(answer)) is not None:
                return reading
            if opens_with_number(answer) and (numbers := numbers_in(answer)):
                return comparable_short_answer(numbers[0])
        return comparable_short_answer(next(reversed(numbers_in(final_result(text))), ""))

    def carried_to(self, position: int, reading: str, response: str, other: Grader, other_position: int) -> str:
        """How a reply is read depends on whether a number is asked for, so it is read again."""
        return other.read(other_position, response)

    def _asks_for_number(self, position: int) -> bool:
        return bool(self.right[position]) and all(as_number(answer) is not None for answer in self.right[position])

    def is_other_answer(self, position: int, reading: str) -> bool:
        right = self.right[position]
        return bool(reading and right) and all(self.contradicts(answer, reading) for answer in right)

    def shown(self, position: int, reading: str) -> str:
        number = as_number(reading)
        return reading if number is None or number.denominator == 1 else f"{float(number):.10g}"

    def in_form_of_dataset(self, position: int, reading: str, response: str) -> str:
        cell, number = self.cells[position], as_number(reading)
        answer = final_result(announced_answer(response) or response).strip().rstrip(".")
        listed = parse_list(cell)
        own = final_result(str(listed[0]) if isinstance(listed, list) and listed else cell).strip()
        if number is not None and (_PLAIN_NUMBER.fullmatch(own) or as_number(answer) is None):
            answer = reading if "/" in own else self.shown(position, reading)
        return json.dumps([answer], ensure_ascii=False) if isinstance(listed, list) else answer

    def can_replace(self, position: int) -> bool:
        cell = self.cells[position]
        return final_result(cell) == cell and len(self.right[position]) == 1 and "{" not in cell[:2]
