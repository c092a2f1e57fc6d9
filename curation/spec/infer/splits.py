"""Take each file's split from its name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from curation.grouping import grouped
from curation.spec.model import TableSpec
from curation.spec.split_names import (
    is_surely_split,
    split_in_compound,
    split_in_rare_spelling,
    split_named,
    words_besides_split,
)
from curation.tables import Table
from curation.text.language import named_language

_TITLE_OF_TEST = re.compile(r"[a-z] Test$")
_TITLE_WITH_DEVELOPMENT = re.compile(r"(?i)[a-z][ _-]development(?![ _-](set|data|split))")
_MIN_FILES_OF_SUBJECTS = 5  # Fewer files are more likely splits. Chosen by judgement.


def with_splits(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `split` for each file. Beside named splits, any other file of such items is one more."""
    specs = dict(specs)
    named = {table.file: split_named(f"{table.name} {PurePosixPath(table.file).suffix}") for table in tables}
    compounds = _splits_in_compounds(tables)
    are_titles = all(_may_be_title(table.name, len(tables)) for table in tables if named[table.file])
    if are_titles and len(tables) > 1 and not any(split_in_compound(table.name) for table in tables):
        named = dict.fromkeys(named, "")
    if len({*named.values(), *compounds.values()} - {""}) > 1:
        named = {file: split or compounds.get(file, "") for file, split in named.items()}
    sure_splits = [table for table in tables if named[table.file] or split_in_rare_spelling(table.name) == "train"]
    items_of_splits = {frozenset(specs[table.file].with_role("item")) for table in sure_splits}
    for table in tables:
        items = frozenset(specs[table.file].with_role("item"))
        other_split = named_language(table.name)[1] if items and items in items_of_splits else ""
        specs[table.file] = replace(specs[table.file], split=named[table.file] or other_split)
    for files in grouped((words_besides_split(one.name), one.file) for one in tables if named[one.file]).values():
        siblings = [specs[file] for file in files]
        splits_with_files = {one.split for one in siblings}
        origins = _columns_of_origin(siblings) if len(splits_with_files) > 1 else set()
        specs |= {file: _with_split_of_file(specs[file], splits_with_files, origins) for file in files}
    return specs


def _may_be_title(name: str, files: int) -> bool:
    """Names such as "Hinting Test" and "child_development" are subjects, unless another file names a split."""
    if files >= _MIN_FILES_OF_SUBJECTS and _TITLE_WITH_DEVELOPMENT.search(name):
        return not split_named(_TITLE_WITH_DEVELOPMENT.sub("", name))
    return bool(_TITLE_OF_TEST.search(name))


def _columns_of_origin(splits: Sequence[TableSpec]) -> set[str]:
    """The columns with one value, the same in all splits. A "train" there says where the texts were taken from."""
    constants = (
        {(name, column.values) for name, column in spec.columns.items() if len(column.values) == 1} for spec in splits
    )
    return {name for name, _ in set.intersection(*constants)}


def _with_split_of_file(spec: TableSpec, splits_with_files: set[str], origins: set[str]) -> TableSpec:
    """A row of dev.csv whose column says "train" is still loaded as dev, if train has a file of its own.

    So a column loses its role if it names other splits than its file's that all have files, or is one of `origins`.
    """
    for name in spec.with_role("split"):
        splits = set(map(split_named, spec.columns[name].values))
        if name in origins or (splits - {spec.split} and splits <= splits_with_files):
            spec = replace(spec, columns={**spec.columns, name: replace(spec.columns[name], role="meta")})
    return spec


def _splits_in_compounds(tables: Sequence[Table]) -> dict[str, str]:
    """The splits of files such as `trainData.csv`, and of `tweetTrain.csv` if there is a `tweetTest.csv` too."""
    compounds = [(table, split) for table in tables if (split := split_in_compound(table.name))]
    splits_by_rest: dict[tuple[str, ...], set[str]] = {}
    for table, split in compounds:
        splits_by_rest.setdefault(words_besides_split(table.name), set()).add(split)
    return {
        table.file: split
        for table, split in compounds
        if is_surely_split(table.name) or len(splits_by_rest[words_besides_split(table.name)]) > 1
    }
