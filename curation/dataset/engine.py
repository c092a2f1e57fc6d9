"""The two ways in which a rule visits rows: part by part (map), and by hash across parts (shuffle)."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.part import Part

T = TypeVar("T")
Emit = Callable[[Part], pd.DataFrame]
"""Returns records about the rows of a part. For a shuffle they need a uint64 column `hash`."""
Reduce = Callable[[pd.DataFrame], pd.DataFrame]
"""Takes a batch of records, which holds all that share a hash with any of them."""

# These sizes were chosen by judgement.
_RECORDS_IN_BUCKET = 1_000_000
_MIN_ROWS_FOR_THREADS = 20_000
_MAX_THREADS = 8


class Engine(Protocol):
    """Runs functions on parts, in this process or on a cluster. Each engine has its own kind of `parts`."""

    def map(self, function: Callable[[Part], T], parts: Sequence[Any]) -> list[T]:
        """Return the function's result for each part, in order."""

    def shuffle(self, emit: Emit, parts: Sequence[Any], reduce: Reduce) -> pd.DataFrame:
        """Emit records from each part, reduce them in batches that keep equal hashes together, and stack those."""


class InProcessEngine:
    """The engine for tables in memory. It uses threads for large ones."""

    def map(self, function: Callable[[Part], T], parts: Sequence[Part]) -> list[T]:
        if sum(len(part.table.frame) for part in parts) < _MIN_ROWS_FOR_THREADS:
            return [function(part) for part in parts]
        return threaded(function, parts)

    def shuffle(self, emit: Emit, parts: Sequence[Part], reduce: Reduce) -> pd.DataFrame:
        records = self.map(emit, parts)
        bucket_count = (sum(map(len, records)) - 1) // _RECORDS_IN_BUCKET + 1
        if bucket_count <= 1:
            return reduce(stacked(records))
        # `pop` frees each part's records once they are copied into buckets.
        buckets_by_part = [_in_buckets(records.pop(0), bucket_count) for _ in parts]
        pieces_by_bucket = list(zip(*buckets_by_part, strict=True))
        return stacked(threaded(lambda pieces: reduce(stacked(pieces)), pieces_by_bucket))


def _in_buckets(records: pd.DataFrame, count: int) -> list[pd.DataFrame]:
    """Split records into `count` frames by the high bits of their `hash`, keeping their order."""
    buckets = ((records["hash"].to_numpy() >> np.uint64(40)) % np.uint64(count)).astype(np.uint16)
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
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        return list(pool.map(function, values))


def repeated(records: pd.DataFrame) -> pd.DataFrame:
    """A `Reduce` that keeps the records whose hash occurs more than once."""
    ordered = np.sort(records["hash"].to_numpy())
    return records[records["hash"].isin(ordered[1:][ordered[1:] == ordered[:-1]])]
