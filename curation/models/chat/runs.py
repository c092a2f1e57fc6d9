"""Run an inspect-ai task so that the same call resumes where the last one stopped. The package shows an example."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import CachePolicy
from inspect_ai.solver import TaskState

from curation import progress
from curation.errors import CurateError
from curation.models.chat import journal
from curation.models.chat.batch import run_batch
from curation.models.chat.cut_off import CutOffWatch, HasAnswer, has_whole_json_object
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.preview import as_sent
from curation.models.chat.settings import ModelSettings

PROVISIONAL = "provisional"
"""A solver sets this to True in `state.store` to have the sample run again next time, as after a tool's failure."""
# inspect-ai's memory grows with the samples in one log, so a long run is split. The size was chosen by judgement,
# after benchmarks/parties_speed.py measured a peak of 674 MB for 12,920 samples.
SAMPLES_PER_LOG = 15_000


class RunStoppedError(CurateError):
    """A run ended because requests failed."""

    def __init__(self, message: str, cause: str, outcomes: list[SampleOutcome]) -> None:
        super().__init__(message)
        self.cause = cause
        self.outcomes = outcomes
        """Those of the samples that were answered or that failed."""


def run(
    task: Task,
    settings: ModelSettings,
    identity: Mapping[str, Any] | None = None,
    what: str = "requests",
    has_answer: HasAnswer = has_whole_json_object,
    most_failures_in_a_row: int | None = None,
) -> list[SampleOutcome]:
    """Ask the samples that are not finished yet, and return the outcomes of all, in the dataset's order.

    Each sample needs a unique id. To ask a question twice, make two samples.

    A stored outcome is reused if the task's name and version, `settings.describe()`, `identity`, and the sample's id
    and input are all the same. Put into `identity` whatever else decides the outcome, such as a solver's prompts.
    `what` is the word for the samples in progress notes.

    Raises `CurateError` if a request fails. With `settings.keep_going`, its outcome has an `error` instead, unless
    all of them fail, or `most_failures_in_a_row` do.

    Also raises `CurateError`, after a few requests, if the token limit cuts off every reply before its answer.
    `has_answer` says whether a reply that was cut off is of use all the same. By default it needs a whole JSON object.
    """
    asked, settings = settings, as_sent(settings)
    if settings.temperature != asked.temperature:
        instead = "its default" if settings.temperature is None else f"{settings.temperature:g}"
        progress.note(f"The temperature {asked.temperature:g} does not reach {asked.model}, which uses {instead}.")
    journal_path = _journal_path(task, settings, identity)
    digests = {str(sample.id): _request_digest(sample) for sample in task.dataset}
    outcomes = {outcome.id: outcome for outcome in _finished(task, asked, settings, identity)}
    if outcomes:
        progress.note(f"{what}: {len(outcomes):,} of {len(digests):,} are already in {settings.log_dir}")
    counter = progress.StepCounter(what, total=len(digests), done=len(outcomes))
    watch = CutOffWatch(has_answer, outcomes.values())

    failures_in_a_row, has_failed_too_often = 0, False

    def must_stop() -> bool:
        return has_failed_too_often or watch.must_stop()

    def record(outcome: SampleOutcome) -> None:
        nonlocal failures_in_a_row, has_failed_too_often
        outcomes[outcome.id] = outcome
        watch.add(outcome)
        failures_in_a_row = 0 if outcome.error is None else failures_in_a_row + 1
        has_failed_too_often |= failures_in_a_row == most_failures_in_a_row
        if outcome.error is None:
            if not outcome.store.get(PROVISIONAL):
                journal.append(journal_path, digests[outcome.id], outcome)
            counter.advance()

    waiting = [sample for sample in task.dataset if str(sample.id) not in outcomes]
    batch_error = None
    with closing(counter):
        while batch := [sample for sample in waiting if str(sample.id) not in outcomes][:SAMPLES_PER_LOG]:
            had_tripped = watch.has_tripped()
            batch_error = run_batch(task, batch, settings, record, must_stop)
            # Samples without an outcome were interrupted, unless they were held back during this batch.
            were_held_back = has_failed_too_often or (watch.has_tripped() and not had_tripped)
            was_interrupted = not were_held_back and any(str(sample.id) not in outcomes for sample in batch)
            if was_interrupted and not batch_error:
                raise CurateError(_what_is_kept("The run was interrupted.", counter, settings))
            if batch_error or must_stop():
                break
    if watch.must_stop() or counter.done == counter.total:
        watch.raise_if_all_lost(counter.done, settings)
    if waiting and counter.done == counter.total:
        progress.note(f"{what}: {counter.done:,} of {counter.total:,}")
    _report_failures(list(outcomes.values()), batch_error, counter, settings)
    return [outcomes[sample_id] for sample_id in digests]


def unfinished(task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None = None) -> list[Sample]:
    """The samples that `run` would ask. Needs no API key, asks the model nothing and writes nothing."""
    done = {outcome.id for outcome in finished(task, settings, identity)}
    return [sample for sample in task.dataset if str(sample.id) not in done]


def finished(task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None = None) -> list[SampleOutcome]:
    """The outcomes that `run` would reuse. Like `unfinished`, it asks nothing."""
    return _finished(task, settings, as_sent(settings), identity)


def request_cache(state: TaskState) -> CachePolicy:
    """Pass this as `cache=` to each generate call of a solver, so that a half-finished sample repeats no request.

    The cache is kept for each sample, so two samples with the same prompt still get a reply each.
    """
    return CachePolicy(expiry=None, scopes={"sample": str(state.sample_id)})


def _finished(
    task: Task, asked: ModelSettings, sent: ModelSettings, identity: Mapping[str, Any] | None
) -> list[SampleOutcome]:
    """The stored outcomes. Earlier versions stored them under the temperature that was asked for, sent or not."""
    paths = dict.fromkeys(_journal_path(task, settings, identity) for settings in (asked, sent))
    stored = {request: outcome for path in paths for request, outcome in journal.read(path).items()}
    return [stored[digest] for digest in map(_request_digest, task.dataset) if digest in stored]


def _request_digest(sample: Sample) -> str:
    prompt = sample.input if isinstance(sample.input, str) else [(turn.role, turn.text) for turn in sample.input]
    return journal.digest(str(sample.id), prompt)


def _journal_path(task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None) -> Path:
    name = task.name.rpartition("/")[2]
    return settings.log_dir / f"{name}-{journal.digest(task.version, settings.describe(), identity or {})}.jsonl"


def _report_failures(
    outcomes: list[SampleOutcome], batch_error: str | None, counter: progress.StepCounter, settings: ModelSettings
) -> None:
    """Raise an error if the run stopped early or has failures. Failures that the settings allow only get a note."""
    errors = [outcome.error for outcome in outcomes if outcome.error]
    stopped_early = len(outcomes) < counter.total
    allows_errors = settings.keep_going and counter.done > 0
    if stopped_early or (errors and not allows_errors):
        cause = errors[0] if errors else str(batch_error)
        raise RunStoppedError(_what_is_kept(cause, counter, settings), cause, outcomes)
    if errors:
        progress.note(
            f"{counter.what}: {len(errors):,} failed, and the next run asks them again. The first error: {errors[0]}"
        )


def _what_is_kept(cause: str, counter: progress.StepCounter, settings: ModelSettings) -> str:
    return (
        f"{settings.model}: {cause}\n"
        f"{counter.done:,} of {counter.total:,} {counter.what} are finished and kept in {settings.log_dir}. "
        "Start the same run again to resume it."
    )
