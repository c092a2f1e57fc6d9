"""Find two replies to one prompt, in a table whose column names do not say that one of them was chosen.

The values cannot show which. The longer is guessed, unless a name such as "not_matching" speaks against it.
"""

import re

from curation.shapes import names
from curation.shapes.classification import class_columns, named_labels
from curation.shapes.column_naming import seems_meaningless
from curation.shapes.conversations import holds_turns
from curation.shapes.profile import Profile
from curation.shapes.shape import TableEvidence
from curation.text.edits import tokens
from curation.text.turns import ASSISTANT, USER, Turn, parse_turns

_WORSE = r"(.* )?(not|non|neg|negative|bad|lose|loser|unsafe|incorrect|wrong)( .*)?"
_NOT_IN_WORD = re.compile(r"\W+")

# All were chosen by judgement.
_MIN_ROWS, _ROWS_COMPARED = 12, 60
_MIN_SHARE_THAT_FITS = 0.8
_MAX_RATIO_OF_LENGTHS = 3
_MIN_SHARE_OF_DISTINCT_REPLIES = 0.5
_MIN_SHARE_CLOSER_TO_OWN_ROW = 0.6


def find_unnamed_replies(evidence: TableEvidence) -> tuple[str, str] | None:
    """The column that is guessed to be chosen, and the other. None if a label may say which is better in each row."""
    filled = [one for one in evidence.profiles.values() if one.filled_count >= _MIN_ROWS]
    conversations = [one for one in filled if holds_turns(one)]
    prose = [one for one in filled if one.type == "text" and one not in conversations]
    pair = _in_conversations(conversations) or _in_prose(prose, conversations)
    if not pair or _are_named_otherwise(pair) or named_labels(evidence) or class_columns(evidence):
        return None
    others = (one for one in evidence.profiles.values() if one not in pair)
    if any(one.named(names.ANSWER, names.SCORE) or one.type == "number" for one in others):
        return None
    chosen, rejected = sorted(pair, key=lambda one: (one.named(_WORSE), -one.mean_length, one.name))
    return chosen.name, rejected.name


def _in_conversations(columns: list[Profile]) -> list[Profile]:
    """The two conversations that end in a reply, if they differ only in it."""
    replies = [one for one in columns if _ends_with(one, ASSISTANT)]
    if len(replies) != 2:
        return []
    rows = list(zip(*map(_conversations, replies), strict=True))
    fitting = sum(one[:-1] == other[:-1] and one[-1:] != other[-1:] for one, other in rows)
    return replies if fitting >= _MIN_SHARE_THAT_FITS * len(rows) else []


def _in_prose(prose: list[Profile], conversations: list[Profile]) -> list[Profile]:
    """The only two texts beside a prompt, if they are alike in length and subject, and ask nothing themselves."""
    prompts = [one for one in prose if one.poses_problem] + [one for one in conversations if _ends_with(one, USER)]
    replies = [one for one in prose if one not in prompts and not one.named("system( prompt)?")]
    if not prompts or len(replies) != 2 or not all(map(_may_hold_replies, replies)):
        return []
    shorter, longer = sorted(one.mean_length for one in replies)
    return replies if longer <= _MAX_RATIO_OF_LENGTHS * shorter and _are_on_one_subject(*replies) else []


def _may_hold_replies(column: Profile) -> bool:
    is_varied = column.distinct > _MIN_SHARE_OF_DISTINCT_REPLIES * len(column.cells)
    return is_varied and not (column.named(names.ANSWER) or column.holds_code or column.holds_formulas)


def _are_on_one_subject(column: Profile, other: Profile) -> bool:
    """True if in most rows the two texts share more words than with another row's, and neither holds the other."""
    rows = list(zip(column.sampled_rows, other.sampled_rows, strict=True))
    fitting = 0
    for position, (text, beside) in enumerate(rows[:_ROWS_COMPARED]):
        _, far_away = rows[(position + len(rows) // 2) % len(rows)]
        words = _words(text)
        is_closer = _overlap(words, _words(beside)) > _overlap(words, _words(far_away))
        fitting += is_closer and text not in beside and beside not in text
    return fitting >= _MIN_SHARE_CLOSER_TO_OWN_ROW * min(len(rows), _ROWS_COMPARED)


def _words(text: str) -> set[str]:
    return set(tokens(_NOT_IN_WORD.sub(" ", text.lower())))


def _overlap(words: set[str], other_words: set[str]) -> float:
    return len(words & other_words) / (len(words | other_words) or 1)


def _are_named_otherwise(pair: list[Profile]) -> bool:
    """True if the names say what the texts are, as "reply_a" or "hint" does, and not that one is the worse."""
    if sum(one.named(_WORSE) for one in pair) == 1:
        return False
    return not all(seems_meaningless(one.alias or one.name) for one in pair)


def _ends_with(column: Profile, speaker: str) -> bool:
    conversations = _conversations(column)
    ending_so = sum(turns[-1].speaker == speaker for turns in conversations if turns)
    return ending_so >= _MIN_SHARE_THAT_FITS * len(conversations)


def _conversations(column: Profile) -> list[list[Turn]]:
    return [parse_turns(cell) or [] for cell in column.sampled_rows[:_ROWS_COMPARED]]
