"""Conversations: a list of turns in one cell, or an instruction with its input and output in three (Alpaca)."""

from functools import cached_property

import pandas as pd

from curation.shapes import names
from curation.shapes.classification import named_labels
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Content, Layout, Role
from curation.shapes.open_answers import answer_roles
from curation.shapes.profile import Profile
from curation.shapes.shape import Agreement, Certainty, Recognition, Shape, TableEvidence
from curation.tables import texts
from curation.text.normalise import squeezed
from curation.text.turns import ASSISTANT, Turn, is_exchange, parse_turns, transcript

_LIST_OF_TURNS = r"(.* )?(turns|dialog(ue)?|conversations?|messages|utterances)"
# Both were chosen by judgement.
_MIN_SHARE_OF_CONVERSATIONS = 0.8
_CELLS_PARSED = 40


class Conversations(Shape):
    """The item is everything before the assistant's last reply, and that reply is the answer."""

    name = "conversations"
    title = "conversations"
    rank = 35

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        columns = [name for name, profile in evidence.profiles.items() if holds_turns(profile)]
        if not columns:
            return None
        others = {name: profile for name, profile in evidence.profiles.items() if name not in columns}
        roles: dict[str, Role] = answer_roles(others) or dict.fromkeys(named_labels(TableEvidence(others)), "label")
        holds: dict[str, Content] = dict.fromkeys(columns, "turns")
        return Recognition(Certainty.BY_VALUES, roles | dict.fromkeys(columns, "item"), holds)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        if layout.with_role("label"):
            return False
        has_instruction = any(is_named(name, "instruction") for name in layout.with_role("item"))
        has_reply = any(is_named(name, "output|response") for name in layout.with_role("answer"))
        return bool(layout.holding("turns")) or (has_instruction and has_reply)

    @cached_property
    def answer_columns(self) -> list[str]:
        return self.with_role("answer") or self.holding("turns")

    def item_text(self, column: str) -> pd.Series:
        if column not in self.answer_columns:
            return super().item_text(column)
        return self.series([transcript(turns[: _start_of_reply(turns)] or turns) for turns in self._turns(column)])

    def comparable_answer(self, column: str) -> pd.Series:
        return squeezed(self.shown_answer(column))

    def shown_answer(self, column: str) -> pd.Series:
        if column not in self.holding("turns"):
            return self.frame[column]
        return self.series([transcript(turns[_start_of_reply(turns) :]) for turns in self._turns(column)])

    def compare(self, answer: str, other: str) -> Agreement:
        return Agreement.UNKNOWN

    def _turns(self, column: str) -> list[list[Turn]]:
        return [parse_turns(cell or "") or [] for cell in texts(self.frame[column])]


def holds_turns(profile: Profile) -> bool:
    """True if most cells are conversations.

    A list of bare texts, or of inputs with their outputs, is one only if the column's name says so.
    """
    if profile.type not in ("json", "text") or profile.named(names.CHOICES):
        return False
    is_named_so = profile.named(_LIST_OF_TURNS)
    if not is_named_so and profile.type == "json" and any(map(_lists_inputs, profile.parsed_rows[:_CELLS_PARSED])):
        return False
    conversations = [parse_turns(cell) for cell in profile.sample_texts[:_CELLS_PARSED]]
    count = sum(bool(turns and (turns[0].speaker or is_named_so)) for turns in conversations)
    return count >= _MIN_SHARE_OF_CONVERSATIONS * len(conversations) > 0


def _lists_inputs(value: object) -> bool:
    """True for a list such as [{"input": "2", "output": "4"}], which may as well hold a program's test cases."""
    return isinstance(value, list) and any(map(is_exchange, value))


def _start_of_reply(turns: list[Turn]) -> int:
    """The position of the last turn if it is the assistant's, and otherwise the end."""
    return len(turns) - 1 if turns and turns[-1].speaker == ASSISTANT else len(turns)
