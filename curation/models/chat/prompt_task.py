"""Prompts as an inspect-ai task. Needs the `eval` extra."""

from collections.abc import Iterable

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


@solver
def ask_for_json(constrain: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if not constrain:
            return await generate(state)
        fields = {name: JSONSchema(**field) for name, field in state.metadata["reply_fields"].items()}
        schema = JSONSchema(type="object", properties=fields, required=list(fields), additionalProperties=False)
        return await generate(state, response_schema=ResponseSchema(name="reply", json_schema=schema, strict=True))

    return solve
