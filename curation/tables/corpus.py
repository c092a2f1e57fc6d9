"""Stream the texts of a corpus of any size, a few megabytes at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from curation.errors import CurateError
from curation.tables.compression import is_compressed, opened, read_head
from curation.tables.decoding import read_text
from curation.tables.filenames import is_table
from curation.tables.folders import locate
from curation.tables.reading import format_of, read_tables
from curation.tables.table import COMPRESSION_SUFFIX

_BATCH_BYTES = 4 << 20
_READ_WHOLE = 16 << 20
_PLAIN = re.compile(rf"(?!readme|licen[cs]e)[^.].*\.(txt|md|text){COMPRESSION_SUFFIX}", re.IGNORECASE)
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\[ntr"]')
Batch = list[tuple[int, str]]
"""Texts, each with the number of its record, or of its line in a plain or large text file."""


def corpus_files(corpus: str) -> list[Path]:
    path = Path(corpus)
    if corpus.startswith("hf:"):
        return list(dict.fromkeys(path for location in locate(corpus) for path in location.files))
    if not path.is_dir():
        return [path]
    found = sorted(
        file for file in path.rglob("*") if file.is_file() and (is_table(file) or _PLAIN.fullmatch(file.name))
    )
    if not found:
        raise CurateError(f"{corpus}: holds no table and no text file")
    return found


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _lines(path: Path, is_json: bool) -> Iterator[tuple[int, str]]:
    with opened(path) as stream:
        number = 1
        while raw := stream.readline(_BATCH_BYTES):
            line = raw.decode(errors="replace")
            found = [line]
            if is_json:
                try:
                    found = list(_strings(json.loads(line)))
                except (ValueError, RecursionError):
                    found = [_ESCAPE.sub(lambda escape: json.loads(f'"{escape.group()}"'), line)]
            yield from ((number, text) for text in found)
            number += raw.endswith(b"\n")


def _parquet(path: Path) -> Iterator[tuple[int, str]]:
    import pyarrow.parquet as pq

    try:
        batches = pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20).iter_batches(256)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
            yield from ((number, text) for text in _strings(record))
    except pa.ArrowException as error:
        raise CurateError(f"{path}: not a readable Parquet file: {error}") from error


def _texts(path: Path) -> Iterator[tuple[int, str]]:
    head = read_head(path)
    kind = format_of(path, head)
    small = path.stat().st_size * (8 if is_compressed(path) else 1) <= _READ_WHOLE
    if kind == "parquet":
        return _parquet(path)
    if kind in ("xlsx", "arrow") or (small and is_table(path)):
        try:
            records = (own for table in read_tables(path) for own in enumerate(table.records(), 1))
            return ((number, text) for number, record in records for text in _strings(record))
        except CurateError:
            # A text file whose separator is unclear can still be searched line by line.
            if kind != "delimited":
                raise
    if b"\0" in head:  # UTF-16 or UTF-32
        if not small:
            raise CurateError(f"{path}: a corpus this large must be in UTF-8")
        return enumerate(read_text(path).split("\n"), 1)
    return _lines(path, kind == "json")


def batches(path: Path) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for entry in _texts(path):
        batch.append(entry)
        size += len(entry[1]) + 50
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
