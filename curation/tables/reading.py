"""Read any supported file. The content decides the format; the name only breaks ties."""

import re
from dataclasses import replace
from pathlib import Path

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.columnar import read_columnar
from curation.tables.compression import read_bytes, read_head
from curation.tables.decoding import as_utf8, detect_encoding, encoding_notes
from curation.tables.delimited import read_delimited
from curation.tables.filenames import shown_name
from curation.tables.jsonfiles import is_lines, read_document, read_json_lines
from curation.tables.records import with_fields
from curation.tables.table import COMPRESSION_SUFFIX, Format, ReadOptions, SourceFile, Table, stamp_of
from curation.tables.workbook import read_workbook

_LFS_POINTER = re.compile(rb"version https://(git-lfs|hawser)\.github\.com/spec/v\d+\r?\n")
_TAR_MARKS = (b"ustar\x0000", b"ustar  \x00")


def format_of(path: Path, head: bytes) -> Format:
    """The format by a file's first bytes and its name. JSON Lines is "json" here, and plain text "delimited"."""
    if _LFS_POINTER.match(head):
        raise CurateError(f"{path}: is a Git LFS pointer, not the data itself; run `git lfs pull` to download it")
    if head[257:265] in _TAR_MARKS:
        raise CurateError(f"{path}: is a tar archive; unpack it, and name the folder")
    name = re.sub(f"{COMPRESSION_SUFFIX}$", "", path.name.lower())
    if head.startswith(b"PAR1") or name.endswith(".parquet"):
        return "parquet"
    if head.startswith(b"ARROW1") or name.endswith((".arrow", ".feather")):
        return "arrow"
    if head.startswith(b"PK\x03\x04") or name.endswith(".xlsx"):
        return "xlsx"
    if name.endswith((".json", ".jsonl", ".ndjson")) or re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:', head):
        return "json"
    return "delimited"


def read_tables(path: Path | str, options: ReadOptions | None = None, file: str | None = None) -> list[Table]:
    """Read a file's tables: one for each sheet of a workbook, and otherwise one. Findings will call it `file`."""
    path, options = Path(path), options or ReadOptions()
    if not path.is_file():
        raise CurateError(f"{path}: {'is a folder, not a file' if path.is_dir() else 'no such file or folder'}")
    file, stamp = file or shown_name(path.name), stamp_of(path)
    source = SourceFile(path, format_of(path, read_head(path)), options, stamp)
    if source.format == "xlsx":
        tables = _sheets(source, file)
    elif source.format in ("parquet", "arrow"):
        tables = [replace(read_columnar(path, source.format), file=file, source=source)]
    else:
        tables = [replace(_text_table(source), file=file)]
    for table in tables:
        limits.check_cells(path, table.frame)
    return [replace(with_fields(table), path=path) for table in tables]


def read_table(path: Path | str, options: ReadOptions | None = None, file: str | None = None) -> Table:
    """Read a file as one table. Of a workbook that is the largest sheet, with a note that names the others."""
    table, *others = read_tables(path, options, file)
    if not others:
        return table
    note = f"sheets that were not read: {', '.join(repr(other.sheet) for other in others)} (--sheet picks one)"
    return replace(table, sheet="", notes=(*table.notes, note))


def _sheets(source: SourceFile, file: str) -> list[Table]:
    sheets = read_workbook(str(source.path), read_bytes(source.path), source.options)
    tables = []
    for position, (name, table) in enumerate(sheets.items()):
        table = replace(table, file=file, source=replace(source, options=replace(source.options, sheet=name)))
        if position:
            table = replace(table, file=f"{file}#{name}", sheet=name)
        elif len(sheets) > 1:
            table = replace(table, sheet=name, notes=(*table.notes, f"this is its largest sheet, {name!r}"))
        tables.append(table)
    return tables


def _text_table(source: SourceFile) -> Table:
    place, options, data = str(source.path), source.options, read_bytes(source.path)
    encoding = options.encoding or detect_encoding(data)
    data = as_utf8(place, data, encoding)
    if source.format == "delimited":
        table = read_delimited(place, data, options)
    elif is_lines(place, data):
        table, source = read_json_lines(place, data), replace(source, format="jsonl")
    else:
        table = read_document(place, data.decode(), options)
    notes = table.notes if options.encoding else (*encoding_notes(encoding), *table.notes)
    return replace(table, notes=notes, source=replace(source, options=replace(options, encoding=encoding)))
