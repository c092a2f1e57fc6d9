"""Keep a workbook's formulas and ranges pointing at the same cells when rows move, as a spreadsheet program does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_FORMULA_ELEMENTS = ("f", "formula", "formula1", "formula2", "definedName")
# "B7", "$B$7:C9", or whole rows as in "7:9".
_AREA = r"(?P<left>\$?[A-Z]{1,3}\$?|\$?(?=\d+:))(?P<top>\d+)(?::(?P<right>\$?[A-Z]{0,3}\$?)(?P<bottom>\d+))?"
_QUOTED_NAME = r"'(?:[^']|'')+'"
_STRING = r'"(?:[^"]|"")*"'
_TABLE_COLUMN = r"\[[^\]]*\]"
_AREA_ON_SHEET = rf"(?<![\w.\]!])(?:(?P<sheet>{_QUOTED_NAME}|[\w.]+)!)?{_AREA}(?![\w(!])"
# The other three are matched only so that nothing inside them is taken for an area.
_REFERENCE = re.compile(f"{_STRING}|{_TABLE_COLUMN}|{_AREA_ON_SHEET}|{_QUOTED_NAME}")
_LAST_ROW = 1_048_576
_BROKEN = "#REF!"


@dataclass(frozen=True)
class RowMoves:
    """The rows that are dropped from a sheet and inserted into it, as sorted lists of old row numbers."""

    dropped: list[int]
    inserted_after: list[int]
    """A number stands here once for each new row that follows it."""

    def new_or_next(self, number: int) -> int:
        """The new number of a row, or of the next one if it is dropped."""
        return number - bisect_left(self.dropped, number) + bisect_left(self.inserted_after, number)

    def new_or_previous(self, number: int) -> int:
        """The new number of a row, or of the one before it if it is dropped."""
        return number - bisect_right(self.dropped, number) + bisect_left(self.inserted_after, number)


def elements(node: Any, name: str) -> list[Any]:
    """All XML elements of this name below a node, in any namespace."""
    return list(node.getElementsByTagNameNS("*", name))


def move_references(xml: Any, sheet: str, moves: Mapping[str, RowMoves]) -> None:
    """Rewrite the references in one part of a workbook. Those that name no sheet are to `sheet`."""
    for element in elements(xml, "*"):
        if element.localName in _FORMULA_ELEMENTS and element.firstChild:
            element.firstChild.data = _moved_formula(element.firstChild.data, sheet, moves)
        for attribute in filter(element.hasAttribute, ("ref", "sqref")):
            areas = _moved_formula(element.getAttribute(attribute), sheet, moves).replace(_BROKEN, "").split()
            element.setAttribute(attribute, " ".join(areas) or "A1")
            if not areas and element.localName not in ("dimension", "selection", "table"):
                _remove_element(element)


def _remove_element(element: Any) -> None:
    """Remove an element, such as a link on a dropped cell. A list left empty goes too, since Excel refuses it."""
    parent = element.parentNode
    parent.removeChild(element)
    if parent.hasAttribute("count"):
        parent.removeAttribute("count")
    if parent.localName == f"{element.localName}s" and not elements(parent, "*"):
        parent.parentNode.removeChild(parent)


def _moved_formula(formula: str, default_sheet: str, moves: Mapping[str, RowMoves]) -> str:
    def moved_reference(match: re.Match[str]) -> str:
        sheet = _unquoted(match["sheet"]) if match["sheet"] else default_sheet
        if not match["top"] or sheet not in moves:
            return match[0]
        prefix = f"{match['sheet']}!" if match["sheet"] else ""
        return prefix + _moved_area(match, moves[sheet])

    return _REFERENCE.sub(moved_reference, formula)


def _unquoted(sheet: str) -> str:
    return sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet


def _moved_area(area: re.Match[str], moves: RowMoves) -> str:
    """A cell or a range with its new row numbers, or "#REF!" if all its rows are dropped."""
    top = moves.new_or_next(int(area["top"]))
    if not area["bottom"]:
        is_dropped = top > moves.new_or_previous(int(area["top"]))
        return _BROKEN if is_dropped else f"{area['left']}{top}"
    bottom = int(area["bottom"])
    if bottom != _LAST_ROW:
        # A range grows by the rows that are inserted right after its last one.
        bottom = min(moves.new_or_previous(bottom) + moves.inserted_after.count(bottom), _LAST_ROW)
    return _BROKEN if top > bottom else f"{area['left']}{top}:{area['right']}{bottom}"
