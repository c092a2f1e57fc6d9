"""Put a schema's pinned files in place, from the network or from a mirror."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from curation import progress
from curation.errors import CurateError
from curation.files import replacing, sha256
from curation.reference.download import download
from curation.spec.model import Schema


@dataclass(frozen=True)
class Pin:
    url: str
    checksum: str
    target: Path


def pins(schema: Schema, raw: Path) -> Iterator[Pin]:
    folder = raw / schema.name
    for source in schema.sources:
        if not source.url.startswith(("https://", "http://")):
            raise CurateError(f"{schema.path}: sources: {source.url!r} is not an http or https address")
        for name, checksum in source.files.items():
            target = folder / source.into / name
            if not Path(os.path.normpath(target.absolute())).is_relative_to(os.path.normpath(folder.absolute())):
                raise CurateError(f"{schema.path}: sources: {name!r} would be written outside {folder}")
            yield Pin(f"{source.url.rstrip('/')}/{quote(name)}", checksum.lower(), target)


def fetch(schema: Schema, raw: Path, mirror: Path | None = None) -> tuple[int, int]:
    """Return how many files were fetched, and how many were already there."""
    if mirror is not None and not mirror.is_dir():
        raise CurateError(f"{mirror}: the mirror is not a folder")
    wanted = list(pins(schema, raw))
    for pin in wanted:
        if pin.target.exists() and (found := sha256(pin.target)) != pin.checksum:
            raise CurateError(
                f"{pin.target}: its checksum is {found[:12]}…, not the pinned {pin.checksum[:12]}…. "
                "Raw files are never overwritten: move it away, and fetch again"
            )
    missing = [pin for pin in wanted if not pin.target.exists()]
    copies = _search(mirror, missing) if mirror else {}
    for pin in progress.track(missing, f"fetching {schema.name}"):
        with replacing(pin.target) as scratch:
            if mirror:
                shutil.copyfile(copies[pin.checksum], scratch)
            else:
                scratch.write_bytes(download(pin.url))
            if (found := sha256(scratch)) != pin.checksum:
                raise CurateError(f"{pin.url}: wrong checksum: got SHA-256 {found}, expected {pin.checksum}")
    return len(missing), len(wanted) - len(missing)


def _search(mirror: Path, wanted: list[Pin]) -> dict[str, Path]:
    """Files by checksum. Those with a wanted name are hashed first, which usually ends the search."""
    names, needed = {pin.target.name for pin in wanted}, {pin.checksum for pin in wanted}
    paths = (Path(folder, name) for folder, _, files in os.walk(mirror, followlinks=True) for name in files)
    found: dict[str, Path] = {}
    for path in sorted(filter(Path.is_file, paths), key=lambda path: path.name not in names):
        if needed <= found.keys():
            break
        found.setdefault(sha256(path), path)
    for pin in wanted:
        if pin.checksum not in found:
            raise CurateError(f"{mirror}: no file there has the checksum of {pin.target} (SHA-256 {pin.checksum})")
    return found
