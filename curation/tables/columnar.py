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
from curation.tables.records import assemble, text_column
from curation.tables.table import Format, Table, column_names
from curation.tables.values import from_text_or_json

OUR_METADATA = b"curate"
"""The key under which a release's Parquet file holds its preamble, and a field is marked as of mixed types."""
MIXED_TYPES = {OUR_METADATA: b"text-or-json"}
_PANDAS_INDEX = "__index_level_"
_BATCH_BYTES = 8 << 20
_BATCH_ROWS = 4096


@dataclass(frozen=True)
class ColumnarFile:
    schema: pa.Schema
    batches: Iterator[pa.RecordBatch]
    container: str
    """Either "parquet", or "file" or "stream" for the two forms of Arrow."""
    parquet_metadata: Any = None


@contextmanager
def open_columnar(path: Path, format: Format) -> Iterator[ColumnarFile]:
    with pa.BufferReader(read_bytes(path)) if is_compressed(path) else path.open("rb") as stream:
        with _read_errors(path, format):
            file = _open_parquet(path, stream) if format == "parquet" else _open_arrow(stream)
        limits.check_columns(path, len(file.schema))
        yield replace(file, batches=_within_limits(path, format, file.batches))


@contextmanager
def _read_errors(path: Path, format: Format) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise CurateError(f"{path}: not a readable {format.capitalize()} file: {error}") from error


def _open_parquet(path: Path, stream: Any) -> ColumnarFile:
    import pyarrow.parquet as pq

    parquet = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
    metadata = parquet.metadata
    limits.check_columns(path, metadata.num_columns)
    size = sum(metadata.row_group(at).total_byte_size for at in range(parquet.num_row_groups))
    limits.check_unpacked(path, size, path.stat().st_size)
    rows = min(max(_BATCH_BYTES * metadata.num_rows // max(size, 1), 1), _BATCH_ROWS)
    # One row group at a time: Arrow cannot read a nested dictionary across two of them.
    batches = (
        batch
        for group in range(parquet.num_row_groups)
        for batch in parquet.iter_batches(rows, [group], use_threads=False)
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
    """Dictionaries and run lengths hide the real size, so it is counted as the file unpacks."""
    size, packed = 0, max(path.stat().st_size, limits.FREE_BYTES // 25)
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
    """The text view of Arrow data. An index that pandas saved without a name is left out of it."""
    names = column_names(schema.names)
    shown = [at for at, name in enumerate(names) if not name.startswith(_PANDAS_INDEX)]
    pieces: dict[int, list[tuple[pa.Array, np.ndarray]]] = {at: [text_column(place, [])] for at in shown}
    rows = 0
    for batch in batches:
        rows += len(batch)
        for at in shown:
            pieces[at].append(_as_text(place, schema.field(at), batch.column(at)))
    columns = {
        names[at]: (
            pa.chunked_array([cells for cells, _ in batches]),
            np.concatenate([native for _, native in batches]),
        )
        for at, batches in pieces.items()
    }
    opaque = frozenset(names[at] for at in shown if is_binary(schema.field(at).type))
    has_index = len(shown) < len(names) or range_index(schema) is not None
    notes = ("its pandas index is not checked; a release keeps it",) if has_index else ()
    return replace(assemble(place, columns, rows), opaque=opaque, notes=notes, preamble=_preamble(schema))


def _as_text(place: str, column: pa.Field, cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if is_text(cells.type) and column.metadata != MIXED_TYPES:
        return cells.cast(pa.large_string()), np.zeros(len(cells), bool)
    if pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type):
        return cells.cast(pa.large_string()), pc.is_valid(cells).to_numpy(zero_copy_only=False)
    return text_column(place, python_values(column, cells))


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_binary(kind: pa.DataType) -> bool:
    """True if values of this type are bytes, or hold bytes somewhere inside."""
    if pa.types.is_dictionary(kind):
        return is_binary(kind.value_type)
    if kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind):
        return True
    return any(is_binary(kind.field(at).type) for at in range(kind.num_fields))


def python_values(column: pa.Field, cells: pa.Array) -> list[Any]:
    if column.metadata == MIXED_TYPES:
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
    columns = [python_values(column, cells) for column, cells in zip(schema, batch.columns, strict=True)]
    names = column_names(schema.names)
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def json_metadata(schema: pa.Schema, key: bytes) -> dict[str, Any]:
    """The JSON object that a schema's metadata holds under a key, or an empty one."""
    document = from_text_or_json((schema.metadata or {}).get(key, b"").decode(errors="replace"))
    return document if isinstance(document, dict) else {}


def _preamble(schema: pa.Schema) -> dict[str, str]:
    return {name: str(text) for name, text in json_metadata(schema, OUR_METADATA).items()}


def range_index(schema: pa.Schema) -> dict[str, Any] | None:
    """The index of evenly spaced ids that pandas saves as metadata alone, unless it only counts rows from 0."""
    indexes: Sequence[Any] = json_metadata(schema, b"pandas").get("index_columns") or ()
    ranges = [index for index in indexes if isinstance(index, dict) and index.get("kind") == "range"]
    return next((index for index in ranges if (index["name"], index["start"], index["step"]) != (None, 0, 1)), None)
