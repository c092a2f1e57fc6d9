"""Edit CSV, TSV and plain text. Every field that is not edited keeps its bytes, its quotation marks included."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from curation.tables.changes import Changes
from curation.tables.delimited import plan_delimited, row_records
from curation.tables.dialect import Dialect, Record, physical_lines
from curation.tables.patching.encoded import EncodedText, line_end, line_splices
from curation.tables.patching.places import Place, unwritable
from curation.tables.table import SourceFile, Table


def patch_delimited(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    file = EncodedText(source)
    plan = plan_delimited(str(source.path), file.text.encode(), source.options)
    lines = physical_lines(file.text)
    records = list(row_records(str(source.path), lines[plan.lines :], plan.dialect))
    spans = [(plan.lines + record.line - 1, plan.lines + record.line - 1 + record.lines) for record in records]
    writer = _RecordWriter(table, file, plan.dialect, plan.layout.names)
    newline = next(filter(None, (line_end(lines[stop - 1]) for _, stop in [*spans[:1], (0, 1)])), "\n")
    following = changes.inserted_after()
    edits, places = [], []
    for row in sorted({*changes.dropped, *following, *(row for row in changes.cells if row > 0)}):
        span = spans[row - 1] if row else (plan.lines, plan.lines)
        if row in changes.dropped:
            edits.append((*span, ""))
            places.append(Place("drop", table.file, row, lines=span))
        elif row in changes.cells:
            old = "".join(lines[slice(*span)])
            new, field_spans = writer.edited(row, old.rstrip("\r\n"), records[row - 1], changes.cells[row])
            edits.append((*span, new + line_end(old)))
            places += [Place("set", table.file, row, name, span, fields) for name, fields in field_spans.items()]
        for added in following.get(row, ()):
            # The nearest record shows which fields this file quotes.
            near = max(row, 1) - 1
            model = writer.fields("".join(lines[slice(*spans[near])]).rstrip("\r\n"), records[near]) if spans else []
            edits.append((span[1], span[1], writer.inserted(added, model, changes.cells.get(added, {})) + newline))
            places.append(Place("insert", table.file, added, lines=(span[1], span[1])))
    stream.writelines(file.spliced(line_splices(lines, edits)))
    return places


@dataclass(frozen=True)
class _RecordWriter:
    table: Table
    file: EncodedText
    dialect: Dialect
    names: tuple[str, ...]

    def fields(self, text: str, record: Record) -> list[str]:
        """A record's fields as they are written, with their quotation marks and padding."""
        delimiter, quote = self.dialect.delimiter, self.dialect.quote
        if not delimiter or not quote or record.broken:
            return text.split(delimiter) if delimiter else [text]
        escaped, backslash = (r"\\.|", r"\\") if self.dialect.backslash else ("", "")
        quoted = rf"{' *' * self.dialect.padded}{quote}(?:{escaped}{quote}{quote}|[^{quote}{backslash}]+)*+{quote}"
        edge = re.escape(delimiter)
        field = rf"((?:{quoted})?(?:{escaped}[^{edge}])*){edge}"
        return re.findall(field, text + delimiter, re.DOTALL)

    def edited(
        self, row: int, text: str, record: Record, cells: Mapping[str, str | None]
    ) -> tuple[str, dict[str, tuple[int, int]]]:
        """The record with new cells, and for each of them the span of the fields that it replaced."""
        fields, spans = self.fields(text, record), {}
        for column, new in cells.items():
            at = self._position(column)
            fields += [""] * (at + 1 - len(fields))
            # The last cell of a record with too many fields holds the surplus.
            surplus = at == len(self.names) - 1 and any(map(str.strip, record.fields[at + 1 :]))
            spans[column] = (at, len(fields) if surplus else at + 1)
            stray = record.broken and any(other.startswith('"') for other in fields[:at] + fields[at + 1 :])
            fields[slice(*spans[column])] = [self._written(row, column, new, fields[at], can_quote=not stray)]
        return self._joined(fields), spans

    def inserted(self, row: int, model: list[str], cells: Mapping[str, str | None]) -> str:
        model = model if len(model) >= len(self.names) else [""] * len(self.names)
        fields = [""] * len(self.names)
        for column, new in cells.items():
            at = self._position(column)
            fields[at] = self._written(row, column, new, model[at], can_quote=True)
        return self._joined(fields)

    @cached_property
    def _doubles_quotes(self) -> bool:
        return self.dialect.quote * 2 in self.file.text

    def _position(self, column: str) -> int:
        return self.names.index(self.table.field_path(column)[0])

    def _joined(self, fields: list[str]) -> str:
        # An empty line is no record to most readers of CSV.
        return self.dialect.delimiter.join(fields) or self.dialect.quote * 2

    def _written(self, row: int, column: str, new: str | None, old_field: str, can_quote: bool) -> str:
        """A cell's text as a field, quoted if it must be or if the old field was."""
        dialect, text = self.dialect, new or ""
        if not self.file.can_hold(text):
            cause = f"its encoding, {self.file.codec}, lacks a character of the new text; save the file as UTF-8"
            raise unwritable(self.table, row, column, cause)
        padding = " " * (dialect.padded and old_field.startswith(" "))
        splits = any(mark in text for mark in filter(None, (dialect.delimiter, "\r", "\n")))
        quote = dialect.quote if can_quote else ""
        if not quote:
            if splits:
                obstacle = "the record has a stray quotation mark" if dialect.quote else "the file quotes nothing"
                cause = f"the new text holds a line break or the separator, and {obstacle}"
                raise unwritable(self.table, row, column, cause)
            return padding + text
        if dialect.backslash:
            text = text.replace("\\", "\\\\")
        # Programs that split a TSV file at its tabs would keep quotation marks that it never had.
        quotes_marks = dialect.delimiter != "\t" or text.startswith(quote) or self._doubles_quotes
        was_quoted = new is not None and old_field.lstrip(" ").startswith(quote)
        if splits or was_quoted or (quote in text and quotes_marks) or (dialect.padded and text.startswith(" ")):
            text = quote + text.replace(quote, "\\" + quote if dialect.backslash else quote * 2) + quote
        return padding + text
