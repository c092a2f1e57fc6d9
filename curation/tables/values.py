"""Convert between a source's values and JSON or text, without changing how a number is written."""

import hashlib
import json
import math
import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import pandas as pd

HASH_PREFIX = "sha256:"
"""A binary value is shown as this, followed by its hash."""
# Control characters, line breaks at which some readers would cut a record, marks of direction, and surrogates.
_NEEDS_ESCAPE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class NumberLiteral:
    """A JSON number that Python would write differently, such as `1.10` or `1e400`."""

    text: str

    def __float__(self) -> float:
        return float(self.text)


def exact_float(text: str) -> float | NumberLiteral:
    return float(text) if repr(float(text)) == text else NumberLiteral(text)


def exact_int(text: str) -> int | NumberLiteral:
    return NumberLiteral(text) if text == "-0" else int(text)


def _exact_json(text: str) -> Any:
    """Parse JSON so that every number keeps the way in which it was written."""
    return json.loads(text, parse_float=exact_float, parse_int=exact_int)


def json_compatible(value: Any) -> Any:
    """Convert a value that JSON has no type for. A date becomes ISO text, and bytes become their hash."""
    if isinstance(value, NumberLiteral):
        return json.loads(value.text)
    if isinstance(value, bytes):
        return HASH_PREFIX + hashlib.sha256(value).hexdigest()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


to_json = json.JSONEncoder(ensure_ascii=False, default=json_compatible).encode


def holds_bytes(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(holds_bytes, value.values()))
    if isinstance(value, list | tuple):
        return any(map(holds_bytes, value))
    return isinstance(value, bytes)


class _HoldsLiteral(Exception):
    """Raised inside the standard encoder, which cannot write a `NumberLiteral`, so that `json_line` takes over."""


def _json_compatible_unless_literal(value: Any) -> Any:
    if isinstance(value, NumberLiteral):
        raise _HoldsLiteral
    return json_compatible(value)


_ENCODERS = {
    ascii_only: json.JSONEncoder(ensure_ascii=ascii_only, default=_json_compatible_unless_literal).encode
    for ascii_only in (False, True)
}


def json_line(value: Any, ascii_only: bool = False) -> str:
    """Write a value as one line of JSON, with number literals as they were read."""
    if isinstance(value, NumberLiteral):
        return value.text
    try:
        return escaped_json(_ENCODERS[ascii_only](value))
    except _HoldsLiteral:
        if isinstance(value, dict):
            members = (f"{json_line(key, ascii_only)}: {json_line(item, ascii_only)}" for key, item in value.items())
            return "{" + ", ".join(members) + "}"
        return "[" + ", ".join(json_line(item, ascii_only) for item in value) + "]"


def escaped_json(text: str) -> str:
    """Return JSON with control characters, Unicode line breaks and lone surrogates as escapes."""
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def cell_text(value: Any) -> str | None:
    """Return a value as a cell of a CSV file: text as it is, and anything else as JSON."""
    if value is not None and not isinstance(value, str | int | float | list | dict | tuple | NumberLiteral):
        value = json_compatible(value)
    return value if value is None or isinstance(value, str) else json_line(value)


def has_surrogate(text: str) -> bool:
    """True if the text holds half of a surrogate pair, which has no form in UTF-8."""
    return not text.isascii() and bool(_SURROGATE.search(text))


def text_or_json(value: Any) -> str | None:
    """Return a value for a column of mixed types: as JSON, but a string as itself unless it would read as JSON."""
    if isinstance(value, str) and (from_text_or_json(value) is not value or has_surrogate(value)):
        return json_line(value)
    return cell_text(value)


def from_text_or_json(text: str | None) -> Any:
    """Undo `text_or_json`: parse the text if it is JSON, and otherwise return it as it is."""
    try:
        return None if text is None else _exact_json(text)
    except (ValueError, RecursionError):
        return text


def with_plain_numbers(value: Any) -> Any:
    """The value with Python's numbers in place of JSON's literals."""
    if isinstance(value, dict):
        return {key: with_plain_numbers(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(with_plain_numbers, value))
    return float(value) if isinstance(value, NumberLiteral) else value


def date_like(text: str, example: date) -> date:
    """Read ISO 8601 as a day, or as a time in the zone of `example` if that is a time. Raises `ValueError`."""
    if not isinstance(example, datetime):
        return date.fromisoformat(text)
    datetime.fromisoformat(text)  # pandas would guess at other forms, but only pandas keeps nanoseconds
    time = pd.Timestamp(text)
    if time.tzinfo and not example.tzinfo:
        raise ValueError("Only one of the two times has a zone.")
    return time.tz_convert(example.tzinfo) if time.tzinfo else time.tz_localize(example.tzinfo)


def edited_value(text: str, old: Any) -> Any:
    """Return the number, boolean, list or object that an edit's text spells, or else the text.

    Inside a list or an object, whatever the edit left alone is taken from `old`, so that it loses no digit or byte.
    """
    value = from_text_or_json(text)
    is_nan = isinstance(value, float) and math.isnan(value)
    if value is None or isinstance(value, str) or is_nan:
        return text
    return _keeping_old_values(value, old) if isinstance(value, list | dict) else value


def _keeping_old_values(new: Any, old: Any) -> Any:
    """Return `new`, with the value from `old` wherever the two read the same as text."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: _keeping_old_values(item, old[key]) if key in old else item for key, item in new.items()}
    if isinstance(new, list) and isinstance(old, list | tuple) and len(new) == len(old):
        items = map(_keeping_old_values, new, old)
        return tuple(items) if isinstance(old, tuple) else list(items)
    return old if json_line(new) == escaped_json(to_json(old)) else new
