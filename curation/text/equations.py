"""Find the equations in prose whose two sides are known for certain to be sums of numbers.

"She has 3 boxes * 4 pens = 12 pens" has one. "x + 3 * 4 = 12" and "half of 3 * 4 = 6" have none, since the sum before
the equals sign is only a part of the left side.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from curation.text.arithmetic import Sum, UnreadableSum, is_plainly_true, parse
from curation.text.math_tokens import Token, plain_arithmetic, tokens, worked_solution_words

ANNOTATION = re.compile(r"<<([^<>=\n]{1,200})=([^<>=\n]{1,40})>>")
"""A calculator annotation, with its sum and its result: <<3*4=12>>."""

# Both were chosen by judgement. A side that does not end within so many characters is not read.
_MAX_SIDE_LENGTH = 160
_MAX_WORDS_IN_UNIT = 3

_ARROW = re.compile(r"=+ ?>|-+>")
_EQUALS = re.compile(r"(?<![<>!=~/:])=(?![=<~/])")
_OPERATOR_BEFORE_NUMBER = re.compile(r"[-+*/^xX(][ (]*\.?\d")
_OPERATIONS = frozenset(worked_solution_words("operations"))
_BEFORE_A_SUM = frozenset(worked_solution_words("before_a_sum"))
_IN_A_SUM = ("number", "operator", "open", "close")


class Side(NamedTuple):
    sum: Sum
    text: str
    units: tuple[str, ...]
    """The words that follow its numbers."""


class Equation(NamedTuple):
    left: Side
    right: Side


def equations_to_check(text: str) -> Iterator[Equation]:
    """The equations that are not plainly true and have an operator on the left.

    A lone number on the left is often a label, as in "day 2 = 30".
    """
    pieces = _EQUALS.split(_ARROW.sub("⇒", plain_arithmetic(ANNOTATION.sub("", text))))
    for position, (before, after) in enumerate(pairwise(pieces)):
        if is_plainly_true(before, after):
            continue
        if not _OPERATOR_BEFORE_NUMBER.search(before[-_MAX_SIDE_LENGTH:].rstrip(" ").rpartition("\n")[2]):
            continue
        try:
            left, right = _left_side(before), _right_side(after)
        except UnreadableSum:
            continue
        # Words between two equals signs may begin a new statement: "done = 1/4 remaining work = 3/4".
        if not (position and left.units and left.text == before.strip()):
            yield Equation(left, right)


def _left_side(before: str) -> Side:
    """The sum that ends the text before an equals sign."""
    text = before if len(before) <= _MAX_SIDE_LENGTH else "…" + before[-_MAX_SIDE_LENGTH:]
    kept, units = _without_units(tokens(text))
    in_sum = list(takewhile(lambda token: token.kind in _IN_A_SUM, reversed(kept)))[::-1]
    parsed = parse(in_sum)
    if not parsed.operators and in_sum[0].kind != "open":
        raise UnreadableSum
    if not _can_precede_a_sum(kept[: -len(in_sum)], in_sum[0]):
        raise UnreadableSum
    start = in_sum[0].start
    return Side(parsed, text[start:].strip(), tuple(unit.text for unit in units if unit.start > start))


def _right_side(after: str) -> Side:
    """The sum that starts the text after an equals sign."""
    text = after if len(after) <= _MAX_SIDE_LENGTH else after[:_MAX_SIDE_LENGTH] + "…"
    all_tokens = tokens(text)
    kept, _ = _without_units(all_tokens)
    in_sum = list(takewhile(lambda token: token.kind in _IN_A_SUM, kept))
    parsed = parse(in_sum)
    end = in_sum[-1].end
    following = [token for token in all_tokens if token.start >= end]
    words = list(takewhile(lambda token: token.kind == "word", following[:_MAX_WORDS_IN_UNIT]))
    if not _can_follow_a_sum(following):
        raise UnreadableSum
    return Side(parsed, text[:end].strip(), tuple(word.text for word in words))


def _without_units(all_tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The tokens apart from the units inside sums, and those units: "miles/hour" in "4 miles/hour * 2"."""
    kept: list[Token] = []
    units: list[Token] = []
    position = 0
    while position < len(all_tokens):
        kept.append(all_tokens[position])
        position += 1
        if kept[-1].kind == "number":
            unit = _unit_at(all_tokens, position)
            units += [token for token in unit if token.kind == "word"]
            position += len(unit)
    return kept, units


def _unit_at(all_tokens: Sequence[Token], start: int) -> Sequence[Token]:
    """The few words from `start` on, if the sum goes on or the text ends after them."""
    stop = start
    for _ in range(_MAX_WORDS_IN_UNIT):
        word = stop + 1 if stop < len(all_tokens) and all_tokens[stop].text == "/" else stop
        if word >= len(all_tokens) or all_tokens[word].kind != "word" or all_tokens[word].text in _OPERATIONS:
            break
        stop = word + 1
    goes_on = stop == len(all_tokens) or all_tokens[stop].kind in ("operator", "close")
    return all_tokens[start:stop] if goes_on else ()


def _can_precede_a_sum(preceding: Sequence[Token], first: Token) -> bool:
    """True if nothing in the tokens before a sum may belong to it."""
    if not preceding:
        return True
    last, last_two = preceding[-1], preceding[-2:]
    if first.text == "-":  # it may subtract from a word, or be a dash
        return False
    if last.kind == "stop":
        return last.text != "\n" or last_two[0].kind != "operator"
    if " ".join(token.text for token in last_two) in _BEFORE_A_SUM:
        return True
    # After a number and a word, as in "2 hours 30 + 15", the sum may have begun earlier.
    is_in_quantity = any(token.kind == "number" for token in preceding[-_MAX_WORDS_IN_UNIT:])
    return last.kind == "word" and last.text not in _OPERATIONS and not is_in_quantity


def _can_follow_a_sum(following: Sequence[Token]) -> bool:
    """True if nothing in the tokens after a sum may belong to it."""
    if not following:
        return True
    if following[0].kind == "stop":
        return following[0].text != "\n" or not any(token.text in "+*/" for token in following[1:2])
    clause = list(takewhile(lambda token: token.kind != "stop", following[:_MAX_WORDS_IN_UNIT]))
    # A further number may complete the quantity, as in "2 hours and 15 minutes".
    is_in_quantity = any(token.kind == "number" for token in clause)
    return clause[0].kind == "word" and clause[0].text not in _OPERATIONS and not is_in_quantity
