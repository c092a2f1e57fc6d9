"""Find the choices that an answer names."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from rapidfuzz import fuzz

from curation.text.cells import label_key, whole_numbers
from curation.text.choices import NAMED_LABEL, Choices, are_marks, lettered, parse_list, texts_and_marks, without_prefix
from curation.text.final_answers import final_answer, final_result
from curation.text.normalise import without_style
from curation.text.replies import (
    announced_answers,
    closing_label,
    closing_line,
    goes_through_choices,
    label_called_correct,
    leading_labels,
    opening_label,
    opening_yes_or_no,
    without_hedge,
    without_reasoning,
)
from curation.text.wordlists import in_all_languages

# An answer such as "B", "(b)", "2." or "B) text".
_LABEL_AS_ANSWER = re.compile(r"\(?(\w\d?)[).]?|\(?([A-Z])[).] .*", re.DOTALL)
_NAMED_OPTION = re.compile(r"(?i)((?:choice|option)[_ ]?)([a-j]|\d\d?)")
NAMED_AND_QUOTED = re.compile(rf"{_NAMED_OPTION.pattern}: ?(.+)", re.DOTALL)
"""An answer such as "option 2: blue". It names a choice only if that has nearly this text."""
_MIN_SIMILARITY_OF_QUOTATION = 90  # of 100; chosen by judgement
_HEADING = f"(?i:{'|'.join(in_all_languages('answer_headings'))})"
HEADED_LABELS = re.compile(rf"((?:{_HEADING}[:：]|[\[【]{_HEADING}[\]】]) ?\(?)([A-J]+)(\)?[.。]?(?:</?\w+>)?)")
"""An answer such as "Answer: B" or "[答案]AC<eoa>": what stands before its letters, these, and what follows them."""
NO_LABEL_MARKS = ("-1", "-", "?")
"""What datasets write where a row has no label. -1 can also be a point on a scale."""
# Several letters or numbers: "AC", "A, C" or "0;2".
_SEVERAL = re.compile(r"[A-Z]{2,8}|\w(?: ?[,;|/、 ] ?\w)+[,;]?")
_BOXED_LETTER = re.compile(r"\\boxed\{(?:\\text(?:bf)?\{)?\(?([A-J](?:, ?[A-J])*)(?=[).,:}])")
_MARK_FIELDS = ("labels", "label", "correct", "is_correct", "isCorrect", "score")


def is_withheld(answer: str) -> bool:
    """True for what datasets write in place of an answer that they do not publish."""
    return answer.strip().removesuffix(".0") in ("", "[]", *NO_LABEL_MARKS)


def marked_positions(cell: str) -> list[int] | None:
    """The positions of the choices that their own cell marks as right. None if it has no such marks.

    It reads `{"yes": 1, "no": 0}`, `{"choices": [...], "labels": [1, 0]}`, `[{"text": "yes", "correct": true}]` and
    `[[1, "yes"], [0, "no"]]`.
    """
    value = parse_list(cell)
    if isinstance(value, dict):
        candidates = [list(value.values()), *(value.get(name) for name in _MARK_FIELDS)]
    elif isinstance(value, list) and all(isinstance(choice, dict) for choice in value):
        candidates = [[choice.get(name) for choice in value] for name in _MARK_FIELDS]
    elif paired := texts_and_marks(value):
        candidates = [paired[1]]
    else:
        return None
    marks = next((marks for marks in candidates if isinstance(marks, list) and are_marks(marks)), None)
    return None if marks is None else [position for position, mark in enumerate(marks) if mark]


def chosen_positions(answer: str, choices: Choices, form: str) -> list[int]:
    """The positions of the one or several choices that an answer names. Empty unless all of it names choices.

    Several stand in a list, or are letters in a row. A list of one mark for each choice is read as such.
    """
    if form == "letter" and (headed := HEADED_LABELS.fullmatch(answer.strip())):
        answer = headed[2]
    if (position := chosen_position(answer, choices, form)) is not None:
        return [position]
    answers = parse_list(answer)
    if isinstance(answers, list) and len(answers) == len(choices) > 2 and are_marks(answers):
        return [position for position, mark in enumerate(answers) if mark]
    if not isinstance(answers, list):
        answers = re.findall(r"\w", answer) if form != "text" and _SEVERAL.fullmatch(answer.strip()) else []
    positions = [chosen_position(str(single), choices, form) for single in answers]
    return [] if None in positions else sorted({position for position in positions if position is not None})


def positions_in_reply(response: str, choices: Choices, form: str) -> list[int]:
    """Like `chosen_positions`, for what a model wrote. That may also be a letter, a text, or "The answer is B".

    One choice wins over several, so "3/2" is a choice's text if there is such a one.
    """
    attempts = [(choices, "letter"), (lettered([text for _, text in choices]), "letter"), (choices, "text")]
    if form not in ("", "marked"):
        attempts.insert(0, (choices, form))
    for answer in filter(str.strip, _possible_answers_in(response, choices)):
        for tried_choices, tried_form in attempts:
            if (position := chosen_position(answer, tried_choices, tried_form)) is not None:
                return [position]
        for tried_choices, tried_form in attempts:
            if positions := chosen_positions(answer, tried_choices, tried_form):
                return positions
    return []


def _possible_answers_in(reply: str, choices: Choices) -> Iterator[str]:
    """What a reply may give as its answer, the surest first."""
    reply = without_reasoning(reply)
    announced, is_list = announced_answers(reply), goes_through_choices(reply)
    boxes, closing = list(_BOXED_LETTER.finditer(reply)), _closing_pick(reply, choices)
    if not (announced or boxes):
        yield closing
    if not is_list and not (announced and "\n" in reply):
        yield _unless_several_labels(reply)
    # The last boxed letter outranks the announced answers, unless one of those follows it.
    if boxes and not announced_answers(reply[boxes[-1].start() :]):
        yield boxes[-1][1]
    for answer in announced:
        yield from (_unless_several_labels(answer), leading_labels(answer), final_result(answer))
    if boxes:
        yield boxes[-1][1]
    reply = reply.replace("*", "").strip()
    if final := final_answer(reply):
        yield final.text
    if not is_list:
        yield opening_label(reply)
    for answer in map(without_hedge, announced):
        yield from (answer, leading_labels(answer))
    yield from (closing, label_called_correct(reply), opening_yes_or_no(reply))


def _closing_pick(reply: str, choices: Choices) -> str:
    """The `closing_label` if it stands alone, or else that of the choice whose text is the last line, or ""."""
    label = closing_label(reply)
    if not label or (line := closing_line(reply)).strip("().") == label:
        return label
    position = _position_by_text(line, choices)
    return "" if position is None else choices[position][0]


def _unless_several_labels(answer: str) -> str:
    """The answer, or else "A,B" for one such as "(A) and (B)", which would pass for the choice A with its text."""
    labels = leading_labels(answer)
    return labels if "," in labels and _LABEL_AS_ANSWER.fullmatch(answer.strip()) else answer


def chosen_position(answer: str, choices: Choices, form: str) -> int | None:
    """Return the position of the choice that an answer names, or None if it names none.

    `form` says how answers are written: as the choice's "text", its "letter", or its position from 0 ("index0")
    or from 1 ("index1").
    """
    answer = answer.strip()
    if form == "text":
        return _position_by_text(answer, choices)
    if quoted := NAMED_AND_QUOTED.fullmatch(answer):
        position = chosen_position(quoted[2], choices, form)
        return position if position is not None and _is_quoted(choices, position, quoted[3]) else None
    if form != "index0" and (named := NAMED_LABEL.fullmatch(answer)):
        answer = named[2]
    if form == "letter":
        return _position_by_label(answer, choices)
    if not re.fullmatch(r"\d{1,4}(\.0)?", answer):
        return None
    first_index = 1 if form == "index1" else 0
    position = int(float(answer)) - first_index
    return position if 0 <= position < len(choices) else None


def may_name_option(answer: str, choices: Choices) -> bool:
    """True for an answer such as "option 2" or "Choice B" that names a choice in some way of counting."""
    named = _NAMED_OPTION.fullmatch(answer.strip())
    forms = ("letter", "index0", "index1")
    return named is not None and any(chosen_position(named[2], choices, form) is not None for form in forms)


def _is_quoted(choices: Choices, position: int, quotation: str) -> bool:
    """True if a quotation begins the choice at this position, or is nearly that choice and no nearer to another."""
    texts, quotation = [without_style(text) for _, text in choices], without_style(quotation)
    similarities = [fuzz.ratio(text, quotation) for text in texts]
    is_nearest = similarities[position] >= max(*similarities, _MIN_SIMILARITY_OF_QUOTATION)
    return is_nearest or (quotation not in ("", *texts) and texts[position].startswith(quotation))


def _position_by_text(answer: str, choices: Choices) -> int | None:
    """An exact match wins over one that differs in case, spacing or a final full stop."""
    for normalise in (str.strip, without_style):
        for position, (label, text) in enumerate(choices):
            if normalise(text) in (normalise(answer), normalise(without_prefix(answer, label))):
                return position
    return None


def _position_by_label(answer: str, choices: Choices) -> int | None:
    match = _LABEL_AS_ANSWER.fullmatch(answer)
    if not match:
        return None
    wanted = (match[1] or match[2]).upper()
    return next((position for position, (label, _) in enumerate(choices) if label.upper() == wanted), None)


def is_no_label_mark(cells: pd.Series) -> np.ndarray:
    """True for each cell that is one of `NO_LABEL_MARKS` in any spelling."""
    codes, values = pd.factorize(whole_numbers(cells).fillna(""))
    return np.array([label_key(value) in NO_LABEL_MARKS for value in values], bool)[codes]
