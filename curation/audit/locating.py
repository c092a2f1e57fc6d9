"""Turn the paths that a user names into datasets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from curation.dataset import Dataset
from curation.dataset.opening import OpenOptions, read_dataset
from curation.errors import CurateError, several_datasets_error
from curation.hints import with_hints_of
from curation.reference import is_reference
from curation.spec.given_roles import check_columns_exist
from curation.spec.model import Schema
from curation.tables import Location, ReadOptions, locate
from curation.tables.folders import with_distinct_names
from curation.tables.location import RELEASE_LEDGER, is_release_folder


def locations(paths: Iterable[str | Path], reference: str | Path | None = None) -> list[Location]:
    """The datasets at these paths. Files that are named together and share a folder are one dataset."""
    named = _with_releases_whole(list(dict.fromkeys(paths)))
    reference_path = Path(reference).resolve() if reference else None

    def is_only_a_reference(path: Path) -> bool:
        return is_reference(path) or (path.resolve() == reference_path and path not in map(Path, named))

    datasets: list[Location] = []
    position_by_folder: dict[Path, int] = {}
    for path in named:
        for location in locate(path, is_only_a_reference):
            is_named_file = location.files == (Path(path),)
            if is_named_file and location.root in position_by_folder:
                position = position_by_folder[location.root]
                files = (*datasets[position].files, Path(path))
                datasets[position] = replace(datasets[position], name=location.root.resolve().name, files=files)
                continue
            if is_named_file:
                position_by_folder[location.root] = len(datasets)
            datasets.append(location)
    if sum(len(location.files) for location in datasets) > 1:
        datasets = [replace(location, is_one_file=False) for location in datasets]
    return with_distinct_names(datasets)


def _with_releases_whole(paths: list[str | Path]) -> list[str | Path]:
    """Where a release's ledger is named, put the release in place of all its files.

    A commit hook names them all, but the ledger is no data, and the others hold each table several times.
    """
    releases = {
        path.parent for path in map(Path, paths) if path.name == RELEASE_LEDGER and is_release_folder(path.parent)
    }
    if not releases:
        return paths
    whole = (next((folder for folder in Path(path).parents if folder in releases), path) for path in paths)
    return list(dict.fromkeys(whole))


def columns_of(datasets: Iterable[Dataset]) -> list[str]:
    """The names of all their columns, each once."""
    return list(dict.fromkeys(name for dataset in datasets for sheet in dataset.sheets for name in sheet.columns))


def open_dataset(
    path: str | Path,
    schema: str | Path | Schema | None = None,
    no_schema: bool = False,
    reference: str | Path | None = None,
    read: ReadOptions | None = None,
    roles: Mapping[str, str] | None = None,
) -> Dataset:
    """Read the one dataset at a path, without auditing it. A file that cannot be read is an error here."""
    first, *others = locations([path], reference)
    if others:
        example = f"{path}/{first.configs[0].name}" if str(path).startswith("hf:") else first.root
        raise several_datasets_error(path, len(others) + 1, example)
    dataset = read_dataset(
        first, OpenOptions(schema, no_schema, reference, read=read or ReadOptions(), roles=roles or {})
    )
    check_columns_exist(roles or {}, columns_of([dataset]))
    for unread in dataset.unread:
        if unread.failed:
            message = f"{first.root / unread.file} was not read: {unread.reason}"
            raise CurateError(with_hints_of(message, unread.reason))
    return dataset
