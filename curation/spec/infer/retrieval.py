"""Read the files of a retrieval benchmark together: its queries, and which of its judgements may share rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from curation.shapes.column_naming import is_named
from curation.shapes.joined import Joined, judgement_columns
from curation.shapes.names import QUERY_ID
from curation.spec.model import TARGET_ROLES, Column, TableSpec
from curation.tables import Table

_CORPUS = re.compile(r"(?i)(?<![a-z])(corpus|collection|docs|documents|passages)(?![a-z])")
_QUERIES = re.compile(r"(?i)(?<![a-z])(query|queries|topics|questions)(?![a-z])")
_MIN_SHARE_OF_REUSED_IDS = 0.5  # chosen by judgement


def with_keywords_as_queries(specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Beside judgements, a file of queries has an item even if they are single words, and so no prose."""
    specs = dict(specs)
    if not any(map(judgement_columns, specs.values())):
        return specs
    for file, spec in specs.items():
        others = [name for name in spec.columns if name != spec.key]
        has_only_words = len(others) == 1 and others[0] in spec.of_type("string") and not spec.with_role(*TARGET_ROLES)
        if spec.key and _QUERIES.search(file) and has_only_words:
            specs[file] = replace(spec, columns={**spec.columns, others[0]: Column("text", "item", nullable=False)})
    return specs


def with_retrieval_scopes(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Judgements are each a task of their own if their ids restart in each split.

    A corpus belongs to no split, and has no answers: a title and its text are together one document.
    """
    specs, by_file = dict(specs), {table.file: table for table in tables}
    judgements = {
        file: spec for file, spec in specs.items() if spec.shape is Joined and len(spec.with_role("item")) > 1
    }
    for file, spec in judgements.items():
        links = {name: target for name in spec.with_role("item") if (target := spec.columns[name].refers_to)}
        for name, target in links.items():
            rivals = {other.columns[name].refers_to for other in judgements.values() if name in other.columns}
            if any(_reuses_ids(by_file[target], by_file[rival], specs) for rival in rivals - {"", target}):
                specs[file] = replace(spec, task=target)
                break
        documents = (target for name, target in links.items() if not is_named(name, QUERY_ID))
        for corpus in filter(_is_named_as_corpus, documents):
            alike = (one.file for one in tables if PurePosixPath(one.file).name == PurePosixPath(corpus).name)
            specs |= {name: _as_corpus(specs[name]) for name in alike}
    return specs


def _as_corpus(spec: TableSpec) -> TableSpec:
    prose = [name for name in spec.with_role("answer") if spec.columns[name].type == "text"]
    columns = {name: replace(spec.columns[name], role="item") for name in prose}
    return replace(spec, split="", columns={**spec.columns, **columns})


def _is_named_as_corpus(file: str) -> bool:
    """The last word for either decides, so "questions_corpus" is a corpus and "docs_queries" is none."""
    return any(not _QUERIES.search(file, word.end()) for word in _CORPUS.finditer(file))


def _reuses_ids(table: Table, other: Table, specs: Mapping[str, TableSpec]) -> bool:
    """True if two tables mostly give the ids that they share to different texts."""
    specs_of_both = specs[table.file], specs[other.file]
    if not all(spec.with_role("item") for spec in specs_of_both):
        return False
    # Of several columns of text, one that both tables have is compared.
    shared = set.intersection(*(set(spec.with_role("item")) for spec in specs_of_both))

    def texts_by_id(one: Table, spec: TableSpec) -> pd.Series:
        return one.frame.drop_duplicates(spec.key).set_index(spec.key)[min(shared or spec.with_role("item"))]

    own_texts, other_texts = texts_by_id(table, specs_of_both[0]).align(texts_by_id(other, specs_of_both[1]), "inner")
    return bool(len(own_texts) and own_texts.ne(other_texts).fillna(False).mean() > _MIN_SHARE_OF_REUSED_IDS)
