"""Find the records in a JSON document, however they are laid out and however deep they stand."""

from dataclasses import dataclass, field, replace
from typing import Any

from curation.errors import CurateError
from curation.hints import Hinted
from curation.tables import json_layouts as layouts
from curation.tables import limits
from curation.tables.filenames import SPLIT_NAME
from curation.tables.header import SAMPLE_ROWS, has_common_name, header_votes
from curation.tables.json_layouts import Address, JsonRecord, is_keyed_by_id, is_list_of_objects, is_list_of_turns
from curation.tables.json_nesting import (
    ITEM_FIELD,
    RECORDS_SEARCHED,
    field_with_items_in_version_1,
    have_nested_records,
    lists_questions,
    path_to_items,
    without_nested_records_note,
)
from curation.tables.layout import NO_HEADER_NOTE
from curation.tables.table import ReadOptions, column_names
from curation.tables.values import to_json

_HEADER_NOTE = Hinted("The first list is read as the header.", "no_header", remedy="If it is a record, say so.")

# All were chosen by judgement.
_RIVAL_SHARE = 0.5  # another list with this share of the largest one's records could as well be the data
_MIN_ROWS_AS_LISTS = 20
_MIN_IDS_PER_ENTRY = 10


@dataclass
class RecordFinder:
    """Finds the records of one document. It also collects notes, and what the document holds besides its records."""

    place: str
    options: ReadOptions
    preamble: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def records(self, document: Any) -> list[JsonRecord]:
        if not self.options.records:
            return self._detected(document)
        if isinstance(document, dict) and self.options.records in document:  # a key may itself end in brackets
            return self._records_under(document, (self.options.records,))
        keys, *inner_paths = self.options.keys_to_records
        if keys:
            records = self._records_under(document, keys)
        elif isinstance(document, dict) and inner_paths and inner_paths[0][0] in document:
            records = [JsonRecord(document, ((),))]
        else:
            records = self._find(document, ())
        for path in inner_paths:
            if not have_nested_records([record.values for record in records], path):
                self.notes.append(without_nested_records_note(path, (record.values for record in records)))
                break
            records = [child for parent in records for child in layouts.child_records(parent, path)]
        return records

    def _detected(self, document: Any) -> list[JsonRecord]:
        records = self._find(document, ())
        find_items = field_with_items_in_version_1 if self.options.as_first_version else path_to_items
        if not self.options.as_first_version and _starts_with_header(records):
            self.preamble["header"] = to_json(records.pop(0).values["header"])
        while path := find_items([record.values for record in records]):
            records = [child for parent in records for child in layouts.child_records(parent, path)]
        return records

    def _records_under(self, document: Any, keys: tuple[str, ...]) -> list[JsonRecord]:
        dotted_keys = ".".join(keys)
        for key in keys:
            if not isinstance(document, dict) or key not in document:
                cause = f"the path {dotted_keys!r} that was given for the records fails, since there is no key {key!r}"
                remedy = "Give the keys that lead to them, such as data.items, or data[].items if data is a list."
                raise CurateError(Hinted(f"{self.place}: {cause}. {remedy}", "records"))
            document = document[key]
        self.notes.append(f"Only the records under {dotted_keys!r} were read.")
        return self._find(document, keys)

    def _find(self, value: Any, address: Address) -> list[JsonRecord]:
        if len(address) > limits.NESTING:
            raise limits.too_deep(self.place)
        if isinstance(value, list):
            items = [((*address, position), item) for position, item in enumerate(value)]
            return self._from_list(items, is_each_a_record=isinstance(value, layouts.ValuesInARow))
        if not isinstance(value, dict):
            raise CurateError(f"{self.place} holds a single JSON value, not records.")
        if _has_columns_and_data(value):
            return self._from_columns_and_data(value, address)
        if _holds_splits_of_dialogues(value) and not self.options.as_first_version:
            return layouts.dialogues_by_split(value, address)
        # Splits that happen to have one length are no columns, and neither are the short lists of many ids.
        has_no_columns = _holds_only_splits(value) or _holds_short_lists_by_id(value)
        if (self.options.as_first_version or not has_no_columns) and (row_keys := layouts.row_keys_by_column(value)):
            self._note_index(next(iter(row_keys.values())))
            return layouts.records_by_column(value, row_keys, address)
        return self._from_object(value, address)

    def _from_object(self, document: dict[str, Any], address: Address) -> list[JsonRecord]:
        """The object is a wrapper around records, or holds records by id, or is itself the only record."""
        sections = [name for name, value in document.items() if _holds_list_of_objects(value)]
        if not sections and not self.options.as_first_version:
            sections = [name for name, value in document.items() if _is_list_of_rows(value)]
        if sections and not self.options.as_first_version:
            unread = (name for name, value in document.items() if name not in sections and _is_split(name, value))
            self.notes += [f"The records under {name!r} were not read." for name in unread]
        if len(sections) > 1 and is_keyed_by_id(document) and not any(map(SPLIT_NAME.fullmatch, sections)):
            return layouts.records_by_id(document, address)
        if sections:
            return self._from_sections(document, address, sections)
        wraps_empty_list = [] in document.values() and not any(map(ITEM_FIELD.fullmatch, document))
        if wraps_empty_list:
            return []
        keyed_sections = [name for name, value in document.items() if is_keyed_by_id(value)]
        if len(keyed_sections) == 1:
            return self._from_sections(document, address, keyed_sections)
        if is_keyed_by_id(document):
            return layouts.records_by_id(document, address)
        if layouts.is_values_by_id(document) and not self.options.as_first_version:
            return layouts.values_by_id(document, address)
        if self.options.as_first_version or any(map(ITEM_FIELD.fullmatch, document)):
            return [JsonRecord(document, (address,))]
        by_id = [name for name, value in document.items() if isinstance(value, dict) and layouts.is_values_by_id(value)]
        if len(by_id) == 1:
            return self._from_sections(document, address, by_id)
        return [JsonRecord(document, (address,))]

    def _from_list(self, items: list[tuple[Address, Any]], is_each_a_record: bool) -> list[JsonRecord]:
        """Lists of lists are flattened until the items are rows, conversations, objects or single values."""
        values = [item for _, item in items]
        any_lengths = self.options.beside_dialogues and not _begins_with_names(values)
        are_bare_turns = layouts.are_texts_of_dialogues(values, any_lengths)
        if (are_bare_turns or _is_list_of_conversations(values)) and not self.options.as_first_version:
            return [layouts.item_record(item, address, layouts.TURNS_COLUMN) for address, item in items]
        while items and all(isinstance(item, list) for _, item in items):
            first_address, first_item = items[0]
            are_lists = [isinstance(cell, list) for cell in first_item]
            # A list that has single values beside its lists is a row, of which some cells are lists.
            are_rows = not all(are_lists) or is_each_a_record or _are_rows_of_lists(items)
            if not any(are_lists) or (are_rows and not self.options.as_first_version):
                return self._from_arrays(items)
            if len(first_address) > limits.NESTING:
                raise limits.too_deep(self.place)
            items = [((*address, position), cell) for address, item in items for position, cell in enumerate(item)]
        return [layouts.item_record(item, address) for address, item in items]

    def _from_arrays(self, items: list[tuple[Address, list[Any]]]) -> list[JsonRecord]:
        """Rows as lists, of which the first may be a header."""
        rows = [row for _, row in items]
        first, *rest = [list(map(_as_text, row)) for row in rows[:SAMPLE_ROWS]]
        has_header = self.options.header
        if has_header is None:
            is_all_text = all(isinstance(cell, str) for cell in rows[0])
            has_header = is_all_text and bool(rest) and header_votes(first, rest) > 0
            note = _HEADER_NOTE if has_header else NO_HEADER_NOTE
            if note not in self.notes:
                self.notes.append(note)
        header, body = (first, items[1:]) if has_header else ([], items)
        names = column_names(header + [""] * (max(map(len, rows)) - len(header)))
        return [layouts.array_record(names, row, address) for address, row in body]

    def _from_columns_and_data(self, document: dict[str, Any], address: Address) -> list[JsonRecord]:
        names, index = column_names([str(name) for name in document["columns"]]), document.get("index")
        records = [
            layouts.array_record(names, row, (*address, "data", position))
            for position, row in enumerate(document["data"])
        ]
        if not isinstance(index, list) or len(index) != len(records):
            return records
        self._note_index(index)
        return [
            replace(record, parts=(*record.parts, (*address, "index", position)))
            for position, record in enumerate(records)
        ]

    def _note_index(self, index: list[Any]) -> None:
        if list(map(str, index)) != list(map(str, range(len(index)))):
            self.notes.append("Its row index is not read as a column. A release keeps it in drop-in/.")

    def _from_sections(self, document: dict[str, Any], address: Address, names: list[str]) -> list[JsonRecord]:
        """Read the records under several keys as one table, with a column that says which key each is from."""
        sections = self._sections_to_read({name: self._find(document[name], (*address, name)) for name in names})
        self.preamble |= {name: _as_text(value) for name, value in document.items() if name not in sections}
        if len(sections) == 1:
            return next(iter(sections.values()))
        records = [(name, record) for name, section in sections.items() for record in section]
        preferred = ("split", "section") if any(map(SPLIT_NAME.fullmatch, sections)) else ("section",)
        column = layouts.key_column_name(preferred, [(name, record.values) for name, record in records])
        return [layouts.with_key_column(record, column, (*address, name)) for name, record in records]

    def _sections_to_read(self, sections: dict[str, list[JsonRecord]]) -> dict[str, list[JsonRecord]]:
        """The largest section, and those whose fields are among its fields or include them, such as other splits."""
        largest = max(sections, key=lambda name: len(sections[name]))
        fields = {name: records[0].values.keys() for name, records in sections.items()}
        chosen = {}
        for name, records in sections.items():
            if fields[largest] <= fields[name] or fields[name] <= fields[largest]:
                chosen[name] = records
            elif len(records) >= _RIVAL_SHARE * len(sections[largest]):
                cause = f"both {largest!r} and {name!r} hold records"
                raise CurateError(Hinted(f"{self.place}: {cause}. Say which of them to read.", "records"))
            else:
                self.notes.append(f"The records under {name!r} were not read.")
        return chosen


def _starts_with_header(records: list[JsonRecord]) -> bool:
    """True if passages with questions follow a record that only describes the file, as in MRQA."""
    values = [record.values for record in records[:RECORDS_SEARCHED]]
    return len(values) > 1 and list(values[0]) == ["header"] and lists_questions(values[1:])


def _begins_with_names(rows: list[Any]) -> bool:
    """True if the first item is a header such as `["question", "answer"]`."""
    return bool(rows) and isinstance(rows[0], list) and has_common_name(list(map(_as_text, rows[0])))


def _are_rows_of_lists(items: list[tuple[Address, list[Any]]]) -> bool:
    """True for many lists of one length whose own lists vary in length, as `[tokens, tags]` do. Rows would not."""
    lengths = {len(item) for _, item in items}
    inner_lengths = {len(cell) for _, item in items for cell in item if isinstance(cell, list)}
    return len(lengths) == 1 and len(items) > max(lengths) and len(inner_lengths) > 2


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def _has_columns_and_data(document: dict[str, Any]) -> bool:
    """True for rows as lists under `data`, with their names under `columns`, as pandas writes them."""
    columns, rows = document.get("columns"), document.get("data")
    if not isinstance(columns, list) or not isinstance(rows, list):
        return False
    return all(isinstance(row, list) and len(row) == len(columns) for row in rows)


def _is_split(name: str, value: Any) -> bool:
    return bool(SPLIT_NAME.fullmatch(name)) and isinstance(value, list) and bool(value)


def _holds_only_splits(document: dict[str, Any]) -> bool:
    """True if every key names a split, and holds rows as lists."""
    return all(map(SPLIT_NAME.fullmatch, document)) and all(map(_is_list_of_rows, document.values()))


def _holds_splits_of_dialogues(document: dict[str, Any]) -> bool:
    """True if every key names a split, and one has bare dialogues. Those of the others may all have two turns."""
    are_splits = all(SPLIT_NAME.fullmatch(name) and isinstance(value, list) for name, value in document.items())
    return are_splits and any(map(layouts.are_texts_of_dialogues, document.values()))


def _holds_short_lists_by_id(document: dict[str, Any]) -> bool:
    """True for an object such as `{"q1": ["Paris"], "q2": ["Rome"], …}`, with far more ids than entries in a list."""
    lengths = (len(value) if isinstance(value, list) else 0 for value in document.values())
    are_short_lists = all(0 < _MIN_IDS_PER_ENTRY * length <= len(document) for length in lengths)
    return are_short_lists and layouts.is_values_by_id(document)


def _is_list_of_conversations(value: Any) -> bool:
    return isinstance(value, list) and 2 * sum(map(is_list_of_turns, value)) > len(value)


def _is_list_of_rows(value: Any) -> bool:
    """True for conversations, and for many lists of one length that hold single values, some of them text."""
    if _is_list_of_conversations(value):
        return True
    is_long_list = isinstance(value, list) and len(value) >= _MIN_ROWS_AS_LISTS
    if not is_long_list or not all(isinstance(row, list) for row in value):
        return False
    kinds = {type(cell) for row in value for cell in row}
    return len(set(map(len, value))) == 1 and str in kinds and not kinds & {list, dict}


def _holds_list_of_objects(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict) and depth < limits.NESTING:
        return any(_holds_list_of_objects(inner, depth + 1) for inner in value.values())
    return is_list_of_objects(value)
