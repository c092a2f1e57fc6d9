"""Read JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.json_records import RecordFinder
from curation.tables.records import from_records
from curation.tables.table import COMPRESSION_SUFFIX, Malformed, ReadOptions, Table, column_names
from curation.tables.values import exact_float, exact_int

_BLANKS = re.compile(r"\s*")
_NOT_AN_OBJECT = "the record is not a JSON object"


def member_names(keys: Sequence[str]) -> Sequence[str]:
    """The names of an object's members. A repeated key gets a number, where `json` would keep only its last value."""
    return keys if len(set(keys)) == len(keys) else column_names(keys)


class JsonParser:
    """Parses the JSON of one file. With `exact`, numbers keep the way in which they were written."""

    def __init__(self, place: str, exact: bool = False) -> None:
        self.place = place
        self.repeated_keys: dict[str, None] = {}
        numbers: dict[str, Any] = {"parse_float": exact_float, "parse_int": exact_int} if exact else {}
        self._decoder = json.JSONDecoder(object_pairs_hook=self._object, strict=False, **numbers)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"the key {key!r} occurs twice in one object; its later value is read as {key + '_2'!r}"
            for key in list(self.repeated_keys)[:5]
        )

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) == len(pairs):
            return found
        keys, values = zip(*pairs, strict=True)
        names = member_names(keys)
        self.repeated_keys |= {key: None for key, name in zip(keys, names, strict=True) if name != key.strip()}
        return dict(zip(names, values, strict=True))

    def record(self, line: str, number: int) -> dict[str, Any] | str:
        """Return the object on a line of JSON Lines, or the reason why there is none."""
        try:
            value = self._decoder.decode(line)
        except RecursionError:
            raise limits.too_deep(f"{self.place}, line {number}") from None
        except ValueError as error:
            return f"not valid JSON: {getattr(error, 'msg', error)} (character {getattr(error, 'colno', 1)})"
        return value if isinstance(value, dict) else _NOT_AN_OBJECT

    def document(self, text: str) -> Any:
        """Return the file's value. Several objects in a row, pretty-printed, count as a list."""
        values, at = [], 0
        try:
            while (at := skip_blanks(text, at)) < len(text):
                value, at = self._decoder.raw_decode(text, at)
                values.append(value)
        except RecursionError:
            raise limits.too_deep(self.place) from None
        except json.JSONDecodeError as error:
            raise CurateError(
                f"{self.place}, line {error.lineno}, character {error.colno}: not valid JSON: {error.msg}"
            ) from None
        except ValueError as error:
            raise CurateError(f"{self.place}: not valid JSON: {error}") from None
        return values[0] if len(values) == 1 else values


def skip_blanks(text: str, at: int) -> int:
    blanks = _BLANKS.match(text, at)
    return blanks.end() if blanks else at


def split_lines(text: str) -> list[str]:
    """The lines of JSON Lines, with their ends. CR ends a line only in a file that has no LF."""
    return re.findall(r"[^\n]*\n|[^\n]+" if "\n" in text else r"[^\r]*\r|[^\r]+", text)


def line_content(line: str) -> str:
    """The JSON on a line. It is empty if the line holds no record."""
    return line.strip().lstrip("\ufeff")


def is_lines(place: str, data: bytes) -> bool:
    """JSON Lines has a whole value on one of its first two lines, and more after it."""
    head = data[: 4 * limits.CELL_BYTES].lstrip()
    lines = [line.strip() for line in head.split(b"\n" if b"\n" in head else b"\r", 20)]
    lines = [line for line in lines if line]
    named = bool(re.search(rf"\.(jsonl|ndjson){COMPRESSION_SUFFIX}$", place, re.IGNORECASE))
    if len(lines) < 2:
        return named and not head.startswith(b"[")
    if lines[0] in (b"[", b"{") or (lines[0].startswith(b"[{") and not lines[0].endswith(b"]")):
        return False
    first = JsonParser(place).record(lines[0].decode(errors="replace"), 1)
    if isinstance(first, dict) or first == _NOT_AN_OBJECT:
        return True
    return named or (lines[0].startswith(b'{"') and lines[1].startswith(b'{"') and lines[1].endswith(b"}"))


def read_lines(place: str, data: bytes) -> Table:
    parser = JsonParser(place)
    malformed: list[Malformed] = []

    def records() -> Iterator[dict[str, Any]]:
        row = 0
        for number, raw in enumerate(io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n")), 1):
            if not (line := line_content(raw.decode())):
                continue
            row += 1
            record = parser.record(line, number)
            if isinstance(record, str):
                malformed.append(Malformed(row, number, record, line))
            yield {} if isinstance(record, str) else record

    table = from_records(place, records())
    return replace(table, malformed=tuple(malformed), notes=parser.notes)


def read_json_lines(place: str, data: bytes) -> Table:
    """Read a whole file of JSON Lines, which is refused if not one line is a record."""
    table = read_lines(place, data)
    if table.malformed and len(table.malformed) == len(table.frame):
        raise CurateError(f"{place}, line {table.malformed[0].line}: {table.malformed[0].cause}")
    return table


def read_document(place: str, text: str, options: ReadOptions) -> Table:
    parser, finder = JsonParser(place), RecordFinder(place, options)
    records = finder.records(parser.document(text)) if text.strip() else []
    table = from_records(place, (record.values for record in records))
    return replace(table, preamble=finder.preamble, notes=(*parser.notes, *finder.notes))
