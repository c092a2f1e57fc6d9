"""Choose Arrow types for values from text files and sheets. A type is used only if it holds every value exactly."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa

from curation.tables.values import NumberLiteral, has_surrogate

# Parquet's readers give up on deep nesting: pyarrow at 50 lists, and others sooner. The margin is by judgement.
_MAX_DEPTH = 16
_LARGEST_EXACT_FLOAT = 2**53
# Up to 18 digits always fit in 64 bits. Leading zeros and a plus sign would be lost, and so do not match.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_SIMPLE_TYPES = {bool: pa.bool_(), date: pa.date32(), time: pa.time64("us"), timedelta: pa.duration("us")}


def lossless_parser(cells: Sequence[str], declared_type: str) -> Callable[[str], Any] | None:
    """Return a function that parses the cells as their declared type, or None if that would change one.

    For example, "7" can become an integer, but "007" would be written back as "7".
    """
    if declared_type == "boolean" and set(cells) <= {"true", "false"}:
        return lambda cell: cell == "true"
    if declared_type in ("integer", "number") and all(map(_INTEGER.fullmatch, cells)):
        return int
    if declared_type == "number" and all(map(_survives_as_float, cells)):
        return float
    return None


def _survives_as_float(cell: str) -> bool:
    try:
        return repr(float(cell)) == cell and math.isfinite(float(cell))
    except ValueError:
        return False


def arrow_type(values: Sequence[Any], depth: int = 0) -> pa.DataType | None:
    """Return the one type that holds all these values exactly, or None if there is none."""
    if depth > _MAX_DEPTH:
        return None
    values = [value for value in values if value is not None]
    python_types = set(map(type, values))
    if python_types <= {str}:
        return None if any(map(has_surrogate, values)) else pa.string()
    if python_types == {int}:
        return _integer_type(min(values), max(values))
    if python_types <= {int, float, NumberLiteral}:
        return pa.float64() if all(map(_fits_a_float, values)) else None
    if python_types == {list}:
        item_type = arrow_type([item for value in values for item in value], depth + 1)
        return None if item_type is None else pa.list_(item_type)
    if python_types == {dict}:
        return _struct_type(values, depth)
    if datetime in python_types and python_types <= {date, datetime}:
        return pa.timestamp("us")
    return _SIMPLE_TYPES.get(python_types.pop()) if len(python_types) == 1 else None


def _integer_type(smallest: int, largest: int) -> pa.DataType | None:
    if smallest >= -(2**63) and largest < 2**63:
        return pa.int64()
    if smallest >= 0 and largest < 2**64:
        return pa.uint64()
    return None


def _fits_a_float(number: int | float | NumberLiteral) -> bool:
    if not isinstance(number, NumberLiteral):
        return isinstance(number, float) or abs(number) <= _LARGEST_EXACT_FLOAT
    try:
        return Decimal(repr(float(number))) == Decimal(number.text)
    except ArithmeticError:
        return False


def _struct_type(objects: Sequence[dict[str, Any]], depth: int) -> pa.DataType | None:
    """All objects must have the same keys, or Arrow would add nulls. Parquet cannot hold an object without keys."""
    keys = objects[0].keys()
    if not keys or any(map(has_surrogate, keys)) or any(value.keys() != keys for value in objects):
        return None
    member_types = {key: arrow_type([value[key] for value in objects], depth + 1) for key in keys}
    if any(member_type is None for member_type in member_types.values()):
        return None
    return pa.struct(member_types)


def for_arrow(value: Any, data_type: pa.DataType) -> Any:
    """Convert a value to what pyarrow accepts for a type that `arrow_type` chose."""
    if value is None:
        return None
    if isinstance(value, list):
        return [for_arrow(item, data_type.value_type) for item in value]
    if isinstance(value, dict):
        return {key: for_arrow(member, data_type.field(key).type) for key, member in value.items()}
    if type(value) is date and pa.types.is_timestamp(data_type):
        return datetime.combine(value, time())
    return float(value) if isinstance(value, NumberLiteral) else value
