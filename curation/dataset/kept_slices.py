"""What a Dask worker keeps of a slice between tasks: its table, and the part that rules see."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import pyarrow as pa

from curation.dataset.part import Part
from curation.errors import CurateError
from curation.hints import Hinted
from curation.spec.model import TableSpec
from curation.tables import TEXT, Table
from curation.tables.decoding import detect_encoding
from curation.tables.slices import Slice

T = TypeVar("T")

# A part with all that rules derive from it takes about this many times the bytes of its cells. Chosen by judgement.
_GROWTH_WITH_CACHE = 3
# Dask pauses a worker at 80% of its memory limit, and what Arrow frees then may never return to the system. So rows are
# kept only well below that. Chosen by judgement.
_MAX_SHARE_OF_MEMORY = 0.5
_COPIES_TO_DETECT_ENCODING = 2  # the file's bytes, and the copy that chardet makes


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
    dropped, and are read from the file again when they are next needed. They are also dropped after
    any use that leaves the worker short of memory.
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

    def use_table(self, function: Callable[[Table, int], T]) -> T:
        """Call a function on what `Slice.read` returns."""
        content = self._content or self.file_slice.read()
        if self._content is None:
            self._content, self._cell_bytes = content, int(content[0].frame.memory_usage().sum())
        result = function(*content)
        if _is_memory_short():
            self._content, self._parts = None, {}
            del content
            pa.default_memory_pool().release_unused()
        return result

    def use_part(self, function: Callable[[Part], T], layout: SliceLayout) -> T:
        """Call a function on the slice as a part."""
        return self.use_table(lambda table, _: function(self._part(table, layout)))

    def _part(self, table: Table, layout: SliceLayout) -> Part:
        part = self._parts.get(layout.token)
        if part is None:
            table = with_columns(table, layout.columns).shifted(layout.rows_before, layout.lines_before)
            table = replace(table, file=layout.file).renamed(layout.renames)
            part = self._parts[layout.token] = Part(table, layout.spec, layout.sheet)
        return part


def read_and_keep(file_slice: Slice) -> KeptSlice:
    kept = KeptSlice(file_slice)
    # Dask would log this as a crash. It is raised again at the next use, which can hand it to the client.
    with suppress(CurateError):
        kept.use_table(lambda _table, _lines: None)
    return kept


def encoding_or_error(path: Path) -> str | CurateError:
    """Detect the encoding from a whole file, as one process does."""
    if _is_memory_short(_COPIES_TO_DETECT_ENCODING * path.stat().st_size):
        cause = "it is not UTF-8, and a worker has too little memory to detect its encoding"
        return CurateError(Hinted(f"{path}: {cause}. Name the encoding.", "encoding"))
    return detect_encoding(path.read_bytes())


def _is_memory_short(bytes_needed: int = 0) -> bool:
    from distributed import get_worker

    try:
        worker = get_worker()
    except ValueError:  # this is no worker
        return False
    limit = worker.memory_manager.memory_limit
    return bool(limit and worker.monitor.get_process_memory() + bytes_needed > _MAX_SHARE_OF_MEMORY * limit)


def with_columns(table: Table, columns: FileColumns) -> Table:
    """Give a slice's table the columns of its file. Those that it lacks are null."""
    frame, native = table.frame, table.native
    if tuple(frame) != columns.names:
        frame = frame.reindex(columns=list(columns.names)).astype(TEXT)
    if tuple(native) != columns.native:
        native = native.reindex(frame.index, columns=list(columns.native), fill_value=False).astype(bool)
    return replace(table, frame=frame, native=native, opaque=columns.opaque)
