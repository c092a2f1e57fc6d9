"""Read the final answer that a worked solution marks at its end: "#### 18", \\boxed{18} or "The answer is B"."""

import re
from typing import NamedTuple

from curation.text.arithmetic import read_sum
from curation.text.math_tokens import plain_arithmetic, worked_solution_words

_PHRASE = "|".join(worked_solution_words("answer_phrases"))
ANY_MARK = rf"(?i)####|\\boxed|{_PHRASE}"
"""An RE2 pattern that finds candidates quickly."""

_MAX_TAIL_LENGTH = 120  # chosen by judgement; a mark further from the end is not final
_NUMBER = r"-?(?:\d+(?:[.,]\d+)*|\.\d+)(?:/\d+)?(?: ?%)?"
_AFTER_PHRASE = r"[\s:=*]*"
_END = r"""[\s.。*"']*\Z"""
_HASH_MARK = re.compile(rf"####\s*({_NUMBER}){_END}")
_BOX = re.compile(r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}[\s.$\\\])]*\Z")
_ANNOUNCED_NUMBER = re.compile(rf"(?<![a-z])(?:{_PHRASE}){_AFTER_PHRASE}({_NUMBER}){_END}", re.IGNORECASE)
_ANNOUNCED_LETTER = re.compile(
    rf"(?<![a-z])(?:{_PHRASE})(?![a-z])[\s:=*.-]*(?:(?:option|choice)\s*)?(?:\(\s*)?([a-j])(?:\s*\))?{_END}",
    re.IGNORECASE,
)
_NUMBER_WITH_UNIT = re.compile(rf"({_NUMBER})(?: \([^\d()]+\))?\.?")
_LETTER = re.compile(r"\(?([A-J])\)?")
_MARKED_RESULT = re.compile(r"(?s).*(?:####|[Tt]he (?:final )?answer is:?) ?([^\n]{1,40}?)\.?\s*")
_ANY_BOX = re.compile(r"\\boxed ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")


class FinalAnswer(NamedTuple):
    text: str
    """A number or a choice's letter."""
    working: str
    """All that stands before its mark."""

    @property
    def is_letter(self) -> bool:
        return self.text.isalpha()


def final_answer(solution: str) -> FinalAnswer | None:
    """None unless the solution ends in one marked number or letter."""
    body, tail = solution[:-_MAX_TAIL_LENGTH], solution[-_MAX_TAIL_LENGTH:]
    if box := _BOX.search(tail):
        content = plain_arithmetic(box[1]).strip()
        letter = _LETTER.fullmatch(content)
        # Several boxes hold the parts of one answer, or the answers to several questions.
        if solution.count("\\boxed") > 1 or not (letter or read_sum(content)):
            return None
        return FinalAnswer(letter[1] if letter else content, body + tail[: box.start()])
    tail = plain_arithmetic(tail)
    mark = _HASH_MARK.search(tail) or _ANNOUNCED_NUMBER.search(tail) or _ANNOUNCED_LETTER.search(tail)
    return FinalAnswer(mark[1].upper(), body + tail[: mark.start()]) if mark else None


def final_result(answer: str) -> str:
    """The marked result, or else the whole answer. Unlike `final_answer`, it may be any text."""
    if boxed := _ANY_BOX.findall(answer):
        return str(boxed[-1])
    marked = _MARKED_RESULT.fullmatch(answer)
    return marked[1] if marked else answer


def lone_number(cell: str) -> str | None:
    """The number in a cell that holds nothing else but a currency sign or a unit in brackets: "54 (potatoes)"."""
    match = _NUMBER_WITH_UNIT.fullmatch(plain_arithmetic(cell).strip()) if len(cell) <= _MAX_TAIL_LENGTH else None
    return match[1] if match else None
