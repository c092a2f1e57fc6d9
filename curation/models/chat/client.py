"""Open a chat model through inspect-ai, so that its replies and errors hold no API key."""

import math
import os
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus
from json import JSONDecodeError
from typing import Any

from inspect_ai.model import GenerateConfig, Model, ModelAPI, ModelOutput, get_model
from rich.errors import MarkupError
from rich.text import Text

from curation import progress
from curation.errors import CurateError
from curation.hints import Hinted
from curation.models.chat.keys import (
    accounts_hidden,
    exception_chain,
    keys_in,
    keys_in_url,
    public_url,
    redact,
    redact_error,
)
from curation.models.chat.providers import IN_PROCESS, SIGNED_BY_CLOUD_ACCOUNT, provider_of
from curation.models.chat.settings import ModelSettings

# Local servers want no key, but their clients insist on one.
NO_KEY = "none"
# inspect-ai's provider for OpenAI-compatible servers, and a name for the service.
_COMPATIBLE_SERVER = "openai-api/curate/"
# A rate limit and server errors. 529 is Anthropic's "overloaded".
_RETRIED_STATUSES = (429, 500, 502, 503, 529)
_SECONDS_BETWEEN_NOTES = 30
_LONGEST_EXPLANATION = 500


class UnreachableError(CurateError):
    """The server has never answered. inspect-ai does not retry this error, so a wrong address shows at once."""


def open_model(settings: ModelSettings) -> Model:
    _check_name_and_address(settings)
    keys = keys_in(settings.model_args) | keys_in_url(settings.address or "")
    try:
        model = _at_given_server(settings) if settings.base_url else _get_model(settings.model, settings)
    except Exception as error:  # each provider raises its own types
        message = f"The model {settings.model} cannot be opened: {redact(explain(error), keys)}"
        raise CurateError(Hinted(message, "model")) from None
    model.api.generate = _GuardedGenerate(model.api, keys)  # type: ignore[method-assign]
    if provider_of(settings.model) in IN_PROCESS:
        model.api.generate = partial(_generate_in_process, model.api.generate)  # type: ignore[method-assign]
    return model


def _check_name_and_address(settings: ModelSettings) -> None:
    name = settings.model
    if "/" not in name and not settings.base_url:
        message = (
            f"The model {name} has no provider. Name the provider too, as in openai/{name} or hf/ORGANISATION/{name}, "
            "or give the address of an OpenAI-compatible server."
        )
        raise CurateError(Hinted(message, "model", "base_url"))
    if not settings.base_url:
        return
    if provider_of(name) in IN_PROCESS:
        problem = "runs in this process, and would ignore the server's address"
    elif name.startswith(SIGNED_BY_CLOUD_ACCOUNT):
        problem = "would send the credentials of your cloud account to that server"
    else:
        return
    remedy = f"Leave out the address, or write {_COMPATIBLE_SERVER}{name} if the server knows a model by this name."
    raise CurateError(Hinted(f"The model {name} {problem}. {remedy}", "model", "base_url"))


def _at_given_server(settings: ModelSettings) -> Model:
    """Open the model at `base_url`, with a client that knows nothing of the user's accounts with providers."""
    with accounts_hidden():
        model = _from_provider_or_server(settings)
    # A provider may make its client later, or make it again after a key was refused.
    model.api.initialize = accounts_hidden()(model.api.initialize)  # type: ignore[method-assign]
    return model


def _from_provider_or_server(settings: ModelSettings) -> Model:
    if "/" in settings.model:
        try:
            return _get_model(settings.model, settings)
        except ValueError as error:
            # Servers often know a model as ORGANISATION/NAME, where the first part only looks like a provider.
            if "not recognized" not in str(error):
                raise
    return _get_model(_COMPATIBLE_SERVER + settings.model, settings)


def _get_model(name: str, settings: ModelSettings) -> Model:
    """Call inspect-ai's `get_model`, with the extra arguments that local servers and local models need."""
    provider, arguments = provider_of(name), dict(settings.model_args)
    if settings.base_url:
        # Without a key, or with an empty one, a provider would fall back on its own variable.
        arguments["api_key"] = arguments.get("api_key") or os.environ.get("CURATE_API_KEY") or NO_KEY
        if provider in ("openai", "openai-api"):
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
    # An address from a variable is passed too, or else inspect-ai's cache of requests would not tell servers apart.
    return get_model(name, config=config, base_url=settings.address, memoize=False, **arguments)


async def _generate_in_process(
    generate: Callable[..., Awaitable[ModelOutput]], input: Any, tools: Any, tool_choice: Any, config: GenerateConfig
) -> ModelOutput:
    """Mark a reply that used up the token limit as cut off. Providers in this process give no reason for stopping."""
    output = await generate(input, tools, tool_choice, config)
    if output.usage and config.max_tokens and output.usage.output_tokens >= config.max_tokens:
        for choice in output.choices:
            if choice.stop_reason == "unknown":
                choice.stop_reason = "max_tokens"
    return output


def _mark_refusals(output: ModelOutput) -> None:
    """Mark a reply as withheld if its text is from OpenAI's field `refusal`, which inspect-ai passes on as content."""
    for choice in output.choices:
        if choice.stop_details and choice.stop_details.type == "refusal" and choice.stop_details.explanation:
            choice.stop_reason = "content_filter"


class _GuardedGenerate:
    """Wraps a provider's `generate`, to mask keys in what it returns or raises before inspect-ai can log them."""

    def __init__(self, api: ModelAPI, keys: set[str]) -> None:
        self._generate = api.generate
        self._address = public_url(api.base_url) if api.base_url else "the provider"
        self._has_server = bool(api.base_url)
        self._keys = keys | {api.api_key or ""}
        self._lacks_key = api.api_key == NO_KEY
        self._has_answered = False
        self._last_note_time = -math.inf

    async def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            result = await self._generate(*arguments, **keywords)
        except Exception as error:
            redact_error(error, self._keys)
            self._raise_if_unreachable(error)
            self._note_retry(error)
            self._note_missing_key(error)
            self._raise_if_malformed(error)
            raise
        self._has_answered = True
        # A provider returns its output either alone or with a record of the HTTP call.
        output, call = result if isinstance(result, tuple) else (result, None)
        if isinstance(output, ModelOutput):
            if self._has_server and not output.choices:
                raise CurateError(f"The reply of {self._address} has no message. Check the server's log.")
            _mark_refusals(output)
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

    def _raise_if_malformed(self, error: Exception) -> None:
        """A provider's library trusts a reply with the status 200, and then fails in Python's words."""
        if self._has_server and isinstance(error, TypeError | LookupError | AttributeError | JSONDecodeError):
            raise CurateError(
                f"The reply of {self._address} seems to be no chat completion. Check the address and the server's log. "
                f"({type(error).__name__}: {explain(error)})"
            ) from None

    def _note_retry(self, error: Exception) -> None:
        """Tell the user now and then, since waiting for a rate limit would otherwise look like a hang."""
        # inspect-ai gives this code to a reply that is no JSON object, such as a login page.
        is_retried = (
            getattr(error, "status_code", None) in _RETRIED_STATUSES or getattr(error, "code", "") == "server_error"
        )
        if is_retried and time.monotonic() - self._last_note_time > _SECONDS_BETWEEN_NOTES:
            message = f"The server refused a request ({explain(error)}). It is sent again while retries are left."
            progress.note(Hinted(message, "retries"))
            self._last_note_time = time.monotonic()

    def _note_missing_key(self, error: Exception) -> None:
        if self._lacks_key and getattr(error, "status_code", None) == HTTPStatus.UNAUTHORIZED:
            progress.note(f"{self._address} wants a key. Put it in CURATE_API_KEY; no other variable is sent there.")
            self._lacks_key = False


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
