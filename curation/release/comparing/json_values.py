"""Compare two JSON or JSON Lines files value by value. Numbers must be written alike, and keys be in the same order."""

import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from curation.release.comparing.expected import CopyMismatch, ExpectedChanges
from curation.release.comparing.lines import compare_lines
from curation.tables.patching import Place

Position = tuple[int | None, ...]
"""The way to a value: (2, 0) is the first member of the third member. A final None stands for that member's key."""
Member = tuple[str | None, Any]
"""A key and a value. The items of a list have no key."""


@dataclass(frozen=True)
class _NumberAsWritten:
    text: str


@dataclass(frozen=True)
class _ObjectAsWritten:
    members: list[Member]
    """In order, and with any repeated keys."""


_DECODER = json.JSONDecoder(
    object_pairs_hook=_ObjectAsWritten,  # type: ignore[arg-type]
    parse_float=_NumberAsWritten,
    parse_int=_NumberAsWritten,
    parse_constant=_NumberAsWritten,
    strict=False,
)
_NOT_BLANK = re.compile(r"\S")


def compare_json(raw: str, copy: str, places: Sequence[Place], expected: ExpectedChanges) -> None:
    """A file may hold several values one after another. They are compared as a list."""
    raw_values, copy_values = _parse_all(raw), _parse_all(copy)
    comparison = _JsonComparison(places, expected)
    if len(raw_values) == len(copy_values) == 1:
        comparison.compare(raw_values[0], copy_values[0], ())
    else:
        comparison.compare(raw_values, copy_values, ())


def compare_json_lines(raw: str, copy: str, places: Sequence[Place], expected: ExpectedChanges) -> None:
    line_end = "\r" if "\r" in raw and "\n" not in raw else "\n"
    line = re.compile(f"[^{line_end}]*{line_end}|[^{line_end}]+")
    compare_lines(line.findall(raw), line.findall(copy), places, partial(_check_json_line, expected))


def _check_json_line(
    expected: ExpectedChanges, places: list[Place], raw_lines: list[str], rest_of_copy: Iterator[str]
) -> int:
    """See `CheckRecord`."""
    if places[0].operation == "drop":
        # The ledger has a malformed line as its text, and such a line cannot be parsed.
        if expected.row_texts(places[0]) != [_trimmed(raw_lines[0])]:
            expected.check_row(places, _as_python(_parse_line(raw_lines[0])))
        return 0
    record = _parse_line(next(rest_of_copy, ""))
    if places[0].operation == "insert":
        expected.check_row(places, _as_python(record))
    else:
        _JsonComparison(places, expected).compare(_parse_line(raw_lines[0]), record, ())
    return 1


def _trimmed(line: str) -> str:
    return line.strip().lstrip("\ufeff")


def _parse_line(line: str) -> Any:
    return _DECODER.decode(_trimmed(line))


def _parse_all(text: str) -> list[Any]:
    values, end = [], 0
    while next_value := _NOT_BLANK.search(text, end):
        value, end = _DECODER.raw_decode(text, next_value.start())
        values.append(value)
    return values


def _as_python(value: Any) -> Any:
    """The value as `json.loads` would give it, except that a repeated key `q` becomes `q_2`, `q_3` and so on."""
    if isinstance(value, _NumberAsWritten):
        return json.loads(value.text)
    if isinstance(value, list):
        return [_as_python(item) for item in value]
    if not isinstance(value, _ObjectAsWritten):
        return value
    members: dict[str | None, Any] = {}
    for key, member in value.members:
        free_key, number = key, 1
        while free_key in members:
            number += 1
            free_key = f"{key}_{number}"
        members[free_key] = _as_python(member)
    return members


class _JsonComparison:
    def __init__(self, places: Sequence[Place], expected: ExpectedChanges) -> None:
        self._expected = expected
        self._places: dict[tuple[str, Position], list[Place]] = {}
        """By operation and position."""
        self._changed_containers: dict[Position, int] = {}
        """Each list or object that holds a change, with the number of members that it needs for its edited cells.

        That is more than it has in the raw file if an edit sets a key that the record lacked.
        """
        for place in places:
            self._places.setdefault((place.operation, place.path), []).append(place)
            for depth, index in enumerate(place.path):
                if index is not None:
                    container = place.path[:depth]
                    needed = index + 1 if place.operation == "set" else 0
                    self._changed_containers[container] = max(self._changed_containers.get(container, 0), needed)

    def compare(self, raw: Any, copy: Any, position: Position) -> None:
        if edits := self._places.get(("set", position)):
            for place in edits:
                self._expected.check_cell(place, _as_python(raw), _as_python(copy))
        elif position in self._changed_containers:
            if type(raw) is not type(copy) or not isinstance(raw, list | _ObjectAsWritten):
                raise _unexplained_difference(position)
            self._compare_members(_members(raw), deque(_members(copy)), position)
        elif raw != copy:
            raise _unexplained_difference(position)

    def _compare_members(self, raw: list[Member], rest_of_copy: deque[Member], container: Position) -> None:
        def next_in_copy() -> Member:
            if not rest_of_copy:
                raise _unexplained_difference(container)
            return rest_of_copy.popleft()

        size = max(len(raw), self._changed_containers[container])
        for index in range(size + 1):  # one more, since a row may be restored after the last member
            position = (*container, index)
            for place in self._places.get(("insert", position), ()):
                _, inserted = next_in_copy()
                self._expected.check_row([place], _as_python(inserted))
            if drops := self._places.get(("drop", position)):
                _, dropped = raw[index]
                self._expected.check_row(drops, _as_python(dropped))
            elif index < size:
                copy_key, copy_value = next_in_copy()
                raw_key, raw_value = raw[index] if index < len(raw) else (copy_key, None)
                self.compare(raw_key, copy_key, (*position, None))
                self.compare(raw_value, copy_value, position)
        if rest_of_copy:
            raise _unexplained_difference(container)


def _members(container: list[Any] | _ObjectAsWritten) -> list[Member]:
    if isinstance(container, _ObjectAsWritten):
        return container.members
    return [(None, item) for item in container]


def _unexplained_difference(position: Position) -> CopyMismatch:
    numbers = ".".join(str(index + 1) for index in position if index is not None)
    where = f"member {numbers}" if numbers else "the value"
    return CopyMismatch(f"{where} differs from the raw file, with no ledger entry")
