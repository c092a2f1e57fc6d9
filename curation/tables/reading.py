"""Read any supported file. Its first bytes or its name decide the format."""

import re
from dataclasses import replace
from pathlib import Path

from curation.errors import CurateError
from curation.hints import Hinted
from curation.tables import limits
from curation.tables.columnar import read_columnar
from curation.tables.compression import read_bytes, read_head
from curation.tables.decoding import as_utf8, detect_encoding, encoding_notes
from curation.tables.delimited import read_delimited
from curation.tables.filenames import shown_name
from curation.tables.jsonfiles import (
    are_lists,
    has_passages_as_lines,
    is_json_lines,
    read_document,
    read_lines,
    require_an_object,
    with_note_on_records,
)
from curation.tables.records import with_nested_columns
from curation.tables.table import COLUMNAR_FORMATS, COMPRESSION_SUFFIX, Format, ReadOptions, SourceFile, Table, stamp_of
from curation.tables.workbook import read_workbook

_LFS_POINTER = re.compile(rb"version https://(git-lfs|hawser)\.github\.com/spec/v\d+\r?\n")
_START_OF_JSON_RECORD = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_TAR_SIGNATURE_OFFSET = 257
_TAR_SIGNATURES = (b"ustar\x0000", b"ustar  \x00")
_UNCHECKED_QUESTIONS_NOTE = (
    "Some of its lines are not plain JSON objects, so each passage is read as one row. Mend those lines, to have its "
    "questions checked one by one and compared with those of other files."
)


def format_of(path: Path, head: bytes) -> Format:
    """The format by a file's first bytes and its name. JSON Lines is "json" here, and plain text "delimited"."""
    if _LFS_POINTER.match(head):
        raise CurateError(f"{path} is a Git LFS pointer, not the data itself. Run `git lfs pull` to download it.")
    if head.startswith(_TAR_SIGNATURES, _TAR_SIGNATURE_OFFSET):
        raise CurateError(f"{path} is a tar archive. Unpack it, and give the path of the folder.")
    name = re.sub(f"{COMPRESSION_SUFFIX}$", "", path.name.lower())
    if head.startswith(b"PAR1") or name.endswith(".parquet"):
        return "parquet"
    if head.startswith(b"ARROW1") or name.endswith((".arrow", ".feather")):
        return "arrow"
    if head.startswith(b"PK\x03\x04") or name.endswith(".xlsx"):
        return "xlsx"
    if name.endswith((".json", ".jsonl", ".ndjson")) or _START_OF_JSON_RECORD.match(head):
        return "json"
    return "delimited"


def read_tables(path: Path | str, options: ReadOptions | None = None, file: str | None = None) -> list[Table]:
    """Read a file's tables: one for each sheet of a workbook, and otherwise one. Findings will call it `file`."""
    path, options = Path(path), options or ReadOptions()
    if path.is_dir():
        raise CurateError(f"{path} is a folder, not a file.")
    if not path.is_file():
        raise CurateError(f"{path} does not exist.")
    file, stamp = file or shown_name(path.name), stamp_of(path)
    source = SourceFile(path, format_of(path, read_head(path)), options, stamp)
    if source.format == "xlsx":
        tables = _sheet_tables(source, file)
    elif source.format in COLUMNAR_FORMATS:
        tables = [replace(read_columnar(path, source.format), file=file, source=source)]
    else:
        tables = [replace(_text_table(source), file=file)]
    for table in tables:
        limits.check_cells(path, table.frame)
    return [replace(with_nested_columns(table), path=path) for table in tables]


def read_table(path: Path | str, options: ReadOptions | None = None, file: str | None = None) -> Table:
    """Read a file as one table. Of a workbook that is the largest sheet, with a note that names the others."""
    table, *others = read_tables(path, options, file)
    if not others:
        return table
    names = ", ".join(repr(other.sheet) for other in others)
    note = Hinted(f"These sheets were not read: {names}.", "sheet", remedy="To read one of them, name it.")
    return replace(table, sheet="").with_notes(note)


def _sheet_tables(source: SourceFile, file: str) -> list[Table]:
    """A workbook's tables. The largest comes first and is called `file`; the others are called `file#SHEET`."""
    sheets = read_workbook(str(source.path), read_bytes(source.path), source.options)
    tables = []
    for position, (name, table) in enumerate(sheets.items()):
        table = replace(table, file=file, source=replace(source, options=replace(source.options, sheet=name)))
        if position > 0:
            table = replace(table, file=f"{file}#{name}", sheet=name)
        elif len(sheets) > 1:
            table = replace(table, sheet=name).with_notes(f"This table is the workbook's largest sheet, {name!r}.")
        tables.append(table)
    return tables


def _text_table(source: SourceFile) -> Table:
    place, options, data = str(source.path), source.options, read_bytes(source.path)
    encoding = options.encoding or detect_encoding(data)
    data = as_utf8(place, data, encoding)
    if source.format == "delimited":
        table = read_delimited(place, data, options)
    elif not is_json_lines(place, data):
        table = read_document(place, data.decode(), options)
    else:
        table, source = _from_json_lines(place, data, source)
    notes = table.notes if options.encoding else (*encoding_notes(encoding), *table.notes)
    return replace(table, notes=notes, source=replace(source, options=replace(options, encoding=encoding)))


def _from_json_lines(place: str, data: bytes, source: SourceFile) -> tuple[Table, SourceFile]:
    """A line is a row, with an object's fields. Lists, and passages with questions, are read like one document."""
    lines = read_lines(place, data)
    if are_lists(lines) and not source.options.as_first_version:
        return read_document(place, data.decode(), source.options), source
    require_an_object(place, lines)
    if has_passages_as_lines(place, data, source.options):
        # Files that were joined may have a byte order mark in the middle, which no JSON document may have.
        if not lines.malformed and "\n\ufeff".encode() not in data:
            return read_document(place, data.decode(), source.options), source
        lines = lines.with_notes(_UNCHECKED_QUESTIONS_NOTE)
        return lines, replace(source, format="jsonl")
    return with_note_on_records(lines, source.options), replace(source, format="jsonl")
