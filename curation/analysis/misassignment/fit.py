"""How well each text fits its own row, and its neighbours', as log-likelihood ratios learnt from the table itself."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from curation.dataset.engine import threaded
from curation.tables import texts
from curation.text.normalise import words_only
from curation.text.shingles import tfidf

SHIFTS = (0, 1, -1, 2, -2, 3, -3)
_MARGIN = 3
# Texts are ranked among this many rows, which keeps the work linear in the table's size.
_CHUNK = 450
_LONGEST = 1500
_ANCHOR_WEIGHT = 2
_RANK_EDGES = np.array([0.004, 0.012, 0.04, 0.12, 0.35])


@dataclass(frozen=True)
class Fit:
    """For one column, by position: the share of other anchors that its text is closer to, for each shift."""

    ranks: np.ndarray
    rivals: np.ndarray
    """How many anchors it was ranked among."""
    context: np.ndarray
    """Its similarity to everything else in its row."""
    best: np.ndarray
    """Its greatest similarity to another row."""
    strangers: np.ndarray
    """A sample of its similarities to other rows."""


class Vectors:
    """Some rows of a table, whose first column is the anchor, ready to be compared."""

    def __init__(self, frame: pd.DataFrame) -> None:
        matrices = tfidf([texts(words_only(frame[name].str[:_LONGEST]).fillna("")) for name in frame])
        self._texts = dict(zip(frame, matrices, strict=True))
        self._anchors = matrices[0].T.tocsr()
        self._present = frame.notna().to_numpy(np.float32) * ([_ANCHOR_WEIGHT**2] + [1] * (frame.shape[1] - 1))
        self._rows = sum(matrices[1:], matrices[0] * _ANCHOR_WEIGHT) if len(matrices) > 2 else None
        self._others: dict[str, Any] = {}

    def to_anchors(self, column: str, which: np.ndarray) -> np.ndarray:
        return (self._texts[column][which] @ self._anchors).toarray()

    def to_rows(self, column: str, which: np.ndarray, to_anchors: np.ndarray | None = None) -> np.ndarray:
        """These texts against everything in each row but their own column."""
        if self._rows is None:
            return self.to_anchors(column, which) if to_anchors is None else to_anchors
        if column not in self._others:
            self._others[column] = (self._rows - self._texts[column]).T.tocsr()
        scores = (self._texts[column][which] @ self._others[column]).toarray()
        others = self._present.sum(axis=1) - self._present[:, list(self._texts).index(column)]
        return scores / np.sqrt(others.clip(1), dtype=np.float32)


def _chunk(frame: pd.DataFrame, anchors: np.ndarray, start: int, stop: int, whole: Vectors | None) -> list[Fit]:
    low, high = max(0, start - _MARGIN), min(len(frame), stop + _MARGIN)
    vectors = whole or Vectors(frame.iloc[low:high])
    own = np.arange(start - low, stop - low)
    steps = np.arange(len(own))
    same = anchors[low:high][own, None] == anchors[low:high][None, :]
    distinct = np.unique(anchors[low:high], return_index=True)[1]

    def fit(name: str) -> Fit:
        scores = vectors.to_anchors(name, own)
        # Each row's scores, lifted clear of the row before, rank all shifts in one search.
        lift = 2.0 * steps[:, None]
        ordered = (np.sort(scores[:, distinct], axis=1) + lift).ravel()
        targets = own[:, None] + np.array(SHIFTS)
        wanted = scores[steps[:, None], targets.clip(0, high - low - 1)] + lift
        middle = (np.searchsorted(ordered, wanted, "left") + np.searchsorted(ordered, wanted, "right") + 1) / 2
        ranks = (steps[:, None] + 1 - middle / len(distinct)).clip(0).astype(np.float32)
        ranks[(targets < 0) | (targets >= high - low)] = np.nan
        scores = vectors.to_rows(name, own, scores)
        strangers = scores[~same & frame[name].iloc[start:stop].notna().to_numpy()[:, None]]
        sample = strangers[:: len(frame) // 2000 * 2 + 1].copy()
        best = np.where(same, 0, scores).max(axis=1)
        return Fit(ranks, np.full(len(own), len(distinct)), scores[steps, own], best, sample)

    # A long table spreads its chunks over the cores, and a short one its columns.
    return threaded(fit, list(frame)[1:]) if whole else [fit(name) for name in frame.columns[1:]]


def fits(frame: pd.DataFrame) -> tuple[dict[str, Fit], Vectors | None]:
    """The fit of each column that follows the anchor in the frame, and for a small table its vectors."""
    whole = Vectors(frame) if len(frame) <= _CHUNK else None
    anchors = pd.factorize(frame.iloc[:, 0].fillna(""))[0]
    edges = np.linspace(0, len(frame), -(-len(frame) // _CHUNK) + 1).astype(int).tolist()
    chunks = threaded(lambda span: _chunk(frame, anchors, span[0], span[1], whole), list(pairwise(edges)))
    found = {}
    for at, name in enumerate(frame.columns[1:]):
        fit = Fit(*(np.concatenate([vars(chunk[at])[field] for chunk in chunks]) for field in vars(chunks[0][at])))
        fit.ranks[(frame[name].isna() | frame.iloc[:, 0].isna()).to_numpy()] = np.nan
        found[name] = fit
    return found, whole


def rank_evidence(fit: Fit, sound: np.ndarray | None) -> np.ndarray:
    """For each text and shift, how much likelier its rank is if it belongs there than if it is a stranger.

    `sound` says which texts to learn from. Without it, every text's best shift stands in for the truth.
    """
    rivals = float(np.median(fit.rivals))
    edges = np.unique(np.append(np.ceil(_RANK_EDGES * rivals - 0.25).clip(1), 1) - 0.25) / rivals
    chance = np.diff(np.concatenate([[0], edges + 0.25 / rivals, [1]]))
    bins = np.digitize(fit.ranks, edges)
    known = ~np.isnan(fit.ranks[:, 0])
    counts = np.bincount(bins[known if sound is None else known & sound, 0], minlength=len(chance)).astype(float)
    if sound is None:
        # Much of the column may be misplaced, so the first pass assumes that few sound texts rank low.
        counts = np.max([np.bincount(bins[known, at], minlength=len(chance)) for at in range(3)], axis=0).astype(float)
        counts[-2:] = np.minimum(counts[-2:], 0.04 * counts.sum())
    shares = (counts + 2 * chance) / (counts.sum() + 2)
    ratios = np.minimum.accumulate(np.log(shares / chance)).clip(-5, 6)
    return np.where(np.isnan(fit.ranks), 0.0, ratios[bins])


def score_evidence(fit: Fit, sound: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Similarities, and at each how much likelier it is with a text's own row than with another."""
    own = np.sort(fit.context[sound])
    strangers = np.sort(fit.strangers)
    points = np.unique(
        np.concatenate([np.quantile(strangers, [0.5, 0.8, 0.95, 0.99, 0.998]), np.quantile(own, [0.1, 0.3, 0.6])])
    )
    mine, theirs = (np.diff(np.searchsorted(v, [-1, *points, 2], "right")) for v in (own, strangers))
    ratios = np.log((mine + 0.3) / (len(own) + 2) / ((theirs + 0.5) / (len(strangers) + 2)))
    centres = np.convolve([0, *points, points[-1] * 1.3], [0.5, 0.5], "valid")
    return centres, np.maximum.accumulate(ratios)
