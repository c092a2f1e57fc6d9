"""Find the files that a release was made from, and read them as they were read then."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from curation.errors import CurateError
from curation.files import sha256
from curation.grouping import grouped
from curation.release import format1
from curation.release.manifest import WAYS_OF_READING, Damaged, Release
from curation.tables import ReadOptions, Table, read_tables


class RawFilesNotFound(CurateError):
    """The given raw data is not what a release was made from. That says nothing against the release."""


def find_inputs(release: Release, raw: Path) -> dict[str, Path]:
    """The path of each of the manifest's `inputs`. `raw` is the only input, or a folder that has them at any depth."""
    if not raw.exists():
        raise CurateError(f"The raw data {raw} does not exist.")
    release_folder = release.path.resolve()
    files = (path for path in raw.rglob("*") if path.is_file() and not path.resolve().is_relative_to(release_folder))
    paths_by_name = grouped((path.name, path) for path in files)
    inputs = {}
    for file, file_hash in release.manifest["inputs"].items():
        candidates = [raw] if raw.is_file() else paths_by_name.get(PurePosixPath(file).name, [])
        # Of identical files, prefer one in the same folders as the input, and then the least deeply nested.
        candidates.sort(key=lambda path: (not path.as_posix().endswith(file), len(path.parts)))
        match = next((path for path in candidates if sha256(path) == file_hash["sha256"]), None)
        if match is None:
            if candidates:
                raise RawFilesNotFound(
                    f"{candidates[0]} is not the {file} that the release was made from: its hash differs."
                )
            raise RawFilesNotFound(f"There is no {file} in or below {raw}.")
        inputs[file] = match
    return inputs


def read_inputs(release: Release, inputs: Mapping[str, Path]) -> list[Table]:
    """The raw tables, in the manifest's order."""
    tables = {table.file: table for file, path in inputs.items() for table in _read_input(release, file, path)}
    if list(tables) != [entry["source"] for entry in release.manifest["tables"]]:
        raise Damaged("The manifest lists other tables than the raw files hold.")
    return [release.with_declared_names(table) for table in tables.values()]


def _read_input(release: Release, file: str, path: Path) -> list[Table]:
    if release.manifest["format_version"] == 1:
        return [format1.read_raw_table(release, path, file)]
    # Use the encoding that was detected then, since a later detector might choose another.
    entry = next(entry for entry in release.manifest["tables"] if entry["file"] == file)
    kind = next((kind for field, kind in WAYS_OF_READING.items() if entry.get(field)), ReadOptions)
    options = kind(**(release.manifest["read"] | {"encoding": entry["encoding"]}))
    return list(read_tables(path, options, file))
