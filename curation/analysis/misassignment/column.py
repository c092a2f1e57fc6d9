"""What is known of one dependent column: where its texts seem to belong, and which of them are copies."""

from functools import cached_property

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.analysis.misassignment.evidence import SMALL_SHIFTS, RankBins
from curation.analysis.misassignment.fit import SHIFTS, ColumnFit
from curation.analysis.misassignment.runs import UNSHIFTED, MisplacedRun
from curation.analysis.misassignment.table import AnchoredTable

NOWHERE = -1
"""Stands in place of a position if there is none."""

# See the package for where these numbers came from.
MIN_TEXTS = 8  # fewer are too few to learn from
_GOOD_RANK = 0.05
_MIN_SHARE_WITH_GOOD_RANK = 0.25
_SHORT_TEXT_QUANTILE = 0.3
_ODDS_FOR_BEING_A_COPY = 1
_MIN_COPY_LENGTH = 20  # characters; shorter texts recur by chance
_MAX_COPIES = 4  # a text that occurs more often is a stock phrase, and belongs to no row
_MIN_NEAR_COPY_PERCENT = 75
_NEIGHBOUR_ROWS = 50
_SEARCHED_ROWS = 1000


class DependentColumn:
    """The texts of a column that is about an anchor. Every array has one entry for each position."""

    def __init__(self, table: AnchoredTable, name: str, fit: ColumnFit) -> None:
        self.name, self.fit = name, fit
        self._table, self._rank_bins = table, RankBins(fit)
        self._near_originals: dict[tuple[int, int, int], int] = {}
        self.has_text = ~np.isnan(fit.own_ranks)
        """True where the row has both a text and an anchor."""
        self.length_weights = self._length_weights()
        """From 0 to 1, how much it counts against a text that it does not fit its row."""
        self.originals = self._exact_originals()
        """For a text that also stands under another anchor and fits better there, that position. Else `NOWHERE`."""
        self.odds = self._weighted_odds(None)
        """One column for each of `SHIFTS`: the log odds that the text belongs there."""

    @property
    def own_odds(self) -> np.ndarray:
        """The log odds that each text belongs in its own row."""
        return self.odds[:, 0]

    @cached_property
    def use_counts(self) -> np.ndarray:
        """In how many rows each text stands. 0 where there is no text."""
        text_ids, _ = pd.factorize(self.fit.text_hashes)
        return np.bincount(text_ids)[text_ids] * (self.fit.lengths > 0)

    @property
    def can_be_judged(self) -> bool:
        """True if enough texts match their own anchor, or a neighbour's, for a mismatch to mean something."""
        good_count = max(np.count_nonzero(self.fit.ranks[:, at] <= _GOOD_RANK) for at in SMALL_SHIFTS)
        text_count = np.count_nonzero(self.has_text)
        return bool(text_count >= MIN_TEXTS and good_count / text_count >= _MIN_SHARE_WITH_GOOD_RANK)

    def learn_from(self, is_sound: np.ndarray) -> None:
        """Learn the odds anew from the texts marked as sound, if there are enough of them."""
        if (is_sound & self.has_text).sum() >= MIN_TEXTS:
            self.odds = self._weighted_odds(is_sound)

    def gains(self) -> dict[int, np.ndarray]:
        """For each shift, how much better it explains each text than being in the right row does, in log odds.

        Under `UNSHIFTED` stands the gain if the text is unrelated to all nearby rows, or is a copy of its original.
        """
        own_odds = self.own_odds
        gains = {shift: self.odds[:, at] - own_odds for at, shift in enumerate(SHIFTS) if shift}
        as_unrelated = -own_odds
        as_copy = np.maximum(own_odds[self.originals] - own_odds, as_unrelated) + _ODDS_FOR_BEING_A_COPY
        gains[UNSHIFTED] = np.where(self.originals == NOWHERE, as_unrelated, as_copy)
        return gains

    def original_outside(self, run: MisplacedRun, position: int) -> int:
        """The position outside the run that has this text, or nearly, under another anchor. Else `NOWHERE`."""
        original = int(self.originals[position])
        if original != NOWHERE and original not in run.positions:
            return original
        if not self.has_text[position] or self.fit.lengths[position] < _MIN_COPY_LENGTH:
            return NOWHERE
        key = (position, run.start, run.stop)
        if key not in self._near_originals:
            self._near_originals[key] = self._near_original(run, position)
        return self._near_originals[key]

    def _weighted_odds(self, is_sound: np.ndarray | None) -> np.ndarray:
        odds = self._rank_bins.odds(is_sound)
        # Only the odds against a row are weighted. A weight is at most 1, so it can only raise those.
        return np.maximum(odds, odds * self.length_weights[:, None], out=odds)

    def _length_weights(self) -> np.ndarray:
        """Short texts weigh less: "We are against it" shares no word with any statement, and may yet be in place."""
        if not self.has_text.any():
            return np.zeros(len(self.has_text))
        short_length = np.quantile(self.fit.lengths[self.has_text], _SHORT_TEXT_QUANTILE)
        return np.clip(self.fit.lengths / short_length, 0, 1) ** 2

    def _exact_originals(self) -> np.ndarray:
        fit, originals = self.fit, np.full(len(self.has_text), NOWHERE)
        positions = np.flatnonzero(self.has_text & (fit.lengths >= _MIN_COPY_LENGTH))
        hashes = np.sort(fit.text_hashes[positions])
        repeated_hashes = hashes[1:][hashes[1:] == hashes[:-1]]
        if not len(repeated_hashes):
            return originals
        positions = positions[pd.Index(fit.text_hashes[positions]).isin(repeated_hashes)]
        copies = pd.DataFrame(
            {
                "position": positions,
                "hash": fit.text_hashes[positions],
                "rank": fit.own_ranks[positions],
                "similarity": fit.own_similarity[positions],
            }
        )
        best_first = copies.sort_values(["rank", "similarity"], ascending=[True, False])
        by_text = best_first.groupby("hash")["position"]
        originals[best_first["position"]] = by_text.transform("first").where(
            by_text.transform("size") <= _MAX_COPIES, NOWHERE
        )
        # Under the same anchor a text is in place. This also clears each original's own entry.
        originals[fit.anchor_hashes[originals] == fit.anchor_hashes] = NOWHERE
        return originals

    def _near_original(self, run: MisplacedRun, position: int) -> int:
        """Search with rapidfuzz, around the rows that the neighbouring texts were copied from."""
        neighbours = self.originals[max(0, position - _NEIGHBOUR_ROWS) : position + _NEIGHBOUR_ROWS]
        neighbours = neighbours[neighbours != NOWHERE]
        centre = int(np.median(neighbours)) if len(neighbours) else position
        start = max(0, centre - _SEARCHED_ROWS)
        candidates = self._table.texts_between(start, centre + _SEARCHED_ROWS, self.name)
        for inside_run in range(max(start, run.start), min(start + len(candidates), run.stop)):
            candidates[inside_run - start] = None
        text = self._table.text(position, self.name)
        match = process.extractOne(text, candidates, scorer=fuzz.ratio, score_cutoff=_MIN_NEAR_COPY_PERCENT)
        if match is None:
            return NOWHERE
        _, _, offset = match
        is_under_same_anchor = self.fit.anchor_hashes[start + offset] == self.fit.anchor_hashes[position]
        return NOWHERE if is_under_same_anchor else start + offset
