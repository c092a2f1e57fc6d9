"""The facts about a release from which its card and its metadata files are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.release.data import ReleasedTable
from curation.release.manifest import FileHash
from curation.spec.model import Schema
from curation.tables.hubcard import Config


@dataclass(frozen=True)
class ReleaseDescription:
    schema: Schema
    version: str
    date: str
    tables: Sequence[ReleasedTable]
    configs: Sequence[Config]
    hashes: Mapping[str, FileHash]
    """The files that are written so far, by their paths in the release."""
    licence_files: Sequence[str]
    """The source's licence files, by their paths in the release."""
    previous_version: str | None
    earlier_curators: Sequence[str]
    """If the source is itself a release, who made that."""


def without_empty_values(document: Mapping[str, Any]) -> dict[str, Any]:
    """Metadata formats want what is unknown left out, not empty."""
    return {key: value for key, value in document.items() if value}
