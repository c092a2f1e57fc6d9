"""Hand one batch of samples to inspect-ai, and report each sample's outcome as soon as it is known."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import EarlyStop, LimitExceededError

from curation import __version__
from curation.models.chat.client import explain, open_model
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.keys import redact
from curation.models.chat.settings import ModelSettings

LOG_FORMAT_VERSION = 1
# Chosen by judgement. A few failures may be the fault of their prompts; more point to the key, quota or server.
FAILURES_BEFORE_STOPPING = 5


def run_batch(
    task: Task,
    samples: list[Sample],
    settings: ModelSettings,
    on_outcome: Callable[[SampleOutcome], None],
    must_stop: Callable[[], bool],
) -> str | None:
    """Run the task on these samples only, and write one inspect-ai log. Return the error that stopped it, if any.

    Once `must_stop` returns True, the samples in flight are finished and no other is started.
    """
    batch_task = copy(task)
    batch_task.dataset = MemoryDataset(samples, name=task.dataset.name)
    batch_task.early_stopping = _StopOnRequest(must_stop)
    # Standard output is for results, and providers print there while they load.
    with redirect_stdout(sys.stderr), _request_cache_in(settings.log_dir / "cache"):
        model = open_model(settings)
        settings.log_dir.mkdir(parents=True, exist_ok=True)
        logs = inspect_ai.eval(
            batch_task,
            model=model,
            solver=_reporting_solver(task.solver, on_outcome),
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


@dataclass(frozen=True)
class _StopOnRequest:
    """Implements inspect-ai's `EarlyStopping`."""

    must_stop: Callable[[], bool]

    async def start_task(self, task: Any, samples: list[Sample], epochs: int) -> str:
        return "curate"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return EarlyStop(id=id, epoch=epoch) if self.must_stop() else None

    async def complete_sample(self, id: str | int, epoch: int, scores: Any) -> None:
        pass

    async def complete_task(self) -> dict[str, Any]:
        return {}


def _reporting_solver(task_solver: Solver, on_outcome: Callable[[SampleOutcome], None]) -> Solver:
    """Wrap a solver so that it calls `on_outcome` for each sample, whether that succeeds or fails."""

    @solver(name="journalled")
    def journalled() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            try:
                state = await task_solver(state, generate)
            except LimitExceededError:
                on_outcome(_outcome(state, "limit"))
                raise
            except Exception as error:
                on_outcome(SampleOutcome(id=str(state.sample_id), error=redact(explain(error))))
                raise
            on_outcome(_outcome(state, state.output.stop_reason if state.output.choices else ""))
            return state

        return solve

    return journalled()


def _outcome(state: TaskState, stop_reason: str) -> SampleOutcome:
    return SampleOutcome(
        id=str(state.sample_id),
        completion=state.output.completion,
        stop_reason=stop_reason,
        store=redact(dict(state.store.items())),
        tokens=state.token_usage,
    )


@contextmanager
def _request_cache_in(folder: Path) -> Iterator[None]:
    """Move inspect-ai's cache of requests to `folder`, so that a run with a new log folder gets new answers."""
    previous = os.environ.get("INSPECT_CACHE_DIR")
    os.environ["INSPECT_CACHE_DIR"] = str(folder.resolve())
    try:
        yield
    finally:
        if previous is None:
            del os.environ["INSPECT_CACHE_DIR"]
        else:
            os.environ["INSPECT_CACHE_DIR"] = previous
