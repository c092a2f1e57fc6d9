"""Read Parquet and Arrow files a batch at a time, so that binary columns are never held whole."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.compression import is_compressed, read_bytes
from curation.tables.records import TextColumn, from_text_columns, text_column
from curation.tables.table import Format, Table, column_names
from curation.tables.values import from_text_or_json

OUR_METADATA = b"curate"
"""The key of our entries in the metadata of a release's Parquet file, and of its fields."""
HUGGING_FACE_METADATA = b"huggingface"
BLOCK_STARTS = b"curate.block_starts"
"""The key under which a release's Parquet file lists the rows that begin a sentence of a CoNLL file."""
MIXED_TYPES = {OUR_METADATA: b"text-or-json"}
"""The metadata of a field whose values had several types, and were written by `text_or_json`."""
_PANDAS_INDEX_PREFIX = "__index_level_"

# These bound the use of memory, and were chosen by judgement.
_BATCH_BYTES = 8 << 20
_MAX_BATCH_ROWS = 4096
_READ_BUFFER_BYTES = 1 << 20
# A small file of repeated values is common, so any file may expand to this size, whatever the ratio.
_ALWAYS_ALLOWED_BYTES = 1 << 30


@dataclass(frozen=True)
class ColumnarFile:
    """An open Parquet or Arrow file. Its batches can be read once."""

    schema: pa.Schema
    batches: Iterator[pa.RecordBatch]
    container: str
    """Either "parquet", or "file" or "stream" for the two forms of Arrow."""
    parquet_metadata: Any = None


@contextmanager
def open_columnar(path: Path, format: Format) -> Iterator[ColumnarFile]:
    stream = pa.BufferReader(read_bytes(path)) if is_compressed(path) else path.open("rb")
    with stream:
        with _read_errors(path, format):
            file = _open_parquet(path, stream) if format == "parquet" else _open_arrow(stream)
        limits.check_columns(path, len(file.schema))
        yield replace(file, batches=_within_limits(path, format, file.batches))


@contextmanager
def _read_errors(path: Path, format: Format) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise CurateError(f"{path} is not a readable {format.capitalize()} file: {error}") from error


def parquet_reader(source: Any) -> Any:
    """Open a path or a stream as a `pyarrow.parquet.ParquetFile` that reads no more than it is asked for."""
    import pyarrow.parquet as pq

    return pq.ParquetFile(source, pre_buffer=False, buffer_size=_READ_BUFFER_BYTES)


def _open_parquet(path: Path, stream: Any) -> ColumnarFile:
    parquet = parquet_reader(stream)
    metadata = parquet.metadata
    limits.check_columns(path, metadata.num_columns)
    size = sum(metadata.row_group(group).total_byte_size for group in range(parquet.num_row_groups))
    limits.check_unpacked(path, size, path.stat().st_size)
    batch_rows = min(max(_BATCH_BYTES * metadata.num_rows // max(size, 1), 1), _MAX_BATCH_ROWS)
    # One row group at a time: Arrow cannot read a nested dictionary across two of them.
    batches = (
        batch
        for group in range(parquet.num_row_groups)
        for batch in parquet.iter_batches(batch_rows, [group], use_threads=False)
    )
    return ColumnarFile(parquet.schema_arrow, batches, "parquet", metadata)


def _open_arrow(stream: Any) -> ColumnarFile:
    is_file = stream.read(6) == b"ARROW1"
    stream.seek(0)
    if not is_file:
        reader = pa.ipc.open_stream(stream)
        return ColumnarFile(reader.schema, iter(reader), "stream")
    reader = pa.ipc.open_file(stream)
    return ColumnarFile(reader.schema, map(reader.get_batch, range(reader.num_record_batches)), "file")


def _within_limits(path: Path, format: Format, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Pass the batches on until they exceed the size limits. Dictionaries and run lengths hide the size until now."""
    size, packed = 0, max(path.stat().st_size, _ALWAYS_ALLOWED_BYTES // limits.RATIO)
    with _read_errors(path, format):
        for batch in batches:
            size += sum(map(_expanded_bytes, batch.columns))
            limits.check_unpacked(path, size, packed)
            yield batch


def _expanded_bytes(array: pa.Array) -> int:
    """The size of an array with every dictionary entry written out at each of its uses."""
    if pa.types.is_dictionary(array.type) and not pa.types.is_primitive(array.type.value_type):
        uses = pc.value_counts(array.indices.drop_null())
        entries = zip(uses.field("values").to_pylist(), uses.field("counts").to_pylist(), strict=True)
        return sum(array.dictionary.slice(entry, 1).nbytes * count for entry, count in entries)
    if pa.types.is_run_end_encoded(array.type):
        return len(array) * array.values.nbytes // max(len(array.values), 1)
    if pa.types.is_struct(array.type):
        return sum(map(_expanded_bytes, array.flatten()))
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        return _expanded_bytes(array.flatten())
    return int(array.nbytes)


def read_columnar(path: Path, format: Format) -> Table:
    with open_columnar(path, format) as file:
        return from_batches(str(path), file.schema, file.batches)


def from_batches(place: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Table:
    """Make a table of Arrow batches. An index that pandas saved without a name is left out."""
    names = column_names(schema.names)
    positions = {name: position for position, name in enumerate(names) if not name.startswith(_PANDAS_INDEX_PREFIX)}
    # The empty first piece gives a column its type if there is no batch.
    pieces = {name: [text_column(place, [])] for name in positions}
    rows = 0
    for batch in batches:
        rows += len(batch)
        for name, position in positions.items():
            pieces[name].append(_as_text(place, schema.field(position), batch.column(position)))
    table = from_text_columns(place, {name: _concatenated(pieces[name]) for name in positions}, rows)
    if len(positions) < len(names) or range_index(schema) is not None:
        table = table.with_notes("Its pandas index is not checked. A release keeps it.")
    opaque = frozenset(name for name, position in positions.items() if is_binary(schema.field(position).type))
    return replace(
        table,
        opaque=opaque,
        preamble=_preamble(schema),
        block_starts=_block_starts(schema),
        class_names=_class_names(schema),
    )


def _concatenated(pieces: Sequence[TextColumn]) -> TextColumn:
    cells = pa.chunked_array([piece.cells for piece in pieces])
    return TextColumn(cells, np.concatenate([piece.is_native for piece in pieces]))


def _as_text(place: str, field: pa.Field, cells: pa.Array) -> TextColumn:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if is_text(cells.type) and field.metadata != MIXED_TYPES:
        return TextColumn(cells.cast(pa.large_string()), np.zeros(len(cells), bool))
    if pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type):
        return TextColumn(cells.cast(pa.large_string()), pc.is_valid(cells).to_numpy(zero_copy_only=False))
    return text_column(place, python_values(field, cells))


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_binary(kind: pa.DataType) -> bool:
    """True if values of this type are bytes, or hold bytes somewhere inside."""
    if pa.types.is_dictionary(kind):
        return is_binary(kind.value_type)
    if kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind):
        return True
    return any(is_binary(kind.field(at).type) for at in range(kind.num_fields))


def python_values(field: pa.Field, cells: pa.Array) -> list[Any]:
    if field.metadata == MIXED_TYPES:
        return list(map(from_text_or_json, cells.to_pylist()))
    try:
        return list(cells.to_pylist())
    except (OverflowError, ValueError):
        return list(map(_python_value, cells))


def _python_value(scalar: pa.Scalar) -> Any:
    """A time that Python's types cannot hold, such as one after the year 9999, becomes text."""
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        if isinstance(scalar, pa.StructScalar):
            return {scalar.type.field(at).name: _python_value(scalar[at]) for at in range(len(scalar))}
        if isinstance(scalar, pa.ListScalar):
            return list(map(_python_value, scalar.values))
        if pa.types.is_timestamp(scalar.type):
            return str(np.datetime64(scalar.value, scalar.type.unit))
        if pa.types.is_date(scalar.type):
            return str(np.datetime64(scalar.value, "D" if scalar.type == pa.date32() else "ms"))
        return str(scalar.value)


def batch_records(schema: pa.Schema, batch: pa.RecordBatch) -> list[dict[str, Any]]:
    columns = [python_values(field, cells) for field, cells in zip(schema, batch.columns, strict=True)]
    names = column_names(schema.names)
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def json_metadata(schema: pa.Schema, key: bytes) -> dict[str, Any]:
    """The JSON object that a schema's metadata holds under a key, or an empty one."""
    document = from_text_or_json((schema.metadata or {}).get(key, b"").decode(errors="replace"))
    return document if isinstance(document, dict) else {}


def _preamble(schema: pa.Schema) -> dict[str, str]:
    return {name: str(text) for name, text in json_metadata(schema, OUR_METADATA).items()}


def _class_names(schema: pa.Schema) -> dict[str, tuple[str, ...]]:
    match json_metadata(schema, HUGGING_FACE_METADATA):
        case {"info": {"features": dict(features)}}:
            return {
                name: tuple(map(str, feature["names"]))
                for name, feature in features.items()
                if isinstance(feature, dict) and isinstance(feature.get("names"), list)
            }
    return {}


def _block_starts(schema: pa.Schema) -> tuple[int, ...]:
    rows = json_metadata(schema, BLOCK_STARTS).get("rows")
    return tuple(sorted(row for row in rows if isinstance(row, int) and row > 0)) if isinstance(rows, list) else ()


def range_index(schema: pa.Schema) -> dict[str, Any] | None:
    """The `name`, `start` and `step` of a `RangeIndex`, which pandas saves as metadata alone.

    Returns None if there is none, or if it is the default index, which only counts the rows from 0.
    """
    for index in json_metadata(schema, b"pandas").get("index_columns") or ():
        is_range = isinstance(index, dict) and index.get("kind") == "range"
        if is_range and (index["name"], index["start"], index["step"]) != (None, 0, 1):
            return index
    return None
