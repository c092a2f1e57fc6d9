"""Compare the texts of some rows by the cosine of their TF-IDF vectors over character 5-grams."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from curation.dataset.portions import Columns, as_series
from curation.text.cells import as_objects
from curation.text.normalise import words_only
from curation.text.shingles import tfidf

# Chosen by judgement. All but the first only bound time and memory.
_ANCHOR_WEIGHT = 2  # in a row as a whole, the anchor counts as much as this many other columns
_MAX_CHARACTERS = 1500
_PRODUCTS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class RowWords:
    """The words of each text in some rows. The first column is the anchor."""

    by_column: dict[str, np.ndarray]
    has_text: np.ndarray
    """A line for each row, and a column for each column."""

    @staticmethod
    def of(cells: Columns) -> "RowWords":
        # All columns are normalised in one call, since its pattern is slow to compile.
        joined = pa.concat_arrays(list(cells.values()))
        words = as_objects(words_only(as_series(pc.utf8_slice_codeunits(joined.fill_null(""), 0, _MAX_CHARACTERS))))
        rows = len(joined) // len(cells)
        has_text = joined.is_valid().to_numpy(zero_copy_only=False).reshape(len(cells), rows).T
        return RowWords({name: words[at * rows : (at + 1) * rows] for at, name in enumerate(cells)}, has_text)

    def __getitem__(self, rows: np.ndarray | slice) -> "RowWords":
        return RowWords({name: words[rows] for name, words in self.by_column.items()}, self.has_text[rows])


class TextVectors:
    def __init__(self, words: RowWords) -> None:
        matrices = tfidf([column.tolist() for column in words.by_column.values()])
        anchors, *dependents = matrices
        self._columns = dict(zip(words.by_column, matrices, strict=True))
        self._anchors = anchors.T.tocsr()
        self.has_one_dependent = len(dependents) == 1
        self._whole_rows: Any = None if self.has_one_dependent else sum(dependents, anchors * _ANCHOR_WEIGHT)
        self._squared_weights = words.has_text * np.array([_ANCHOR_WEIGHT**2] + [1] * len(dependents), float)
        self._similarities_of_all_texts: dict[str, np.ndarray] = {}

    def similarity_to_anchors(self, column: str, positions: np.ndarray | slice) -> np.ndarray:
        """A matrix with a line for each of these texts, and a column for each row's anchor."""
        return _dense_product(self._columns[column], self._anchors, positions)

    def similarity_to_rows(self, column: str, positions: np.ndarray | slice) -> np.ndarray:
        """Like `similarity_to_anchors`, but to all that each row holds outside `column`.

        Once it has been worked out for all texts of a column, it is looked up for any of them.
        """
        if column in self._similarities_of_all_texts:
            return self._similarities_of_all_texts[column][positions]
        similarities = self._similarity_to_rest_of_rows(column, positions)
        if isinstance(positions, slice) and len(similarities) == self._columns[column].shape[0]:
            self._similarities_of_all_texts[column] = similarities
        return similarities

    def _similarity_to_rest_of_rows(self, column: str, positions: np.ndarray | slice) -> np.ndarray:
        if self.has_one_dependent:
            return self.similarity_to_anchors(column, positions)
        rest_of_rows = (self._whole_rows - self._columns[column]).T.tocsr()
        products = _dense_product(self._columns[column], rest_of_rows, positions)
        # The length of a sum of unit vectors is taken as if they shared no n-gram.
        weights = self._squared_weights
        squared_lengths = weights.sum(axis=1) - weights[:, list(self._columns).index(column)]
        return products / np.sqrt(squared_lengths.clip(1), dtype=np.float32)


def _dense_product(left: Any, right: Any, lines: np.ndarray | slice) -> np.ndarray:
    """Return `(left[lines] @ right).toarray()` for two CSR matrices, in half the time if most of it is not zero.

    Each entry of `left` selects a line of `right`. These lines become the columns of a matrix that has a row for each
    cell of the result. Its product with the entries of `left` then scales them, and adds them up.
    """
    from scipy import sparse

    if not isinstance(lines, slice):
        left, lines = left[lines], slice(0, len(lines))
    line_starts = left.indptr[lines.start : lines.stop + 1]
    product = np.empty((len(line_starts) - 1, right.shape[1]), np.float32)
    product_count = int(np.diff(right.indptr).take(left.indices).sum())
    lines_at_once = max(1, len(product) * _PRODUCTS_AT_ONCE // max(1, product_count))
    for first, stop in pairwise([*range(0, len(product), lines_at_once), len(product)]):
        starts, cells = line_starts[first : stop + 1], product[first:stop].reshape(-1)
        entries = slice(starts[0], starts[-1])
        selected = right[left.indices[entries]]
        first_cells = np.arange(0, len(cells), right.shape[1], dtype=selected.indices.dtype)
        selected.indices += np.repeat(first_cells, np.diff(selected.indptr[starts - starts[0]]))
        by_cell = sparse.csc_array((selected.data, selected.indices, selected.indptr), (len(cells), selected.shape[0]))
        cells[:] = by_cell @ left.data[entries]
    return product
