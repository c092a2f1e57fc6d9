"""Write results as JSON, and read them back."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from curation.errors import CurateError
from curation.files import write_text
from curation.tables.decoding import read_text

FORMAT_VERSION = 1
# Later digits are rounding noise, and differ between machines.
_DECIMALS = 10


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def write_json(path: Path, value: object) -> None:
    write_text(path, as_json(value) + "\n")


def read_json(path: Path, what: str) -> dict[str, Any]:
    """Read a JSON object that curate wrote. `what` names it in messages, as in "a calibration"."""
    if not path.is_file():
        raise CurateError(f"{path}: no such file.")
    try:
        stored = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise CurateError(f"{path}: is not valid JSON, so it is not {what}: {error}.") from error
    if not isinstance(stored, dict) or "format_version" not in stored:
        raise CurateError(f"{path}: is not {what} that curate wrote, since it has no format_version.")
    if stored["format_version"] != FORMAT_VERSION:
        raise CurateError(f"{path}: has format_version {stored['format_version']}; curate reads {FORMAT_VERSION}.")
    return stored


def rounded(value: Any) -> Any:
    """Round every float in nested dicts and lists. NaN, an undefined figure, becomes None."""
    if isinstance(value, Mapping):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(inner) for inner in value]
    if isinstance(value, float):
        return round(float(value), _DECIMALS) + 0.0 if math.isfinite(value) else None  # + 0.0 turns -0.0 into 0.0
    return value
