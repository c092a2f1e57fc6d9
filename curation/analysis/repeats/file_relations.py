"""Tell from their names whether two files are splits of one task, or may belong to different folds or tasks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from curation.dataset import Dataset, Sheet
from curation.spec.split_names import split_named, words_besides_split
from curation.tables.filenames import SHARD, SPLIT_NAME

EDITION_WORD = re.compile(
    r"(?i)(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"  # the start of a word, also in camel case
    r"(all|full|whole|merged|combined|(sub)?sample[sd]?|small|mini|tiny|lite|subset|demo|examples?|toy"
    r"|hard|easy|v\d|raw|clean(ed)?|filtered|original|gold|fold\d*|(un)?labell?ed|answers?)(?![a-z])"
)
"""A word in a file's name that says which edition of the data it holds."""
_FOLD = re.compile(r"(?i)(?<![a-z])folds?(?![a-z])")
_YEAR = re.compile(r"(19|20)\d\d")
# A round number from 100 up, or one of thousands: "500" and "2 k", but not "seed 100".
_SIZE = re.compile(r"(?<!seed )\b([1-9]\d*[05]0|\d+ k)\b")
_BEFORE_NUMBER_OF_NO_FOLD = ("v", "version", "r", "round", "task", "subtask", "part")


@dataclass(frozen=True, eq=False)
class SplitFamily:
    """Files whose names differ only in their split, as `train0.csv` and `test0.csv` do."""

    words: tuple[str, ...]
    """What their names have in common."""
    sheets: Sequence[Sheet]

    @cached_property
    def splits(self) -> set[str]:
        return {sheet.spec.split for sheet in self.sheets}

    def has_splits_of(self, other: "SplitFamily") -> bool:
        """Two splits in common are enough, since a fold may lack a file."""
        return len(self.splits & other.splits) >= 2

    def is_numbered_like(self, other: "SplitFamily") -> bool:
        """True if the two names differ only in numbers that may count folds or seeds, unlike years and versions."""
        if len(self.words) != len(other.words) or self.words == other.words:
            return False
        return all(
            word == other_word or _may_count_folds(before, word, other_word)
            for before, word, other_word in zip(("", *self.words), self.words, other.words, strict=False)
        )

    @property
    def is_named_for_size(self) -> bool:
        """True for `train_500.csv` and `train_2k.csv`."""
        return bool(_SIZE.search(" ".join(self.words)))


def _may_count_folds(word_before: str, *words: str) -> bool:
    are_years = all(map(_YEAR.fullmatch, words)) and word_before != "seed"
    return all(map(str.isdigit, words)) and not are_years and word_before not in _BEFORE_NUMBER_OF_NO_FOLD


def are_named_splits(one: Sheet, other: Sheet) -> bool:
    """True if two of a dataset's sheets are different splits by their names or their schema."""
    if one.spec.split == other.spec.split or not (one.spec.split and other.spec.split):
        return False
    return not (one.spec.inferred and other.spec.inferred) or (is_one_split(one) and is_one_split(other))


def split_families(dataset: Dataset) -> list[SplitFamily]:
    """The families that have at least two splits.

    A word that only one split has is no part of a family's name, so `train_balanced_1` goes with `test_1`.
    """
    splits = (sheet for sheet in dataset.sheets if is_one_split(sheet) and not _is_one_dialogue(sheet))
    names = {sheet: words_besides_split(sheet.sample.name) for sheet in splits}
    splits_by_word: dict[str, set[str]] = {}
    for sheet, words in names.items():
        for word in words:
            splits_by_word.setdefault(word, set()).add(sheet.spec.split)
    sheets_by_name: dict[tuple[str, ...], list[Sheet]] = {}
    for sheet, words in names.items():
        sheets_by_name.setdefault(tuple(word for word in words if len(splits_by_word[word]) > 1), []).append(sheet)
    families = (SplitFamily(words, sheets) for words, sheets in sheets_by_name.items())
    return [family for family in families if len(family.splits) > 1]


def _is_one_dialogue(sheet: Sheet) -> bool:
    """True for a file of turns such as `train/17.txt`. The file of a fold is named for its split, or as a fold."""
    file_name = sheet.file.rpartition("/")[2]
    return bool(sheet.spec.holding("speakers")) and not (split_named(file_name) or _FOLD.search(sheet.file))


def is_one_split(sheet: Sheet) -> bool:
    """True if a file's split has a usual name, and its name does not join two, as `train_dev.csv` does."""
    file_name = sheet.file.rpartition("/")[2]
    splits = {split_named(match[0]) for match in SPLIT_NAME.finditer(file_name)} - {"eval"}
    return bool(split_named(sheet.spec.split)) and len(splits) <= 1


def are_splits_of_one_task(one: Sheet, other: Sheet) -> bool:
    """True for `train.csv` and `test_public.csv`, and false for `irony_train.csv` and `emotion_test.csv`."""
    if one.spec.split == other.spec.split:
        return False
    words, other_words = _task_words(one.sample.name), _task_words(other.sample.name)
    return not one.spec.inferred or words <= other_words or other_words <= words


@cache
def _task_words(table_name: str) -> frozenset[str]:
    name = EDITION_WORD.sub(" ", SHARD.sub(" ", table_name))
    return frozenset(word for word in re.findall(r"[^\W\d_]+", name.lower()) if not split_named(word))
