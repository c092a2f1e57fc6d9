"""A table as it was read: every cell as text, with what is needed to get the source's own values back."""

import codecs
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import pandas as pd
import pyarrow as pa

from curation.errors import CurateError
from curation.hints import Hinted
from curation.text.arrow import in_arrow

TEXT = pd.StringDtype("pyarrow")
COMPRESSION_SUFFIX = r"(?:\.(?:gz|bz2|xz|zst|zip))?"
Format = Literal["parquet", "arrow", "xlsx", "json", "jsonl", "delimited"]
COLUMNAR_FORMATS = ("parquet", "arrow")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is detected."""

    delimiter: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    records: str | None = None
    """The keys that lead to the records of a JSON document, joined by dots. After "[]" they go on in each record."""
    as_first_version: ClassVar[bool] = False
    """See `FirstVersionOptions`."""
    lines_are_rows: ClassVar[bool] = False
    """See `LinesAsRows`."""
    beside_dialogues: ClassVar[bool] = False
    """See `BesideDialogues`."""
    beside_headerless: ClassVar[bool] = False
    """See `BesideHeaderless`."""

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            message = f"{self.encoding!r} is not a known encoding. Name one such as utf-8 or cp1252."
            raise CurateError(Hinted(message, "encoding")) from None

    @classmethod
    def like(cls, options: "ReadOptions") -> Self:
        """The same settings, for reading in the way of this class."""
        return cls(**asdict(options))

    @property
    def keys_to_records(self) -> list[tuple[str, ...]]:
        """`records` taken apart: the keys in the document, and then those in each record, level by level."""
        outer, *inner = (tuple(filter(None, level.split("."))) for level in (self.records or "").split("[]"))
        return [outer, *filter(None, inner)]


class LinesAsRows(ReadOptions):
    """Takes each line of JSON Lines for a row, even a passage with questions: for a release's tables, or a corpus."""

    lines_are_rows = True


class FirstVersionOptions(LinesAsRows):
    """Reads a few layouts as version 1 of our formats did, for the schemas and releases that were made then.

    It took an object of answers by id, or of lists of rows, for one record, and took each cell for a record where
    rows were lists with lists in them. It left nested records alone if they had an id as their parent has, or if a
    group was empty. It misread some quoted fields that span lines, took CoNLL for a table and TREC's judgements
    for plain text, and refused JSON Lines of lists.
    """

    as_first_version = True


class BesideDialogues(ReadOptions):
    """Takes JSON's lists of sentences for dialogues even if all have one length, since other files hold dialogues."""

    beside_dialogues = True


class BesideHeaderless(ReadOptions):
    """Takes the first row for a record even if it looks like a header, since other files have such records."""

    beside_headerless = True


@dataclass(frozen=True)
class SourceFile:
    """The file behind a table. Its own values are read from it again when they are needed, and not held in memory."""

    path: Path
    format: Format
    options: ReadOptions
    """The options that were given, with the encoding and the sheet that were used."""
    stamp: tuple[int, int]
    """The file's size and time of modification when it was read."""

    def checked_path(self) -> Path:
        """Return the path, if the file is still the one that was read."""
        if not self.path.exists() or stamp_of(self.path) != self.stamp:
            raise CurateError(f"{self.path} was changed or moved after it was audited. Audit it again.")
        return self.path


def stamp_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Malformed:
    """A record that does not fit its table. It still has a row in the table."""

    row: int
    line: int
    cause: str
    text: str
    """The record as it stands in the file."""


_NO_NATIVE_CELLS = pd.DataFrame()


@dataclass(frozen=True)
class Table:
    """The records of one file, or of one sheet of a workbook."""

    file: str
    """The name that findings call it by."""
    frame: pd.DataFrame
    """Text cells, indexed by record number from 1."""
    native: pd.DataFrame = field(default_factory=lambda: _NO_NATIVE_CELLS)
    """True where the source held a number, a boolean, a list or an object, which `frame` holds as JSON."""
    malformed: tuple[Malformed, ...] = ()
    path: Path | None = None
    delimiter: str = ""
    typed: bool = False
    """True if the format has types, and so tells an empty text from a null. JSON does, and CSV does not."""
    header: bool = True
    """False if the file does not name its columns."""
    nested: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Columns that are one field of an object, with that object's name and the field's."""
    preamble: Mapping[str, str] = field(default_factory=dict)
    """What the file says outside its records, such as a title or a canary string."""
    notes: tuple[str, ...] = ()
    """What the user should know about how the file was read. A note may be `Hinted`."""
    source: SourceFile | None = None
    opaque: frozenset[str] = frozenset()
    """Columns that hold binary values. `frame` has the hash of each in its place."""
    sheet: str = ""
    """The sheet's name, if the table is one of several in a workbook."""
    names_as_read: Mapping[str, str] = field(default_factory=dict)
    """For each column that was renamed, its name in the file."""
    block_starts: tuple[int, ...] = ()
    """In a delimited file, the rows that follow a blank line. In CoNLL they begin a sentence."""
    ends_inside_cell: bool = False
    """True if delimited text ended before a quotation mark closed. If it was a slice, the file was cut in a cell."""
    class_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each field that `datasets` saved as a ClassLabel, the names that its numbers stand for."""
    given_frame: pd.DataFrame | None = field(default=None, repr=False)
    """The DataFrame that the table was made of, if it was not read from a file."""

    @cached_property
    def name(self) -> str:
        """The file's name without its suffixes, and with the sheet's name if it is one of several."""
        return f"{stem(self.source_file)}-{self.sheet}" if self.sheet else stem(self.file)

    @property
    def source_file(self) -> str:
        """The name of the file. A workbook's largest sheet goes by that name, and any other by `FILE#SHEET`."""
        return self.file.removesuffix(f"#{self.sheet}") if self.sheet else self.file

    def with_notes(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def field_path(self, column: str) -> tuple[str, ...]:
        """Where a column's value stands in a record of the source: a name, or an object's name and a field's."""
        return self.nested.get(column) or (self.names_as_read.get(column, column),)

    def values(self, column: str) -> list[Any]:
        """A column's cells in the types that the source gave them."""
        cells = texts(self.frame[column])
        if column not in self.native:
            return cells
        pairs = zip(cells, self.native[column].tolist(), strict=True)
        return [json.loads(cell) if is_json and cell else cell for cell, is_json in pairs]

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield each row as a dict of its `values`, with nested columns put back into their objects."""
        columns = list(self.frame.columns)
        for cells in zip(*map(self.values, columns), strict=True):
            record: dict[str, Any] = {}
            for column, cell in zip(columns, cells, strict=True):
                if column in self.nested:
                    parent, child = self.nested[column]
                    record.setdefault(parent, {})[child] = cell
                else:
                    record[column] = cell
            yield record

    def renamed(self, names: Mapping[str, str]) -> "Table":
        """Return the table with columns renamed. `names` maps old names to new ones."""
        if not names:
            return self
        as_read = {names.get(name, name): self.names_as_read.get(name, name) for name in self.frame}
        return replace(
            self,
            frame=self.frame.rename(columns=names),
            native=self.native.rename(columns=names),
            nested={names.get(name, name): path for name, path in self.nested.items()},
            opaque=frozenset(names.get(name, name) for name in self.opaque),
            names_as_read={name: original for name, original in as_read.items() if name != original},
        )

    def rows(self, start: int, stop: int) -> "Table":
        """The records at these positions, which keep their numbers."""
        if start == 0 and stop >= len(self.frame):
            return self
        frame = self.frame.iloc[start:stop]
        low, high = (frame.index[0], frame.index[-1]) if len(frame) else (0, 0)
        malformed = tuple(record for record in self.malformed if low <= record.row <= high)
        starts = tuple(row for row in self.block_starts if low <= row <= high)
        return replace(self, frame=frame, native=self.native.iloc[start:stop], malformed=malformed, block_starts=starts)

    def shifted(self, rows: int, lines: int = 0) -> "Table":
        """The same records, numbered as if so many rows and lines came before them."""
        if not rows and not self.malformed:
            return self
        return replace(
            self,
            frame=self.frame.set_axis(self.frame.index + rows),
            native=self.native.set_axis(self.native.index + rows),
            block_starts=tuple(row + rows for row in self.block_starts),
            malformed=tuple(
                replace(record, row=record.row + rows, line=record.line + lines) for record in self.malformed
            ),
        )


def stem(file: str) -> str:
    """A file's name without its format and compression."""
    return re.sub(rf"(\.[A-Za-z]+)?{COMPRESSION_SUFFIX}$", "", file, flags=re.IGNORECASE)


def text_frame(columns: Mapping[str, Any], rows: int) -> pd.DataFrame:
    """Make a frame, indexed from 1, of Arrow arrays or lists of text. Arrays are not copied if that can be avoided."""
    arrays = {name: pd.arrays.ArrowStringArray(_large_strings(cells)) for name, cells in columns.items()}
    return pd.DataFrame(arrays, index=pd.RangeIndex(1, rows + 1), copy=False)


def _large_strings(cells: Any) -> pa.Array:
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        return cells.cast(pa.large_string())
    return pa.array(cells, pa.large_string())


def texts(cells: pd.Series) -> list[Any]:
    """The cells as a list, with None for a null."""
    return in_arrow(cells).to_pylist()


def header_key(name: str) -> str:
    """A column's name without the case and spacing that vary between exports."""
    return re.sub(r"[\s_\-]+", "", name).casefold()


def first_named(columns: Collection[str], *names: str) -> str:
    """The column that matches the earliest of `names` by its `header_key`, or ""."""
    return next((column for name in names for column in columns if header_key(column) == header_key(name)), "")


def column_names(cells: Sequence[str]) -> list[str]:
    """Make trimmed, distinct names of a header's cells: "a", "a" and "" give "a", "a_2" and "column_3"."""
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = base = cell.strip().lstrip("\ufeff") or f"column_{position}"
        number = 1
        while name in names:
            number += 1
            name = f"{base}_{number}"
        names[name] = None
    return list(names)
