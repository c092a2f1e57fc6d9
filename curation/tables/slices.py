"""Cut a large file into pieces that can be read apart, without reading it first."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.columnar import from_batches
from curation.tables.compression import is_compressed, read_head
from curation.tables.decoding import as_utf8, detect_encoding, encoding_notes
from curation.tables.delimited import Plan, plan_delimited, read_block
from curation.tables.dialect import physical_lines, split_records
from curation.tables.jsonfiles import is_lines, read_lines
from curation.tables.reading import format_of, read_tables
from curation.tables.records import with_fields
from curation.tables.table import ReadOptions, Table

SLICE_BYTES = 8 << 20
_SLICE_ROWS = 50_000
_LOOK_AHEAD = 256 << 10


@dataclass(frozen=True)
class Slice:
    """Bytes of a text file, rows of a Parquet file's row group, or a whole file that cannot be cut."""

    path: Path
    kind: str
    options: ReadOptions
    start: int = 0
    stop: int = 0
    plan: Plan | None = None
    row_group: int = 0
    sheet: int = 0
    """Which of a whole file's tables it is."""

    def read(self) -> tuple[Table, int]:
        """Its records, numbered from 1, and the number of lines that it spans."""
        place = str(self.path)
        if self.kind == "whole":
            return read_tables(self.path, self.options)[self.sheet], 0
        if self.kind == "parquet":
            return with_fields(self._parquet_rows()), 0
        try:
            with self.path.open("rb") as stream:
                stream.seek(self.start)
                data = stream.read(self.stop - self.start)
        except OSError as error:
            raise CurateError(
                f"{place}: a worker cannot read it ({error.strerror}); it must be at this path on each"
            ) from error
        encoding = self.options.encoding or detect_encoding(data)
        data, notes = as_utf8(place, data, encoding), () if self.options.encoding else encoding_notes(encoding)
        table = read_block(place, data, self.plan) if self.plan else with_fields(read_lines(place, data))
        limits.check_cells(place, table.frame)
        return replace(table, notes=(*notes, *table.notes)), data.count(b"\n")

    def _parquet_rows(self) -> Table:
        import pyarrow.parquet as pq

        file = pq.ParquetFile(self.path, pre_buffer=False, buffer_size=1 << 20)
        batches = file.iter_batches(_SLICE_ROWS, [self.row_group], use_threads=False)
        position = self.start // _SLICE_ROWS
        return from_batches(str(self.path), file.schema_arrow, islice(batches, position, position + 1))


def cut(path: Path, options: ReadOptions) -> list[list[Slice]]:
    """The slices of each table in a file."""
    path = path.absolute()
    if format_of(path, read_head(path)) == "xlsx":
        return [[Slice(path, "whole", options, sheet=at)] for at in range(len(read_tables(path, options)))]
    return [_slices(path, options)]


def _slices(path: Path, options: ReadOptions) -> list[Slice]:
    size, whole = path.stat().st_size, [Slice(path, "whole", options)]
    if is_compressed(path):
        return whole
    with path.open("rb") as stream:
        head = stream.read(_LOOK_AHEAD) + stream.readline(limits.CELL_BYTES)
        kind = format_of(path, head)
        if kind == "parquet":
            return _row_groups(path, options) or whole
        # UTF-16 and UTF-32 are full of zero bytes, and cannot be cut at the byte of a line feed.
        if size <= SLICE_BYTES or kind not in ("json", "delimited") or b"\0" in head or b"\n" not in head:
            return whole
        head = as_utf8(path, head, options.encoding or detect_encoding(head))
        if kind == "json" and not is_lines(str(path), head):
            return whole
        plan = plan_delimited(str(path), head, options) if kind == "delimited" else None
        if plan and not plan.dialect.delimiter:
            return whole  # whether a blank line is a record depends on what follows it
        stream.seek(0)
        edges = [sum(len(stream.readline()) for _ in range(plan.lines if plan else 0))]
        while edges[-1] + SLICE_BYTES < size and (edge := _next_record(stream, edges[-1] + SLICE_BYTES, plan)) < size:
            edges.append(edge)
    return [
        Slice(path, kind, options, start, stop, plan) for start, stop in zip(edges, [*edges[1:], size], strict=True)
    ]


def _next_record(stream: BinaryIO, position: int, plan: Plan | None) -> int:
    """A line can begin inside a quoted cell, so one counts only if sound records follow from it."""
    stream.seek(position)
    while stream.readline():
        edge = stream.tell()
        if plan is None:
            return edge
        lines = physical_lines((stream.read(_LOOK_AHEAD) + stream.readline()).decode(errors="replace"))
        records = list(islice(split_records(stream.name, lines, plan.dialect), 8))
        if all(len(record.fields) == len(plan.layout.names) and not record.broken for record in records):
            return edge
        stream.seek(edge)
    return stream.tell()


def _row_groups(path: Path, options: ReadOptions) -> list[Slice]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(path)
    except (pa.ArrowException, OSError):
        return []
    sizes = [metadata.row_group(at).num_rows for at in range(metadata.num_row_groups)]
    return [
        Slice(path, "parquet", options, start, row_group=at)
        for at, rows in enumerate(sizes)
        for start in range(0, rows, _SLICE_ROWS)
    ]
