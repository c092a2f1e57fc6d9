"""Tell from their names whether two files are splits of one task, and not folds or other tasks."""

import re
from collections.abc import Sequence

from curation.dataset import Sheet
from curation.spec.matching import split_before_data, split_named
from curation.tables.filenames import SHARD, SPLIT_NAME

EDITION_WORD = re.compile(
    r"(?i)(?<![a-z])(all|full|whole|merged|combined|(sub)?sample[sd]?|small|mini|tiny|lite|subset|demo|examples?|toy"
    r"|hard|easy|v\d|raw|clean(ed)?|filtered|original|gold|fold\d*|(un)?labell?ed|answers?)(?![a-z])"
)
"""A word in a file's name that says which edition of the data it holds."""
# A year is no fold, unless it is called a seed.
_NUMBER = re.compile(r"(?i)(?:(?<=seed)|(?<=seed[-_]))\d+|(?<![v\d.])(?!(?:19|20)\d\d(?!\d))\d+")
# A longer number may be a size. Chosen by judgement.
_MOST_DIGITS_OF_A_FOLD = 2


def are_named_splits(one: Sheet, other: Sheet, sheets: Sequence[Sheet]) -> bool:
    """True if two of a dataset's sheets are different splits by their names or their schema, and not of two folds."""
    if one.spec.split == other.spec.split or not (one.spec.split and other.spec.split):
        return False
    if not (one.spec.inferred and other.spec.inferred):
        return True
    if not (is_one_split(one) and is_one_split(other)):
        return False
    numbers, other_numbers = _fold_numbers(one, sheets), _fold_numbers(other, sheets)
    return not (numbers and other_numbers) or numbers == other_numbers


def _fold_numbers(sheet: Sheet, sheets: Sequence[Sheet]) -> list[str]:
    """The numbers in a file's name that count folds or seeds: short ones, and those that another split has too."""
    shared = {number for other in sheets if other.spec.split != sheet.spec.split for number in _numbers(other)}
    return [number for number in _numbers(sheet) if len(number) <= _MOST_DIGITS_OF_A_FOLD or number in shared]


def _numbers(sheet: Sheet) -> list[str]:
    return _NUMBER.findall(SHARD.sub("", sheet.file))


def is_one_split(sheet: Sheet) -> bool:
    """True if a file's split has a usual name, and its name does not join two, as `train_dev.csv` does."""
    file_name = sheet.file.rpartition("/")[2]
    splits = {split_named(match[0]) for match in SPLIT_NAME.finditer(file_name)} - {"eval"}
    return bool(split_named(sheet.spec.split) or split_before_data(sheet.spec.split)) and len(splits) <= 1


def are_splits_of_one_task(one: Sheet, other: Sheet) -> bool:
    """True for `train.csv` and `test_public.csv`, and false for `irony_train.csv` and `emotion_test.csv`."""
    words, other_words = _task_words(one), _task_words(other)
    is_same_task = not one.spec.inferred or words <= other_words or other_words <= words
    return one.spec.split != other.spec.split and is_same_task


def _task_words(sheet: Sheet) -> set[str]:
    name = EDITION_WORD.sub(" ", SHARD.sub(" ", sheet.sample.name))
    return {word for word in re.findall(r"[^\W\d_]+", name.lower()) if not split_named(word)}
