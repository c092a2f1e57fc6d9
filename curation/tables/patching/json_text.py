"""JSON text as a tree that can be edited, and written again with everything else as it was."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from curation.tables.jsonfiles import member_names, skip_blanks

_DECODER = json.JSONDecoder(strict=False)


@dataclass(eq=False)
class Node:
    """A value in the text, with what stands before it. Its members are looked for only when they are asked for."""

    text: str
    start: int
    end: int
    path: tuple[int, ...] = ()
    """Its position at each level of the document."""
    gap: str = ""
    """The comma and the blanks before it."""
    key: str = ""
    """In an object, its key as written."""
    colon: str = ""
    bracketed: bool = True
    """False for the values of a file that holds several in a row."""
    replacement: str | None = None
    dropped: bool = False
    leaders: list["Node"] = field(default_factory=list)
    followers: list["Node"] = field(default_factory=list)
    """New members that stand before and after it."""

    @staticmethod
    def root(text: str) -> "Node":
        values = Node(text, 0, len(text), bracketed=False)
        if len(values.members) == 1:
            values.members[0].path = ()
        return values

    @property
    def is_object(self) -> bool:
        return self.bracketed and self.text[self.start] == "{"

    @cached_property
    def members(self) -> list["Node"]:
        text = self.text
        members: list[Node] = []
        previous, stop = self.start + self.bracketed, self.end - self.bracketed
        while (at := skip_blanks(text, previous)) < stop:
            first = start = skip_blanks(text, at + (text[at] == ","))
            key_end = first
            if self.is_object:
                key_end = _DECODER.raw_decode(text, first)[1]
                start = skip_blanks(text, skip_blanks(text, key_end) + 1)
            end = _DECODER.raw_decode(text, start)[1]
            path = (*self.path, len(members))
            members.append(Node(text, start, end, path, text[previous:first], text[first:key_end], text[key_end:start]))
            previous = end
        self._closing = text[previous : self.end]
        return members

    @cached_property
    def by_name(self) -> dict[str, "Node"]:
        keys = [_DECODER.decode(member.key) for member in self.members]
        return dict(zip(member_names(keys), self.members, strict=True))

    def find(self, steps: Sequence[Any]) -> "Node":
        """The value that these keys and positions lead to. One that is absent is added as a null."""
        node = self
        for step in steps:
            if isinstance(step, int):
                while len(node.members) <= step:
                    node.append("")
                node = node.members[step]
            else:
                if step not in node.by_name:
                    node.by_name[step] = node.append(json.dumps(step, ensure_ascii=node.text.isascii()))
                node = node.by_name[step]
        return node

    def append(self, key: str) -> "Node":
        """Add a null as the last member, under this key as it is to be written."""
        colon = (self.members[-1].colon if self.members else ": ") if key else ""
        added = Node("null", 0, 4, (*self.path, len(self.members)), "", key, colon)
        self.members.append(added)
        return added

    def copy(self) -> "Node":
        """The value as the text has it, without any edits."""
        return Node(self.text, self.start, self.end, self.path, "", self.key, self.colon)

    def written(self) -> str:
        if self.replacement is not None:
            return self.replacement
        if "members" not in self.__dict__:
            return self.text[self.start : self.end]
        members = [piece for member in self.members for piece in (*member.leaders, member, *member.followers)]
        first_gap = self.members[0].gap if self.members else ""
        separator = self._separator(first_gap)
        pieces: list[str] = []
        for member in (member for member in members if not member.dropped):
            gap = member.gap if member.gap and member is not self.members[0] else separator
            pieces.append((gap if pieces else first_gap) + member.key + member.colon + member.written())
        return self.text[self.start : self.start + self.bracketed] + "".join(pieces) + self._closing

    def _separator(self, first_gap: str) -> str:
        if len(self.members) > 1 and self.members[1].gap:
            return self.members[1].gap
        return "," + (first_gap or " ") if self.bracketed else "\n"
