"""Find the tables that belong to others by their ids: separate answers, or relevance judgements."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from rapidfuzz import fuzz

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.joined import JudgementColumns, judgement_columns
from curation.shapes.preferences import Preferences
from curation.shapes.profile import Profile
from curation.spec.infer.numbered_links import find_numbered_links
from curation.spec.infer.other_inputs import find_completing_column
from curation.spec.model import TARGET_ROLES, Role, TableSpec
from curation.tables import Table
from curation.text.cells import whole_numbers

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_KNOWN_IDS = 0.7
_MIN_DISTINCT_IDS = 3
_MAX_TABLES_LINKED = 200
_MAX_SHARE_OF_REPEATED_KEYS = 0.01
_PREFIX_THAT_NAMES_A_TABLE = 3  # "query-id" names queries.jsonl, and "doc_id" documents.csv.

_ID = f"{names.POSSIBLE_KEY}|docno|unnamed 0|{names.NAMELESS}"
_CODE = r"[\w.:#/-]*\d[\w.:#/-]*"


def with_links(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Set `refers_to` on each column whose values are the keys of a table of another form."""
    specs = dict(specs)
    keyed = [table for table in tables if specs[table.file].key and not specs[table.file].key_in_group]
    if len(tables) > _MAX_TABLES_LINKED:
        return specs
    keys = {
        table.file: pd.Index(whole_numbers(table.frame[specs[table.file].key]).dropna().unique()) for table in keyed
    }
    for table in tables:
        spec = specs[table.file]
        if spec.answers_to or spec.shape is Preferences:  # Two replies are an item even without their prompt.
            continue
        if questions := _questions_of_outputs(table, keys, specs):
            specs[table.file] = _linked(table, _without_items(spec), {spec.key: questions})
            continue
        targets = [other for other in keyed if _may_refer_to(table, other, specs)]
        links = _links(table, targets, keys, specs) if targets else {}
        if (judgement := judgement_columns(spec)) and not _has_texts(spec):
            specs[table.file] = _as_judgements(table, spec, links, judgement)
        elif _may_lack_a_link(spec, links) and (numbered := _numbered_links(table, targets, keys, specs)):
            named = {name: file for name, file in links.items() if is_named(name, _ID)}
            specs[table.file] = _with_guessed(_linked(table, spec, numbered | named), numbered.keys() - named.keys())
        elif links:
            specs[table.file] = _linked(table, spec, links)
    return specs


def _questions_of_outputs(table: Table, keys: Mapping[str, pd.Index], specs: Mapping[str, TableSpec]) -> str:
    """For a table of what a model wrote, the file of items that has the very same keys, or ""."""
    spec = specs[table.file]
    if table.file not in keys or not _holds_only_outputs(spec):
        return ""
    own_keys = set(keys[table.file])
    for file, other_keys in keys.items():
        has_items = _has_texts(specs[file]) and not _holds_only_outputs(specs[file])
        if has_items and specs[file].key == spec.key and set(other_keys) == own_keys:
            return file
    return ""


def _holds_only_outputs(spec: TableSpec) -> bool:
    """Outputs with a label or a score of their own are items, such as students' answers to be graded."""
    is_labelled = any(is_named(name, names.LABEL, names.SCORE) for name in spec.columns)
    items = spec.with_role("item")
    return bool(items) and all(is_named(name, names.MODEL_OUTPUT) for name in items) and not is_labelled


def _without_items(spec: TableSpec) -> TableSpec:
    columns = {name: replace(column, about="") for name, column in spec.columns.items()}
    columns |= {name: replace(columns[name], role="meta", nullable=True) for name in spec.with_role("item")}
    return replace(spec, columns=columns)


def _may_refer_to(table: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """Splits of one table share their columns, or all but the label, and may use the same ids for other rows."""
    items, other_items = (set(specs[one.file].with_role("item")) for one in (table, other))
    has_own_content = bool(other_items) or len(other.frame.columns) > len(table.frame.columns)
    is_of_other_form = set(table.frame) != set(other.frame) or (bool(other_items) and not (table.header or items))
    are_judgements = judgement_columns(specs[other.file]) and not _has_texts(specs[other.file])
    return has_own_content and is_of_other_form and not (items and items == other_items) and not are_judgements


def _links(
    table: Table, targets: list[Table], keys: Mapping[str, pd.Index], specs: Mapping[str, TableSpec]
) -> dict[str, str]:
    """The file that each column of ids refers to. Columns whose names say nothing count only if they name two files."""
    spec = specs[table.file]
    named = [name for name in table.frame if _may_hold_ids(name, spec)]
    unnamed = [name for name in table.frame if name not in named and _holds_codes(table, name, spec)]
    links = {name: file for name in named + unnamed if (file := _target(table, name, targets, keys, specs))}
    return links if len(set(links.values())) > 1 else {name: links[name] for name in named if name in links}


def _may_lack_a_link(spec: TableSpec, links: Mapping[str, str]) -> bool:
    """False if a table names two files already, or has one row for each "id" of another, as a file of answers has."""
    answers_by_id = spec.key in links and is_named(spec.key, names.KEY)
    return len(set(links.values())) < 2 and not answers_by_id and not _has_texts(spec)


def _numbered_links(
    table: Table, targets: list[Table], keys: Mapping[str, pd.Index], specs: Mapping[str, TableSpec]
) -> dict[str, str]:
    keys_of_texts = {one.file: keys[one.file] for one in targets if _has_texts(specs[one.file])}
    return find_numbered_links(table, specs[table.file], keys_of_texts) if len(keys_of_texts) > 1 else {}


def _with_guessed(spec: TableSpec, guessed: Collection[str]) -> TableSpec:
    columns = {name: replace(spec.columns[name], guessed=True) for name in guessed}
    return replace(spec, columns={**spec.columns, **columns})


def _may_hold_ids(name: str, spec: TableSpec) -> bool:
    return spec.columns[name].type in ("string", "integer") and (name == spec.key or is_named(name, _ID))


def _holds_codes(table: Table, name: str, spec: TableSpec) -> bool:
    """True for codes such as "d17" in a table without texts. `numbered_links.py` deals with bare numbers."""
    column = spec.columns[name]
    if column.type != "string" or column.role in TARGET_ROLES or _has_texts(spec):
        return False
    return Profile(name, table.frame[name]).share_matching(_CODE) >= _MIN_SHARE_OF_KNOWN_IDS


def _target(
    table: Table, column: str, targets: list[Table], keys: Mapping[str, pd.Index], specs: Mapping[str, TableSpec]
) -> str:
    """The file whose keys a column names, or "". Of several, the one that has most of them and the closest name."""
    spec = specs[table.file]
    ids = pd.Index(whole_numbers(table.frame[column]).dropna().unique())
    ranks = {}
    for other in targets if len(ids) >= _MIN_DISTINCT_IDS else []:
        share, is_named_after = float(ids.isin(keys[other.file]).mean()), _is_named_after(column, other)
        has_same_name = column == specs[other.file].key and column != spec.key
        # Two tables with texts of their own may both count from 1, and have nothing to do with each other.
        if _has_texts(spec) and not (is_named_after or has_same_name) and spec.columns[column].type == "integer":
            continue
        if _has_texts(spec) and column == spec.key:
            continue
        if share >= _MIN_SHARE_OF_KNOWN_IDS or (share > 0 and is_named_after):
            ranks[other.file] = (is_named_after, round(share, 1), fuzz.ratio(table.name, other.name))
    return max(ranks, key=ranks.__getitem__, default="")


def _has_texts(spec: TableSpec) -> bool:
    return any(spec.columns[name].type in ("text", "json") for name in spec.with_role("item"))


def _is_named_after(column: str, table: Table) -> bool:
    prefix = column.lower()[:_PREFIX_THAT_NAMES_A_TABLE]
    return len(prefix) == _PREFIX_THAT_NAMES_A_TABLE and prefix in table.name.lower().rpartition("/")[2]


def _linked(table: Table, spec: TableSpec, links: Mapping[str, str]) -> TableSpec:
    columns = {name: replace(column, refers_to=links.get(name, "")) for name, column in spec.columns.items()}
    if _has_texts(spec):
        return replace(spec, columns=columns)
    # Ids that name two tables are together what is judged, so neither is a key.
    is_pair = len(links) > 1
    for name, column in columns.items():
        if name in links:
            columns[name] = replace(
                column, role="item" if is_pair else "meta", values=(), may_be_input=False, guessed=False
            )
        elif column.role == "item":
            columns[name] = replace(column, role="meta")
    if not any(column.role in TARGET_ROLES for column in columns.values()):
        rest = [Profile(name, table.frame[name]) for name in columns if name not in links and name != spec.key]
        rest = [profile for profile in rest if profile.named(names.SCORE)] or [one for one in rest if one.distinct > 1]
        if len(rest) == 1:
            columns[rest[0].name] = replace(columns[rest[0].name], role="label" if rest[0].categories else "answer")
    is_keyed = not is_pair and spec.key in links and _is_key_unique_enough(table, spec)
    key = spec.key if is_keyed or spec.key not in links else ""
    return replace(spec, columns=columns, key=key, key_in_group=False, sequence=False, first=1, groups=None)


def _is_key_unique_enough(table: Table, spec: TableSpec) -> bool:
    """In a file of answers or labels, a few repeats are faults to report. In any other, a key may have several rows."""
    repeats = int(table.frame[spec.key].duplicated().sum())
    has_answers = any(is_named(name, names.ANSWER, names.MAIN_LABEL) for name in spec.columns)
    return repeats <= (max(1, _MAX_SHARE_OF_REPEATED_KEYS * len(table.frame)) if has_answers else 0)


def _as_judgements(table: Table, spec: TableSpec, links: Mapping[str, str], named: JudgementColumns) -> TableSpec:
    """The pair of ids is the item, whether or not their tables were read.

    Another column, such as an assessor or a subtopic, belongs to the item if it tells the repeats of a pair apart.
    Otherwise it may be input, so that two judgements which differ in it are no certain conflict.
    """
    profiles = {name: Profile(name, table.frame[name]) for name in table.frame}
    varying = [one for name, one in profiles.items() if name not in named and 1 < one.distinct < one.filled_count]
    pair = [profiles[named.query], profiles[named.document]]
    items = {named.query, named.document, find_completing_column(pair, varying, target=None)}
    columns = {}
    for name, column in spec.columns.items():
        role: Role = "item" if name in items else "label" if name == named.score else "meta"
        columns[name] = replace(
            column,
            role=role,
            values=profiles[name].categories if role == "label" else (),
            may_be_input=role == "meta" and any(one.name == name for one in varying),
            refers_to=links.get(name, ""),
            guessed=False,
        )
    key = "" if spec.key in items or spec.key_in_group else spec.key
    return replace(spec, columns=columns, key=key, key_in_group=False, sequence=False, first=1, groups=None)
