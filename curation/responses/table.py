"""Read a table of answers, as a program or a spreadsheet wrote it."""

import re
from pathlib import Path

from curation.errors import CurateError
from curation.tables import LinesAsRows, Table, header_key, read_table, texts


def read_answer_table(path: Path) -> Table:
    """Read a table, and refuse it if a row is malformed, since that row's answer would be lost."""
    table = read_table(path, LinesAsRows())
    if table.malformed:
        broken = table.malformed[0]
        raise CurateError(f"{path}: Row {broken.row}, on line {broken.line}, cannot be read ({broken.cause}).")
    return table


def records(table: Table) -> list[dict[str, str]]:
    """Each row as stripped text. The keys are the `header_key` of each column, so "Claim ID" becomes "claimid"."""
    names = [header_key(name) for name in table.frame.columns]
    rows = zip(*(texts(table.frame[name]) for name in table.frame.columns), strict=True)
    return [{name: (cell or "").strip() for name, cell in zip(names, row, strict=True) if name} for row in rows]


def without_zero_decimals(cell: str) -> str:
    """Turn "7.0" back into "7". Spreadsheets, and columns with empty cells, write whole numbers that way."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())
