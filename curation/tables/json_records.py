"""Find the records in a JSON document, and remember where each of their values stands."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.filenames import SPLIT_NAME
from curation.tables.header import header_votes
from curation.tables.table import ReadOptions, column_names
from curation.tables.values import to_json

Address = tuple[str | int | None, ...]
"""The keys and positions that lead to a value. A final None means the last key itself, and not its value."""
_ITEM_FIELD = re.compile(r"q?id|.*_id|question|query|claim|input|prompt|label|answer|target", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class JsonRecord:
    values: dict[str, Any]
    parts: tuple[Address, ...]
    """The pieces of the document that belong to this record alone. Most records are one object."""
    addresses: Mapping[str, Address] = field(default_factory=dict)
    """Where the fields stand that are not members of that object."""
    parent: "JsonRecord | None" = None
    """The record that holds this one and lends it its fields, as a paragraph holds questions."""

    def address(self, name: str) -> Address:
        return self.addresses.get(name) or (*self.parts[0], name)


@dataclass
class RecordFinder:
    """Finds the records of one document, and collects what the document holds besides."""

    place: str
    options: ReadOptions
    preamble: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def records(self, document: Any) -> list[JsonRecord]:
        address: Address = tuple(self.options.records.split(".")) if self.options.records else ()
        for step in address:
            if not isinstance(document, dict) or step not in document:
                raise CurateError(f"{self.place}: --records names {step!r}, which is not a key there")
            document = document[step]
        if address:
            self.notes.append(f"only the records under {self.options.records!r} were read")
        records = self._find(document, address)
        while not address and (inner := _container([record.values for record in records])):
            records = [child for parent in records for child in _children(parent, inner)]
        return records

    def _find(self, value: Any, address: Address) -> list[JsonRecord]:
        if len(address) > limits.NESTING:
            raise limits.too_deep(self.place)
        if isinstance(value, list):
            return self._from_list([((*address, at), item) for at, item in enumerate(value)])
        if not isinstance(value, dict):
            raise CurateError(f"{self.place}: holds a single JSON value, not records")
        for layout in (self._from_columns_and_data, self._by_column):
            if (records := layout(value, address)) is not None:
                return records
        holders = [name for name, inner in value.items() if _holds_records(inner)]
        if not holders:
            if [] in value.values() and not any(map(_ITEM_FIELD.fullmatch, value)):
                return []
            holders = [name for name, inner in value.items() if isinstance(inner, dict) and _is_keyed(inner)]
            if len(holders) != 1:
                return _by_key(value, address) if _is_keyed(value) else [JsonRecord(value, (address,))]
        elif len(holders) > 1 and _is_keyed(value) and not any(map(SPLIT_NAME.fullmatch, holders)):
            return _by_key(value, address)
        return self._from_sections(value, address, holders)

    def _from_list(self, items: list[tuple[Address, Any]]) -> list[JsonRecord]:
        while items and all(isinstance(item, list) for _, item in items):
            if not any(isinstance(cell, list) for cell in items[0][1]):
                return self._from_arrays(items)
            if len(items[0][0]) > limits.NESTING:
                raise limits.too_deep(self.place)
            items = [((*address, at), cell) for address, item in items for at, cell in enumerate(item)]
        return [
            JsonRecord(item, (address,))
            if isinstance(item, dict)
            else JsonRecord({"value": item}, (address,), {"value": address})
            for address, item in items
        ]

    def _from_arrays(self, items: list[tuple[Address, list[Any]]]) -> list[JsonRecord]:
        """Rows as lists, of which the first may be a header."""
        first, *rest = [[cell if isinstance(cell, str) else to_json(cell) for cell in row] for _, row in items[:200]]
        header = self.options.header
        if header is None:
            header = all(isinstance(cell, str) for cell in items[0][1]) and header_votes(first, rest) > 0 < len(rest)
            self.notes.append(
                "the first list is read as the header (--no-header overrides)"
                if header
                else "no header; columns are numbered (--header overrides)"
            )
        given = first if header else []
        names = column_names(given + [""] * (max(len(row) for _, row in items) - len(given)))
        return [_array_record(names, row, address) for address, row in items[header:]]

    def _from_columns_and_data(self, document: dict[str, Any], address: Address) -> list[JsonRecord] | None:
        """Rows as lists under `data`, with their names under `columns`, as pandas writes them."""
        columns, rows, index = (document.get(name) for name in ("columns", "data", "index"))
        if not isinstance(columns, list) or not isinstance(rows, list):
            return None
        if not all(isinstance(row, list) and len(row) == len(columns) for row in rows):
            return None
        names = column_names([str(name) for name in columns])
        records = [_array_record(names, row, (*address, "data", at)) for at, row in enumerate(rows)]
        if not isinstance(index, list) or len(index) != len(rows):
            return records
        self._note_index(index)
        return [replace(record, parts=(*record.parts, (*address, "index", at))) for at, record in enumerate(records)]

    def _by_column(self, document: dict[str, Any], address: Address) -> list[JsonRecord] | None:
        """Columns as lists of one length, or as pandas writes them: objects keyed by row number."""
        steps: dict[str, list[Any]] = {}
        for name, column in document.items():
            if isinstance(column, list):
                steps[name] = list(range(len(column)))
            elif isinstance(column, dict) and all(map(str.isdecimal, column)):
                first = next(iter(steps.values()), [])
                steps[name] = first if set(first) == column.keys() else list(column)
            else:
                return None
        if len({len(positions) for positions in steps.values()}) != 1:
            return None
        if all(_is_records([document[name][step] for step in positions]) for name, positions in steps.items()):
            return None
        self._note_index(next(iter(steps.values())))
        records = []
        for row in zip(*steps.values(), strict=True):
            places = dict(zip(document, row, strict=True))
            addresses: dict[str, Address] = {name: (*address, name, step) for name, step in places.items()}
            values = {name: document[name][step] for name, step in places.items()}
            records.append(JsonRecord(values, tuple(addresses.values()), addresses))
        return records

    def _note_index(self, index: list[Any]) -> None:
        if list(map(str, index)) != list(map(str, range(len(index)))):
            self.notes.append("its row index is not read as a column; a release keeps it in drop-in/")

    def _from_sections(self, document: dict[str, Any], address: Address, holders: list[str]) -> list[JsonRecord]:
        """The largest list of records, with any others that have the same fields, such as other splits."""
        candidates = {name: self._find(document[name], (*address, name)) for name in holders}
        largest = max(candidates, key=lambda name: len(candidates[name]))
        fields = {name: records[0].values.keys() for name, records in candidates.items()}
        alike = [name for name in holders if fields[largest] <= fields[name] or fields[name] <= fields[largest]]
        if rivals := [
            name for name in holders if name not in alike and len(candidates[name]) * 2 >= len(candidates[largest])
        ]:
            raise CurateError(
                f"{self.place}: both {largest!r} and {rivals[0]!r} hold records; choose one with --records"
            )
        self.notes += [f"the records under {name!r} were not read" for name in holders if name not in alike]
        others = {name: value for name, value in document.items() if name not in alike}
        self.preamble |= {name: value if isinstance(value, str) else to_json(value) for name, value in others.items()}
        if len(alike) == 1:
            return candidates[largest]
        names = ("split", "section") if any(map(SPLIT_NAME.fullmatch, alike)) else ("section",)
        column = _free_name(names, [(name, record.values) for name in alike for record in candidates[name]])
        return [_with_key(record, column, (*address, name)) for name in alike for record in candidates[name]]


def _array_record(names: list[str], row: list[Any], address: Address) -> JsonRecord:
    addresses: dict[str, Address] = {name: (*address, at) for at, name in enumerate(names)}
    return JsonRecord(dict(zip(names, row, strict=False)), (address,), addresses)


def _with_key(record: JsonRecord, column: str, address: Address) -> JsonRecord:
    """Add the key at the end of an address as the record's first field, unless it has one of that name."""
    addresses = record.addresses if column in record.values else {**record.addresses, column: (*address, None)}
    return replace(record, values={column: address[-1]} | record.values, addresses=addresses)


def _free_name(names: Sequence[str], keyed: Sequence[tuple[str, dict[str, Any]]]) -> str:
    """A name for the column of keys: the first under which no record holds anything but its own key."""
    candidates = chain(names, (f"{names[-1]}_{number}" for number in count(2)))
    return next(name for name in candidates if all(str(record.get(name, key)) == key for key, record in keyed))


def _by_key(document: dict[str, Any], address: Address) -> list[JsonRecord]:
    column = _free_name(("key",) if "id" in next(iter(document.values())) else ("id", "key"), list(document.items()))
    return [_with_key(JsonRecord(item, ((*address, key),)), column, (*address, key)) for key, item in document.items()]


def _children(parent: JsonRecord, inner: str) -> list[JsonRecord]:
    """The records in a parent's field, each with the parent's other fields. A childless parent stands for itself."""
    lent = {name: value for name, value in parent.values.items() if name != inner}
    return [
        JsonRecord(
            lent | child,
            ((*parent.address(inner), at),),
            {name: parent.address(name) for name in lent if name not in child},
            parent,
        )
        for at, child in enumerate(parent.values[inner])
    ] or [replace(parent, values=lent)]


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _holds_records(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict) and depth < limits.NESTING:
        return any(_holds_records(inner, depth + 1) for inner in value.values())
    return _is_records(value)


def _is_keyed(document: dict[str, Any]) -> bool:
    """True for an object whose values are records of one form, and whose keys are their ids."""
    values = list(document.values())
    return len(values) > 1 and _is_records(values) and all(value.keys() & values[0].keys() for value in values)


def _container(records: list[dict[str, Any]], depth: int = 0) -> str | None:
    """The field to descend into, where these records only hold the items, as SQuAD's articles do."""
    if not records or depth > limits.NESTING:
        return None
    lists = [name for name in records[0] if any(_is_records(record.get(name)) for record in records[:20])]
    if len(lists) != 1 or not all(r.get(lists[0]) == [] or _is_records(r.get(lists[0])) for r in records):
        return None
    if any(_ITEM_FIELD.fullmatch(name) and not name.lower().endswith("id") for name in records[0]):
        return None
    children = [child for record in records for child in record[lists[0]]]
    if records[0].keys() & children[0].keys():
        return None
    asks = any(name.lower() in ("question", "query", "claim", "input", "prompt") for name in children[0])
    return lists[0] if asks or _container(children, depth + 1) else None
