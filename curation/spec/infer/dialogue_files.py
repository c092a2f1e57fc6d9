"""Recognise a dataset in which each file is one dialogue, and each row a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curation.grouping import grouped
from curation.shapes.column_naming import is_named
from curation.shapes.names import LABEL
from curation.shapes.profile import Profiles
from curation.spec.model import Column, TableSpec

_PARTY = r"(?i)(user|speaker|person|participant|agent)[ _]?[0-9ab]|user|assistant|agent|system|customer"

# All were chosen by judgement.
_MIN_FILES, _FILES_LOOKED_AT = 10, 50
_MIN_SHARE_OF_FILES = 0.8


def with_speakers(profiles: Mapping[str, Profiles], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Where many files have a column of parties such as "user1" and "user2", it is no key and no label."""
    specs = dict(specs)
    for files in grouped((frozenset(spec.columns), file) for file, spec in specs.items()).values():
        if len(files) >= _MIN_FILES and (name := _column_of_speakers([profiles[file] for file in files])):
            specs |= {file: _with_speakers(specs[file], name) for file in files}
    return specs


def _column_of_speakers(tables: Sequence[Profiles]) -> str:
    tables = tables[:: max(1, len(tables) // _FILES_LOOKED_AT)]
    for name in (name for name in tables[0] if not is_named(name, LABEL)):
        with_parties = sum(table[name].distinct > 1 and table[name].share_matching(_PARTY) == 1 for table in tables)
        if with_parties >= _MIN_SHARE_OF_FILES * len(tables):
            return name
    return ""


def _with_speakers(spec: TableSpec, name: str) -> TableSpec:
    if spec.key == name:
        spec = replace(spec, key="", sequence=False)
    return replace(spec, columns={**spec.columns, name: Column(holds="speakers")})
