"""Recognise items that look alike by design, because they were made from a template.

Pairs of similar items link their rows into *families*. An accidental copy makes a family of two or three, and a
template makes a large one. The functions take frames of pairs with the row ids `first` and `later`.
"""

import numpy as np
import pandas as pd

from curation.analysis.similarity.items import sheets_of
from curation.dataset import Dataset

# All of these were chosen by judgement on the development sets of docs/accuracy.md, where BBH has templated tasks.
_MAX_ACCIDENTAL_FAMILY = 5
_MIN_TEMPLATE_FAMILY = 20
_MAX_DIFFERING_BITS_IN_TEMPLATE = 16
# Any one of three signs marks a whole table as templated: so many of its rows are
_SHARE_IN_TEMPLATE_FAMILIES = 0.5  # in large families,
_SHARE_WITH_OTHER_LABEL, _ROWS_WITH_OTHER_LABEL = 0.15, 10  # similar to a row with another label,
_SHARE_SIMILAR, _ROWS_SIMILAR = 0.6, 60  # or similar to any row.


def is_in_template_family(candidates: pd.DataFrame) -> np.ndarray:
    """For each candidate pair, whether one of its rows is in a large family of rows with close sketches."""
    is_close = candidates["differing_bits"].to_numpy() <= _MAX_DIFFERING_BITS_IN_TEMPLATE
    return _family_sizes(candidates, is_close) >= _MIN_TEMPLATE_FAMILY


def is_in_small_family(pairs: pd.DataFrame) -> np.ndarray:
    """For each pair, whether its family is small enough to be an accident."""
    return _family_sizes(pairs, np.ones(len(pairs), bool)) <= _MAX_ACCIDENTAL_FAMILY


def is_filled_by_templates(dataset: Dataset, template_pairs: pd.DataFrame) -> np.ndarray:
    """For each table, whether most of its rows are in these pairs."""
    return _rows_in_pairs(dataset, template_pairs) > _SHARE_IN_TEMPLATE_FAMILIES * _table_sizes(dataset)


def has_many_variants(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each table, whether its items are variants of each other. `pairs` has `across_splits` and `labels_differ`.

    Where many similar items have different labels, those that happen to share a label are variants too.
    """
    pairs, sizes = pairs[~pairs["across_splits"]], _table_sizes(dataset)
    similar = _rows_in_pairs(dataset, pairs)
    with_other_label = _rows_in_pairs(dataset, pairs[pairs["labels_differ"]])
    many_are_similar = similar >= np.maximum(_ROWS_SIMILAR, _SHARE_SIMILAR * sizes)
    many_have_other_label = with_other_label >= np.maximum(_ROWS_WITH_OTHER_LABEL, _SHARE_WITH_OTHER_LABEL * sizes)
    return many_are_similar | many_have_other_label


def _family_sizes(pairs: pd.DataFrame, is_link: np.ndarray) -> np.ndarray:
    """For each pair, the size of the larger of its two rows' families. Only the pairs marked `is_link` join rows."""
    if is_link.sum() < _MAX_ACCIDENTAL_FAMILY:
        return np.ones(len(pairs), int)  # no family can be large, so spare the slow import
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    nodes, ids = pd.factorize(np.concatenate([pairs["first"], pairs["later"]]))
    first, later = nodes[: len(pairs)], nodes[len(pairs) :]
    links = np.ones(is_link.sum(), bool)
    graph = sparse.coo_array((links, (first[is_link], later[is_link])), shape=(len(ids), len(ids)))
    _, families = connected_components(graph, directed=False)
    sizes = np.bincount(families)[families]
    return np.maximum(sizes[first], sizes[later])


def _rows_in_pairs(dataset: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    """For each table, how many of its rows are in a pair."""
    return np.bincount(sheets_of(np.union1d(pairs["first"], pairs["later"])), minlength=len(dataset.sheets))


def _table_sizes(dataset: Dataset) -> np.ndarray:
    return np.array([sheet.rows for sheet in dataset.sheets])
