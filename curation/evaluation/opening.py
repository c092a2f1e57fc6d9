"""Open the data that answers are scored on: a release, which is verified first, or plain files."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from curation.dataset import Dataset, Sheet
from curation.errors import CurateError
from curation.files import sha256
from curation.release import Release, is_release, open_release
from curation.release.manifest import short_hash, spec_in
from curation.tables import LinesAsRows, Table, read_table, table_files
from curation.wording import listing


class DataOrigin(TypedDict):
    """How a result names its data. Only a release has a version and is verified."""

    name: str
    version: str | None
    hash: str
    verified: bool


def release_dataset(release: Release, name: str, tables: Sequence[Table]) -> Dataset:
    """The released or the raw tables of a release, under its schema."""
    sheets = [Sheet.from_table(index, table, spec_in(release, table.file)) for index, table in enumerate(tables)]
    return Dataset(name, release.schema, sheets)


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
