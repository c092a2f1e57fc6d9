"""Which chat model to ask, and how. Nothing here imports inspect-ai."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from curation.errors import CurateError
from curation.files import cache_folder
from curation.hints import Hinted
from curation.models.chat.keys import is_secret_name, public_url, redact
from curation.models.chat.providers import address_variable

# The defaults were chosen by judgement.
CONNECTIONS = 8
RETRIES = 6
TIMEOUT = 600
MAX_REQUESTS = 5000


@dataclass(frozen=True)
class ModelSettings:
    model: str
    """An inspect-ai name such as `openai/gpt-4o`, or with `base_url` the name that the server uses."""
    base_url: str | None = field(default=None, repr=False)
    """The address of an OpenAI-compatible server. It gets the key in CURATE_API_KEY, and never a provider's."""
    model_args: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Arguments for inspect-ai's provider, such as `device`."""
    temperature: float | None = None
    max_tokens: int | None = None
    connections: int = CONNECTIONS
    """How many requests may be in flight at once."""
    retries: int = RETRIES
    """How often a request is sent again after a rate limit or a server error."""
    timeout: int = TIMEOUT
    """Seconds to wait for one reply."""
    keep_going: bool = False
    """If True, a run returns what was answered even if some requests failed."""
    log_dir: Path = field(default_factory=lambda: cache_folder() / "logs")
    """The folder for logs and finished answers. A run resumes from what is there."""
    address: str | None = field(init=False, repr=False)
    """`base_url`, or else the address in a variable such as OPENAI_BASE_URL. None for the provider's own server."""

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise CurateError(Hinted("The model's name is empty. Give one such as openai/gpt-4o.", "model"))
        if self.temperature is not None and not (math.isfinite(self.temperature) and self.temperature >= 0):
            raise CurateError(Hinted(f"The temperature must be 0 or more, not {self.temperature}.", "temperature"))
        if self.base_url is not None and not _is_web_address(self.base_url):
            message = "The server's address must be an http or https URL, such as http://localhost:8080/v1."
            raise CurateError(Hinted(message, "base_url"))
        object.__setattr__(self, "address", self.base_url or _address_in_environment(self.model))

    def describe(self) -> dict[str, Any]:
        """The settings that can change a reply, without API keys. Results and logs record this.

        A provider may drop the temperature. `preview.as_sent` gives the settings that it really sends.
        """
        return {
            "model": self.model,
            "base_url": public_url(self.address) if self.address else None,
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
            # The message does not quote the pair, since it may be an API key.
            raise CurateError(Hinted(f"Model argument number {position} is not of the form NAME=VALUE.", "model_arg"))
        try:
            arguments[name] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            arguments[name] = text
    return arguments


def _address_in_environment(model: str) -> str | None:
    variable = address_variable(model)
    if variable is None:
        return None
    try:
        urlsplit(os.environ[variable])
    except ValueError:
        raise CurateError(f"The variable {variable} does not hold a server's address. Correct or unset it.") from None
    return os.environ[variable]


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
