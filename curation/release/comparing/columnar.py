"""Compare two Parquet or Arrow files a few rows at a time."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from curation.release.comparing.expected import Expected, Mismatch
from curation.tables.compression import is_compressed, read_bytes
from curation.tables.patching import Place

_BATCH_BYTES = 8 << 20


class _Rows:
    """A file's rows, to be taken in order."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        import pyarrow.parquet as pq

        stream = stack.enter_context(pa.BufferReader(read_bytes(path)) if is_compressed(path) else path.open("rb"))
        magic = stream.read(4)
        stream.seek(0)
        self._batches: Iterator[pa.RecordBatch]
        if magic == b"PAR1":
            file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
            rows = min(max(_BATCH_BYTES * file.metadata.num_rows // path.stat().st_size, 1), 4096)
            groups = (file.iter_batches(rows, [at], use_threads=False) for at in range(file.num_row_groups))
            self.schema, self._batches = file.schema_arrow, (batch for group in groups for batch in group)
        elif magic == b"ARRO":
            reader = pa.ipc.open_file(stream)
            self.schema, self._batches = reader.schema, map(reader.get_batch, range(reader.num_record_batches))
        else:
            reader = pa.ipc.open_stream(stream)
            self.schema, self._batches = reader.schema, iter(reader)
        self._batch: pa.RecordBatch | None = None
        self.taken = 0

    def ready(self) -> int:
        """How many rows can be taken at once; 0 at the end."""
        while not self._batch and (batch := next(self._batches, None)) is not None:
            self._batch = batch
        return len(self._batch or ())

    def take(self, count: int) -> pa.RecordBatch:
        if self.ready() < count or self._batch is None:
            raise Mismatch("has fewer rows than the raw file and the ledger give")
        rows, self._batch = self._batch.slice(0, count), self._batch.slice(count)
        self.taken += count
        return rows


def same_content(one: Path, other: Path) -> bool:
    """True if two files have the same schema, metadata and values. Their bytes depend on the writer's version."""
    try:
        compare_columnar(one, other, [], Expected([], {}))
    except (Mismatch, pa.ArrowException):
        return False
    return True


def compare_columnar(source: Path, copy: Path, places: Sequence[Place], expected: Expected) -> None:
    with ExitStack() as stack:
        old, new = _Rows(source, stack), _Rows(copy, stack)
        _check_schema(old.schema, new.schema, rows_moved=any(place.operation != "set" for place in places))
        by_row: dict[tuple[int, bool], list[Place]] = {}
        for place in places:
            is_insert = place.operation == "insert"
            by_row.setdefault((place.path[0] if is_insert else place.row, is_insert), []).append(place)
        for (row, is_insert), row_places in sorted(by_row.items()):
            _compare_untouched(old, new, until=row if is_insert else row - 1)
            if is_insert:
                for place in row_places:
                    _check_whole_row(place, new.take(1), expected)
            elif row_places[0].operation == "drop":
                _check_whole_row(row_places[0], old.take(1), expected)
            else:
                _compare_edited(old.take(1), new.take(1), row_places, expected)
        _compare_untouched(old, new, until=None)
        if new.ready():
            raise Mismatch("has more rows than the raw file and the ledger give")


def _check_schema(old: pa.Schema, new: pa.Schema, rows_moved: bool) -> None:
    # Once rows have moved, an index that pandas saved as a range must be a column.
    if rows_moved and len(new) == len(old) + 1 and b'"range"' in (old.metadata or {}).get(b"pandas", b""):
        new = new.remove(len(old)).with_metadata({**new.metadata, b"pandas": old.metadata[b"pandas"]})
    same_fields = old.equals(new) and all(a.metadata == b.metadata for a, b in zip(old, new, strict=True))
    if not same_fields or (old.metadata or {}) != (new.metadata or {}):
        raise Mismatch("has another schema or other metadata than the raw file")


def _compare_untouched(old: _Rows, new: _Rows, until: int | None) -> None:
    while count := old.ready() if until is None else min(old.ready(), until - old.taken):
        count = min(count, new.ready() or 1)
        before, after = old.take(count), new.take(count)
        for name, ours, theirs in zip(old.schema.names, before.columns, after.columns, strict=False):
            if not _same(ours, theirs):
                rows = f"rows {old.taken - count + 1} to {old.taken}"
                raise Mismatch(f"{name} differs from the raw file in {rows}, with no ledger entry")


def _same(one: pa.Array, other: pa.Array) -> bool:
    """To Arrow, NaN is not equal to NaN, and equal values with different dictionaries differ."""
    return bool(one.equals(other)) or repr(_values(one)) == repr(_values(other))


def _values(cells: pa.Array) -> list[Any]:
    try:
        return list(cells.to_pylist())
    except (OverflowError, ValueError):
        return [_value(cell) for cell in cells]


def _value(cell: pa.Scalar) -> Any:
    """A time that Python cannot hold is given as NumPy writes it."""
    with suppress(OverflowError, ValueError):
        return cell.as_py()
    if isinstance(cell, pa.StructScalar):
        return {name: _value(inner) for name, inner in cell.items()}
    if isinstance(cell, pa.ListScalar):
        return _values(cell.values)
    return str(pa.array([cell]).to_numpy(zero_copy_only=False)[0])


def _check_whole_row(place: Place, row: pa.RecordBatch, expected: Expected) -> None:
    for name, cells in zip(row.schema.names, row.columns, strict=True):
        is_index = name.startswith("__index_level_")
        if not is_index and not any(_casts_to(text, cells) for text in expected.row_texts(place)):
            expected.check_row([place], _values(cells)[0])


def _compare_edited(old: pa.RecordBatch, new: pa.RecordBatch, places: Sequence[Place], expected: Expected) -> None:
    edits = {place.path: place for place in places}
    pending: list[tuple[tuple[Any, ...], pa.Array, pa.Array]]
    pending = [((at,), cells, new.column(at)) for at, cells in enumerate(old.columns)]
    for path, before, after in pending:
        if place := edits.get(path):
            text = expected.edit(place)[1]
            expected.check_edit(place, _values(before)[0], text if _casts_to(text, after) else _values(after)[0])
        elif any(other[:-1] == path for other in edits):
            pending += [
                ((*path, member.name), before.field(member.name), after.field(member.name)) for member in before.type
            ]
        elif not _same(before, after):
            raise Mismatch(f"row {places[0].row} differs from the raw file in a cell that has no ledger entry")


def _casts_to(text: str | None, cell: pa.Array) -> bool:
    """True if the cell is what Arrow makes of the text, as 0.1 is of a number with fewer bits."""
    with suppress(pa.ArrowException):
        return bool(pa.types.is_floating(cell.type) and pa.array([text], pa.string()).cast(cell.type).equals(cell))
    return False
