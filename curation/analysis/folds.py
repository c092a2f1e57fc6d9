"""Find the folds of a dataset: sets of split files that each divide the same items in another way.

A fold's test items are in the other folds' training files by design, so items are compared only within a fold.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from curation.analysis.file_relations import SplitFamily, split_families
from curation.analysis.repeats import equal_items, item_count
from curation.dataset import Dataset, Sheet
from curation.dataset.hashing import combined

NO_FOLD = 0
# So much of a file must be in another family's other splits to show that both divide one pool. Chosen by judgement.
_MIN_SHARE_MOVED = 0.5
_MIN_SHARE_IN_EXTENSION = 0.8  # of the items of the version that it extends; chosen by judgement

HashesBySheet = Mapping[int, set[int]]


def find_folds(dataset: Dataset) -> list[SplitFamily]:
    """The families of files that their items show to be folds."""
    families = dataset.shared(split_families, dataset)
    if len(families) < 2:
        return []
    rows = dataset.shared(equal_items, dataset)
    hashes = {sheet: set(column.tolist()) for sheet, column in rows.groupby("sheet")["hash"]}
    # Only a family that has a file which is mostly repeated elsewhere can have had it moved.
    repeated = [one for one in families if any(_is_most_of(own, hashes.get(own.index, set())) for own in one.sheets)]
    pairs = ((one, other) for one in repeated for other in families if other is not one)
    folds = {family for pair in pairs if _are_folds(*pair, hashes, pair[1] in repeated) for family in pair}
    return [family for family in families if family in folds]


def _are_folds(one: SplitFamily, other: SplitFamily, hashes: HashesBySheet, are_both_repeated: bool) -> bool:
    """Each moves the other's items into other splits. If they are numbered, as folds in time are, one way is enough.

    An extended version that was split anew counts too. Most of its own files are new, so less of them can be moved.
    """
    if not one.has_splits_of(other):
        return False
    moves = [_moved_items(*pair, hashes) for pair in ((one, other), (other, one))]
    has_moved_file = [any(_is_most_of(sheet, moved) for sheet, moved in own.items()) for own in moves]
    if one.is_named_for_size and other.is_named_for_size:
        return all(has_moved_file)
    smallest = min((*one.sheets, *other.sheets), key=item_count)
    is_mutual = all(any(_is_most_of(smallest, moved) for moved in own.values()) for own in moves)
    is_split_anew = is_mutual and _is_one_within_other(one, other, hashes)
    is_one_way_enough = is_split_anew or (are_both_repeated and one.is_numbered_like(other))
    return (any if is_one_way_enough else all)(has_moved_file)


def _is_one_within_other(one: SplitFamily, other: SplitFamily, hashes: HashesBySheet) -> bool:
    own, others = (set().union(*(hashes.get(sheet.index, set()) for sheet in family.sheets)) for family in (one, other))
    return len(own & others) >= _MIN_SHARE_IN_EXTENSION * min(sum(map(item_count, f.sheets)) for f in (one, other))


def _moved_items(family: SplitFamily, other: SplitFamily, hashes: HashesBySheet) -> dict[Sheet, set[int]]:
    """For each of a family's files, the items that the other family has in splits of another name."""
    moved = {}
    for sheet in family.sheets:
        own, others = (
            hashes.get(sheet.index, set()),
            (one for one in other.sheets if one.spec.split != sheet.spec.split),
        )
        moved[sheet] = set().union(*(own & hashes.get(one.index, set()) for one in others))
    return moved


def _is_most_of(sheet: Sheet, hashes: set[int]) -> bool:
    return bool(hashes) and len(hashes) >= _MIN_SHARE_MOVED * item_count(sheet)


def may_be_different_samples(dataset: Dataset, one: Sheet, other: Sheet) -> bool:
    """True for `train_1.csv` and `test_2.csv`, if there are also `test_1.csv` and `train_2.csv`, and no schema.

    If they share too few items to be folds, they may still be small samples that were drawn with different seeds.
    """
    families = dataset.shared(_family_by_sheet, dataset)
    if not (one.spec.inferred and one in families and other in families):
        return False
    return families[one].has_splits_of(families[other]) and families[one].is_numbered_like(families[other])


def _family_by_sheet(dataset: Dataset) -> dict[Sheet, SplitFamily]:
    return {sheet: family for family in dataset.shared(split_families, dataset) for sheet in family.sheets}


def fold_numbers(dataset: Dataset) -> np.ndarray:
    """For each table, the number of its fold, counted from 1, or `NO_FOLD`."""
    numbers = np.full(len(dataset.sheets), NO_FOLD)
    for number, fold in enumerate(dataset.shared(find_folds, dataset), 1):
        numbers[[sheet.index for sheet in fold.sheets]] = number
    return numbers


def are_in_different_folds(folds: np.ndarray, other_folds: np.ndarray) -> np.ndarray:
    """Compare two arrays of fold numbers. A file that belongs to no fold goes with each."""
    return (folds != other_folds) & (folds != NO_FOLD) & (other_folds != NO_FOLD)


def with_folds_apart(dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    """Give the same item another `hash` in each fold. `rows` has `sheet`, `split` and `hash`.

    A row of a file that belongs to no fold, such as a common test file, joins one fold, so that it is reported once.
    That is the first fold which has its item in another split, or else the first which has it at all.
    """
    if rows.empty or not dataset.shared(find_folds, dataset):
        return rows
    placed = rows[["hash", "split"]].assign(fold=dataset.shared(fold_numbers, dataset)[rows["sheet"].to_numpy()])
    is_outside = placed["fold"] == NO_FOLD
    meetings = placed[~is_outside].merge(placed[is_outside].drop_duplicates("hash"), on="hash", suffixes=("", "_out"))
    meetings = meetings.assign(is_same_split=meetings["split"] == meetings["split_out"])
    joined = meetings.sort_values(["is_same_split", "fold"]).drop_duplicates("hash").set_index("hash")["fold"]
    folds = placed["fold"].mask(is_outside, placed["hash"].map(joined).fillna(NO_FOLD))
    return rows.assign(hash=combined([rows["hash"].to_numpy(), folds.to_numpy(np.uint64)]))
