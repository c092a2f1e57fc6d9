"""A table's records in the source's own values, as they are or with changes.

A cell that no change touches keeps its value and never passes through the text view.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from curation.tables.changes import Changes
from curation.tables.compression import read_bytes
from curation.tables.decoding import decode
from curation.tables.json_records import RecordFinder
from curation.tables.jsonfiles import JsonParser, line_content, split_lines
from curation.tables.table import SourceFile, Table, texts
from curation.tables.values import edited_value
from curation.tables.workbook import Worksheet, load_worksheets

Record = dict[str, Any]
# A spreadsheet keeps 15 digits of a number.
_LARGEST_SHEET_NUMBER = 10**15


def source_text(source: SourceFile) -> str:
    return decode(source.path, read_bytes(source.checked_path()), source.options.encoding)


def source_records(table: Table) -> list[Record]:
    """The records of a text file or a sheet, under the names that the file gives its fields."""
    source, place = table.source, str(table.path)
    if source is None:
        return list(table.renamed(table.names_as_read).records())
    if source.format == "delimited":
        names = [table.field_path(column)[0] for column in table.frame]
        rows = zip(*(texts(table.frame[column]) for column in table.frame), strict=True)
        return [dict(zip(names, cells, strict=True)) for cells in rows]
    if source.format == "xlsx":
        return _sheet_records(table, source)
    parser, text = JsonParser(place, exact=True), source_text(source)
    if source.format == "json":
        records = RecordFinder(place, source.options).records(parser.document(text)) if text.strip() else []
        return [record.values for record in records]
    parsed = (parser.record(line, 0) for line in map(line_content, split_lines(text)) if line)
    return [record if isinstance(record, dict) else {} for record in parsed]


def source_worksheets(source: SourceFile) -> dict[str, Worksheet]:
    return _worksheets(source.checked_path(), source.stamp)


@lru_cache(maxsize=1)
def _worksheets(path: Path, stamp: tuple[int, int]) -> dict[str, Worksheet]:
    """Each of a workbook's tables asks for its sheet, and the workbook is parsed once for all of them."""
    return load_worksheets(str(path), read_bytes(path))


def _sheet_records(table: Table, source: SourceFile) -> list[Record]:
    place = str(source.path)
    sheet = source_worksheets(source)[source.options.sheet or ""]
    layout, records = sheet.grid(place, source.options)
    names = {table.field_path(column)[0] for column in table.frame}
    positions = {name: at for at, name in enumerate(layout.names) if name in names}
    rows = (sheet.rows[record.line - 1] for record in records)
    return [{name: row[at] if at < len(row) else None for name, at in positions.items()} for row in rows]


def value_at(record: Any, path: Sequence[str]) -> Any:
    for name in path:
        record = record.get(name) if isinstance(record, dict) else None
    return record


def new_values(table: Table, changes: Changes, records: Sequence[Record]) -> dict[int, dict[str, Any]]:
    """The value that each changed text stands for, by row id and column.

    Text such as `3` or `["a"]` is a number or a list if the old value was not text, or most of its column is not.
    """
    if not table.typed and not (table.source and table.source.format == "xlsx"):
        return {row: dict(cells) for row, cells in changes.cells.items()}
    paths = {column: table.field_path(column) for column in changes.columns}
    usual = {column: _usual_value([value_at(record, path) for record in records]) for column, path in paths.items()}

    def value(row: int, column: str, text: str | None) -> Any:
        old = value_at(records[row - 1], paths[column]) if row > 0 else None
        was_text = old is None or isinstance(old, str)
        if text is None or (was_text and isinstance(usual[column], str)):
            return text
        return edited_value(text, old) if table.typed else _sheet_value(text, usual[column] if was_text else old)

    return {row: {name: value(row, name, text) for name, text in cells.items()} for row, cells in changes.cells.items()}


def _usual_value(values: list[Any]) -> Any:
    """A value that is not text, if at least half of the column's values are not; otherwise a text."""
    others = [value for value in values if value is not None and not isinstance(value, str)]
    return others[0] if others and 2 * len(others) >= sum(value is not None for value in values) else ""


def _sheet_value(text: str, model: Any) -> Any:
    """The number, truth value or date that a sheet would give back as this very text, or else the text."""
    if isinstance(model, date):
        with suppress(ValueError):
            return date.fromisoformat(text) if len(text) == len("YYYY-MM-DD") else datetime.fromisoformat(text)
    value = edited_value(text, None)
    fits = isinstance(value, int | float) and math.isfinite(value) and abs(value) < _LARGEST_SHEET_NUMBER
    return value if fits and str(value).lower() == text else text


def repaired_records(table: Table, changes: Changes) -> Iterator[Record]:
    """The records of a text file or a sheet with the changes made, under the table's column names."""
    records = source_records(table)
    values = new_values(table, changes, records)
    names = {original: name for name, original in table.names_as_read.items()}
    for row in changes.row_ids(len(records)).tolist():
        record, nulls = (dict(records[row - 1]), {}) if row > 0 else ({}, dict.fromkeys(table.frame))
        for column, value in (nulls | values.get(row, {})).items():
            _put(record, table.field_path(column), value)
        yield {names.get(name, name): value for name, value in record.items()} if names else record


def _put(record: Record, path: Sequence[str], value: Any) -> None:
    name, *inner = path
    record[name] = {**(record.get(name) or {}), inner[0]: value} if inner else value
