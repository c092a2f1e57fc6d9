"""Read and set a place inside a cell that holds a list or an object, such as `[2].content`."""

import json
import re
from typing import Any

from curation.errors import CurateError
from curation.tables.patching.json_text import JsonNode
from curation.tables.values import from_text_or_json, json_compatible, json_line
from curation.text.choices import parse_list
from curation.wording import count, listing

Step = int | str
_STEP = re.compile(r'\[(\d{1,9})\]|\[("(?:[^"\\\x00-\x1f]|\\["\\])*")\]|\.([^.\[\]]+)')


def steps_of(place: str) -> list[Step] | None:
    """`[2].content` gives 2 and "content". Any name can be written as `["a.b"]`. None if this is no place."""
    matches = list(_STEP.finditer(place))
    if "".join(match[0] for match in matches) != place:
        return None
    return [int(match[1]) if match[1] else json.loads(match[2]) if match[2] else match[3] for match in matches]


def place_of(steps: list[Step]) -> str:
    """Undo `steps_of`."""
    return "".join(
        f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{json_line(step)}]" for step in steps
    )


def is_within(place: str, outer: str) -> bool:
    """True if setting `outer` also replaces `place`. An empty place is the whole cell."""
    outer_steps = steps_of(outer) or []
    return (steps_of(place) or [])[: len(outer_steps)] == outer_steps


def value_at_place(cell: str | None, place: str) -> Any:
    """The value at a place. Raises a `CurateError` if the cell has no such place."""
    return _follow(parse_list(cell or ""), steps_of(place) or [])


def with_place_set(cell: str | None, place: str, text: str | None) -> str:
    """Return the cell with a new value at a place. In JSON, everything else stays written as it was.

    The value is text if one of `values_like` is. Otherwise a text such as `3` or `true` is read as JSON.
    """
    whole, steps = parse_list(cell or ""), steps_of(place) or []
    new = text if any(isinstance(value, str) for value in values_like(cell, place)) else from_text_or_json(text)
    if cell and isinstance(from_text_or_json(cell), list | dict):
        document = JsonNode.of_whole_text(cell)
        document.members[0].find(steps).replacement = json_line(new)
        return document.written()
    _follow(whole, steps[:-1])[steps[-1]] = json.loads(json.dumps(new, default=json_compatible))
    return repr(whole)


def values_like(cell: str | None, place: str) -> list[Any]:
    """The values that show a place's type: its own, or for a null those of the cell's other fields of that name."""
    if (own := value_at_place(cell, place)) is not None:
        return [own]
    return [value for other, value in inner_places(cell) if fields_in(other) == fields_in(place) and value is not None]


def fields_in(place: str) -> tuple[str, ...]:
    """A place without its positions in lists: `[2].content` gives ("content",)."""
    return tuple(step for step in steps_of(place) or [] if isinstance(step, str))


def inner_places(cell: str | None) -> list[tuple[str, Any]]:
    """Each place in a cell that holds no further ones, with its value. Empty for a cell that is no list or object."""
    places, unvisited = [], _members([], parse_list(cell or ""))[::-1]
    while unvisited:
        steps, value = unvisited.pop()
        if members := _members(steps, value):
            unvisited += members[::-1]
        else:
            places.append((place_of(steps), value))
    return places


def _members(steps: list[Step], value: Any) -> list[tuple[list[Step], Any]]:
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [([*steps, step], member) for step, member in members]


def _follow(value: Any, steps: list[Step]) -> Any:
    for depth, step in enumerate(steps):
        if isinstance(value, dict):
            exists, holds = step in value, f"has the fields {listing(list(value), 8)}"
        elif isinstance(value, list):
            exists = isinstance(step, int) and step < len(value)
            holds = f"has {count(len(value), 'entry', 'entries')}, counted from 0"
        else:
            exists, holds = False, "is neither a list nor an object"
        if not exists:
            outer = place_of(steps[:depth]) or "the cell"
            raise CurateError(f"There is no {place_of(steps[: depth + 1])} in this cell: {outer} {holds}.")
        value = value[step]
    return value
