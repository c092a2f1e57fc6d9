"""The ways in which `data/` holds a column differently from the source, and the notes that say so.

The notes are stored in the manifest, so rewording one gives every dataset that has it a new version.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from curation.release.content import TableToRelease
from curation.tables import Table, texts
from curation.text.choices import printed_choices

CHOICES_BECOME_LISTS = "The source printed these choices as text. In data/ they are real lists."
CHOICES_STAY_TEXT = "These choices stay text in data/, since not every cell can be read as a list without a change."
NO_SINGLE_TYPE = (
    "No one Parquet type holds these values exactly, so Parquet has them as text: a cell that reads as JSON is that "
    "JSON value, and any other cell is a string. JSON Lines has the values themselves."
)
STAYS_TEXT = "This column stays text, since not every cell would be written the same way again as a typed value."
SHARED_TYPE = "The DataFrames have different dtypes in this column. In data/ it has one type that holds them all."
BINARY_IS_HASHED = "Only Parquet holds these binary values. CSV and JSON Lines have the SHA-256 of each."


def printed_choice_columns(tables: Sequence[TableToRelease]) -> dict[str, bool]:
    """Find the columns that print choices as text, such as "['a', 'b']".

    Each maps to True if all its cells, in all the tables, can be read as lists.
    """
    can_become_lists = {}
    for column in {column for table in tables for column in table.spec.with_role("choices")}:
        cells = {cell for table in tables for cell in _text_cells(table.text_view, column)}
        if cells:
            can_become_lists[column] = all(printed_choices(cell) is not None for cell in cells)
    return can_become_lists


def _text_cells(table: Table, column: str) -> set[Any]:
    """The distinct cells of a top-level column that are strings in the source."""
    if column not in table.frame or column in table.nested:
        return set()
    cells = table.frame[column]
    if column in table.native:
        cells = cells[~table.native[column]]
    distinct_cells = set(texts(cells.dropna()))
    # In CSV an empty cell is a null. In a format that has nulls it is a string, and cannot be read as a list.
    return distinct_cells if table.typed else distinct_cells - {""}


def as_choice_list(value: Any) -> Any:
    """Read printed choices as a list. Any value that is not a string is returned as it is."""
    return printed_choices(value) if isinstance(value, str) else value


def conversion_notes(table: Table, choice_columns: Mapping[str, bool]) -> dict[str, str]:
    """The notes, by column, that do not depend on the types. `choice_columns` is from `printed_choice_columns`."""
    notes = {column: f"The source calls this column {old!r}." for column, old in table.names_as_read.items()}
    for column in table.frame:
        if column in choice_columns:
            notes[column] = CHOICES_BECOME_LISTS if choice_columns[column] else CHOICES_STAY_TEXT
    return notes | {column: BINARY_IS_HASHED for column in table.frame if column in table.opaque}
