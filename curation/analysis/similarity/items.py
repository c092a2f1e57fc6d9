"""The items that are compared for similarity, and the ids by which pairs name them.

A row's id is one integer that holds its table's position and its row number, so ids sort in file order.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from curation.analysis.repeats.equal_items import equal_items, row_hash_arrays
from curation.analysis.repeats.folds import NO_FOLD, fold_numbers
from curation.analysis.repeats.overlaps import edition_positions
from curation.dataset import Dataset, Part
from curation.dataset.hashing import combined
from curation.text.normalise import words_only

_ROW_BITS = 40
# The characters of an item that are compared, shared out among its columns. Chosen by judgement, to bound the work.
_MAX_CHARACTERS = 2000
_PAIR_TYPES = {"first": np.int64, "later": np.int64, "similarity": float, "across_splits": bool}
PAIR_COLUMNS = list(_PAIR_TYPES)


def row_ids(rows: pd.DataFrame | Mapping[str, np.ndarray]) -> np.ndarray:
    """The id of each row, from the columns `sheet` and `row`."""
    return (np.asarray(rows["sheet"], np.int64) << _ROW_BITS) | np.asarray(rows["row"], np.int64)


def sheets_of(ids: pd.Series | np.ndarray) -> np.ndarray:
    return np.asarray(ids, np.int64) >> _ROW_BITS


def rows_of(ids: pd.Series | np.ndarray) -> np.ndarray:
    return np.asarray(ids, np.int64) & ((1 << _ROW_BITS) - 1)


def pair_frame(pairs: Sequence[tuple[int, int, float, bool]] = ()) -> pd.DataFrame:
    """Pairs as a frame: the ids `first` and `later`, their `similarity`, and whether they lie `across_splits`."""
    return pd.DataFrame(pairs, columns=PAIR_COLUMNS).astype(_PAIR_TYPES)


def exact_repeat_ids(dataset: Dataset) -> np.ndarray:
    """The rows that repeat an earlier item exactly. Other rules report them, and here they would hide near copies.

    Of an item that several folds have, the first fold's row is the earliest, so near copies are sought in that fold.
    An edition's rows come last, since an edition is not compared with other files.
    """
    rows = dataset.shared(equal_items, dataset)
    folds = dataset.shared(fold_numbers, dataset)[rows["sheet"].to_numpy(int)]
    rows = rows.iloc[np.lexsort([folds, folds == NO_FOLD, rows["sheet"].isin(edition_positions(dataset))])]
    return row_ids(rows[rows.duplicated(["hash", "group"])])


def comparable_rows(part: Part, left_out_ids: np.ndarray) -> dict[str, np.ndarray]:
    """The `row_hash_arrays` of the rows that show an item, with their `position`, their `id` and a narrower `scope`.

    The scope now includes the choices, formulas and pictures, since a question with other ones is another item. It
    includes the group only in data without splits, since an item leaks from one split to another whatever its group.
    """
    rows = row_hash_arrays(part)
    if part.options_hash is not None:
        rows["scope"] = combined([rows["scope"], part.options_hash])
    if exact_columns := formulas_and_media(part):
        rows["scope"] = combined([rows["scope"], *map(part.item_hash, exact_columns)])
    if not (part.spec.split or part.spec.with_role("split")):
        rows["scope"] = combined([rows["scope"], rows["group"]])
    rows |= {"position": np.arange(len(part.frame)), "id": row_ids(rows)}
    is_kept = part.item_hashes[0] & ~np.isin(rows["id"], left_out_ids)
    return {name: values[is_kept] for name, values in rows.items()}


def formulas_and_media(part: Part) -> list[str]:
    """The item's columns of formulas or pictures, in which near copies must be equal."""
    return [name for name in part.shape.ordered_item_columns if name in part.spec.holding("formula", "media")]


def item_texts(part: Part, rows: np.ndarray | pd.Index) -> list[pd.Series]:
    """For each column of the item, in an order that all files share, these rows' texts."""
    return [part.item_text(name).loc[rows] for name in part.shape.ordered_item_columns]


def item_words(part: Part, rows: np.ndarray | pd.Index) -> pd.Series:
    """Each row's item as lower-case words, with a tab between the texts of its columns."""
    length = _MAX_CHARACTERS // len(part.item_columns)
    words, *others = (words_only(text.str[:length]).fillna("") for text in item_texts(part, rows))
    for other in others:
        words = words + "\t" + other
    return words
