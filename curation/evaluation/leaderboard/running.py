"""Put a dataset's questions to a model and write its responses, or only count the requests."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from curation.errors import require
from curation.evaluation.leaderboard.loading import ScoredData
from curation.evaluation.leaderboard.questions import ItemQuestion
from curation.evaluation.results import FORMAT_VERSION
from curation.hints import Hinted
from curation.models.chat.settings import ModelSettings
from curation.responses.run_tables import RunResponse, earlier_responses, write_responses


class PlannedRequests(TypedDict):
    format_version: int
    dry_run: bool
    requests: int
    to_send: int
    prompt_characters: int
    first_prompt: str
    notes: list[str]


class FinishedRun(TypedDict):
    format_version: int
    model: str
    out: str
    responses: int
    correct: int
    no_answer: int
    notes: list[str]


def count_requests(
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings | None
) -> PlannedRequests:
    """With a model, `to_send` leaves out what earlier runs have finished."""
    to_send = len(questions)
    if settings:
        runs, task = _runs_and_task(data, questions)
        to_send = len(runs.unfinished(task, settings))
    return PlannedRequests(
        format_version=FORMAT_VERSION,
        dry_run=True,
        requests=len(questions),
        to_send=to_send,
        prompt_characters=sum(len(question.prompt) for question in questions),
        first_prompt=questions[0].prompt,
        notes=[],
    )


def ask(
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings, out: Path, label: str | None = None
) -> FinishedRun:
    """Write the responses to `out`, beside those of other models. A request that failed is no response."""
    earlier_responses(out)  # a file that must not be replaced is refused before any request is paid for
    runs, task = _runs_and_task(data, questions)
    model, responses, correct, cut_off = label or settings.model, [], 0, 0
    for question, outcome in zip(questions, runs.run(task, settings), strict=True):
        if outcome.error is None:
            # The last number or letter of a reply that was cut off is no answer.
            is_cut_off = outcome.stop_reason in ("max_tokens", "model_length")
            answer, is_right = question.grader.answer_in(question.position, outcome.completion, is_cut_off)
            responses.append(RunResponse(question.key, question.file, question.row, model, answer, outcome.completion))
            correct += is_right
            cut_off += is_cut_off and not answer
    write_responses(out, responses)
    note = Hinted(f"The token limit cut off {cut_off:,} of the replies before their answer. Raise it.", "max_tokens")
    return FinishedRun(
        format_version=FORMAT_VERSION,
        model=model,
        out=str(out),
        responses=len(responses),
        correct=correct,
        no_answer=sum(not response.answer for response in responses),
        notes=[note] if cut_off else [],
    )


def _runs_and_task(data: ScoredData, questions: Sequence[ItemQuestion]) -> tuple[Any, Any]:
    require("inspect_ai", "eval", "Asking a model")
    from curation.evaluation.leaderboard.tasks import items_task
    from curation.models.chat import runs

    return runs, items_task(data, questions, "items")
