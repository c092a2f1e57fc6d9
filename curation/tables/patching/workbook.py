"""Edit an XLSX workbook in its XML.

Saving it through openpyxl would lose every formula's stored result, and its charts and pictures.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from datetime import date
from typing import IO, Any
from xml.dom import minidom
from xml.dom.minidom import Document, Element

from curation.tables.changes import Changes
from curation.tables.compression import read_bytes
from curation.tables.originals import new_values, source_records, source_worksheets
from curation.tables.patching.places import Place, unwritable
from curation.tables.patching.references import RowMoves, elements, move_references
from curation.tables.table import SourceFile, Table
from curation.tables.workbook import NOT_IN_XML

_LONGEST_CELL = 32_767


class _Package:
    """The parts of a workbook. Those that are not asked for as XML are written again as they were."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.parsed: dict[str, Document] = {}
        self.removed: set[str] = set()

    def xml(self, name: str) -> Document:
        if name not in self.parsed:
            self.parsed[name] = minidom.parseString(self.archive.read(name))
        return self.parsed[name]

    def links(self, name: str) -> list[tuple[Element, str]]:
        """The relationships of a part, each with the name of the part that it points to."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = elements(self.xml(listing), "Relationship") if listing in self.archive.namelist() else []
        return [
            (link, posixpath.normpath(posixpath.join("/", folder, link.getAttribute("Target")))[1:]) for link in links
        ]

    def linked(self, name: str, *kinds: str) -> list[tuple[Element, str]]:
        return [link for link in self.links(name) if link[0].getAttribute("Type").rpartition("/")[2] in kinds]

    def write(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w") as archive:
            for member in self.archive.infolist():
                if member.filename in self.parsed:
                    # XML reads a bare carriage return as a line feed.
                    archive.writestr(member, self.parsed[member.filename].toxml("UTF-8").replace(b"\r", b"&#13;"))
                elif member.filename not in self.removed:
                    archive.writestr(member, self.archive.read(member.filename))


def patch_workbook(source: SourceFile, tables: Sequence[tuple[Table, Changes]], stream: IO[bytes]) -> list[Place]:
    package, worksheets = _Package(read_bytes(source.checked_path())), source_worksheets(source)
    book = package.linked("", "officeDocument")[0][1]
    parts = _sheet_parts(package, book)
    places, moves = [], {}
    for table, changes in tables:
        assert table.source and table.source.options.sheet
        name = table.source.options.sheet
        layout, records = worksheets[name].grid(table.file, table.source.options)
        numbers = [layout.body, *(record.line for record in records)]
        sheet = _SheetEditor(table, name, package.xml(parts[name]), layout.names, numbers)
        places += sheet.edit(changes)
        if changes.moves_rows:
            moves[name] = sheet.moves
    if moves:
        _move_references(package, book, parts, moves)
    _remove_calculation_order(package, book)
    package.write(stream)
    return places


def _sheet_parts(package: _Package, book: str) -> dict[str, str]:
    """The part that holds each worksheet, by the sheet's name."""
    targets = {link.getAttribute("Id"): part for link, part in package.linked(book, "worksheet")}
    return {
        sheet.getAttribute("name"): targets[value]
        for sheet in elements(package.xml(book), "sheet")
        for attribute, value in sheet.attributes.items()
        if attribute.endswith(":id") and value in targets
    }


def _move_references(package: _Package, book: str, parts: dict[str, str], moves: dict[str, RowMoves]) -> None:
    move_references(package.xml(book), "", moves)
    for name, part in parts.items():
        for affected in (part, *(linked for _, linked in package.linked(part, "table", "comments"))):
            move_references(package.xml(affected), name, moves)
    for part in package.archive.namelist():
        if re.search(r"/charts/chart\d*\.xml$", part):
            move_references(package.xml(part), "", moves)


def _remove_calculation_order(package: _Package, book: str) -> None:
    """Excel rebuilds its list of formula cells, but takes one that is out of date for damage."""
    for link, part in package.linked(book, "calcChain"):
        package.removed.add(part)
        types = elements(package.xml("[Content_Types].xml"), "Override")
        for entry in (link, *(kind for kind in types if kind.getAttribute("PartName") == f"/{part}")):
            _remove(entry)


def _remove(element: Any) -> None:
    element.parentNode.removeChild(element)


class _SheetEditor:
    def __init__(self, table: Table, name: str, xml: Document, columns: Sequence[str], numbers: list[int]) -> None:
        """`numbers` holds the sheet's row number for each row of the table, after that of the row above the first."""
        from openpyxl.utils import get_column_letter

        self.table, self.name, self.xml, self.columns, self.numbers = table, name, xml, columns, numbers
        self.body = elements(xml, "sheetData")[0]
        self.moves = RowMoves([], [])
        self.rows: dict[int, Element] = {}
        self.cells: dict[Element, dict[int, Element]] = {}
        number = 0
        for row in elements(self.body, "row"):
            # Rows and cells may leave out their numbers, and then follow the one before.
            number, position = int(row.getAttribute("r") or number + 1), 0
            self.rows[number], self.cells[row] = row, {}
            for cell in elements(row, "c"):
                position = _column_number(cell.getAttribute("r")) or position + 1
                cell.setAttribute("r", f"{get_column_letter(position)}{number}")
                self.cells[row][position] = cell
        _unshare_formulas(self.body)

    def edit(self, changes: Changes) -> list[Place]:
        values, places = new_values(self.table, changes, source_records(self.table)), []
        following = {self.numbers[anchor]: rows for anchor, rows in changes.inserted_after().items()}
        dropped = {self.numbers[row]: row for row in changes.dropped}
        self.moves = RowMoves(sorted(dropped), sorted(n for n, rows in following.items() for _ in rows))
        for row, cells in values.items():
            for column, value in cells.items() if row > 0 else ():
                position = self._set(self.rows[self.numbers[row]], row, column, value)
                places.append(Place("set", self.table.file, row, column, path=(self.name, self.numbers[row], position)))
        ordered = {self.moves.row(number): row for number, row in self.rows.items() if number not in dropped}
        for number, rows in following.items():
            for offset, row in enumerate(rows, 1):
                ordered[self.moves.last_up_to(number) + offset] = self._new_row(row, values.get(row, {}))
                places.append(Place("insert", self.table.file, row, path=(self.name, number)))
        self._write_rows(ordered)
        return places + [Place("drop", self.table.file, row, path=(self.name, n)) for n, row in dropped.items()]

    def _write_rows(self, rows: dict[int, Element]) -> None:
        from openpyxl.utils import get_column_letter

        body = self.body.cloneNode(False)
        for number, old in sorted(rows.items()):
            row = body.appendChild(old.cloneNode(False))
            row.setAttribute("r", str(number))
            if row.hasAttribute("spans"):
                row.removeAttribute("spans")
            for position, cell in sorted(self.cells[old].items()):
                cell.setAttribute("r", f"{get_column_letter(position)}{number}")
                row.appendChild(cell)
        self.body.parentNode.replaceChild(body, self.body)

    def _element(self, name: str) -> Element:
        return self.xml.createElementNS(self.body.namespaceURI, self.body.tagName.removesuffix("sheetData") + name)

    def _new_row(self, row: int, cells: dict[str, Any]) -> Element:
        """A row whose cells have the styles of the table's first row."""
        element = self._element("row")
        model = self.cells[self.rows[self.numbers[1]]] if len(self.numbers) > 1 else {}
        self.cells[element] = {}
        for column, value in cells.items():
            position = self._set(element, row, column, value)
            if position in model and model[position].hasAttribute("s"):
                self.cells[element][position].setAttribute("s", model[position].getAttribute("s"))
        return element

    def _set(self, element: Element, row: int, column: str, value: Any) -> int:
        """Replace a cell's content and keep its style. Returns its column's number, from 1."""
        position = self.columns.index(self.table.field_path(column)[0]) + 1
        old, cell = self.cells[element].get(position), self._element("c")
        self.cells[element][position] = cell
        if old is not None and old.hasAttribute("s"):
            cell.setAttribute("s", old.getAttribute("s"))
        if isinstance(value, str) and value:
            if NOT_IN_XML.search(value) or len(value) > _LONGEST_CELL:
                raise unwritable(self.table, row, column, "a cell cannot hold so long a text, or a control character")
            cell.setAttribute("t", "inlineStr")
            content = cell.appendChild(self._element("is")).appendChild(self._element("t"))
            content.setAttribute("xml:space", "preserve")
            content.appendChild(self.xml.createTextNode(value))
        elif value not in (None, ""):
            cell.setAttribute("t", "b" if isinstance(value, bool) else "d" if isinstance(value, date) else "n")
            text = (
                value.isoformat() if isinstance(value, date) else str(int(value) if isinstance(value, bool) else value)
            )
            cell.appendChild(self._element("v")).appendChild(self.xml.createTextNode(text))
        return position


def _column_number(reference: str) -> int:
    from openpyxl.utils import column_index_from_string

    return column_index_from_string(reference.rstrip("0123456789")) if reference else 0


def _unshare_formulas(body: Element) -> None:
    """Write out the formulas that cells share with another, which may be about to change or go."""
    from openpyxl.formula.translate import Translator

    shared: dict[str, Any] = {}
    for formula in [element for element in elements(body, "f") if element.getAttribute("t") == "shared"]:
        group, cell = formula.getAttribute("si"), formula.parentNode.getAttribute("r")
        if formula.firstChild:
            shared[group] = Translator("=" + formula.firstChild.data, cell)
        else:
            formula.appendChild(formula.ownerDocument.createTextNode(shared[group].translate_formula(cell)[1:]))
        for attribute in filter(formula.hasAttribute, ("t", "si", "ref")):
            formula.removeAttribute(attribute)
