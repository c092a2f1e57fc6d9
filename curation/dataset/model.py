"""A dataset as rules see it: tables with their schemas and references, in this process or on a cluster."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.batching import FlagRows, flagged_in_batch, place_in_batches
from curation.dataset.engine import Emit, EmitRecords, Engine, InProcessEngine, Reduce, stacked
from curation.dataset.flag_order import flagged_in_order
from curation.dataset.part import Part
from curation.findings import Cells
from curation.grouping import grouped
from curation.hints import Hinted
from curation.reference import Reference
from curation.spec.model import Schema, TableSpec
from curation.tables import Location, Malformed, Table, Unread
from curation.tables.filenames import shard_pattern
from curation.tables.table import stem

T = TypeVar("T")
RowFunction = Callable[[Part, np.ndarray], pd.DataFrame]
"""Takes a part and some of its row numbers, and returns a frame that is indexed by those."""

# Both sizes were chosen by judgement.
PART_ROWS = 100_000
SAMPLE_ROWS = 20_000


class Skip(Exception):
    """A rule cannot run; the message says why."""


class NotApplicable(Skip):
    """The dataset has nothing of the kind that a rule checks."""


@dataclass(eq=False)
class Sheet:
    """One table under its schema. Its rows are numbered from 1."""

    index: int
    """Its position in the dataset."""
    spec: TableSpec
    sample: Table
    """The first rows, from which the schema is inferred."""
    parts: Sequence[Any]
    """What `engine` takes: `Part`s, or on a cluster `RemotePart`s."""
    last_rows: np.ndarray
    """The last row number of each part."""
    malformed: tuple[Malformed, ...]
    engine: Engine
    table_in_memory: Table | None = None
    """None on a cluster."""
    reference: Reference | None = None
    sliced_reference: "Sheet | None" = None
    """On a cluster, all the rows of a reference that is a file."""

    @staticmethod
    def from_table(index: int, table: Table, spec: TableSpec) -> "Sheet":
        """Make a sheet of a table that is in memory."""
        rows = len(table.frame)
        starts = list(range(0, rows or 1, _rows_of_part(rows)))
        if table.block_starts:
            # A part begins where a block does, so that no sentence of a CoNLL file is cut in two.
            blocks = np.array([1, *table.block_starts]) - 1
            starts = np.unique(blocks[np.searchsorted(blocks, starts, "right") - 1]).tolist()
        stops = [*starts[1:], rows]
        return Sheet(
            index,
            spec,
            sample=table.rows(0, SAMPLE_ROWS),
            parts=[Part(table.rows(start, stop), spec, index) for start, stop in zip(starts, stops, strict=True)],
            last_rows=np.array(stops),
            malformed=table.malformed,
            engine=InProcessEngine(),
            table_in_memory=table,
        )

    @property
    def file(self) -> str:
        return self.sample.file

    @cached_property
    def rows(self) -> int:
        """The number of rows."""
        return int(self.last_rows[-1])

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        return tuple(self.sample.frame.columns.tolist())

    @property
    def is_in_memory(self) -> bool:
        """False on a cluster, where `table` and `whole` raise `Skip`."""
        return self.table_in_memory is not None

    @property
    def table(self) -> Table:
        """The whole table."""
        if self.table_in_memory is None:
            raise Skip(Hinted("needs a whole table in one process, so run it without a scheduler", "scheduler"))
        return self.table_in_memory

    @cached_property
    def whole(self) -> Part:
        """The whole table as one part."""
        if self.is_in_memory and len(self.parts) == 1:
            return self.parts[0]
        return Part(self.table, self.spec, self.index)

    @cached_property
    def head(self) -> Part:
        """The first rows as a part. It is there on a cluster too."""
        if self.is_in_memory and self.head_is_whole:
            return self.parts[0]
        return Part(self.sample, self.spec, self.index)

    @property
    def head_is_whole(self) -> bool:
        """True if `head` has all rows, so that a quick look at it can rule a fault out."""
        return self.rows <= SAMPLE_ROWS

    def map(self, function: Callable[[Part], T]) -> list[T]:
        """Call a function on every part."""
        return self.engine.map(function, self.parts)

    def scan(self, function: Emit) -> pd.DataFrame:
        """Call a function on every part, and stack the frames that it returns."""
        return stacked(self.map(function))

    def flagged(self, function: FlagRows, *arguments: Hashable) -> pd.DataFrame:
        """Like `scan` with `partial(function, *arguments)`, and far quicker where there are many small tables.

        The function may be given a batch of them. So it must judge each row by itself, and return the row's number in
        the column `row` and nowhere else. The result may be shared, and must not be changed.
        """
        if self.head.place:
            return flagged_in_batch(self.head.place, function, *arguments)
        return self.scan_flags(partial(function, *arguments))

    def scan_flags(self, function: Emit) -> pd.DataFrame:
        """Like `scan`, for a function that flags each row by itself. Every engine gives the flags in one order."""
        if self.is_in_memory or not self.head.shape.has_one_row_an_item:
            return self.scan(function)
        return flagged_in_order(function, self.engine, self.parts, self.last_rows, _rows_of_part(self.rows))

    def gather(self, function: RowFunction, rows: Any) -> pd.DataFrame:
        """Call a function on the parts that hold these rows. The result has each row once, in order."""
        rows = np.unique(np.asarray(rows, np.int64))
        # Without rows, the first part still gives the result its columns.
        positions = np.unique(np.searchsorted(self.last_rows, rows)).tolist() or [0]
        parts = [self.parts[position] for position in positions]
        return pd.concat(self.engine.map(partial(_on_rows_in_part, function, rows), parts))

    def take(self, rows: Any, columns: Sequence[str]) -> pd.DataFrame:
        """Return the cells of these rows and columns, indexed by row number. Each row comes once, in order."""
        return self.gather(partial(_cells, list(columns)), rows)


def _rows_of_part(rows: int) -> int:
    """In one process, a table that is larger than the sample gets at least two parts, so that two cores have work."""
    return rows + 1 if rows <= SAMPLE_ROWS else min(PART_ROWS, (rows + 1) // 2)


def _on_rows_in_part(function: RowFunction, sorted_rows: np.ndarray, part: Part) -> pd.DataFrame:
    index = part.table.frame.index
    if index.empty:
        return function(part, sorted_rows[:0])
    start, stop = np.searchsorted(sorted_rows, [index[0], index[-1] + 1])
    return function(part, sorted_rows[start:stop])


def _cells(columns: list[str], part: Part, rows: np.ndarray) -> pd.DataFrame:
    return part.table.frame[columns].loc[rows]


@dataclass(eq=False)
class Dataset:
    """The tables that are audited together."""

    name: str
    schema: Schema
    sheets: list[Sheet]
    location: Location | None = None
    """Where its files are. None for a DataFrame."""
    _cache: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.sheets) > 1:
            place_in_batches([sheet.head for sheet in self.sheets if sheet.is_in_memory and sheet.head_is_whole])

    @property
    def rows(self) -> int:
        return sum(sheet.rows for sheet in self.sheets)

    @property
    def unread(self) -> tuple[Unread, ...]:
        """The files beside the tables that were not read, each with the reason."""
        return self.location.unread if self.location else ()

    @property
    def former_name(self) -> str:
        """Its name without the folder or config that was added to make it unique. Stored files may use this one."""
        return (self.location and self.location.short_name) or self.name

    @cached_property
    def by_file(self) -> dict[str, Sheet]:
        return {sheet.file: sheet for sheet in self.sheets}

    def table_named(self, file: str) -> Sheet | None:
        """The table that a schema means by a file's name. A release may hold it in another format and folder."""
        return (self.by_file.get(file) or self._by_stem.get(stem(file).replace("/", "-"))) if file else None

    @cached_property
    def _by_stem(self) -> dict[str, Sheet]:
        return {stem(name): sheet for name, sheet in self.by_file.items()}

    def are_shards(self, one: Sheet, other: Sheet) -> bool:
        """True if two sheets are shards of one table."""
        return self._table_numbers[one] == self._table_numbers[other]

    @cached_property
    def _table_numbers(self) -> dict[Sheet, int]:
        return {sheet: number for number, shards in enumerate(self.shards) for sheet in shards}

    @cached_property
    def shards(self) -> list[list[Sheet]]:
        """The sheets, grouped so that shards of one table, such as `part-0001` and `part-0002`, are in one list."""
        tables = grouped(((shard_pattern(sheet.file), sheet.spec.key), sheet) for sheet in self.sheets)
        return list(tables.values())

    def shared(self, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(*arguments)`, computed once for all the rules that need it."""
        key = (function, *arguments)
        if key not in self._cache:
            self._cache[key] = function(*arguments)
        return self._cache[key]

    def forget(self) -> None:
        """Free the results that `shared` keeps."""
        self._cache.clear()

    def shuffle(self, sheets: Sequence[Sheet], emit: EmitRecords, reduce: Reduce) -> pd.DataFrame:
        """Emit records from every part of these sheets, and reduce those with equal `hash` together."""
        return sheets[0].engine.shuffle(emit, [part for sheet in sheets for part in sheet.parts], reduce)

    def cells(self, sheets: Any, rows: Any, columns: Any = None) -> Cells:
        """Make cells from parallel arrays of sheet positions and row numbers."""
        return Cells.at(self._files[np.asarray(sheets, np.int64)], rows, columns)

    @cached_property
    def _files(self) -> np.ndarray:
        return np.array([sheet.file for sheet in self.sheets], object)
