"""Read records from the simple layouts of JSON, and remember where each of their values stands in the document."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any

from curation.text.language import word_count

Address = tuple[str | int | None, ...]
"""The keys and positions that lead to a value. A final None means the last key itself, and not its value."""
FieldPath = tuple[str, ...]
"""A field of a record, or a field of an object in it."""
EVERY_KEY = "*"
TURNS_COLUMN = "messages"
"""The column for a conversation that stands by itself, as a bare list of turns."""
_FIELDS_OF_TURN = ({"role", "content"}, {"from", "value"})
_SPEAKER_BEFORE_TEXT = re.compile(r"\s*([^\W\d][\w ]{0,19})[:：](?!//)")
_DIALOGUES_COMPARED, _MIN_SHARE_OF_TWO_SPEAKERS = 100, 0.9  # chosen by judgement
_MAX_SHARE_OF_ONE_LENGTH, _MIN_WORDS_OF_TURN = 0.95, 3  # chosen by judgement
# With fewer keys, an object is taken for one record. Both were chosen by judgement.
_MIN_VALUES_BY_ID = 10
_MIN_VALUES_BY_NAME = 100


class ValuesInARow(list[Any]):
    """The values of a file that has several with no brackets around them, as JSON Lines have. Each is one record."""


@dataclass(frozen=True, slots=True)
class JsonRecord:
    """A record, and where it stands in its document."""

    values: dict[str, Any]
    parts: tuple[Address, ...]
    """The pieces of the document that belong to this record alone. Most records are one object."""
    addresses: Mapping[str, Address] = field(default_factory=dict)
    """The address of each field that lies outside the record's own object, such as its key."""
    parent: "JsonRecord | None" = None
    """The record that this one is nested in and inherits fields from, as a question does from its paragraph."""

    def address(self, name: str) -> Address:
        return self.addresses.get(name) or (*self.parts[0], name)

    def with_ancestors(self) -> list["JsonRecord"]:
        """This record, its parent, that one's parent, and so on."""
        return [self, *self.parent.with_ancestors()] if self.parent else [self]


def is_list_of_objects(value: Any) -> bool:
    """False for an empty list."""
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def is_list_of_turns(value: Any) -> bool:
    return is_list_of_objects(value) and any(fields <= turn.keys() for turn in value for fields in _FIELDS_OF_TURN)


def are_texts_of_dialogues(items: list[Any], any_lengths: bool = False) -> bool:
    """True for lists whose texts begin with one of two speakers: "Doctor: …" and "Patient: …".

    If all have two texts, those may as well be cells, as "Premise: …" and "Hypothesis: …" are. Without speakers, the
    texts must be sentences, and the lists too varied in length to be the rows of a table, unless `any_lengths` is set.
    """
    lists = items[:_DIALOGUES_COMPARED]
    if not all(isinstance(turns, list) and all(isinstance(turn, str) for turn in turns) for turns in lists):
        return False
    lengths = Counter(map(len, lists))
    do_lengths_vary = len(lengths) > 2 and max(lengths.values()) <= _MAX_SHARE_OF_ONE_LENGTH * len(lists)
    if (any_lengths or do_lengths_vary) and _hold_sentences(lists):
        return True
    speakers = [match and match[1] for turns in lists for match in map(_SPEAKER_BEFORE_TEXT.match, turns)]
    of_two_speakers = sum(turns for _, turns in Counter(filter(None, speakers)).most_common(2))
    has_several_turns = len(lengths) > 1 or max(lengths, default=0) > 2
    return (any_lengths or has_several_turns) and of_two_speakers >= _MIN_SHARE_OF_TWO_SPEAKERS * len(speakers) > 0


def _hold_sentences(lists: list[list[str]]) -> bool:
    """True if the first texts of most lists have several words, and the last too. A row may have a label there."""
    ends = [(turns[0], turns[-1]) for turns in lists if turns]
    return 2 * sum(min(map(word_count, texts)) >= _MIN_WORDS_OF_TURN for texts in ends) > len(lists)


def value_at(record: Any, path: Sequence[str]) -> Any:
    """The value that these keys lead to, or None if one of them is missing."""
    for name in path:
        record = record.get(name) if isinstance(record, dict) else None
    return record


def item_record(item: Any, address: Address, column: str = "value") -> JsonRecord:
    """The record for an item of a list. An item that is no object becomes its only field, in `column`."""
    if isinstance(item, dict):
        return JsonRecord(item, (address,))
    return JsonRecord({column: item}, (address,), {column: address})


def dialogues_by_split(document: dict[str, list[Any]], address: Address) -> list[JsonRecord]:
    """The records of `{"train": [["Hi", "Hello"], …], "test": […]}`, with the columns `split` and `TURNS_COLUMN`."""
    return [
        with_key_column(item_record(turns, (*address, split, position), TURNS_COLUMN), "split", (*address, split))
        for split, dialogues in document.items()
        for position, turns in enumerate(dialogues)
    ]


def array_record(names: list[str], row: list[Any], address: Address) -> JsonRecord:
    """The record for a row that is written as a list."""
    addresses: dict[str, Address] = {name: (*address, position) for position, name in enumerate(names)}
    return JsonRecord(dict(zip(names, row, strict=False)), (address,), addresses)


def row_keys_by_column(document: dict[str, Any]) -> dict[str, list[Any]] | None:
    """For a table stored by column, each column's positions or keys in the order of the rows. Otherwise None.

    Columns are lists, `{"a": [1, 2]}`, or objects keyed by row number as pandas writes them, `{"a": {"0": 1}}`.
    """
    row_keys: dict[str, list[Any]] = {}
    for name, column in document.items():
        if isinstance(column, list):
            row_keys[name] = list(range(len(column)))
        elif isinstance(column, dict) and all(map(str.isdecimal, column)):
            first_keys = next(iter(row_keys.values()), [])
            row_keys[name] = first_keys if set(first_keys) == column.keys() else list(column)
        else:
            return None
    if len({len(keys) for keys in row_keys.values()}) != 1:
        return None
    # Lists of objects are separate lists of records, such as splits, that happen to have one length.
    if all(is_list_of_objects([document[name][key] for key in keys]) for name, keys in row_keys.items()):
        return None
    return row_keys


def records_by_column(document: dict[str, Any], row_keys: dict[str, list[Any]], address: Address) -> list[JsonRecord]:
    """The records of a table stored by column. `row_keys` is from `row_keys_by_column`."""
    records = []
    for row in zip(*row_keys.values(), strict=True):
        keys = dict(zip(document, row, strict=True))
        addresses: dict[str, Address] = {name: (*address, name, key) for name, key in keys.items()}
        values = {name: document[name][key] for name, key in keys.items()}
        records.append(JsonRecord(values, tuple(addresses.values()), addresses))
    return records


def is_keyed_by_id(document: Any) -> bool:
    """True for an object of records that have fields in common: `{"q1": {"text": …}, "q2": {"text": …}}`."""
    if not isinstance(document, dict):
        return False
    items = list(document.values())
    return len(items) > 1 and is_list_of_objects(items) and all(item.keys() & items[0].keys() for item in items)


def records_by_id(document: dict[str, Any], address: Address) -> list[JsonRecord]:
    """The records of an object that is keyed by id. The keys become the column `id`, or `key` if that is taken."""
    names = ("key",) if "id" in next(iter(document.values())) else ("id", "key")
    column = key_column_name(names, list(document.items()))
    return [
        with_key_column(JsonRecord(item, ((*address, key),)), column, (*address, key)) for key, item in document.items()
    ]


def is_values_by_id(document: dict[str, Any]) -> bool:
    """True for an object that maps many ids to one value each, as a file of answers does: `{"101": "yes", …}`."""
    are_ids = all(any(map(str.isdigit, key)) for key in document)
    has_many_keys = len(document) >= (_MIN_VALUES_BY_ID if are_ids else _MIN_VALUES_BY_NAME)
    return has_many_keys and not any(isinstance(value, dict) for value in document.values())


def values_by_id(document: dict[str, Any], address: Address) -> list[JsonRecord]:
    """The records of such an object, with the columns `id` and `value`."""
    return [
        with_key_column(item_record(value, (*address, key)), "id", (*address, key)) for key, value in document.items()
    ]


def key_column_name(preferred: Sequence[str], keys_and_records: Sequence[tuple[str, dict[str, Any]]]) -> str:
    """A name for the column of keys that is unused, or already holds the keys. Numbered names follow `preferred`."""
    names = chain(preferred, (f"{preferred[-1]}_{number}" for number in count(2)))
    return next(name for name in names if all(str(record.get(name, key)) == key for key, record in keys_and_records))


def with_key_column(record: JsonRecord, column: str, address: Address) -> JsonRecord:
    """Make the last key of an address the record's first field, unless the record has a field of that name."""
    addresses = record.addresses if column in record.values else {**record.addresses, column: (*address, None)}
    return replace(record, values={column: address[-1]} | record.values, addresses=addresses)


def child_records(parent: JsonRecord, path: FieldPath) -> list[JsonRecord]:
    """The records in one list of a parent, each with the parent's other fields. An empty list gives the parent.

    Where both have a field, such as `id`, the parent's is called `parent_id`.
    """
    inherited = _without(parent.values, path[:-1] if path[-1] == EVERY_KEY else path)
    children = []
    for steps, child in objects_at(parent.values, path).items():
        address = (*parent.address(path[0]), *steps[1:])
        names = {name: _inherited_name(name, inherited, child) for name in inherited}
        values = {names[name]: value for name, value in inherited.items()} | child
        addresses = {names[name]: parent.address(name) for name in inherited}
        children.append(JsonRecord(values, (address,), addresses, parent))
    return children or [replace(parent, values=inherited)]


def objects_at(record: dict[str, Any], path: FieldPath) -> dict[Address, Any]:
    """The items of one list of a record, by their address in it. A lone value may stand in place of the list.

    If the path ends in `EVERY_KEY`, they are the values of an object.
    """
    if path[-1] == EVERY_KEY and len(path) > 1 and isinstance(members := value_at(record, path[:-1]), dict):
        return {(*path[:-1], key): item for key, item in members.items()}
    value = value_at(record, path) or []
    return (
        {(*path, position): item for position, item in enumerate(value)} if isinstance(value, list) else {path: value}
    )


def _without(values: dict[str, Any], path: FieldPath) -> dict[str, Any]:
    name, inner_path = path[0], path[1:]
    if not inner_path:
        return {other: value for other, value in values.items() if other != name}
    return values | {name: _without(values[name], inner_path)} if isinstance(values.get(name), dict) else values


def _inherited_name(name: str, inherited: dict[str, Any], child: dict[str, Any]) -> str:
    if name not in child:
        return name
    while name in child or name in inherited:
        name = f"parent_{name}"
    return name
