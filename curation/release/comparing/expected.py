"""What the ledger says about one file, and whether a value is the one that it names."""

import hashlib
import json
import math
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from curation.repair.ledger import Entry
from curation.tables.patching import Place


class Mismatch(Exception):
    """The copy is not its source plus the ledger. The message says where."""


class Expected:
    def __init__(self, entries: Iterable[Entry], columns: Mapping[str, Container[str]]) -> None:
        """`columns` has the source's own columns for each table in the file. Entries on others are passed over."""
        self.cells: dict[tuple[str, int], dict[str, tuple[str | None, str | None]]] = {}
        """The raw and the released text of each edited cell, by table, row id and column."""
        self.dropped: dict[tuple[str, int], Any] = {}
        """The raw cells of each dropped row, or the text of a broken record."""
        self.inserted: set[tuple[str, int]] = set()
        for entry in (entry for entry in entries if entry.file in columns):
            row = (entry.file, entry.row_id)
            if entry.op == "insert":
                self.inserted.add(row)
            elif entry.op == "drop":
                raw = {column: old for column, (old, _) in self.cells.pop(row, {}).items()}
                if row in self.inserted:
                    self.inserted.remove(row)
                else:
                    self.dropped[row] = entry.old | raw if isinstance(entry.old, dict) else entry.old
            elif entry.column is not None and entry.column in columns[entry.file]:
                cells = self.cells.setdefault(row, {})
                cells[entry.column] = (cells.get(entry.column, (entry.old,))[0], entry.new)

    def check_places(self, places: Sequence[Place]) -> None:
        """Every change in the ledger must have a place, and every place a change."""
        wanted: set[tuple[Any, ...]] = {("drop", *row, None) for row in self.dropped}
        wanted |= {("insert", *row, None) for row in self.inserted}
        wanted |= {
            ("set", *row, name) for row, cells in self.cells.items() if row not in self.inserted for name in cells
        }
        for _, _, row, column in wanted ^ {(place.operation, place.file, place.row, place.column) for place in places}:
            raise Mismatch(f"row {row}{f', {column}' if column else ''}: the ledger and the file disagree on an edit")

    def edit(self, place: Place) -> tuple[str | None, str | None]:
        return self.cells[place.file, place.row][place.column or ""]

    def check_edit(self, place: Place, old: Any, new: Any) -> None:
        for side, value, text in zip(("raw", "released"), (old, new), self.edit(place), strict=True):
            if not agrees(value, text):
                raise Mismatch(f"row {place.row}, {place.column}: the {side} file does not hold the ledger's value")

    def row_texts(self, place: Place) -> list[str]:
        """The filled cells of a dropped or an inserted row."""
        row = (place.file, place.row)
        cells = self.dropped.get(row) or {name: new for name, (_, new) in self.cells.get(row, {}).items()}
        return [cells] if isinstance(cells, str) else [text for text in cells.values() if text]

    def check_row(self, places: Sequence[Place], value: Any) -> None:
        """A dropped or an inserted piece may hold nothing but what the ledger has for its rows."""
        texts = [text for place in places for text in self.row_texts(place)]
        if not places[0].is_index and not _is_accounted_for(value, texts):
            which = f"the dropped row {places[0].row}" if places[0].operation == "drop" else "a restored row"
            raise Mismatch(f"{which} holds a value that the ledger lacks")


def _is_accounted_for(value: Any, texts: Sequence[str]) -> bool:
    if agrees(value, None) or (isinstance(value, str) and not value.strip()):
        return True
    if any(agrees(value, text) for text in texts):
        return True
    members = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list | tuple) and all(_is_accounted_for(member, texts) for member in members)


def agrees(value: Any, text: str | None) -> bool:
    """Whether a ledger's text names a value: text as itself, a time in ISO form, and anything else as JSON."""
    if text is None or value is None or value == "":
        return not text and (value in (None, "") or value != value)
    if _as_json(value) == text:
        return True
    try:
        if isinstance(value, date):
            return datetime.fromisoformat(text) == datetime.fromisoformat(value.isoformat())
        parsed = json.loads(text)
        return _same(_as_json(value), parsed) or (not isinstance(value, str | dict | list) and float(value) == parsed)
    except (ValueError, TypeError, OverflowError):
        return False


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, bytes):
        return f"sha256:{hashlib.sha256(value).hexdigest()}"
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if value is None or isinstance(value, int | float):
        return value
    return value.isoformat() if isinstance(value, date | time) or hasattr(value, "isoformat") else str(value)


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        # Arrow gives an object every field of its column, and the ones that it lacks are null.
        return all(_same(one.get(key), other.get(key)) for key in one | other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float) and isinstance(other, float) and math.isnan(one):
        return math.isnan(other)
    return bool(one == _as_json(other)) and isinstance(one, bool) == isinstance(other, bool)
