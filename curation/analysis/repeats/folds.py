"""Find the folds of a dataset: sets of split files that each divide the same items in another way.

A fold's test items are in the other folds' training files by design, so items are compared only within a fold.
"""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from curation.analysis.repeats.equal_items import equal_items, item_count
from curation.analysis.repeats.file_relations import SplitFamily, split_families
from curation.dataset import Dataset, Sheet
from curation.dataset.hashing import combined
from curation.spec.split_names import split_in_rare_spelling

NO_FOLD = 0
# So much of a file must be in another family's other splits to show that both divide one pool. Chosen by judgement.
_MIN_SHARE_MOVED = 0.5
_MIN_SHARE_IN_EXTENSION = 0.8  # of the items of the version that it extends; chosen by judgement

HashesBySheet = Mapping[Sheet, set[int]]
"""For each table, the hashes of its items that occur more than once in the dataset."""


def find_folds(dataset: Dataset) -> list[SplitFamily]:
    """The families of files that their items show to be folds."""
    families = dataset.shared(split_families, dataset)
    if len(families) < 2:
        return []
    rows = dataset.shared(equal_items, dataset)
    by_index = {index: set(column.tolist()) for index, column in rows.groupby("sheet")["hash"]}
    hashes = {sheet: by_index.get(sheet.index, set()) for sheet in dataset.sheets}
    # A file's items can have been moved to other splits only if most of them are repeated somewhere.
    repeated = [family for family in families if any(_is_most_of(sheet, hashes[sheet]) for sheet in family.sheets)]
    pairs = ((one, other) for one in repeated for other in families if other is not one)
    folds = {family for pair in pairs if _are_folds(*pair, hashes, pair[1] in repeated) for family in pair}
    return [family for family in families if family in folds and not _is_among_shards(family, families, folds)]


def _is_among_shards(family: SplitFamily, families: list[SplitFamily], folds: set[SplitFamily]) -> bool:
    """True unless most families that are numbered alike seem folds. They are shards then, of which one was copied."""
    alike = [other for other in families if other is family or family.is_numbered_like(other)]
    return 2 * len(folds.intersection(alike)) <= len(alike)


def _are_folds(one: SplitFamily, other: SplitFamily, hashes: HashesBySheet, are_both_repeated: bool) -> bool:
    """True if each family has a file whose items are mostly *moved*: the other family has them in another split.

    One such file in either family is enough if they are numbered, as folds in time are. So it is for an extended
    version that was split anew, since most of its items are new and cannot have been moved.
    """
    if not one.has_splits_of(other):
        return False
    moves = [_moved_items(one, other, hashes), _moved_items(other, one, hashes)]
    has_moved_file = [any(_is_most_of(sheet, moved) for sheet, moved in by_sheet.items()) for by_sheet in moves]
    if one.is_named_for_size and other.is_named_for_size:
        return all(has_moved_file)
    smallest = min((*one.sheets, *other.sheets), key=item_count)
    is_mutual = all(any(_is_most_of(smallest, moved) for moved in by_sheet.values()) for by_sheet in moves)
    is_split_anew = is_mutual and _is_one_within_other(one, other, hashes)
    if is_split_anew or (are_both_repeated and one.is_numbered_like(other)):
        return any(has_moved_file)
    return all(has_moved_file)


def _is_one_within_other(one: SplitFamily, other: SplitFamily, hashes: HashesBySheet) -> bool:
    items, other_items = (set().union(*(hashes[sheet] for sheet in family.sheets)) for family in (one, other))
    smaller_size = min(sum(map(item_count, family.sheets)) for family in (one, other))
    return len(items & other_items) >= _MIN_SHARE_IN_EXTENSION * smaller_size


def _moved_items(family: SplitFamily, other: SplitFamily, hashes: HashesBySheet) -> dict[Sheet, set[int]]:
    """For each of a family's files, the items that the other family has in splits of another name."""
    moved = {}
    for sheet in family.sheets:
        in_other_splits = (hashes[one] for one in other.sheets if one.spec.split != sheet.spec.split)
        moved[sheet] = set().union(*(hashes[sheet] & items for items in in_other_splits))
    return moved


def _is_most_of(sheet: Sheet, hashes: set[int]) -> bool:
    return bool(hashes) and len(hashes) >= _MIN_SHARE_MOVED * item_count(sheet)


def may_be_different_samples(dataset: Dataset, one: Sheet, other: Sheet) -> bool:
    """True for `train_1.csv` and `test_2.csv`, if there are also `test_1.csv` and `train_2.csv`, and no schema.

    If they share too few items to be folds, they may still be small samples that were drawn with different seeds.
    Splits in a rare spelling, such as `trn`, form no families, so any two with different numbers may be samples.
    """
    if one.spec.inferred and any(split_in_rare_spelling(sheet.spec.split) for sheet in (one, other)):
        numbers, other_numbers = (re.findall(r"\d+", sheet.sample.name) for sheet in (one, other))
        return bool(numbers and other_numbers) and numbers != other_numbers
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
