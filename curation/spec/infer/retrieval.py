"""Tell which of a retrieval benchmark's files may share rows: its judgements by their ids, and its corpus."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from curation.shapes.joined import Joined
from curation.spec.model import TableSpec
from curation.tables import Table

_CORPUS = re.compile(r"(?i)(?<![a-z])(corpus|collection|docs|documents|passages)(?![a-z])")
_MIN_SHARE_OF_REUSED_IDS = 0.5  # chosen by judgement


def with_retrieval_scopes(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Judgements are each a task of their own if their ids restart in each split.

    A corpus belongs to no split, and has no answers: a title and its text are together one document.
    """
    specs, by_file = dict(specs), {table.file: table for table in tables}
    for file, spec in list(specs.items()):
        if spec.shape is not Joined or len(spec.with_role("item")) < 2:
            continue
        targets = [target for name in spec.with_role("item") if (target := spec.columns[name].refers_to)]
        if restarting := [target for target in targets if _has_own_ids(by_file[target], tables, specs)]:
            specs[file] = replace(spec, task=restarting[0])
        for corpus in filter(_CORPUS.search, targets):
            alike = (one.file for one in tables if PurePosixPath(one.file).name == PurePosixPath(corpus).name)
            specs |= {name: _as_corpus(specs[name]) for name in alike}
    return specs


def _as_corpus(spec: TableSpec) -> TableSpec:
    prose = [name for name in spec.with_role("answer") if spec.columns[name].type == "text"]
    columns = {name: replace(spec.columns[name], role="item") for name in prose}
    return replace(spec, split="", columns={**spec.columns, **columns})


def _has_own_ids(table: Table, tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> bool:
    """True if a table with the same columns in another split gives some of the same ids to other texts."""
    spec = specs[table.file]
    if not spec.with_role("item"):
        return False

    def texts_by_id(one: Table) -> pd.Series:
        return one.frame.drop_duplicates(spec.key).set_index(spec.key)[spec.with_role("item")[0]]

    others = (one for one in tables if specs[one.file].split != spec.split and list(one.frame) == list(table.frame))
    for other in (one for one in others if specs[one.file].shape is not Joined):
        own_texts, other_texts = texts_by_id(table).align(texts_by_id(other), "inner")
        if len(own_texts) and own_texts.ne(other_texts).fillna(False).mean() > _MIN_SHARE_OF_REUSED_IDS:
            return True
    return False
