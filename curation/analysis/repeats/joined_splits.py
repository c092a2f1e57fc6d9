"""Find the splits whose names have no separator, as in `tweettrain.csv` beside `tweettest.csv`.

Such files keep no split in their schema. Stored decisions and baselines know what they share as repeats, and a
release's configs are named after them. So they are only compared as splits in the search for leaks.
"""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from curation.analysis.repeats.equal_items import sheets_with_items
from curation.dataset import Dataset
from curation.grouping import grouped
from curation.spec.split_names import split_named

_SPLIT_IN_WORD = re.compile(r"train(?:ing)?|test(?:ing)?|dev|valid(?:ation)?|(?<!e)val")


class JoinedSplit(NamedTuple):
    split: str
    family: str
    """What the name has in common with those of the other splits: "tweet*"."""


def joined_splits(dataset: Dataset) -> dict[str, JoinedSplit]:
    """In a dataset without other splits, the files whose names differ only in the word for a split."""
    sheets = sheets_with_items(dataset)
    if any(sheet.spec.split or sheet.spec.with_role("split") for sheet in sheets):
        return {}
    names = {sheet.file: sheet.sample.name.lower() for sheet in sheets if not split_named(sheet.sample.name)}
    families = grouped((family, (file, split)) for file, name in names.items() for split, family in _readings(name))
    return {
        file: JoinedSplit(split, family)
        for family, members in families.items()
        if len({split for _, split in members}) > 1
        for file, split in members
    }


def _readings(name: str) -> list[JoinedSplit]:
    """One for each word for a split that a name in lower case has."""
    words = _SPLIT_IN_WORD.finditer(name)
    return [JoinedSplit(split_named(word[0]), f"{name[: word.start()]}*{name[word.end() :]}") for word in words]


def differ_only_in_split(name: str, other_name: str) -> bool:
    """True for "tweettrain" and "tweettest", and for "newsdev2016" and "newstest2016". Dev is validation."""
    pairs = product(_readings(name.lower()), _readings(other_name.lower()))
    splits = ({one.split, other.split} for one, other in pairs if one.family == other.family)
    return any(len(pair) == 2 and pair != {"dev", "validation"} for pair in splits)


def are_each_another_joined_split(dataset: Dataset, files: Sequence[str]) -> bool:
    """True if rows of these files, one of each, are a leak and nothing else."""
    splits = dataset.shared(joined_splits, dataset)
    if not all(file in splits for file in files):
        return False
    return len({splits[file].family for file in files}) == 1 and len({splits[file] for file in files}) == len(files)
