"""Notes and progress, on standard error. They are silent until the command line turns them on."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from curation.printable import printable, printable_lines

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
    """Yield the steps. If they prove slow, show a bar in a terminal, or else print a line now and then."""
    in_terminal = _format_note is not None and sys.stderr.isatty()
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
