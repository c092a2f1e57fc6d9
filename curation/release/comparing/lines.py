"""Compare two files of lines. Lines that no entry touches must be equal, whatever they hold."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, islice, product, tee

from curation.release.comparing.expected import Expected, Mismatch
from curation.release.comparing.json_values import ValueComparison, ordinary, parse
from curation.tables.patching import Place

CheckRecord = Callable[[list[Place], list[str], Iterator[str]], int]
"""Checks one record's changes against its raw lines and the copy's next lines. Returns how many of those it took."""


def _walk(old: list[str], new: list[str], places: Sequence[Place], check: CheckRecord) -> None:
    here = there = 0
    records = groupby(sorted(places, key=lambda place: place.lines), lambda place: (place.lines, place.row))
    for (first, stop), changes in [
        *((lines, list(changes)) for (lines, _), changes in records),
        ((len(old), len(old)), []),
    ]:
        for number in range(here, first):
            # A last line without an end gets one if a row is restored after it.
            line = new[there] if there < len(new) else None
            if line != old[number] and not (changes and line and line.rstrip("\r\n") == old[number]):
                raise Mismatch(f"line {number + 1} of the raw file is changed or gone, with no ledger entry")
            there += 1
        if changes:
            there += check(changes, old[first:stop], map(new.__getitem__, range(there, len(new))))
        here = stop
    if there != len(new):
        raise Mismatch(f"line {there + 1} is not in the raw file, and has no ledger entry")


def compare_json_lines(old: str, new: str, places: Sequence[Place], expected: Expected) -> None:
    def check(changes: list[Place], raw: list[str], following: Iterator[str]) -> int:
        if changes[0].operation == "drop":
            if expected.row_texts(changes[0]) != [raw[0].strip().lstrip("\ufeff")]:
                expected.check_row(changes, ordinary(parse(raw[0])))
            return 0
        record = parse(next(following, ""))
        if changes[0].operation == "insert":
            expected.check_row(changes, ordinary(record))
        else:
            ValueComparison(changes, expected).compare(parse(raw[0]), record, ())
        return 1

    end = "\n" if "\n" in old or "\r" not in old else "\r"
    before, after = (re.findall(f"[^{end}]*{end}|[^{end}]+", text) for text in (old, new))
    _walk(before, after, places, check)


def compare_delimited(old: str, new: str, delimiter: str, places: Sequence[Place], expected: Expected) -> None:
    before, after = (io.StringIO(text, newline="").readlines() for text in (old, new))
    _walk(before, after, places, partial(_check_delimited, delimiter, expected))


def _readings(delimiter: str, lines: Iterator[str]) -> Iterator[tuple[list[str], int]]:
    """The first record's fields and its number of lines, under each usual way of quoting and under none."""
    for quote, escape, padded in product("\"'", (None, "\\"), (False, True)) if delimiter else ():
        lines, copy = tee(lines)
        reader = csv.reader(copy, delimiter=delimiter, quotechar=quote, escapechar=escape, skipinitialspace=padded)
        with suppress(csv.Error, StopIteration):
            yield next(reader) or [""], reader.line_num
    for line in islice(lines, 1):
        text = line.rstrip("\r\n")
        yield text.split(delimiter) if delimiter else [text], 1


def _check_delimited(
    delimiter: str, expected: Expected, changes: list[Place], raw: list[str], following: Iterator[str]
) -> int:
    place = changes[0]
    olds = (fields for fields, lines in _readings(delimiter, iter(raw)) if lines == len(raw))
    if place.operation == "set":
        for wanted in filter(None, (_edited(fields, delimiter, changes, expected) for fields in olds)):
            following, lines = tee(following)
            if taken := next((taken for fields, taken in _readings(delimiter, lines) if fields == wanted), 0):
                return taken
        raise Mismatch(f"line {place.lines[0] + 1} of the raw file is not edited as the ledger says")
    cells = _filled(expected.row_texts(place))
    if place.operation == "drop":
        if any(cells in (_filled(fields), _filled([delimiter.join(fields)])) for fields in olds):
            return 0
        raise Mismatch(f"line {place.lines[0] + 1} of the raw file is not the row that the ledger drops")
    if taken := next((taken for fields, taken in _readings(delimiter, following) if _filled(fields) == cells), 0):
        return taken
    raise Mismatch(f"the row restored after line {place.lines[0]} of the raw file is not the ledger's")


def _filled(fields: Sequence[str]) -> list[str]:
    return sorted(filter(None, map(str.strip, fields)))


def _edited(fields: list[str], delimiter: str, places: Sequence[Place], expected: Expected) -> list[str] | None:
    """The fields with the ledger's new values, or None if they do not hold its old ones."""
    for place in places:
        (start, stop), (old, new) = place.path, expected.edit(place)
        fields = fields + [""] * (stop - len(fields))
        # Blanks after a closing quotation mark are part of the field to `csv`, and not to the audit.
        if delimiter.join(fields[start:stop]).rstrip(" ") != (old or "").rstrip(" "):
            return None
        fields[start:stop] = [new or ""]
    return fields
