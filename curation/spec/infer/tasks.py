"""Find the files that belong to different tasks, and so are not searched for each other's items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from curation.grouping import grouped
from curation.spec.model import TableSpec
from curation.spec.split_names import split_named, words_besides_split
from curation.tables import Table
from curation.text.cells import label_key
from curation.text.language import named_language_pair

# Both were chosen by judgement. Tasks with fewer classes may have the same ones under other names.
_MIN_CLASSES = 5
_MAX_SHARE_OF_COMMON_CLASSES = 0.5


def with_tasks(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    with_items = {file: spec for file, spec in specs.items() if spec.with_role("item")}
    tasks = _language_pairs(with_items) or _names_with_own_classes(tables, with_items)
    return {file: replace(spec, task=tasks.get(file, "")) if spec.inferred else spec for file, spec in specs.items()}


def _language_pairs(specs: Mapping[str, TableSpec]) -> dict[str, str]:
    """If every file is named for a language pair, each pair is a task. They often share their sources.

    That is not so if only some pairs have a training split, since the others are then tested after training on those.
    """
    suffixes = {file.rpartition(".")[2] for file in specs}
    pairs = {file: named_language_pair(file, suffixes) for file in specs}
    all_pairs, trained = set(pairs.values()), {pair for file, pair in pairs.items() if specs[file].split == "train"}
    are_tasks = "" not in all_pairs and len(all_pairs) > 1 and trained in (set(), all_pairs)
    return pairs if are_tasks else {}


def _names_with_own_classes(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, str]:
    """In names such as `shop_train.csv` and `bank_test.csv`, the first word is the task if each has its own classes.

    Each task must have a training split and another, so that none is tested after training on the others.
    """
    by_name = grouped(("".join(words_besides_split(one.name)[:1]), one) for one in tables if one.file in specs)
    splits = ({split_named(specs[table.file].split) for table in own} - {""} for own in by_name.values())
    if len(by_name) < 2 or "" in by_name or not all(own > {"train"} for own in splits):
        return {}
    classes = [_classes(own, specs) for own in by_name.values()]
    if min(map(len, classes)) < _MIN_CLASSES or any(_are_mostly_shared(*pair) for pair in combinations(classes, 2)):
        return {}
    return {table.file: name for name, own in by_name.items() for table in own}


def _classes(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> set[str]:
    """The values of the tables' labels, without scores and lists."""
    labels = ((table, name) for table in tables for name in specs[table.file].with_role("label"))
    columns = (table.frame[name] for table, name in labels if specs[table.file].columns[name].type == "string")
    return {label_key(value) for cells in columns for value in cells.dropna().unique()}


def _are_mostly_shared(classes: set[str], others: set[str]) -> bool:
    return len(classes & others) > _MAX_SHARE_OF_COMMON_CLASSES * min(len(classes), len(others))
