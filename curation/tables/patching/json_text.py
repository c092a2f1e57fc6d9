"""Edit JSON text as a tree, and write it again with everything that was not edited as it was."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from curation.tables.jsonfiles import member_names, skip_white_space
from curation.tables.patching.encoded import EncodedText
from curation.tables.table import Table
from curation.tables.values import json_line

_DECODER = json.JSONDecoder(strict=False)
_ESCAPE_BEYOND_ASCII = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")


@dataclass(eq=False)
class JsonNode:
    """The value at `text[start:end]`, with the key and the punctuation before it.

    Its members are parsed only when they are first asked for. To edit it, set the last four fields or `key`.
    """

    text: str
    start: int
    end: int
    path: tuple[int, ...] = ()
    """Its position at each level of the document."""
    gap: str = ""
    """The comma and the white space before it."""
    key: str = ""
    """In an object, its key as written."""
    colon: str = ""
    """In an object, the colon and the white space around it."""
    has_brackets: bool = True
    """False for the node of a whole text, whose members are the one or more values in it."""
    replacement: str | None = None
    is_dropped: bool = False
    inserted_before: list["JsonNode"] = field(default_factory=list)
    inserted_after: list["JsonNode"] = field(default_factory=list)

    @staticmethod
    def of_whole_text(text: str) -> "JsonNode":
        whole = JsonNode(text, 0, len(text), has_brackets=False)
        if len(whole.members) == 1:
            whole.members[0].path = ()
        return whole

    @property
    def _bracket_width(self) -> int:
        return 1 if self.has_brackets else 0

    @cached_property
    def members(self) -> list["JsonNode"]:
        members: list[JsonNode] = []
        position, stop = self.start + self._bracket_width, self.end - self._bracket_width
        while skip_white_space(self.text, position) < stop:
            members.append(self._parse_member(position, (*self.path, len(members))))
            position = members[-1].end
        self._closing = self.text[position : self.end]
        return members

    def _parse_member(self, gap_start: int, path: tuple[int, ...]) -> "JsonNode":
        text = self.text
        key_start = skip_white_space(text, gap_start)
        if text[key_start] == ",":
            key_start = skip_white_space(text, key_start + 1)
        key_end = start = key_start
        if self.has_brackets and text[self.start] == "{":
            _, key_end = _DECODER.raw_decode(text, key_start)
            start = skip_white_space(text, skip_white_space(text, key_end) + len(":"))
        _, end = _DECODER.raw_decode(text, start)
        gap, key, colon = text[gap_start:key_start], text[key_start:key_end], text[key_end:start]
        return JsonNode(text, start, end, path, gap=gap, key=key, colon=colon)

    @cached_property
    def _members_by_name(self) -> dict[str, "JsonNode"]:
        keys = [_DECODER.decode(member.key) for member in self.members]
        return dict(zip(member_names(keys), self.members, strict=True))

    def members_with_inserted(self) -> list["JsonNode"]:
        return [node for member in self.members for node in (*member.inserted_before, member, *member.inserted_after)]

    def find(self, steps: Sequence[Any]) -> "JsonNode":
        """The value that these keys and positions lead to. One that is absent is added as a null."""
        node = self
        for step in steps:
            node = node._item(step) if isinstance(step, int) else node._member(step)
        return node

    def _item(self, position: int) -> "JsonNode":
        while len(self.members) <= position:
            self._append_null()
        return self.members[position]

    def _member(self, name: str) -> "JsonNode":
        if name not in self._members_by_name:
            key = json.dumps(name, ensure_ascii=self.text.isascii())
            colon = self.members[-1].colon if self.members else ": "
            self._members_by_name[name] = self._append_null(key, colon)
        return self._members_by_name[name]

    def _append_null(self, key: str = "", colon: str = "") -> "JsonNode":
        null = JsonNode("null", 0, len("null"), (*self.path, len(self.members)), key=key, colon=colon)
        self.members.append(null)
        return null

    def unedited_copy(self) -> "JsonNode":
        return JsonNode(self.text, self.start, self.end, self.path, key=self.key, colon=self.colon)

    def written(self) -> str:
        """The value's text, with all edits."""
        if self.replacement is not None:
            return self.replacement
        if "members" not in vars(self):  # never parsed, so nothing inside it was edited
            return self.text[self.start : self.end]
        pieces = [self.text[self.start : self.start + self._bracket_width]]
        kept = (member for member in self.members_with_inserted() if not member.is_dropped)
        for position, member in enumerate(kept):
            gap = self.members[0].gap if position == 0 else self._separator_before(member)
            pieces += [gap, member.key, member.colon, member.written()]
        return "".join(pieces) + self._closing

    def _separator_before(self, member: "JsonNode") -> str:
        """A member's own gap if that separates it from another, and otherwise one in the style of its siblings."""
        if member.gap and member is not self.members[0]:
            return member.gap
        if len(self.members) > 1 and self.members[1].gap:
            return self.members[1].gap
        return "," + (self.members[0].gap or " ") if self.has_brackets else "\n"


class ValueWriter:
    """Writes new values in a file's style: with escapes, if that is how it writes characters beyond ASCII."""

    def __init__(self, file: EncodedText) -> None:
        self._file = file
        self._uses_escapes = file.text.isascii() and bool(_ESCAPE_BEYOND_ASCII.search(file.text))

    def to_json(self, value: Any) -> str:
        text = json_line(value, ascii_only=self._uses_escapes)
        return text if self._file.can_hold(text) else json_line(value, ascii_only=True)


def values_for_copy(table: Table, original: Mapping[str, Any], cells: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The columns and values that turn a copy of a record into a new row: its cells, and null in the other fields."""
    for column in table.frame:
        if column in cells or table.field_path(column)[0] in original:
            yield column, cells.get(column)
