"""Find the splits whose names have no separator, as in `tweettrain.csv` beside `tweettest.csv`.

Such files keep no split in their schema. Stored decisions and baselines know what they share as repeats, and a
release's configs are named after them. So they are only compared as splits in the search for leaks.
"""

import re
from collections.abc import Sequence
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
    families = grouped(
        (f"{name[: word.start()]}*{name[word.end() :]}", (file, split_named(word[0])))
        for file, name in names.items()
        for word in _SPLIT_IN_WORD.finditer(name)
    )
    return {
        file: JoinedSplit(split, family)
        for family, members in families.items()
        if len({split for _, split in members}) > 1
        for file, split in members
    }


def are_each_another_joined_split(dataset: Dataset, files: Sequence[str]) -> bool:
    """True if rows of these files, one of each, are a leak and nothing else."""
    splits = dataset.shared(joined_splits, dataset)
    if not splits.keys() >= set(files):
        return False
    return len({splits[file].family for file in files}) == 1 and len({splits[file] for file in files}) == len(files)
