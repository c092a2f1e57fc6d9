"""A schema's constraints on cells, in the one form that every engine and export is built from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any, Literal

import pandas as pd
import pyarrow as pa

from curation.spec.model import Column, TableSpec
from curation.text import cells as look

_LOADING = Lock()
_TYPES = {"integer": look.INTEGER, "number": look.NUMBER, "boolean": r"[Tt]rue|TRUE|[Ff]alse|FALSE"}


@dataclass(frozen=True)
class Constraint:
    column: str
    kind: Literal["null", "type", "values", "pattern", "min", "max"]
    argument: Any = None

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.column}"


def constraints(spec: TableSpec) -> list[Constraint]:
    """Of an inferred schema only completeness is checked here; its types and values are guesses."""
    found = []
    for name, column in spec.columns.items():
        if not column.nullable:
            found.append(Constraint(name, "null"))
        if spec.inferred:
            continue
        if column.values:
            found.append(Constraint(name, "values", list(column.values)))
        elif column.type in _TYPES:
            found.append(Constraint(name, "type", f"^(?:{_TYPES[column.type]})$"))
        if column.pattern:
            found.append(Constraint(name, "pattern", _anchored(column.pattern)))
        found += [
            Constraint(name, kind, limit) for kind in ("min", "max") if (limit := getattr(column, kind)) is not None
        ]
    return found


def _anchored(pattern: str) -> str:
    """The pattern for a whole cell. Flags such as `(?i)` must stand first, so they move in front of the anchor."""
    flags = re.match(r"(?:\(\?[aiLmsux]+\))*", pattern)
    start = flags.end() if flags else 0
    return f"{pattern[:start]}^(?:{pattern[start:]})$"


def comparable(cells: pd.Series, column: Column) -> pd.Series:
    """Cells as constraints see them: blanks are nulls, and `1.0` is the integer that `type-drift` says it is."""
    blank = look.is_blank(cells)
    cells = cells.mask(blank) if blank.any() else cells
    if column.type == "integer":
        return look.whole_numbers(cells)
    return cells.str.strip() if column.type in ("number", "boolean") else cells


def constrained(frame: pd.DataFrame, spec: TableSpec) -> tuple[pd.DataFrame, list[Constraint]]:
    """The constraints on columns that the frame has, and those columns as they see them."""
    wanted = [constraint for constraint in constraints(spec) if constraint.column in frame]
    names = dict.fromkeys(constraint.column for constraint in wanted)
    return pd.DataFrame({name: comparable(frame[name], spec.columns[name]) for name in names}, copy=False), wanted


def as_numbers(cells: pd.Series) -> pd.Series:
    """What is not a number is null here; the type's constraint reports it."""
    numbers = cells if look.only_digits(cells) else cells.where(look.matches(cells, look.NUMBER))
    return pd.Series(
        pa.array(numbers, pa.large_string()).cast(pa.float64()).to_numpy(zero_copy_only=False), cells.index
    )


def _pandera() -> Any:
    """It registers its back ends on first use, which two threads must not do at once."""
    with _LOADING:
        return _loaded()


@cache
def _loaded() -> Any:
    import pandera.pandas as pandera

    pandera.DataFrameSchema({"a": pandera.Column(checks=pandera.Check(pd.notna))}).validate(pd.DataFrame({"a": [1]}))
    return pandera


def pandera_check(constraint: Constraint) -> Any:
    argument = constraint.argument
    tests = {
        "null": lambda cells: cells.notna(),
        "values": lambda cells: cells.isin(argument) | cells.isna(),
        "type": lambda cells: _fits(cells, argument),
        "pattern": lambda cells: _fits(cells, argument),
        "min": lambda cells: ~(as_numbers(cells) < argument),
        "max": lambda cells: ~(as_numbers(cells) > argument),
    }
    return _pandera().Check(tests[constraint.kind], error=constraint.name, ignore_na=False)


def _fits(cells: pd.Series, pattern: str) -> pd.Series:
    # RE2 is fast, but has no look-around, and its \w and \b know ASCII alone.
    if not re.search(r"\\[wWbBsS1-9Z]|\(\?<?[=!]", pattern):
        with suppress(pa.ArrowInvalid):  # it also lacks some of Python's notation, such as \u0400
            return look.contains(cells, pattern) | cells.isna()
    compiled = re.compile(pattern)
    return cells.map(lambda cell: bool(compiled.search(cell)), na_action="ignore").fillna(True).astype(bool)


def run_pandera(frame: pd.DataFrame, wanted: list[Constraint]) -> dict[str, list[int]]:
    """The rows that fail each constraint, by its name. Every failure is collected."""
    pandera = _pandera()
    checks: dict[str, list[Any]] = {}
    for constraint in wanted:
        checks.setdefault(constraint.column, []).append(pandera_check(constraint))
    schema = pandera.DataFrameSchema({name: pandera.Column(checks=own, nullable=True) for name, own in checks.items()})
    try:
        schema.validate(frame, lazy=True, inplace=True)
    except pandera.errors.SchemaErrors as errors:
        failed = ((error.check.error, error.check_output) for error in errors.schema_errors)
        return {name: passed.index[~passed.to_numpy(bool)].tolist() for name, passed in failed}
    return {}
