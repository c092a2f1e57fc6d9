"""Find the answer in a model's free-text reply."""

import re
from decimal import Decimal
from itertools import chain

from curation.text.answers import is_short_answer
from curation.text.wordlists import in_all_languages

_LONGEST_ANSWER = 300  # in characters; chosen by judgement, to bound the work
_EMPHASIS = re.compile(r"\*\*|__|```\w*|`")
_OPENING_OF_FORMULA = r"(?:\s|\\\[|\$\$)*+"
# An answer is announced by a heading such as "Answer:" or by a phrase such as "the answer is". It may stand on a later
# line, except after a phrase that has no "is".
_HEADING = r"""(?:^[\W_]{0,6}|\bfinal )answer\*?[:：]|<answer>|"answer":"""
_PHRASE = r"\b(?:answer(?: to \w+ question)?|(?:correct|right|best) (?:choice|option))(?: is\b:?|[:：](?! *$))"
_NOT_THE_WRONG_ONE = r"(?<!wrong )(?<!incorrect )(?<!tempting )"
_NUMBERED_LIST = r" *\n\s*1[.)] |\s*1[.)] .*\n(?:(?! *1[.)] ).*\n){0,8}?\s*2[.)] "
_ANNOUNCEMENT = re.compile(
    rf"(?:(?P<heading>{_HEADING})|{_NOT_THE_WRONG_ONE}{_PHRASE})(?!{_NUMBERED_LIST})"
    rf"(?={_OPENING_OF_FORMULA}(?P<answer>.{{1,{_LONGEST_ANSWER}}}))",
    re.IGNORECASE | re.MULTILINE,
)
_AROUND_ANSWER = re.compile(r"""^[\s*"']+|(?:</answer>.*|"[,}].*|\\\]|\$\$|[\s*"'.])+$""")
_LABEL = r"[(\[$]*(?:(?i:option|choice) )?\(?[A-J]\b(?!['’]|-\w)[)\]$]*"
_LEADING_LABELS = re.compile(
    rf"({_LABEL}(?: ?(?:,|&|/|,? and|,? or) ?{_LABEL})*)(?:(?<=[)\]])|$|\s*[^\w\s]| because\b)"
)
_HEDGE = re.compile(r"^(?:(?:most |very )?(?:likely|probably)|clearly|definitely|therefore|thus):? ")
_BARE_LABEL = re.compile(r"\(?([A-J])[).]{0,2}$")
_LABEL_OPENING_LINE = re.compile(r"\(?([A-J])(?:[).:]|$| \()")
# A reply's label may be a small letter, so a space must follow its mark: "e.g." and "A.I." are no labels.
_LABEL_OPENING_REPLY = re.compile(r"\(?([A-Ja-j])(?:[).:]\s| \(|\n|$)")
_YES_OR_NO = "|".join(chain.from_iterable(in_all_languages("yes_and_no")))
_OPENING_YES_OR_NO = re.compile(rf"(?i)({_YES_OR_NO})[,.!，。](?! wait)")
_CALLED_CORRECT = re.compile(
    r"(?:^|[.!] |\b(?i:so|therefore|thus|hence),? )(?i:option |choice )?\(?([A-J])\)? is "
    r"(?:correct|the (?:correct|right|best) (?:answer|choice|option))\b(?!,? or\b)",
    re.MULTILINE,
)
# A heading, a tag, a greeting or a farewell.
_OTHER_THAN_ANSWER = re.compile(r"(?i)^[#<]|: |[:!?]$|^(?:sure|okay|certainly|of course|(?:i )?hope|thanks?|let me)\b")
_END_OF_CLAUSE = re.compile(r",(?!\d{3})|[;(!—\n]|\.\s| [-–] | (?:because|since|as)\b")
# A number, perhaps with its unit, and then the start of a reason or a check.
_RESULT_BEFORE_CHECK = re.compile(
    r"(?i)([^\w.]*\d[\d.,]*%?(?: [^\W\d]+)?)(?:,? (?:because|since|where)\b|\.\s+(?:\w+ ){0,2}(?:check|verif|proof))"
)
_TWO_LABELLED_LINES = re.compile(r"\s*\(?(?:[A-J][).] .*\n\s*\(?[A-J]|A[).] .*\n(?:[ \t].*\n|\n)*\s*\(?B)[).] ")
# In "2 times 9", the first number only begins a calculation.
_OPENS_WITH_NUMBER = re.compile(r"[^\w.]*\d[\d.,]*+(?! (?:times|plus|minus|divided by|[×*+]) \$?\d)")
_LAST_CLAUSE_AND_WORD = re.compile(
    r"(?si).*(?:[.!?\n]\s|, (?:but (?:it is|it's|actually)|wait)\b)"  # a later sentence, or a turn in the first
    r"(?:.*(?:[,;:]|\bbut|\bwait|\bso|\band I)(?=\s+\S))?(.*)\b([^\W\d]+)\W*"
)
_NEGATION = re.compile(r"(?i)\b(?:no|not|cannot|never|neither|nor|than|opposite|reverse|far from)\b|n['’]t\b")
_REASONING = re.compile(r"(?s).*</think>")
_POWERS_OF_TEN = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALE_WORD = "|".join(_POWERS_OF_TEN)
_NUMBER_WITH_SCALE = re.compile(
    r"(?<![\w.,/])((?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.\d{1,12})?)"
    rf"(?: ({_SCALE_WORD})\b| ?\\text\{{ ?({_SCALE_WORD})\b[^{{}}]*\}})",
    re.IGNORECASE | re.ASCII,
)


def without_reasoning(reply: str) -> str:
    """A reply without the thoughts that a reasoning model writes first, in which it may try wrong answers."""
    if "</think>" in reply:
        return _REASONING.sub("", reply, count=1).strip()
    return "" if reply.lstrip().startswith("<think>") else reply


def without_emphasis(reply: str) -> str:
    return _EMPHASIS.sub("", reply)


def announced_answers(reply: str) -> list[str]:
    """The rest of the line after each "Answer:", "the answer is" or the like, from the last to the first."""
    return [_answer(match) for match in _announcements(reply)]


def announced_answer(reply: str) -> str:
    """The answer after the last heading such as "Answer:", or else after the last "the answer is". Otherwise ""."""
    match = _main_announcement(reply)
    return _answer(match) if match else ""


def text_after_announcement(reply: str) -> str:
    """Like `announced_answer`, but with all the rest of the reply, for an answer that may take several lines."""
    match = _main_announcement(reply)
    return match.string[match.start("answer") :] if match else ""


def _main_announcement(reply: str) -> re.Match[str] | None:
    return max(_announcements(reply), key=lambda match: bool(match["heading"]), default=None)


def _announcements(reply: str) -> list[re.Match[str]]:
    return list(_ANNOUNCEMENT.finditer(without_emphasis(reply)))[::-1]


def _answer(announcement: re.Match[str]) -> str:
    return _AROUND_ANSWER.sub("", announcement["answer"])


def stated_answer(reply: str) -> str:
    """The announced answer. Without one, the first or the last line if just one of them is short, or else the reply."""
    if announced := announced_answer(reply):
        return announced
    lines = filled_lines(reply)
    outer_lines = {lines[0], lines[-1]} if len(lines) > 1 else ()
    alone = [line for line in outer_lines if is_short_answer(line) and not _OTHER_THAN_ANSWER.search(line)]
    return alone[0] if len(alone) == 1 else reply.strip()


def without_hedge(answer: str) -> str:
    """An announced answer without words such as "most likely" before it."""
    return _HEDGE.sub("", answer)


def closing_line(reply: str) -> str:
    """The last of several lines, or ""."""
    lines = filled_lines(reply)
    return lines[-1] if len(lines) > 1 else ""


def filled_lines(reply: str) -> list[str]:
    return [line.strip() for line in without_emphasis(reply).splitlines() if line.strip()]


def opening_label(reply: str) -> str:
    """The choice's letter with which a reply opens, as a capital, or ""."""
    opening = _LABEL_OPENING_REPLY.match(reply)
    return opening[1].upper() if opening else ""


def opening_yes_or_no(reply: str) -> str:
    """The word with which a reply such as "Yes, because…" or "Falsch." opens, or ""."""
    opening = _OPENING_YES_OR_NO.match(reply)
    return opening[1] if opening else ""


def closing_label(reply: str) -> str:
    """The choice's letter with which the last of several lines opens, or "".

    "B" is ignored if an earlier line is another letter alone. "B) text" is ignored if one opens with another letter.
    """
    *earlier, last = filled_lines(reply) or [""]
    pattern = _BARE_LABEL if _BARE_LABEL.match(last) else _LABEL_OPENING_LINE
    if not (earlier and (closing := pattern.match(last))):
        return ""
    opens_with_answer = _LABEL_OPENING_LINE.match(earlier[0]) and not goes_through_choices(reply)
    if opens_with_answer and any(map(_LABEL_OPENING_LINE.match, earlier[1:])):
        return ""  # The model has gone on to a question of its own.
    return closing[1] if all(label[1] == closing[1] for label in map(pattern.match, earlier) if label) else ""


def label_called_correct(reply: str) -> str:
    """The label in a sentence such as "Option B is correct". It is "" unless that is said of just one."""
    labels = set(_CALLED_CORRECT.findall(without_emphasis(reply)))
    return labels.pop() if len(labels) == 1 else ""


def leading_labels(answer: str) -> str:
    """The labels of choices with which an answer begins: "A,D" for "Option A and (D), because…". Or ""."""
    labels = _LEADING_LABELS.match(answer)
    return ",".join(re.findall(r"\b[A-J]\b", labels[1])) if labels else ""


def first_clause(answer: str) -> str:
    """An answer without the reason that follows it: "true" for "true, because it is"."""
    return _END_OF_CLAUSE.split(answer)[0].strip()


def opening_and_conclusion(reply: str) -> tuple[str, str]:
    """A reply's first clause, and its last word if that follows the first sentence or a word such as ", wait".

    The clause is "" if the reply is a numbered list, and the word is "" if its own clause has a negation.
    """
    opening = "" if re.match(_NUMBERED_LIST, reply) else _AROUND_ANSWER.sub("", first_clause(reply))
    ending = _LAST_CLAUSE_AND_WORD.fullmatch(reply[-_LONGEST_ANSWER:])
    return opening, ending[2] if ending and not _NEGATION.search(ending[1]) else ""


def first_sentence(answer: str) -> str:
    return re.split(r"\.\s", answer)[0]


def opens_with_number(answer: str) -> bool:
    return bool(_OPENS_WITH_NUMBER.match(answer))


def without_check(answer: str) -> str:
    """An answer that opens with a number, without the check or reason after it: "12" for "12, since 12 + 3 = 15"."""
    result = _RESULT_BEFORE_CHECK.match(answer)
    return result[1].rstrip(",.") if result else answer


def with_scales_in_digits(reply: str) -> str:
    """The reply with "1500000" in place of "1.5 million"."""

    def in_digits(match: re.Match[str]) -> str:
        power = _POWERS_OF_TEN[(match[2] or match[3]).lower()]
        return f"{Decimal(match[1].replace(',', '')).scaleb(power):f}"

    return _NUMBER_WITH_SCALE.sub(in_digits, reply)


def goes_through_choices(reply: str) -> bool:
    """True if the reply opens by going through the choices, as in "A) No. B) Yes.", so that A is not its answer."""
    return bool(_TWO_LABELLED_LINES.match(reply))
