"""Cut a large file into slices that workers can read independently, without reading all of it first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import inf
from pathlib import Path
from typing import BinaryIO, Literal

import pandas as pd
import pyarrow as pa

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.columnar import from_batches, parquet_reader
from curation.tables.compression import is_compressed, read_head
from curation.tables.decoding import as_utf8, detect_encoding, is_utf8
from curation.tables.delimited import DelimitedPlan, line_count, plan_delimited, read_records
from curation.tables.header import is_blank
from curation.tables.jsonfiles import are_lists, has_passages_as_lines, is_json_lines, read_lines, with_note_on_records
from curation.tables.reading import format_of, read_tables
from curation.tables.records import with_nested_columns
from curation.tables.splitting import GridRecord, physical_lines, split_records
from curation.tables.table import Format, ReadOptions, SourceFile, Table, stamp_of

# These were chosen by judgement.
SLICE_BYTES = 8 << 20
_SLICE_ROWS = 50_000
_LOOK_AHEAD_BYTES = 256 << 10
_LOOK_AHEAD_RECORDS = 8


@dataclass(frozen=True)
class Slice:
    """Some bytes of a text file, some rows of a Parquet file's row group, or a whole file that cannot be cut."""

    path: Path
    kind: Literal["text", "parquet", "whole"]
    options: ReadOptions
    start: int = 0
    """Its first byte in a text file, or its first row in the row group."""
    stop: int = 0
    """The byte after its last in a text file."""
    plan: DelimitedPlan | None = None
    """How to read delimited text. It is None for JSON Lines."""
    begins_as_utf8: bool = True
    """False if the first lines of a text file, with its header, seem to be in another encoding."""
    row_group: int = 0
    sheet: int = 0
    """Which of a whole file's tables it is."""
    unnested: tuple[str, ...] = ()
    """Columns of objects that must stay one column each, since their fields differ in other slices of the file."""

    def read(self) -> tuple[Table, int]:
        """Return its records, numbered from 1, and the number of lines that it spans in a text file."""
        if self.kind == "whole":
            return read_tables(self.path, self.options)[self.sheet], 0
        if self.kind == "parquet":
            return self._read_parquet(), 0
        return self._read_text()

    def _read_parquet(self) -> Table:
        file = parquet_reader(self.path)
        batches = file.iter_batches(_SLICE_ROWS, [self.row_group], use_threads=False)
        position = self.start // _SLICE_ROWS
        table = from_batches(str(self.path), file.schema_arrow, islice(batches, position, position + 1))
        return replace(self._with_nested_columns(table), path=self.path, source=self._source("parquet", self.options))

    def _read_text(self) -> tuple[Table, int]:
        # Errors count rows and lines within the slice.
        place, data = f"{self.path}, from byte {self.start:,} on", self.read_bytes()
        encoding = self.options.encoding or detect_encoding(data)
        raw, data = data, as_utf8(place, data, encoding)
        if data == raw and not self.options.encoding:
            encoding = "utf-8"  # Whatever its name, it says nothing against the other slices' encoding.
        if self.plan:
            table = read_records(place, data, self.plan)
        else:
            table = self._with_nested_columns(with_note_on_records(read_lines(place, data), self.options))
        limits.check_cells(place, table.frame)
        source = self._source("delimited" if self.plan else "jsonl", replace(self.options, encoding=encoding))
        return replace(table, path=self.path, source=source), line_count(data, self.plan)

    def _with_nested_columns(self, table: Table) -> Table:
        # Only a column that is marked as native is split, so the marks of the `unnested` ones are taken off meanwhile.
        set_apart = table.native.filter(self.unnested)
        table = with_nested_columns(replace(table, native=table.native.drop(columns=set_apart.columns)))
        return replace(table, native=pd.concat([table.native, set_apart], axis=1)) if self.unnested else table

    def _source(self, format: Format, options: ReadOptions) -> SourceFile:
        return SourceFile(self.path, format, options, stamp_of(self.path))

    def read_bytes(self) -> bytes:
        """Return its bytes in a text file."""
        try:
            with self.path.open("rb") as stream:
                stream.seek(self.start)
                return stream.read(self.stop - self.start)
        except OSError as error:
            raise CurateError(
                f"{self.path}: a worker cannot read it ({error.strerror}). Every worker needs the file at this path."
            ) from error


def slices_of(path: Path, options: ReadOptions) -> list[list[Slice]]:
    """Return the slices of each table in a file."""
    path = path.absolute()
    format = format_of(path, read_head(path))
    if format == "xlsx":
        return [[Slice(path, "whole", options, sheet=sheet)] for sheet in range(len(read_tables(path, options)))]
    if format == "arrow" or is_compressed(path):
        slices = []
    elif format == "parquet":
        slices = _parquet_slices(path, options)
    else:
        slices = _text_slices(path, options)
    return [slices or [Slice(path, "whole", options)]]


def joined_to_next(slices: Sequence[Slice], is_joined: Sequence[bool]) -> list[Slice]:
    """Undo some cuts of a text file. `is_joined` has a flag for each slice but the last."""
    joined = [slices[0]]
    for following, is_cut_undone in zip(slices[1:], is_joined, strict=True):
        joined.append(replace(joined.pop(), stop=following.stop) if is_cut_undone else following)
    return joined


def _text_slices(path: Path, options: ReadOptions) -> list[Slice]:
    """The slices of delimited text or JSON Lines. There are none if it is small, or cannot be cut between lines."""
    size = path.stat().st_size
    with path.open("rb") as stream:
        head = stream.read(_LOOK_AHEAD_BYTES) + stream.readline(limits.CELL_BYTES)
        # Zero bytes mean UTF-16 or UTF-32, which cannot be cut at the byte of a line feed.
        if size <= SLICE_BYTES or b"\0" in head or b"\n" not in head:
            return []
        is_json = format_of(path, head) == "json"
        encoding = options.encoding or detect_encoding(head)
        raw, head = head, as_utf8(path, head, encoding)
        if is_json and _is_read_as_document(str(path), head, options):
            return []
        plan = None if is_json else plan_delimited(str(path), head, options)
        # In plain text of one column, whether a blank line is a record depends on what follows it.
        if plan and not plan.dialect.delimiter:
            return []
        starts = _slice_starts(stream, size, plan)
    bounds, begins_as_utf8 = pairwise([*starts, size]), is_utf8(encoding) or head == raw
    return [Slice(path, "text", options, start, stop, plan, begins_as_utf8) for start, stop in bounds]


def _is_read_as_document(place: str, head: bytes, options: ReadOptions) -> bool:
    if not is_json_lines(place, head):
        return True
    return has_passages_as_lines(place, head, options) or are_lists(read_lines(place, head))


def _slice_starts(stream: BinaryIO, size: int, plan: DelimitedPlan | None) -> list[int]:
    stream.seek(0)
    lines_above_records = plan.lines if plan else 0
    for _ in range(lines_above_records):
        stream.readline()
    starts = [stream.tell()]
    while starts[-1] + SLICE_BYTES < size:
        start = _next_record_start(stream, starts[-1] + SLICE_BYTES, plan)
        if start >= size:
            break
        starts.append(start)
    return starts


def _next_record_start(stream: BinaryIO, position: int, plan: DelimitedPlan | None) -> int:
    """A byte soon after `position` at which a record begins, as far as the next `_LOOK_AHEAD_BYTES` show.

    If it is inside a longer cell after all, the table of the slice before it has `ends_inside_cell`.
    """
    stream.seek(position)
    step = 1
    while stream.readline():
        line_start = stream.tell()
        if plan is None:
            return line_start
        ahead = (stream.read(_LOOK_AHEAD_BYTES) + stream.readline()).decode(errors="surrogateescape")
        lines = physical_lines(ahead, plan.dialect)
        skipped = _lines_of_open_record(stream.name, lines, plan)
        lines_before = _lines_before_cut(split_records(stream.name, lines[skipped:], plan.dialect), plan)
        if lines_before is not None:
            return line_start + len("".join(lines[: skipped + lines_before]).encode(errors="surrogateescape"))
        # Each try parses many lines, so a long cell is left in ever longer steps.
        stream.seek(line_start + step - 1)
        step *= 2
    return stream.tell()


def _lines_of_open_record(place: object, lines: list[str], plan: DelimitedPlan) -> int:
    """If these lines begin inside a quoted cell, how many of them finish its record. Otherwise 0.

    They are read both ways. They begin inside a cell if that cell closes, and the records then stay well-formed for at
    least as long as they do otherwise.
    """
    if not (plan.dialect.quote and any(plan.dialect.quote in line for line in lines)):
        return 0
    from_inside = split_records(place, [plan.dialect.quote + lines[0], *lines[1:]], plan.dialect)
    rest = next(from_inside)
    if rest.has_stray_quote:
        return 0
    from_outside = split_records(place, lines, plan.dialect)
    return rest.line_count if _first_faulty_line(from_inside, plan) >= _first_faulty_line(from_outside, plan) else 0


def _first_faulty_line(records: Iterator[GridRecord], plan: DelimitedPlan) -> float:
    return next((record.line for record in records if not is_blank(record.fields) and _is_faulty(record, plan)), inf)


def _is_faulty(record: GridRecord, plan: DelimitedPlan) -> bool:
    return len(record.fields) != len(plan.layout.names) or record.has_stray_quote


def _lines_before_cut(records: Iterator[GridRecord], plan: DelimitedPlan) -> int | None:
    """After how many of the records' lines a file can be cut. None unless the first records are well-formed.

    The cut comes after several well-formed records, since a malformed one may hide where a cell ends. If blank lines
    may end sentences, as in CoNLL, it comes before the next of those.
    """
    checked = list(islice((record for record in records if not is_blank(record.fields)), _LOOK_AHEAD_RECORDS))
    if not checked:
        return 0
    if any(_is_faulty(record, plan) for record in checked):
        return None
    if plan.may_be_conll and (blank := next((record for record in records if is_blank(record.fields)), None)):
        return blank.line - 1
    return checked[-1].line + checked[-1].line_count - 1


def _parquet_slices(path: Path, options: ReadOptions) -> list[Slice]:
    """The slices of each row group. There are none if the file is damaged: reading it whole then reports the cause."""
    try:
        metadata = parquet_reader(path).metadata
    except (pa.ArrowException, OSError):
        return []
    return [
        Slice(path, "parquet", options, start, row_group=group)
        for group in range(metadata.num_row_groups)
        for start in range(0, metadata.row_group(group).num_rows, _SLICE_ROWS)
    ]
