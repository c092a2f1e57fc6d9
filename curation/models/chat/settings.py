"""Which model to ask, and how. Nothing here imports inspect-ai."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from curation.errors import CurateError
from curation.models.chat.keys import is_secret_name, public_url, redact

LOG_DIR = Path("logs")
CONNECTIONS = 8
RETRIES = 6
TIMEOUT = 600


@dataclass(frozen=True)
class ModelSettings:
    model: str
    """An inspect-ai name such as `openai/gpt-4o`, or with `base_url` the name that the server uses."""
    base_url: str | None = field(default=None, repr=False)
    model_args: Mapping[str, Any] = field(default_factory=dict, repr=False)
    temperature: float | None = None
    max_tokens: int | None = None
    connections: int = CONNECTIONS
    retries: int = RETRIES
    timeout: int = TIMEOUT
    keep_going: bool = False
    log_dir: Path = LOG_DIR

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise CurateError("--model is empty")
        if self.temperature is not None and not (math.isfinite(self.temperature) and self.temperature >= 0):
            raise CurateError(f"--temperature must be 0 or more, not {self.temperature}")
        if self.base_url is not None and not _is_web_address(self.base_url):
            raise CurateError("--base-url must be an http or https address, such as http://localhost:8080/v1")

    def describe(self) -> dict[str, Any]:
        """Every setting that can change a reply, and no key: what a result records."""
        return {
            "model": self.model,
            "base_url": public_url(self.base_url) if self.base_url else None,
            "model_args": _without_keys(self.model_args),
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
        }


def parse_model_args(pairs: Sequence[str]) -> dict[str, Any]:
    """Read NAME=VALUE pairs. A value that is valid JSON is taken as JSON, and any other as text."""
    arguments = {}
    for position, pair in enumerate(pairs, 1):
        name, equals, text = pair.partition("=")
        if not (name and equals):
            # The text is not repeated, since it may be a key.
            raise CurateError(f"--model-arg number {position} is not of the form NAME=VALUE")
        try:
            arguments[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            arguments[name] = text
    return arguments


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _without_keys(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _without_keys(value) if isinstance(value, Mapping) else redact(value)
        for name, value in arguments.items()
        if not is_secret_name(name)
    }
