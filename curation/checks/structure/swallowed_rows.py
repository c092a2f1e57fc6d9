"""A cell of a CSV file holds whole records, since a stray quotation mark opened it and another closed it.

The file is valid CSV, so every loader reads it without complaint, and the records between the two marks are lost. Such
a cell begins with the end of one record, goes on with lines that have the table's number of fields, and ends with the
start of another. Its fields must also suit their columns. If none of these holds numbers or classes, the cell must
hold at least five whole records, and twenty if those fields are all blank. A column in which many cells look so
is taken to hold tables by design.

Example: `"Great film,positive` on line 12 and `a screen of 5",negative` on line 840 make one row of 829 lines.

Fix: none. In the source, put quotation marks around each of the two cells, and double the mark inside them.
"""

import re
from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import by_column_and_kind, concat_flags, flag_cells
from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.spec.model import Column
from curation.tables import texts
from curation.text.cells import NUMBER, contains
from curation.wording import count, excerpt

_THREE_LINES = r"[\r\n][^\r\n]+[\r\n]"
_LINE_ENDS = re.compile(r"[\r\n]+")

# These were chosen by judgement.
_MIN_SHARE_THAT_FITS = 0.9
_MIN_RECORDS_WITHOUT_TYPES = 5  # A few lines of a poem can have the right number of commas by chance.
_MIN_RECORDS_IF_TYPES_ARE_BLANK = 20  # So can a list whose lines end in a comma.
_FEW_CELLS = 3
_MAX_SHARE_OF_ACCIDENTS = 0.05


def _is_delimited(sheet: Sheet) -> bool:
    return bool(sheet.sample.delimiter) and len(sheet.columns) > 1


_DELIMITED_FILE = Need("no table is read from a CSV file", lambda dataset, _: any(map(_is_delimited, dataset.sheets)))


@rule("swallowed-rows", "row", category="structure", needs=(_DELIMITED_FILE,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in filter(_is_delimited, dataset.sheets):
        yield Covered(sheet.file)
        flagged = sheet.flagged(_cells_shaped_like_records, sheet.sample.delimiter)
        for name, _, cells in by_column_and_kind(flagged):
            if len(cells) <= max(_FEW_CELLS, _MAX_SHARE_OF_ACCIDENTS * sheet.rows):
                yield from _findings(sheet, name, cells)


def _cells_shaped_like_records(delimiter: str, part: Part) -> pd.DataFrame:
    flags, width = [], len(part.frame.columns)
    for position, name in enumerate(part.frame):
        if (has_lines := part.each_cell(name, contains, _THREE_LINES)).any():
            cells = part.frame[name][has_lines]
            fits = [_is_shaped_like_records(_split(cell, delimiter), position, width) for cell in texts(cells)]
            flags.append(flag_cells(cells[fits]))
    return concat_flags(flags)


def _split(cell: str, delimiter: str) -> list[list[str]]:
    return [line.split(delimiter) for line in _LINE_ENDS.split(cell)]


def _is_shaped_like_records(lines: list[list[str]], position: int, width: int) -> bool:
    """True if the first line ends a record from the column at `position` on, and the last begins one up to it."""
    first, *whole, last = lines
    ends_fit = (len(first), len(last)) == (width - position, position + 1)
    return ends_fit and sum(len(fields) == width for fields in whole) >= _MIN_SHARE_THAT_FITS * len(whole)


def _findings(sheet: Sheet, name: str, cells: pd.DataFrame) -> Iterator[Finding]:
    for row, cell in zip(cells["row"], texts(cells["value"]), strict=True):
        _, *whole, _ = lines = _split(cell, sheet.sample.delimiter)
        if _suit_the_columns(sheet, [fields for fields in whole if len(fields) == len(sheet.columns)]):
            yield Finding(
                "warning",
                f"One cell of {name} seems to hold {count(len(lines) - 1, 'further record')}",
                Cells.at(sheet.file, [row], [name]),
                evidence={"records": len(lines) - 1},
                detail=f"It goes on with {excerpt(sheet.sample.delimiter.join(whole[0]), 80)!r}.",
                advice="Look for a stray quotation mark at its start and at its end, and correct the file.",
            )


def _suit_the_columns(sheet: Sheet, records: list[list[str]]) -> bool:
    columns = [sheet.spec.columns.get(name, Column()) for name in sheet.columns]
    fitting = sum(all(map(_suits, columns, map(str.strip, fields))) for fields in records)
    has_typed_field = any(
        _is_typed(one) and field.strip() for row in records for one, field in zip(columns, row, strict=True)
    )
    min_records = _MIN_RECORDS_IF_TYPES_ARE_BLANK if any(map(_is_typed, columns)) else _MIN_RECORDS_WITHOUT_TYPES
    is_beyond_chance = has_typed_field or len(records) >= min_records
    return is_beyond_chance and fitting >= _MIN_SHARE_THAT_FITS * len(records)


def _is_typed(column: Column) -> bool:
    return bool(column.values) or column.type in ("integer", "number")


def _suits(column: Column, field: str) -> bool:
    is_number = bool(re.fullmatch(NUMBER, field))
    if _is_typed(column):
        return not field or field in column.values or is_number
    return not (is_number and column.type == "text")
