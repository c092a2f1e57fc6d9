"""Put a dataset's questions to a model and write its responses, or only count the requests."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from curation.evaluation.leaderboard.loading import ScoredData
from curation.evaluation.leaderboard.questions import CUT_OFF, ItemQuestion
from curation.evaluation.results import FORMAT_VERSION
from curation.hints import Hinted
from curation.models.chat import import_for_asking
from curation.models.chat.settings import ModelSettings
from curation.responses.run_tables import RunResponse, earlier_responses, write_responses

_TASKS = "curation.evaluation.leaderboard.tasks"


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
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings | None, notes: list[str]
) -> PlannedRequests:
    """With a model, `to_send` leaves out what earlier runs have finished."""
    return PlannedRequests(
        format_version=FORMAT_VERSION,
        dry_run=True,
        requests=len(questions),
        to_send=import_for_asking(_TASKS).count_unfinished(data, questions, settings) if settings else len(questions),
        prompt_characters=sum(len(question.prompt) for question in questions),
        first_prompt=questions[0].prompt,
        notes=notes,
    )


def ask(
    data: ScoredData, questions: Sequence[ItemQuestion], settings: ModelSettings, out: Path, label: str | None = None
) -> FinishedRun:
    """Write the responses to `out`, beside those of other models. A request that failed is no response."""
    earlier_responses(out)  # a file that must not be replaced is refused before any request is paid for
    model, responses, correct, cut_off = label or settings.model, [], 0, 0
    for question, outcome in zip(questions, import_for_asking(_TASKS).ask(data, questions, settings), strict=True):
        if outcome.error is None:
            is_cut_off = outcome.stop_reason in CUT_OFF
            answer, is_right = question.grader.answer_in(question.position, outcome.completion, is_cut_off)
            place = question.key, question.file, question.row, question.item_hash
            responses.append(RunResponse(*place, model, answer, outcome.completion))
            correct += is_right
            cut_off += is_cut_off and not answer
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
