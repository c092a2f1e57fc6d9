"""Hold a table's numbered keys as spans of consecutive numbers, so that a large table needs little memory.

A key is a prefix and a number. A1, A2, A3 and A7 are two spans: A from 1 to 3, and A from 7 to 7.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.hashing import combined, hashed
from curation.spec.matching import NumberedKeys

_BUCKET_BITS = 16  # Numbers that differ only in their lowest bits are merged by the same worker.


class KeySpans(NamedTuple):
    """Parallel arrays with one entry a span."""

    prefixes: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    """The last number of each."""
    widths: np.ndarray
    """The number of digits if zeros pad them, and otherwise 0."""

    @property
    def key_count(self) -> int:
        return int((self.highs - self.lows + 1).sum())

    def positions_by_prefix(self) -> dict[str, slice]:
        """Where the spans of each prefix stand. They must be sorted, as merged spans are."""
        starts = np.flatnonzero(np.append(len(self.lows) > 0, self.prefixes[1:] != self.prefixes[:-1])).tolist()
        stops = [*starts[1:], len(self.lows)]
        return {self.prefixes[start]: slice(start, stop) for start, stop in zip(starts, stops, strict=False)}


def spans_of_keys(*pieces: NumberedKeys) -> KeySpans:
    return merged(*(KeySpans(keys.prefixes, keys.numbers, keys.numbers, keys.widths) for keys in pieces))


def spans_of_table(dataset: Dataset, *shards: Sheet) -> KeySpans:
    if all(shard.head_is_whole for shard in shards):
        return spans_of_keys(*(shard.head.numbered_keys for shard in shards))
    return merged(_from_frame(dataset.shuffle(shards, _frame_of_part, _merged_frame)))


def _frame_of_part(part: Part) -> pd.DataFrame:
    """The spans of a part's keys, with the `hash` by which `Dataset.shuffle` brings neighbours together."""
    spans = _as_frame(spans_of_keys(part.numbered_keys))
    buckets = (spans["lows"].to_numpy() >> _BUCKET_BITS).astype(np.uint64)
    return spans.assign(hash=combined([hashed(spans["prefixes"]), buckets]))


def _merged_frame(spans: pd.DataFrame) -> pd.DataFrame:
    return _as_frame(merged(_from_frame(spans)))


def _as_frame(spans: KeySpans) -> pd.DataFrame:
    return pd.DataFrame(spans._asdict()).astype({"prefixes": object})


def _from_frame(frame: pd.DataFrame) -> KeySpans:
    return KeySpans(*(frame[name].to_numpy() for name in KeySpans._fields))


def merged(*pieces: KeySpans) -> KeySpans:
    """Merge the spans of each prefix that touch or overlap, and sort them."""
    spans = _joined(pieces)
    if not len(spans.lows):
        return spans
    order, starts = _chains(spans, min_distance=2)
    firsts = order[starts]
    highs, widths = (np.maximum.reduceat(values[order], starts) for values in (spans.highs, spans.widths))
    return KeySpans(spans.prefixes[firsts], spans.lows[firsts], highs, widths)


def share_keys(tables: Sequence[KeySpans]) -> np.ndarray:
    """For each of these tables, whether another has one of its keys."""
    owners = np.repeat(np.arange(len(tables)), [len(spans.lows) for spans in tables])
    order, starts = _chains(_joined(tables), min_distance=1)
    sizes = np.diff(starts, append=len(order))
    return np.isin(np.arange(len(tables)), owners[order][np.repeat(sizes > 1, sizes)])


def _joined(pieces: Sequence[KeySpans]) -> KeySpans:
    return pieces[0] if len(pieces) == 1 else KeySpans(*map(np.concatenate, zip(*pieces, strict=True)))


def _chains(spans: KeySpans, min_distance: int) -> tuple[np.ndarray, np.ndarray]:
    """Sort the spans and divide them into chains. Return the sorting order, and where in it each chain starts.

    A span starts a new chain if it has a new prefix, or begins at least `min_distance` after all earlier spans end.
    So with 1, a chain is spans that overlap. With 2, it is spans that overlap or touch.
    """
    prefixes = pd.factorize(spans.prefixes, sort=True)[0]
    order = np.lexsort((spans.lows, prefixes))
    # If both ends are sorted by themselves, the n-th start lies beyond the end before it only where no span covers it.
    lows, highs = spans.lows[order], spans.highs[np.lexsort((spans.highs, prefixes))]
    is_apart = (np.diff(prefixes[order]) != 0) | (lows[1:] - highs[:-1] >= min_distance)
    return order, np.flatnonzero(np.append(len(order) > 0, is_apart))
