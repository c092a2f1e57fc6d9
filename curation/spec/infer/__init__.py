"""Infer a schema from the values of a dataset's tables, with names as hints."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from curation.spec.infer.columns import Profile
from curation.spec.infer.roles import infer_table
from curation.spec.infer.texts import language_of
from curation.spec.matching import split_named
from curation.spec.model import Groups, TableSpec
from curation.tables import Table
from curation.text.language import named_language


def infer(tables: Sequence[Table]) -> list[TableSpec]:
    """A schema for each table, given the first rows of each."""
    specs = {table.file: infer_table(table) for table in tables}
    largest_first = sorted(tables, key=lambda table: -len(table.frame))
    for table in tables:
        specs[table.file] = _with_kin(table, specs, largest_first)
    specs = _with_common_groups(tables, specs)
    for file, (language, source) in _parallel(tables, specs).items():
        specs[file] = replace(specs[file], language=language, parallel=source)
    splits = {table.file: split_named(table.name) for table in tables}
    if any(splits.values()):
        for table in tables:
            # Beside named splits, a file such as a contrast set is one more.
            specs[table.file] = replace(specs[table.file], split=splits[table.file] or named_language(table.name)[1])
    return list(specs.values())


def _with_kin(table: Table, specs: dict[str, TableSpec], tables: Sequence[Table]) -> TableSpec:
    """A column that is empty or constant here is what it is in the largest file that has it."""
    spec = specs[table.file]
    columns = dict(spec.columns)
    for name in columns:
        if len(tables) > 1 and Profile(name, table.frame[name]).distinct <= 1:
            others = [other for other in tables if other is not table and name in other.frame][:2]
            full = (other for other in others if len(Profile(name, other.frame[name]).filled) > 0.8 * len(other.frame))
            kin = (specs[other.file].columns[name] for other in full)
            column = next((column for column in kin if column.type == "text" or column.role != "meta"), None)
            if column and columns[name].role in ("meta", "label", "answer"):
                columns[name] = replace(columns[name], type=column.type, role=column.role, values=())
    return replace(spec, columns=columns)


def _with_common_groups(tables: Sequence[Table], specs: dict[str, TableSpec]) -> dict[str, TableSpec]:
    """Files of one form are grouped as most of their rows are, or their items could not be compared."""
    votes: dict[frozenset[str], Counter[tuple[str, bool] | None]] = {}
    for table in tables:
        groups = specs[table.file].groups
        vote = (groups.column, groups.own_labels) if groups else None
        votes.setdefault(frozenset(table.frame), Counter())[vote] += len(table.frame)
    for table in tables:
        usual = votes[frozenset(table.frame)].most_common(1)[0][0]
        if not specs[table.file].key_in_group:
            specs[table.file] = replace(
                specs[table.file], groups=Groups(usual[0], own_labels=usual[1]) if usual else None
            )
    return specs


def _parallel(tables: Sequence[Table], specs: dict[str, TableSpec]) -> dict[str, tuple[str, str]]:
    """For each file that is one of several language versions: its language, and the version that it follows."""
    families: dict[object, dict[str, str]] = {}
    for table in tables:
        language, rest = named_language(table.name)
        if language:
            families.setdefault(rest, {})[table.file] = language
    families = {rest: files for rest, files in families.items() if len(set(files.values())) > 1}
    if not families and len(tables) > 1 and all(_same_answers(tables[0], other, specs) for other in tables[1:]):
        items = {table.file: Profile("", table.frame[specs[table.file].with_role("item")[0]]) for table in tables}
        languages = {file: language_of(profile) for file, profile in items.items()}
        families = {"": languages} if len(set(languages.values())) > 1 else {}
    found = {}
    by_file = {table.file: table for table in tables}
    for files in families.values():
        source = next((file for file, language in files.items() if language == "en"), next(iter(files)))
        for file, language in files.items():
            follows = file != source and _go_together(by_file[file], by_file[source], specs[source])
            found[file] = (language, source if follows else "")
    return found


def _go_together(table: Table, source: Table, spec: TableSpec) -> bool:
    """Whether two files hold the same items, and are not separate collections that share a name."""
    small, large = sorted((len(table.frame), len(source.frame)))
    one, other = table.frame, source.frame
    if spec.key in one and one[spec.key].isin(other[spec.key]).mean() > 0.5:
        one, other = (frame.drop_duplicates(spec.key).set_index(spec.key) for frame in (one, other))
        one, other = one.align(other, "inner", axis=0)
    elif small < large / 2:
        return False
    shown, judged = (
        [name for name in spec.with_role(*roles) if name in one][:1] for roles in (("item",), ("label", "answer"))
    )
    if small < 20 or not shown or (not judged and small >= 0.95 * large):
        return True
    # A lost row moves all later ones, so the two ends are looked at apart.
    size = min(40, max(10, small // 3))
    for ours, theirs in ((one.head(size), other.head(size)), (one.tail(size), other.tail(size))):
        ours, theirs = ours.reset_index(drop=True), theirs.reset_index(drop=True)
        lengths = pd.DataFrame({"ours": ours[shown[0]].str.len(), "theirs": theirs[shown[0]].str.len()}).astype(float)
        labels = [frame[name].str.replace(r"\W", "", regex=True) for name in judged for frame in (ours, theirs)]
        same = labels[0].eq(labels[1]).dropna() if labels else ()
        agree = len(same) > 0 and np.mean(same) > 0.85
        if agree or lengths.rank().corr().iloc[0, 1] > 0.55:
            return True
    return False


def _same_answers(one: Table, other: Table, specs: dict[str, TableSpec]) -> bool:
    judged = specs[one.file].with_role("label", "answer")
    if not judged or list(one.frame) != list(other.frame) or not len(one.frame) == len(other.frame) >= 10:
        return False
    if not (specs[one.file].with_role("item") and specs[other.file].with_role("item")):
        return False
    same = (one.frame[judged[0]] == other.frame[judged[0]]).dropna()
    return len(same) > 0 and bool(same.mean() > 0.85)
