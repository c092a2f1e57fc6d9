"""Turn ranks and similarities into log odds that a text belongs to a row.

Both measures are sorted into bins. A bin's log odds are log(share of the texts in their own row that fall into it /
share of unrelated texts that do). So 3 means that the measure is 20 times likelier for a text that belongs there,
and -3 that it is 20 times likelier for one that does not. See the package for where the numbers below came from.
"""

from dataclasses import dataclass

import numpy as np

from curation.analysis.misassignment.fit import SHIFTS, ColumnFit

SMALL_SHIFTS = [SHIFTS.index(shift) for shift in (0, 1, -1)]
"""The columns of `ColumnFit.ranks` for a text's own anchor and its two direct neighbours."""

_RANK_EDGES = np.array([0.004, 0.012, 0.04, 0.12, 0.35])
# Ranks move in steps of half an anchor. Edges lie a quarter of an anchor lower, so that no rank falls on one.
_EDGE_OFFSET = 0.25
_ASSUMED_SHARE_IN_POOR_BIN = 0.04
_MIN_RANK_ODDS, _MAX_RANK_ODDS = -5, 6

# Similarities are cut into bins at these quantiles of those to other rows, and of those to a text's own row.
_OTHER_QUANTILES = (0.5, 0.8, 0.95, 0.99, 0.998)
_OWN_QUANTILES = (0.1, 0.3, 0.6)
_TOP_BIN_END = 1.3  # times the last edge

# Added to the counts, so that an empty bin gives finite odds.
_PRIOR_TOTAL = 2
_PRIOR_OWN, _PRIOR_OTHER = 0.3, 0.5


class RankBins:
    """The ranks of one column, sorted into bins."""

    def __init__(self, fit: ColumnFit) -> None:
        edges, self._chance_shares = _rank_bins(float(np.median(fit.anchor_counts)))
        self._has_rank = ~np.isnan(fit.own_ranks)
        self._bins = np.zeros(fit.ranks.shape, np.uint8)
        for edge in edges:
            self._bins += fit.ranks >= edge
        self._bins[np.isnan(fit.ranks)] = len(self._chance_shares)  # a further bin for those that have no rank

    def odds(self, is_sound: np.ndarray | None) -> np.ndarray:
        """For each text and each of `SHIFTS`, the log odds that the text belongs there, or 0 where there is no rank.

        `is_sound` marks the texts to learn from. It is None in the first pass, when that is not yet known.
        """
        chance_shares, bin_count = self._chance_shares, len(self._chance_shares)
        if is_sound is None:
            counts = _assumed_counts(self._bins[:, SMALL_SHIFTS][self._has_rank], bin_count)
        else:
            counts = np.bincount(self._bins[:, 0][self._has_rank & is_sound], minlength=bin_count).astype(float)
        shares = (counts + _PRIOR_TOTAL * chance_shares) / (counts.sum() + _PRIOR_TOTAL)
        odds = np.minimum.accumulate(np.log(shares / chance_shares))  # a worse rank never has better odds
        return np.append(odds.clip(_MIN_RANK_ODDS, _MAX_RANK_ODDS), 0)[self._bins]


def _rank_bins(anchor_count: float) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the bins, and the share of unrelated texts in each. The first bin holds only the best rank."""
    whole_anchors = np.unique(np.append(np.ceil(_RANK_EDGES * anchor_count - _EDGE_OFFSET).clip(1), 1))
    edges = (whole_anchors - _EDGE_OFFSET) / anchor_count
    # An unrelated anchor is as likely to have one rank as another, so a bin's share is its width.
    return edges, np.diff(np.concatenate([[0], edges + _EDGE_OFFSET / anchor_count, [1]]))


def _assumed_counts(bins: np.ndarray, bin_count: int) -> np.ndarray:
    """Estimate how sound texts fall into the bins, in a column of which much may be misplaced.

    `bins` has a column for each small shift, and each bin gets its highest count over them. The two poorest bins are
    assumed to hold few sound texts.
    """
    bins = np.minimum(bins, bin_count - 1)  # a neighbour beyond the table's end counts as a poor fit
    counts = np.max([np.bincount(of_shift, minlength=bin_count) for of_shift in bins.T], axis=0).astype(float)
    counts[-2:] = np.minimum(counts[-2:], _ASSUMED_SHARE_IN_POOR_BIN * counts.sum())
    return counts


@dataclass(frozen=True)
class SimilarityScale:
    """A rising curve from a text's similarity to a row, to the log odds that it belongs there."""

    similarities: np.ndarray
    odds: np.ndarray

    def odds_of(self, similarities: np.ndarray) -> np.ndarray:
        return np.interp(similarities, self.similarities, self.odds)


def similarity_scale(fit: ColumnFit, is_sound: np.ndarray) -> SimilarityScale:
    """Learn the curve from the texts marked `is_sound`. It has one point in the middle of each bin."""
    to_own_row, to_other_rows = np.sort(fit.own_similarity[is_sound]), np.sort(fit.other_similarities)
    edges = np.union1d(np.quantile(to_other_rows, _OTHER_QUANTILES), np.quantile(to_own_row, _OWN_QUANTILES))
    odds = np.log(_bin_shares(to_own_row, edges, _PRIOR_OWN) / _bin_shares(to_other_rows, edges, _PRIOR_OTHER))
    bounds = np.array([0, *edges, edges[-1] * _TOP_BIN_END])
    return SimilarityScale((bounds[:-1] + bounds[1:]) / 2, np.maximum.accumulate(odds))


def _bin_shares(sorted_values: np.ndarray, edges: np.ndarray, prior: float) -> np.ndarray:
    counts = np.diff(np.searchsorted(sorted_values, edges, "right"), prepend=0, append=len(sorted_values))
    return (counts + prior) / (len(sorted_values) + _PRIOR_TOTAL)
