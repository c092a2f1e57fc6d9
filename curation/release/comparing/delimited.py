"""Compare two CSV, TSV or plain text files.

Our reader's guess at the quoting is not used. A changed record passes if any common way of quoting explains it.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product, tee

from curation.release.comparing.expected import CopyMismatch, ExpectedChanges
from curation.release.comparing.lines import compare_lines
from curation.tables.patching import Place

_QUOTING_STYLES = list(product(['"', "'"], [None, "\\"], [False, True]))
"""Each has a quotation mark, an escape character, and whether blanks after a delimiter are skipped."""


def compare_delimited(
    raw: str, copy: str, delimiter: str, places: Sequence[Place], expected: ExpectedChanges, as_first_version: bool
) -> None:
    """`delimiter` is empty for plain text. There only LF ends a line if most do, except `as_first_version` read it."""
    needs_line_feed = not (delimiter or as_first_version) and raw.count("\n") > len(re.findall(r"\r(?![\r\n]|$)", raw))
    raw_lines, copy_lines = (
        io.StringIO(text, newline="\n" if needs_line_feed else "").readlines() for text in (raw, copy)
    )
    compare_lines(raw_lines, copy_lines, places, _DelimitedRecordCheck(delimiter, expected).check)


@dataclass(frozen=True)
class _DelimitedRecordCheck:
    delimiter: str
    expected: ExpectedChanges

    def check(self, places: list[Place], raw_lines: list[str], rest_of_copy: Iterator[str]) -> int:
        """See `CheckRecord`."""
        if places[0].operation == "insert":
            return self._check_inserted(places[0], rest_of_copy)
        raw_readings = (fields for fields, lines in self._readings(iter(raw_lines)) if lines == len(raw_lines))
        if places[0].operation == "set":
            return self._check_edited(places, raw_readings, rest_of_copy)
        self._check_dropped(places[0], raw_readings)
        return 0

    def _check_inserted(self, place: Place, rest_of_copy: Iterator[str]) -> int:
        cells = _sorted_nonblank(self.expected.row_texts(place))
        for fields, line_count in self._readings(rest_of_copy):
            if _sorted_nonblank(fields) == cells:
                return line_count
        raise CopyMismatch(f"the row restored after line {place.lines[0]} of the raw file is not the ledger's")

    def _check_dropped(self, place: Place, raw_readings: Iterator[list[str]]) -> None:
        cells = _sorted_nonblank(self.expected.row_texts(place))
        for fields in raw_readings:
            # The ledger has a malformed record as one text.
            if cells in (_sorted_nonblank(fields), _sorted_nonblank([self.delimiter.join(fields)])):
                return
        raise CopyMismatch(f"line {place.lines[0] + 1} of the raw file is not the row that the ledger drops")

    def _check_edited(self, places: list[Place], raw_readings: Iterator[list[str]], rest_of_copy: Iterator[str]) -> int:
        for raw_fields in raw_readings:
            edited_fields = self._with_edits(raw_fields, places)
            if not edited_fields:
                continue
            rest_of_copy, lines = tee(rest_of_copy)
            for fields, line_count in self._readings(lines):
                if fields == edited_fields:
                    return line_count
        raise CopyMismatch(f"line {places[0].lines[0] + 1} of the raw file is not edited as the ledger says")

    def _with_edits(self, fields: list[str], places: Sequence[Place]) -> list[str] | None:
        """The fields with the ledger's new values, or None if they do not hold its old ones."""
        for place in places:
            start, stop = place.path  # a cell spans several fields if it has a delimiter that is not quoted
            texts = self.expected.cell_texts(place)
            fields = fields + [""] * (stop - len(fields))
            # Blanks after a closing quotation mark are part of the field to `csv`, but not to our reader.
            if self.delimiter.join(fields[start:stop]).rstrip(" ") != (texts.raw or "").rstrip(" "):
                return None
            fields[start:stop] = [texts.released or ""]
        return fields

    def _readings(self, lines: Iterator[str]) -> Iterator[tuple[list[str], int]]:
        """Yield the first record's fields and its number of lines, under each way of quoting and then under none."""
        if self.delimiter:
            for quote, escape, skips_blanks in _QUOTING_STYLES:
                lines, attempt = tee(lines)
                reader = csv.reader(
                    attempt, delimiter=self.delimiter, quotechar=quote, escapechar=escape, skipinitialspace=skips_blanks
                )
                with suppress(csv.Error, StopIteration):
                    yield next(reader) or [""], reader.line_num
        line = next(lines, None)
        if line is not None:
            text = line.rstrip("\r\n")
            fields = text.split(self.delimiter) if self.delimiter else [text]
            yield fields, 1


def _sorted_nonblank(fields: Sequence[str]) -> list[str]:
    return sorted(field.strip() for field in fields if field.strip())
