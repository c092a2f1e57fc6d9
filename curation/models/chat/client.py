"""Open a chat model through inspect-ai, so that its replies and errors hold no API key."""

import math
import os
import re
import time
from typing import Any

from inspect_ai.model import GenerateConfig, Model, ModelAPI, ModelOutput, get_model
from rich.errors import MarkupError
from rich.text import Text

from curation import progress
from curation.errors import CurateError
from curation.hints import Hinted
from curation.models.chat.keys import exception_chain, keys_in, keys_in_url, public_url, redact, redact_error
from curation.models.chat.settings import ModelSettings

# inspect-ai's provider for OpenAI-compatible servers. Under the service name "curate" it reads CURATE_API_KEY.
_COMPATIBLE_SERVER = "openai-api/curate/"
# A rate limit and server errors. 529 is Anthropic's "overloaded".
_RETRIED_STATUSES = (429, 500, 502, 503, 529)
_SECONDS_BETWEEN_NOTES = 30
_LONGEST_EXPLANATION = 500


class UnreachableError(CurateError):
    """The server has never answered. inspect-ai does not retry this error, so a wrong address shows at once."""


def open_model(settings: ModelSettings) -> Model:
    name = settings.model
    if "/" not in name and not settings.base_url:
        message = (
            f"The model {name} has no provider. Name the provider too, as in openai/{name} or hf/ORGANISATION/{name}, "
            "or give the address of an OpenAI-compatible server."
        )
        raise CurateError(Hinted(message, "model", "base_url"))
    keys = keys_in(settings.model_args) | keys_in_url(settings.base_url or "")
    try:
        model = _from_provider_or_server(settings)
    except Exception as error:  # each provider raises its own types
        message = f"The model {name} cannot be opened: {redact(explain(error), keys)}"
        raise CurateError(Hinted(message, "model")) from None
    model.api.generate = _GuardedGenerate(model.api, keys)  # type: ignore[method-assign]
    return model


def _from_provider_or_server(settings: ModelSettings) -> Model:
    if "/" in settings.model:
        try:
            return _get_model(settings.model, settings)
        except ValueError as error:
            # Servers often know a model as ORGANISATION/NAME, where the first part only looks like a provider.
            if not (settings.base_url and "not recognized" in str(error)):
                raise
    return _get_model(_COMPATIBLE_SERVER + settings.model, settings)


def _get_model(name: str, settings: ModelSettings) -> Model:
    """Call inspect-ai's `get_model`, with the extra arguments that local servers and local models need."""
    provider, _, rest = name.partition("/")
    arguments = dict(settings.model_args)
    if settings.base_url and provider in ("openai", "openai-api"):
        service = "openai" if provider == "openai" else rest.partition("/")[0]
        if not os.environ.get(f"{service.upper().replace('-', '_')}_API_KEY"):
            arguments.setdefault("api_key", "none")  # local servers want no key, but the client insists on one
        arguments.setdefault("responses_api", False)
    temperature = settings.temperature
    if provider == "hf" and temperature == 0:
        arguments.setdefault("do_sample", False)  # transformers refuses to sample at temperature 0
        temperature = None
    config = GenerateConfig(
        temperature=temperature,
        max_tokens=settings.max_tokens,
        max_connections=settings.connections,
        max_retries=settings.retries,
        attempt_timeout=settings.timeout,
    )
    return get_model(name, config=config, base_url=settings.base_url, memoize=False, **arguments)


class _GuardedGenerate:
    """Wraps a provider's `generate`, to mask keys in what it returns or raises before inspect-ai can log them."""

    def __init__(self, api: ModelAPI, keys: set[str]) -> None:
        self._generate = api.generate
        self._address = public_url(api.base_url) if api.base_url else "the provider"
        self._keys = keys | {api.api_key or ""}
        self._has_answered = False
        self._last_note_time = -math.inf

    async def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            result = await self._generate(*arguments, **keywords)
        except Exception as error:
            redact_error(error, self._keys)
            self._raise_if_unreachable(error)
            self._note_retry(error)
            raise
        self._has_answered = True
        # A provider returns its output either alone or with a record of the HTTP call.
        output, call = result if isinstance(result, tuple) else (result, None)
        if call is None:
            return self._redacted(output)
        call.response = redact(call.response, self._keys)
        return self._redacted(output), call

    def _redacted(self, output: ModelOutput | Exception) -> ModelOutput | Exception:
        if isinstance(output, Exception):
            redact_error(output, self._keys)
            return output
        fields = output.model_dump()
        masked = redact(fields, self._keys)
        return output if masked == fields else ModelOutput.model_validate(masked)

    def _raise_if_unreachable(self, error: Exception) -> None:
        chain = exception_chain(error)
        if not self._has_answered and any(type(link).__name__ == "ConnectError" for link in chain):
            raise UnreachableError(
                f"The client cannot connect to {self._address} ({chain[-1]}). Check the address and the server."
            ) from None

    def _note_retry(self, error: Exception) -> None:
        """Tell the user now and then, since waiting for a rate limit would otherwise look like a hang."""
        is_retried = getattr(error, "status_code", None) in _RETRIED_STATUSES
        if is_retried and time.monotonic() - self._last_note_time > _SECONDS_BETWEEN_NOTES:
            message = f"The server refused a request ({explain(error)}). It is sent again while retries are left."
            progress.note(Hinted(message, "retries"))
            self._last_note_time = time.monotonic()


def explain(error: BaseException) -> str:
    """The provider's error message on one line, without the request and the markup that inspect-ai adds."""
    while attempt := getattr(error, "last_attempt", None):  # unwrap tenacity's RetryError
        error = attempt.exception()
    message = str(getattr(error, "provider_message", None) or error) or type(error).__name__
    if type(error).__name__ == "PrerequisiteError":
        try:
            message = Text.from_markup(message).plain
        except MarkupError:
            message = str(error)
    return re.sub(r"\s+", " ", message).strip().removeprefix("ERROR: ")[:_LONGEST_EXPLANATION]
