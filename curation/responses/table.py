"""Read a table of answers, as a program or a spreadsheet wrote it, and write one that a spreadsheet can open."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from curation.errors import CurateError
from curation.files import write_text
from curation.printable import encodable
from curation.tables import LinesAsRows, Table, header_key, read_table, texts
from curation.text.spreadsheet_cells import escape_formula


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


def write_answer_table(path: Path, rows: Iterable[Mapping[str, str]]) -> None:
    frame = pd.DataFrame(rows, dtype=object).fillna("")
    # The byte order mark makes spreadsheets read the file as UTF-8.
    write_text(path, "\ufeff" + frame.map(_safe_for_spreadsheets).to_csv(index=False, lineterminator="\n"))


def _safe_for_spreadsheets(text: str) -> str:
    is_negative_number = re.fullmatch(r"-\d+(\.\d+)?", text)
    return text if is_negative_number else escape_formula(re.sub(r"\r\n?", "\n", encodable(text)).replace("\0", ""))
