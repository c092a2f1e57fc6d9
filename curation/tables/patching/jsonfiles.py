"""Edit JSON Lines and JSON documents. Values that are not edited keep their text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any

from curation.tables.changes import Changes
from curation.tables.json_records import Address, JsonRecord, RecordFinder
from curation.tables.jsonfiles import JsonParser, line_content, split_lines
from curation.tables.originals import new_values, source_records, value_at
from curation.tables.patching.encoded import EncodedText, line_end, line_splices
from curation.tables.patching.json_text import Node
from curation.tables.patching.places import Place, unwritable
from curation.tables.table import SourceFile, Table
from curation.tables.values import json_line


class _ValueWriter:
    """Writes new values in a file's manner: with escapes, if that is how it writes letters beyond ASCII."""

    def __init__(self, file: EncodedText) -> None:
        self.file = file
        self.escapes = file.text.isascii() and bool(re.search(r"\\u(?!00[0-7])[0-9a-fA-F]{4}", file.text))

    def __call__(self, value: Any) -> str:
        text = json_line(value, self.escapes)
        return text if self.file.can_hold(text) else json_line(value, ascii_only=True)


def patch_json_lines(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    file, records = EncodedText(source), source_records(table)
    values, written = new_values(table, changes, records), _ValueWriter(file)
    lines = split_lines(file.text)
    numbers = [number for number, line in enumerate(lines) if line_content(line)]
    broken = {record.row for record in table.malformed}
    following = changes.inserted_after()
    edits, places = [], []
    for row in sorted({*changes.dropped, *following, *(row for row in values if row > 0)}):
        span = (numbers[row - 1], numbers[row - 1] + 1) if row else (0, 0)
        if row in changes.dropped:
            edits.append((*span, ""))
            places.append(Place("drop", table.file, row, lines=span))
        elif row in values:
            if row in broken:
                raise unwritable(table, row, None, "the line is not a JSON object; mend it in the source, or drop it")
            line = lines[span[0]]
            record = Node.root(line_content(line)).members[0]
            for column, value in values[row].items():
                node = record.find(table.field_path(column))
                node.replacement = written(value)
                places.append(Place("set", table.file, row, column, span, node.path))
            edits.append((*span, line.replace(record.text, record.written(), 1)))
        for added in following.get(row, ()):
            # A new record has the fields and the spacing of the sound record nearest to it.
            sound = (at for at in chain(range(row, 0, -1), range(row + 1, len(records) + 1)) if at not in broken)
            near = next(sound)
            record = Node.root(line_content(lines[numbers[near - 1]])).members[0]
            for column, value in _all_fields(table, records[near - 1], values.get(added, {})):
                record.find(table.field_path(column)).replacement = written(value)
            edits.append((span[1], span[1], record.written() + (line_end(lines[0]) or "\n")))
            places.append(Place("insert", table.file, added, lines=(span[1], span[1])))
    stream.writelines(file.spliced(line_splices(lines, edits)))
    return places


def _all_fields(table: Table, model: Mapping[str, Any], cells: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """What to set in a copy of another record: the new row's cells, and null in its other fields."""
    for column in table.frame:
        if column in cells or table.field_path(column)[0] in model:
            yield column, cells.get(column)


def patch_document(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    file, place = EncodedText(source), str(source.path)
    records = RecordFinder(place, source.options).records(JsonParser(place, exact=True).document(file.text))
    document = _Document(table, file, records)
    values = new_values(table, changes, [record.values for record in records])
    document.set_cells({row: cells for row, cells in values.items() if row > 0}, changes.dropped)
    for anchor, rows in changes.inserted_after().items():
        for row in rows:
            document.insert(row, anchor, values.get(row, {}))
    document.drop(changes.dropped)
    stream.writelines(file.spliced([(0, len(file.text), document.whole.written())]))
    return document.places


class _Document:
    """A JSON document under edit."""

    def __init__(self, table: Table, file: EncodedText, records: Sequence[JsonRecord]) -> None:
        self.table, self.records, self.written = table, records, _ValueWriter(file)
        self.whole = Node.root(file.text)
        self.root = self.whole.members[0] if len(self.whole.members) == 1 else self.whole
        self.places: list[Place] = []
        self._new: dict[Address, Any] = {}
        self._refilled: set[Address] = set()

    def _address(self, record: JsonRecord, column: str) -> Address:
        name, *inner = self.table.field_path(column)
        return (*record.address(name), *inner)

    def set_cells(self, values: Mapping[int, Mapping[str, Any]], dropped: frozenset[int]) -> None:
        for row, cells in values.items():
            for column, value in cells.items():
                address = self._address(self.records[row - 1], column)
                self._new[address] = value
                self.places.append(
                    Place("set", self.table.file, row, column, path=self._set(self.root, address, value))
                )
        # A field that a parent lends to several rows is one value in the file.
        for column in {column for cells in values.values() for column in cells}:
            for row, record in enumerate(self.records, 1):
                address = self._address(record, column)
                if (
                    address in self._new
                    and row not in dropped
                    and values.get(row, {}).get(column, ...) != self._new[address]
                ):
                    cause = "the file holds this value once for several rows, and not all of them get the same edit"
                    raise unwritable(self.table, row, column, cause)

    def _set(self, start: Node, address: Address, value: Any) -> tuple[int | None, ...]:
        if address[-1:] == (None,):
            node = start.find(address[:-1])
            node.key = self.written(str(value or ""))
            return (*node.path, None)
        node = start.find(address)
        node.replacement = self.written(value)
        return node.path

    def insert(self, row: int, anchor: int, cells: Mapping[str, Any]) -> None:
        """Put a copy of a neighbouring record beside it, and fill the copy with the new row's cells."""
        sides = [(at, at <= anchor) for at in (anchor, anchor + 1) if 0 < at <= len(self.records)]
        options = [
            (level, self.records[at - 1], holder, after)
            for at, after in sides
            for level, holder in enumerate(_with_parents(self.records[at - 1]))
            if all(holder.parts) and self._can_copy(at, holder, after, cells)
        ]
        if not options:
            raise unwritable(self.table, row, None, "the file's nesting has no place for it beside its neighbours")
        _, model, holder, after = min(options, key=lambda option: option[0])
        self._refilled.update(part for parent in _with_parents(holder)[1:] for part in parent.parts)
        fields = {self._address(model, name): new for name, new in _all_fields(self.table, model.values, cells)}
        for part in holder.parts:
            original, depth = self.root.find(part), len(part)
            inside = {address[depth:]: value for address, value in fields.items() if address[:depth] == part}
            copy = self._copy_of(original, part, model)
            for address, value in (inside or {(): None}).items():
                self._set(copy, address, value)
            (original.followers if after else original.leaders).append(copy)
            path = (*original.path[:-1], original.path[-1] + after)
            self.places.append(Place("insert", self.table.file, row, path=path, is_index=not inside))

    def _can_copy(self, at: int, holder: JsonRecord, after: bool, cells: Mapping[str, Any]) -> bool:
        """True if a copy of `holder`, which is record `at` or a parent of it, can stand beside it as the new row."""
        record, other = self.records[at - 1], at + 1 if after else at - 1
        if 0 < other <= len(self.records) and any(holder is level for level in _with_parents(self.records[other - 1])):
            return False
        for column in self.table.frame:
            address = self._address(record, column)
            if not any(address[: len(part)] == part for part in holder.parts):
                lent = self._new.get(address, value_at(record.values, self.table.field_path(column)))
                if lent != cells.get(column):
                    return False
        return True

    def _copy_of(self, original: Node, part: Address, model: JsonRecord) -> Node:
        """A copy that holds the model alone, and none of its siblings. In an object it gets an unused number as key."""
        copy = original.copy()
        for record in _with_parents(model):
            if record.parent and len(record.parts[0]) > len(part):
                *inside, position = record.parts[0][len(part) :]
                for at, sibling in enumerate(copy.find(inside).members):
                    sibling.dropped = at != position
        if original.key:
            siblings = self.root.find(part[:-1]).members
            keys = [
                json.loads(piece.key) for member in siblings for piece in (*member.leaders, member, *member.followers)
            ]
            copy.key = f'"{max((int(key) for key in keys if key.isdecimal()), default=0) + 1}"'
        return copy

    def drop(self, rows: frozenset[int]) -> None:
        """Remove the rows, and with them each parent that has no row left."""
        kept = (record for row, record in enumerate(self.records, 1) if row not in rows)
        needed = self._refilled | {part for record in kept for level in _with_parents(record) for part in level.parts}
        for row in sorted(rows):
            record = self.records[row - 1]
            emptied = [level for level in _with_parents(record) if level.parts[0] not in needed][-1]
            fields = {self._address(record, column) for column in self.table.frame}
            for position, part in enumerate(emptied.parts):
                if not part:
                    raise unwritable(self.table, row, None, "the file is this one record")
                node = self.root.find(part)
                node.dropped = True
                is_index = position > 0 and not any(address[: len(part)] == part for address in fields)
                self.places.append(Place("drop", self.table.file, row, path=node.path, is_index=is_index))


def _with_parents(record: JsonRecord) -> list[JsonRecord]:
    return [record, *_with_parents(record.parent)] if record.parent else [record]
