"""Tell whether records are a benchmark's items, or only group them, as SQuAD's articles and paragraphs do."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from curation.hints import Hinted
from curation.tables import limits
from curation.tables.json_layouts import FieldPath, is_list_of_objects, objects_at, value_at
from curation.wording import listing

Record = dict[str, Any]

_QUESTION_FIELDS = ("question", "query", "claim", "input", "prompt")
ITEM_FIELD = re.compile(rf"q?id|.*_id|label|answer|target|{'|'.join(_QUESTION_FIELDS)}", re.IGNORECASE)
"""An object with such a field is a benchmark's item, and not a wrapper around items."""
_QUESTION_FIELD = re.compile(rf"{'|'.join(_QUESTION_FIELDS)}|(question|query)[_ ]?text", re.IGNORECASE)
_LIST_OF_QUESTIONS = re.compile(r"qas?|qa[_ ]?(pairs|list)|questions", re.IGNORECASE)
_CONVERSATION = re.compile(r"conversations?|dialog(ue)?|turns|messages")
_PASSAGE_FIELD = re.compile(r"passage|context|paragraph|story|article|document|text", re.IGNORECASE)
_ANSWER_FIELD = re.compile(r"answer|response|label|option|choice", re.IGNORECASE)
_OWN_ANSWER = re.compile(r"(.*_)?(summary|label|class|sentiment|verdict|output|translation)", re.IGNORECASE)

# These were chosen by judgement.
RECORDS_SEARCHED = 20
_MIN_SHARE_WITH_FIELD = 0.8  # a list that fewer records have is an optional field, and does not make them groups
_MIN_SHARE_OF_LISTS = 0.5  # of the values of that field; the others may be lone objects


def path_to_items(records: Sequence[Record], depth: int = 0) -> FieldPath:
    """If these records only group the items, the keys of the list that leads to the items. Otherwise ()."""
    sample = records[:RECORDS_SEARCHED]
    # A few groups may lack the list: a paragraph without questions, or what is left of an article without paragraphs.
    typical = next(filter(_paths_to_lists, sample), None)
    if typical is None or depth > limits.NESTING or _has_field_of_an_item(typical):
        return ()
    path = _path_to_only_list(sample, typical)
    lists = _lists_at(records, path) if path else []
    children = _objects_in(lists)
    if not children or not _share_only_ids(typical, children[0]) or _are_turns(path[-1], children, len(lists)):
        return ()
    return path if _is_question(children[0]) or path_to_items(children, depth + 1) else ()


def have_nested_records(records: Sequence[Record], path: FieldPath) -> bool:
    """True if some records have objects at a path that the user gave, and none has anything else there."""
    return bool(_objects_in([list(objects_at(record, path).values()) for record in records]))


def without_nested_records_note(path: FieldPath, records: Iterable[Record]) -> str:
    """Why the records are not divided at a path, and where they could be."""
    note = f"Each record is one row, since not all of them list objects under {'.'.join(path)!r}."
    sample = islice(records, RECORDS_SEARCHED)
    others = list(dict.fromkeys(".".join(one) for record in sample for one in _paths_to_lists(record) if one != path))
    return Hinted(note + (f" Some do under {listing(list(map(repr, others)))}." if others else ""), "records")


def _path_to_only_list(sample: Sequence[Record], typical: Record) -> FieldPath:
    """The keys of the one list of objects that may hold the items. It is () if there are several, or none."""
    paths = {path for record in sample for path in _paths_to_lists(record) if path[0] in typical}
    paths = {path for path in paths if path[:-1] not in paths}  # a lone object may stand where others have a list
    # Beside a list that is named as the questions, the others are their context, unless they hold their answers.
    if not any(_ANSWER_FIELD.search(path[-1]) for path in paths):
        paths = {path for path in paths if _LIST_OF_QUESTIONS.fullmatch(path[-1])} or paths
    return paths.pop() if len(paths) == 1 else ()


def _lists_at(records: Sequence[Record], path: FieldPath) -> list[Any]:
    """The records' lists at a path. The result is empty if too few records have one there."""
    values = [value for record in records if (value := value_at(record, path)) is not None]
    is_usual = len(values) >= _MIN_SHARE_WITH_FIELD * len(records)
    are_lists = sum(isinstance(value, list) for value in values) >= _MIN_SHARE_OF_LISTS * len(values)
    if not (is_usual and are_lists):
        return []
    # Converters from XML write a list of one object as that object.
    return [[value] if isinstance(value, dict) else value for value in values]


def _share_only_ids(parent: Record, child: Record) -> bool:
    return all(name.lower().endswith(("id", "idx")) for name in parent.keys() & child.keys())


def _are_turns(field: str, children: Sequence[Record], parent_count: int) -> bool:
    """True if a field holds conversations in pairs of "input" and "output". An "input" is then no item of its own."""
    are_exchanges = {"input", "output"} <= children[0].keys() and "instruction" not in children[0]
    return are_exchanges and bool(_CONVERSATION.fullmatch(field)) and len(children) > parent_count


def field_with_items_in_version_1(records: Sequence[Record], depth: int = 0) -> FieldPath:
    """What `path_to_items` was for version 1 of our formats: every group has the list, and shares no field with it."""
    if not records or depth > limits.NESTING or _has_field_of_an_item(records[0]):
        return ()
    sample = records[:RECORDS_SEARCHED]
    names = tuple(name for name in records[0] if any(is_list_of_objects(record.get(name)) for record in sample))
    children = _objects_in([record.get(names[0]) for record in records]) if len(names) == 1 else []
    if not children or records[0].keys() & children[0].keys():
        return ()
    are_items = any(name.lower() in _QUESTION_FIELDS for name in children[0])
    return names if are_items or field_with_items_in_version_1(children, depth + 1) else ()


def lists_questions(records: Sequence[Record]) -> bool:
    """True if the records are passages with a list that is named as their questions, as in MRQA and ReCoRD.

    If the passage has a label or a summary and the questions have no answers, the passage is the item.
    """
    path = path_to_items(records)
    if not (path and _LIST_OF_QUESTIONS.fullmatch(path[-1])):
        return False
    questions = (question for record in records for question in value_at(record, path) or ())
    are_answered = any(_ANSWER_FIELD.search(name) for question in questions for name in question)
    return are_answered or not any(_OWN_ANSWER.fullmatch(name) for record in records for name in record)


def _paths_to_lists(record: Record) -> list[FieldPath]:
    """Where a record has lists of objects. Without one of its own, its questions may stand in the passage's object."""
    direct: list[FieldPath] = [(name,) for name, value in record.items() if is_list_of_objects(value)]
    return direct or [
        (name, inner_name)
        for name, value in record.items()
        if isinstance(value, dict) and any(map(_PASSAGE_FIELD.fullmatch, (name, *value)))
        for inner_name, inner in value.items()
        if _LIST_OF_QUESTIONS.fullmatch(inner_name) and is_list_of_objects(inner)
    ]


def _objects_in(lists: Sequence[Any]) -> list[Record]:
    """The objects in all these lists, or none if anything else is among them."""
    if not all(children == [] or is_list_of_objects(children) for children in lists):
        return []
    return [child for children in lists for child in children]


def _has_field_of_an_item(record: Record) -> bool:
    """A group may have an id, but a question or an answer makes it an item."""
    return any(ITEM_FIELD.fullmatch(name) and not name.lower().endswith("id") for name in record)


def _is_question(record: Record) -> bool:
    return any(map(_QUESTION_FIELD.fullmatch, record))
