"""Read CSV, TSV and plain text. Large regular files go through Arrow, and all others through Python's reader."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from curation.tables import limits, trec
from curation.tables.arrow_csv import read_regular_csv
from curation.tables.dialect import sniff_dialect
from curation.tables.header import is_blank
from curation.tables.layout import COMMENT, LAYOUT_ROWS, GridLayout, find_layout
from curation.tables.plaintext import (
    LONE_CARRIAGE_RETURN,
    has_header_above_comments,
    holds_commented_tokens,
    holds_tagged_tokens,
    plain_text_dialect,
    plain_text_layout,
)
from curation.tables.splitting import Dialect, GridRecord, physical_lines, split_records
from curation.tables.table import COMPRESSION_SUFFIX, Malformed, ReadOptions, Table, text_frame
from curation.wording import count

# Excel's way of naming the separator, on a line of its own: "sep=;".
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?\r?\n', re.IGNORECASE)
_TABLE_SUFFIX = re.compile(rf"\.(csv|tsv|tab){COMPRESSION_SUFFIX}$")
BLANK_LINES_NOTE = "Its rows do not include"
"""How the note on blank lines begins."""
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n|\r[ \t]*\r")
_UNCLOSED_QUOTE = "a quotation mark does not close"

# These were chosen by judgement.
_HEAD_BYTES = 256 << 10
_MIN_BYTES_FOR_ARROW = 4 << 20
_ROWS_CHECKED_FOR_WIDTH = 3


@dataclass(frozen=True)
class DelimitedPlan:
    """How to read a file's records, which begin after `offset` bytes and `lines` lines."""

    dialect: Dialect
    layout: GridLayout
    offset: int
    lines: int
    is_plain_text: bool = False

    @property
    def may_be_conll(self) -> bool:
        """True if a blank line may end a sentence."""
        return self.is_plain_text or self.dialect.delimiter in "\t "


def plan_delimited(place: str, data: bytes, options: ReadOptions) -> DelimitedPlan:
    """Work out the dialect and the layout from the start of a file's content, which must be UTF-8."""
    delimiter, head_start, lines_skipped = options.delimiter or None, 0, 0
    if separator_line := _SEPARATOR_LINE.match(data):
        delimiter, head_start, lines_skipped = delimiter or separator_line[1].decode(), separator_line.end(), 1
    head_end = data.find(b"\n", _HEAD_BYTES) + 1 or len(data)
    head = data[head_start:head_end].decode()
    lines = physical_lines(head)

    is_left_to_detect = (delimiter, options.header, options.skip_rows) == (None, None, None)
    may_be_judgements = is_left_to_detect and not options.as_first_version
    if may_be_judgements and (trec_dialect := trec.dialect_of_judgements(Path(place), lines)):
        return DelimitedPlan(trec_dialect, trec.LAYOUT, offset=0, lines=0)

    suffix = _TABLE_SUFFIX.search(place.lower())
    is_conll = not options.as_first_version and (holds_tagged_tokens(lines) or holds_commented_tokens(lines))
    if is_conll and is_left_to_detect and has_header_above_comments(lines):
        options = replace(options, header=True)
    is_table = delimiter or (suffix and not is_conll)
    text_dialect = None if is_table else plain_text_dialect(place, lines, is_conll, options.as_first_version)
    tabs_expected = bool(suffix and suffix[1] != "csv")
    dialect = text_dialect or sniff_dialect(place, head, delimiter, tabs_expected, options.as_first_version)

    lines = physical_lines(head, dialect)
    records = list(islice(split_records(place, lines, dialect), LAYOUT_ROWS + (options.skip_rows or 0)))
    rows = [record.fields for record in records]
    limits.check_columns(place, max(map(len, rows[:_ROWS_CHECKED_FOR_WIDTH]), default=0))
    layout = plain_text_layout(rows, options) if text_dialect else find_layout(rows, options)

    lines_above = sum(record.line_count for record in records[: layout.body_start])
    offset = head_start + len("".join(lines[:lines_above]).encode())
    return DelimitedPlan(dialect, layout, offset, lines_skipped + lines_above, is_plain_text=bool(text_dialect))


def read_delimited(place: str, data: bytes, options: ReadOptions) -> Table:
    """Read a whole file's content, which must be UTF-8."""
    plan = plan_delimited(place, data, options)
    table = without_padding(read_records(place, data, plan, plan.offset).shifted(0, plan.lines))
    if plan.is_plain_text:
        return table.with_notes(*blank_lines_notes(line_count(data, plan) - plan.lines - len(table.frame)))
    return table


def line_count(data: bytes, plan: DelimitedPlan | None) -> int:
    """In JSON Lines, which have no plan, and in most plain text, a carriage return alone ends no line."""
    if plan and not plan.dialect.needs_line_feed:
        return len(data.splitlines())
    return data.count(b"\n") + (not data.endswith(b"\n"))


def blank_lines_notes(blank_lines: int) -> tuple[str, ...]:
    return (f"{BLANK_LINES_NOTE} {count(blank_lines, 'blank line')}.",) if blank_lines else ()


def row_records(place: str, lines: list[str], dialect: Dialect) -> Iterator[GridRecord]:
    """The records in these lines that are rows of the table, which blank ones are not.

    In plain text of one column a blank line is a row, so that line-aligned files stay aligned, except at the end.
    """
    if dialect.delimiter:
        return (record for record in split_records(place, lines, dialect) if not is_blank(record.fields))
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return split_records(place, lines[:end], dialect)


def read_records(place: str, data: bytes, plan: DelimitedPlan, offset: int = 0) -> Table:
    """Read the records in `data` from `offset` on. Rows and lines are numbered from 1."""
    is_large = len(data) > _MIN_BYTES_FOR_ARROW
    frame = read_regular_csv(data, offset, plan.dialect, plan.layout.names) if is_large else None
    if frame is not None:
        table = _table(place, frame, plan.layout)
    else:
        text = data[offset:].decode()
        records = row_records(place, physical_lines(text, plan.dialect), plan.dialect)
        table = from_grid(place, records, plan.layout, plan.dialect.delimiter)
        if plan.dialect.needs_line_feed and LONE_CARRIAGE_RETURN.search(text):
            table = table.with_notes("A carriage return without a line feed is read as part of its line.")
    malformed = table.malformed
    if plan.is_plain_text:
        # A comment, as in CoNLL-U, and the start of a document may have only one field, and are not malformed for that.
        malformed = tuple(record for record in malformed if not record.text.startswith((COMMENT, "-DOCSTART-")))
    starts = _block_starts(data[offset:], bool(plan.dialect.delimiter), len(table.frame)) if plan.may_be_conll else ()
    return replace(table, delimiter=plan.dialect.delimiter, malformed=malformed, block_starts=starts)


def _block_starts(data: bytes, skips_blank_lines: bool, rows: int) -> tuple[int, ...]:
    """The rows that follow a blank line. None are known if a record takes several lines."""
    if not _BLANK_LINE.search(data):
        return ()
    has_text = np.array([bool(line.strip()) for line in data.rstrip().splitlines()], bool)
    row_of_line = np.cumsum(has_text) if skips_blank_lines else np.arange(1, len(has_text) + 1)
    if not len(has_text) or row_of_line[-1] != rows:
        return ()
    return tuple(row_of_line[1:][has_text[1:] & ~has_text[:-1]].tolist())


def from_grid(place: str, records: Iterable[GridRecord], layout: GridLayout, delimiter: str) -> Table:
    """Make a table of records. One that does not fit the layout keeps its row, and is listed as malformed."""
    width = len(layout.names)
    rows: list[Sequence[str | None]] = []
    malformed, ends_inside_cell = [], False
    for record in records:
        if len(record.fields) == width and not record.has_stray_quote:
            rows.append(record.fields)
            continue
        rows.append(_fitted(record.fields, width, delimiter))
        ends_inside_cell |= record.is_cut_off
        if cause := _why_malformed(record, width, delimiter):
            malformed.append(Malformed(len(rows), record.line, cause, delimiter.join(record.fields)))
    columns = zip(*rows, strict=True) if rows else [()] * width
    frame = text_frame(dict(zip(layout.names, columns, strict=True)), len(rows))
    return replace(_table(place, frame, layout), malformed=tuple(malformed), ends_inside_cell=ends_inside_cell)


def _fitted(fields: list[str], width: int, delimiter: str) -> Sequence[str | None]:
    """Exactly `width` cells. Missing ones are null, and surplus ones join the last cell, so that nothing is lost."""
    if len(fields) < width:
        return [*fields, *[None] * (width - len(fields))]
    if is_blank(fields[width:]):
        return fields[:width]
    return [*fields[: width - 1], delimiter.join(fields[width - 1 :])]


def _why_malformed(record: GridRecord, width: int, delimiter: str) -> str:
    """Empty if the record is not malformed, as when its only surplus fields are blank."""
    fields = record.fields
    if len(fields) == width:
        has_open_field = any(field.startswith('"') and field.count('"') % 2 for field in fields)
        return _UNCLOSED_QUOTE if record.has_stray_quote and delimiter != "\t" and has_open_field else ""
    if len(fields) > width and is_blank(fields[width:]):
        return ""
    cause = f"the record has {count(len(fields), 'field')} where the table has {width}"
    return f"{_UNCLOSED_QUOTE}, so {cause}" if record.has_stray_quote else cause


def _table(place: str, frame: pd.DataFrame, layout: GridLayout) -> Table:
    preamble = {"title": "\n".join(layout.titles)} if layout.titles else {}
    return Table(place, frame, header=layout.has_header, preamble=preamble, notes=layout.notes)


def without_padding(table: Table) -> Table:
    """Drop the nameless, empty columns that spreadsheets leave. Without a header, only the last column may go."""
    frame = table.frame
    nameless = [name for position, name in enumerate(frame, 1) if name == f"column_{position}"]
    if not table.header:
        nameless = nameless[-1:]
    padding = [name for name in nameless if not (frame[name].str.strip().str.len() > 0).any()]
    if not padding or len(padding) == frame.shape[1]:
        return table
    kept = frame.drop(columns=padding)
    lacks_only_padding = frame[padding].isna().any(axis=1) & kept.notna().all(axis=1)
    malformed = tuple(record for record in table.malformed if not lacks_only_padding[record.row])
    return replace(table, frame=kept, malformed=malformed)
