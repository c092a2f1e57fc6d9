"""Run an inspect-ai task so that the same call goes on where the last one stopped.

Importing this module needs the `eval` extra.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import copy
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import CachePolicy
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from curation import __version__, progress
from curation.errors import CurateError
from curation.models.chat import journal
from curation.models.chat.client import explain, open_model
from curation.models.chat.journal import Outcome
from curation.models.chat.keys import redact
from curation.models.chat.settings import ModelSettings

LOG_FORMAT_VERSION = 1
# A few failures may be one prompt's fault. More than that, and the fault is the key, the quota or the server.
FAILURES_BEFORE_STOPPING = 5
# inspect-ai's memory grows with the samples of one log, so a longer run is split over several.
SAMPLES_A_LOG = 15_000


def request_cache(state: TaskState) -> CachePolicy:
    """Pass as `cache=` to every generate call. Samples with the same prompt still get a reply each."""
    return CachePolicy(expiry=None, scopes={"sample": str(state.sample_id)})


def unfinished(task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None = None) -> list[Sample]:
    """The samples that `run` would ask. Opens no model and writes nothing."""
    finished = journal.read(_journal_path(task, settings, identity))
    return [sample for sample in task.dataset if _request(sample) not in finished]


def run(
    task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None = None, what: str = "requests"
) -> list[Outcome]:
    """One outcome for each sample, in the dataset's order. Samples need unique ids; repeats are samples of their own.

    A sample counts as finished for the same task name and version, model settings, `identity`, id and input.
    `identity` holds whatever else decides the outcome, such as a solver's prompts or a corpus's hash.
    A solver that sets `provisional` in its store, as after a tool's failure, has that sample run again next time.
    """
    path = _journal_path(task, settings, identity)
    finished = journal.read(path)
    requests = {str(sample.id): _request(sample) for sample in task.dataset}
    outcomes = {name: finished[request] for name, request in requests.items() if request in finished}
    waiting = [sample for sample in task.dataset if str(sample.id) not in outcomes]
    if outcomes:
        progress.note(f"{what}: {len(outcomes):,} of {len(requests):,} are already in {path.parent}")
    tally = _Tally(what, total=len(requests), done=len(outcomes))

    def keep(outcome: Outcome) -> None:
        outcomes[outcome.id] = outcome
        if outcome.error is None:
            if not outcome.store.get("provisional"):
                journal.append(path, requests[outcome.id], outcome)
            tally.advance()

    cause = None
    for start in range(0, len(waiting), SAMPLES_A_LOG):
        batch = waiting[start : start + SAMPLES_A_LOG]
        cause = _evaluate(task, batch, settings, identity, keep)
        if cause or any(str(sample.id) not in outcomes for sample in batch):
            break
    errors = [outcome.error for outcome in outcomes.values() if outcome.error]
    if len(outcomes) < len(requests) or (errors and not (settings.keep_going and tally.done)):
        raise CurateError(
            f"{settings.model}: {errors[0] if errors else cause or 'the run was interrupted'}\n"
            f"{tally.done:,} of {tally.total:,} {what} are finished and kept in {path.parent}. "
            "The same command goes on from there."
        )
    if errors:
        progress.note(f"{what}: {len(errors):,} failed, and the same command asks them again. The first: {errors[0]}")
    return [outcomes[name] for name in requests]


def _evaluate(
    task: Task,
    samples: list[Sample],
    settings: ModelSettings,
    identity: Mapping[str, Any] | None,
    keep: Callable[[Outcome], None],
) -> str | None:
    """Hand the samples to inspect-ai, and return its complaint if it has one."""
    remainder = copy(task)
    remainder.dataset = MemoryDataset(samples, name=task.dataset.name)
    # Standard output is for results, and providers print there while they load.
    with redirect_stdout(sys.stderr), _cache_in(settings.log_dir / "cache"):
        model = open_model(settings)
        _journal_path(task, settings, identity).parent.mkdir(parents=True, exist_ok=True)
        logs = inspect_ai.eval(
            remainder,
            model=model,
            solver=_kept(task.solver, keep),
            metadata={
                "curate": {"format_version": LOG_FORMAT_VERSION, "version": __version__, **settings.describe()},
            },
            log_dir=str(settings.log_dir),
            display="none",
            log_level="error",
            log_realtime=False,
            ctl_server=False,
            max_samples=settings.connections,
            fail_on_error=False if settings.keep_going else FAILURES_BEFORE_STOPPING,
        )
    return next((redact(log.error.message) for log in logs if log.error), None)


def _kept(inner: Solver, keep: Callable[[Outcome], None]) -> Solver:
    def outcome(state: TaskState, stop_reason: str = "") -> Outcome:
        return Outcome(
            id=str(state.sample_id),
            completion=state.output.completion,
            stop_reason=stop_reason or (state.output.stop_reason if state.output.choices else ""),
            store=redact(dict(state.store.items())),
            tokens=state.token_usage,
        )

    @solver(name="journalled")
    def journalled() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            try:
                state = await inner(state, generate)
            except LimitExceededError:
                keep(outcome(state, "limit"))
                raise
            except Exception as error:
                keep(Outcome(id=str(state.sample_id), error=redact(explain(error))))
                raise
            keep(outcome(state))
            return state

        return solve

    return journalled()


def _request(sample: Sample) -> str:
    shown = sample.input if isinstance(sample.input, str) else [(turn.role, turn.text) for turn in sample.input]
    return journal.digest(str(sample.id), shown)


def _journal_path(task: Task, settings: ModelSettings, identity: Mapping[str, Any] | None) -> Path:
    name = task.name.rpartition("/")[2]
    return settings.log_dir / f"{name}-{journal.digest(task.version, settings.describe(), identity or {})}.jsonl"


@contextmanager
def _cache_in(folder: Path) -> Iterator[None]:
    """Keep inspect-ai's cache beside the logs, so that a new log folder is a new run."""
    before = os.environ.get("INSPECT_CACHE_DIR")
    os.environ["INSPECT_CACHE_DIR"] = str(folder.resolve())
    try:
        yield
    finally:
        if before is None:
            del os.environ["INSPECT_CACHE_DIR"]
        else:
            os.environ["INSPECT_CACHE_DIR"] = before


@dataclass
class _Tally:
    what: str
    total: int
    done: int
    fresh: int = 0
    started: float = field(default_factory=time.monotonic)
    shown: float = field(default_factory=time.monotonic)

    def advance(self) -> None:
        self.done += 1
        self.fresh += 1
        now = time.monotonic()
        if self.done == self.total:
            progress.note(f"{self.what}: {self.done:,} of {self.total:,}")
        elif now - self.shown > (2 if sys.stderr.isatty() else 10):
            left = timedelta(seconds=round((now - self.started) / self.fresh * (self.total - self.done)))
            progress.note(f"{self.what}: {self.done:,} of {self.total:,}, about {left} to go")
            self.shown = now
