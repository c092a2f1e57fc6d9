"""Notes and progress, on standard error. They are silent until the command line turns them on."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from curation.printable import printable, printable_lines

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

T = TypeVar("T")
# Work that ends sooner than this shows no progress at all. In a log, it is also the time between two lines.
_QUIET_SECONDS_IN_TERMINAL = 2
_QUIET_SECONDS_IN_LOG = 10
# None while notes are off.
_format_note: Callable[[str], str] | None = None


def enable(format_note: Callable[[str], str] = str) -> None:
    """Turn notes and progress on. Each note passes through `format_note`, which can add hints to it."""
    global _format_note
    _format_note = format_note


def note(message: str) -> None:
    if _format_note:
        print(printable_lines(_format_note(message)), file=sys.stderr, flush=True)


def track(steps: Sequence[T], what: str) -> Iterator[T]:
    """Yield the steps, and show their progress if they prove slow."""
    with closing(StepCounter(what, len(steps))) as counter:
        for step in steps:
            yield step
            counter.advance()


class StepCounter:
    """Counts finished steps. If they prove slow, it shows a bar in a terminal, or else prints a line now and then."""

    def __init__(self, what: str, total: int, done: int = 0) -> None:
        self.what, self.total, self.done = what, total, done
        self._done_at_start = done
        self._start_time = self._last_note_time = time.monotonic()
        self._bar: TaskID | None = None

    def advance(self) -> None:
        self.done += 1
        now = time.monotonic()
        if _format_note is None or self.done == self.total:
            return
        if self._bar is not None:
            _display().update(self._bar, completed=self.done)
        elif now - self._start_time > _QUIET_SECONDS_IN_TERMINAL and _display().console.is_interactive:
            self._bar = _display().add_task(printable(self.what), total=self.total, completed=self.done)
            _display().start()
        elif now - self._last_note_time > _QUIET_SECONDS_IN_LOG:
            seconds_a_step = (now - self._start_time) / (self.done - self._done_at_start)
            time_left = timedelta(seconds=round(seconds_a_step * (self.total - self.done)))
            note(f"{self.what}: {self.done:,} of {self.total:,}, about {time_left} to go")
            self._last_note_time = now

    def close(self) -> None:
        if self._bar is not None:
            _display().remove_task(self._bar)
            if not _display().tasks:
                _display().stop()


@cache
def _display() -> "Progress":
    """The one display for all bars, so that nested ones stand below each other."""
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = (title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    console = Console(stderr=True, force_terminal=sys.stderr.isatty())
    return progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
