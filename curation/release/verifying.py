"""Check that a release has not changed since it was written."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from curation.files import sha256
from curation.release.archive import unpacked
from curation.release.manifest import Damaged, Release, files_in, is_hidden, read_release
from curation.release.raw_inputs import RawFilesNotFound
from curation.release.replaying import replay_problems

# Chosen by judgement, to keep the error short. `verify` returns them all.
_LISTED_PROBLEMS = 3


class Verification(NamedTuple):
    release: Release | None
    """None if its manifest cannot be read."""
    problems: list[str]
    """Empty if the release is intact, and every check could be made."""
    lacks_raw_files: bool = False
    """True if the only problem is that the raw files were not found, so that the ledger could not be replayed."""


def open_release(path: Path | str) -> Release:
    """Open a release, and check its files' hashes.

    Args:
        path: Its folder, `clean/NAME/VERSION`, or `clean/NAME` for the newest.

    Raises:
        CurateError: It is no release, or is not intact.
    """
    release = read_release(path)
    if problems := list(_hash_problems(release)):
        raise Damaged(f"The release {release.path} is not intact. {' '.join(problems[:_LISTED_PROBLEMS])}")
    return release


def verify(path: Path, raw: Path | None = None, expected: str | None = None) -> Verification:
    """Check the hashes of a release, or of its archive.

    With `raw`, also replay the ledger over that data. With `expected`, also check that the release has that digest.
    """
    release, lacks_raw_files = None, False
    with unpacked(path) as folder:
        try:
            release = read_release(folder)
            problems = _problems(release, raw, expected)
        except RawFilesNotFound as error:
            problems, lacks_raw_files = [str(error)], True
        except Damaged as error:
            problems = [str(error).replace(str(folder), str(path))]
    if release and folder != path:
        release = replace(release, path=path)  # the temporary folder of an archive is gone by now
    return Verification(release, problems, lacks_raw_files)


def _problems(release: Release, raw: Path | None, expected: str | None) -> list[str]:
    problems = list(_hash_problems(release))
    if expected and release.digest != expected.lower().removeprefix("sha256:"):
        problems.append(f"Its hash is {release.digest}, not the expected one.")
    if raw and not problems:
        return list(replay_problems(release, raw))
    return problems


def _hash_problems(release: Release) -> Iterator[str]:
    listed, present = release.manifest["outputs"], set(files_in(release.path))
    for name in sorted(present | listed.keys()):
        if name not in present:
            yield f"{name} is missing."
        elif name not in listed:
            if not is_hidden(name):  # version control and file managers add hidden files
                yield f"{name} is not part of the release."
        elif sha256(release.path / name) != listed[name]["sha256"]:
            yield f"{name} was changed: its hash is not the one in the manifest."
