"""Find the answer that a model's reply in words announces."""

import re

_LONGEST_ANSWER = 300  # in characters; chosen by judgement, to bound the work
_EMPHASIS = re.compile(r"\*\*|__|```\w*|`")
# The first kind that a reply has counts, and of that kind the last. An answer may stand on a later line.
_ANNOUNCEMENTS = [
    re.compile(pattern + r"(?:\s|\\\[|\$\$)*+(.+)", re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"(?:^[\W_]{0,6}(?:final )?|\bfinal )answer\*?[:：]",
        r'(?:<answer>|"answer":)',
        r"\b(?:answer(?: to \w+ question)?|(?:correct|right|best) (?:choice|option))(?: is\b:?|[:：])",
    )
]
_AROUND_ANSWER = re.compile(r"""^[\s*"']+|(?:</answer>.*|"[,}].*|\\\]|\$\$|[\s*"'.])+$""")
_LABEL = r"[(\[$]*(?:(?i:option|choice) )?\(?[A-J]\b[)\]$]*"
_LEADING_LABELS = re.compile(rf"({_LABEL}(?: ?(?:,|&|/|,? and) ?{_LABEL})*)(?:(?<=[)\]])|$|\s*[^\w\s]| because\b)")
_END_OF_CLAUSE = re.compile(r"[,;(!]|\.\s| [-–—] | (?:because|since|as)\b")
_LABELLED_LINE = re.compile(r"(?m)^\(?[A-J][).] ")


def announced_answer(reply: str) -> str:
    """The rest of the line after "Answer:", "the answer is" or the like, without emphasis and quotes. Or ""."""
    reply = _EMPHASIS.sub("", reply)
    for announcement in _ANNOUNCEMENTS:
        if lines := announcement.findall(reply):
            return _AROUND_ANSWER.sub("", lines[-1][:_LONGEST_ANSWER])
    return ""


def leading_labels(answer: str) -> str:
    """The labels of choices with which an answer begins: "A,D" for "Option A and (D), because…". Or ""."""
    labels = _LEADING_LABELS.match(answer)
    return ",".join(re.findall(r"\b[A-J]\b", labels[1])) if labels else ""


def first_clause(answer: str) -> str:
    """An answer without the reason that follows it: "true" for "true, because it is"."""
    return _END_OF_CLAUSE.split(answer)[0].strip()


def goes_through_choices(reply: str) -> bool:
    """True if several lines begin with a label, so that the first one is no answer."""
    return len(_LABELLED_LINE.findall(reply)) > 1
