"""The conversation with a chat model about one claim: ask, run its tool calls, and repeat until it gives a verdict.

inspect-ai sends, retries, caches and logs the requests. The loop is ours, for these reasons (inspect-ai 0.3.298):

- `execute_tools`, on which its loops `react` and `generate_loop` rest, runs only native tool calls. It ignores a call
  that is written as JSON, which is all that some small models can do.
- `execute_tools` itself rejects a call of an unknown tool or with a misnamed argument. We record the first as a failed
  step, and accept the second.
- Neither loop counts rounds or can force a verdict in the last one.
- `react` accepts a verdict that comes together with other calls, before the model has seen their results. It also asks
  again after a content filter, where we abstain and record the cause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import anyio
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    ResponseSchema,
    get_model,
)
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolFunction, ToolInfo, ToolParams
from inspect_ai.util import JSONSchema

from curation.factcheck import prompts, records
from curation.factcheck.evidence_log import EvidenceLog
from curation.factcheck.prompts import SUBMIT, MethodPrompt
from curation.factcheck.records import Prediction, abstention
from curation.factcheck.replies import Conclusion, UnreadableError, find_step, read_verdict, tool_input
from curation.factcheck.tools import Tool
from curation.models.chat.client import explain
from curation.models.chat.runs import request_cache
from curation.printable import encodable
from curation.wording import excerpt

# A round is one request to the model. The limits are fixed choices, and were not tuned.
MAX_ROUNDS = 8
_MAX_CALLS_PER_ROUND = 4
_LONGEST_QUOTED_REPLY = 300
_CAUSE_BY_STOP_REASON = {"model_length": records.CONTEXT_FULL, "content_filter": records.FILTERED}
_CUT_OFF = "The model's last reply was cut off at the limit on tokens, before it held a valid verdict."


@dataclass(frozen=True)
class _ToolCall:
    tool: str
    arguments: dict[str, Any]
    id: str = ""
    """Only a native call has one. The answer to the call must carry it."""


class Conversation:
    """`tool_calls` is "native" for the provider's own tool calls, or "json" for replies constrained by a JSON schema.

    With "auto", the conversation starts native, and starts again in JSON if the model shows that it cannot call tools.
    """

    def __init__(self, state: TaskState, prompt: MethodPrompt, tools: Sequence[Tool], tool_calls: str) -> None:
        self.evidence = EvidenceLog(tools)
        self._state, self._prompt, self._tools = state, prompt, tools
        self._cache = request_cache(state)
        self._is_auto = tool_calls == "auto"
        self._is_native = tool_calls != "json"
        self._has_retried = False

    async def run(self) -> Prediction:
        self._state.messages.insert(0, self._instructions())
        conclusion, rounds = None, 0
        while conclusion is None and rounds < MAX_ROUNDS:
            rounds += 1
            conclusion = await self._run_round(is_last=rounds == MAX_ROUNDS)
        conclusion = conclusion or Conclusion(abstention(records.OUT_OF_ROUNDS))
        prediction = replace(self.evidence.verified(conclusion.prediction, conclusion.citations), rounds=rounds)
        if prediction.cause == records.UNDECIDED and self.evidence.is_empty_after_failure:
            return replace(prediction, cause=records.TOOLS_FAILED)
        return prediction

    async def _run_round(self, is_last: bool) -> Conclusion | None:
        """Send one request and act on the reply. Return None if the conversation goes on."""
        if is_last:
            self._state.messages.append(ChatMessageUser(content="This is the last round. Give your verdict now."))
        output = await (self._ask_native(is_last) if self._is_native else self._ask_for_json(is_last))
        if output is None:
            return None
        if output.stop_reason in _CAUSE_BY_STOP_REASON:
            return Conclusion(abstention(_CAUSE_BY_STOP_REASON[output.stop_reason]))
        self._state.output = output
        self._state.messages.append(output.message)
        try:
            calls = _native_calls(output) or [_json_call(output)]
            # A verdict that comes together with other calls was reached without their results, so it has to wait.
            if all(call.tool == SUBMIT for call in calls):
                return read_verdict(self._prompt, calls[-1].arguments)
        except UnreadableError as error:
            return self._handle_unreadable(output, str(error), is_last)
        if not is_last:
            await self._answer_calls(calls)
        return None

    async def _ask_native(self, is_last: bool) -> ModelOutput | None:
        """Return the model's reply, or None if the server refuses tools and the conversation restarts in JSON."""
        messages = self._state.messages
        if not self._tools:
            return await get_model().generate(messages, cache=self._cache)
        offered = [_tool_info(tool.name, tool.description, prompts.input_schema(tool)) for tool in self._tools]
        submit = _tool_info(SUBMIT, "Give the verdict, which ends the check.", prompts.verdict_schema(self._prompt))
        try:
            return await get_model().generate(
                messages, [*offered, submit], ToolFunction(SUBMIT) if is_last else "auto", cache=self._cache
            )
        except Exception as error:  # each provider raises its own types
            if not (self._may_restart_in_json() and "tool" in explain(error).lower()):
                raise
            self._restart_in_json()
            return None

    async def _ask_for_json(self, is_last: bool) -> ModelOutput:
        """The schema makes the model use a tool first, and makes it decide once it has repeated a call."""
        steps = self.evidence.steps
        has_repeated_a_call = len(set(steps)) < len(steps)
        schema = prompts.reply_schema(
            self._prompt,
            self._tools,
            may_call=not (is_last or has_repeated_a_call),
            may_end=is_last or bool(steps),
            source_count=len(self.evidence.sources),
        )
        response_schema = ResponseSchema(name="reply", json_schema=JSONSchema.model_validate(schema), strict=True)
        config = GenerateConfig(response_schema=response_schema)
        return await get_model().generate(self._state.messages, config=config, cache=self._cache)

    async def _answer_calls(self, calls: Sequence[_ToolCall]) -> None:
        for number, call in enumerate(calls, 1):
            text = tool_input(call.arguments)
            if call.tool == SUBMIT:
                answer = "Not accepted yet. Read the results of this round, then give the verdict."
            elif number > _MAX_CALLS_PER_ROUND:
                cause = f"only {_MAX_CALLS_PER_ROUND} calls are run a round"
                answer = self.evidence.record_failure(call.tool, str(text), cause)
            else:
                answer = await anyio.to_thread.run_sync(self.evidence.run_tool, call.tool, text)
            self._state.messages.append(_answer_to(call, answer))

    def _handle_unreadable(self, output: ModelOutput, problem: str, is_last: bool) -> Conclusion | None:
        """Restart in JSON if that is possible. Otherwise give the model one more try, and abstain after that."""
        if self._may_restart_in_json() and not is_last:
            self._restart_in_json()
            return None
        if self._has_retried or is_last:
            reply = excerpt(encodable(output.completion), _LONGEST_QUOTED_REPLY)
            explanation = _CUT_OFF if output.stop_reason == "max_tokens" else ""
            reasoning = f"The reply {reply!r} cannot be used: {problem}."
            return Conclusion(abstention(records.UNREADABLE, reasoning, explanation))
        self._has_retried = True
        complaint = f"Your reply cannot be used: {problem}. Try again."
        answers = [_answer_to(call, complaint) for call in _native_calls(output)]
        self._state.messages += answers or [ChatMessageUser(content=complaint)]
        return None

    def _may_restart_in_json(self) -> bool:
        has_called_natively = any(getattr(message, "tool_calls", None) for message in self._state.messages)
        return self._is_auto and self._is_native and not has_called_natively and not self.evidence.steps

    def _restart_in_json(self) -> None:
        self._is_native = False
        claim = self._state.messages[1]
        self._state.messages = [self._instructions(), claim]

    def _instructions(self) -> ChatMessage:
        return ChatMessageSystem(content=prompts.instructions(self._prompt, self._tools, MAX_ROUNDS, self._is_native))


def _native_calls(output: ModelOutput) -> list[_ToolCall]:
    return [_ToolCall(call.function, call.arguments, call.id) for call in output.message.tool_calls or ()]


def _json_call(output: ModelOutput) -> _ToolCall:
    step = find_step(output.completion)
    return _ToolCall(SUBMIT if "verdict" in step else str(step["tool"]), step)


def _answer_to(call: _ToolCall, text: str) -> ChatMessage:
    if call.id:
        return ChatMessageTool(content=text, tool_call_id=call.id, function=call.tool)
    return ChatMessageUser(content=text)


def _tool_info(name: str, description: str, schema: dict[str, Any]) -> ToolInfo:
    return ToolInfo(name=name, description=description, parameters=ToolParams.model_validate(schema))
