"""Preference pairs: of two replies to a prompt, one was chosen and the other rejected."""

from functools import cached_property

import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Content, Layout, Role
from curation.shapes.conversations import holds_turns
from curation.shapes.profile import Profiles
from curation.shapes.shape import Certainty, Recognition, Shape, TableEvidence
from curation.shapes.unnamed_replies import find_unnamed_replies
from curation.tables import texts
from curation.text.normalise import squeezed
from curation.text.turns import parse_turns, transcript

_REPLY = r"( ?(response|answer|output|text|completion|messages|value|content|summary))?"
_GOOD = r"good sentence|sentence good|positive (response|reply)"
_BAD = r"bad sentence|sentence bad|negative (response|reply)"
_CHOSEN = rf"{_REPLY} ?(chosen|preferred|accepted|winning|better){_REPLY}|{_GOOD}"
_REJECTED = rf"{_REPLY} ?(reject|rejected|(dis|non ?)preferred|losing|worse){_REPLY}|{_BAD}"
_ANY_REJECTED = r"(.* )?rejected( .*)?"
_ABOUT_REPLY = r"(.* )?(feedback|review|evaluation|analysis|thoughts?|thinking)( .*)?"
_BEFORE_REPLY = r"(.* )?(context|prompt|input|instruction|question|query|history)s?( (chosen|rejected))?"
_MAX_SHARE_OF_EQUAL_REPLIES = 0.9  # Two columns that agree more often hold the prompt. Chosen by judgement.


class Preferences(Shape):
    """A prompt may recur with other replies, so both replies belong to the item, as a question's choices do."""

    name = "preferences"
    title = "preference pairs"
    rank = 10

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        replies = {name: one for name, one in evidence.profiles.items() if one.type in ("text", "json", "string")}
        chosen = [name for name, profile in replies.items() if profile.named(_CHOSEN)]
        rejected = [name for name, profile in replies.items() if profile.named(_REJECTED)]
        pairs = [(min(chosen), min(rejected))] if chosen and rejected else _texts_named_alike(evidence.profiles)
        pair = pairs[0] if pairs else find_unnamed_replies(evidence)
        if not pair:
            return None
        roles: dict[str, Role] = {pair[0]: "answer", pair[1]: "wrong"}
        holds: dict[str, Content] = {name: "turns" for name, profile in replies.items() if holds_turns(profile)}
        # A column of turns is the prompt, unless it only repeats the chosen conversation.
        chosen_cells = evidence.profiles[pair[0]].sampled_rows
        prompts: dict[str, Role] = {
            name: "meta" if replies[name].sampled_rows == chosen_cells else "item" for name in holds
        }
        is_only_named_pair = len(pairs) == 1
        return Recognition(Certainty.BY_VALUES, prompts | roles, holds, guessed=() if is_only_named_pair else pair)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        """What is wrong is named as rejected, or is one of two conversations, or of two texts that are no answers."""
        right, wrong = layout.with_role("answer"), layout.with_role("wrong")
        if any(is_named(name, _REJECTED, _ANY_REJECTED) for name in wrong):
            return bool(right)
        if not len(right) == len(wrong) == 1:
            return False
        columns = [layout.columns[name] for name in (*right, *wrong)]
        are_answers = is_named(right[0], names.ANSWER) or is_named(wrong[0], names.WRONG_ANSWERS)
        are_texts = all(one.type == "text" and not one.separator for one in columns)
        return all(one.holds == "turns" for one in columns) or (are_texts and not are_answers)

    @cached_property
    def item_columns(self) -> list[str]:
        """Without a column of prompts, the column of chosen replies stands for the item."""
        return self.with_role("item") or self.with_role("answer")

    def item_text(self, column: str) -> pd.Series:
        """In that column, the item is the conversation before its last reply, or else both texts in a fixed order."""
        if column not in self.with_role("answer"):
            return super().item_text(column)
        if column not in self.holding("turns"):
            return self.series([" | ".join(filter(None, pair)) for pair in self._sorted_replies()])
        return self.series([transcript((parse_turns(cell or "") or [])[:-1]) for cell in texts(self.frame[column])])

    def _sorted_replies(self) -> list[list[str]]:
        replies = [texts(squeezed(self.frame[name]).fillna("")) for name in self.with_role("answer", "wrong")]
        return [sorted(pair) for pair in zip(*replies, strict=True)]

    def comparable_options(self) -> pd.Series | None:
        has_replies = bool(self.with_role("answer", "wrong"))
        return self.series(list(map("\x01".join, self._sorted_replies()))) if has_replies else None

    def comparable_answer(self, column: str) -> pd.Series:
        return squeezed(self.frame[column])

    def shown_answer(self, column: str) -> pd.Series:
        """The last line, since two conversations differ only at their ends."""
        replies = texts(super().item_text(column).fillna(""))
        return self.series([reply.strip().rpartition("\n")[2] for reply in replies])


def _texts_named_alike(profiles: Profiles) -> list[tuple[str, str]]:
    """The pairs of differing prose that are named like "chosen_story" and "rejected_story", the likeliest first."""
    if any(profile.named(names.ANSWER, names.LABEL) for profile in profiles.values()):
        return []
    prose = {
        name.lower(): one for name, one in profiles.items() if one.type == "text" and not one.named(names.COMMENTARY)
    }
    pairs = [
        (chosen, rejected)
        for name, rejected in prose.items()
        if rejected.named(_ANY_REJECTED)
        and (chosen := prose.get(name.replace("rejected", "chosen")))
        and chosen.cells.eq(rejected.cells).fillna(False).mean() < _MAX_SHARE_OF_EQUAL_REPLIES
    ]
    pairs = [pair for pair in pairs if not pair[0].named(_ABOUT_REPLY)] or pairs
    pairs.sort(key=lambda pair: (pair[0].named(_BEFORE_REPLY), -pair[0].mean_length))
    return [(chosen.name, rejected.name) for chosen, rejected in pairs]
