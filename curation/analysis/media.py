"""Find the columns that name media files, and look those files up in the dataset's folder."""

import os
import posixpath
import re
import unicodedata
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from curation.analysis.flags import concat_flags, flag_cells
from curation.analysis.inner_texts import inner_texts
from curation.dataset import Part, Sheet
from curation.tables import TEXT, Location, texts
from curation.text.cells import MEDIA_SUFFIX, contains

_PATH = re.compile(rf"[^\n<>|?*]{{1,255}}{MEDIA_SUFFIX}")
_ADDRESS_OR_ABSOLUTE_PATH = re.compile(r"[A-Za-z][\w+.-]*:|[/\\~]|www\.")

# These were chosen by judgement.
_CELLS_TO_JUDGE_BY = 200
_MIN_SHARE_OF_PATHS = 0.8
_MAX_FILES = 1_000_000  # Limits the time and the memory that listing a folder takes.


def media_columns(head: Part) -> list[str]:
    """The columns whose cells are relative paths of media files, or lists of them."""
    # Beside the bytes of an image, as Hugging Face stores them, its path is only a name.
    embedded = {head.table.field_path(name)[0] for name in head.table.opaque}
    return [name for name in head.frame if head.table.field_path(name)[0] not in embedded and _holds_paths(head, name)]


def _holds_paths(head: Part, name: str) -> bool:
    has_suffix = head.each_cell(name, contains, MEDIA_SUFFIX)
    if not has_suffix.any():
        return False
    cells = head.frame[name][has_suffix]
    if name not in head.spec.holding("media") and len(cells) < _MIN_SHARE_OF_PATHS * (head.filled(name) != "[]").sum():
        return False
    sample = texts(cells.head(_CELLS_TO_JUDGE_BY))
    return sum(bool(_paths_in(cell)) for cell in sample) >= _MIN_SHARE_OF_PATHS * len(sample)


def _paths_in(cell: str) -> list[str]:
    entries = (text.strip() for text in inner_texts(cell))
    # In "a.png, b.png", a comma or a semicolon separates paths.
    paths = (path for entry in entries for path in re.sub(rf"({MEDIA_SUFFIX})\s*[,;]\s*", "\\1\0", entry).split("\0"))
    return [path for path in paths if _PATH.fullmatch(path) and not _ADDRESS_OR_ABSOLUTE_PATH.match(path)]


def named_files(sheet: Sheet, name: str) -> pd.DataFrame:
    """One flagged cell for each path that a column names, with that path as its `value`."""
    return sheet.scan(partial(_named_in_part, name))


def _named_in_part(name: str, part: Part) -> pd.DataFrame:
    cells = part.filled(name)
    paths = pd.Series(list(map(_paths_in, texts(cells))), cells.index, object, name).explode().dropna()
    return concat_flags([flag_cells(paths.astype(TEXT))])


@dataclass
class FolderContents:
    """The files in a dataset's folder. They are listed once, and no path from a cell is ever opened."""

    top: Path
    """The folder that the user named, which is the dataset's own or lies above it."""
    paths: set[str] = field(default_factory=set)
    """Each file's path relative to `top`. A file of the dataset is also there relative to each folder in between."""
    links: set[str] = field(default_factory=set)
    """The names of links to folders. They are not followed, since they may lead out of the dataset."""

    def has(self, path: str, table_folder: Path) -> bool | None:
        """Whether a file is there. None if its path leads out of the folder, or through a link."""
        path = _normalised(posixpath.normpath(path.replace("\\", "/")))
        if path.startswith("../"):
            path = posixpath.normpath(f"{Path(os.path.relpath(table_folder, self.top)).as_posix()}/{path}")
        if path in self.paths:
            return True
        return None if path.startswith("../") or not self.links.isdisjoint(path.split("/")) else False


def folder_contents(top: Path, root: Path) -> FolderContents | None:
    """List the files below `top`, of which `root` is the dataset's own folder. None if there are too many."""
    contents, file_count = FolderContents(top), 0
    root_parts = Path(os.path.relpath(root, top)).parts
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        contents.links.update(name for name in subfolders if Path(folder, name).is_symlink())
        if (file_count := file_count + len(names)) > _MAX_FILES:
            return None
        parts = Path(os.path.relpath(folder, top)).parts
        starts = range(len(parts) + 1) if parts[: len(root_parts)] == root_parts else [0]
        contents.paths.update(_normalised("/".join([*parts[start:], name])) for start in starts for name in names)
    return contents


def top_folder(location: Location) -> Path:
    return location.top or location.root


def _normalised(path: str) -> str:
    """macOS stores an accented letter in a name as two characters."""
    return unicodedata.normalize("NFC", path)
