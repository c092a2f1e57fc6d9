"""The ledger, and the one place where edits are applied. A repair and its replay run the same code."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from curation.errors import CurateError
from curation.findings import Operation
from curation.tables import Table, text_frame, texts
from curation.tables.changes import Changes
from curation.tables.values import json_line

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Entry:
    """One edit. A row is either `row` of the raw file, or the `inserted`-th one that the ledger adds."""

    op: Operation
    file: str
    row: int | None
    key: str | None
    column: str | None
    old: Any
    new: str | None
    rule: str
    origin: str
    reason: str = ""
    inserted: int | None = None
    after: int | None = None
    """For an insert: the raw row that it follows, 0 for the top."""

    @property
    def row_id(self) -> int:
        return self.row or -(self.inserted or 0)

    def to_line(self) -> str:
        document = {"format_version": FORMAT_VERSION} | {item.name: getattr(self, item.name) for item in fields(self)}
        for name in ("reason", "inserted", "after"):
            if document[name] in ("", None):
                del document[name]
        return json_line(document)


def parse_ledger(place: object, lines: Iterable[bytes]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        try:
            document = json.loads(line)
            if document.pop("format_version") > FORMAT_VERSION:
                raise CurateError(f"{place}, line {number}: made by a newer curate; upgrade curate")
            yield Entry(**document)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise CurateError(f"{place}, line {number}: not a ledger entry: {error}") from error


class Draft:
    """A table under repair. Raw rows go by their numbers, and inserted ones by negative numbers."""

    def __init__(self, raw: Table) -> None:
        self.raw = raw
        self.dropped: set[int] = set()
        self.inserted: dict[int, int] = {}
        self._changes: dict[str, dict[int, str | None]] = {}
        self._columns: dict[str, list[str | None]] = {}
        self._broken = {record.row: record.text for record in raw.malformed}

    def raw_value(self, row: int, column: str) -> str | None:
        if row < 1 or column not in self.raw.frame:
            return None
        if column not in self._columns:
            self._columns[column] = texts(self.raw.frame[column])
        return self._columns[column][row - 1]

    def value(self, row: int, column: str) -> str | None:
        changes = self._changes.get(column, {})
        return changes[row] if row in changes else self.raw_value(row, column)

    def record(self, row: int) -> dict[str, str | None] | str:
        """A row as it stands, or the text of a broken record."""
        return self._broken.get(row) or {column: self.value(row, column) for column in self.raw.frame}

    def is_retyped_by(self, row: int, column: str, text: str | None) -> bool:
        """True if setting a cell to its own text would turn a string into a number or a truth value."""
        is_new = row not in self._changes.get(column, {})
        return is_new and column in self.raw.native and _is_json_value(text)

    def has(self, row: int) -> bool:
        return (0 < row <= len(self.raw.frame) or row in self.inserted) and row not in self.dropped

    def apply(self, entry: Entry) -> None:
        row = entry.row_id
        place = f"{entry.file}, {f'row {entry.row}' if entry.row else entry.key}"
        if entry.op == "insert":
            self.inserted[row] = entry.after or 0
            return
        if not self.has(row):
            raise CurateError(f"{place}: the ledger edits a row that is not there")
        found = self.record(row) if entry.op == "drop" else self.value(row, entry.column or "")
        if found != entry.old:
            raise CurateError(f"{place}: {entry.column or 'the row'} does not hold the value that the ledger saw")
        if entry.op == "drop":
            self.dropped.add(row)
        else:
            self._changes.setdefault(entry.column or "", {})[row] = entry.new

    def row_ids(self) -> np.ndarray:
        """The id of each row of the repaired table, in order."""
        return Changes({}, frozenset(self.dropped), self.inserted).row_ids(len(self.raw.frame))

    def changes(self) -> Changes:
        """What the entries come to, without the edits to rows that were then dropped."""
        cells: dict[int, dict[str, str | None]] = {}
        for column, own in self._changes.items():
            for row in (row for row in own if row not in self.dropped):
                cells.setdefault(row, {})[column] = own[row]
        inserted = {row: after for row, after in self.inserted.items() if row not in self.dropped}
        return Changes(cells, frozenset(row for row in self.dropped if row > 0), inserted)

    def table(self) -> Table:
        ids = self.row_ids()
        kept = self.raw.frame.reindex(ids)
        columns: dict[str, Any] = {name: kept[name].array.__arrow_array__() for name in kept}
        native = self.raw.native.reindex(ids, fill_value=False).astype(bool)
        for name, changes in self._changes.items():
            columns[name] = [self.value(row, name) for row in ids.tolist()]
            if name in native:
                # In a column of JSON values, or in place of one, an edit that reads as one is one.
                usual = self.raw.native[name].sum() * 2 >= self.raw.frame[name].notna().sum()
                edited = [row for row in changes if row not in self.dropped]
                is_json = np.array([_is_json_value(changes[row]) for row in edited], bool)
                native.loc[edited, name] = is_json & (usual | native.loc[edited, name].to_numpy())
        frame = text_frame(columns, len(ids))
        places = pd.Series(frame.index, ids)
        malformed = tuple(replace(bad, row=int(places[bad.row])) for bad in self.raw.malformed if bad.row in places)
        # It has no source, since its rows are no longer the file's.
        return replace(self.raw, frame=frame, native=native.set_axis(frame.index), malformed=malformed, source=None)


def _is_json_value(text: str | None) -> bool:
    try:
        value = json.loads(text or "")
    except (ValueError, RecursionError):
        return False
    return value is not None and not isinstance(value, str) and value == value


def replay(tables: Sequence[Table], entries: Iterable[Entry]) -> list[Draft]:
    drafts = {table.file: Draft(table) for table in tables}
    for entry in entries:
        if entry.file not in drafts:
            raise CurateError(f"{entry.file}: the ledger edits this file, which is not among the raw data")
        drafts[entry.file].apply(entry)
    return list(drafts.values())


def row_ids_after(entries: Sequence[Entry], raw_rows: int) -> list[int]:
    """The id of each row of a table once these entries, which are all its own, are applied."""
    inserted = {entry.row_id: entry.after or 0 for entry in entries if entry.op == "insert"}
    dropped = frozenset(entry.row_id for entry in entries if entry.op == "drop")
    return list(Changes({}, dropped, inserted).row_ids(raw_rows).tolist())


def undo(table: Table, entries: Sequence[Entry], columns: Sequence[str]) -> Table:
    """The raw table, with these columns, from the repaired one and its ledger."""
    own = [entry for entry in entries if entry.file == table.file]
    rows = len(table.frame) + sum({"insert": -1, "drop": 1}.get(entry.op, 0) for entry in own)
    ids = row_ids_after(own, rows)
    cells = {name: dict(zip(ids, texts(table.frame[name]), strict=True)) for name in columns}
    for entry in reversed(own):
        old = {entry.column or "": entry.old} if entry.op == "set" else entry.old if isinstance(entry.old, dict) else {}
        for name in old.keys() & cells.keys():
            cells[name][entry.row_id] = old[name]
    frame = text_frame({name: [cells[name].get(row) for row in range(1, rows + 1)] for name in columns}, rows)
    return replace(table, frame=frame, native=pd.DataFrame(index=frame.index), source=None)
