"""Open a model through inspect-ai. Import this module only after `require("inspect_ai", …)`."""

import math
import os
import re
import time
from typing import Any

from dotenv import find_dotenv, load_dotenv
from inspect_ai.model import GenerateConfig, Model, ModelOutput, get_model
from rich.errors import MarkupError
from rich.text import Text

from curation import progress
from curation.errors import CurateError
from curation.models.chat.keys import causes, keys_in, keys_in_url, public_url, redact, redact_error
from curation.models.chat.settings import ModelSettings

SERVER = "openai-api/curate/"
"""inspect-ai's provider for OpenAI-compatible servers; under this service name it reads CURATE_API_KEY."""


class UnreachableError(CurateError):
    """The server was never reached, so retries would only hide a wrong address for minutes."""


def open_model(settings: ModelSettings) -> Model:
    load_dotenv(find_dotenv(usecwd=True))
    keys = keys_in(settings.model_args) | keys_in_url(settings.base_url or "")
    name = settings.model
    if "/" not in name and not settings.base_url:
        raise CurateError(
            f"--model {name}: name the provider too, as in openai/{name} or hf/ORGANISATION/{name}, "
            "or give the address of an OpenAI-compatible server with --base-url"
        )
    try:
        try:
            model = _open(name if "/" in name else SERVER + name, settings)
        except ValueError as error:
            # Servers often know a model as ORGANISATION/NAME, which only looks like a provider.
            if not (settings.base_url and "not recognized" in str(error)):
                raise
            model = _open(SERVER + name, settings)
    except Exception as error:  # each provider raises its own types
        raise CurateError(f"--model {name}: {redact(explain(error), keys)}") from None
    _guard(model, keys | {model.api.api_key or ""})
    return model


def _open(name: str, settings: ModelSettings) -> Model:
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


def _guard(model: Model, keys: set[str]) -> None:
    """Mask keys in whatever the provider returns or raises, before inspect-ai can write it anywhere."""
    send = model.api.generate
    reached, noted = False, -math.inf

    async def generate(*arguments: Any, **named: Any) -> Any:
        nonlocal reached, noted
        try:
            result = await send(*arguments, **named)
        except Exception as error:
            redact_error(error, keys)
            if not reached and any(type(cause).__name__ == "ConnectError" for cause in causes(error)):
                address = public_url(model.api.base_url) if model.api.base_url else "the provider"
                raise UnreachableError(f"cannot connect to {address}: {causes(error)[-1]}") from None
            # Waiting out a rate limit would otherwise look like a hang.
            if getattr(error, "status_code", None) in (429, 500, 502, 503, 529) and time.monotonic() - noted > 30:
                progress.note(
                    f"The server turned a request away, to be tried again while --retries last: {explain(error)}"
                )
                noted = time.monotonic()
            raise
        reached = True
        output, call = result if isinstance(result, tuple) else (result, None)
        if call is not None:
            call.response = redact(call.response, keys)
        if isinstance(output, Exception):
            redact_error(output, keys)
        elif (masked := redact(plain := output.model_dump(), keys)) != plain:
            output = ModelOutput.model_validate(masked)
        return output if call is None else (output, call)

    model.api.generate = generate  # type: ignore[method-assign]


def explain(error: BaseException) -> str:
    """The provider's own words on one line, without the request and the markup that inspect-ai wraps them in."""
    while attempt := getattr(error, "last_attempt", None):
        error = attempt.exception()
    message = str(getattr(error, "provider_message", None) or error) or type(error).__name__
    if type(error).__name__ == "PrerequisiteError":
        try:
            message = Text.from_markup(message).plain
        except MarkupError:
            message = str(error)
    return re.sub(r"\s+", " ", message).strip().removeprefix("ERROR: ")[:500]
