"""The evidence-chain agent and its three baselines: one loop, with other briefs and tools. Needs the `eval` extra."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import anyio
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    CachePolicy,
    ChatMessage,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    ResponseSchema,
    get_model,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolFunction, ToolInfo, ToolParams
from inspect_ai.util import JSONSchema

from curation.factcheck import protocol, records
from curation.factcheck.protocol import SUBMIT, Brief, Call, UnreadableError
from curation.factcheck.records import Prediction, abstention
from curation.factcheck.tools import Casebook, Tool, as_data, encodable
from curation.models.chat import runs
from curation.models.chat.client import explain
from curation.models.chat.journal import digest
from curation.models.chat.settings import ModelSettings
from curation.text.normalise import excerpt

ROUNDS = 8
_CALLS_A_ROUND = 4
_CUT_OFF = {"model_length": records.CONTEXT_FULL, "content_filter": records.FILTERED}


@dataclass(frozen=True)
class Agent:
    name: str
    tools: Sequence[Tool]
    settings: ModelSettings
    tool_calls: str = "auto"
    """`native`, `json` (replies constrained by a schema), or `auto`: native until the model shows that it cannot."""
    results: int = 5
    off: Mapping[str, str] = field(default_factory=dict)
    """The tools that it would have had, and why it has not."""
    corpus: Mapping[str, Any] | None = None

    @property
    def brief(self) -> Brief:
        return protocol.BRIEFS[self.name]

    def describe(self) -> dict[str, Any]:
        tools = {tool.name: tool.backend for tool in self.tools}
        used = {"tools": tools, "tools_off": dict(self.off), "corpus": self.corpus, "results": self.results}
        return {**self.settings.describe(), "tool_calls": self.tool_calls, **(used if tools else {})}

    def predict(self, claims: Sequence[str]) -> list[Prediction]:
        outcomes = runs.run(self._task(claims), self.settings, self._identity(), what=f"claims by {self.name}")
        by_id = {
            outcome.id: Prediction.from_dict(outcome.store["prediction"])
            if "prediction" in outcome.store
            else abstention(records.MODEL_FAILED, outcome.error or outcome.stop_reason)
            for outcome in outcomes
        }
        return [by_id[digest(claim)] for claim in claims]

    def plan(self, claims: Sequence[str]) -> str:
        left = len(runs.unfinished(self._task(claims), self.settings, self._identity()))
        # With no tools: the question, the same as constrained JSON, and one more try.
        most = left * (ROUNDS if self.tools else 3)
        return f"{left:,} of {len(claims):,} claims are left to ask, in {left:,} to {most:,} requests"

    def _task(self, claims: Sequence[str]) -> Task:
        @solver(name=self.name)
        def check() -> Solver:
            async def solve(state: TaskState, generate: Generate) -> TaskState:
                inquiry = _Inquiry(
                    self, state, runs.request_cache(state), Casebook(self.tools), self.tool_calls != "json"
                )
                state.store.set("prediction", asdict(await inquiry.conclude()))
                # A service that was down may be back next time, so this verdict is not kept as finished.
                state.store.set("provisional", inquiry.casebook.outage)
                return state

            return solve

        # A claim is known by its text, so a finished one is found again in another order, split or file.
        samples = [Sample(id=digest(claim), input=f"Claim: {as_data(claim)}") for claim in dict.fromkeys(claims)]
        return Task(name=f"claims-{self.name}", version=records.FORMAT_VERSION, dataset=samples, solver=check())

    def _identity(self) -> dict[str, Any]:
        return {
            "instructions": [protocol.instructions(self.brief, self.tools, ROUNDS, native) for native in (True, False)],
            "tools": {tool.name: tool.backend for tool in self.tools},
            "corpus": self.corpus and self.corpus["digest"],
            "tool_calls": self.tool_calls,
            "results": self.results if self.tools else 0,
        }


@dataclass
class _Inquiry:
    """The conversation about one claim. A round is one request to the model."""

    agent: Agent
    state: TaskState
    cache: CachePolicy
    casebook: Casebook
    native: bool
    retried: bool = False

    async def conclude(self) -> Prediction:
        self.state.messages.insert(0, self._instructions())
        for round_ in range(1, ROUNDS + 1):
            if ending := await self._round(last=round_ == ROUNDS):
                break
        prediction, cited = ending or (abstention(records.OUT_OF_ROUNDS), [])
        if prediction.cause == records.UNDECIDED and self.casebook.only_failed:
            prediction = replace(prediction, cause=records.TOOLS_FAILED)
        return replace(self.casebook.ground(prediction, cited), rounds=round_)

    async def _round(self, last: bool) -> tuple[Prediction, list[str]] | None:
        if last:
            self.state.messages.append(ChatMessageUser(content="This is the last round. Give your verdict now."))
        if (output := await self._ask(last)) is None:
            return None
        if output.stop_reason in _CUT_OFF:
            return abstention(_CUT_OFF[output.stop_reason]), []
        self.state.output = output
        self.state.messages.append(output.message)
        try:
            calls = self._calls(output)
            # A verdict sent together with other calls was reached before their results, so it has to wait.
            if all(call.tool == SUBMIT for call in calls):
                return protocol.read_verdict(self.agent.brief, calls[-1].input)
        except UnreadableError as error:
            return self._complain(output, str(error), last)
        if not last:
            await self._answer(calls)
        return None

    async def _ask(self, last: bool) -> ModelOutput | None:
        """The model's reply, or None where the server turns native tools down and JSON is to be tried instead."""
        brief, tools, messages = self.agent.brief, self.agent.tools, self.state.messages
        if not self.native:
            # The first reply must use a tool, and a model that only repeats itself must come to a verdict.
            steps = self.casebook.steps
            may_call, may_end = not last and len(set(steps)) == len(steps), last or bool(steps)
            schema = protocol.reply_schema(brief, tools, may_call, may_end, len(self.casebook.sources))
            form = ResponseSchema(name="reply", json_schema=JSONSchema.model_validate(schema), strict=True)
            return await get_model().generate(messages, config=GenerateConfig(response_schema=form), cache=self.cache)
        if not tools:
            return await get_model().generate(messages, cache=self.cache)
        offered = [_tool_info(tool.name, tool.description, protocol.input_schema(tool)) for tool in tools]
        offered.append(_tool_info(SUBMIT, "Give the verdict, which ends the check.", protocol.verdict_schema(brief)))
        try:
            return await get_model().generate(
                messages, offered, ToolFunction(SUBMIT) if last else "auto", cache=self.cache
            )
        except Exception as error:  # each provider raises its own types
            if not (self._may_switch() and "tool" in explain(error).lower()):
                raise
            self._switch()
            return None

    def _calls(self, output: ModelOutput) -> list[Call]:
        if native := output.message.tool_calls:
            sent = [(call.function, call.arguments, call.id) for call in native]
        else:
            step = protocol.find_step(output.completion)
            sent = [(SUBMIT if "verdict" in step else str(step["tool"]), step, "")]
        return [
            Call(name, arguments if name == SUBMIT else protocol.sole_argument(arguments), call_id)
            for name, arguments, call_id in sent
        ]

    async def _answer(self, calls: Sequence[Call]) -> None:
        for number, call in enumerate(calls):
            if call.tool == SUBMIT:
                answer = "Not accepted yet. Read the results of this round, then give the verdict."
            elif number >= _CALLS_A_ROUND:
                answer = self.casebook.refuse(
                    call.tool, str(call.input), f"only {_CALLS_A_ROUND} calls are run a round"
                )
            else:
                answer = await anyio.to_thread.run_sync(self.casebook.use, call.tool, call.input)
            self.state.messages.append(_reply_to(call, answer))

    def _complain(self, output: ModelOutput, problem: str, last: bool) -> tuple[Prediction, list[str]] | None:
        """An unreadable reply gets one more try; changing over to constrained JSON does not count as that try."""
        if self._may_switch() and not last:
            self._switch()
            return None
        if self.retried or last:
            reply = excerpt(encodable(output.completion), 300)
            return abstention(records.UNREADABLE, f"The reply {reply!r} cannot be used: {problem}."), []
        self.retried = True
        calls = [Call(call.function, None, call.id) for call in output.message.tool_calls or ()] or [Call("", None)]
        self.state.messages += [_reply_to(call, f"Your reply cannot be used: {problem}. Try again.") for call in calls]
        return None

    def _may_switch(self) -> bool:
        called = any(getattr(message, "tool_calls", None) for message in self.state.messages)
        return self.native and self.agent.tool_calls == "auto" and not called and not self.casebook.steps

    def _switch(self) -> None:
        self.native = False
        self.state.messages = [self._instructions(), self.state.messages[1]]

    def _instructions(self) -> ChatMessage:
        return ChatMessageSystem(content=protocol.instructions(self.agent.brief, self.agent.tools, ROUNDS, self.native))


def _tool_info(name: str, description: str, schema: dict[str, Any]) -> ToolInfo:
    return ToolInfo(name=name, description=description, parameters=ToolParams.model_validate(schema))


def _reply_to(call: Call, text: str) -> ChatMessage:
    if call.id:
        return ChatMessageTool(content=text, tool_call_id=call.id, function=call.tool)
    return ChatMessageUser(content=text)
