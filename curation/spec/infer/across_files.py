"""Make the inferred schemas of a dataset's files agree. Each function takes and returns the schemas by file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from curation.spec.infer.columns import Profile
from curation.spec.matching import split_named
from curation.spec.model import Column, Groups, TableSpec
from curation.tables import Table
from curation.text.language import named_language

# A role is borrowed from one of the largest files, if the column is well filled there. Both were chosen by judgement.
_MAX_LENDING_FILES = 2
_MIN_FILLED_SHARE_TO_LEND = 0.8


def with_borrowed_roles(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Give a column that is empty or constant in one file the type and role that it has in a large other file.

    A test split whose labels are withheld thus still has a label column.
    """
    specs = dict(specs)
    if len(tables) == 1:
        return specs
    largest_first = sorted(tables, key=lambda table: -len(table.frame))
    for table in tables:
        columns = dict(specs[table.file].columns)
        for name, column in columns.items():
            if column.role not in ("meta", "label", "answer") or Profile(name, table.frame[name]).distinct > 1:
                continue
            others = [other for other in largest_first if other is not table and name in other.frame]
            if lender := _column_to_borrow(name, others, specs):
                columns[name] = replace(column, type=lender.type, role=lender.role, values=())
        specs[table.file] = replace(specs[table.file], columns=columns)
    return specs


def _column_to_borrow(name: str, tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> Column | None:
    for table in tables[:_MAX_LENDING_FILES]:
        column = specs[table.file].columns[name]
        if column.type != "text" and column.role == "meta":
            continue
        if len(Profile(name, table.frame[name]).filled) > _MIN_FILLED_SHARE_TO_LEND * len(table.frame):
            return column
    return None


def with_common_groups(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Group all files that have the same columns as most of their rows are grouped, so that their items compare."""
    rows_by_grouping: dict[frozenset[str], Counter[tuple[str, bool] | None]] = {}
    for table in tables:
        groups = specs[table.file].groups
        grouping = (groups.column, groups.own_labels) if groups else None
        rows_by_grouping.setdefault(frozenset(table.frame), Counter())[grouping] += len(table.frame)
    specs = dict(specs)
    for table in tables:
        if specs[table.file].key_in_group:
            continue  # its keys make sense only with its own groups
        grouping, _ = rows_by_grouping[frozenset(table.frame)].most_common(1)[0]
        groups = Groups(column=grouping[0], own_labels=grouping[1]) if grouping else None
        specs[table.file] = replace(specs[table.file], groups=groups)
    return specs


def with_splits(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Take each file's split from its name. Beside named splits, any other file (a contrast set, say) is one more."""
    specs = dict(specs)
    if any(split_named(table.name) for table in tables):
        for table in tables:
            _, name_without_language = named_language(table.name)
            specs[table.file] = replace(specs[table.file], split=split_named(table.name) or name_without_language)
    return specs
