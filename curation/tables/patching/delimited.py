"""Edit CSV, TSV and plain text. Every field that is not edited keeps its bytes, its quotation marks included."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import IO

from curation.tables.changes import Changes
from curation.tables.delimited import plan_delimited, row_records
from curation.tables.header import is_blank
from curation.tables.patching.encoded import EncodedText, line_end
from curation.tables.patching.line_records import patch_line_records
from curation.tables.patching.places import Place, unwritable
from curation.tables.splitting import Dialect, physical_lines
from curation.tables.table import SourceFile, Table

Span = tuple[int, int]
"""The first of some lines or fields, and the one after the last, from 0."""


def patch_delimited(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    return patch_line_records(_DelimitedFile(source, table), table.file, changes, changes.cells, stream)


class _DelimitedFile:
    """A file's records as they are written. It writes edited and new records in the same style."""

    def __init__(self, source: SourceFile, table: Table) -> None:
        self.encoded = EncodedText(source)
        plan = plan_delimited(str(source.path), self.encoded.text.encode(), source.options)
        self.lines = physical_lines(self.encoded.text, plan.dialect)
        self._table, self._dialect, self._names = table, plan.dialect, plan.layout.names
        self._lines_above = plan.lines
        self._records = list(row_records(str(source.path), self.lines[plan.lines :], plan.dialect))

    def line_span(self, row: int) -> Span:
        """The lines of a row. Row 0 is the empty span where the records begin."""
        if row == 0:
            return self._lines_above, self._lines_above
        record = self._records[row - 1]
        start = self._lines_above + record.line - 1
        return start, start + record.line_count

    def edited_record(self, row: int, cells: Mapping[str, str | None]) -> tuple[str, dict[str, Span]]:
        """A row's text with new cells, and for each of their columns the fields that were replaced."""
        record, fields, spans = self._records[row - 1], self._written_fields(row), {}
        for column, new in cells.items():
            position = self._position(column)
            fields += [""] * (position + 1 - len(fields))
            # The last cell of a record with too many fields holds all the surplus ones.
            holds_surplus = position == len(self._names) - 1 and not is_blank(record.fields[position + 1 :])
            stop = len(fields) if holds_surplus else position + 1
            # A new quotation mark would close a stray one in another field.
            others = fields[:position] + fields[position + 1 :]
            can_quote = not (record.has_stray_quote and any(other.startswith('"') for other in others))
            fields[position:stop] = [self._as_field(row, column, new, fields[position], can_quote)]
            spans[column] = (position, stop)
        return self._joined(fields) + line_end(self._text(row)), spans

    def new_record(self, row: int, after: int, cells: Mapping[str, str | None]) -> str:
        """The text of an inserted row. It quotes the same fields as the row that it follows, or else the first row."""
        examples = self._written_fields(max(after, 1)) if self._records else []
        if len(examples) < len(self._names):
            examples = [""] * len(self._names)
        fields = [""] * len(self._names)
        for column, new in cells.items():
            position = self._position(column)
            fields[position] = self._as_field(row, column, new, examples[position], can_quote=True)
        first_record = self._text(1) if self._records else ""
        return self._joined(fields) + (line_end(first_record) or line_end(self.lines[0]) or "\n")

    def _text(self, row: int) -> str:
        start, stop = self.line_span(row)
        return "".join(self.lines[start:stop])

    def _written_fields(self, row: int) -> list[str]:
        """A row's fields as they stand in the file, with their quotation marks and padding."""
        text, delimiter = self._text(row).rstrip("\r\n"), self._dialect.delimiter
        if not delimiter:
            return [text]
        if delimiter == " " and self._dialect.padded and not self._dialect.quote:
            return re.split(r"(?<=\S) ", text)  # further spaces are padding of the next field
        if not self._dialect.quote or self._records[row - 1].has_stray_quote:
            return text.split(delimiter)
        return re.findall(_field_pattern(self._dialect), text + delimiter, re.DOTALL)

    def _position(self, column: str) -> int:
        return self._names.index(self._table.field_path(column)[0])

    def _joined(self, fields: list[str]) -> str:
        # Most readers of CSV skip an empty line, so a record of one empty field is written as "".
        return self._dialect.delimiter.join(fields) or self._dialect.quote * 2

    def _as_field(self, row: int, column: str, new: str | None, old_field: str, can_quote: bool) -> str:
        """Write a cell's text as a field. It is quoted if it must be, or if the old field was."""
        dialect, text = self._dialect, new or ""
        if not self.encoded.can_hold(text):
            cause = f"its encoding, {self.encoded.codec}, lacks a character of the new text, so save the file as UTF-8"
            raise unwritable(self._table, row, column, cause)
        if dialect.quote and can_quote:
            was_quoted = new is not None and old_field.lstrip(" ").startswith(dialect.quote)
            text = self._escaped(text, always_quote=was_quoted)
        elif self._would_split(text):
            obstacle = "the record has a stray quotation mark" if dialect.quote else "the file quotes nothing"
            cause = f"the new text holds a line break or the separator, and {obstacle}"
            raise unwritable(self._table, row, column, cause)
        return f" {text}" if dialect.padded and old_field.startswith(" ") else text

    def _escaped(self, text: str, always_quote: bool) -> str:
        quote, escaped_quote = self._dialect.quote, self._dialect.quote * 2
        if self._dialect.backslash:
            text, escaped_quote = text.replace("\\", "\\\\"), "\\" + quote
        if always_quote or self._needs_quotes(text):
            return quote + text.replace(quote, escaped_quote) + quote
        return text

    def _needs_quotes(self, text: str) -> bool:
        dialect = self._dialect
        if self._would_split(text) or text.startswith(dialect.quote) or (dialect.padded and text.startswith(" ")):
            return True
        # Many programs simply split TSV at its tabs, so an inner quotation mark is escaped only if the file does that.
        return dialect.quote in text and (dialect.delimiter != "\t" or self._has_doubled_quotes)

    def _would_split(self, text: str) -> bool:
        if self._dialect.needs_line_feed:
            return "\n" in text or text.endswith("\r")
        return any(mark and mark in text for mark in (self._dialect.delimiter, "\r", "\n"))

    @cached_property
    def _has_doubled_quotes(self) -> bool:
        return self._dialect.quote * 2 in self.encoded.text


def _field_pattern(dialect: Dialect) -> str:
    """A pattern that captures one field as it is written, and consumes the delimiter after it."""
    quote, delimiter = dialect.quote, re.escape(dialect.delimiter)
    padding = " *" if dialect.padded else ""
    if dialect.backslash:
        inside_quotes, outside_quotes = rf"\\.|{quote}{quote}|[^{quote}\\]+", rf"\\.|[^{delimiter}]"
    else:
        inside_quotes, outside_quotes = rf"{quote}{quote}|[^{quote}]+", rf"[^{delimiter}]"
    return rf"((?:{padding}{quote}(?:{inside_quotes})*+{quote})?(?:{outside_quotes})*){delimiter}"
