"""Split delimited text into records. A record with broken quoting is kept, and does not affect the ones after it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from curation.errors import CurateError
from curation.tables import limits

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))
_ROW_ID = re.compile(r"[\w-]*\d")


@dataclass(frozen=True)
class Dialect:
    """How a delimited file separates and quotes its fields."""

    delimiter: str
    """Empty for plain text, where a line is one field."""
    quote: str = '"'
    """Empty where quotation marks are ordinary characters."""
    backslash: bool = False
    """True if a backslash escapes quotation marks."""
    padded: bool = False
    """True if a space follows each delimiter."""
    as_first_version: bool = False
    """See `FirstVersionOptions`."""
    needs_line_feed: bool = False
    """True for plain text in which a carriage return alone is part of a line, so that aligned files stay aligned."""


@dataclass(frozen=True)
class GridRecord:
    """A record of a delimited file, or a row of a worksheet."""

    fields: list[str]
    line: int
    """The line on which it begins, from 1."""
    line_count: int = 1
    has_stray_quote: bool = False
    """True if a quotation mark does not close, so that the line was split at every delimiter."""
    is_cut_off: bool = False
    """True if that is because the text ended, so that more text might have closed it."""


def physical_lines(text: str, dialect: Dialect | None = None) -> list[str]:
    """Split text into lines that keep their ends. Unlike in `str.splitlines`, only CR and LF end a line.

    In a dialect that `needs_line_feed`, only LF does.
    """
    return io.StringIO(text, newline="\n" if dialect and dialect.needs_line_feed else "").readlines()


def split_records(place: object, lines: list[str], dialect: Dialect) -> Iterator[GridRecord]:
    """Yield the records in these lines, blank ones included. `place` names the file in errors."""
    if not dialect.delimiter:
        for number, line in enumerate(lines, 1):
            yield GridRecord([line.rstrip("\r\n")], number)
        return
    # `csv.reader` cannot go on after a fault, so a new one starts after each faulty record.
    start = 0
    while start < len(lines):
        for record in _records_until_fault(place, lines, start, dialect):
            start += record.line_count
            yield record


def _records_until_fault(place: object, lines: list[str], first: int, dialect: Dialect) -> Iterator[GridRecord]:
    """The records from `lines[first]` on, up to and including the first whose quoting is faulty."""
    reader = _csv_reader(map(lines.__getitem__, range(first, len(lines))), dialect)
    start = first
    try:
        for fields in reader:
            end = first + reader.line_num
            if end > start + 1 and _are_separate_records(lines[start:end], len(fields), dialect):
                yield _split_ignoring_quotes(lines, start, dialect)
                return
            yield GridRecord(fields, start + 1, end - start)
            start = end
    except csv.Error as error:
        if "field limit" in str(error):
            spans_lines = first + reader.line_num > start + 1
            cause = " A quotation mark in that record may not close." if spans_lines else ""
            raise CurateError(f"{limits.cell_too_large(f'{place}, line {start + 1}')}{cause}") from None
        end = first + reader.line_num
        fields = _split_ignoring_spaces_after_quotes(lines[start:end], dialect)
        if fields is None:
            yield replace(_split_ignoring_quotes(lines, start, dialect), is_cut_off="end of data" in str(error))
        else:
            yield GridRecord(fields, start + 1, end - start)


def _csv_reader(lines: Iterator[str], dialect: Dialect) -> Any:
    return csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar="\\" if dialect.backslash else None,
        skipinitialspace=dialect.padded,
        strict=True,
    )


def _split_ignoring_quotes(lines: list[str], position: int, dialect: Dialect) -> GridRecord:
    fields = lines[position].rstrip("\r\n").split(dialect.delimiter)
    return GridRecord(fields, position + 1, has_stray_quote=True)


def _split_ignoring_spaces_after_quotes(lines: list[str], dialect: Dialect) -> list[str] | None:
    """The fields of a record whose only fault is spaces after a closing quotation mark, or else None."""
    trimmed = re.sub(f'" +(?=$|[\r\n{re.escape(dialect.delimiter)}])', '"', "".join(lines))
    try:
        rows = list(csv.reader(physical_lines(trimmed), delimiter=dialect.delimiter, strict=True))
    except csv.Error:
        return None
    return rows[0] if len(rows) == 1 and dialect.quote == '"' else None


def _are_separate_records(lines: list[str], width: int, dialect: Dialect) -> bool:
    """True if lines that were read as one record are each a whole record, joined only by two stray quotation marks."""
    rows = [line.split(dialect.delimiter) for line in lines if line.strip("\r\n")]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    # Prose can hold the right number of commas by chance, so there each line must also begin with an id of one form.
    are_alike = dialect.as_first_version or len({row[0].isdigit() for row in rows}) == 1
    return dialect.delimiter == "\t" or (are_alike and all(_ROW_ID.fullmatch(row[0]) for row in rows))
