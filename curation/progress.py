"""Notes and progress, on standard error. They are silent until the command line turns them on."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from curation.printable import printable, printable_lines

T = TypeVar("T")
# Work that ends sooner than this shows no progress at all. In a log, it is also the time between two lines.
_QUIET_SECONDS_IN_TERMINAL = 2
_QUIET_SECONDS_IN_LOG = 10
_enabled = False


def enable() -> None:
    global _enabled
    _enabled = True


def note(message: str) -> None:
    if _enabled:
        print(printable_lines(message), file=sys.stderr, flush=True)


def track(steps: Sequence[T], what: str) -> Iterator[T]:
    """Yield the steps. If they prove slow, show a bar in a terminal, or else print a line now and then."""
    in_terminal = _enabled and sys.stderr.isatty()
    last_shown = time.monotonic()
    for done, step in enumerate(steps):
        waited = time.monotonic() - last_shown
        if in_terminal and waited > _QUIET_SECONDS_IN_TERMINAL:
            yield from _with_bar(steps, done, what)
            return
        if waited > _QUIET_SECONDS_IN_LOG:
            note(f"{what}: {done:,} of {len(steps):,}")
            last_shown = time.monotonic()
        yield step


def _with_bar(steps: Sequence[T], done: int, what: str) -> Iterator[T]:
    from rich import progress
    from rich.console import Console

    title = progress.TextColumn("{task.description}", markup=False)
    columns = (title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps[done:], total=len(steps), completed=done, description=printable(what))
