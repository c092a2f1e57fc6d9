"""A dataset on disk: the files to read, and those that are left unread."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curation.tables.filenames import shown_name
from curation.tables.hubcard import Config


@dataclass(frozen=True)
class Unread:
    """A file, or a whole folder, that an audit did not read."""

    file: str
    reason: str
    path: Path | None = None
    """Set if the file goes along with the data in a release."""
    failed: bool = False
    """True if it should hold a table and could not be read."""


@dataclass(frozen=True)
class Location:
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
    """The name before a folder or a config was added to tell it from others. Stored files may know it by this."""

    def name_of(self, path: Path) -> str:
        return shown_name(path.relative_to(self.root).as_posix())

    def split_of(self, file: str) -> str:
        """The split that the dataset card puts a file in, if it does."""
        return next((split for config in self.configs for split, files in config.splits.items() if file in files), "")
