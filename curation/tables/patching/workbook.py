"""Edit an XLSX workbook in its XML.

Saving it through openpyxl would lose every formula's stored result, and its charts and pictures.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from typing import IO, Any, NamedTuple
from xml.dom import minidom
from xml.dom.minidom import Document, Element

from curation.tables.changes import Changes
from curation.tables.compression import read_bytes
from curation.tables.originals import source_worksheets
from curation.tables.patching.places import Place
from curation.tables.patching.references import RowMoves, elements, move_references
from curation.tables.patching.worksheet import SheetEditor
from curation.tables.table import SourceFile, Table


class _Relationship(NamedTuple):
    """A link from one part of a workbook to another."""

    element: Element
    target: str


class _WorkbookArchive:
    """The parts of a workbook, which are the files in its ZIP archive. Those that are never parsed stay unchanged."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._parsed: dict[str, Document] = {}
        self.parts = self._archive.namelist()
        self.removed: set[str] = set()

    def xml(self, part: str) -> Document:
        """A part's XML. Changes to it are written by `write`."""
        if part not in self._parsed:
            self._parsed[part] = minidom.parseString(self._archive.read(part))
        return self._parsed[part]

    def relationships(self, part: str, *kinds: str) -> list[_Relationship]:
        """A part's links of these kinds, such as "worksheet". The part "" is the archive itself."""
        folder, file = posixpath.split(part)
        links_part = posixpath.join(folder, "_rels", f"{file}.rels")
        if links_part not in self.parts:
            return []
        relationships = []
        for element in elements(self.xml(links_part), "Relationship"):
            if element.getAttribute("Type").rpartition("/")[2] in kinds:
                target = posixpath.normpath(posixpath.join("/", folder, element.getAttribute("Target")))
                relationships.append(_Relationship(element, target.removeprefix("/")))
        return relationships

    def write(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w") as archive:
            for member in self._archive.infolist():
                if member.filename in self._parsed:
                    # XML reads a bare carriage return as a line feed.
                    archive.writestr(member, self._parsed[member.filename].toxml("UTF-8").replace(b"\r", b"&#13;"))
                elif member.filename not in self.removed:
                    archive.writestr(member, self._archive.read(member.filename))


def patch_workbook(source: SourceFile, tables: Sequence[tuple[Table, Changes]], stream: IO[bytes]) -> list[Place]:
    archive, worksheets = _WorkbookArchive(read_bytes(source.checked_path())), source_worksheets(source)
    main_part = archive.relationships("", "officeDocument")[0].target
    sheet_parts = _sheet_parts(archive, main_part)
    places, moves = [], {}
    for table, changes in tables:
        assert table.source and table.source.options.sheet
        name = table.source.options.sheet
        editor = SheetEditor(table, worksheets[name], archive.xml(sheet_parts[name]))
        places += editor.edit(changes)
        if changes.moves_rows:
            moves[name] = editor.row_moves(changes)
    if moves:
        _move_all_references(archive, main_part, sheet_parts, moves)
    _remove_calculation_order(archive, main_part)
    archive.write(stream)
    return places


def _sheet_parts(archive: _WorkbookArchive, main_part: str) -> dict[str, str]:
    """The part that holds each worksheet, by the sheet's name."""
    targets = {link.element.getAttribute("Id"): link.target for link in archive.relationships(main_part, "worksheet")}
    return {
        sheet.getAttribute("name"): targets[value]
        for sheet in elements(archive.xml(main_part), "sheet")
        for attribute, value in sheet.attributes.items()
        if attribute.endswith(":id") and value in targets
    }


def _move_all_references(
    archive: _WorkbookArchive, main_part: str, sheet_parts: dict[str, str], moves: dict[str, RowMoves]
) -> None:
    """Rewrite the references in named ranges, sheets, tables, comments and charts."""
    move_references(archive.xml(main_part), "", moves)
    for name, part in sheet_parts.items():
        move_references(archive.xml(part), name, moves)
        for link in archive.relationships(part, "table", "comments"):
            move_references(archive.xml(link.target), name, moves)
    for part in archive.parts:
        if re.search(r"/charts/chart\d*\.xml$", part):
            move_references(archive.xml(part), "", moves)


def _remove_calculation_order(archive: _WorkbookArchive, main_part: str) -> None:
    """Remove the list of formula cells. Excel rebuilds it if it is missing, but reports damage if it is out of date."""
    for link in archive.relationships(main_part, "calcChain"):
        archive.removed.add(link.target)
        _remove(link.element)
        for content_type in elements(archive.xml("[Content_Types].xml"), "Override"):
            if content_type.getAttribute("PartName") == f"/{link.target}":
                _remove(content_type)


def _remove(element: Any) -> None:
    element.parentNode.removeChild(element)
