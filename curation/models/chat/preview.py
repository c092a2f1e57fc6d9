"""Find out what a provider would really send, by letting it build a request that is stopped before it leaves.

inspect-ai drops a setting that a model does not take, such as the temperature of an Anthropic or a reasoning model,
and only logs a warning. Which models those are changes with its versions, so no list of them is kept here.
"""

import asyncio
import json
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, cast

from inspect_ai.event import ModelEvent
from inspect_ai.log._samples import track_active_model_event
from inspect_ai.model import ChatMessageUser, GenerateConfig, Model, ModelCall, ResponseSchema
from inspect_ai.util import JSONSchema

from curation.errors import CurateError
from curation.hints import Hinted
from curation.models.chat.client import NO_KEY, open_model
from curation.models.chat.providers import IN_PROCESS, provider_of
from curation.models.chat.settings import ModelSettings

# These cannot be previewed, since they may start a server or do not record a request before they send it.
# All of them pass a temperature on.
_NOT_PREVIEWED = IN_PROCESS | {"sagemaker", "sglang", "vllm", "vllm-completions"}
_NOT_PREVIEWED_AND_WITHOUT_SCHEMAS = IN_PROCESS | {"vllm-completions"}
_MARKER = "marker_of_the_response_schema"
# Some providers build no request without a limit. Its value does not matter.
_ANY_TOKEN_LIMIT = 1024


def as_sent(settings: ModelSettings) -> ModelSettings:
    """The settings with the temperature that the model really gets, which is None if the provider sends none.

    This needs no API key and sends nothing to the model. Results should record `as_sent(settings).describe()`.
    """
    if settings.temperature is None:
        return settings
    if provider_of(settings.model) == "hf":
        return replace(settings, temperature=_temperature_in_transformers(settings))
    request = _request(settings, GenerateConfig())
    return settings if request is None else replace(settings, temperature=_temperature_in(request))


def check_run(
    settings: ModelSettings, temperatures: Sequence[float | None], constrain: bool
) -> dict[float | None, float | None]:
    """Return what the model really gets for each of these temperatures.

    Raises `CurateError` if two of them would give the same requests, or if the replies are to be constrained by a
    response schema that the provider drops.
    """
    if constrain and not sends_response_schema(settings):
        message = (
            f"The replies of {settings.model} cannot be constrained, because its provider ignores a response schema. "
            "Allow free replies, or serve the model with a server that enforces a schema, such as llama.cpp or vLLM."
        )
        raise CurateError(Hinted(message, "constrain", "base_url"))
    sent = {value: as_sent(replace(settings, temperature=value)).temperature for value in temperatures}
    if len(set(sent.values())) < len(sent):
        message = (
            f"The temperature of {settings.model} cannot be varied, because its provider does not pass it on. "
            "Every run would send the same requests, so none was sent. Give one temperature, or none."
        )
        raise CurateError(Hinted(message, "temperature"))
    return sent


def sends_response_schema(settings: ModelSettings) -> bool:
    """False if the provider drops a response schema. Whether a server enforces one that it gets cannot be seen."""
    if provider_of(settings.model) in _NOT_PREVIEWED_AND_WITHOUT_SCHEMAS:
        return False
    shape = JSONSchema(type="object", properties={_MARKER: JSONSchema(type="string")}, required=[_MARKER])
    request = _request(settings, GenerateConfig(response_schema=ResponseSchema(name="reply", json_schema=shape)))
    return request is None or _MARKER in json.dumps(request)


def _temperature_in_transformers(settings: ModelSettings) -> float | None:
    """The model argument `do_sample` overrules the temperature. Greedy decoding is temperature 0."""
    do_sample = settings.model_args.get("do_sample")
    if do_sample is None:
        return settings.temperature
    return (settings.temperature or None) if do_sample else 0.0


def _temperature_in(request: dict[str, Any]) -> float | None:
    """Some providers nest their settings. A nested value comes first, since `extra_body` overrules the rest."""
    nested = (_temperature_in(value) for value in request.values() if isinstance(value, dict))
    return next((value for value in (*nested, request.get("temperature")) if isinstance(value, int | float)), None)


class _RequestBuilt(BaseException):
    """Stops a provider before it sends. It is no `Exception`, so that the provider neither handles nor retries it."""


class _Interceptor:
    """Takes the place of the event in which a provider records each request just before it sends it."""

    request: dict[str, Any] | None = None

    def _intercept(self, call: ModelCall) -> None:
        self.request = call.request
        raise _RequestBuilt

    call = property(fset=_intercept)


def _request(settings: ModelSettings, config: GenerateConfig) -> dict[str, Any] | None:
    """The request that the provider builds with these settings, or None if it cannot be seen."""
    model = _open_for_preview(settings)
    if model is None:
        return None
    # Unless summaries are turned off, OpenAI's provider first sends a request to find out whether they are allowed.
    fixed = GenerateConfig(max_tokens=settings.max_tokens or _ANY_TOKEN_LIMIT, reasoning_summary="none")
    # The caller may have an event loop running already, as in a notebook.
    with _warnings_off(), ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _build_request(model, model.config.merge(config).merge(fixed))).result()


def _open_for_preview(settings: ModelSettings) -> Model | None:
    """A model that cannot be opened gives None. The run that needs it says why."""
    if provider_of(settings.model) in _NOT_PREVIEWED:
        return None
    for arguments in (settings.model_args, {**settings.model_args, "api_key": NO_KEY}):
        with suppress(CurateError):
            model = open_model(replace(settings, model_args=arguments))
            # A provider from another package may send a request without recording it first.
            return model if type(model.api).__module__.startswith("inspect_ai.") else None
    return None


async def _build_request(model: Model, config: GenerateConfig) -> dict[str, Any] | None:
    interceptor = _Interceptor()
    with track_active_model_event(cast(ModelEvent, interceptor)), suppress(_RequestBuilt, Exception):
        await model.api.generate([ChatMessageUser(content="Hello.")], [], "none", config)
    with suppress(Exception):
        await model.api.aclose()
    return interceptor.request


@contextmanager
def _warnings_off() -> Iterator[None]:
    """Silence inspect-ai's warnings about dropped settings, which the callers put in their own words."""
    previous = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(previous)
