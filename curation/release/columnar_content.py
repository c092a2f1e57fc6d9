"""The content of a table from Parquet or Arrow. It keeps its file's types, and is read a batch at a time."""

import json
from collections.abc import Iterator, Mapping

import pyarrow as pa

from curation.release.column_types import arrow_type
from curation.release.content import TableToRelease
from curation.release.conversions import as_choice_list, conversion_notes
from curation.tables import Table, texts
from curation.tables.columnar import HUGGING_FACE_METADATA, batch_records, json_metadata
from curation.tables.originals import Record
from curation.tables.patching.columnar import patched_columnar
from curation.tables.table import column_names


class ColumnarContent:
    """pandas saves an index such as 5, 6, 7 as a range in the metadata. CSV and JSON Lines always get it as a column.

    Parquet does so only if rows were dropped or restored, since the range is then no longer true.
    """

    def __init__(self, table: TableToRelease, choice_columns: Mapping[str, bool]) -> None:
        assert table.draft.raw.source
        self._raw = table.draft.raw
        self._source = table.draft.raw.source
        self._changes = table.draft.changes()
        self._list_types = _list_types(table.text_view, choice_columns)
        self.conversions = conversion_notes(table.text_view, choice_columns)
        self.schema = self._read_schema(index_as_column=self._changes.moves_rows)
        self.field_names = column_names(self._read_schema(index_as_column=True).names)

    def batches(self) -> Iterator[pa.RecordBatch]:
        return self._read_batches(index_as_column=self._changes.moves_rows)

    def records(self) -> Iterator[Record]:
        for batch in self._read_batches(index_as_column=True):
            yield from batch_records(batch.schema, batch)

    def _read_schema(self, index_as_column: bool) -> pa.Schema:
        with patched_columnar(self._source, self._raw, self._changes, index_as_column) as file:
            return self._released_schema(file.schema)

    def _read_batches(self, index_as_column: bool) -> Iterator[pa.RecordBatch]:
        with patched_columnar(self._source, self._raw, self._changes, index_as_column) as file:
            schema = self._released_schema(file.schema)
            for batch in file.batches:
                arrays = [_converted(cells, field.type) for field, cells in zip(schema, batch.columns, strict=True)]
                yield pa.RecordBatch.from_arrays(arrays, schema=schema)

    def _released_schema(self, schema: pa.Schema) -> pa.Schema:
        """The file's schema, with the declared names of columns, and with list types for printed choices."""
        declared_names = {in_file: declared for declared, in_file in self._raw.names_as_read.items()}
        for position, name in enumerate(column_names(schema.names)):
            field = schema.field(position)
            if name in declared_names:
                name = declared_names[name]
                field = field.with_name(name)
            schema = schema.set(position, field.with_type(self._list_types.get(name, field.type)))
        return self._without_outdated_features(schema)

    def _without_outdated_features(self, schema: pa.Schema) -> pa.Schema:
        """`datasets` keeps its own column types in the metadata, and would go on taking the choices for text."""
        metadata = json_metadata(schema, HUGGING_FACE_METADATA)
        features = metadata.get("info", {}).get("features", {})
        outdated = [name for name in self._list_types if name in features]
        if not outdated:
            return schema
        for name in outdated:
            del features[name]
        return schema.with_metadata({**schema.metadata, HUGGING_FACE_METADATA: json.dumps(metadata)})


def _list_types(table: Table, choice_columns: Mapping[str, bool]) -> dict[str, pa.DataType]:
    """The type of each column whose printed choices become lists."""
    types = {}
    for name in table.frame:
        if choice_columns.get(name):
            list_type = arrow_type([as_choice_list(cell) for cell in texts(table.frame[name])])
            if list_type is not None:
                types[name] = list_type
    return types


def _converted(cells: pa.Array, released_type: pa.DataType) -> pa.Array:
    """Printed choices are the only columns whose type changes."""
    if cells.type == released_type:
        return cells
    return pa.array(map(as_choice_list, cells.to_pylist()), released_type)
