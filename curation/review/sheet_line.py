"""One line of a filled-in review sheet, as it is read back."""

from collections.abc import Mapping

from curation.review.sheet import LONGEST_CELL
from curation.tables.workbook import NOT_IN_XML

SheetLine = Mapping[str, str]
"""Its cells by their column, without the apostrophes that escape formulas."""


def action_of(line: SheetLine) -> str:
    return line["decision"].strip().lower()


def ticket_parts(line: SheetLine) -> tuple[str, str, str]:
    """The three parts of a `LineSubject.ticket`. Those that it lacks are empty."""
    first, second, third, *_ = f"{line['ticket'].strip()}--".split("-")
    return first, second, third


def shows(cell: str, text: str | None) -> bool:
    """True if a sheet's cell holds this text, apart from what an export or a spreadsheet changes in it."""
    return _comparable(cell) == _comparable(text or "")


def _comparable(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text[:LONGEST_CELL]).replace("\r\n", "\n").replace("\r", "\n")
