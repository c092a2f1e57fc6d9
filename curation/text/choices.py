"""The choices of a question, from a list in a cell or from the question's own text."""

import ast
import json
import re
import warnings
from string import ascii_uppercase
from typing import Any

from curation.text.latex import with_backslashes

_LINE = re.compile(r"^[ \t]*(?:\(([A-Za-z]|\d\d?)\)|([A-Za-z]|\d\d?)[.):])[ \t]*(.*)$", re.MULTILINE)
_RUN_ON = re.compile(r"(?:^|\s)(?:\(([A-Za-z])\)|([A-Za-z])\)|([A-Z])[.:])\s")
_HEADING = re.compile(r"\b(?:options|choices|answers)\s*:", re.IGNORECASE)
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+(.*)$", re.MULTILINE)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_PRINTED_ITEM = re.compile(rf"{_QUOTED.pattern}|[^,\s][^,]*", re.DOTALL)
_LONGEST = 1 << 20

Choices = list[tuple[str, str]]
"""Each choice's label and its text."""


def parse_list(cell: str) -> Any:
    """The list or object in a cell, written as JSON, by Python or by NumPy; None if it holds neither."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] not in ("[]", "{}", "()") or len(cell) > _LONGEST:
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        pass
    # NumPy prints no commas, and Python would read its strings as one.
    if len(quoted := _QUOTED.findall(cell)) > 1 and not _QUOTED.sub("", cell[1:-1]).strip():
        cell = f"[{','.join(quoted)}]"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = ast.literal_eval(cell)
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return None
    return list(value) if isinstance(value, list | tuple) else value if isinstance(value, dict) else None


def printed_choices(cell: str) -> Any:
    """The list or object that a cell prints, with numbers as text; None if reading it could change a choice."""
    value = parse_list(cell)
    if isinstance(value, list) and any(isinstance(item, int | float) for item in value):
        printed = _PRINTED_ITEM.findall(cell.strip()[1:-1])
        if len(printed) != len(value):
            return None
        pairs = zip(value, printed, strict=True)
        value = [text.strip() if isinstance(item, int | float) else item for item, text in pairs]
    return value if value is not None and _holds_sound_text(value) else None


def _holds_sound_text(value: Any) -> bool:
    """True if all values are text, and none had a LaTeX command such as `\\frac` read as an escape."""
    if isinstance(value, list | dict):
        return all(map(_holds_sound_text, [*value, *value.values()] if isinstance(value, dict) else value))
    return value is None or (isinstance(value, str) and with_backslashes(value) == value)


def letter(position: int) -> str:
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


def listed_choices(cell: str) -> Choices | None:
    value = parse_list(cell)
    if isinstance(value, dict):
        texts = value.get("text", value.get("choices"))
        if not isinstance(texts, list):
            keyed = all(len(str(label)) <= 2 for label in value)
            return [(str(k), _text(v)) if keyed else (letter(at), str(k)) for at, (k, v) in enumerate(value.items())]
        labels = value.get("label")
        if isinstance(labels, list) and len(labels) == len(texts):
            return [(str(label), _text(text)) for label, text in zip(labels, texts, strict=True)]
        value = texts
    if not isinstance(value, list):
        return None
    return [
        (str(item.get("label", letter(at))), _text(item.get("text", item)))
        if isinstance(item, dict)
        else (letter(at), _text(item))
        for at, item in enumerate(value)
    ]


def _text(value: Any) -> str:
    return "" if value is None else str(value)


def inline_choices(text: str) -> Choices:
    """The last run of options lettered from A, or the bullets under an "Options:" heading."""
    headings = list(_HEADING.finditer(text))
    tail = text[headings[-1].end() :] if headings else text
    lines = [(first or second, rest.strip()) for first, second, rest in _LINE.findall(tail)]
    found = [lines[at] for at in _run([label for label, _ in lines], numbers=bool(headings))]
    if len(found) > 1:
        return found
    marks = list(_RUN_ON.finditer(tail))
    labels = ["".join(mark.groups("")) for mark in marks]
    if len(run := _run(labels, numbers=False)) > 1:
        ends = [marks[at].start() for at in run[1:]] + [len(tail)]
        return [(labels[at], tail[marks[at].end() : end].strip(" ,;\n")) for at, end in zip(run, ends, strict=True)]
    if found or not headings:
        return found
    return [(letter(at), option.strip()) for at, option in enumerate(_BULLET.findall(tail))]


def _run(labels: list[str], numbers: bool) -> list[int]:
    run: list[int] = []
    for at, label in enumerate(labels):
        if label in ("A", "a") or (numbers and label == "1"):
            run = [at]
        elif run and label.upper() == (str(len(run) + 1) if labels[run[0]] == "1" else letter(len(run))):
            run.append(at)
    return run


def chosen(answer: str, choices: Choices, form: str) -> int | None:
    """The position of the choice that an answer names in this form."""
    answer = answer.strip()
    if form == "text":
        for same in (str.strip, lambda text: " ".join(text.casefold().split()).rstrip(".")):
            for at, (_, text) in enumerate(choices):
                if same(text) == same(answer):
                    return at
        return None
    if form == "letter":
        if named := re.fullmatch(r"\(?(\w\d?)[).]?|\(?([A-Z])[).] .*", answer, re.DOTALL):
            label = (named.group(1) or named.group(2)).upper()
            return next((at for at, (own, _) in enumerate(choices) if own.upper() == label), None)
        return None
    if not re.fullmatch(r"\d{1,4}(\.0)?", answer):
        return None
    position = int(float(answer)) - (form == "index1")
    return position if 0 <= position < len(choices) else None
