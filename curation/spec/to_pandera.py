"""Build the pandera schema of a table. The audit runs the same schema that the export writes."""

import re
from functools import cache
from threading import Lock
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.spec.constraints import TYPE_PATTERNS, Constraint, column_constraints
from curation.spec.export import column_description
from curation.spec.model import Column, TableSpec

NUMERIC_DTYPES = ("Int64", "Float64")
_DTYPES = {"integer": "Int64", "number": "Float64", "boolean": "boolean"}
_ARROW_TEXT = "string"
_PYTHON_TEXT = "string[python]"
# RE2 accepts these, but not with Python's meaning: its \w, \b and \s know only ASCII.
_MEANS_MORE_IN_PYTHON = re.compile(r"\\[wWbBsS1-9]")
_IMPORTING = Lock()


def import_pandera() -> Any:
    """Import pandera and register its back ends, which two threads must not do at once."""
    with _IMPORTING:
        return _imported_and_registered()


@cache
def _imported_and_registered() -> Any:
    import pandera.pandas as pandera

    # pandera registers its back ends during the first validation.
    pandera.DataFrameSchema({"a": pandera.Column(checks=pandera.Check.ge(0))}).validate(pd.DataFrame({"a": [1]}))
    return pandera


def pandera_schema(spec: TableSpec, name: str | None = None) -> Any:
    """Return the `DataFrameSchema` of a declared or inferred table. It coerces each column to its dtype."""
    pandera, unique_columns = import_pandera(), spec.unique_columns()
    columns = {
        column_name: pandera.Column(
            dtype_of(column),
            _column_checks(column_name, column),
            nullable=column.nullable,
            unique=column_name in unique_columns,
            required=column.required,
            coerce=True,
            description=column_description(column_name, column),
        )
        for column_name, column in spec.columns.items()
    }
    combinations = [names for names in spec.unique_combinations() if len(names) > 1]
    return pandera.DataFrameSchema(columns, unique=combinations or None, name=name)


def _column_checks(name: str, column: Column) -> list[Any]:
    """Return a column's checks. "null" and "type" need none, since `nullable` and the dtype express them."""
    dtype = dtype_of(column)
    return [
        builtin_check(constraint, dtype)
        for constraint in column_constraints(name, column)
        if constraint.kind not in ("null", "type") and suits_dtype(constraint, dtype)
    ]


def dtype_of(column: Column) -> str:
    """Return the pandas dtype of a column. It is text if an allowed value is not of the type, as in 0, 1, "unsure"."""
    type_pattern = TYPE_PATTERNS.get(column.type)
    if type_pattern and all(re.fullmatch(type_pattern, value, re.ASCII) for value in column.values):
        return _DTYPES[column.type]
    return text_dtype(column.pattern)


def is_text(dtype: str) -> bool:
    return dtype in (_ARROW_TEXT, _PYTHON_TEXT)


@cache
def text_dtype(pattern: str) -> str:
    """Return the dtype for text that must match a pattern. Arrow's RE2 is faster, but some patterns need `re`."""
    if _MEANS_MORE_IN_PYTHON.search(pattern):
        return _PYTHON_TEXT
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid:  # RE2 has no look-around, and lacks notation such as \u0400
        return _PYTHON_TEXT
    return _ARROW_TEXT


def suits_dtype(constraint: Constraint, dtype: str) -> bool:
    """False for a pattern on a column that is not text, and for a bound on one that is not numeric."""
    if constraint.kind == "pattern":
        return is_text(dtype)
    if constraint.kind in ("min", "max"):
        return dtype in NUMERIC_DTYPES
    return True


def builtin_check(constraint: Constraint, dtype: str) -> Any:
    """Return pandera's check for allowed values, a pattern or a bound, on a column of this dtype."""
    checks, argument = import_pandera().Check, constraint.argument
    if constraint.kind == "values":
        return checks.isin([typed_value(value, dtype) for value in argument])
    if constraint.kind == "pattern":
        return checks.str_matches(argument)
    return checks.ge(argument) if constraint.kind == "min" else checks.le(argument)


def typed_value(text: str, dtype: str) -> str | int | float | bool:
    """Convert one of a column's allowed values to its dtype."""
    if dtype == "Int64":
        return int(text.partition(".")[0])
    if dtype == "Float64":
        return float(text)
    if dtype == "boolean":
        return text.lower() == "true"
    return text
