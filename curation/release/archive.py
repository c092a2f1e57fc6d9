"""Open a release that was published as a ZIP archive."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curation.errors import CurateError
from curation.release.manifest import MANIFEST
from curation.tables import limits


def holds_release(path: Path) -> bool:
    """True for a ZIP archive with a manifest at its top or in a folder there."""
    if not zipfile.is_zipfile(path):
        return False
    with _opened(path) as archive:
        return any(re.fullmatch(f"([^/]+/)?{re.escape(MANIFEST)}", name) for name in archive.namelist())


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The path itself, or for a ZIP archive a temporary folder with the release that it holds."""
    if not path.is_file() or (path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path)):
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        with _opened(path) as archive:
            limits.check_ratio(path, sum(member.file_size for member in archive.infolist()), path.stat().st_size)
            archive.extractall(scratch)
        manifests = [*Path(scratch).glob(MANIFEST), *Path(scratch).glob(f"*/{MANIFEST}")]
        if not manifests:
            raise CurateError(f"{path}: not a release: the archive has no {MANIFEST}")
        yield manifests[0].parent


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CurateError(f"{path}: is not a readable ZIP archive: {error}") from error
