"""Tell whether a typed value from a file is the one that the ledger has as text."""

import hashlib
import json
import math
from datetime import date, datetime
from typing import Any


def matches_text(value: Any, text: str | None) -> bool:
    """The ledger has a string as itself, a time in ISO form, bytes as their hash, and anything else as JSON."""
    if text is None or value is None or value == "":
        is_nan = value != value
        return not text and (value in (None, "") or is_nan)
    if _as_json_value(value) == text:
        return True
    try:
        if isinstance(value, date):
            return datetime.fromisoformat(text) == datetime.fromisoformat(value.isoformat())
        parsed = json.loads(text)
        if _same_json(_as_json_value(value), parsed):
            return True
        # This is for numbers of other types, such as `Decimal`.
        return not isinstance(value, str | dict | list) and float(value) == parsed
    except (ValueError, TypeError, OverflowError):
        return False


def _as_json_value(value: Any) -> Any:
    """Replace what JSON cannot hold by the string that the ledger has for it."""
    if isinstance(value, dict):
        return {key: _as_json_value(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json_value(item) for item in value]
    if isinstance(value, bytes):
        return f"sha256:{hashlib.sha256(value).hexdigest()}"
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if value is None or isinstance(value, int | float):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _same_json(in_file: Any, in_ledger: Any) -> bool:
    """Like `==`, except that NaN equals NaN, `true` does not equal 1, and a missing member equals null."""
    if isinstance(in_file, dict) and isinstance(in_ledger, dict):
        # Arrow gives an object every member of its column, and those that it lacks are null.
        return all(_same_json(in_file.get(key), in_ledger.get(key)) for key in in_file | in_ledger)
    if isinstance(in_file, list) and isinstance(in_ledger, list):
        return len(in_file) == len(in_ledger) and all(map(_same_json, in_file, in_ledger))
    if isinstance(in_file, float) and isinstance(in_ledger, float) and math.isnan(in_file):
        return math.isnan(in_ledger)
    return bool(in_file == _as_json_value(in_ledger)) and isinstance(in_file, bool) == isinstance(in_ledger, bool)
