"""Edit Parquet and Arrow files. The schema, the metadata and every value that is not edited stay as they are."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import time
from typing import IO, Any

import numpy as np
import pyarrow as pa

from curation.tables.changes import Changes
from curation.tables.columnar import (
    ColumnarFile,
    is_binary,
    is_text,
    json_metadata,
    open_columnar,
    python_values,
    range_index,
)
from curation.tables.patching.places import Place, unwritable
from curation.tables.table import SourceFile, Table, column_names
from curation.tables.values import HASHED, NumberLiteral, edited_value
from curation.tables.writing import write_parquet


def patch_columnar(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    with patched_columnar(source, table, changes, index_as_column=changes.moves_rows) as file:
        if file.container == "parquet":
            write_parquet(file.schema, file.batches, stream, _codec(file.parquet_metadata))
        else:
            new_writer = pa.ipc.new_file if file.container == "file" else pa.ipc.new_stream
            batches: Iterable[pa.RecordBatch] = file.batches
            if file.container == "file" and "dictionary<" in str(file.schema):
                # This form of Arrow allows one dictionary for a whole column.
                batches = pa.Table.from_batches(batches, file.schema).unify_dictionaries().to_batches()
            with new_writer(stream, file.schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)
    names = column_names(file.schema.names)
    places = [Place("drop", table.file, row) for row in changes.dropped]
    places += [Place("insert", table.file, row, path=(anchor,)) for row, anchor in changes.inserted.items()]
    for row, cells in changes.cells.items():
        for column in cells if row > 0 else ():
            name, *inner = table.field_path(column)
            places.append(Place("set", table.file, row, column, path=(names.index(name), *inner)))
    return places


def _codec(metadata: Any) -> str:
    name = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
    return {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(name, name)


@contextmanager
def patched_columnar(
    source: SourceFile, table: Table, changes: Changes, index_as_column: bool
) -> Iterator[ColumnarFile]:
    """The file's batches with the changes made. A column that the file lacks is added as text.

    pandas saves evenly spaced ids as metadata alone, which is no longer true of them once rows have moved.
    `index_as_column` writes them out as pandas does any other index.
    """
    with open_columnar(source.checked_path(), source.format) as file:
        schema, batches = file.schema, file.batches
        if index_as_column and (index := range_index(schema)):
            schema = _with_index_field(schema, index)
            batches = _with_index_values(schema, batches, index)
        for name in changes.columns:
            if name not in table.frame:
                schema = schema.append(pa.field(name, pa.string()))
        yield replace(file, schema=schema, batches=_BatchEditor(table, changes, schema).edited(batches))


def _with_index_field(schema: pa.Schema, index: Mapping[str, Any]) -> pa.Schema:
    name = index["name"] if index["name"] and index["name"] not in schema.names else "__index_level_0__"
    about = json_metadata(schema, b"pandas")
    column = {
        "name": index["name"],
        "field_name": name,
        "pandas_type": "int64",
        "numpy_type": "int64",
        "metadata": None,
    }
    about |= {"index_columns": [name], "columns": [*about["columns"], column]}
    return schema.append(pa.field(name, pa.int64())).with_metadata({**schema.metadata, b"pandas": json.dumps(about)})


def _with_index_values(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], index: Mapping[str, Any]
) -> Iterator[pa.RecordBatch]:
    done = 0
    for batch in batches:
        ids = index["start"] + index["step"] * np.arange(done, done + len(batch))
        done += len(batch)
        yield pa.RecordBatch.from_arrays([*batch.columns, pa.array(ids, pa.int64())], schema=schema)


class _BatchEditor:
    """Makes the changes in a stream of batches by joining slices, which works for every Arrow type."""

    def __init__(self, table: Table, changes: Changes, schema: pa.Schema) -> None:
        self.table, self.changes, self.schema = table, changes, schema
        self.following = changes.inserted_after()
        self.touched = np.array(sorted({*changes.dropped, *self.following, *changes.cells}), np.int64)
        positions = {name: at for at, name in enumerate(column_names(schema.names))}
        self.positions = {name: positions[table.field_path(name)[0]] for name in (*table.frame, *changes.columns)}

    def edited(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if top := self.following.get(0):
            yield self._batch([[self._cell(row, at, None) for row in top] for at in range(len(self.schema))])
        done = 0
        for batch in batches:
            rows = self.touched[slice(*np.searchsorted(self.touched, [done + 1, done + len(batch) + 1]))].tolist()
            added = [pa.nulls(len(batch), pa.string())] * (len(self.schema) - batch.num_columns)
            columns = enumerate([*batch.columns, *added])
            yield self._batch([list(self._pieces(at, cells, rows, done)) for at, cells in columns])
            done += len(batch)

    def _batch(self, columns: list[list[pa.Array]]) -> pa.RecordBatch:
        arrays = [pa.concat_arrays(pieces) if len(pieces) > 1 else pieces[0] for pieces in columns]
        return pa.RecordBatch.from_arrays(arrays, schema=self.schema)

    def _pieces(self, at: int, cells: pa.Array, rows: list[int], before: int) -> Iterator[pa.Array]:
        """One column of a batch, as slices of the old cells with the new ones between them."""
        start = 0
        for row in rows:
            offset = row - before - 1
            edited = any(self.positions[name] == at for name in self.changes.cells.get(row, ()))
            if edited or row in self.changes.dropped or row in self.following:
                yield cells.slice(start, offset - start)
                if row not in self.changes.dropped:
                    yield self._cell(row, at, cells.slice(offset, 1))
                yield from (self._cell(added, at, None) for added in self.following.get(row, ()))
                start = offset + 1
        yield cells.slice(start)

    def _cell(self, row: int, at: int, old: pa.Array | None) -> pa.Array:
        """A row's cell in the column at a position, as an array of one. An inserted row has no `old`."""
        field, cells = self.schema.field(at), self.changes.cells.get(row, {})
        columns = [name for name, position in self.positions.items() if position == at]
        new = pa.nulls(1, field.type) if old is None else old
        if columns and columns[0] in self.table.nested:
            members = dict(zip((member.name for member in field.type), new.flatten(), strict=True))
            for name in filter(cells.__contains__, columns):
                member = self.table.nested[name][1]
                members[member] = self._converted(row, name, field.type.field(member), members[member])
            return pa.StructArray.from_arrays(list(members.values()), fields=list(field.type))
        if columns and columns[0] in cells:
            return self._converted(row, columns[0], field, new)
        if old is None and not field.nullable:
            raise unwritable(self.table, row, field.name, "the row has no value there, and the column allows no null")
        return new

    def _converted(self, row: int, column: str, field: pa.Field, old: pa.Array) -> pa.Array:
        text = self.changes.cells[row][column]
        if text is None:
            if not field.nullable:
                raise unwritable(self.table, row, column, "the column allows no null")
            return pa.nulls(1, field.type)
        try:
            return _as_type(text, field, old)
        except (pa.ArrowException, ValueError, TypeError, OverflowError) as error:
            raise unwritable(self.table, row, column, f"{text[:40]!r} is no value of the type {field.type}") from error


def _as_type(text: str, field: pa.Field, old: pa.Array) -> pa.Array:
    """An edit's text as an array of one value. Raises an error if the type cannot hold it."""
    kind = field.type
    if pa.types.is_dictionary(kind):
        value = _as_type(text, field.with_type(kind.value_type), old.dictionary_decode())
        return pa.DictionaryArray.from_arrays(pa.array([0], kind.index_type), value, ordered=kind.ordered)
    if is_text(kind):
        return pa.array([text], kind)
    if pa.types.is_temporal(kind) or pa.types.is_decimal(kind) or pa.types.is_floating(kind):
        return pa.array([time.fromisoformat(text)], kind) if pa.types.is_time(kind) else pa.array([text]).cast(kind)
    value = _with_python_numbers(edited_value(text, python_values(field, old)[0]))
    if isinstance(value, str) or (is_binary(kind) and HASHED in repr(value)):
        raise ValueError("The text is no JSON value, or holds only the hash of a binary value.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if pa.types.is_integer(kind) and type(value) is not int:
        raise ValueError("The text is no integer.")
    return pa.array([list(map(tuple, value)) if pa.types.is_map(kind) else value], kind)


def _with_python_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_python_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_python_numbers, value))
    return float(value) if isinstance(value, NumberLiteral) else value
