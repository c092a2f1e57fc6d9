"""Prompts as an inspect-ai task. Needs the `eval` extra."""

from collections.abc import Iterable, Mapping
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ResponseSchema
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import JSONSchema

from curation.models.chat.prompts import DataPrompt
from curation.models.chat.runs import request_cache

VERSION = 1


def task_of(prompts: Iterable[DataPrompt], constrain: bool) -> Task:
    """With `constrain`, each request carries the JSON schema of its reply."""
    samples = [
        Sample(
            [ChatMessageSystem(content=prompt.system_message), ChatMessageUser(content=prompt.user_message)],
            id=prompt.id,
            metadata={"reply_fields": prompt.reply_fields},
        )
        for prompt in prompts
    ]
    return Task(samples, solver=ask_once(constrain), name="audit", version=VERSION)


def _response_schema(name: str, fields: Mapping[str, Mapping[str, Any]]) -> ResponseSchema:
    """That of an object with exactly these fields, each given by its JSON schema."""
    properties = {field: JSONSchema(**schema) for field, schema in fields.items()}
    schema = JSONSchema(type="object", properties=properties, required=list(fields), additionalProperties=False)
    return ResponseSchema(name=name, json_schema=schema, strict=True)


@solver
def ask_once(constrain: bool, schema_name: str = "reply", cached: bool = False) -> Solver:
    """With `constrain`, a server that enforces JSON schemas can return only the sample's `reply_fields`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        config: dict[str, Any] = {"cache": request_cache(state)} if cached else {}
        if constrain:
            config["response_schema"] = _response_schema(schema_name, state.metadata["reply_fields"])
        return await generate(state, **config)

    return solve
