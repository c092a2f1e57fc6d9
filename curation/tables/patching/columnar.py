"""Edit Parquet and Arrow files. The schema, the metadata and every value that is not edited stay as they are."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyarrow as pa

from curation.tables.changes import Changes
from curation.tables.columnar import ColumnarFile, json_metadata, open_columnar, range_index
from curation.tables.patching.arrow_editor import BatchEditor
from curation.tables.patching.places import Place
from curation.tables.table import SourceFile, Table, column_names
from curation.tables.writing import write_parquet

# The codecs that Parquet's metadata and pyarrow's writer call by different names.
_WRITER_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}


def patch_columnar(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    with patched_columnar(source, table, changes, index_as_column=changes.moves_rows) as file:
        if file.container == "parquet":
            write_parquet(file.schema, file.batches, stream, _codec(file.parquet_metadata))
        else:
            _write_arrow(file, stream)
    names = column_names(file.schema.names)
    places = [Place("drop", table.file, row) for row in changes.dropped]
    places += [Place("insert", table.file, row, path=(anchor,)) for row, anchor in changes.inserted.items()]
    for row, cells in changes.cells_of_raw_rows.items():
        for column in cells:
            name, *inner = table.field_path(column)
            places.append(Place("set", table.file, row, column, path=(names.index(name), *inner)))
    return places


def _codec(metadata: Any) -> str:
    name = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "SNAPPY"
    return _WRITER_CODECS.get(name, name)


def _write_arrow(file: ColumnarFile, stream: IO[bytes]) -> None:
    new_writer = pa.ipc.new_file if file.container == "file" else pa.ipc.new_stream
    batches: Iterable[pa.RecordBatch] = file.batches
    if file.container == "file" and "dictionary<" in str(file.schema):
        # Arrow's file format allows only one dictionary for a whole column.
        batches = pa.Table.from_batches(batches, file.schema).unify_dictionaries().to_batches()
    with new_writer(stream, file.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


@contextmanager
def patched_columnar(
    source: SourceFile, table: Table, changes: Changes, index_as_column: bool
) -> Iterator[ColumnarFile]:
    """Open a file, with the changes made in its batches. A column that the file lacks is added as text.

    pandas saves a `RangeIndex` only as its start and step, which would give rows the wrong ids once some have moved.
    `index_as_column` writes the ids out as a column, as pandas does with any other index.
    """
    with open_columnar(source.checked_path(), source.format) as file:
        schema, batches = file.schema, file.batches
        if index_as_column and (index := range_index(schema)):
            schema = _with_index_field(schema, index)
            batches = _with_index_values(schema, batches, index)
        for name in changes.columns:
            if name not in table.frame:
                schema = schema.append(pa.field(name, pa.string()))
        yield replace(file, schema=schema, batches=BatchEditor(table, changes, schema).edited(batches))


def _with_index_field(schema: pa.Schema, index: Mapping[str, Any]) -> pa.Schema:
    """Add a field for the index, and describe it in pandas' metadata."""
    name = index["name"] if index["name"] and index["name"] not in schema.names else "__index_level_0__"
    column = {
        "name": index["name"],
        "field_name": name,
        "pandas_type": "int64",
        "numpy_type": "int64",
        "metadata": None,
    }
    pandas_metadata = json_metadata(schema, b"pandas")
    pandas_metadata |= {"index_columns": [name], "columns": [*pandas_metadata["columns"], column]}
    metadata = {**schema.metadata, b"pandas": json.dumps(pandas_metadata)}
    return schema.append(pa.field(name, pa.int64())).with_metadata(metadata)


def _with_index_values(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], index: Mapping[str, Any]
) -> Iterator[pa.RecordBatch]:
    rows_before = 0
    for batch in batches:
        ids = index["start"] + index["step"] * np.arange(rows_before, rows_before + len(batch))
        rows_before += len(batch)
        yield pa.RecordBatch.from_arrays([*batch.columns, pa.array(ids, pa.int64())], schema=schema)
