"""Make the edits in a list of errata: a table with a key and the corrected columns."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from curation.errors import CurateError
from curation.grouping import grouped
from curation.hints import with_hints_of
from curation.repair.cells import TableRow
from curation.repair.edited_table import EditedTable
from curation.review import rows
from curation.review.edits import Edits, with_objects_as_columns
from curation.review.rows import Tables, UnknownRow
from curation.spec.model import Column
from curation.tables import LinesAsRows, Table, first_named, header_key, read_table, texts
from curation.text.cells import is_blank
from curation.wording import excerpt, listing

_ACTIONS = {
    **dict.fromkeys(["", "set", "edit", "change", "update", "fix", "correct", "replace", "keep"], "set"),
    **dict.fromkeys(["drop", "delete", "remove"], "drop"),
    **dict.fromkeys(["add", "new", "insert"], "add"),
}
# The columns that say something about a correction, unless the dataset has one of that name.
_OWN_COLUMNS = {
    "action": "action",
    **dict.fromkeys(["reason", "note", "notes", "comment", "comments", "remark", "remarks"], "reason"),
    "file": "file",
    "row": "number",
    **dict.fromkeys(["key", "id", "curaterowid"], "key"),
}
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"\s*(-?\d+)\.0+\s*")
# A column with more blanks than this share is optional in a new row. Chosen by judgement.
_MOST_BLANKS_IN_A_NEEDED_COLUMN = 0.05
Cells = Mapping[str, str]


def read_errata(path: Path) -> Table:
    errata = read_table(path, LinesAsRows(header=True))
    if errata.malformed:
        raise CurateError(f"{path}, line {errata.malformed[0].line}: {errata.malformed[0].cause}")
    return errata


def apply_errata(edits: Edits, errata: Table, reason: str, file: str | None = None) -> None:
    """Make each line's edits. With `file`, all are about that table."""
    source = errata.path or "The errata"
    if errata.frame.empty:
        raise CurateError(f"{source}: there is no row with a correction.")
    reader = _ErrataReader(edits, list(errata.frame), reason, file)
    columns = {name: texts(errata.frame[name]) for name in errata.frame}
    for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
        try:
            reader.apply({name: cell for name, cell in zip(columns, cells, strict=True) if cell and cell.strip()})
        except CurateError as error:
            raise CurateError(with_hints_of(f"{source}, row {number}: {error}", error)) from error
    edits.restore_shared_values()


class _ErrataReader:
    def __init__(self, edits: Edits, header: list[str], reason: str, file: str | None) -> None:
        self._edits, self._reason = edits, reason
        tables = {file: edits.tables[file]} if file else edits.tables
        unknown = [name for name in header if not any(rows.has_cell(table, name) for table in tables.values())]
        self._own = {name: _OWN_COLUMNS[header_key(name)] for name in unknown if header_key(name) in _OWN_COLUMNS}
        self._header = [name for name in header if name not in self._own]
        self._unknown = [name for name in unknown if name not in self._own]
        fitting = [name for name, table in tables.items() if all(rows.has_cell(table, one) for one in self._header)]
        self._files = fitting or list(tables)
        self._rows_by_value = cache(self._index_column)
        if len(header) == 1:
            raise CurateError(
                f"The errata have only the column {header[0]!r}. Add the corrected columns, or a column `action` "
                "that says drop."
            )

    def apply(self, line: Cells) -> None:
        """`line` has only the cells that are not empty."""
        if not line:
            return
        own = {meaning: line[name].strip() for name, meaning in self._own.items() if name in line}
        action = _ACTIONS.get(own.get("action", "").lower())
        if action is None:
            raise CurateError(f"The action {excerpt(own['action'])!r} is not drop, add or set.")
        files = [rows.find_table(self._edits.tables, own["file"])] if "file" in own else self._files
        tables = {file: self._edits.tables[file] for file in files}
        record = {name: line[name] for name in self._header if name in line}
        for name in self._unknown:
            if name in record:
                columns = listing(tables[files[0]].sheet.columns, 12)
                raise CurateError(
                    f"{files[0]} has no column {excerpt(name)!r}. It has {columns}. "
                    "If the column holds no corrections, leave it out of the errata, or call it `note`."
                )
        reason = f"{self._reason.rstrip('. ')}: {own['reason']}" if "reason" in own else self._reason
        try:
            row, naming_columns = self._find(tables, record, own)
        except UnknownRow as error:
            self._add(tables, _with_key(tables[files[0]], record, own.get("key", "")), reason, action, error)
            return
        if action == "drop":
            self._edits.drop(row, reason)
        elif action == "add":
            self._edits.add(_corrected(tables[row.file], record), reason, row.file)
        else:
            corrections = {name: cell for name, cell in record.items() if name not in naming_columns}
            for name, value in _corrected(tables[row.file], corrections).items():
                self._edits.correct(row, name, value, reason, may_restore=len(corrections) == 1)

    def _find(self, tables: Tables, record: Cells, own: Cells) -> tuple[TableRow, list[str]]:
        """The row that a line is about, and the columns that only served to name it."""
        table = next(iter(tables.values()))
        key_columns = _key_columns(table, self._header)
        key = _key_in(record, key_columns)
        if "number" in own:
            row = _row_numbered(tables, own["number"])
            _check_same_row(tables, row, own.get("key") or key)
            return row, []
        if "key" in own:
            return rows.find_row(tables, _without_decimals(own["key"])), []
        if key_columns:
            if not key:
                raise UnknownRow(f"It has no {key_columns[-1]}, and so names no row.")
            return rows.find_row(tables, key), key_columns
        if not self._header or self._header[0] not in record:
            raise UnknownRow("It names no row. Give it a key, or a `row` that counts from 1.")
        first, value = self._header[0], record[self._header[0]]
        if found := [row for file in tables for row in self._rows_by_value(file, first).get(value.strip(), ())]:
            return rows.the_only(tables, found, value), [first]
        raise UnknownRow(f"No row has {excerpt(value)!r} in {first}, the column by which these errata name their rows.")

    def _index_column(self, file: str, name: str) -> dict[str, list[TableRow]]:
        table = self._edits.tables[file]
        column, _ = rows.find_cell(table, name)
        cells = enumerate(texts(table.sheet.table.frame[column]), 1)
        return grouped(((cell or "").strip(), TableRow(file, row)) for row, cell in cells)

    def _add(self, tables: Tables, record: Cells, reason: str, action: str, why_unknown: UnknownRow) -> None:
        """A line that names no row is a new row if it says so, or if it has a new key and a whole record."""
        table = next(iter(tables.values()))
        key_columns = _key_columns(table, list(record))
        if action == "drop" or (action == "set" and not key_columns):
            raise why_unknown
        cells = _corrected(table, record)
        if action == "set" and (lacking := _lacking_columns(table, cells)):
            raise CurateError(f"{why_unknown} To be a new row, it would also need {listing(lacking)}.")
        self._edits.add(cells, reason, table.sheet.file if len(tables) == 1 else None)


def _key_columns(table: EditedTable, names: list[str]) -> list[str]:
    """Those of the names that together give the table's key, or none if one is missing."""
    spec = table.sheet.spec
    needed = [spec.groups.column, spec.key] if spec.key_in_group and spec.groups else [spec.key]
    found = [first_named(names, column) for column in needed]
    return found if spec.key and all(found) else []


def _key_in(record: Cells, key_columns: list[str]) -> str:
    """The key that a record has in these columns, or "" if one of them is empty."""
    if not key_columns or not set(key_columns) <= record.keys():
        return ""
    *group, key = (record[column].strip() for column in key_columns)
    return ":".join([*group, _without_decimals(key)])


def _with_key(table: EditedTable, record: Cells, key: str) -> Cells:
    """A new row's record, with the key that the errata give in a column of their own."""
    column = table.sheet.spec.key
    return {column: key, **record} if key and column and not _key_columns(table, list(record)) else record


def _row_numbered(tables: Tables, cell: str) -> TableRow:
    """The row that a cell of the column `row` names. That is usually a number, but may be any name of a row."""
    name = _without_decimals(cell)
    if not name.isdigit():
        return rows.find_row(tables, name)
    if len(tables) > 1:
        raise CurateError(f"Row {name} could be in {listing(list(tables))}. Add a column `file`.")
    return rows.find_row(tables, f"{next(iter(tables))}:{name}")


def _check_same_row(tables: Tables, row: TableRow, key: str) -> None:
    """Refuse a line whose number and key are those of different rows. A key that no row has is a correction."""
    keyed_rows = rows.rows_with_key(tables, _without_decimals(key))
    if keyed_rows and row not in keyed_rows:
        table = tables[row.file]
        raise CurateError(
            f"{table.numbered(row.id)} has the key {table.key(row.id)!r}, and not {key!r}. "
            "Rows count from 1, without the header. Leave out the column that is wrong. "
            "To swap keys, name the rows in a column `key`."
        )


def _corrected(table: EditedTable, record: Cells) -> dict[str, object]:
    """A record's values by column. pandas writes 2 as `2.0` in a column that has empty cells, which is undone."""
    cells = dict(with_objects_as_columns(table, record))
    for name, value in cells.items():
        column, _ = rows.find_cell(table, name)
        if isinstance(value, str) and table.sheet.spec.columns.get(column, Column()).type == "integer":
            cells[name] = _without_decimals(value)
    return cells


def _without_decimals(text: str) -> str:
    match = _WHOLE_NUMBER_AS_FLOAT.fullmatch(text)
    return match[1] if match else text


def _lacking_columns(table: EditedTable, cells: Mapping[str, object]) -> list[str]:
    """The columns that nearly every row of the table fills, and that these cells do not."""
    given, frame = {rows.find_cell(table, name) for name in cells}, table.sheet.table.frame
    absent = (column for column in frame if (column, "") not in given)
    return [column for column in absent if is_blank(frame[column]).mean() <= _MOST_BLANKS_IN_A_NEEDED_COLUMN]
