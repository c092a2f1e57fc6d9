"""Prompts as an inspect-ai task. Needs the `eval` extra."""

from collections.abc import Iterable, Mapping
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ResponseSchema
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import JSONSchema

from curation.models.chat.prompts import DataPrompt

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
    return Task(samples, solver=ask_for_json(constrain), name="audit", version=VERSION)


def response_schema(name: str, fields: Mapping[str, Mapping[str, Any]]) -> ResponseSchema:
    """That of an object with exactly these fields, each given by its JSON schema."""
    properties = {field: JSONSchema(**schema) for field, schema in fields.items()}
    schema = JSONSchema(type="object", properties=properties, required=list(fields), additionalProperties=False)
    return ResponseSchema(name=name, json_schema=schema, strict=True)


@solver
def ask_for_json(constrain: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if not constrain:
            return await generate(state)
        return await generate(state, response_schema=response_schema("reply", state.metadata["reply_fields"]))

    return solve
