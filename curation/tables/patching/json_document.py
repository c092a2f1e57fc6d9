"""Edit a JSON document, wherever in it the records are. Values that are not edited keep their text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from curation.tables.changes import Changes
from curation.tables.json_layouts import Address, JsonRecord, value_at
from curation.tables.originals import json_records, new_values
from curation.tables.patching.encoded import EncodedText, Splice
from curation.tables.patching.json_text import JsonNode, ValueWriter, values_for_copy
from curation.tables.patching.places import Place, unwritable
from curation.tables.table import SourceFile, Table


def patch_document(source: SourceFile, table: Table, changes: Changes, stream: IO[bytes]) -> list[Place]:
    file = EncodedText(source)
    records = json_records(source, file.text)
    values = new_values(table, changes, [record.values for record in records])
    editor = _DocumentEditor(table, file, records)
    editor.set_cells({row: values[row] for row in changes.cells_of_raw_rows}, changes.dropped)
    for after, rows in changes.inserted_after().items():
        for row in rows:
            editor.insert(row, after, values.get(row, {}))
    editor.drop(changes.dropped)
    stream.writelines(file.spliced([Splice(0, len(file.text), editor.written())]))
    return editor.places


class _Template(NamedTuple):
    """What to copy in order to insert a row."""

    neighbour: JsonRecord
    """The row next to the new one."""
    copied: JsonRecord
    """The neighbour, or an ancestor of it if the new row differs in fields that it inherits from that ancestor."""
    levels_up: int
    goes_after: bool


class _DocumentEditor:
    """Edits a document. Call `set_cells`, `insert` and `drop` in this order."""

    def __init__(self, table: Table, file: EncodedText, records: Sequence[JsonRecord]) -> None:
        self._table, self._records, self._writer = table, records, ValueWriter(file)
        self._whole = JsonNode.of_whole_text(file.text)
        self._root = self._whole.members[0] if len(self._whole.members) == 1 else self._whole
        self._new_values: dict[Address, Any] = {}
        self._parents_of_inserted: set[Address] = set()
        self.places: list[Place] = []

    def written(self) -> str:
        return self._whole.written()

    def _address(self, record: JsonRecord, column: str) -> Address:
        name, *inner = self._table.field_path(column)
        return (*record.address(name), *inner)

    def set_cells(self, values: Mapping[int, Mapping[str, Any]], dropped: frozenset[int]) -> None:
        for row, cells in values.items():
            for column, value in cells.items():
                address = self._address(self._records[row - 1], column)
                self._new_values[address] = value
                path = self._set(self._root, address, value)
                self.places.append(Place("set", self._table.file, row, column, path=path))
        self._check_inherited_values(values, dropped)

    def _check_inherited_values(self, values: Mapping[int, Mapping[str, Any]], dropped: frozenset[int]) -> None:
        """A field that several rows inherit is one value in the file, so all of them must get the same edit."""
        for column in {column for cells in values.values() for column in cells}:
            for row, record in enumerate(self._records, 1):
                address, cells = self._address(record, column), values.get(row, {})
                if address not in self._new_values or row in dropped:
                    continue
                if column not in cells or cells[column] != self._new_values[address]:
                    cause = "the file holds this value once for several rows, and not all of them get the same edit"
                    raise unwritable(self._table, row, column, cause)

    def _set(self, start: JsonNode, address: Address, value: Any) -> tuple[int | None, ...]:
        """Set the value, or the key, at an address below `start`. Returns its path for a `Place`."""
        if address[-1:] == (None,):
            node = start.find(address[:-1])
            node.key = self._writer.to_json(str(value or ""))
            return (*node.path, None)
        node = start.find(address)
        node.replacement = self._writer.to_json(value)
        return node.path

    def insert(self, row: int, after: int, cells: Mapping[str, Any]) -> None:
        """Insert a row after the raw row `after`, by copying a neighbour and filling the copy with the new cells."""
        template = min(self._templates(after, cells), key=lambda template: template.levels_up, default=None)
        if template is None:
            raise unwritable(self._table, row, None, "the file's nesting has no place for it beside its neighbours")
        for ancestor in template.copied.with_ancestors()[1:]:
            self._parents_of_inserted.update(ancestor.parts)
        columns_and_values = values_for_copy(self._table, template.neighbour.values, cells)
        values = {self._address(template.neighbour, column): value for column, value in columns_and_values}
        for part in template.copied.parts:
            self._insert_part(row, part, template, values)

    def _insert_part(self, row: int, part: Address, template: _Template, values: Mapping[Address, Any]) -> None:
        original, copy = self._root.find(part), self._copy_without_siblings(part, template.neighbour)
        inside = {address[len(part) :]: value for address, value in values.items() if _is_within(address, part)}
        for address, value in inside.items():
            self._set(copy, address, value)
        if copy.key and json.loads(copy.key) in self._keys_beside(part):
            raise unwritable(self._table, row, None, f"it needs the key {copy.key}, which the file has elsewhere")
        # A part that holds no column is the row's label in a pandas index, and a new row has none.
        if not inside:
            copy.replacement = "null"
        *parent_path, position = original.path
        if template.goes_after:
            original.inserted_after.append(copy)
            position += 1
        else:
            original.inserted_before.append(copy)
        self.places.append(Place("insert", self._table.file, row, path=(*parent_path, position), is_index=not inside))

    def _templates(self, after: int, cells: Mapping[str, Any]) -> Iterator[_Template]:
        """Every way to insert a row between the raw rows `after` and `after + 1`."""
        above = self._records[after - 1] if after > 0 else None
        below = self._records[after] if after < len(self._records) else None
        for neighbour, other, goes_after in ((above, below, True), (below, above, False)):
            if neighbour is None:
                continue
            other_ancestors = other.with_ancestors() if other else []
            for levels_up, copied in enumerate(neighbour.with_ancestors()):
                # A copy of an ancestor of both neighbours would not stand between them.
                holds_both = any(copied is ancestor for ancestor in other_ancestors)
                if all(copied.parts) and not holds_both and self._would_inherit(cells, neighbour, copied):
                    yield _Template(neighbour, copied, levels_up, goes_after)

    def _would_inherit(self, cells: Mapping[str, Any], neighbour: JsonRecord, copied: JsonRecord) -> bool:
        """True if each of the neighbour's fields outside `copied` already has the value that the new row needs."""
        for column in self._table.frame:
            address = self._address(neighbour, column)
            if any(_is_within(address, part) for part in copied.parts):
                continue
            old = value_at(neighbour.values, self._table.field_path(column))
            if self._new_values.get(address, old) != cells.get(column):
                return False
        return True

    def _copy_without_siblings(self, part: Address, record: JsonRecord) -> JsonNode:
        """A copy of a part that holds `record` and no other. In an object, it gets an unused number as its key."""
        copy = self._root.find(part).unedited_copy()
        for level in record.with_ancestors():
            if level.parent and len(level.parts[0]) > len(part):
                address = level.parts[0][len(part) :]
                # A lone object that stands in place of a list has its parent's fields beside it, and no siblings.
                if isinstance(address[-1], int) or level.parts[0][:-1] != level.parent.parts[0]:
                    kept = copy.find(address)
                    for sibling in copy.find(address[:-1]).members:
                        sibling.is_dropped = sibling is not kept
        if copy.key:
            highest = max((int(key) for key in self._keys_beside(part) if key.isdecimal()), default=0)
            copy.key = f'"{highest + 1}"'
        return copy

    def _keys_beside(self, part: Address) -> list[str]:
        """The keys of the object that holds a part, with those that were inserted."""
        return [json.loads(member.key) for member in self._root.find(part[:-1]).members_with_inserted()]

    def drop(self, rows: frozenset[int]) -> None:
        """Remove the rows, and with them each ancestor that has no row left."""
        kept = (record for row, record in enumerate(self._records, 1) if row not in rows)
        needed = {part for record in kept for level in record.with_ancestors() for part in level.parts}
        needed |= self._parents_of_inserted
        for row in sorted(rows):
            record = self._records[row - 1]
            outermost = [level for level in record.with_ancestors() if level.parts[0] not in needed][-1]
            addresses = {self._address(record, column) for column in self._table.frame}
            for position, part in enumerate(outermost.parts):
                if not part:
                    raise unwritable(self._table, row, None, "the file consists of this one record")
                node = self._root.find(part)
                node.is_dropped = True
                is_index = position > 0 and not any(_is_within(address, part) for address in addresses)
                self.places.append(Place("drop", self._table.file, row, path=node.path, is_index=is_index))


def _is_within(address: Address, part: Address) -> bool:
    return address[: len(part)] == part
