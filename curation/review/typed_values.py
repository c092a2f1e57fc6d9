"""Read a curator's text as a value of the type that its cell has in the source."""

from collections.abc import Collection
from datetime import date
from typing import Any

from curation.errors import CurateError
from curation.repair.cell_places import values_like
from curation.repair.edited_table import EditedTable
from curation.spec.model import Column
from curation.tables.values import date_like, from_text_or_json, json_line
from curation.text.choices import parse_list
from curation.wording import excerpt, listing

_TEXT, _NUMBER, _BOOLEAN, _LIST, _OBJECT = "text", "a number", "true or false", "a JSON list", "a JSON object"
_KINDS_BY_FIRST_CHARACTER = {"[": _LIST, "{": _OBJECT, "t": _BOOLEAN, "f": _BOOLEAN}
_UNLABELLED = -1  # what `datasets` stores in a ClassLabel for a row without a label


def typed_text(table: EditedTable, row: int, column: str, place: str, text: str | None) -> str | None:
    """The text to store for a cell, or for a place in it. Raises a `CurateError` if it is of another type.

    One text among numbers or lists would otherwise make text of the whole column in a release.
    """
    if text is None:
        return None
    raw = table.draft.raw
    if place:
        return _at_place(table, row, column, place, text)
    if first_date := table.raw_rows.first_dates.get(raw.field_path(column)[0]):
        return _iso_date(text, first_date)
    if column not in table.raw_rows.json_starts:
        return text
    if class_names := raw.class_names.get(raw.field_path(column)[0]):
        return _class_number(class_names, text)
    kinds = {_KINDS_BY_FIRST_CHARACTER.get(first, _NUMBER) for first in table.raw_rows.json_starts[column]}
    spec = table.sheet.spec
    is_declared_text = not spec.inferred and spec.columns.get(column, Column()).type == "string"
    return text if is_declared_text and _NUMBER in kinds else _of_kind(kinds, text)


def _at_place(table: EditedTable, row: int, column: str, place: str, text: str) -> str:
    """Text may take the place of a number if any row has text there, as in choices such as 1, 2 and "neither"."""
    try:
        return _of_kind({_kind(value) for value in values_like(table.draft.value(row, column), place)}, text)
    except CurateError:
        if _kind(from_text_or_json(text)) == _TEXT and table.raw_rows.has_text_like(column, place):
            return text
        raise


def _iso_date(text: str, example: date) -> str:
    """Only ISO 8601 is taken, since `05/06/2021` can mean two days."""
    try:
        return date_like(text, example).isoformat()
    except ValueError as error:
        raise CurateError(f"it must be a date such as {example.isoformat()}, and {excerpt(text)!r} is not.") from error


def _of_kind(kinds: Collection[str], text: str) -> str:
    """The text as JSON, if it is one of these kinds of value. Python's spellings, such as `True`, are understood."""
    if not kinds or _TEXT in kinds:
        return text
    is_boolean = text.lower() in ("true", "false")
    for spelling in (text.lower() if is_boolean else text, json_line(parse_list(text))):
        if _kind(from_text_or_json(spelling)) in kinds:
            return spelling
    raise CurateError(f"it must be {' or '.join(sorted(kinds))}, as in the source, and {excerpt(text)!r} is not.")


def _kind(value: Any) -> str:
    kinds = {str: _TEXT, bool: _BOOLEAN, list: _LIST, dict: _OBJECT, type(None): "null"}
    return kinds.get(type(value), _NUMBER)


def _class_number(names: tuple[str, ...], text: str) -> str:
    """A class is given by its number or its name. If classes are called 1 to 5, digits are a number and no name."""
    numbers = range(_UNLABELLED, len(names))
    if _kind(from_text_or_json(text)) == _NUMBER and float(text) in numbers:
        return str(int(float(text)))
    are_names_ambiguous = not set(map(str, numbers)).isdisjoint(names)
    if text in names and not (are_names_ambiguous and text.isdigit()):
        return str(names.index(text))
    classes = listing([f"{position} ({name})" for position, name in enumerate(names)], 12)
    by_number = "the number of " if are_names_ambiguous else ""
    raise CurateError(f"it must be {by_number}one of the classes {classes}, and {excerpt(text)!r} is not.")
