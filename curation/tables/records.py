"""Turn Python records and DataFrames into tables of text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from curation.tables import limits
from curation.tables.table import TEXT, Table, column_names, text_frame
from curation.tables.values import HASHED, holds_bytes, plain, to_json

_BATCH = 50_000
_FIELDS = 16


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level and depth <= limits.NESTING:
        depth += 1
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for children in inner for child in children if isinstance(child, dict | list)]
    return depth


def text_column(place: str, values: list[Any]) -> tuple[pa.Array, np.ndarray]:
    """Return the values as text, and which of them were not text. Changes `values` in place."""
    native = np.zeros(len(values), bool)
    for at, value in enumerate(values):
        if value is None or isinstance(value, str):
            continue
        if value is pd.NA or value is pd.NaT or (isinstance(value, float) and math.isnan(value)):
            values[at] = None
            continue
        if not isinstance(value, int | float | list | dict | tuple) and isinstance(value := plain(value), str):
            values[at] = value
            continue
        try:
            values[at] = text = to_json(value)
        except RecursionError:
            raise limits.too_deep(place) from None
        if len(text) > 2 * limits.NESTING and isinstance(value, list | dict) and _depth(value) > limits.NESTING:
            raise limits.too_deep(place)
        native[at] = True
    try:
        return pa.array(values, pa.large_string()), native
    except UnicodeEncodeError:
        # Half of a surrogate pair has no UTF-8 form; its escape keeps it visible.
        escaped = [value and value.encode(errors="backslashreplace").decode() for value in values]
        return pa.array(escaped, pa.large_string()), native


def assemble(place: str, columns: Mapping[str, tuple[Any, np.ndarray]], rows: int) -> Table:
    frame = text_frame({name: cells for name, (cells, _) in columns.items()}, rows)
    native = pd.DataFrame({name: flags for name, (_, flags) in columns.items() if flags.any()}, index=frame.index)
    return Table(place, frame, native, typed=True)


def from_records(place: str, records: Iterable[Mapping[str, Any]]) -> Table:
    batches = []
    stream = iter(records)
    while batch := list(islice(stream, _BATCH)):
        names = list(dict.fromkeys(name for record in batch for name in record))
        limits.check_columns(place, len(names))
        columns = {name: text_column(place, [record.get(name) for record in batch]) for name in names}
        batches.append(assemble(place, columns, len(batch)))
    return joined(batches) if batches else assemble(place, {}, 0)


def from_frame(frame: pd.DataFrame, name: str = "dataframe") -> Table:
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    limits.check_columns(name, frame.shape[1])
    names = column_names([str(column) for column in frame.columns])
    columns = {column: text_column(name, frame.iloc[:, at].tolist()) for at, column in enumerate(names)}
    objects = [at for at, kind in enumerate(frame.dtypes) if kind == "object"]
    opaque = frozenset(names[at] for at in objects if any(map(holds_bytes, frame.iloc[:100, at])))
    return with_fields(replace(assemble(name, columns, len(frame)), opaque=opaque))


def joined(tables: list[Table]) -> Table:
    """Pieces of one table, end to end."""
    if len(tables) == 1:
        return tables[0]
    starts = np.cumsum([0, *(len(table.frame) for table in tables)]).tolist()
    pieces = [table.shifted(start) for table, start in zip(tables, starts, strict=False)]
    frame = pd.concat([piece.frame for piece in pieces]).astype(TEXT)
    native = pd.concat([piece.native for piece in pieces]).reindex(frame.index).fillna(False).astype(bool)
    malformed = tuple(bad for piece in pieces for bad in piece.malformed)
    return replace(tables[0], frame=frame, native=native, malformed=malformed)


def with_fields(table: Table) -> Table:
    """Give each field of a uniform object its own column, `parent.field`, so that rules can see it."""
    nested: dict[str, tuple[str, str]] = {}
    cells, flags = [], [table.native]
    for name in table.frame:
        inner = _fields(table, name)
        if inner is None or any(f"{name}.{field}" in nested for field in inner.frame):
            cells.append(table.frame[[name]])
            continue
        names = {field: f"{name}.{field}" for field in inner.frame}
        nested |= {column: (name, field) for field, column in names.items()}
        cells.append(inner.renamed(names).frame)
        flags.append(inner.renamed(names).native)
    if not nested:
        return table
    native = pd.concat(flags, axis=1).drop(columns=list({parent for parent, _ in nested.values()}))
    frame = pd.concat(cells, axis=1)
    opaque = {name for name in frame if name in table.opaque}
    opaque |= {
        name
        for name, (parent, _) in nested.items()
        if parent in table.opaque and frame[name].str.contains(HASHED).any()
    }
    return replace(table, frame=frame, native=native, nested=nested, opaque=frozenset(opaque))


def _fields(table: Table, name: str) -> Table | None:
    if name not in table.native or not table.native[name].all() or not table.frame[name].str.startswith("{").all():
        return None
    objects = table.values(name)
    fields = objects[0].keys()
    # An object of lists is one list of records, as Hugging Face stores choices and answers.
    if not 0 < len(fields) <= _FIELDS or all(isinstance(value, list) for value in objects[0].values()):
        return None
    if any(item.keys() != fields for item in objects) or any(f"{name}.{field}" in table.frame for field in fields):
        return None
    return from_records(table.file, objects)
