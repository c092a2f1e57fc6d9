"""Finished samples, one line each, written the moment they finish.

inspect-ai's cache alone cannot resume a run: it leaves out replies that a content filter stopped, knows nothing of
tool calls, and cannot say beforehand how much is left to pay for.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    """What became of one sample."""

    id: str
    completion: str = ""
    stop_reason: str = ""
    """inspect-ai's (`stop`, `max_tokens`, `model_length`, `content_filter`, …), or `limit` for a sample limit."""
    store: dict[str, Any] = field(default_factory=dict)
    """Whatever the solver put in `state.store`."""
    tokens: int = 0
    error: str | None = None
    """Why the request failed. Failures are never journalled, so the next run asks again."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def read(path: Path) -> dict[str, Outcome]:
    """Outcomes by the digest of their request. A line that a kill cut short is simply not finished."""
    finished: dict[str, Outcome] = {}
    if not path.is_file():
        return finished
    with path.open("rb") as lines:
        for line in lines:
            try:
                record = json.loads(line)
                if record["format_version"] == FORMAT_VERSION:
                    finished[record["request"]] = Outcome(**record["outcome"])
            except (ValueError, KeyError, TypeError):
                continue
    return finished


def append(path: Path, request: str, outcome: Outcome) -> None:
    record = {"format_version": FORMAT_VERSION, "request": request, "outcome": asdict(outcome)}
    line = json.dumps(record).encode() + b"\n"
    with path.open("a+b") as stream:
        if stream.tell():
            stream.seek(-1, 2)
            if stream.read(1) != b"\n":
                line = b"\n" + line
        stream.write(line)
