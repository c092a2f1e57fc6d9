"""Where a change was made in a file, or why it could not be."""

from dataclasses import dataclass
from typing import Any, Literal

from curation.errors import CurateError
from curation.tables.table import Table


@dataclass(frozen=True, slots=True)
class Place:
    """A change's place in the raw file, in terms that need no reader of ours."""

    operation: Literal["set", "insert", "drop"]
    file: str
    row: int
    """The row's id in `Changes`."""
    column: str | None = None
    lines: tuple[int, int] = (0, 0)
    """In a file of lines: the record's first line and the one after its last, from 0. An insert spans none."""
    path: tuple[Any, ...] = ()
    """The way to the value: the span of its fields, positions in JSON, a sheet with a row and a column, or names."""
    is_index: bool = False
    """True for a row's label in an index that is no column of the table."""


def unwritable(table: Table, row: int, column: str | None, cause: str) -> CurateError:
    place = ", ".join(filter(None, [table.file, f"row {row}" if row > 0 else "a restored row", column]))
    return CurateError(f"{place}: the edit cannot be written in the source's format: {cause}")
