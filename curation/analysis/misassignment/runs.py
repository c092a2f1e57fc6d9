"""Find runs of consecutive rows whose texts are misplaced in the same way.

Each cell has a *gain* for each shift: the log odds that its text belongs that many rows away rather than where it is.
One cell proves little, but gains add up. So a run is a stretch of rows with a high sum of gains, found as in the
maximum subarray problem. Where the runs of different shifts overlap, the one with the highest sum wins.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

UNSHIFTED = 0
"""The shift of a run whose texts belong to no nearby row: they are copies, or unrelated."""

# See the package for where these numbers came from. A long table has more stretches that pass by chance, so the two
# thresholds count on top of the log of its length.
_MIN_ODDS_SHIFTED = 9
_MIN_ODDS_UNSHIFTED = 7
_MIN_ROWS = 3
_MAX_SHARE_TAKEN = 0.5
_GAIN_OF_CLAIMED_CELL = -50  # so low that runs keep out of earlier blocks
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class MisplacedRun:
    """The positions from `start` up to `stop`."""

    start: int
    stop: int
    shift: int
    """How many rows further down each text belongs, or `UNSHIFTED`."""
    odds: float
    """The sum of the gains."""

    @property
    def positions(self) -> range:
        return range(self.start, self.stop)

    @property
    def span(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def size(self) -> int:
        return self.stop - self.start


def find_runs(gains: Mapping[int, np.ndarray], is_free: np.ndarray) -> list[MisplacedRun]:
    """The best runs that do not overlap. `gains` has each cell's gain by shift; `is_free` marks the cells to use."""
    candidates = []
    for shift, cell_gains in gains.items():
        threshold = np.log(len(is_free)) + (_MIN_ODDS_UNSHIFTED if shift == UNSHIFTED else _MIN_ODDS_SHIFTED)
        if cell_gains.clip(0).sum() <= threshold:
            continue
        stretches = _high_stretches(np.where(is_free, cell_gains, _GAIN_OF_CLAIMED_CELL), threshold)
        candidates += [MisplacedRun(start, stop, shift, odds) for start, stop, odds in stretches]
    return _without_overlaps(candidates, len(is_free))


def _high_stretches(gains: np.ndarray, threshold: float) -> Iterator[tuple[int, int, float]]:
    """Yield `(start, stop, sum)` for each stretch whose sum of gains passes the threshold.

    Take a running sum that starts again whenever it falls to 0. Between two zeros it forms a hill, and a stretch leads
    from the foot of a hill to its peak. What follows the peak is searched again, since it may hold another stretch.
    """
    pending = [(0, len(gains))]
    while pending:
        low, high = pending.pop()
        totals = np.concatenate([[0], np.cumsum(gains[low:high])])
        heights = totals - np.minimum.accumulate(totals)
        feet = np.append(np.flatnonzero(heights <= _ROUNDING_ERROR), len(heights))
        is_high = np.maximum.reduceat(heights, feet[:-1]) > threshold
        for foot, next_foot in zip(feet[:-1][is_high].tolist(), feet[1:][is_high].tolist(), strict=True):
            peak = foot + _first_peak(heights[foot:next_foot], threshold)
            yield low + foot, low + peak, float(heights[peak])
            pending.append((low + peak, low + next_foot - 1))


def _first_peak(heights: np.ndarray, depth: float) -> int:
    """The highest point before the first dip of this depth. Such a dip is a sound stretch between two runs."""
    dips = np.flatnonzero(np.maximum.accumulate(heights) - heights > depth)
    return int(np.argmax(heights[: dips[0]] if len(dips) else heights))


def _without_overlaps(candidates: list[MisplacedRun], row_count: int) -> list[MisplacedRun]:
    """Take the runs from the best down. Each keeps the rows that are left, if they are most of it and in one piece."""
    is_taken, chosen = np.zeros(row_count, bool), []
    for run in sorted(candidates, key=lambda run: -run.odds):
        if run.size < _MIN_ROWS or is_taken[run.span].mean() >= _MAX_SHARE_TAKEN:
            continue
        left = run.start + np.flatnonzero(~is_taken[run.span])
        trimmed = replace(run, start=int(left[0]), stop=int(left[-1]) + 1)
        if trimmed.size == len(left):
            is_taken[left] = True
            chosen.append(trimmed)
    return chosen
