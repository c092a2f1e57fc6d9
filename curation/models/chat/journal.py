"""The journal: a JSON Lines file that gets one line for each sample, as soon as the sample is finished.

inspect-ai's cache alone cannot resume a run: it leaves out replies that a content filter stopped, knows nothing of
tool calls, and cannot say beforehand how much is left to pay for.
"""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SampleOutcome:
    """The model's answer to one sample, or the reason why there is none."""

    id: str
    completion: str = ""
    """The text of the model's last reply."""
    stop_reason: str = ""
    """inspect-ai's (`stop`, `max_tokens`, `model_length`, `content_filter`, …), or `limit` for a sample limit."""
    store: dict[str, Any] = field(default_factory=dict)
    """Whatever the solver put in `state.store`."""
    tokens: int = 0
    error: str | None = None
    """Why the request failed. Failures are not written to the journal, so the next run asks again."""


def digest(*parts: Any) -> str:
    """A short hash of JSON values. Stored journals are found by it, so it must not change."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def read(path: Path) -> dict[str, SampleOutcome]:
    """Return the outcomes by the digest of their request. A damaged line is skipped, so its sample is asked again."""
    finished: dict[str, SampleOutcome] = {}
    if not path.is_file():
        return finished
    with path.open("rb") as lines:
        for line in lines:
            try:
                record = json.loads(line)
                if record["format_version"] == FORMAT_VERSION:
                    finished[record["request"]] = SampleOutcome(**record["outcome"])
            except (ValueError, KeyError, TypeError):
                continue
    return finished


def append(path: Path, request_digest: str, outcome: SampleOutcome) -> None:
    record = {"format_version": FORMAT_VERSION, "request": request_digest, "outcome": asdict(outcome)}
    line = json.dumps(record).encode() + b"\n"
    with path.open("a+b") as stream:
        # A run that was killed may have left half a line. End it, or it would spoil this one too.
        if stream.tell():
            stream.seek(-1, os.SEEK_END)
            if stream.read(1) != b"\n":
                line = b"\n" + line
        stream.write(line)
