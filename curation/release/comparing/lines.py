"""Compare two files line by line. Lines that the ledger does not touch must be equal, whatever they hold."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from curation.release.comparing.expected import CopyMismatch
from curation.tables.patching import Place

CheckRecord = Callable[[list[Place], list[str], Iterator[str]], int]
"""Checks one changed record. It takes the record's places, its raw lines, and the rest of the copy from there on.

It returns the number of lines that the record has in the copy.
"""


def compare_lines(raw: list[str], copy: list[str], places: Sequence[Place], check_record: CheckRecord) -> None:
    raw_position = copy_position = 0
    in_order = sorted(places, key=lambda place: place.lines)
    for _, group in groupby(in_order, lambda place: (place.lines, place.row)):
        record_places = list(group)
        start, stop = record_places[0].lines
        # A last line without a line end gets one if a row is restored after it.
        _compare_untouched(raw, range(raw_position, start), copy, copy_position, may_gain_line_end=True)
        copy_position += len(range(raw_position, start))
        rest_of_copy = (copy[position] for position in range(copy_position, len(copy)))
        copy_position += check_record(record_places, raw[start:stop], rest_of_copy)
        raw_position = stop
    last_lines = range(raw_position, len(raw))
    _compare_untouched(raw, last_lines, copy, copy_position, may_gain_line_end=False)
    copy_position += len(last_lines)
    if copy_position != len(copy):
        raise CopyMismatch(f"line {copy_position + 1} is not in the raw file, and has no ledger entry")


def _compare_untouched(
    raw: list[str], raw_positions: range, copy: list[str], copy_start: int, may_gain_line_end: bool
) -> None:
    for copy_position, raw_position in enumerate(raw_positions, copy_start):
        line = copy[copy_position] if copy_position < len(copy) else None
        if line == raw[raw_position]:
            continue
        if not (may_gain_line_end and line and raw[raw_position] in (line.rstrip("\r\n"), line.removesuffix("\n"))):
            raise CopyMismatch(f"line {raw_position + 1} of the raw file is changed or gone, with no ledger entry")
