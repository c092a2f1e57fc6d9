"""A JSON or JSON Lines file has a bare `NaN` or `Infinity`, which JSON does not allow.

Python writes and reads these words without complaint, so the author seldom notices. Strict parsers, such as those of
JavaScript, Go and Rust, refuse the file. The rule also looks inside lists and objects. The text "NaN" in quotation
marks is valid, and so is a NaN in Parquet or in a DataFrame.

Example: `{"id": 6, "difficulty": NaN}`.

Fix: none. Write `null` in the source. In Python, `json.dump(…, allow_nan=False)` refuses such values.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from curation.checks import Cells, Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Sheet
from curation.tables.compression import opened
from curation.tables.decoding import decode
from curation.tables.json_layouts import value_at
from curation.tables.originals import line_records, source_records
from curation.tables.slices import Slice, slices_of
from curation.tables.table import SourceFile, Table
from curation.wording import count, listing

_BARE_WORD = re.compile(rb"(?:NaN|Infinity)\s*(?:[,\]}]|\Z)")
_CHUNK_BYTES = 1 << 22
_OVERLAP_BYTES = len("Infinity")

_Place = tuple[int, str, str]
"""The row, the column and the word of a cell that has a bare word."""


def _is_json(sheet: Sheet) -> bool:
    return sheet.sample.source is not None and sheet.sample.source.format in ("json", "jsonl")


_JSON_FILE = Need("no table is read from a JSON file", lambda dataset, _: any(map(_is_json, dataset.sheets)))


@rule("invalid-json", "row", category="structure", needs=(_JSON_FILE,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in filter(_is_json, dataset.sheets):
        assert sheet.sample.source
        yield Covered(sheet.file)
        if _may_have_bare_words(sheet.sample.source) and (places := _bare_words(sheet, sheet.sample.source)):
            yield _finding(sheet, places)


def _may_have_bare_words(source: SourceFile) -> bool:
    """Search the file's bytes, which is far quicker than parsing it again. This also finds the words inside a text."""
    with opened(source.checked_path()) as stream:
        window = b""
        while chunk := stream.read(_CHUNK_BYTES):
            # Without its zero bytes, ASCII text in UTF-16 reads as it does in UTF-8.
            window = window[-_OVERLAP_BYTES:] + chunk.replace(b"\0", b"")
            if (b"NaN" in window or b"Infinity" in window) and _BARE_WORD.search(window):
                return True
    return False


def _bare_words(sheet: Sheet, source: SourceFile) -> list[_Place]:
    """The table shows NaN as null, so the file is read again, slice by slice."""
    # That the first slice is ASCII says nothing about the others.
    options = replace(source.options, encoding=None) if source.options.encoding == "ascii" else source.options
    (slices,) = slices_of(source.checked_path(), options)
    places, rows_before = [], 0
    for rows, in_slice in sheet.engine.run(partial(_bare_words_in_slice, sheet.sample.rows(0, 0)), slices):
        places += [(rows_before + row, name, word) for row, name, word in in_slice]
        rows_before += rows
    return places


def _bare_words_in_slice(table: Table, file_slice: Slice) -> tuple[int, list[_Place]]:
    """The number of rows in the slice, and its bare words. `table` describes the columns, and needs no rows."""
    if file_slice.kind == "whole":
        records = source_records(table)
    else:
        text = decode(file_slice.path, file_slice.read_bytes(), file_slice.options.encoding)
        records = line_records(file_slice.path, text)
    paths = {name: table.field_path(name) for name in table.frame}
    values = ((row, name, value_at(one, path)) for row, one in enumerate(records, 1) for name, path in paths.items())
    return len(records), [(row, name, word) for row, name, value in values if (word := _first_bare_word(value))]


def _first_bare_word(value: Any) -> str | None:
    if isinstance(value, dict | list):
        return next(filter(None, map(_first_bare_word, value.values() if isinstance(value, dict) else value)), None)
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity"
    return None


def _finding(sheet: Sheet, places: list[_Place]) -> Finding:
    rows, columns, words = zip(*places, strict=True)
    distinct_words = sorted(set(words))
    return Finding(
        "warning",
        f"The file is not valid JSON, since it has a bare {' or '.join(distinct_words)} in {count(len(rows), 'cell')}",
        Cells.at(sheet.file, rows, columns),
        evidence={"words": distinct_words},
        detail=f"Look in {listing(sorted(set(columns)))}. Python reads such a file, but strict parsers refuse it.",
        advice="Write null in these places, in the source.",
    )
