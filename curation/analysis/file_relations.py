"""Tell from their names whether two files are splits of one task, or may belong to different folds or tasks."""

import re
from collections.abc import Sequence

from curation.dataset import Sheet
from curation.spec.split_names import split_named, words_besides_split
from curation.tables.filenames import SHARD, SPLIT_NAME

EDITION_WORD = re.compile(
    r"(?i)(?<![a-z])(all|full|whole|merged|combined|(sub)?sample[sd]?|small|mini|tiny|lite|subset|demo|examples?|toy"
    r"|hard|easy|v\d|raw|clean(ed)?|filtered|original|gold|fold\d*|(un)?labell?ed|answers?)(?![a-z])"
)
"""A word in a file's name that says which edition of the data it holds."""
_COUNTER = re.compile(r"\d+|[a-z]")


def are_named_splits(one: Sheet, other: Sheet) -> bool:
    """True if two of a dataset's sheets are different splits by their names or their schema."""
    if one.spec.split == other.spec.split or not (one.spec.split and other.spec.split):
        return False
    return not (one.spec.inferred and other.spec.inferred) or (is_one_split(one) and is_one_split(other))


def split_families(sheets: Sequence[Sheet]) -> list[list[Sheet]]:
    """Group the files whose names differ only in their split, as `train0.csv` and `test0.csv` do.

    Each group has at least two splits. Splits that a schema declares are taken as they are, and are in no group.
    """
    families: dict[tuple[str, ...], list[Sheet]] = {}
    for sheet in sheets:
        if sheet.spec.inferred and is_one_split(sheet):
            families.setdefault(words_besides_split(sheet.sample.name), []).append(sheet)
    return [family for family in families.values() if len({sheet.spec.split for sheet in family}) > 1]


def differ_only_in_counter(one: Sheet, other: Sheet) -> bool:
    """True if, apart from their splits, two files' names differ only in numbers or single letters."""
    words, other_words = words_besides_split(one.sample.name), words_besides_split(other.sample.name)
    if len(words) != len(other_words) or words == other_words:
        return False
    differing = [word for pair in zip(words, other_words, strict=True) if pair[0] != pair[1] for word in pair]
    return all(map(_COUNTER.fullmatch, differing))


def is_one_split(sheet: Sheet) -> bool:
    """True if a file's split has a usual name, and its name does not join two, as `train_dev.csv` does."""
    file_name = sheet.file.rpartition("/")[2]
    splits = {split_named(match[0]) for match in SPLIT_NAME.finditer(file_name)} - {"eval"}
    return bool(split_named(sheet.spec.split)) and len(splits) <= 1


def are_splits_of_one_task(one: Sheet, other: Sheet) -> bool:
    """True for `train.csv` and `test_public.csv`, and false for `irony_train.csv` and `emotion_test.csv`."""
    words, other_words = _task_words(one), _task_words(other)
    is_same_task = not one.spec.inferred or words <= other_words or other_words <= words
    return one.spec.split != other.spec.split and is_same_task


def _task_words(sheet: Sheet) -> set[str]:
    name = EDITION_WORD.sub(" ", SHARD.sub(" ", sheet.sample.name))
    return {word for word in re.findall(r"[^\W\d_]+", name.lower()) if not split_named(word)}
