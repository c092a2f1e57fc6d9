"""Check that a file in `drop-in/` differs from its source in exactly the ledger's places.

Nothing here uses curate's readers, so that a mistake in one of them cannot hide itself. The raw file and the copy are
opened with `csv`, `json`, pyarrow or openpyxl, and compared side by side. The writer reports the place of each change.
There the raw file must hold the ledger's old value and the copy its new value, and everywhere else they must be equal.
"""

import filecmp
from collections.abc import Sequence
from pathlib import Path

from curation.release.comparing.columnar import compare_columnar
from curation.release.comparing.delimited import compare_delimited
from curation.release.comparing.expected import CopyMismatch, ExpectedChanges
from curation.release.comparing.json_values import compare_json, compare_json_lines
from curation.release.comparing.workbook import compare_workbooks
from curation.tables.compression import read_bytes
from curation.tables.patching import Place
from curation.tables.table import COLUMNAR_FORMATS, SourceFile

__all__ = ["ExpectedChanges", "first_mismatch"]


def first_mismatch(
    source: SourceFile, copy: Path, delimiter: str, places: Sequence[Place], expected: ExpectedChanges
) -> str:
    """Say how the copy differs from its source plus the ledger. Return "" if it does not."""
    try:
        expected.check_places(places)
        _compare(source, copy, delimiter, places, expected)
    except CopyMismatch as mismatch:
        return str(mismatch)
    except ValueError as error:
        return f"cannot be read as the raw file is: {error}"
    return ""


def _compare(
    source: SourceFile, copy: Path, delimiter: str, places: Sequence[Place], expected: ExpectedChanges
) -> None:
    if not places:
        if not filecmp.cmp(source.path, copy, shallow=False):
            raise CopyMismatch("it has no edits, but is not the raw file")
    elif source.format in COLUMNAR_FORMATS:
        compare_columnar(source.path, copy, places, expected)
    elif source.format == "xlsx":
        compare_workbooks(read_bytes(source.path), read_bytes(copy), places, expected)
    else:
        raw_text = _read_text(source.path, source.options.encoding)
        copy_text = _read_text(copy, source.options.encoding)
        if source.format == "delimited":
            compare_delimited(raw_text, copy_text, delimiter, places, expected, source.options.as_first_version)
        elif source.format == "jsonl":
            compare_json_lines(raw_text, copy_text, places, expected)
        else:
            compare_json(raw_text, copy_text, places, expected)


def _read_text(path: Path, encoding: str | None) -> str:
    # An edit may add other characters to a file that was all ASCII. They are written as UTF-8.
    if encoding is None or encoding == "ascii":
        encoding = "utf-8"
    return read_bytes(path).decode(encoding).lstrip("\ufeff")
