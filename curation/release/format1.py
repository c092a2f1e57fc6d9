"""Replay the ledger of a release of format 1, which has no `drop-in/` and was written from the text view."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from curation.release.manifest import Release
from curation.repair.draft import Draft
from curation.tables import ReadOptions, Table, read_table, texts
from curation.tables.base64_view import base64_frames
from curation.tables.compression import read_bytes
from curation.tables.decoding import read_text
from curation.tables.dialect import sniff
from curation.tables.plaintext import PLAIN_TEXT_NOTE


def read_as_then(release: Release, path: Path, file: str) -> Table:
    """Read a raw file as format 1 did: in the encoding that its audit noted, with no plain text, and with base64."""
    options = ReadOptions(**release.manifest["read"])
    audited = json.loads((release.path / "audit.json").read_bytes())["datasets"][0]["tables"]
    notes = " ".join(note for table in audited if table["file"] == file for note in table["notes"])
    if guessed := re.search(r"not UTF-8; read as (UTF-8|\w+)", notes):
        # Bytes that the encoding does not define were read as Windows-1252, or else as Latin-1.
        stray = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, path.name)
            copy.write_bytes(read_bytes(path).decode(guessed[1], "surrogateescape").translate(stray).encode())
            return _read(copy, replace(options, encoding="utf-8"), file)
    return _read(path, options, file)


def _read(path: Path, options: ReadOptions, file: str) -> Table:
    table = read_table(path, options, file)
    if PLAIN_TEXT_NOTE in table.notes:
        delimiter = sniff(path, read_text(path)[: 256 << 10], None, tabs_expected=False).delimiter
        return read_table(path, replace(options, delimiter=delimiter), file)
    if table.source and table.source.format == "json":
        return read_table(path, replace(options, header=False), file)
    if table.opaque and len(table.frame):
        return replace(table, frame=pd.concat(base64_frames(table, np.arange(1, len(table.frame) + 1))))
    return table


def replay_problems(release: Release, drafts: Sequence[Draft]) -> Iterator[str]:
    """The CSV file is the text view, byte for byte. The others held numbers as floats, and are compared by value."""
    for entry, draft in zip(release.manifest["tables"], drafts, strict=True):
        frame = draft.table().frame
        columns = [texts(frame[name]) for name in frame]
        expected = io.StringIO(newline="")
        csv.writer(expected).writerows([list(frame), *zip(*columns, strict=True)])
        wrong = [entry["csv"]] * ((release.path / entry["csv"]).read_bytes() != expected.getvalue().encode())
        for name in (entry["parquet"], entry["jsonl"]) if len(frame) else ():
            stored = read_table(release.path / name).frame
            if len(stored) != len(frame) or not all(
                column in stored and all(map(_same_value, cells, texts(stored[column])))
                for column, cells in zip(frame, columns, strict=True)
            ):
                wrong.append(name)
        yield from (f"{name}: is not what the ledger makes of the raw data" for name in wrong)


def _same_value(one: str | None, other: str | None) -> bool:
    return (one or None) == (other or None) or _parsed(one) == _parsed(other)


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "null", parse_constant=str)
    except ValueError:
        return text
