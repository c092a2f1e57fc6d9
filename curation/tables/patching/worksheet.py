"""Edit the cells and rows of one worksheet in its XML.

In that XML, `c` is a cell, `r` its reference (or a row's number), `s` its style, `t` its type, `v` its value and
`f` its formula. Here `row` is a row's id in the table, and `number` is its number in the sheet.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any
from xml.dom.minidom import Document, Element

from curation.tables.changes import Changes
from curation.tables.originals import new_values, source_records
from curation.tables.patching.places import Place, unwritable
from curation.tables.patching.references import RowMoves, elements
from curation.tables.table import Table
from curation.tables.workbook import NOT_IN_XML, Worksheet

# Excel's limit.
_LONGEST_CELL = 32_767


class SheetEditor:
    def __init__(self, table: Table, worksheet: Worksheet, xml: Document) -> None:
        assert table.source
        layout, records = worksheet.grid(table.file, table.source.options)
        self._table, self._xml, self._columns = table, xml, layout.names
        self._sheet_name = table.source.options.sheet
        # The number of each row of the table. Row 0 is the one above the first.
        self._numbers = [layout.body_start, *(record.line for record in records)]
        self._sheet_data = elements(xml, "sheetData")[0]
        self._row_elements: dict[int, Element] = {}
        self._cells_of: dict[Element, dict[int, Element]] = {}
        self._index_cells()
        _unshare_formulas(self._sheet_data)

    def _index_cells(self) -> None:
        """A row or a cell may leave out its reference, and then follows the one before. Cells are given theirs."""
        number = 0
        for row_element in elements(self._sheet_data, "row"):
            number = int(row_element.getAttribute("r") or number + 1)
            self._row_elements[number], self._cells_of[row_element] = row_element, {}
            column_number = 0
            for cell in elements(row_element, "c"):
                column_number = _column_number(cell.getAttribute("r")) or column_number + 1
                cell.setAttribute("r", _reference(column_number, number))
                self._cells_of[row_element][column_number] = cell

    def row_moves(self, changes: Changes) -> RowMoves:
        return RowMoves(
            dropped=sorted(self._numbers[row] for row in changes.dropped),
            inserted_after=sorted(self._numbers[row] for row in changes.inserted.values()),
        )

    def edit(self, changes: Changes) -> list[Place]:
        values, places = new_values(self._table, changes, source_records(self._table)), []
        for row in changes.cells_of_raw_rows:
            number = self._numbers[row]
            for column, value in values[row].items():
                column_number = self._set_cell(self._row_elements[number], row, column, value)
                places.append(
                    Place("set", self._table.file, row, column, path=(self._sheet_name, number, column_number))
                )
        return places + self._move_rows(changes, values)

    def _move_rows(self, changes: Changes, values: Mapping[int, Mapping[str, Any]]) -> list[Place]:
        """Insert and drop rows, and write all rows under their new numbers."""
        moves, places = self.row_moves(changes), []
        dropped = {self._numbers[row]: row for row in changes.dropped}
        new_rows = {
            moves.new_or_next(number): row_element
            for number, row_element in self._row_elements.items()
            if number not in dropped
        }
        for after, rows in changes.inserted_after().items():
            number = self._numbers[after]
            for offset, row in enumerate(rows, 1):
                new_rows[moves.new_or_previous(number) + offset] = self._new_row(row, values.get(row, {}))
                places.append(Place("insert", self._table.file, row, path=(self._sheet_name, number)))
        for number, row in dropped.items():
            places.append(Place("drop", self._table.file, row, path=(self._sheet_name, number)))
        self._write_rows(new_rows)
        return places

    def _write_rows(self, rows: dict[int, Element]) -> None:
        sheet_data = self._sheet_data.cloneNode(False)
        for number, old_element in sorted(rows.items()):
            row_element = sheet_data.appendChild(old_element.cloneNode(False))
            row_element.setAttribute("r", str(number))
            # An optional hint on which columns are filled, which may no longer be true.
            if row_element.hasAttribute("spans"):
                row_element.removeAttribute("spans")
            for column_number, cell in sorted(self._cells_of[old_element].items()):
                cell.setAttribute("r", _reference(column_number, number))
                row_element.appendChild(cell)
        self._sheet_data.parentNode.replaceChild(sheet_data, self._sheet_data)

    def _new_element(self, name: str) -> Element:
        prefix = self._sheet_data.tagName.removesuffix("sheetData")
        return self._xml.createElementNS(self._sheet_data.namespaceURI, prefix + name)

    def _new_row(self, row: int, values: Mapping[str, Any]) -> Element:
        """A row whose cells have the styles of the table's first row."""
        first_row_cells = self._cells_of[self._row_elements[self._numbers[1]]] if len(self._numbers) > 1 else {}
        row_element = self._new_element("row")
        self._cells_of[row_element] = {}
        for column, value in values.items():
            column_number = self._set_cell(row_element, row, column, value)
            _copy_style(first_row_cells.get(column_number), self._cells_of[row_element][column_number])
        return row_element

    def _set_cell(self, row_element: Element, row: int, column: str, value: Any) -> int:
        """Replace a cell's content and keep its style. Returns its column's number, from 1."""
        if isinstance(value, str) and (NOT_IN_XML.search(value) or len(value) > _LONGEST_CELL):
            cause = f"a cell can hold no control character, and at most {_LONGEST_CELL:,} characters"
            raise unwritable(self._table, row, column, cause)
        column_number = self._columns.index(self._table.field_path(column)[0]) + 1
        cells, cell = self._cells_of[row_element], self._new_element("c")
        _copy_style(cells.get(column_number), cell)
        if value not in (None, ""):
            self._fill(cell, value)
        cells[column_number] = cell
        return column_number

    def _fill(self, cell: Element, value: Any) -> None:
        cell_type, text = _type_and_text(value)
        cell.setAttribute("t", cell_type)
        if isinstance(value, str):
            content = cell.appendChild(self._new_element("is")).appendChild(self._new_element("t"))
            content.setAttribute("xml:space", "preserve")
        else:
            content = cell.appendChild(self._new_element("v"))
        content.appendChild(self._xml.createTextNode(text))


def _type_and_text(value: Any) -> tuple[str, str]:
    if isinstance(value, str):
        return "inlineStr", value
    if isinstance(value, bool):
        return "b", str(int(value))
    if isinstance(value, date):
        return "d", value.isoformat()
    return "n", str(value)


def _copy_style(source: Element | None, target: Element) -> None:
    if source is not None and source.hasAttribute("s"):
        target.setAttribute("s", source.getAttribute("s"))


def _reference(column_number: int, row_number: int) -> str:
    """A cell's name, such as "B7"."""
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(column_number)}{row_number}"


def _column_number(reference: str) -> int:
    """2 for "B7", and 0 for an empty reference."""
    from openpyxl.utils import column_index_from_string

    return column_index_from_string(reference.rstrip("0123456789")) if reference else 0


def _unshare_formulas(sheet_data: Element) -> None:
    """Write out each formula that a cell shares with another, since that other cell may be changed or dropped."""
    from openpyxl.formula.translate import Translator

    translators: dict[str, Any] = {}
    for formula in [element for element in elements(sheet_data, "f") if element.getAttribute("t") == "shared"]:
        group, cell = formula.getAttribute("si"), formula.parentNode.getAttribute("r")
        if formula.firstChild:
            translators[group] = Translator("=" + formula.firstChild.data, cell)
        else:
            text = translators[group].translate_formula(cell).removeprefix("=")
            formula.appendChild(formula.ownerDocument.createTextNode(text))
        for attribute in filter(formula.hasAttribute, ("t", "si", "ref")):
            formula.removeAttribute(attribute)
