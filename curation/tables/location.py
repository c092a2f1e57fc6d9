"""A dataset on disk: the files to read, and those that are left unread."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curation.tables.filenames import shown_name
from curation.tables.hubcard import Config

REFERENCE_FOLDER = "reference"
SCHEMA_FILE = "curate.toml"
"""A schema of this name beside the tables applies to them automatically."""
RELEASE_MANIFEST = "manifest.json"
RELEASE_LEDGER = "ledger.jsonl"
RELEASE_SCHEMA = "schema.toml"


@dataclass(frozen=True)
class Unread:
    """A file, or a whole folder, that an audit did not read."""

    file: str
    reason: str
    path: Path | None = None
    """Set if a release copies the file into `drop-in/`."""
    failed: bool = False
    """True if it should hold a table and could not be read."""


@dataclass(frozen=True)
class Location:
    """Where one dataset's files are."""

    name: str
    root: Path
    """Findings name the files relative to this folder."""
    files: tuple[Path, ...]
    unread: tuple[Unread, ...] = ()
    license: str = ""
    """The licence that a dataset card gives."""
    configs: Sequence[Config] = ()
    """A dataset card's configs, with the files that their patterns name."""
    is_one_file: bool = False
    """True if the user named one file, and not a folder."""
    short_name: str = ""
    """The name without the folder or config that was added to make it unique. Older stored files may use this one."""
    top: Path | None = None
    """The folder that the user named, if the dataset was found in or below one."""

    def name_of(self, path: Path) -> str:
        return relative_name(path, self.root)

    def split_of(self, file: str) -> str:
        """The split that the dataset card puts a file in, if it does."""
        return next((split for config in self.configs for split, files in config.splits.items() if file in files), "")


def relative_name(path: Path, folder: Path) -> str:
    """A file's path from a folder, as valid text with forward slashes."""
    return shown_name(path.relative_to(folder).as_posix())


def is_release_folder(folder: Path) -> bool:
    return (folder / RELEASE_LEDGER).is_file() and (folder / RELEASE_MANIFEST).is_file()


def release_location(name: str, folder: Path) -> Location:
    """The dataset of a release's Parquet files. Its other files repeat or describe them."""
    return Location(name, folder / "data", tuple(sorted((folder / "data").glob("*.parquet"))))
