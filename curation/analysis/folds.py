"""Find the folds of a dataset: sets of split files that each divide the same items in another way.

A fold's test items are in the other folds' training files by design, so items are compared only within a fold.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from curation.analysis.file_relations import differ_only_in_counter, split_families
from curation.analysis.repeats import equal_items, item_count
from curation.dataset import Dataset, Sheet
from curation.dataset.hashing import combined

NO_FOLD = 0
# So much of a file must be in another family's other splits to show that both divide one pool. Chosen by judgement.
_MIN_SHARE_MOVED = 0.5

HashesBySheet = Mapping[int, set[int]]


def find_folds(dataset: Dataset) -> list[list[Sheet]]:
    """The files of each fold. Their names make them a family, and their items show that the family is a fold."""
    families = split_families(dataset.sheets)
    if len(families) < 2:
        return []
    rows = dataset.shared(equal_items, dataset)
    hashes = {sheet: set(column.tolist()) for sheet, column in rows.groupby("sheet")["hash"]}
    families = [family for family in families if any(_is_mostly(one, hashes.get(one.index, set())) for one in family)]
    return [one for one in families if any(_are_folds(one, other, hashes) for other in families if other is not one)]


def _are_folds(one: Sequence[Sheet], other: Sequence[Sheet], hashes: HashesBySheet) -> bool:
    """Numbered families are folds even if items move only one way, as they do when folds follow each other in time."""
    if not _have_same_splits(one, other):
        return False
    moves = [_moves_items(one, other, hashes), _moves_items(other, one, hashes)]
    return any(moves) if differ_only_in_counter(one[0], other[0]) else all(moves)


def _have_same_splits(one: Sequence[Sheet], other: Sequence[Sheet]) -> bool:
    """Two splits in common are enough, since a fold may lack a file."""
    return len({sheet.spec.split for sheet in one} & {sheet.spec.split for sheet in other}) >= 2


def _moves_items(family: Sequence[Sheet], other: Sequence[Sheet], hashes: HashesBySheet) -> bool:
    """True if the other family has most of one of this family's files in splits of another name."""
    for sheet in family:
        own = hashes.get(sheet.index, set())
        moved = (own & hashes.get(one.index, set()) for one in other if one.spec.split != sheet.spec.split)
        if _is_mostly(sheet, set().union(*moved)):
            return True
    return False


def _is_mostly(sheet: Sheet, hashes: set[int]) -> bool:
    return bool(hashes) and len(hashes) >= _MIN_SHARE_MOVED * item_count(sheet)


def are_named_like_folds(dataset: Dataset, one: Sheet, other: Sheet) -> bool:
    """True for `train_1.csv` and `test_2.csv`, if there are also `test_1.csv` and `train_2.csv`.

    If they share few items, such files may be shards, or small samples that were drawn with different seeds.
    """
    families = dataset.shared(_family_by_sheet, dataset)
    return _have_same_splits(families.get(one, []), families.get(other, [])) and differ_only_in_counter(one, other)


def _family_by_sheet(dataset: Dataset) -> dict[Sheet, list[Sheet]]:
    return {sheet: family for family in split_families(dataset.sheets) for sheet in family}


def fold_numbers(dataset: Dataset) -> np.ndarray:
    """For each table, the number of its fold, counted from 1, or `NO_FOLD`."""
    numbers = np.full(len(dataset.sheets), NO_FOLD, np.uint64)
    for number, fold in enumerate(dataset.shared(find_folds, dataset), 1):
        numbers[[sheet.index for sheet in fold]] = number
    return numbers


def are_in_different_folds(folds: np.ndarray, other_folds: np.ndarray) -> np.ndarray:
    """Compare two arrays of fold numbers. A file that belongs to no fold goes with each."""
    return (folds != other_folds) & (folds != NO_FOLD) & (other_folds != NO_FOLD)


def with_folds_apart(dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    """Give the same item another `hash` in each fold. `rows` has `sheet` and `hash`.

    A row of a file that belongs to no fold, such as a common test file, joins the first fold that has its item.
    """
    if not dataset.shared(find_folds, dataset):
        return rows
    folds = pd.Series(fold_numbers(dataset)[rows["sheet"].to_numpy()], rows.index)
    first_folds = folds.mask(folds == NO_FOLD).groupby(rows["hash"]).transform("min").fillna(NO_FOLD)
    folds = folds.mask(folds == NO_FOLD, first_folds).to_numpy(np.uint64)
    return rows.assign(hash=combined([rows["hash"].to_numpy(), folds]))
