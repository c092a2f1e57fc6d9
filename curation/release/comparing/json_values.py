"""Compare two JSON texts value by value, with every number as it is written."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from curation.release.comparing.expected import Expected, Mismatch
from curation.tables.patching import Place

Position = tuple[int | None, ...]


@dataclass(frozen=True)
class _Number:
    text: str


@dataclass(frozen=True)
class _Object:
    """An object's members in order, repeated keys included."""

    members: list[tuple[str, Any]]


_DECODER = json.JSONDecoder(
    object_pairs_hook=_Object, parse_float=_Number, parse_int=_Number, parse_constant=_Number, strict=False
)
_BLANKS = re.compile(r"\s*")


def parse(text: str) -> Any:
    return _DECODER.decode(text.strip().lstrip("\ufeff"))


def _values_in_a_row(text: str) -> list[Any]:
    values, at = [], 0
    while (blanks := _BLANKS.match(text, at)) and blanks.end() < len(text):
        value, at = _DECODER.raw_decode(text, blanks.end())
        values.append(value)
    return values


def ordinary(value: Any) -> Any:
    """The value as `json.loads` would give it. The later values of a repeated key get numbered keys."""
    if isinstance(value, _Object):
        members: dict[str, Any] = {}
        for key, item in value.members:
            names = chain([key], (f"{key}_{number}" for number in count(2)))
            members[next(name for name in names if name not in members)] = ordinary(item)
        return members
    if isinstance(value, list):
        return list(map(ordinary, value))
    return json.loads(value.text) if isinstance(value, _Number) else value


def compare_documents(old: str, new: str, places: Sequence[Place], expected: Expected) -> None:
    before, after = _values_in_a_row(old), _values_in_a_row(new)
    if len(before) == 1 and len(after) == 1:
        before, after = before[0], after[0]
    ValueComparison(places, expected).compare(before, after, ())


class ValueComparison:
    def __init__(self, places: Sequence[Place], expected: Expected) -> None:
        self.expected = expected
        self.places: dict[tuple[str, Position], list[Place]] = {}
        self.members_needed: dict[Position, int] = {}
        """For each list or object that holds a change, how many members it has if an edit added some."""
        for place in places:
            self.places.setdefault((place.operation, place.path), []).append(place)
            for depth, step in enumerate(place.path):
                if step is not None:
                    needed = step + 1 if place.operation == "set" else 0
                    self.members_needed[place.path[:depth]] = max(
                        self.members_needed.get(place.path[:depth], 0), needed
                    )

    def compare(self, old: Any, new: Any, at: Position) -> None:
        if edits := self.places.get(("set", at)):
            for place in edits:
                self.expected.check_edit(place, ordinary(old), ordinary(new))
        elif at in self.members_needed and type(old) is type(new) and isinstance(old, list | _Object):
            self._compare_members(_members(old), _members(new), at)
        elif old != new or at in self.members_needed:
            raise _unlisted(at)

    def _compare_members(self, old: list[tuple[Any, Any]], new: list[tuple[Any, Any]], at: Position) -> None:
        remaining = new[::-1]

        def following() -> tuple[Any, Any]:
            if not remaining:
                raise _unlisted(at)
            return remaining.pop()

        size = max(len(old), self.members_needed[at])
        for position in range(size + 1):
            here = (*at, position)
            for place in self.places.get(("insert", here), ()):
                self.expected.check_row([place], ordinary(following()[1]))
            if drops := self.places.get(("drop", here)):
                self.expected.check_row(drops, ordinary(old[position][1]))
            elif position < size:
                new_key, new_value = following()
                old_key, old_value = old[position] if position < len(old) else (new_key, None)
                self.compare(old_key, new_key, (*here, None))
                self.compare(old_value, new_value, here)
        if remaining:
            raise _unlisted(at)


def _members(value: list[Any] | _Object) -> list[tuple[Any, Any]]:
    return value.members if isinstance(value, _Object) else [(None, item) for item in value]


def _unlisted(at: Position) -> Mismatch:
    steps = ".".join(str(step + 1) for step in at if step is not None)
    return Mismatch(f"{f'member {steps}' if steps else 'the value'} differs from the raw file, with no ledger entry")
