"""What the evaluation commands share in handling their lists of names and their output files."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from curation.errors import CurateError


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def is_page(path: Path | str) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None], data: Path) -> None:
    """Refuse now what would fail, or destroy something, after a long run."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.exists() and not (path.is_file() or path.is_dir()):
            continue  # a pipe, or a device such as /dev/stdout
        target = path.resolve()
        nearest = next(place for place in (target, *target.parents) if place.exists())
        if target in taken or target.is_relative_to(data.resolve()):
            raise CurateError(f"{path}: would overwrite an input or another output, or change the data")
        if nearest.is_dir() == (nearest == target) or not os.access(nearest, os.W_OK):
            raise CurateError(f"{path}: cannot be written, because of {nearest}")
        taken.add(target)
