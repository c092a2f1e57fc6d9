"""Open a release that was published as a ZIP archive."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curation.errors import CurateError
from curation.tables import limits
from curation.tables.location import RELEASE_MANIFEST


def is_archived_release(path: Path) -> bool:
    """True for a ZIP archive with a manifest at its top level, or one folder down."""
    if not zipfile.is_zipfile(path):
        return False
    with _open_archive(path) as archive:
        return any(re.fullmatch(f"([^/]+/)?{re.escape(RELEASE_MANIFEST)}", name) for name in archive.namelist())


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield a temporary folder with the release in a ZIP archive. Any other path is yielded as it is."""
    is_archive = path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))
    if not is_archive:
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:
        with _open_archive(path) as archive:
            unpacked_bytes = sum(member.file_size for member in archive.infolist())
            limits.check_ratio(path, unpacked_bytes, path.stat().st_size)
            archive.extractall(scratch)
        manifests = [*Path(scratch).glob(RELEASE_MANIFEST), *Path(scratch).glob(f"*/{RELEASE_MANIFEST}")]
        if not manifests:
            raise CurateError(f"{path} is not a release: the archive has no {RELEASE_MANIFEST}.")
        yield manifests[0].parent


@contextmanager
def _open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise CurateError(f"{path} is not a readable ZIP archive ({error}).") from error
