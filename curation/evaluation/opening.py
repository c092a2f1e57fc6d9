"""Open the data that answers are scored on: a release, which is verified first, or plain files."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from curation.audit import open_dataset
from curation.errors import CurateError
from curation.files import sha256
from curation.release import Release, is_release, open_release
from curation.release.manifest import short_hash
from curation.spec.model import TableSpec
from curation.tables import LinesAsRows, Table, read_table, table_files
from curation.wording import listing


class DataOrigin(TypedDict):
    """How a result names its data. Only a release has a version and is verified."""

    name: str
    version: str | None
    hash: str
    verified: bool


@dataclass(frozen=True)
class OpenedData:
    origin: DataOrigin
    tables: Sequence[tuple[Table, TableSpec]]
    release: Release | None = None


def open_tables(path: Path, schema: str | None, is_wanted: Callable[[TableSpec], bool]) -> OpenedData:
    """Open the wanted tables of a release or a dataset. `schema` is for a dataset; a release brings its own."""
    if is_release(path):
        release = open_release(path)
        specs = [(table, release.schema.table(table.file)) for table in release.tables()]
        tables = [(table, spec) for table, spec in specs if spec and is_wanted(spec)]
        return OpenedData(origin_of(release), tables, release)
    dataset = open_dataset(path, schema=schema)
    tables = [(sheet.table, sheet.spec) for sheet in dataset.sheets if is_wanted(sheet.spec)]
    return OpenedData(origin_of(None, dataset.schema.name, [table.path for table, _ in tables if table.path]), tables)


def open_only_table(path: Path) -> tuple[DataOrigin, Table]:
    """Read a file, or the one table of a folder or a release, without a schema."""
    release = open_release(path) if is_release(path) else None
    if path.is_dir():
        files = sorted((release.path / "data").glob("*.parquet")) if release else table_files(path)
        if len(files) != 1:
            remedy = f" Name one of {listing(files, 3)}." if files else ""
            raise CurateError(f"{path} holds {len(files)} tables, but exactly one is needed.{remedy}")
        path = files[0]
    table = read_table(path, LinesAsRows())
    return origin_of(release, path.name, [path]), table


def origin_of(release: Release | None, name: str = "", files: Sequence[Path] = ()) -> DataOrigin:
    """That of a release, or else of these files."""
    if release:
        return DataOrigin(name=release.name, version=release.version, hash=release.digest, verified=True)
    hashes = sorted(map(sha256, files))
    digest = hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
    return DataOrigin(name=name, version=None, hash=digest, verified=False)


def described(origin: DataOrigin, unverified: str = "as it is, and not a release") -> str:
    """Such as "quiz 1.0.0, verified release, hash 1f0e…"."""
    state = f"{origin['version']}, verified release" if origin["verified"] else unverified
    return f"{origin['name']} {state}, hash {short_hash(origin['hash'].removeprefix('sha256:'))}"
