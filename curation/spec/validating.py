"""Run a table's pandera schema on cells that were read as text.

Numbers and booleans are parsed here first. If pandera coerced the text itself, one cell that does not parse would
leave the whole column as text, and the checks on its other cells could not run.
"""

from typing import Any

import pandas as pd

from curation.spec.constraints import (
    TYPE_PATTERNS,
    Constraint,
    Failures,
    constraints,
    on_columns,
    parse_numbers,
    prepared_text,
)
from curation.spec.model import Column, TableSpec
from curation.spec.to_pandera import (
    NUMERIC_DTYPES,
    builtin_check,
    dtype_of,
    import_pandera,
    is_text,
    pandera_schema,
    suits_dtype,
    text_dtype,
    typed_value,
)
from curation.text.cells import contains, matches, only_digits

_KIND_BY_CHECK = {
    "not_nullable": "null",
    "isin": "values",
    "str_matches": "pattern",
    "greater_than_or_equal_to": "min",
    "less_than_or_equal_to": "max",
}
# Missing columns and repeated values are judged on the whole table, of which pandera sees one part at a time.
_REPORTED_BY_OTHER_RULES = ("column_in_dataframe", "field_uniqueness", "multiple_fields_uniqueness")


def run_pandera(frame: pd.DataFrame, spec: TableSpec) -> Failures:
    """Return every failure of a schema's constraints in a frame of text, in the order of `constraints`."""
    text = prepared_text(frame, spec)
    parsed = pd.DataFrame({name: _parsed(text[name], spec.columns[name]) for name in text}, text.index, copy=False)
    schema_failures = _validate(pandera_schema(spec), parsed)
    failures = {}
    for constraint in on_columns(constraints(spec), frame):
        name = constraint.column
        rows = schema_failures.get((name, constraint.kind), [])
        if rows:
            rows = _without_parsing_artefacts(constraint, text[name].loc[rows])
        rows += _failures_in_text(constraint, spec.columns[name], text[name], parsed[name])
        if rows:
            failures[constraint] = sorted(rows)
    return failures


def _parsed(text: pd.Series, column: Column) -> pd.Series:
    """Convert a column to its dtype, with a null for each cell that does not parse."""
    dtype = dtype_of(column)
    if dtype in NUMERIC_DTYPES:
        return parse_numbers(text, as_integers=dtype == "Int64")
    if dtype == "boolean":
        return (text.str.lower() == "true").astype(dtype).where(matches(text, TYPE_PATTERNS["boolean"]))
    return text


def _validate(schema: Any, parsed: pd.DataFrame) -> dict[tuple[str, str], list[int]]:
    """Return the rows that pandera fails, by column and kind of constraint."""
    for name, dtype in parsed.dtypes.items():
        # An integer column that holds 1.5 or 10**20 cannot be coerced, but its other checks must still run.
        if dtype == "Float64":
            schema.columns[name].dtype = dtype
    try:
        schema.validate(parsed.copy(deep=False), lazy=True, inplace=True)
    except import_pandera().errors.SchemaErrors as errors:
        return _failed_rows(errors.schema_errors)
    return {}


def _failed_rows(errors: list[Any]) -> dict[tuple[str, str], list[int]]:
    rows = {}
    for error in errors:
        check = getattr(error.check, "name", error.check)
        if check in _REPORTED_BY_OTHER_RULES:
            continue
        if check not in _KIND_BY_CHECK or not isinstance(error.failure_cases, pd.DataFrame):
            raise RuntimeError(f"pandera could not check the column {error.schema.name}: {error}")
        rows[error.schema.name, _KIND_BY_CHECK[check]] = error.failure_cases["index"].tolist()
    return rows


def _without_parsing_artefacts(constraint: Constraint, failed_text: pd.Series) -> list[int]:
    """Return the rows that pandera failed, without those that fail only because of how they were parsed."""
    if constraint.kind == "null":
        # A cell that did not parse is null to pandera, but it is not empty.
        failed_text = failed_text[failed_text.isna()]
    elif constraint.kind == "values":
        # Float64 rounds an integer of more than 15 digits.
        failed_text = failed_text[~failed_text.isin(constraint.argument)]
    return failed_text.index.tolist()


def _failures_in_text(constraint: Constraint, column: Column, text: pd.Series, parsed: pd.Series) -> list[int]:
    """Return the rows that fail a constraint in a way that the parsed column does not show."""
    dtype = dtype_of(column)
    if constraint.kind == "type":
        if dtype in NUMERIC_DTYPES and only_digits(text):
            return []
        fails = text.notna() & ~contains(text, constraint.argument)
    elif constraint.kind == "values" and not is_text(dtype):
        # The cell does not parse, or it writes an allowed value in another way, such as "01" for 1.
        allowed = [typed_value(value, dtype) for value in constraint.argument]
        fails = text.notna() & ~text.isin(constraint.argument) & (parsed.isna() | parsed.isin(allowed))
    elif not suits_dtype(constraint, dtype):
        fails = ~_passes_in_other_dtype(constraint, column, text)
    else:
        return []
    return fails.index[fails.to_numpy(bool)].tolist()


def _passes_in_other_dtype(constraint: Constraint, column: Column, text: pd.Series) -> pd.Series:
    """Check a pattern on the text of a numeric column, or a bound on the numbers in a column of text."""
    if constraint.kind == "pattern":
        dtype = text_dtype(column.pattern)
        cells = text.astype(dtype)
    else:
        dtype, cells = "Float64", parse_numbers(text)
    return builtin_check(constraint, dtype)(cells).check_output.astype(bool)
