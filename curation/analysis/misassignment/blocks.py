"""Find the runs of cells whose texts belong to other rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.analysis.misassignment.fit import SHIFTS, Fit, rank_evidence
from curation.dataset.part import hashed
from curation.tables import texts

NOWHERE = -1
_FEWEST = 3


@dataclass(frozen=True)
class Run:
    start: int
    stop: int
    shift: int
    """How many rows further on each text belongs; 0 where the texts are strangers or copies."""
    score: float


class Column:
    """One dependent column, in key order, with what is known of its texts."""

    def __init__(self, cells: pd.Series, fit: Fit, anchors: np.ndarray) -> None:
        self.cells, self.fit, self.anchors = cells, fit, anchors
        self.present = ~np.isnan(fit.ranks[:, 0])
        lengths = cells.str.len().fillna(0).to_numpy(float)
        # "We are against it" shares no word with any statement, so a terse text's misfit proves little.
        self.weights = (
            np.clip(lengths / np.quantile(lengths[self.present], 0.3), 0, 1) ** 2 if self.present.any() else lengths
        )
        self.learn(None)
        self.twins = self._exact_twins()
        self._origins: dict[tuple[int, int, int], int] = {}

    def learn(self, sound: np.ndarray | None) -> None:
        evidence = rank_evidence(self.fit, sound)
        self.evidence = np.where(evidence < 0, evidence * self.weights[:, None], evidence)

    @property
    def is_judgeable(self) -> bool:
        """Whether enough texts are close to their own row, or a neighbour, for a misfit to mean anything."""
        near = self.fit.ranks[self.present][:, :3] <= 0.05
        return len(near) >= 8 and bool(near.mean(axis=0).max() >= 0.25)

    def _exact_twins(self) -> np.ndarray:
        """For a text that also stands under another anchor, the copy that fits best."""
        long = np.flatnonzero(self.present & (self.cells.str.len() >= 20).fillna(False).to_numpy(bool))
        frame = pd.DataFrame({"hash": hashed(self.cells.iloc[long]), "at": long, "fit": self.fit.context[long]})
        if not frame["hash"].duplicated().any():
            return np.full(len(self.cells), NOWHERE)
        frame["rank"] = self.fit.ranks[long, 0]
        frame = frame[frame["hash"].duplicated(keep=False)].sort_values(["rank", "fit"], ascending=[True, False])
        twins = np.full(len(self.cells), NOWHERE)
        twins[frame["at"]] = frame.groupby("hash")["at"].transform("first")
        # A stock phrase stands in many rows and belongs to none.
        twins[frame["at"][frame.groupby("hash")["at"].transform("size") > 4]] = NOWHERE
        twins[self.anchors[twins] == self.anchors] = NOWHERE
        return twins

    def gains(self) -> dict[int, np.ndarray]:
        """For each way of being misplaced, how much better it explains each cell than being in place."""
        own = self.evidence[:, 0]
        gains = {shift: self.evidence[:, at] - own for at, shift in enumerate(SHIFTS) if shift}
        return gains | {0: np.where(self.twins == NOWHERE, -own, np.maximum(own[self.twins] - own, -own) + 1)}

    def origin(self, at: int, outside: Run) -> int:
        """The row elsewhere that holds this text or nearly."""
        if (at, outside.start, outside.stop) not in self._origins:
            self._origins[at, outside.start, outside.stop] = self._origin(at, outside)
        return self._origins[at, outside.start, outside.stop]

    def _origin(self, at: int, outside: Run) -> int:
        if self.twins[at] != NOWHERE and not outside.start <= self.twins[at] < outside.stop:
            return int(self.twins[at])
        if not self.present[at] or len(self.cells.iloc[at]) < 20:
            return NOWHERE
        nearby = self.twins[max(0, at - 50) : at + 50]
        centre = int(np.median(nearby[nearby != NOWHERE])) if (nearby != NOWHERE).any() else at
        low = max(0, centre - 1000)
        others = texts(self.cells.iloc[low : centre + 1000])
        for inside in range(max(low, outside.start), min(low + len(others), outside.stop)):
            others[inside - low] = None
        best = process.extractOne(self.cells.iloc[at], others, scorer=fuzz.ratio, score_cutoff=75)
        if best is None or self.anchors[low + best[2]] == self.anchors[at]:
            return NOWHERE
        return low + best[2]


def _segments(gains: np.ndarray, threshold: float) -> Iterator[tuple[int, int, float]]:
    """The stretches whose summed gain passes the threshold, each as high-scoring as it can be."""
    pending = [(0, len(gains))]
    while pending:
        low, high = pending.pop()
        total = np.concatenate([[0], np.cumsum(gains[low:high])])
        height = total - np.minimum.accumulate(total)
        floors = np.append(np.flatnonzero(height <= 1e-9), len(height))
        peaks = np.maximum.reduceat(height, floors[:-1])
        for floor, end in zip(floors[:-1][peaks > threshold], floors[1:][peaks > threshold], strict=True):
            # A dip as deep as the threshold is a sound stretch between two blocks.
            climb = height[floor:end]
            dips = np.flatnonzero((np.maximum.accumulate(climb) - climb) > threshold)
            stop = floor + int(np.argmax(climb[: dips[0]] if len(dips) else climb))
            yield low + int(floor), low + int(stop), float(height[stop])
            pending.append((low + int(stop), low + int(end) - 1))


def find_runs(gains: dict[int, np.ndarray], free: np.ndarray) -> list[Run]:
    """The best explanations that do not overlap. A stranger needs more proof than a text found next door."""
    size = np.log(len(free))
    candidates = [
        Run(start, stop, shift, score)
        for shift, own in gains.items()
        for start, stop, score in _segments(np.where(free, own, -50), size + (9 if shift else 7))
    ]
    taken, chosen = np.zeros(len(free), bool), []
    for run in sorted(candidates, key=lambda run: -run.score):
        if run.stop - run.start >= _FEWEST and taken[run.start : run.stop].mean() < 0.5:
            rest = np.flatnonzero(~taken[run.start : run.stop]) + run.start
            if rest[-1] - rest[0] + 1 == len(rest):
                taken[rest] = True
                chosen.append(Run(int(rest[0]), int(rest[-1]) + 1, run.shift, run.score))
    return chosen


def refined(run: Run, columns: list[Column], groups: np.ndarray) -> Run:
    """Settle a run's edges, which the ranks alone leave a row or two uncertain."""
    start, stop, size = run.start, run.stop, len(groups)

    def fit(at: int) -> float:
        return float(np.mean([column.evidence[at, 0] for column in columns]))

    def copied(at: int) -> bool:
        found = [column.origin(at, run) for column in columns if column.present[at]]
        return sum(home != NOWHERE for home in found) * 2 > len(found)

    if run.shift:
        # The rows whose texts moved into the run must now hold something else, unless they kept a copy.
        for _ in range(abs(run.shift)):
            at, moved = (stop, stop - run.shift) if run.shift > 0 else (start - 1, start - 1 - run.shift)
            if 0 <= at < size and 0 <= moved < size and not any(c.twins[moved] == at for c in columns) and fit(at) < 2:
                start, stop = min(start, at), max(stop, at + 1)
    elif np.mean([copied(at) for at in range(start, stop, max(1, (stop - start) // 8))]) >= 0.5:
        while start < stop - 1 and not copied(start):
            start += 1
        while stop > start + 1 and not copied(stop - 1):
            stop -= 1
        while start > 0 and copied(start - 1):
            start -= 1
        while stop < size and copied(stop):
            stop += 1
    # What fills nearly all of a group fills all of it, but for cells that plainly fit.
    low, high = np.flatnonzero(groups == groups[(start + stop) // 2])[[0, -1]] + [0, 1]
    if min(stop, high) - max(start, low) >= 0.8 * (high - low) and max(low - start, stop - high) <= 2:
        outside = [*range(low, start), *range(stop, high)]
        if all(fit(at) < 3 for at in outside):
            start, stop = int(low), int(high)
    return Run(start, stop, run.shift, run.score)
