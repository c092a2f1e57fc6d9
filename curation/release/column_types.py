"""Choose Arrow types for values from text files and sheets. A type is used only if every value comes back from it."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa

from curation.tables.values import NumberLiteral, has_surrogate

# Parquet's readers give up on deeper nesting: pyarrow at 50 lists, and others sooner.
_DEEPEST = 16
_LARGEST_EXACT_FLOAT = 2**53
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_SIMPLE_TYPES = {bool: pa.bool_(), date: pa.date32(), time: pa.time64("us"), timedelta: pa.duration("us")}


def text_parser(cells: Sequence[str], declared: str) -> Callable[[str], Any] | None:
    """The function that gives these texts their declared type, if each is then written as the same text."""
    if declared == "boolean" and set(cells) <= {"true", "false"}:
        return lambda cell: cell == "true"
    if declared in ("integer", "number") and all(map(_INTEGER.fullmatch, cells)):
        return int
    return float if declared == "number" and all(map(_is_float_text, cells)) else None


def _is_float_text(cell: str) -> bool:
    try:
        return repr(float(cell)) == cell and math.isfinite(float(cell))
    except ValueError:
        return False


def arrow_type(values: Sequence[Any], depth: int = 0) -> pa.DataType | None:
    """The one type that holds all these values as they are, or None if there is none."""
    values = [value for value in values if value is not None]
    kinds = set(map(type, values))
    if depth > _DEEPEST:
        return None
    if kinds <= {str}:
        return None if any(map(has_surrogate, values)) else pa.string()
    if kinds == {int}:
        low, high = min(values), max(values)
        return pa.int64() if -(2**63) <= low <= high < 2**63 else pa.uint64() if 0 <= low <= high < 2**64 else None
    if kinds <= {int, float, NumberLiteral}:
        return pa.float64() if all(map(_fits_a_float, values)) else None
    if kinds == {list}:
        inner = arrow_type([item for value in values for item in value], depth + 1)
        return None if inner is None else pa.list_(inner)
    if kinds == {dict}:
        return _struct_type(values, depth)
    if datetime in kinds and kinds <= {date, datetime}:
        return pa.timestamp("us")
    return _SIMPLE_TYPES.get(kinds.pop()) if len(kinds) == 1 else None


def _fits_a_float(number: int | float | NumberLiteral) -> bool:
    if isinstance(number, NumberLiteral):
        with suppress(ArithmeticError):
            return Decimal(repr(float(number))) == Decimal(number.text)
        return False
    return isinstance(number, float) or abs(number) <= _LARGEST_EXACT_FLOAT


def _struct_type(objects: Sequence[dict[str, Any]], depth: int) -> pa.DataType | None:
    """Arrow would add null fields to objects of differing forms, and Parquet cannot hold an empty one."""
    names = objects[0].keys()
    if not names or any(map(has_surrogate, names)) or any(value.keys() != names for value in objects):
        return None
    fields = {name: arrow_type([value[name] for value in objects], depth + 1) for name in names}
    return None if any(kind is None for kind in fields.values()) else pa.struct(fields)


def for_arrow(value: Any, kind: pa.DataType) -> Any:
    """The value as pyarrow takes it for a type that `arrow_type` chose."""
    if value is None:
        return None
    if isinstance(value, list):
        return [for_arrow(item, kind.value_type) for item in value]
    if isinstance(value, dict):
        return {name: for_arrow(item, kind.field(name).type) for name, item in value.items()}
    if type(value) is date and pa.types.is_timestamp(kind):
        return datetime.combine(value, time())
    return float(value) if isinstance(value, NumberLiteral) else value
