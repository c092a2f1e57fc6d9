"""What a Dask worker keeps of a slice between tasks: its table, and the part that rules see."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from uuid import uuid4

from curation.dataset.part import Part
from curation.spec.model import TableSpec
from curation.tables import TEXT, Table
from curation.tables.slices import Slice

# A part with all that rules derive from it takes about this many times the bytes of its cells. Chosen by judgement.
_GROWTH_WITH_CACHE = 3


class FileColumns(NamedTuple):
    """The columns of a whole file. A slice of JSON Lines may lack some, or hold only text in them."""

    names: tuple[str, ...]
    native: tuple[str, ...]
    opaque: frozenset[str]


@dataclass(frozen=True)
class SliceLayout:
    """Where a slice stands in its table, and what else is needed to make a part of it."""

    file: str
    columns: FileColumns
    rows_before: int
    lines_before: int
    renames: dict[str, str]
    spec: TableSpec
    sheet: int
    token: str = field(default_factory=lambda: uuid4().hex, init=False)
    """Tells layouts apart after they were sent to a worker."""


class KeptSlice:
    """A slice as the result of a Dask task, so that Dask runs later tasks on the worker that has read it.

    It is pickled without its rows. So if Dask spills it to free memory, or moves it to another worker, the rows are
    dropped, and are read from the file again when they are next needed.
    """

    def __init__(self, file_slice: Slice, cell_bytes: int = 0) -> None:
        self.file_slice, self._cell_bytes = file_slice, cell_bytes
        self._content: tuple[Table, int] | None = None
        self._parts: dict[str, Part] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return KeptSlice, (self.file_slice, self._cell_bytes)

    def __sizeof__(self) -> int:
        """Dask spills by this. It does not ask again when the rows are read anew, so they always count."""
        return _GROWTH_WITH_CACHE * self._cell_bytes

    def read(self) -> tuple[Table, int]:
        """As `Slice.read`."""
        if self._content is None:
            self._content = self.file_slice.read()
            self._cell_bytes = int(self._content[0].frame.memory_usage().sum())
        return self._content

    def part(self, layout: SliceLayout) -> Part:
        if layout.token not in self._parts:
            table = with_columns(self.read()[0], layout.columns).shifted(layout.rows_before, layout.lines_before)
            table = replace(table, file=layout.file).renamed(layout.renames)
            self._parts[layout.token] = Part(table, layout.spec, layout.sheet)
        return self._parts[layout.token]


def read_and_keep(file_slice: Slice) -> KeptSlice:
    kept = KeptSlice(file_slice)
    kept.read()
    return kept


def with_columns(table: Table, columns: FileColumns) -> Table:
    """Give a slice's table the columns of its file. Those that it lacks are null."""
    frame, native = table.frame, table.native
    if tuple(frame) != columns.names:
        frame = frame.reindex(columns=list(columns.names)).astype(TEXT)
    if tuple(native) != columns.native:
        native = native.reindex(frame.index, columns=list(columns.native), fill_value=False).astype(bool)
    return replace(table, frame=frame, native=native, opaque=columns.opaque)
