"""Read the sheets of an XLSX workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Any

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.delimited import from_grid, without_padding
from curation.tables.dialect import Record
from curation.tables.header import Layout, find_layout, is_blank
from curation.tables.table import ReadOptions, Table

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Number formats that pad with zeros, or show a percentage, a fraction, a currency or a unit.
_CHANGES_MEANING = re.compile(r'^[^.]*0[^.]*0|[%/$€£¥"]')


@dataclass(frozen=True)
class Worksheet:
    rows: list[list[Any]]
    """The stored value of every cell from A1 on. A formula gives its stored result, or itself if there is none."""
    number_formats: dict[int, str]
    """By column position, a format that shows a number as something other than its value."""

    def texts(self) -> list[list[str]]:
        """The rows as text, all of one width, and blank rows empty."""
        rows = [list(map(_text, row)) for row in self.rows]
        width = max((at for row in rows for at, cell in enumerate(row, 1) if cell), default=0)
        return [[] if is_blank(row) else (row + [""] * width)[:width] for row in rows]

    def grid(self, place: str, options: ReadOptions) -> tuple[Layout, list[Record]]:
        """The sheet's layout and its records. A record's `line` is its row number in the sheet."""
        rows = self.texts()
        limits.check_columns(place, max(map(len, rows), default=0))
        layout = find_layout(rows[: 250 + (options.skip_rows or 0)], options)
        return layout, [Record(row, line, 1) for line, row in enumerate(rows[layout.body :], layout.body + 1) if row]


def read_workbook(place: str, data: bytes, options: ReadOptions) -> dict[str, Table]:
    """A table for each sheet that has records, or for the one that the options name. The largest comes first."""
    sheets = load_worksheets(place, data)
    if options.sheet and options.sheet not in sheets:
        raise CurateError(f"{place}: no sheet {options.sheet!r}; it has {', '.join(map(repr, sheets))}")
    sizes = {name: sum(cell not in (None, "") for row in own.rows for cell in row) for name, own in sheets.items()}
    largest = options.sheet or max(sizes, key=sizes.__getitem__)
    others = [name for name in sheets if name != largest and sizes[name]]
    tables = {name: _table(place, sheets[name], options) for name in [largest, *([] if options.sheet else others)]}
    tables = {name: table for name, table in tables.items() if name == largest or len(table.frame)}
    if left_out := ", ".join(repr(name) for name in others if name not in tables):
        why = "--sheet names another" if options.sheet else "they have no records; --sheet shows one"
        note = f"sheets that were not read: {left_out} ({why})"
        tables[largest] = replace(tables[largest], notes=(*tables[largest].notes, note))
    return tables


def _table(place: str, sheet: Worksheet, options: ReadOptions) -> Table:
    layout, records = sheet.grid(place, options)
    table = without_padding(from_grid(place, records, layout, ","))
    notes = [
        f"{name} is read as the stored numbers, not as the number format {sheet.number_formats[at]} shows them"
        for at, name in enumerate(layout.names)
        if at in sheet.number_formats
    ]
    return replace(table, notes=(*table.notes, *notes))


def load_worksheets(place: str, data: bytes) -> dict[str, Worksheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_unpacked(place, sum(member.file_size for member in archive.infolist()), len(data))
        sheets = dict(_worksheets(data, results=False))
        cells = (cell for sheet in sheets.values() for row in sheet.rows for cell in row)
        if not any(isinstance(cell, str) and cell.startswith("=") for cell in cells):
            return sheets
        return {name: _with_results(sheets[name], results) for name, results in _worksheets(data, results=True)}
    except CurateError:
        raise
    except Exception as error:  # openpyxl lets its parsers' many error types through
        raise CurateError(f"{place}: not a readable XLSX workbook: {error}") from error


def _worksheets(data: bytes, results: bool) -> Iterator[tuple[str, Worksheet]]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results).worksheets:
            sheet.reset_dimensions()  # some writers state a size that cuts rows off
            rows, formats = [], {}
            for cells in sheet.iter_rows():
                rows.append([_value(cell.value) for cell in cells])
                for at, cell in enumerate(cells):
                    if type(cell.value) in (int, float) and _CHANGES_MEANING.search(cell.number_format or ""):
                        formats[at] = cell.number_format
            yield sheet.title, Worksheet(rows, formats)


def _with_results(formulas: Worksheet, results: Worksheet) -> Worksheet:
    rows = [
        [formula if result in (None, "") else result for formula, result in zip(row, stored, strict=True)]
        for row, stored in zip(formulas.rows, results.rows, strict=True)
    ]
    return replace(results, rows=rows)


def _value(stored: Any) -> Any:
    if isinstance(stored, datetime) and stored.time() == time():
        return stored.date()
    # An array formula is an object that holds its text.
    return getattr(stored, "text", stored)


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
