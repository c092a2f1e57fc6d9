"""A dataset as rules see it: tables with their schemas and references, here or on a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.engine import Emit, Engine, Local, Reduce, stacked
from curation.dataset.part import Part
from curation.findings import Cells
from curation.reference import Reference
from curation.spec.model import Schema, TableSpec
from curation.tables import Location, Malformed, Table, Unread
from curation.tables.filenames import SHARD

T = TypeVar("T")
PART_ROWS = 100_000
SAMPLE_ROWS = 20_000


class Skip(Exception):
    """A rule cannot run; the message says why."""


class NotApplicable(Skip):
    """The dataset has nothing of the kind that a rule checks."""


@dataclass(eq=False)
class Sheet:
    """One table under its schema."""

    index: int
    spec: TableSpec
    sample: Table
    """The first rows, from which the schema and what is usual are judged."""
    parts: Sequence[Any]
    ends: np.ndarray
    """The last row number of each part."""
    malformed: tuple[Malformed, ...]
    engine: Engine
    held: Table | None = None
    reference: Reference | None = None

    @staticmethod
    def holding(index: int, table: Table, spec: TableSpec) -> "Sheet":
        rows = len(table.frame)
        # At least two parts past the sample, so that two cores have work.
        size = rows + 1 if rows <= SAMPLE_ROWS else min(PART_ROWS, (rows + 1) // 2)
        starts = range(0, rows or 1, size)
        parts = [Part(table.rows(start, start + size), spec, index) for start in starts]
        ends = np.minimum(np.array(starts) + size, rows)
        return Sheet(index, spec, table.rows(0, SAMPLE_ROWS), parts, ends, table.malformed, Local(), table)

    @property
    def file(self) -> str:
        return self.sample.file

    @property
    def rows(self) -> int:
        return int(self.ends[-1])

    @property
    def columns(self) -> list[str]:
        return list(self.sample.frame.columns)

    @property
    def table(self) -> Table:
        if self.held is None:
            raise Skip("needs a whole table in one process; run it without --scheduler")
        return self.held

    @cached_property
    def whole(self) -> Part:
        return self.parts[0] if len(self.parts) == 1 and self.held else Part(self.table, self.spec, self.index)

    @cached_property
    def head(self) -> Part:
        small = self.held and self.rows <= SAMPLE_ROWS
        return self.parts[0] if small else Part(self.sample, self.spec, self.index)

    def scan(self, function: Emit) -> pd.DataFrame:
        return stacked(self.engine.map(function, self.parts))

    def gather(self, function: Callable[[Part, np.ndarray], pd.DataFrame], rows: Any) -> pd.DataFrame:
        """What the function says of these rows, indexed by row number, each row once."""
        rows = np.unique(np.asarray(rows, np.int64))
        holders = np.unique(np.searchsorted(self.ends, rows)).tolist() or [0]
        return pd.concat(self.engine.map(partial(_own_rows, function, rows), [self.parts[at] for at in holders]))

    def take(self, rows: Any, columns: Sequence[str]) -> pd.DataFrame:
        return self.gather(partial(_cells, list(columns)), rows)


def _own_rows(function: Callable[[Part, np.ndarray], pd.DataFrame], rows: np.ndarray, part: Part) -> pd.DataFrame:
    index = part.table.frame.index
    low, high = (index[0], index[-1]) if len(index) else (1, 0)
    return function(part, rows[np.searchsorted(rows, low) : np.searchsorted(rows, high, "right")])


def _cells(columns: list[str], part: Part, rows: np.ndarray) -> pd.DataFrame:
    return part.table.frame[columns].loc[rows]


@dataclass(eq=False)
class Dataset:
    name: str
    schema: Schema
    sheets: list[Sheet]
    location: Location | None = None
    _kept: dict[Any, Any] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return sum(sheet.rows for sheet in self.sheets)

    @property
    def unread(self) -> tuple[Unread, ...]:
        return self.location.unread if self.location else ()

    @property
    def former_name(self) -> str:
        """The name without the folder or config that tells it from others. Stored files may know it by this."""
        return (self.location and self.location.short_name) or self.name

    @cached_property
    def by_file(self) -> dict[str, Sheet]:
        return {sheet.file: sheet for sheet in self.sheets}

    @cached_property
    def shards(self) -> list[list[Sheet]]:
        """The sheets, with those together that are pieces of one table, such as `part-0001` and `part-0002`."""
        tables: dict[tuple[str, str], list[Sheet]] = {}
        for sheet in self.sheets:
            tables.setdefault((SHARD.sub("*", sheet.file), sheet.spec.key), []).append(sheet)
        return list(tables.values())

    def shared(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)`, computed once for all the rules that need it."""
        if (function, *arguments) not in self._kept:
            self._kept[function, *arguments] = function(*arguments)
        return self._kept[function, *arguments]

    def forget(self) -> None:
        """Free what the rules shared."""
        self._kept.clear()

    def shuffle(self, sheets: Sequence[Sheet], emit: Emit, reduce: Reduce) -> pd.DataFrame:
        return sheets[0].engine.shuffle(emit, [part for sheet in sheets for part in sheet.parts], reduce)

    def cells(self, sheets: Any, rows: Any, columns: Any = None) -> Cells:
        """Cells from sheet positions and row numbers."""
        files = np.array([sheet.file for sheet in self.sheets], object)
        return Cells.at(files[np.asarray(sheets, np.int64)], rows, columns)
