"""Read a table's records again in the source's own values and types, and apply changes to them.

A cell that no change touches keeps its value, and is never converted to text and back.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from curation.tables.changes import Changes
from curation.tables.compression import read_bytes
from curation.tables.decoding import decode
from curation.tables.json_layouts import Address, JsonRecord, value_at
from curation.tables.json_records import RecordFinder
from curation.tables.jsonfiles import JsonParser, line_content, split_lines
from curation.tables.table import SourceFile, Table, texts
from curation.tables.values import date_like, edited_value
from curation.tables.workbook import Worksheet, load_worksheets

Record = dict[str, Any]
# A spreadsheet keeps only 15 digits of a number.
_LARGEST_SHEET_NUMBER = 10**15


def _source_text(source: SourceFile) -> str:
    return decode(source.path, read_bytes(source.checked_path()), source.options.encoding)


def source_records(table: Table) -> list[Record]:
    """The records of a text file or a sheet, under the names that the file gives its fields."""
    source = table.source
    if source is None:
        return list(table.renamed(table.names_as_read).records())
    if source.format == "delimited":
        names = [table.field_path(column)[0] for column in table.frame]
        rows = zip(*(texts(table.frame[column]) for column in table.frame), strict=True)
        return [dict(zip(names, cells, strict=True)) for cells in rows]
    if source.format == "xlsx":
        return _sheet_records(table, source)
    if source.format == "json":
        return [record.values for record in json_records(source, _source_text(source))]
    return line_records(source.path, _source_text(source))


def line_records(path: Path, text: str) -> list[Record]:
    """The records in some or all of the lines of a JSON Lines file. A line that holds no object gives an empty one."""
    parser = JsonParser(str(path), exact=True)
    parsed = (parser.record(line, 0) for line in map(line_content, split_lines(text)) if line)
    return [record if isinstance(record, dict) else {} for record in parsed]


def json_records(source: SourceFile, text: str) -> list[JsonRecord]:
    """The records in the text of a JSON file, with exact values and their addresses."""
    place = str(source.path)
    if not text.strip():
        return []
    return RecordFinder(place, source.options).records(JsonParser(place, exact=True).document(text))


def rows_sharing_a_value(table: Table, column: str) -> dict[int, list[int]]:
    """For each row, all rows whose cell is one value in a JSON file, as a passage is for its questions."""
    if not table.source or table.source.format != "json":
        return {}
    by_address: dict[Address, list[int]] = {}
    for row, record in enumerate(json_records(table.source, _source_text(table.source)), 1):
        by_address.setdefault(record.address(table.field_path(column)[0]), []).append(row)
    return {row: rows for rows in by_address.values() if len(rows) > 1 for row in rows}


def source_worksheets(source: SourceFile) -> dict[str, Worksheet]:
    return _worksheets(source.checked_path(), source.stamp)


@lru_cache(maxsize=1)
def _worksheets(path: Path, stamp: tuple[int, int]) -> dict[str, Worksheet]:
    """Cached, so that a workbook is parsed once for all its tables. `stamp` is part of the cache's key."""
    return load_worksheets(str(path), read_bytes(path))


def _sheet_records(table: Table, source: SourceFile) -> list[Record]:
    place = str(source.path)
    sheet = source_worksheets(source)[source.options.sheet or ""]
    layout, records = sheet.grid(place, source.options)
    names = {table.field_path(column)[0] for column in table.frame}
    positions = {name: position for position, name in enumerate(layout.names) if name in names}
    rows = (dict(enumerate(sheet.rows[record.line - 1])) for record in records)
    return [{name: row.get(position) for name, position in positions.items()} for row in rows]


def new_values(table: Table, changes: Changes, records: Sequence[Record]) -> dict[int, dict[str, Any]]:
    """The value that each changed text stands for, by row id and column.

    Text such as `3` or `["a"]` is a number or a list if the old value was not text, or most of its column is not.
    """
    if not table.typed and not (table.source and table.source.format == "xlsx"):
        return {row: dict(cells) for row, cells in changes.cells.items()}
    paths = {column: table.field_path(column) for column in changes.columns}
    typical = {column: _typical_value([value_at(record, path) for record in records]) for column, path in paths.items()}

    def new_value(row: int, column: str, text: str | None) -> Any:
        old = value_at(records[row - 1], paths[column]) if row > 0 else None
        example = typical[column] if old is None or isinstance(old, str) else old
        if text is None or isinstance(example, str):
            return text
        with suppress(ValueError):
            if table.typed and isinstance(example, date):
                return date_like(text, example)
            if table.typed and isinstance(example, timedelta) and not text.isdigit():
                return pd.Timedelta(text)
        return edited_value(text, old) if table.typed else _sheet_value(text, example)

    return {
        row: {column: new_value(row, column, text) for column, text in cells.items()}
        for row, cells in changes.cells.items()
    }


def _typical_value(values: list[Any]) -> Any:
    """An example of a column's type: its first value that is not text if at least half are not, and otherwise ""."""
    present = [value for value in values if value is not None]
    not_text = [value for value in present if not isinstance(value, str)]
    return not_text[0] if not_text and 2 * len(not_text) >= len(present) else ""


def _sheet_value(text: str, example: Any) -> Any:
    """The number or boolean that a sheet would give back as exactly this text, or else the text.

    If `example` is a date, the text may also be one.
    """
    if isinstance(example, date):
        with suppress(ValueError):
            return date.fromisoformat(text) if len(text) == len("YYYY-MM-DD") else datetime.fromisoformat(text)
    value = edited_value(text, None)
    fits = isinstance(value, int | float) and math.isfinite(value) and abs(value) < _LARGEST_SHEET_NUMBER
    return value if fits and str(value).lower() == text else text


def repaired_records(table: Table, changes: Changes) -> Iterator[Record]:
    """The records of a text file or a sheet with the changes made, under the table's column names."""
    records = source_records(table)
    values = new_values(table, changes, records)
    new_names = {original: name for name, original in table.names_as_read.items()}
    for row in changes.row_ids(len(records)).tolist():
        if row > 0:
            record, cells = dict(records[row - 1]), values.get(row, {})
        else:
            record, cells = {}, dict.fromkeys(table.frame) | values.get(row, {})
        for column, value in cells.items():
            _set_value(record, table.field_path(column), value)
        yield {new_names.get(name, name): value for name, value in record.items()} if new_names else record


def _set_value(record: Record, path: Sequence[str], value: Any) -> None:
    """Set a field, or a field of an object. That object is copied, since the source's record shares it."""
    name, *inner = path
    record[name] = {**(record.get(name) or {}), inner[0]: value} if inner else value
