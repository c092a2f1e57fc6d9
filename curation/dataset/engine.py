"""The ways in which a rule visits rows: part by part (map), by hash (shuffle), and in pieces of parts (combine)."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.part import Part
from curation.spec.model import TableSpec
from curation.tables.batches import MAX_ROWS_OF_MEMBER

T = TypeVar("T")
Emit = Callable[[Part], pd.DataFrame]
"""Returns records about the rows of a part."""
Records: TypeAlias = pd.DataFrame | dict[str, np.ndarray]
"""The records of a shuffle, with a uint64 column `hash`. For many small parts, arrays are far quicker than frames."""
EmitRecords = Callable[[Part], Records]
Reduce = Callable[[pd.DataFrame], pd.DataFrame]
"""Takes the records of one bucket. Records with the same hash are always in the same bucket."""

# These sizes were chosen by judgement.
_RECORDS_IN_BUCKET = 1_000_000
_MIN_ROWS_FOR_THREADS = 20_000
_MAX_THREADS = 8


class Combination(NamedTuple):
    """Work that needs rows from several parts. What is cut from each part is a *piece*."""

    pieces: Sequence[tuple[Callable[[Part], Any], Any]]
    """Functions that each cut a piece from a part, with that part."""
    function: Callable[[list[Any]], Any]
    """Takes the pieces, in their order."""


class Engine(Protocol):
    """Runs functions on parts, in this process or on a cluster. Each engine has its own kind of `parts`."""

    def map(self, function: Callable[[Part], T], parts: Sequence[Any]) -> list[T]:
        """Return the function's result for each part, in order."""

    def shuffle(self, emit: EmitRecords, parts: Sequence[Any], reduce: Reduce) -> pd.DataFrame:
        """Emit records from each part, split them into buckets by their hash, reduce each, and stack the results."""

    def combine(self, combinations: Sequence[Combination]) -> list[Any]:
        """Return the result of each combination, in order."""

    def run(self, function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
        """Return the function's result for each value, in order. This is for work that needs no part."""

    def relabelled(self, part: Any, file: str, spec: TableSpec, sheet: int) -> Any:
        """Return a part with the same rows, as if they were of another table."""


class InProcessEngine:
    """The engine for tables in memory. It uses threads for large ones."""

    def map(self, function: Callable[[Part], T], parts: Sequence[Part]) -> list[T]:
        # On small parts, threads would only wait for each other.
        sizes = (len(part.table.frame) for part in parts)
        if sum(rows for rows in sizes if rows > MAX_ROWS_OF_MEMBER) < _MIN_ROWS_FOR_THREADS:
            return [function(part) for part in parts]
        return threaded(function, parts)

    def shuffle(self, emit: EmitRecords, parts: Sequence[Part], reduce: Reduce) -> pd.DataFrame:
        records = self.map(emit, parts)
        count = bucket_count(sum(len(of_part.get("hash", ())) for of_part in records))
        if count == 1:
            return reduce(_in_one_frame(records))
        # `pop` frees each part's records once they are copied into buckets.
        buckets_by_part = [in_buckets(pd.DataFrame(records.pop(0), copy=False), count) for _ in parts]
        frames_by_bucket = list(zip(*buckets_by_part, strict=True))
        return stacked(threaded(lambda frames: reduce(stacked(frames)), frames_by_bucket))

    def combine(self, combinations: Sequence[Combination]) -> list[Any]:
        return threaded(lambda one: one.function([cut(part) for cut, part in one.pieces]), combinations)

    def run(self, function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
        return threaded(function, values)

    def relabelled(self, part: Part, file: str, spec: TableSpec, sheet: int) -> Part:
        return Part(replace(part.table, file=file), spec, sheet)


def _in_one_frame(pieces: Sequence[Any]) -> pd.DataFrame:
    """Concatenate `Records` of one type."""
    if isinstance(pieces[0], pd.DataFrame):
        return stacked(pieces)
    return pd.DataFrame({name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}, copy=False)


def bucket_count(records: int) -> int:
    """Into how many buckets a shuffle splits so many records."""
    return max(1, math.ceil(records / _RECORDS_IN_BUCKET))


def in_buckets(records: pd.DataFrame, count: int, buckets_so_far: int = 1) -> list[pd.DataFrame]:
    """Split records into `count` frames by the high bits of their `hash`, keeping their order.

    To split one of these frames further, give `buckets_so_far`, so that another digit of the hash is used.
    """
    high_bits = (records["hash"].to_numpy() >> np.uint64(40)).astype(np.uint32)
    buckets = (high_bits // buckets_so_far % count).astype(np.uint16)
    order = np.argsort(buckets, kind="stable")
    ends = np.cumsum(np.bincount(buckets, minlength=count))
    return [records.take(positions) for positions in np.split(order, ends[:-1])]


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate frames under a new index. Empty ones are left out, so that they do not change the dtypes."""
    return pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)


def threaded(function: Callable[[Any], T], values: Sequence[Any]) -> list[T]:
    """Map in threads. Arrow, NumPy and rapidfuzz release the interpreter lock, so they then use every core."""
    if len(values) < 2:
        return [function(value) for value in values]
    _keep_freed_memory()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        return list(pool.map(function, values))


@cache
def _keep_freed_memory() -> None:
    """Free one large block, so that the temporary arrays of a loop are not paged in again on each round.

    glibc keeps free memory up to twice the largest block that was freed so far, if that was under 32 MiB.
    """
    np.empty(31 << 20, np.uint8)


def repeated(records: pd.DataFrame) -> pd.DataFrame:
    """A `Reduce` that keeps the records whose hash occurs more than once."""
    ordered = np.sort(records["hash"].to_numpy())
    return records[records["hash"].isin(ordered[1:][ordered[1:] == ordered[:-1]])]
