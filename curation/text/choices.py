"""Parse the choices of a question, from a list in a cell or from the question's own text."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from curation.text.latex import with_backslashes
from curation.text.wordlists import in_all_languages

# "(A) text", "A) text", "1. text" or "a: text", on a line of its own.
_CHOICE_LINE = re.compile(r"^[ \t]*(?:\(([A-Za-z]|\d\d?)\)|([A-Za-z]|\d\d?)[.):])[ \t]*(.*)$", re.MULTILINE)
# "(a)", "a)", "A." or "A:", within running text.
_LABEL_IN_TEXT = re.compile(r"(?:^|\s)(?:\(([A-Za-z])\)|([A-Za-z])\)|([A-Z])[.:])(?=\s)")
# "A:", "A.", "A、" or "（A）" with no space after it, as in Chinese and Japanese exams. Not "P(A)".
_UNSPACED_LABEL = re.compile(r"(?<!(?<![A-Za-z])[A-Za-z])[(（]([A-Z])[)）]|(?<![A-Za-z0-9.])([A-Z])[.:．：、]")
_MIN_UNSPACED_CHOICES = 3  # since two may be a ratio, or the speakers of a dialogue
# Without a heading's colon, choices begin with the label A. Most texts have neither, which this shows quickly.
_SIGN_OF_CHOICES = re.compile(r":|[).](?<=[Aa].)(?<![^\s(]..)")
# "A)", "(A)", "A." or "A:" at the start of a listed choice.
_PREFIX = re.compile(r"\s*(?:\(([A-Za-z])\)|([A-Za-z]) ?[).:．、：]) ?")
NAMED_LABEL = re.compile(r"(?i)((?:choice|option)_?)([a-j]|\d\d?)")
"""The name of a choice's field or column, such as "choice_4" or "optionB"."""
# A choice such as "(b)" or "B." names a marked place in the question or its figure.
_BARE_MARK = re.compile(r"\(?[A-Za-z][).]")
_HEADING = re.compile(r"\b(?:options|choices|answers)\s*:", re.IGNORECASE)
_FIRST_CHOICE_LINE = re.compile(r"^[ \t]*\(?A[).:]", re.MULTILINE)
# A blank line, a line that begins with a word for the answer, or a last line that ends in a colon.
_END_OF_CHOICES = re.compile(
    rf"(?i)\n\s*\n|\n\s*(?:{'|'.join(in_all_languages('answer_headings'))})|\n[^\n]*[:：]\s*\Z"
)
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+(.*)$", re.MULTILINE)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_LONE_SURROGATE = re.compile(r"(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)")
_PRINTED_ITEM = re.compile(rf"{_QUOTED.pattern}|[^,\s][^,]*", re.DOTALL)

_TEXT_FIELDS = ("text", "content", "answer", "choice", "option", "value")

# In characters. Both were chosen by judgement.
_LONGEST_LIST = 1 << 20
_LONGEST_LABEL = 2

Choices = list[tuple[str, str]]
"""Each choice's label and its text: `[("A", "yes"), ("B", "no")]`."""


def parse_list(cell: str) -> Any:
    """Return the list or dict in a cell, written as JSON or printed by Python or NumPy. None if there is neither."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] not in ("[]", "{}", "()") or len(cell) > _LONGEST_LIST:
        return None
    try:
        return json.loads(_LONE_SURROGATE.sub(_kept_as_escape, cell) if "\\u" in cell else cell)
    except (ValueError, RecursionError):
        return _parse_printed_list(cell)


def _kept_as_escape(match: re.Match[str]) -> str:
    """Half of a surrogate pair has no UTF-8 form, so it stays written out."""
    return f"\\{match[1]}" if match[1] else match[0]


def _parse_printed_list(cell: str) -> Any:
    # NumPy prints no commas, and Python would read its strings as one.
    strings = _QUOTED.findall(cell)
    if len(strings) > 1 and not _QUOTED.sub("", cell[1:-1]).strip():
        cell = f"[{','.join(strings)}]"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = ast.literal_eval(cell)
    except (ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
        return None
    if isinstance(value, list | tuple):
        return list(value)
    return value if isinstance(value, dict) else None


def printed_choices(cell: str) -> Any:
    """Like `parse_list`, but numbers stay the text that was printed: "[1.50, 2]" gives ["1.50", "2"].

    Returns None if parsing could have changed a choice.
    """
    value = parse_list(cell)
    if isinstance(value, list) and any(isinstance(item, int | float) for item in value):
        printed = _PRINTED_ITEM.findall(cell.strip()[1:-1])
        if len(printed) != len(value):
            return None
        pairs = zip(value, printed, strict=True)
        value = [text.strip() if isinstance(item, int | float) else item for item, text in pairs]
    return value if _holds_only_intact_text(value) else None


def _holds_only_intact_text(value: Any) -> bool:
    """True if all values are text or null, and none had a LaTeX command such as `\\frac` read as an escape."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return all(map(_holds_only_intact_text, value))
    return value is None or (isinstance(value, str) and with_backslashes(value) == value)


def letter(position: int) -> str:
    """Return the label of the choice at a position: "A" for 0. After "Z" come "27", "28" and so on."""
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


def lettered(texts: Sequence[str]) -> Choices:
    return [(letter(position), text) for position, text in enumerate(texts)]


def listed_choices(cell: str) -> Choices | None:
    """Return the choices in a cell that holds a list or a dict, or None if it holds neither."""
    value = parse_list(cell)
    if isinstance(value, dict):
        return _choices_from_dict(value)
    return _choices_from_list(value) if isinstance(value, list) else None


def _choices_from_dict(value: dict[Any, Any]) -> Choices:
    """Read `{"text": [...], "label": [...]}`, `{"A": "yes", "B": "no"}`, or a dict whose keys are the choices."""
    texts, labels = value.get("text", value.get("choices")), value.get("label")
    if isinstance(texts, list):
        if isinstance(labels, list) and len(labels) == len(texts) and not are_marks(labels):
            return [(str(label), _as_text(text)) for label, text in zip(labels, texts, strict=True)]
        return _choices_from_list(texts)
    if not are_marks(list(value.values())):
        value = {named[2] if (named := NAMED_LABEL.fullmatch(str(key))) else key: text for key, text in value.items()}
        if all(len(str(key)) <= _LONGEST_LABEL for key in value):
            return [(str(label), _as_text(text)) for label, text in value.items()]
    return lettered(list(map(str, value)))


def are_marks(values: list[Any]) -> bool:
    """True for values that only say right or wrong: 1 and 0, or true and false."""
    return bool(values) and all(isinstance(value, int | float) and value in (0, 1) for value in values)


def texts_and_marks(value: Any) -> tuple[list[str], list[int]] | None:
    """Take `[[0, "no"], [1, "yes"]]` or `[["no", 0], ["yes", 1]]` apart. None for anything else."""
    if not (isinstance(value, list) and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value)):
        return None
    firsts, seconds = [pair[0] for pair in value], [pair[1] for pair in value]
    for texts, marks in ((firsts, seconds), (seconds, firsts)):
        if are_marks(marks) and all(isinstance(text, str) for text in texts):
            return texts, marks
    return None


def _choices_from_list(items: list[Any]) -> Choices:
    """Read `["yes", "no"]` or `[{"label": "A", "text": "yes"}, ...]`. Each may be in a list, alone or with a mark."""
    if marked := texts_and_marks(items):
        items = marked[0]
    if all(isinstance(item, list) and len(item) == 1 for item in items):
        items = [item for (item,) in items]
    choices = []
    for position, item in enumerate(items):
        if isinstance(item, dict):
            label = item["label"] if isinstance(item.get("label"), str) else letter(position)
            choices.append((label, _as_text(next((item[name] for name in _TEXT_FIELDS if name in item), item))))
        else:
            choices.append((letter(position), _as_text(item)))
    return without_prefixes(choices)


def without_prefixes(choices: Choices) -> Choices:
    """Take the letters off "A) red" and "B) blue" if each is that of its position. "A. Smith", "J. Doe" keep theirs."""
    if len(choices) < 2 or not _PREFIX.match(choices[0][1]):
        return choices
    if all(_BARE_MARK.fullmatch(text) for _, text in choices[:2]):  # The last may be "(D) No error".
        return choices
    stripped = [(label, without_prefix(text, letter(position))) for position, (label, text) in enumerate(choices)]
    all_have_theirs = all(new != old or not old.strip() for (_, new), (_, old) in zip(stripped, choices, strict=True))
    return stripped if all_have_theirs else choices


def without_prefix(text: str, label: str) -> str:
    """Take a label off the start of a text, if it stands there: "B) blue" gives "blue" for "B"."""
    prefix = _PREFIX.match(text)
    return text[prefix.end() :] if prefix and (prefix[1] or prefix[2]).upper() == label else text


def has_prefix(text: str, label: str) -> bool:
    return without_prefix(text, label) != text


def _as_text(value: Any) -> str:
    return "" if value is None else str(value)


def inline_choices(text: str) -> Choices:
    """Return the choices that stand in a question's own text, as in "Which? (A) red (B) blue".

    They are lettered from A. Under a heading such as "Options:", they may also be numbered or be bullets.
    """
    choices = _choices_after_spaced_labels(text) if _SIGN_OF_CHOICES.search(text) else []
    if len(choices) > 1 or "C" not in text:
        return choices
    matches = list(_UNSPACED_LABEL.finditer(text))
    # Letters that follow a label at once are its text, as in "D、A、B和C".
    later = [match for before, match in pairwise(matches) if match.start() > before.end()]
    labels = _labels_in_sequence([*matches[:1], *later])
    return _choices_after(labels, text) if len(labels) >= _MIN_UNSPACED_CHOICES else choices


def _choices_after_spaced_labels(text: str) -> Choices:
    headings = list(_HEADING.finditer(text))
    if headings:
        text = text[headings[-1].end() :]
    on_lines = _choices_on_lines(text, allow_numbers=bool(headings))
    if len(on_lines) > 1:
        return on_lines
    if in_running_text := _choices_in_running_text(text):
        return in_running_text
    if on_lines or not headings:
        return on_lines
    return lettered([bullet.strip() for bullet in _BULLET.findall(text)])


def _choices_on_lines(text: str, allow_numbers: bool) -> Choices:
    lines = list(_CHOICE_LINE.finditer(text))
    labels = [line[1] or line[2] for line in lines]
    if sorted(labels) == list(ascii_uppercase[: len(lines)]):
        # Choices that were printed in two columns stand as A, C, B, D.
        return sorted(_choices_starting_on(lines, text))
    return _choices_starting_on([lines[position] for position in _last_sequence(labels, allow_numbers)], text)


def _choices_starting_on(lines: list[re.Match[str]], text: str) -> Choices:
    """A choice is its first line, since a note or an instruction may follow that.

    Only where two first lines are the same, as in programs, does each choice go on up to the next one. The last
    then goes on too, if another has several lines.
    """
    texts = [line[3].strip() for line in lines]
    if len(set(texts)) < len(texts):
        texts = [text[line.start(3) : following.start()].strip() for line, following in pairwise(lines)]
        rest = text[lines[-1].start(3) :] if any("\n" in choice for choice in texts) else lines[-1][3]
        texts.append(_END_OF_CHOICES.split(rest)[0].strip())
    return [(line[1] or line[2], choice) for line, choice in zip(lines, texts, strict=True)]


def has_marker(text: str, label: str) -> bool:
    """True if a letter stands after the choice A as a later choice's would, though perhaps miswritten: "B ) red"."""
    first = _FIRST_CHOICE_LINE.search(text)
    return bool(first and re.search(rf"\n[ \t]*{label}[ \t.):]+\S|[.;] {label}[.):] ", text[first.end() :]))


def _choices_in_running_text(text: str) -> Choices:
    """The longest sequence of labelled choices, if it has two or more.

    Of two that are as long, one with a single style of label wins over one that mixes "(A)" with "B.".
    """
    all_matches = list(_LABEL_IN_TEXT.finditer(text))
    if len(all_matches) < 2:
        return []
    by_style = ([match for match in all_matches if match.lastindex == style] for style in (1, 2, 3))
    labels = max(map(_labels_in_sequence, (*by_style, all_matches)), key=len)
    return _choices_after(labels, text) if len(labels) > 1 else []


def _choices_after(labels: list[re.Match[str]], text: str) -> Choices:
    """Each label with the text up to the next one."""
    ends = [label.start() for label in labels[1:]] + [len(text)]
    return [
        ("".join(label.groups("")), text[label.end() : end].strip(" ,;，；\n"))
        for label, end in zip(labels, ends, strict=True)
    ]


def _labels_in_sequence(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    letters = [match[match.lastindex or 0] for match in matches]
    return [matches[position] for position in _last_sequence(letters, allow_numbers=False)]


def _last_sequence(labels: list[str], allow_numbers: bool) -> list[int]:
    """The positions of the last sequence A, B, C… (or 1, 2, 3…) among the labels. Others may stand between them."""
    sequence: list[int] = []
    for position, label in enumerate(labels):
        if label in ("A", "a") or (allow_numbers and label == "1"):
            sequence = [position]
        elif sequence:
            next_label = str(len(sequence) + 1) if labels[sequence[0]] == "1" else letter(len(sequence))
            if label.upper() == next_label:
                sequence.append(position)
    return sequence
