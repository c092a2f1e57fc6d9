"""Say which model a cached result came from. A folder goes by its content, since it may be trained again in place."""

import hashlib
import json
import time
from pathlib import Path

from curation.errors import CurateError
from curation.files import sha256
from curation.models.cache import ResultCache, Row

# Weights take seconds to hash, so each file's hash is kept for as long as the file system shows no change to it.
_HASHES = ResultCache("model-files-1.sqlite", "hashes", "(key BLOB PRIMARY KEY, sha256 TEXT)", results_per_write=64)
# The coarsest clock of a common file system, FAT's. A file newer than this could change again without a new time.
_CLOCK_TICK_SECONDS = 2


def name_in_cache(model: str) -> str:
    """A model's name on the Hugging Face Hub, or for a folder a hash of the names and contents of its files."""
    folder = Path(model)
    if not folder.is_dir():
        return model
    try:
        files = _visible_files(folder)
        settled = {
            file: _state(file) for file in files if abs(time.time() - file.stat().st_ctime) > _CLOCK_TICK_SECONDS
        }
        kept = _HASHES.get_or_compute(settled, _hashes, lambda file: file.stat().st_size, "hashing {count:,} files")
        hashes = {
            file.relative_to(folder).as_posix(): kept[file][0] if file in kept else sha256(file) for file in files
        }
    except OSError as error:
        raise CurateError(f"The model {model} cannot be read ({error}).") from error
    return "sha256:" + hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


def _visible_files(folder: Path) -> list[Path]:
    """The files at any depth, without those of hidden folders such as `.git`."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    nested = [file for entry in entries if entry.is_dir() for file in _visible_files(entry)]
    return [entry for entry in entries if entry.is_file()] + nested


def _state(file: Path) -> bytes:
    """Changes whenever the file does. A copy can preserve the time of modification, but not that of the last change."""
    status = file.stat()
    facts = [str(file.resolve()), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return hashlib.sha256(json.dumps(facts).encode()).digest()


def _hashes(files: list[Path]) -> list[Row]:
    return [(sha256(file),) for file in files]
