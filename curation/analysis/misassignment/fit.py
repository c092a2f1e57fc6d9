"""Measure how well each text fits its own row, its neighbours and other rows.

There are two measures:

- The *rank* of an anchor for a text is the share of all anchors that are more similar to the text, so 0 is the best.
  It is taken for the text's own anchor and for those up to three rows away, and serves to find blocks.
- The *similarity* of a text to a row takes in all other columns of that row. It serves to judge single cells.

A long table is cut into chunks, and texts are compared only within their chunk. That keeps the work linear, and lets
threads or workers share it. The chunks depend only on the table's length, so every engine measures the same.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from curation.analysis.misassignment.table import AnchoredTable
from curation.analysis.misassignment.vectors import RowWords, TextVectors
from curation.dataset import Part
from curation.dataset.engine import threaded
from curation.dataset.hashing import hashed
from curation.dataset.portions import Columns, Portion, as_series, fetch, filled_cells, portion_rows, run_portions

SHIFTS = (0, 1, -1, 2, -2, 3, -3)
"""How many rows further down a text may belong."""

# Chosen by judgement, to bound time and memory.
_CHUNK_ROWS = 450
_ROWS_PER_THINNING = 2000
_MIN_ROWS_FOR_THREADS = 100


@dataclass(frozen=True)
class ColumnFit:
    """The measures for one dependent column. All but the last have one entry for each position."""

    lengths: np.ndarray
    """In characters. 0 where there is no text."""
    text_hashes: np.ndarray
    anchor_hashes: np.ndarray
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


def measure_fits(table: AnchoredTable) -> tuple[dict[str, ColumnFit], TextVectors | None]:
    """Return the fit of each dependent column and, if the table is a single chunk, its vectors for further use."""
    if table.size > _CHUNK_ROWS:
        fits_by_portion = run_portions(_portions(table))
        fits, vectors = [_concatenated(pieces) for pieces in zip(*fits_by_portion, strict=True)], None
    else:
        chunk = _FitChunk(_all_rows(table), 0, table.size, sample_step=1)
        is_worth_threads = table.size >= _MIN_ROWS_FOR_THREADS
        fits = list((threaded if is_worth_threads else map)(chunk.measure, table.dependents))
        vectors = chunk.vectors
    return dict(zip(table.dependents, fits, strict=True)), vectors


def _all_rows(table: AnchoredTable) -> "_MeasuredRows":
    """The rows of a short table. Those of a whole batch of tables are measured at once."""
    if place := table.sheet.head.place:
        return place.batch.result(_MeasuredRows.of_part, table.columns)[place.rows][table.row_numbers - 1]
    return _MeasuredRows.of(fetch(table.selection(slice(None))))


def _portions(table: AnchoredTable) -> list[Portion]:
    """Each portion is some whole chunks, with a margin on each side for the anchors that shifts reach."""
    edges = np.linspace(0, table.size, math.ceil(table.size / _CHUNK_ROWS) + 1).astype(int)
    chunks_in_portion = max(1, portion_rows(table.sheet) // _CHUNK_ROWS)
    # The longer the table, the thinner each chunk's sample: every similarity, every third, every fifth, …
    sample_step = 1 + 2 * (table.size // _ROWS_PER_THINNING)
    portions = []
    for first in range(0, len(edges) - 1, chunks_in_portion):
        chunk_edges = edges[first : first + chunks_in_portion + 1]
        span = _with_margin(chunk_edges[0], chunk_edges[-1])
        measure = partial(_measure_portion, (chunk_edges - span.start).tolist(), sample_step)
        portions.append(Portion(measure, [table.selection(span)]))
    return portions


def _with_margin(start: int, stop: int) -> slice:
    return slice(max(0, start - max(SHIFTS)), stop + max(SHIFTS))


def _measure_portion(chunk_edges: list[int], sample_step: int, cells: Columns) -> list[ColumnFit]:
    rows, dependents = _MeasuredRows.of(cells), list(cells)[1:]
    chunks = (_FitChunk(rows, start, stop, sample_step) for start, stop in pairwise(chunk_edges))
    fits_by_chunk = [[chunk.measure(name) for name in dependents] for chunk in chunks]
    return [_concatenated(pieces) for pieces in zip(*fits_by_chunk, strict=True)]


def _concatenated(fits: Sequence[ColumnFit]) -> ColumnFit:
    return ColumnFit(*(np.concatenate([getattr(fit, field.name) for fit in fits]) for field in fields(ColumnFit)))


@dataclass(frozen=True)
class _MeasuredRows:
    """What is worked out for all the rows of a portion at once. The first of the columns is the anchor."""

    words: RowWords
    lengths: dict[str, np.ndarray]
    hashes: dict[str, np.ndarray]

    @staticmethod
    def of(cells: Columns) -> "_MeasuredRows":
        lengths = {name: pc.utf8_length(column).fill_null(0).to_numpy() for name, column in cells.items()}
        hashes = {name: hashed(as_series(column)) for name, column in cells.items()}
        return _MeasuredRows(RowWords.of(cells), lengths, hashes)

    @staticmethod
    def of_part(part: Part, columns: Sequence[str]) -> "_MeasuredRows":
        return _MeasuredRows.of(filled_cells(part, columns))

    @property
    def anchor(self) -> str:
        return next(iter(self.lengths))

    def __getitem__(self, rows: np.ndarray | slice) -> "_MeasuredRows":
        lengths = {name: values[rows] for name, values in self.lengths.items()}
        return _MeasuredRows(self.words[rows], lengths, {name: values[rows] for name, values in self.hashes.items()})


class _FitChunk:
    """The rows of a portion from `start` up to `stop`, with a margin on each side."""

    def __init__(self, rows: _MeasuredRows, start: int, stop: int, sample_step: int) -> None:
        span = _with_margin(start, stop)
        self.vectors = TextVectors(rows.words[span])
        self._rows, self._own_rows, self._sample_step = rows, slice(start, stop), sample_step
        self._lines = slice(start - span.start, stop - span.start)  # of these rows among the vectors
        self._positions = np.arange(self._lines.start, self._lines.stop)
        anchor_hashes = rows.hashes[rows.anchor][span]
        self._has_other_anchor = anchor_hashes[self._lines, None] != anchor_hashes
        self._distinct_anchors = np.sort(np.unique(anchor_hashes, return_index=True)[1])

    def measure(self, column: str) -> ColumnFit:
        vectors, rows, own_rows = self.vectors, self._rows, self._own_rows
        to_anchors = vectors.similarity_to_anchors(column, self._lines)
        to_rows = to_anchors if vectors.has_one_dependent else vectors.similarity_to_rows(column, self._lines)
        has_text, has_anchor = rows.lengths[column][own_rows] > 0, rows.lengths[rows.anchor][own_rows] > 0
        ranks = self._ranks(to_anchors)
        ranks[~(has_text & has_anchor)] = np.nan
        return ColumnFit(
            lengths=rows.lengths[column][own_rows],
            text_hashes=rows.hashes[column][own_rows],
            anchor_hashes=rows.hashes[rows.anchor][own_rows],
            ranks=ranks,
            anchor_counts=np.full(len(ranks), len(self._distinct_anchors), np.int16),
            own_similarity=to_rows[np.arange(len(ranks)), self._positions],
            best_other_similarity=(to_rows * self._has_other_anchor).max(axis=1),
            other_similarities=to_rows[self._has_other_anchor & has_text[:, None]][:: self._sample_step].copy(),
        )

    def _ranks(self, similarities: np.ndarray) -> np.ndarray:
        """For each text and shift, the share of the distinct anchors that are more similar. Ties count half."""
        row_count, anchor_count = similarities.shape
        targets = self._positions[:, None] + np.array(SHIFTS)
        sought = similarities[np.arange(row_count)[:, None], targets.clip(0, anchor_count - 1)]
        ordered = np.sort(similarities.take(self._distinct_anchors, axis=1), axis=1)
        below, up_to = _count(ordered, np.less, sought), _count(ordered, np.less_equal, sought)
        ranks = (1 - (below + up_to + 1) / (2 * ordered.shape[1])).clip(0).astype(np.float32)
        ranks[(targets < 0) | (targets >= anchor_count)] = np.nan
        return ranks


def _count(ordered: np.ndarray, is_before: np.ufunc, sought: np.ndarray) -> np.ndarray:
    """For each sought value, how many values in its line of `ordered` come before it. One binary search finds all."""
    line_starts = np.arange(0, ordered.size, ordered.shape[1])[:, None]
    places, remaining = line_starts.repeat(sought.shape[1], axis=1), ordered.shape[1]
    while remaining > 1:
        half = remaining // 2
        places += half * is_before(ordered.take(places + half), sought)
        remaining -= half
    return places + is_before(ordered.take(places), sought) - line_starts
