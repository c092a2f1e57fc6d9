"""Find single cells that are copies from, swapped with, or plainly about, another row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from curation.analysis.misassignment.blocks import NOWHERE, Column
from curation.analysis.misassignment.fit import Vectors, score_evidence

_SUSPECTS = 2400
# Log odds, chosen with `benchmarks.planted --part tune`. The first two count on top of the log of the table's size.
_SWAP_ODDS = 4
_STRAY_ODDS = 4
_MISFIT_ODDS = -6
_KINDRED = 0.15


@dataclass(frozen=True)
class Single:
    column: str
    at: int
    home: int
    """The position of the row that it fits."""
    kind: str
    score: float


class _Judge:
    def __init__(self, column: Column, free: np.ndarray, most: int) -> None:
        self.column, self.name, self.sound = column, str(column.cells.name), column.present & free
        self.scale = score_evidence(column.fit, self.sound)
        self.own = np.interp(column.fit.context, *self.scale)
        suspects = np.flatnonzero(self.sound & ((column.fit.best > column.fit.context) | (self.own < 2)))
        self.suspects = np.sort(suspects[np.argsort(self.own[suspects], kind="stable")[:most]])

    @property
    def can_tell(self) -> bool:
        """Where many sound texts share nothing with their row, chance alone makes pairs that look swapped."""
        return bool(self.scale[1][0] <= -1.2 - np.log(self.sound.sum()) / 5)

    def copies(self) -> Iterator[Single]:
        own, ranks, twins = self.own, self.column.evidence[:, 0], self.column.twins
        for at in np.flatnonzero(self.sound & (twins != NOWHERE)).tolist():
            gain = max(own[twins[at]] - own[at], ranks[twins[at]] - ranks[at])
            if gain > 4 and own[at] < 1.5 and ranks[at] < 1.5:
                yield Single(self.name, at, int(twins[at]), "copy", float(gain))

    def moved(self, vectors: Vectors, anchor: str, rows: np.ndarray, flagged: set[int]) -> Iterator[Single]:
        which, size = np.searchsorted(rows, self.suspects), np.log(len(self.sound))
        scores = vectors.to_rows(self.name, which)
        gain = np.interp(scores, *self.scale) - self.own[self.suspects, None]
        # Rows on one subject fit each other's texts without any fault.
        gain[vectors.to_anchors(anchor, which) > _KINDRED] = -np.inf
        gain[np.arange(len(which)), which] = -np.inf
        among = gain[:, which]
        mutual = np.where(np.minimum(among, among.T) > 1, among + among.T, -np.inf)
        for one in np.argsort(-mutual.max(axis=1), kind="stable").tolist():
            at, home, score = (
                int(self.suspects[one]),
                int(self.suspects[mutual[one].argmax()]),
                float(mutual[one].max()),
            )
            if score > size + _SWAP_ODDS and not {at, home} & flagged:
                flagged |= {at, home}
                yield Single(self.name, at, home, "swap", score)
        homes = np.where(np.isfinite(gain), scores, 0).argmax(axis=1)
        for one, at in enumerate(self.suspects.tolist()):
            score = float(gain[one, homes[one]])
            misfit = self.own[at] < _MISFIT_ODDS or (self.own[at] < -2 and score > size + _STRAY_ODDS)
            if misfit and np.isfinite(score) and at not in flagged and self.column.weights[at] > 0.5:
                yield Single(self.name, at, int(rows[homes[one]]), "stray", score)


def find_singles(
    columns: Mapping[str, Column], frame: pd.DataFrame, free: Mapping[str, np.ndarray], whole: Vectors | None
) -> Iterator[Single]:
    """`free` says which cells of each column lie outside the misplaced blocks."""
    usable = [
        name
        for name, column in columns.items()
        if (column.present & free[name]).sum() >= 8 and len(column.fit.strangers)
    ]
    judges = [
        judge for name in usable if (judge := _Judge(columns[name], free[name], _SUSPECTS // len(usable))).can_tell
    ]
    if not judges:
        return
    # Sound rows join in, so that rare words weigh what they do in the table, and a stray can find its home.
    rows = np.arange(0, len(frame), max(1, len(frame) // 500))
    rows = np.unique(np.concatenate([rows, *(judge.suspects for judge in judges)]))
    vectors = whole or Vectors(frame.iloc[rows])
    for judge in judges:
        copies = list(judge.copies())
        yield from copies
        if len(judge.suspects):
            yield from judge.moved(vectors, frame.columns[0], rows, {single.at for single in copies})
