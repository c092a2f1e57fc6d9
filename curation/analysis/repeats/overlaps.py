"""Find the files that mostly repeat another: a sample, a merged file, another format or reference.

Such an *edition* is one fact about the dataset, and not thousands of repeats, conflicts and leaks.
"""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import pandas as pd

from curation.analysis.repeats.equal_items import equal_items, item_count
from curation.analysis.repeats.file_relations import EDITION_WORD, are_named_splits, is_one_split
from curation.analysis.repeats.folds import NO_FOLD, are_in_different_folds, fold_numbers
from curation.analysis.repeats.joined_splits import are_each_another_joined_split
from curation.dataset import Dataset, Sheet
from curation.grouping import grouped
from curation.shapes.texts import Texts
from curation.spec.split_names import split_named
from curation.tables.filenames import NAME_OF_TEST_SET

# All were chosen by judgement.
_MIN_SHARE_OF_SMALLER_FILE = 0.5
_MIN_SHARE_OF_PART = 0.85
_MIN_SHARED_ITEMS = 10
_MIN_ALIGNED_ITEMS, _MIN_SHARE_ALIGNED = 3, 0.8
_MIN_SHARE_OF_VERSION, _MIN_RATIO_OF_VERSIONS = 0.05, 0.98
_MIN_TEXTS_SHARED_BY_VERSIONS, _MIN_RATIO_OF_VERSIONS_OF_TEXT = 50, 0.8
_MAX_SHIFT_IN_VERSION = 0.01  # as a share of the file
_FEW_STRAY_LABELS, _MIN_SHARE_OF_FURTHER_CLASSES = 5, 0.02
_MAX_FILES_OF_ONE_ITEM = 50  # bounds the number of pairs


@dataclass(frozen=True)
class Overlap:
    edition: Sheet
    other: Sheet
    rows: pd.DataFrame
    """The rows of `equal_items` in the edition whose item the other file has."""
    other_rows: pd.DataFrame
    is_intended: bool
    """True for a part of a merged file, and if names, formats or columns say that one file derives from the other."""

    @property
    def is_subset_of_split(self) -> bool:
        """True for a file such as `test_maths.csv` beside `test.csv`. Its further rows belong to that split too."""
        is_same_split = bool(split_named(self.edition.spec.split)) and self.edition.spec.split == self.other.spec.split
        # A number, as in `train_10` beside `train_1` or in `test_v2`, makes it a fold or a version.
        is_named_after_it = bool(re.fullmatch(rf"{re.escape(self.other.sample.name)}\D+", self.edition.sample.name))
        return is_same_split and is_named_after_it and self.edition.rows < self.other.rows


def overlapping_files(dataset: Dataset) -> list[Overlap]:
    """Each edition with the file that it shares most with. What two splits share is a leak, however much it is."""
    rows = dataset.shared(equal_items, dataset)
    places = rows[["hash", "sheet", "row"]].drop_duplicates(["hash", "sheet"])
    places = places[places.groupby("hash")["sheet"].transform("size").between(2, _MAX_FILES_OF_ONE_ITEM)]
    pairs = places.merge(places, on="hash").query("sheet_x < sheet_y")
    folds = dataset.shared(fold_numbers, dataset)
    pairs = pairs[~are_in_different_folds(folds[pairs["sheet_x"].to_numpy(int)], folds[pairs["sheet_y"].to_numpy(int)])]
    counts = (pairs["row_x"] == pairs["row_y"]).groupby([pairs["sheet_x"], pairs["sheet_y"]]).agg(["size", "sum"])
    overlaps: dict[Sheet, Overlap] = {}
    for (first, second), shared, in_same_row in counts.sort_values("size", ascending=False, kind="stable").itertuples():
        one, other = dataset.sheets[first], dataset.sheets[second]
        if one in overlaps or other in overlaps or are_named_splits(one, other):
            continue
        if are_each_another_joined_split(dataset, [one.file, other.file]):
            continue
        if one.rows == other.rows == 1:
            continue  # With a file for each record, this is an ordinary repeat.
        if one.spec.holding("speakers") and shared < _MIN_SHARED_ITEMS:
            continue  # With a file for each dialogue, greetings can be most of a short one.
        is_intended = _is_derived(one, other)
        min_shared = _MIN_SHARE_OF_SMALLER_FILE * min(item_count(one), item_count(other))
        # Files that correspond line by line, as a text and its corrections do, are often equal in a line.
        are_aligned = one.rows == other.rows and in_same_row >= max(_MIN_ALIGNED_ITEMS, _MIN_SHARE_ALIGNED * shared)
        are_versions = _may_be_versions(one, other, shared) and _are_in_step(one, other, pairs)
        if are_aligned or are_versions or shared >= (min_shared if is_intended else max(min_shared, _MIN_SHARED_ITEMS)):
            is_intended |= are_aligned and (shared < one.rows or _differ_in_scale(one, other))
            kept, edition = sorted((one, other), key=lambda sheet: _rank_as_edition(sheet, folds[sheet.index]))
            own, others = (rows[rows["sheet"] == sheet.index] for sheet in (edition, kept))
            own, others = own[own["hash"].isin(others["hash"])], others[others["hash"].isin(own["hash"])]
            overlap = Overlap(edition, kept, own, others, is_intended)
            if are_aligned or not _is_leak_into_other_split(overlap):
                overlaps[edition] = overlap
    merged = _merged_files(list(overlaps.values()))
    return [replace(one, is_intended=True) if one.other in merged else one for one in overlaps.values()]


def _merged_files(overlaps: list[Overlap]) -> set[Sheet]:
    """The files that were put together from several others, each of which has its own share of their rows."""
    merged = set()
    for whole, parts in grouped((overlap.other, overlap) for overlap in overlaps).items():
        covered = pd.concat([part.other_rows["row"] for part in parts])
        in_one_part = covered.drop_duplicates(keep=False)
        are_apart = all(part.other_rows["row"].isin(in_one_part).mean() >= _MIN_SHARE_OF_PART for part in parts)
        if len(parts) > 1 and are_apart and covered.nunique() >= _MIN_SHARE_OF_PART * item_count(whole):
            merged.add(whole)
    return merged


def _may_be_versions(one: Sheet, other: Sheet, shared: int) -> bool:
    """True for files such as `dev.conll` and `dev_normalised.conll`, of about one size, that share some items.

    There a row is a token, so the rows of two versions do not correspond, and few sentences may be left unchanged.
    Also true for two files of texts without labels or splits, which may be one text cut into sentences in two ways.
    """
    are_texts = one.spec.shape is other.spec.shape is Texts and not one.spec.split
    are_tokens = not (one.head.shape.has_one_row_an_item or other.head.shape.has_one_row_an_item)
    if one.spec.split != other.spec.split or not (are_texts or (are_tokens and split_named(one.spec.split))):
        return False
    if shared < (_MIN_TEXTS_SHARED_BY_VERSIONS if are_texts else _MIN_SHARED_ITEMS):
        return False
    if re.findall(r"\d+", one.sample.name) != re.findall(r"\d+", other.sample.name):
        return False  # Numbered files may be samples of one text, which keep its order too.
    fewer, more = sorted((item_count(one), item_count(other)))
    min_ratio = _MIN_RATIO_OF_VERSIONS_OF_TEXT if are_texts else _MIN_RATIO_OF_VERSIONS
    return fewer >= min_ratio * more and shared >= _MIN_SHARE_OF_VERSION * fewer


def _are_in_step(one: Sheet, other: Sheet, pairs: pd.DataFrame) -> bool:
    """True if most of the items that two files share stand equally far into each."""
    shared = pairs[(pairs["sheet_x"] == one.index) & (pairs["sheet_y"] == other.index)]
    shifts = (shared["row_x"] / one.rows - shared["row_y"] / other.rows).abs()
    return bool((shifts <= _MAX_SHIFT_IN_VERSION).mean() >= _MIN_SHARE_ALIGNED)


def edition_positions(dataset: Dataset) -> list[int]:
    """The positions of the tables that are editions of others."""
    return [overlap.edition.index for overlap in dataset.shared(overlapping_files, dataset)]


def _is_leak_into_other_split(overlap: Overlap) -> bool:
    """True for a file such as `heldout.csv` that a split has only in part. A sample or a part would be all in it.

    If its name says that it is held out, it has leaked even if the training split has all of it.
    """
    edition, other = overlap.edition, overlap.other
    is_other_split = edition.spec.split and is_one_split(other) and not split_named(edition.spec.split)
    if not is_other_split or EDITION_WORD.search(PurePosixPath(edition.sample.name).name):
        return False
    if other.spec.split == "train" and NAME_OF_TEST_SET.search(edition.sample.name):
        return True
    shares = (len(overlap.rows) / item_count(edition), len(overlap.other_rows) / item_count(other))
    return max(shares) < _MIN_SHARE_OF_PART


def _is_derived(one: Sheet, other: Sheet) -> bool:
    names = sorted((PurePosixPath(sheet.sample.name).name for sheet in (one, other)), key=len)
    differ_in_form = set(one.columns) != set(other.columns) or _suffix(one) != _suffix(other)
    is_whole_of_split = bool(split_named(one.spec.split)) != bool(split_named(other.spec.split))
    is_named_so = any(map(EDITION_WORD.search, names)) or (names[0] != names[1] and names[1].startswith(names[0]))
    are_sizes_of_a_split = all(map(split_named, names))  # as train_s and train_xl are
    differ_in_split = one.spec.split != other.spec.split
    return differ_in_form or differ_in_split or are_sizes_of_a_split or is_whole_of_split or is_named_so


def _differ_in_scale(one: Sheet, other: Sheet) -> bool:
    """True if one file has all the other's classes and often uses further ones, as graded labels beside binary ones."""
    if not (one.spec.with_role("label") and other.spec.with_role("label")):
        return False
    coarse, fine = sorted((one.head.labels, other.head.labels), key=lambda labels: labels.nunique())
    further = fine[~fine.isin(coarse)]
    is_common = len(further) > max(_FEW_STRAY_LABELS, _MIN_SHARE_OF_FURTHER_CLASSES * len(fine))
    return coarse.nunique() > 1 and bool(coarse.isin(fine).all()) and is_common


def _suffix(sheet: Sheet) -> str:
    return sheet.file.removeprefix(sheet.sample.name)


def _rank_as_edition(sheet: Sheet, fold: int) -> tuple[bool, bool, bool, bool, int, int]:
    """Of two files, the one that ranks higher is the edition, and the other stays in the comparison."""
    is_named_so = bool(EDITION_WORD.search(PurePosixPath(sheet.sample.name).name))
    return fold == NO_FOLD, not is_one_split(sheet), not sheet.head.label_columns, is_named_so, -sheet.rows, sheet.index
