"""Find the datasets at a path, and account for every file there."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curation.errors import CurateError
from curation.tables.filenames import (
    SPLIT_NAME,
    has_table_suffix,
    is_code,
    is_legal_notice,
    is_plain_text,
    is_table,
    not_data,
    shown_name,
)
from curation.tables.hubcard import CARD_FILE, Card, Config, matches, read_card
from curation.tables.location import Location, Unread
from curation.tables.table import stem
from curation.text.names import distinct

REFERENCE_FOLDER = "reference"
SCHEMA_FILE = "curate.toml"
"""A schema of this name beside the tables applies to them unasked."""
_TOOL_FOLDERS = ("node_modules", "__pycache__", "__MACOSX")
# By the Hub's convention, the config of this name repeats the rows of all the others.
_UNION_CONFIG = "all"
_PARTITION = re.compile(r"\w+=.+")
_LISTED_FILES = 5
IsReference = Callable[[Path], bool]


def table_files(folder: Path) -> list[Path]:
    return sorted(filter(is_table, folder.iterdir()))


def is_release_folder(folder: Path) -> bool:
    return (folder / "ledger.jsonl").is_file() and (folder / "manifest.json").is_file()


def locate(path: Path | str, is_reference: IsReference = lambda _: False) -> list[Location]:
    """The datasets at a path: a file, a folder of tables, a folder of such folders, or an `hf://` name."""
    if str(path).startswith("hf:/"):
        from curation.tables.hub import download

        return download(str(path))
    path = Path(path)
    if not path.exists():
        raise CurateError(f"{path}: no such file or folder")
    if not path.is_dir():
        notices = tuple(_unread(path.parent, file) for file in _legal_notices(path.parent) if file != path)
        return [Location(stem(shown_name(path.name)), path.parent, (path,), notices, is_one_file=True)]
    if found := FolderSearch(is_reference).datasets(path):
        return with_unread(found, path, is_reference)
    unread = [_unread(path, file, reason) for file, reason in _unread_below(path, set(), set(), is_reference)]
    listed = "".join(f"\n  {entry.file}: {entry.reason}" for entry in unread[:_LISTED_FILES])
    raise CurateError(
        f"{path}: holds no table (CSV, TSV, JSON, JSON Lines, Parquet, Arrow, XLSX or plain text){listed}"
    )


class FolderSearch:
    """Walks a folder for datasets, and leaves out references and the folders of tools."""

    def __init__(self, is_reference: IsReference = lambda _: False) -> None:
        self.is_reference = is_reference

    def datasets(self, folder: Path, inside_dataset: bool = False) -> list[Location]:
        name = shown_name(folder.resolve().name)
        if self.is_reference(folder):
            return []
        if is_release_folder(folder):
            return [] if inside_dataset else [release_location(folder.resolve().parent.name, folder)]
        card = read_card(folder)
        is_whole = card.describes_folder or self._spans_subfolders(folder)
        if is_whole and (found := self.card_datasets(name, folder, card, lambda own: own.name == _UNION_CONFIG)):
            return found
        files = [path for path in table_files(folder) if not self.is_reference(path)]
        inner = [own for sub in self._subfolders(folder) for own in self.datasets(sub, inside_dataset or bool(files))]
        # Beside or below tables, a text file is more likely a note, a prompt or a list of labels than data.
        if not files and not inside_dataset and not any(is_table(own.files[0]) for own in inner):
            files = sorted(path for path in folder.iterdir() if is_plain_text(path) and not self.is_reference(path))
        inner = [replace(location, license=location.license or card.license) for location in inner]
        return ([Location(name, folder, tuple(files), license=card.license)] if files else []) + inner

    def card_datasets(self, name: str, folder: Path, card: Card, apart: Callable[[Config], bool]) -> list[Location]:
        """The files that a card's configs name, as one dataset; the configs that are set `apart` are one each."""
        files = list(self._files_below(folder))
        tables = list(filter(is_table, files)) or list(filter(is_plain_text, files))
        configs = [_with_files(config, folder, files if config.lists_files else tables) for config in card.configs]
        configs = [config for config in configs if config.files]
        if not configs:
            return [Location(name, folder, tuple(tables), license=card.license)] if tables else []
        together = [config for config in configs if len(card.configs) == 1 or not apart(config)]
        groups = [(name, together)] + [(f"{name}-{own.name}", [own]) for own in configs if own not in together]
        found = []
        for title, group in groups:
            listed = {file for config in group for file in config.files}
            paths = tuple(path for path in files if shown_name(path.relative_to(folder).as_posix()) in listed)
            if paths:
                found.append(Location(title, folder, paths, license=card.license, configs=group, short_name=name))
        return found

    def _subfolders(self, folder: Path) -> list[Path]:
        return sorted(
            path
            for path in folder.iterdir()
            if path.is_dir() and not _why_not_entered(path) and not self.is_reference(path)
        )

    def _files_below(self, folder: Path) -> Iterator[Path]:
        yield from sorted(path for path in folder.iterdir() if not path.is_dir() and not self.is_reference(path))
        for inner in self._subfolders(folder):
            if not is_release_folder(inner):
                yield from self._files_below(inner)

    def _spans_subfolders(self, folder: Path) -> bool:
        """True if one dataset's tables are in subfolders: `data/`, one for each split, or partitions as `lang=de/`."""
        names = [inner.name for inner in self._subfolders(folder)]
        are_parts = all(SPLIT_NAME.fullmatch(name) or _PARTITION.fullmatch(name) for name in names)
        if (folder / "dataset_dict.json").is_file() or (names and are_parts):
            return True
        return names == ["data"] and not table_files(folder) and bool(table_files(folder / "data"))


def release_location(name: str, folder: Path) -> Location:
    """A release is read from its Parquet files; its other files repeat or describe them."""
    return Location(name, folder / "data", tuple(sorted((folder / "data").glob("*.parquet"))))


def _with_files(config: Config, folder: Path, candidates: Sequence[Path]) -> Config:
    """The config with the files that its patterns name."""
    names = {shown_name(path.relative_to(folder).as_posix()): path for path in candidates}

    def named(pattern: str) -> Iterator[str]:
        for name, path in names.items():
            is_data = is_table(path) or is_plain_text(path) or (name == pattern and has_table_suffix(name))
            if is_data and matches(pattern, name):
                yield name

    splits = {
        split: tuple(dict.fromkeys(n for own in patterns for n in named(own)))
        for split, patterns in config.splits.items()
    }
    return replace(config, splits={split: files for split, files in splits.items() if files})


def _why_not_entered(folder: Path) -> str:
    if folder.name.startswith("."):
        return "a hidden folder"
    if folder.name in _TOOL_FOLDERS or (folder / "pyvenv.cfg").is_file():
        return "a tool's folder"
    if folder.name == REFERENCE_FOLDER:
        return "a reference, not a dataset"
    if folder.parent.resolve().is_relative_to(folder.resolve()):
        return "a link to a folder above it"
    return "" if os.access(folder, os.R_OK | os.X_OK) else "there is no permission to open it"


def with_unread(found: Sequence[Location], top: Path, is_reference: IsReference = lambda _: False) -> list[Location]:
    """Give each file under `top` that no dataset reads to the datasets of the nearest folder above it.

    A file with no dataset above it goes to the first dataset, and a licence or notice to every dataset below it.
    """
    read = {path for location in found for path in location.files}
    roots = {location.root for location in found}
    unread: list[list[Unread]] = [[] for _ in found]
    for path, reason in _unread_below(top, read, roots, is_reference):
        home = next((folder for folder in path.parents if folder in roots), None)
        for at, location in enumerate(found):
            if location.root == home or (is_legal_notice(path.name) and path.parent in location.root.parents):
                unread[at].append(_unread(location.root, path, reason, _link_targets(location, top)))
            elif home is None and at == 0:
                unread[at].append(replace(_unread(location.root, path, reason, [top.resolve()]), path=None))
    return [replace(location, unread=tuple(own)) for location, own in zip(found, unread, strict=True)]


def _unread_below(
    folder: Path, read: set[Path], roots: set[Path], is_reference: IsReference
) -> Iterator[tuple[Path, str]]:
    """Each file that is not read, and each folder that is not entered with the reason."""
    if is_release_folder(folder):
        yield from () if folder / "data" in roots else [(folder, "a release")]
        return
    for path in sorted(folder.iterdir()):
        if path in read or (folder in roots and path.name in (SCHEMA_FILE, REFERENCE_FOLDER)):
            continue
        if is_reference(path):
            yield path, "a reference, not a dataset"
        elif not path.is_dir():
            yield path, ""
        elif reason := _why_not_entered(path):
            yield path, reason
        else:
            yield from _unread_below(path, read, roots, is_reference)


def _link_targets(location: Location, top: Path) -> list[Path]:
    """The folders that a file's links may lead into. The Hub's cache keeps every file in a folder of blobs."""
    return [top.resolve(), location.files[0].resolve().parent]


def _unread(root: Path, path: Path, reason: str = "", allowed: Iterable[Path] = ()) -> Unread:
    name = shown_name(Path(os.path.relpath(path, root)).as_posix()) + ("/" if path.is_dir() else "")
    if reason:
        return Unread(name, reason)
    reason, goes_along = not_data(path) or (_why_not_read(path), path.parent.name != "reports")
    if path.name == CARD_FILE:
        reason = read_card(path.parent).problem or reason
    # Further down, code may be what the rows are about.
    if path.parent == root and is_code(path.name):
        reason, goes_along = "code or its settings", False
    if not path.is_file() or not any(map(path.resolve().is_relative_to, [root.resolve(), *allowed])):
        return Unread(name, f"{reason}, and a link that leads out of the dataset")
    return Unread(name, reason, path if goes_along else None)


def _why_not_read(path: Path) -> str:
    if has_table_suffix(path.name):
        return "no config of the dataset card lists it"
    if is_plain_text(path):
        return "plain text beside tables; name it to audit it"
    if path.suffix.lower() in (".zip", ".tar", ".tgz", ".gz", ".7z", ".rar"):
        return "an archive; unpack it to audit it"
    return "not in a format that curate reads"


def _legal_notices(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if is_legal_notice(path.name) and path.is_file())


def with_distinct_names(locations: Sequence[Location]) -> list[Location]:
    """Put the folders that tell them apart in front of names that datasets share: `easy-math` and `hard-math`."""
    roots: dict[str, list[Path]] = {}
    for location in locations:
        roots.setdefault(location.name.casefold(), []).append(location.root.resolve())

    def full_name(location: Location) -> str:
        common = os.path.commonpath(roots[location.name.casefold()])
        folders = map(shown_name, location.root.resolve().relative_to(common).parts)
        return "-".join([*(folder for folder in folders if folder != location.name), location.name])

    return [
        location if name == location.name else replace(location, name=name, short_name=location.name)
        for location, name in zip(locations, distinct(map(full_name, locations)), strict=True)
    ]
