"""Notes and progress, on standard error. Silent until the command line turns them on."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from curation.printable import printable_lines

T = TypeVar("T")
_enabled = False


def enable() -> None:
    global _enabled
    _enabled = True


def note(message: str) -> None:
    if _enabled:
        print(printable_lines(message), file=sys.stderr, flush=True)


def track(steps: Sequence[T], what: str) -> Iterator[T]:
    """Yield the steps, and say how far they are once they have proved slow."""
    interval = 2 if sys.stderr.isatty() else 10
    last = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() - last > interval:
            note(f"{what}: {done:,} of {len(steps):,}")
            last = time.monotonic()
        yield step
