"""Verify a release of format 1, which has no `drop-in/`, and whose `data/` was written from the cells' text.

The readers have changed since, so this module reads the raw files as they were read then.
"""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from curation.release.manifest import AUDIT, Release
from curation.repair.draft import Draft
from curation.tables import LinesAsRows, ReadOptions, Table, read_table, texts
from curation.tables.base64_view import base64_frames
from curation.tables.compression import read_bytes
from curation.tables.decoding import read_text
from curation.tables.dialect import sniff_dialect
from curation.tables.plaintext import PLAIN_TEXT_NOTE
from curation.tables.table import FirstVersionOptions

# How much of a file format 1 looked at to guess its delimiter.
_SNIFFED_CHARACTERS = 256 * 1024
# The error handler "surrogateescape" turns a byte that it cannot decode into this code point plus the byte.
_SURROGATE_BASE = 0xDC00


def read_raw_table(release: Release, path: Path, file: str) -> Table:
    """Read the file at `path`, which the release calls `file`, in the encoding that the release's audit noted."""
    options = FirstVersionOptions(**release.manifest["read"])
    encoding = _guessed_encoding(release, file)
    if not encoding:
        return _read(path, options, file)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        copy.write_bytes(_decode(read_bytes(path), encoding).encode())
        return _read(copy, replace(options, encoding="utf-8"), file)


def _guessed_encoding(release: Release, file: str) -> str | None:
    tables = json.loads((release.path / AUDIT).read_bytes())["datasets"][0]["tables"]
    notes = " ".join(note for table in tables if table["file"] == file for note in table["notes"])
    match = re.search(r"not UTF-8; read as (UTF-8|\w+)", notes)
    return match[1] if match else None


def _decode(data: bytes, encoding: str) -> str:
    """Bytes that the encoding does not define are read as Windows-1252, or else as Latin-1."""
    fallback = {
        _SURROGATE_BASE + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
    }
    return data.decode(encoding, "surrogateescape").translate(fallback)


def _read(path: Path, options: ReadOptions, file: str) -> Table:
    """Format 1 took plain text for a delimited file, saw no header in JSON, and held binary values as base64."""
    table = read_table(path, options, file)
    if PLAIN_TEXT_NOTE in table.notes:
        delimiter = sniff_dialect(path, read_text(path)[:_SNIFFED_CHARACTERS], None, tabs_expected=False).delimiter
        return read_table(path, replace(options, delimiter=delimiter), file)
    if table.source and table.source.format == "json":
        return read_table(path, replace(options, header=False), file)
    if table.opaque and len(table.frame):
        return replace(table, frame=pd.concat(base64_frames(table, np.arange(1, len(table.frame) + 1))))
    return table


def differing_files(release: Release, drafts: Sequence[Draft]) -> Iterator[str]:
    """The files in `data/` that do not hold the repaired tables.

    CSV is compared byte for byte. Parquet and JSON Lines held numbers as floats, and so are compared by value.
    """
    for entry, draft in zip(release.manifest["tables"], drafts, strict=True):
        frame = draft.table().frame
        columns = {name: texts(frame[name]) for name in frame}
        if (release.path / entry["csv"]).read_bytes() != _as_csv(columns):
            yield entry["csv"]
        if not len(frame):
            continue
        for name in (entry["parquet"], entry["jsonl"]):
            stored = read_table(release.path / name, LinesAsRows()).frame
            if len(stored) != len(frame) or not _has_values(stored, columns):
                yield name


def _as_csv(columns: Mapping[str, Sequence[str | None]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def _has_values(stored: pd.DataFrame, columns: Mapping[str, Sequence[str | None]]) -> bool:
    return all(name in stored and all(map(_same_value, cells, texts(stored[name]))) for name, cells in columns.items())


def _same_value(expected: str | None, stored: str | None) -> bool:
    return (expected or None) == (stored or None) or _parsed(expected) == _parsed(stored)


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "null", parse_constant=str)
    except ValueError:
        return text
