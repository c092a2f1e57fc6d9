"""Measure how well each text fits its own row, its neighbours and other rows.

Texts are compared by the cosine of their TF-IDF vectors over character 5-grams. There are two measures:

- The *rank* of an anchor for a text is the share of all anchors that are more similar to the text, so 0 is the best.
  It is taken for the text's own anchor and for those up to three rows away, and serves to find blocks.
- The *similarity* of a text to a row takes in all other columns of that row. It serves to judge single cells.

A long table is cut into chunks, and texts are compared only within their chunk. That keeps the work linear.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from curation.dataset.engine import threaded
from curation.tables import texts
from curation.text.normalise import words_only
from curation.text.shingles import tfidf

SHIFTS = (0, 1, -1, 2, -2, 3, -3)
"""How many rows further down a text may belong."""

# Chosen by judgement. All but the first only bound time and memory.
_ANCHOR_WEIGHT = 2  # in a row as a whole, the anchor counts as much as this many other columns
_CHUNK_ROWS = 450
_MAX_CHARACTERS = 1500
_ROWS_PER_THINNING = 2000


@dataclass(frozen=True)
class ColumnFit:
    """The measures for one dependent column. All but the last have one entry for each position."""

    ranks: np.ndarray
    """One column for each of `SHIFTS`: the rank of the anchor that far away. NaN where there is nothing to compare."""
    anchor_counts: np.ndarray
    """Among how many distinct anchors the ranks were taken."""
    own_similarity: np.ndarray
    """The similarity to the text's own row."""
    best_other_similarity: np.ndarray
    """The greatest similarity to a row with another anchor."""
    other_similarities: np.ndarray
    """A sample of the similarities of all texts to rows with other anchors."""

    @property
    def own_ranks(self) -> np.ndarray:
        """The rank of each text's own anchor."""
        return self.ranks[:, 0]


class TextVectors:
    """The TF-IDF vectors of a frame whose first column is the anchor."""

    def __init__(self, frame: pd.DataFrame) -> None:
        matrices = tfidf([texts(words_only(frame[name].str[:_MAX_CHARACTERS]).fillna("")) for name in frame])
        anchors, *dependents = matrices
        self._columns = dict(zip(frame, matrices, strict=True))
        self._anchors = anchors.T.tocsr()
        self.has_one_dependent = len(dependents) == 1
        self._whole_rows: Any = None if self.has_one_dependent else sum(dependents, anchors * _ANCHOR_WEIGHT)
        self._squared_weights = frame.notna().to_numpy(np.float32) * ([_ANCHOR_WEIGHT**2] + [1] * len(dependents))

    def similarity_to_anchors(self, column: str, positions: np.ndarray) -> np.ndarray:
        """A matrix with a line for each of these texts, and a column for each row's anchor."""
        return (self._columns[column][positions] @ self._anchors).toarray()

    def similarity_to_rows(self, column: str, positions: np.ndarray) -> np.ndarray:
        """Like `similarity_to_anchors`, but to all that each row holds outside `column`."""
        if self.has_one_dependent:
            return self.similarity_to_anchors(column, positions)
        rest_of_rows = (self._whole_rows - self._columns[column]).T.tocsr()
        products = (self._columns[column][positions] @ rest_of_rows).toarray()
        # The length of a sum of unit vectors is taken as if they shared no n-gram.
        weights = self._squared_weights
        squared_lengths = weights.sum(axis=1) - weights[:, list(self._columns).index(column)]
        return products / np.sqrt(squared_lengths.clip(1), dtype=np.float32)


def measure_fits(frame: pd.DataFrame, anchor_ids: np.ndarray) -> tuple[dict[str, ColumnFit], TextVectors | None]:
    """Return the fit of each dependent column and, if the table is a single chunk, its vectors for further use.

    The frame's first column is the anchor. Rows with the same anchor text have the same entry in `anchor_ids`.
    """
    anchor, *dependents = frame.columns
    # The cores share the columns of a short table, and the chunks of a long one.
    if len(frame) <= _CHUNK_ROWS:
        chunk = _FitChunk(frame, anchor_ids, 0, len(frame))
        column_fits, vectors = threaded(chunk.measure, dependents), chunk.vectors
    else:
        column_fits, vectors = _measure_in_chunks(frame, anchor_ids, dependents), None
    fits = dict(zip(dependents, column_fits, strict=True))
    for name, fit in fits.items():
        fit.ranks[(frame[name].isna() | frame[anchor].isna()).to_numpy()] = np.nan
    return fits, vectors


def _measure_in_chunks(frame: pd.DataFrame, anchor_ids: np.ndarray, columns: list[str]) -> list[ColumnFit]:
    def measure_chunk(bounds: tuple[int, int]) -> list[ColumnFit]:
        chunk = _FitChunk(frame, anchor_ids, *bounds)
        return [chunk.measure(name) for name in columns]

    edges = np.linspace(0, len(frame), math.ceil(len(frame) / _CHUNK_ROWS) + 1).astype(int).tolist()
    fits_by_chunk = threaded(measure_chunk, list(pairwise(edges)))
    return [_concatenated(pieces) for pieces in zip(*fits_by_chunk, strict=True)]


def _concatenated(fits: Sequence[ColumnFit]) -> ColumnFit:
    return ColumnFit(*(np.concatenate([getattr(fit, field.name) for fit in fits]) for field in fields(ColumnFit)))


class _FitChunk:
    """The rows from `start` up to `stop`, with a margin on each side for the anchors that shifts reach."""

    def __init__(self, frame: pd.DataFrame, anchor_ids: np.ndarray, start: int, stop: int) -> None:
        low, high = max(0, start - max(SHIFTS)), min(len(frame), stop + max(SHIFTS))
        anchor_ids = anchor_ids[low:high]
        self.vectors = TextVectors(frame.iloc[low:high])
        self._rows = frame.iloc[start:stop]
        self._positions = np.arange(start - low, stop - low)  # of these rows among the vectors
        self._has_other_anchor = anchor_ids[self._positions, None] != anchor_ids[None, :]
        self._distinct_anchors = np.unique(anchor_ids, return_index=True)[1]
        # The longer the table, the thinner each chunk's sample: every similarity, every third, every fifth, …
        self._sample_step = 1 + 2 * (len(frame) // _ROWS_PER_THINNING)

    def measure(self, column: str) -> ColumnFit:
        vectors, positions = self.vectors, self._positions
        to_anchors = vectors.similarity_to_anchors(column, positions)
        to_rows = to_anchors if vectors.has_one_dependent else vectors.similarity_to_rows(column, positions)
        has_text = self._rows[column].notna().to_numpy()
        return ColumnFit(
            ranks=self._ranks(to_anchors),
            anchor_counts=np.full(len(positions), len(self._distinct_anchors)),
            own_similarity=to_rows[np.arange(len(positions)), positions],
            best_other_similarity=np.where(self._has_other_anchor, to_rows, 0).max(axis=1),
            other_similarities=to_rows[self._has_other_anchor & has_text[:, None]][:: self._sample_step].copy(),
        )

    def _ranks(self, similarities: np.ndarray) -> np.ndarray:
        """For each text and shift, the share of the distinct anchors that are more similar. Ties count half."""
        row_count, anchor_count = similarities.shape
        rows = np.arange(row_count)[:, None]
        targets = self._positions[:, None] + np.array(SHIFTS)
        # Similarities lie between 0 and 1. Add 2 × row to each row's sorted similarities, so that all rows form one
        # sorted array, and one `searchsorted` ranks them all.
        offsets = 2 * rows.astype(float)
        ordered = (np.sort(similarities[:, self._distinct_anchors], axis=1) + offsets).ravel()
        sought = similarities[rows, targets.clip(0, anchor_count - 1)] + offsets
        places = (np.searchsorted(ordered, sought, "left") + np.searchsorted(ordered, sought, "right") + 1) / 2
        # In units of one row's entries, a row ends at row + 1. What lies between a place and that end is more similar.
        ranks = (rows + 1 - places / len(self._distinct_anchors)).clip(0).astype(np.float32)
        ranks[(targets < 0) | (targets >= anchor_count)] = np.nan
        return ranks
