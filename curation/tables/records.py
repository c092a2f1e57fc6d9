"""Turn Python records and DataFrames into tables of text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.tables import limits
from curation.tables.table import TEXT, Table, column_names, text_frame
from curation.tables.values import HASH_PREFIX, holds_bytes, json_compatible, to_json
from curation.text.arrow import contiguous_array

# These were chosen by judgement.
_BATCH_RECORDS = 50_000
_MAX_FIELDS_AS_COLUMNS = 16
_ROWS_SEARCHED_FOR_BYTES = 100


class TextColumn(NamedTuple):
    cells: pa.Array
    is_native: np.ndarray
    """True where the value was a number, a boolean, a list or an object, which `cells` holds as JSON."""


def text_column(place: str, values: list[Any]) -> TextColumn:
    """Turn values into text. To save a copy, this overwrites `values`."""
    is_native = np.zeros(len(values), bool)
    for position, value in enumerate(values):
        if value is None or isinstance(value, str):
            continue
        if value is pd.NA or value is pd.NaT or (isinstance(value, float) and math.isnan(value)):
            values[position] = None
            continue
        if not isinstance(value, int | float | list | dict | tuple):
            value = json_compatible(value)
        if not isinstance(value, str):
            value, is_native[position] = _json_within_limit(place, value), True
        values[position] = value
    try:
        return TextColumn(pa.array(values, pa.large_string()), is_native)
    except UnicodeEncodeError:
        # Half of a surrogate pair has no UTF-8 form, so it is shown as its escape.
        escaped = [value and value.encode(errors="backslashreplace").decode() for value in values]
        return TextColumn(pa.array(escaped, pa.large_string()), is_native)


def _json_within_limit(place: str, value: Any) -> str:
    try:
        text = to_json(value)
    except RecursionError:
        raise limits.too_deep(place) from None
    # Each level takes two brackets, so a short text cannot be too deep.
    if len(text) > 2 * limits.NESTING and isinstance(value, list | dict) and _is_too_deep(value):
        raise limits.too_deep(place)
    return text


def _is_too_deep(value: list[Any] | dict[str, Any]) -> bool:
    containers = [value]
    for _ in range(limits.NESTING):
        contents = (item.values() if isinstance(item, dict) else item for item in containers)
        containers = [child for children in contents for child in children if isinstance(child, dict | list)]
        if not containers:
            return False
    return True


def from_text_columns(place: str, columns: Mapping[str, TextColumn], rows: int) -> Table:
    frame = text_frame({name: column.cells for name, column in columns.items()}, rows)
    native = {name: column.is_native for name, column in columns.items() if column.is_native.any()}
    return Table(place, frame, pd.DataFrame(native, index=frame.index), typed=True)


def from_records(place: str, records: Iterable[Mapping[str, Any]]) -> Table:
    """Make a table with a column for every key of any record. `place` is its name, also in errors."""
    pieces = []
    stream = iter(records)
    while batch := list(islice(stream, _BATCH_RECORDS)):
        names = list(dict.fromkeys(name for record in batch for name in record))
        limits.check_columns(place, len(names))
        columns = {name: text_column(place, [record.get(name) for record in batch]) for name in names}
        pieces.append(from_text_columns(place, columns, len(batch)))
    return concatenated(pieces) if pieces else from_text_columns(place, {}, 0)


def from_frame(frame: pd.DataFrame, name: str = "dataframe") -> Table:
    """Make a table of any DataFrame. An index that has a name becomes a column."""
    given_frame, frame = frame.copy(deep=False), with_table_columns(frame)
    limits.check_columns(name, frame.shape[1])
    columns, binary_columns = {}, set()
    for column in frame.columns:
        cells = frame[column]
        columns[column] = text_column(name, cells.tolist())
        if cells.dtype == "object" and any(map(holds_bytes, cells.iloc[:_ROWS_SEARCHED_FOR_BYTES])):
            binary_columns.add(column)
    table = from_text_columns(name, columns, len(frame))
    return with_nested_columns(replace(table, opaque=frozenset(binary_columns), given_frame=given_frame))


def with_table_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the columns that a table of it has: a named index is one, and each has a distinct name."""
    flat = frame.reset_index(allow_duplicates=True) if any(name is not None for name in frame.index.names) else frame
    return flat.set_axis(column_names([str(label) for label in flat.columns]), axis=1)


def concatenated(tables: list[Table]) -> Table:
    """Concatenate the pieces of one table, and number their rows through."""
    if len(tables) == 1:
        return tables[0]
    starts = np.cumsum([0, *(len(table.frame) for table in tables)]).tolist()
    pieces = [table.shifted(start) for table, start in zip(tables, starts, strict=False)]
    frame = pd.concat([piece.frame for piece in pieces]).astype(TEXT)
    native = pd.concat([piece.native for piece in pieces]).reindex(frame.index).fillna(False).astype(bool)
    malformed = tuple(record for piece in pieces for record in piece.malformed)
    block_starts = tuple(row for piece in pieces for row in piece.block_starts)
    return replace(tables[0], frame=frame, native=native, malformed=malformed, block_starts=block_starts)


def with_nested_columns(table: Table) -> Table:
    """Replace each column of objects with the same fields by a column for each field, such as `translation.de`."""
    fields_by_column = {name: _fields_as_table(table, name) for name in table.native}
    if not any(fields_by_column.values()):
        return table
    nested: dict[str, tuple[str, str]] = {}
    frames, native_frames = [], [table.native]
    for name in table.frame:
        fields = fields_by_column.get(name)
        if fields is None or any(f"{name}.{field}" in nested for field in fields.frame):
            frames.append(table.frame[[name]])
            continue
        nested |= {f"{name}.{field}": (name, field) for field in fields.frame}
        fields = fields.renamed({field: f"{name}.{field}" for field in fields.frame})
        frames.append(fields.frame)
        native_frames.append(fields.native)
    frame = pd.concat(frames, axis=1)
    native = pd.concat(native_frames, axis=1).drop(columns=list({parent for parent, _ in nested.values()}))
    opaque = {name for name in frame if name in table.opaque}
    for name, (parent, _) in nested.items():
        if parent in table.opaque and frame[name].str.contains(HASH_PREFIX).any():
            opaque.add(name)
    return replace(table, frame=frame, native=native, nested=nested, opaque=frozenset(opaque))


def _fields_as_table(table: Table, column: str) -> Table | None:
    """If every cell of a column is an object with the same few fields, a table of those objects."""
    begin_as_objects = pc.starts_with(contiguous_array(table.frame[column]), "{")
    if not (pc.all(begin_as_objects).as_py() and table.native[column].all()):
        return None
    objects = table.values(column)
    fields = objects[0].keys()
    if not 0 < len(fields) <= _MAX_FIELDS_AS_COLUMNS or any(item.keys() != fields for item in objects):
        return None
    # An object of lists is one list of records, as Hugging Face stores choices and answers.
    if all(isinstance(value, list) for value in objects[0].values()):
        return None
    if any(f"{column}.{field}" in table.frame for field in fields):
        return None
    return from_records(table.file, objects)
