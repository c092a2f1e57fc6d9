"""A release on disk, and its manifest."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from curation.errors import CurateError
from curation.repair.decisions import read_decisions
from curation.repair.ledger import Entry, parse_ledger, undo
from curation.spec.matching import declared_names
from curation.spec.model import Decision, Schema
from curation.spec.storage import load_schema
from curation.tables import ReadOptions, Table, read_table
from curation.tables.hubcard import Config

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
LEDGER = "ledger.jsonl"
SCHEMA = "schema.toml"
DECISIONS = "decisions.toml"
Version = tuple[int, ...]


def digest_of(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def parse_version(text: str) -> Version | None:
    return tuple(map(int, text.split("."))) if re.fullmatch(r"(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}", text) else None


def newest(folder: Path) -> Path | None:
    versions = {
        version: path for path in folder.glob("*.*.*") if path.is_dir() and (version := parse_version(path.name))
    }
    return versions[max(versions)] if versions else None


def release_folder(path: Path | str) -> Path | None:
    """The release at a path: a version's folder, or the newest under a dataset's."""
    path = Path(path)
    if (path / MANIFEST).is_file() or (path / LEDGER).is_file():
        return path
    return newest(path) if path.is_dir() else None


def is_release(path: Path | str) -> bool:
    return release_folder(path) is not None


@dataclass(frozen=True)
class Release:
    path: Path
    manifest: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.manifest["name"])

    @property
    def version(self) -> str:
        return str(self.manifest["version"])

    @property
    def digest(self) -> str:
        """The release's hash: that of its manifest, which holds the hash of every file."""
        return str(self.manifest["digest"])

    @property
    def open_issues(self) -> list[dict[str, Any]]:
        return list(self.manifest["open_issues"])

    @cached_property
    def schema(self) -> Schema:
        return load_schema(self.path / SCHEMA)

    def tables(self) -> list[Table]:
        """The released tables, each under the name of the file that it came from."""
        return [self.table(entry, "parquet") for entry in self.manifest["tables"]]

    def table(self, entry: dict[str, Any], format: str) -> Table:
        """One of the manifest's tables, read from its file in this format."""
        options = ReadOptions(encoding="utf-8")
        table = read_table(self.path / entry[format], options, entry["source"])
        spec = self.schema.table(table.file)
        return table.renamed(declared_names(table, spec)) if spec else table

    @property
    def configs(self) -> list[Config]:
        return [Config(name, splits) for name, splits in self.manifest.get("configs", {}).items()]

    def decisions(self) -> list[Decision]:
        """The decisions that made the release. Format 1 did not keep them."""
        return read_decisions(self.path / DECISIONS) if DECISIONS in self.manifest["outputs"] else []

    def ledger(self) -> list[Entry]:
        with (self.path / LEDGER).open("rb") as stream:
            return list(parse_ledger(self.path / LEDGER, stream))

    def raw_tables(self) -> list[Table]:
        """The raw data, rebuilt by undoing the ledger."""
        entries = self.ledger()
        return [
            replace(
                undo(table, entries, [name for name in table.frame if name not in entry["added_columns"]]), path=None
            )
            for table, entry in zip(self.tables(), self.manifest["tables"], strict=True)
        ]


class Damaged(CurateError):
    """A release is not intact."""


def read_release(path: Path | str) -> Release:
    """A release with a sound manifest. Its other files are not looked at."""
    folder = release_folder(path)
    if folder is None:
        cause = f"not a release: it has no {MANIFEST}" if Path(path).exists() else "no such file or folder"
        raise CurateError(f"{path}: {cause}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise CurateError(f"{folder}: made by a newer curate (format_version {manifest['format_version']})")
        sound = manifest["digest"] == digest_of({name: value for name, value in manifest.items() if name != "digest"})
        sound = sound and all(table["parquet"] in manifest["outputs"] for table in manifest["tables"])
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise Damaged(f"{folder / MANIFEST}: missing or damaged ({error})") from error
    if not sound:
        raise Damaged(f"{folder / MANIFEST}: was changed after the release")
    return Release(folder, manifest)
