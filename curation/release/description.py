"""What the card and the metadata files say about a release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.release.data import Released
from curation.spec.model import Schema
from curation.tables.hubcard import Config


@dataclass(frozen=True)
class Description:
    schema: Schema
    version: str
    date: str
    tables: Sequence[Released]
    configs: Sequence[Config]
    hashes: Mapping[str, Mapping[str, Any]]
    """The `sha256` and the `bytes` of each file that is written so far."""
    licence_files: Sequence[str]
    """The source's licence files, by their paths in the release."""
