"""Make changes in a stream of Arrow batches, by joining slices of the old columns with the new cells."""

from collections.abc import Iterable, Iterator
from datetime import time

import numpy as np
import pyarrow as pa

from curation.tables.changes import Changes
from curation.tables.columnar import is_binary, is_text, python_values
from curation.tables.patching.places import unwritable
from curation.tables.table import Table, column_names
from curation.tables.values import HASH_PREFIX, edited_value, with_plain_numbers

_EXCERPT_LENGTH = 40


class BatchEditor:
    """Edits batches of any Arrow types. A value that is not edited is never converted.

    `position` is always that of a field in `schema`. One field holds several of the table's columns if it is a struct.
    """

    def __init__(self, table: Table, changes: Changes, schema: pa.Schema) -> None:
        self._table, self._changes, self._schema = table, changes, schema
        self._inserted_after = changes.inserted_after()
        self._affected_rows = np.array(changes.affected_rows(), np.int64)
        positions = {name: position for position, name in enumerate(column_names(schema.names))}
        self._positions = {name: positions[table.field_path(name)[0]] for name in (*table.frame, *changes.columns)}

    def edited(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if top_rows := self._inserted_after.get(0):
            positions = range(len(self._schema))
            yield self._batch([[self._cell(row, position, None) for row in top_rows] for position in positions])
        first_row = 1
        for batch in batches:
            start, stop = np.searchsorted(self._affected_rows, [first_row, first_row + len(batch)])
            rows = self._affected_rows[start:stop].tolist()
            new_columns = [pa.nulls(len(batch), pa.string())] * (len(self._schema) - batch.num_columns)
            columns = enumerate([*batch.columns, *new_columns])
            yield self._batch([list(self._pieces(position, cells, rows, first_row)) for position, cells in columns])
            first_row += len(batch)

    def _batch(self, columns: list[list[pa.Array]]) -> pa.RecordBatch:
        arrays = [pa.concat_arrays(pieces) if len(pieces) > 1 else pieces[0] for pieces in columns]
        return pa.RecordBatch.from_arrays(arrays, schema=self._schema)

    def _pieces(self, position: int, cells: pa.Array, affected_rows: list[int], first_row: int) -> Iterator[pa.Array]:
        """One column of a batch that begins with `first_row`, as slices of the old cells with new ones between them."""
        start = 0
        for row in affected_rows:
            is_edited = any(self._positions[name] == position for name in self._changes.cells.get(row, ()))
            is_dropped = row in self._changes.dropped
            if not is_edited and not is_dropped and row not in self._inserted_after:
                continue
            offset = row - first_row
            yield cells.slice(start, offset - start)
            if not is_dropped:
                yield self._cell(row, position, cells.slice(offset, 1))
            for inserted in self._inserted_after.get(row, ()):
                yield self._cell(inserted, position, None)
            start = offset + 1
        yield cells.slice(start)

    def _cell(self, row: int, position: int, old: pa.Array | None) -> pa.Array:
        """A row's new cell, as an array of one value. An inserted row has no `old`."""
        field = self._schema.field(position)
        columns = [name for name in self._positions if self._positions[name] == position]
        edited_columns = [name for name in columns if name in self._changes.cells.get(row, {})]
        cell = pa.nulls(1, field.type) if old is None else old
        if columns and columns[0] in self._table.nested:
            return self._edited_struct(row, edited_columns, field.type, cell)
        if edited_columns:
            return self._edited_value(row, edited_columns[0], field, cell)
        if old is None and not field.nullable:
            raise unwritable(self._table, row, field.name, "the row has no value there, and the column allows no null")
        return cell

    def _edited_struct(self, row: int, columns: list[str], kind: pa.StructType, old: pa.Array) -> pa.Array:
        members = dict(zip((member.name for member in kind), old.flatten(), strict=True))
        for column in columns:
            _, member = self._table.nested[column]
            members[member] = self._edited_value(row, column, kind.field(member), members[member])
        return pa.StructArray.from_arrays(list(members.values()), fields=list(kind))

    def _edited_value(self, row: int, column: str, field: pa.Field, old: pa.Array) -> pa.Array:
        text = self._changes.cells[row][column]
        if text is None:
            if not field.nullable:
                raise unwritable(self._table, row, column, "the column allows no null")
            return pa.nulls(1, field.type)
        try:
            return _parse_as(field, text, old)
        except (pa.ArrowException, ValueError, TypeError, OverflowError) as error:
            cause = f"{text[:_EXCERPT_LENGTH]!r} is no value of the type {field.type}"
            raise unwritable(self._table, row, column, cause) from error


def _parse_as(field: pa.Field, text: str, old: pa.Array) -> pa.Array:
    """An edit's text as an array of one value of the field's type. Raises an error if the type cannot hold it."""
    kind = field.type
    if pa.types.is_dictionary(kind):
        entries = _parse_as(field.with_type(kind.value_type), text, old.dictionary_decode())
        return pa.DictionaryArray.from_arrays(pa.array([0], kind.index_type), entries, ordered=kind.ordered)
    if is_text(kind):
        return pa.array([text], kind)
    if pa.types.is_time(kind):
        return pa.array([time.fromisoformat(text)], kind)
    if pa.types.is_temporal(kind) or pa.types.is_decimal(kind) or pa.types.is_floating(kind):
        return pa.array([text]).cast(kind)
    value = with_plain_numbers(edited_value(text, python_values(field, old)[0]))
    if isinstance(value, str) or (is_binary(kind) and HASH_PREFIX in repr(value)):
        raise ValueError("The text is no JSON value, or holds only the hash of a binary value.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if pa.types.is_integer(kind) and type(value) is not int:
        raise ValueError("The text is no integer.")
    if pa.types.is_map(kind):
        value = list(map(tuple, value))
    return pa.array([value], kind)
