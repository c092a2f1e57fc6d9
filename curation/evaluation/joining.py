"""Read a table of answers, and match the answers to the items by key."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from curation.errors import CurateError
from curation.tables import Table, header_key, read_table, texts

Key = TypeVar("Key")
Value = TypeVar("Value")


def read_answer_table(path: Path) -> Table:
    """Read a table, and refuse it if a row is malformed, since that row's answer would be lost."""
    table = read_table(path)
    if table.malformed:
        broken = table.malformed[0]
        raise CurateError(f"{path}: row {broken.row} (line {broken.line}): {broken.cause}")
    return table


def records(table: Table) -> list[dict[str, str]]:
    """Each row as stripped text. The keys are the `header_key` of each column, so "Claim ID" becomes "claimid"."""
    names = [header_key(name) for name in table.frame.columns]
    rows = zip(*(texts(table.frame[name]) for name in table.frame.columns), strict=True)
    return [{name: (cell or "").strip() for name, cell in zip(names, row, strict=True) if name} for row in rows]


def without_zero_decimals(cell: str) -> str:
    """Turn "7.0" back into "7". Spreadsheets, and columns with empty cells, write whole numbers that way."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """Collect the values by key, in order of first appearance."""
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def join(item_keys: Iterable[str], answers: Iterable[tuple[str, Value]]) -> tuple[dict[str, list[Value]], list[str]]:
    """Return each item's answers, which may be none, and the keys of the answers that belong to no item."""
    by_key = grouped(answers)
    by_item = {key: by_key.get(key, []) for key in item_keys}
    return by_item, [key for key in by_key if key not in by_item]
