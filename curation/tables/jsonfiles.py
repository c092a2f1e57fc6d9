"""Read JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from curation.errors import CurateError
from curation.hints import Hinted
from curation.tables import limits
from curation.tables.json_layouts import TURNS_COLUMN, ValuesInARow, is_list_of_turns
from curation.tables.json_nesting import (
    RECORDS_SEARCHED,
    have_nested_records,
    lists_questions,
    without_nested_records_note,
)
from curation.tables.json_records import RecordFinder
from curation.tables.records import from_records
from curation.tables.table import COMPRESSION_SUFFIX, Malformed, ReadOptions, Table, column_names
from curation.tables.values import exact_float, exact_int

_WHITE_SPACE = re.compile(r"\s*")
_NOT_AN_OBJECT = "the record is not a JSON object"
_JSON_LINES_SUFFIX = re.compile(rf"\.(jsonl|ndjson){COMPRESSION_SUFFIX}$", re.IGNORECASE)

# These were chosen by judgement.
_MAX_NOTES_ON_KEYS = 5
_HEAD_BYTES = 4 * limits.CELL_BYTES
_HEAD_LINES = 20


def member_names(keys: Sequence[str]) -> Sequence[str]:
    """The names of an object's members. A repeated key gets a number, where `json` would keep only its last value."""
    return keys if len(set(keys)) == len(keys) else column_names(keys)


class JsonParser:
    """Parses the JSON of one file. With `exact`, numbers keep the way in which they were written."""

    def __init__(self, place: str, exact: bool = False) -> None:
        self.place = place
        self._repeated_keys: dict[str, None] = {}
        numbers: dict[str, Any] = {"parse_float": exact_float, "parse_int": exact_int} if exact else {}
        self._decoder = json.JSONDecoder(object_pairs_hook=self._object, strict=False, **numbers)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"The key {key!r} occurs twice in one object. Its later value is read as {key + '_2'!r}."
            for key in list(self._repeated_keys)[:_MAX_NOTES_ON_KEYS]
        )

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) == len(pairs):
            return members
        keys, values = zip(*pairs, strict=True)
        names = member_names(keys)
        self._repeated_keys |= {key: None for key, name in zip(keys, names, strict=True) if name != key.strip()}
        return dict(zip(names, values, strict=True))

    def record(self, line: str, number: int) -> dict[str, Any] | str:
        """Return the object on a line of JSON Lines, or the reason why there is none.

        A line that is a bare list of a conversation's turns counts as an object with that one field.
        """
        try:
            value = self._decoder.decode(line)
        except RecursionError:
            raise limits.too_deep(f"{self.place}, line {number}") from None
        except ValueError as error:
            cause, character = getattr(error, "msg", error), getattr(error, "colno", 1)
            return f"the record is not valid JSON: {cause} (character {character})"
        if isinstance(value, dict):
            return value
        return {TURNS_COLUMN: value} if is_list_of_turns(value) else _NOT_AN_OBJECT

    def document(self, text: str) -> Any:
        """Return the file's value. Several values in a row, perhaps pretty-printed, count as a list."""
        values, position = ValuesInARow(), skip_white_space(text, 0)
        try:
            while position < len(text):
                value, end = self._decoder.raw_decode(text, position)
                values.append(value)
                position = skip_white_space(text, end)
        except RecursionError:
            raise limits.too_deep(self.place) from None
        except json.JSONDecodeError as error:
            raise CurateError(
                f"{self.place}, line {error.lineno}, character {error.colno}: this is not valid JSON ({error.msg})."
            ) from None
        except ValueError as error:
            raise CurateError(f"{self.place} is not valid JSON ({error}).") from None
        return values[0] if len(values) == 1 else values


def skip_white_space(text: str, position: int) -> int:
    """The position of the next character that is not white space."""
    white_space = _WHITE_SPACE.match(text, position)
    return white_space.end() if white_space else position


def split_lines(text: str) -> list[str]:
    """The lines of JSON Lines, with their ends. CR ends a line only in a file that has no LF."""
    return re.findall(r"[^\n]*\n|[^\n]+" if "\n" in text else r"[^\r]*\r|[^\r]+", text)


def line_content(line: str) -> str:
    """The JSON on a line. It is empty if the line holds no record."""
    return line.strip().lstrip("\ufeff")


def is_json_lines(place: str, data: bytes) -> bool:
    """Tell JSON Lines from a JSON document by the first two lines, and by the file's name if they leave it open."""
    head = data[:_HEAD_BYTES].lstrip()
    line_end = b"\n" if b"\n" in head else b"\r"
    lines = list(filter(None, map(bytes.strip, head.split(line_end, _HEAD_LINES))))
    has_suffix = bool(_JSON_LINES_SUFFIX.search(place))
    if len(lines) < 2:
        return has_suffix and not head.startswith(b"[")
    first, second = lines[:2]
    opens_document = first in (b"[", b"{") or (first.startswith(b"[{") and not first.endswith(b"]"))
    if opens_document:
        return False
    parsed = JsonParser(place).record(first.decode(errors="replace"), 1)
    if isinstance(parsed, dict) or parsed == _NOT_AN_OBJECT:
        return True
    # The first line is no whole value. It may be a broken record, if the second looks like a record.
    return has_suffix or (first.startswith(b'{"') and second.startswith(b'{"') and second.endswith(b"}"))


def _byte_lines(data: bytes) -> Iterator[bytes]:
    return io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n"))


def has_passages_as_lines(place: str, data: bytes, options: ReadOptions) -> bool:
    """True if the first of these JSON Lines each hold a passage with its questions, so that a line is not a row.

    That holds too if they have the nested records that the options name.
    """
    if options.lines_are_rows:
        return False
    parser = JsonParser(place)
    lines = islice(filter(None, (line_content(line.decode()) for line in _byte_lines(data))), RECORDS_SEARCHED)
    parsed = (parser.record(line, number) for number, line in enumerate(lines, 1))
    records = [record for record in parsed if isinstance(record, dict)]
    keys, *inner_paths = options.keys_to_records
    if inner_paths and not keys:
        return have_nested_records(records, inner_paths[0])
    return len(records) > 1 and lists_questions([record for record in records if list(record) != ["header"]])


def with_note_on_records(lines: Table, options: ReadOptions) -> Table:
    """If the options say where the records are, note why each line is a row all the same."""
    keys, *inner_paths = options.keys_to_records
    if keys:
        note = "Each line is one row. To make rows of a list in each line, write [] before its key."
        return lines.with_notes(Hinted(note, "records"))
    return lines.with_notes(without_nested_records_note(inner_paths[0], lines.records())) if inner_paths else lines


def read_lines(place: str, data: bytes) -> Table:
    """Read JSON Lines in UTF-8. A line that holds no object gets a row of nulls, and is listed as malformed."""
    parser = JsonParser(place)
    malformed: list[Malformed] = []

    def records() -> Iterator[dict[str, Any]]:
        row = 0
        for number, line in enumerate(_byte_lines(data), 1):
            content = line_content(line.decode())
            if not content:
                continue
            row += 1
            record_or_cause = parser.record(content, number)
            if isinstance(record_or_cause, dict):
                yield record_or_cause
            else:
                malformed.append(Malformed(row, number, record_or_cause, content))
                yield {}

    table = from_records(place, records())
    return replace(table, malformed=tuple(malformed), notes=parser.notes)


def are_lists(lines: Table) -> bool:
    """True if each line that `read_lines` was given is a list, such as a row's cells or a dialogue's bare turns."""
    return 0 < sum(map(_is_list, lines.malformed)) == len(lines.frame)


def _is_list(line: Malformed) -> bool:
    return line.cause == _NOT_AN_OBJECT and line.text.startswith("[")


def require_an_object(place: str, lines: Table) -> None:
    """Refuse JSON Lines of which none is an object. Among lists, the error names the first line that is no list."""
    if lines.malformed and len(lines.malformed) == len(lines.frame):
        first = min(lines.malformed, key=_is_list)
        raise CurateError(f"{place}, line {first.line}: {first.cause}")


def read_document(place: str, text: str, options: ReadOptions) -> Table:
    """Read a JSON document, wherever in it the records are."""
    parser, finder = JsonParser(place), RecordFinder(place, options)
    records = finder.records(parser.document(text)) if text.strip() else []
    table = from_records(place, (record.values for record in records))
    return replace(table, preamble=finder.preamble, notes=(*parser.notes, *finder.notes))
