"""Read CSV, TSV and plain text. Large regular files go through Arrow; anything irregular, record by record."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd
import pyarrow as pa

from curation.tables import limits
from curation.tables.dialect import Dialect, Record, physical_lines, sniff, split_records
from curation.tables.header import Layout, find_layout, is_blank
from curation.tables.plaintext import COMMENT, plain_text_dialect, plain_text_layout
from curation.tables.table import COMPRESSION_SUFFIX, Malformed, ReadOptions, Table, text_frame

_HEAD_BYTES = 256 << 10
_ARROW_FROM = 4 << 20


@dataclass(frozen=True)
class Plan:
    """How to read a file's records, which begin after `offset` bytes and `lines` lines."""

    dialect: Dialect
    layout: Layout
    offset: int
    lines: int
    plain_text: bool = False


def plan_delimited(place: str, data: bytes, options: ReadOptions) -> Plan:
    end = data.find(b"\n", _HEAD_BYTES) + 1 or len(data)
    hint = re.match(rb'"?sep=(.)"?\r?\n', data, re.IGNORECASE)
    offset = hint.end() if hint else 0
    head = data[offset:end].decode()
    delimiter = options.delimiter or (hint.group(1).decode() if hint else None)
    suffix = re.search(rf"\.(csv|tsv|tab){COMPRESSION_SUFFIX}$", place.lower())
    lines = physical_lines(head)
    plain = None if delimiter or suffix else plain_text_dialect(place, lines)
    dialect = plain or sniff(place, head, delimiter, tabs_expected=bool(suffix and suffix[1] != "csv"))
    records = list(islice(split_records(place, lines, dialect), 250 + (options.skip_rows or 0)))
    limits.check_columns(place, max((len(record.fields) for record in records[:3]), default=0))
    layout = (plain_text_layout if plain else find_layout)([record.fields for record in records], options)
    before = sum(record.lines for record in records[: layout.body])
    return Plan(dialect, layout, offset + len("".join(lines[:before]).encode()), before + bool(hint), bool(plain))


def read_delimited(place: str, data: bytes, options: ReadOptions) -> Table:
    plan = plan_delimited(place, data, options)
    table = without_padding(read_block(place, data, plan, plan.offset).shifted(0, plan.lines))
    if plan.plain_text and (blank := len(data.splitlines()) - plan.lines - len(table.frame)):
        return replace(table, notes=(*table.notes, f"blank lines that are not records: {blank:,}"))
    return table


def row_records(place: str, lines: list[str], dialect: Dialect) -> Iterator[Record]:
    """The records among these lines that are rows of the table.

    In plain text of one column a blank line is a row, so that line-aligned files stay aligned, except at the end.
    """
    if dialect.delimiter:
        return (record for record in split_records(place, lines, dialect) if not is_blank(record.fields))
    end = next((number for number in range(len(lines), 0, -1) if lines[number - 1].strip()), 0)
    return split_records(place, lines[:end], dialect)


def read_block(place: str, data: bytes, plan: Plan, offset: int = 0) -> Table:
    """The records in `data` from `offset`, numbered from 1."""
    frame = _through_arrow(data, offset, plan) if len(data) > _ARROW_FROM else None
    if frame is not None:
        table = _table(place, frame, plan.layout)
    else:
        records = row_records(place, physical_lines(data[offset:].decode()), plan.dialect)
        table = from_grid(place, records, plan.layout, plan.dialect.delimiter)
    # A comment, as in CoNLL-U, is a line like any other, though it has only one field.
    malformed = tuple(bad for bad in table.malformed if not (plan.plain_text and bad.text.startswith(COMMENT)))
    return replace(table, delimiter=plan.dialect.delimiter, malformed=malformed)


def from_grid(place: str, records: Iterable[Record], layout: Layout, delimiter: str) -> Table:
    width = len(layout.names)
    rows: list[list] = []
    malformed = []
    for record in records:
        fields: list = record.fields
        if len(fields) > width and is_blank(fields[width:]):
            fields = fields[:width]
        elif len(fields) != width:
            cause = f"{len(fields)} fields where the table has {width}"
            if record.broken:
                cause = f"a quotation mark does not close, which leaves {cause}"
            malformed.append(Malformed(len(rows) + 1, record.line, cause, delimiter.join(fields)))
            # The surplus stays in the last cell, so that nothing is lost.
            surplus = [delimiter.join(fields[width - 1 :])] if len(fields) > width else [None] * (width - len(fields))
            fields = (fields[: width - 1] if len(fields) > width else fields) + surplus
        elif record.broken and delimiter != "\t" and any(own[:1] == '"' and own.count('"') % 2 for own in fields):
            cause = "a quotation mark does not close"
            malformed.append(Malformed(len(rows) + 1, record.line, cause, delimiter.join(fields)))
        rows.append(fields)
    columns = zip(*rows, strict=True) if rows else [()] * width
    frame = text_frame(dict(zip(layout.names, columns, strict=True)), len(rows))
    return replace(_table(place, frame, layout), malformed=tuple(malformed))


def _table(place: str, frame: pd.DataFrame, layout: Layout) -> Table:
    preamble = {"title": "\n".join(layout.titles)} if layout.titles else {}
    return Table(place, frame, header=layout.header, preamble=preamble, notes=layout.notes)


def without_padding(table: Table) -> Table:
    """Drop the nameless, empty columns that spreadsheets leave at the edges."""
    frame = table.frame
    nameless = [name for at, name in enumerate(frame, 1) if name == f"column_{at}"]
    if not table.header:
        nameless = nameless[-1:]
    empty = [name for name in nameless if not (frame[name].str.strip().str.len() > 0).any()]
    if not empty or len(empty) == frame.shape[1]:
        return table
    kept = frame.drop(columns=empty)
    short = frame[empty].isna().any(axis=1) & kept.notna().all(axis=1)
    return replace(table, frame=kept, malformed=tuple(bad for bad in table.malformed if not short[bad.row]))


def _through_arrow(data: bytes, offset: int, plan: Plan) -> pd.DataFrame | None:
    import pyarrow.compute as pc
    from pyarrow import csv

    dialect, names = plan.dialect, plan.layout.names
    if dialect.padded or dialect.backslash or not dialect.delimiter or not names:
        return None
    quoted = bool(dialect.quote) and data.find(dialect.quote.encode(), offset) >= 0
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data).slice(offset)),
            csv.ReadOptions(column_names=names, block_size=limits.CELL_BYTES),
            csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.quote or False, newlines_in_values=quoted),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and not _quotes_are_regular(data, offset, dialect):
        return None
    blank = pc.equal(pc.binary_length(pc.utf8_trim_whitespace(table[0])), 0)
    for column in table.columns[1:]:
        if not pc.any(blank).as_py():
            break
        blank = pc.and_(blank, pc.equal(pc.binary_length(pc.utf8_trim_whitespace(column)), 0))
    if pc.any(blank).as_py():
        table = table.filter(pc.invert(blank))
    return text_frame(dict(zip(names, table.columns, strict=True)), len(table))


def _quotes_are_regular(data: bytes, offset: int, dialect: Dialect) -> bool:
    """Arrow forgives stray quotes by dropping them or joining records, so it is trusted only without any."""
    import numpy as np

    codes = np.frombuffer(data, np.uint8)[offset:]
    step = 16 << 20
    quote = ord(dialect.quote)
    marks = np.concatenate([np.flatnonzero(codes[at : at + step] == quote) + at for at in range(0, len(codes), step)])
    edges = [quote, ord(dialect.delimiter), ord("\n"), ord("\r")]
    opening, closing = marks[::2], marks[1::2]
    return bool(
        len(marks) % 2 == 0
        and np.isin(codes[opening[opening > 0] - 1], edges).all()
        and np.isin(codes[closing[closing < len(codes) - 1] + 1], edges).all()
    )
