"""Compare two workbooks cell by cell, by their stored values and their formulas."""

import io
import re
import warnings
from collections.abc import Sequence
from typing import Any

from curation.release.comparing.expected import Expected, Mismatch
from curation.tables.patching import Place

Row = dict[int, tuple[Any, Any]]
"""By column number: what a cell holds, which may be a formula, and its stored value."""
_REFERENCE = re.compile(r"\$?[A-Z]{0,3}\$?\d+(:\$?[A-Z]{0,3}\$?\d+)?|#REF!")


def compare_workbooks(source: bytes, copy: bytes, places: Sequence[Place], expected: Expected) -> None:
    old, new = _sheets(source), _sheets(copy)
    if list(old) != list(new):
        raise Mismatch("has other sheets than the raw file")
    rows_moved = any(place.operation != "set" for place in places)
    by_row: dict[tuple[Any, ...], list[Place]] = {}
    for place in places:
        by_row.setdefault((place.operation, *place.path[:2]), []).append(place)
    for sheet, rows in old.items():
        following = iter(new[sheet])
        for number, row in enumerate([{}, *rows]):
            if drops := by_row.get(("drop", sheet, number)):
                expected.check_row(drops, list(map(_shown, row.values())))
            elif number:
                edits = {place.path[2]: place for place in by_row.get(("set", sheet, number), ())}
                _compare_rows(f"sheet {sheet!r}, row {number}", row, next(following, {}), edits, expected, rows_moved)
            for place in by_row.get(("insert", sheet, number), ()):
                expected.check_row([place], list(map(_shown, next(following, {}).values())))
        if any(following):
            raise Mismatch(f"sheet {sheet!r} has more rows than the raw file and the ledger give")


def _compare_rows(where: str, old: Row, new: Row, edits: dict[int, Place], expected: Expected, moved: bool) -> None:
    for column in old | new | edits:
        before, after = old.get(column, (None, None)), new.get(column, (None, None))
        if column in edits:
            expected.check_edit(edits[column], _shown(before), _shown(after))
        elif repr(_comparable(before, moved)) != repr(_comparable(after, moved)):
            raise Mismatch(f"{where}, column {column} differs from the raw file, with no ledger entry")


def _shown(cell: tuple[Any, Any]) -> Any:
    content, stored = cell
    return content if stored in (None, "") else stored


def _comparable(cell: tuple[Any, Any], rows_moved: bool) -> tuple[Any, Any]:
    """Once rows have moved, a formula's references have moved with them."""
    content, stored = cell
    is_formula = isinstance(content, str) and content.startswith("=") and content != stored
    return (_REFERENCE.sub("", content), stored) if is_formula and rows_moved else cell


def _sheets(data: bytes) -> dict[str, list[Row]]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (False, True)]
        sheets = {}
        for formulas, results in zip(books[0].worksheets, books[1].worksheets, strict=True):
            formulas.reset_dimensions()
            results.reset_dimensions()
            sheets[formulas.title] = [
                {
                    column: (getattr(content, "text", content), stored)
                    for column, (content, stored) in enumerate(zip(*rows, strict=True), 1)
                    if content is not None
                }
                for rows in zip(formulas.values, results.values, strict=True)
            ]
    return sheets
