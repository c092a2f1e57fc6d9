"""Put a dataset's questions to a model and write its responses, or only count the requests."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from curation.evaluation.leaderboard.loading import ScoredData
from curation.evaluation.leaderboard.questions import CUT_OFF, ItemQuestion
from curation.evaluation.results import FORMAT_VERSION, PlannedRequests, planned_requests
from curation.hints import Hinted
from curation.models.chat import import_for_asking
from curation.models.chat.settings import ModelSettings
from curation.responses.run_tables import RunResponse, earlier_responses, write_responses

_TASKS = "curation.evaluation.leaderboard.tasks"


class PlannedItems(PlannedRequests):
    first_prompt: str


class FinishedRun(TypedDict):
    format_version: int
    model: str
    out: str
    responses: int
    correct: int
    no_answer: int
    notes: list[str]


def count_requests(
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings | None, notes: list[str]
) -> PlannedItems:
    finished = import_for_asking(_TASKS).count_finished(data, questions, settings) if settings else 0
    planned = planned_requests([len(question.prompt) for question in questions], finished, notes)
    return {**planned, "first_prompt": questions[0].prompt}


def ask(
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings, out: Path, label: str | None = None
) -> FinishedRun:
    """Write the responses to `out`, beside those of other models. A request that failed is no response."""
    earlier_responses(out)  # a file that must not be replaced is refused before any request is paid for
    model, responses, correct, cut_off = label or settings.model, [], 0, 0
    for question, outcome in zip(questions, import_for_asking(_TASKS).ask(data, questions, settings), strict=True):
        if outcome.error is None:
            answer, is_right = question.answer_in(outcome.completion, outcome.stop_reason)
            place = question.key, question.file, question.row, question.item_hash
            responses.append(RunResponse(*place, model, answer, outcome.completion))
            correct += is_right
            cut_off += outcome.stop_reason in CUT_OFF and not answer
    write_responses(out, responses)
    note = Hinted(f"The token limit or the model's context cut off {cut_off:,} of the replies.", "max_tokens")
    return FinishedRun(
        format_version=FORMAT_VERSION,
        model=model,
        out=str(out),
        responses=len(responses),
        correct=correct,
        no_answer=sum(not response.answer for response in responses),
        notes=[note] if cut_off else [],
    )
