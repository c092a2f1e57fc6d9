"""A release on disk. Its manifest says what it was made from, and has the hash of each of its files."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from curation.audit.display import as_html
from curation.errors import CurateError
from curation.files import sha256
from curation.release.versions import newest_version_folder
from curation.repair.decisions import read_decisions
from curation.repair.ledger import Entry, parse_ledger, undo
from curation.spec.matching import declared_names
from curation.spec.model import Decision, Schema, TableSpec
from curation.spec.storage import load_schema
from curation.tables import LinesAsRows, ReadOptions, Table, read_table
from curation.tables.hubcard import Config
from curation.tables.location import RELEASE_LEDGER, RELEASE_MANIFEST, RELEASE_SCHEMA
from curation.tables.table import BesideDialogues, BesideHeaderless, FirstVersionOptions
from curation.wording import count

FORMAT_VERSION = 3
DECISIONS = "decisions.toml"
AUDIT = "audit.json"
WAYS_OF_READING: dict[str, type[ReadOptions]] = {
    "read_as_first_version": FirstVersionOptions,
    "read_beside_dialogues": BesideDialogues,
    "read_beside_headerless": BesideHeaderless,
}
"""The field that a table's entry has if its file was read in one of these ways."""


class FileHash(TypedDict):
    """What the manifest records of each input and output."""

    sha256: str
    bytes: int


def hash_file(path: Path) -> FileHash:
    return {"sha256": sha256(path), "bytes": path.stat().st_size}


def digest_of(document: object) -> str:
    """The SHA-256 of a JSON document, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def short_hash(digest: str) -> str:
    """The first 64 bits, which are enough to tell releases apart in a cache."""
    return digest[:16]


def files_in(folder: Path) -> list[str]:
    """The relative paths of all files under a release's folder, except its manifest."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if name != RELEASE_MANIFEST)


def is_hidden(name: str) -> bool:
    """True if a part of the relative path begins with a dot, as in `.git/config`."""
    return any(part.startswith(".") for part in name.split("/"))


@dataclass(frozen=True, repr=False)
class Release:
    """One version of a dataset, as `open_release` returns it."""

    path: Path
    manifest: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Release {self._summary()}>"

    def _repr_html_(self) -> str:
        tables = pd.DataFrame(self.manifest["tables"], columns=["source", "raw_rows", "rows", "parquet"])
        return as_html(f"Release {self._summary()}", tables)

    def _summary(self) -> str:
        rows = sum(table["rows"] for table in self.manifest["tables"])
        counts = f"{count(rows, 'row')}, {count(len(self.open_issues), 'open finding')}"
        return f"{self.name} {self.version} in {self.path}: {counts}"

    @property
    def name(self) -> str:
        return str(self.manifest["name"])

    @property
    def version(self) -> str:
        return str(self.manifest["version"])

    @property
    def digest(self) -> str:
        """The hash by which the release is cited. It is that of the manifest, which holds the hash of every file."""
        return str(self.manifest["digest"])

    @property
    def open_issues(self) -> list[dict[str, Any]]:
        """The findings that the repair left open, each with `rule`, `severity`, `message`, `cells` and `kept`."""
        return list(self.manifest["open_issues"])

    @cached_property
    def schema(self) -> Schema:
        return load_schema(self.path / RELEASE_SCHEMA)

    @property
    def configs(self) -> list[Config]:
        return [Config(name, splits) for name, splits in self.manifest.get("configs", {}).items()]

    @property
    def row_id_columns(self) -> dict[str, str]:
        """The column of stable row ids, by the source of each table that has one. Formats 1 and 2 have none."""
        entries = self.manifest["tables"]
        return {entry["source"]: entry["row_id_column"] for entry in entries if entry.get("row_id_column")}

    def has_file(self, name: str) -> bool:
        """True if the manifest lists this file."""
        return name in self.manifest["outputs"]

    def tables(self) -> list[Table]:
        """The released tables, each under the name of the file that it came from, and with any column of row ids."""
        return [self.table(entry, "parquet") for entry in self.manifest["tables"]]

    def table(self, entry: dict[str, Any], format: str) -> Table:
        """Read one entry of the manifest's `tables` from its "parquet", "csv" or "jsonl" file."""
        table = read_table(self.path / entry[format], LinesAsRows(encoding="utf-8"), entry["source"])
        return self.with_declared_names(table)

    def with_declared_names(self, table: Table) -> Table:
        """Return the table with its columns named as the release's schema names them."""
        spec = self.schema.table(table.file)
        return table.renamed(declared_names(table, spec)) if spec else table

    def decisions(self) -> list[Decision]:
        """The decisions that made the release. Format 1 did not keep them."""
        return read_decisions(self.path / DECISIONS) if self.has_file(DECISIONS) else []

    def ledger(self) -> list[Entry]:
        with (self.path / RELEASE_LEDGER).open("rb") as stream:
            return list(parse_ledger(self.path / RELEASE_LEDGER, stream))

    def raw_tables(self) -> list[Table]:
        """The raw data, rebuilt by undoing the ledger."""
        ledger, raw_tables = self.ledger(), []
        for table, entry in zip(self.tables(), self.manifest["tables"], strict=True):
            raw_columns = [name for name in table.frame if name not in entry["added_columns"]]
            raw_tables.append(replace(undo(table, ledger, raw_columns), path=None))
        return raw_tables


class Damaged(CurateError):
    """A release is not intact."""


def release_folder(path: Path | str) -> Path | None:
    """The folder of the release at `NAME/VERSION`, or of the newest under `NAME`. None if there is no release."""
    path = Path(path)
    if (path / RELEASE_MANIFEST).is_file() or (path / RELEASE_LEDGER).is_file():
        return path
    return newest_version_folder(path) if path.is_dir() else None


def is_release(path: Path | str) -> bool:
    return release_folder(path) is not None


def read_release(path: Path | str) -> Release:
    """Read and check a release's manifest. Unlike `open_release`, this does not check the other files."""
    if not Path(path).exists():
        raise CurateError(f"The release {path} does not exist.")
    folder = release_folder(path)
    if folder is None:
        raise CurateError(f"{path} is not a release: it has no {RELEASE_MANIFEST}.")
    try:
        manifest = json.loads((folder / RELEASE_MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise CurateError(
                f"{folder} was made by a newer curate (format_version {manifest['format_version']}). Upgrade curate."
            )
        is_unchanged = _is_consistent(manifest)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise Damaged(f"{folder / RELEASE_MANIFEST} is missing or damaged ({error}).") from error
    if not is_unchanged:
        raise Damaged(f"{folder / RELEASE_MANIFEST} was changed after the release was written.")
    return Release(folder, manifest)


def _is_consistent(manifest: dict[str, Any]) -> bool:
    """True if the manifest matches its own digest, and has a hash for each table."""
    without_digest = {key: value for key, value in manifest.items() if key != "digest"}
    if manifest["digest"] != digest_of(without_digest):
        return False
    return all(table["parquet"] in manifest["outputs"] for table in manifest["tables"])


def spec_in(release: Release, file: str) -> TableSpec:
    """The description of a file in the release's schema, or else the first one."""
    return release.schema.table(file) or release.schema.tables[0]
