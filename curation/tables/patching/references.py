"""Keep a workbook's formulas and ranges pointing at the same cells when rows move, as a spreadsheet program does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName")
_AREA = r"(?P<left>\$?[A-Z]{1,3}\$?|\$?(?=\d+:))(?P<top>\d+)(?::(?P<right>\$?[A-Z]{0,3}\$?)(?P<bottom>\d+))?"
# Text in quotation marks and a table's column in brackets are matched only to be passed over.
_REFERENCE = re.compile(
    rf"""\"(?:[^"]|"")*"|\[[^\]]*\]|(?<![\w.\]!])(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?{_AREA}(?![\w(!])|'(?:[^']|'')+'"""
)
_LAST_ROW = 1_048_576
_BROKEN = "#REF!"


@dataclass(frozen=True)
class RowMoves:
    dropped: list[int]
    inserted_after: list[int]
    """Row numbers in order; one stands here once for each new row that follows it."""

    def row(self, number: int) -> int:
        """The new number of a row, or of the next one if it is dropped."""
        return number - bisect_left(self.dropped, number) + bisect_left(self.inserted_after, number)

    def last_up_to(self, number: int) -> int:
        """The new number of a row, or of the one before it if it is dropped."""
        return number - bisect_right(self.dropped, number) + bisect_left(self.inserted_after, number)


def elements(node: Any, name: str) -> list[Any]:
    return list(node.getElementsByTagNameNS("*", name))


def move_references(xml: Any, sheet: str, moves: Mapping[str, RowMoves]) -> None:
    """Rewrite the references in one part of a workbook. Those that name no sheet are to `sheet`."""
    for element in elements(xml, "*"):
        if element.localName in _FORMULAS and element.firstChild:
            element.firstChild.data = _moved(element.firstChild.data, sheet, moves)
        for attribute in filter(element.hasAttribute, ("ref", "sqref")):
            areas = _moved(element.getAttribute(attribute), sheet, moves).replace(_BROKEN, "").split()
            element.setAttribute(attribute, " ".join(areas) or "A1")
            if not areas and element.localName not in ("dimension", "selection", "table"):
                _remove_with_empty_list(element)


def _remove_with_empty_list(element: Any) -> None:
    """Remove what was about dropped cells alone, such as a link. Excel refuses a list of links that is empty."""
    parent = element.parentNode
    parent.removeChild(element)
    if parent.hasAttribute("count"):
        parent.removeAttribute("count")
    if parent.localName == f"{element.localName}s" and not elements(parent, "*"):
        parent.parentNode.removeChild(parent)


def _moved(formula: str, own_sheet: str, moves: Mapping[str, RowMoves]) -> str:
    def moved(match: re.Match[str]) -> str:
        named = match["sheet"] or ""
        sheet = named[1:-1].replace("''", "'") if named.startswith("'") else named or own_sheet
        if not match["top"] or sheet not in moves:
            return match[0]
        rows, last = moves[sheet], int(match["bottom"] or match["top"])
        top, bottom = rows.row(int(match["top"])), rows.last_up_to(last)
        if match["bottom"]:
            # A range that ends with the table's last row takes in the rows that are added after it.
            bottom = _LAST_ROW if last == _LAST_ROW else min(bottom + rows.inserted_after.count(last), _LAST_ROW)
        area = f"{match['left']}{top}" + (f":{match['right']}{bottom}" if match["bottom"] else "")
        return (f"{named}!" if named else "") + (area if top <= bottom else _BROKEN)

    return _REFERENCE.sub(moved, formula)
