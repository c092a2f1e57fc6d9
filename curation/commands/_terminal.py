"""Standard output for the commands."""

import io
import sys
from contextlib import suppress
from typing import Any

from curation.commands._flags import with_flags
from curation.printable import printable_lines


class _PipeThatMayClose(io.FileIO):
    """Discards what is written once the reader has gone, as after `| head`, so the exit status stays the true one."""

    def write(self, data: Any) -> int:
        with suppress(BrokenPipeError):
            return super().write(data)
        return len(data)


def prepare_standard_output() -> None:
    """Make standard output write UTF-8 whatever the locale, and outlast a closed pipe."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if sys.stdout is sys.__stdout__ and not sys.stdout.isatty():
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_PipeThatMayClose(sys.stdout.fileno(), "w", closefd=False)))
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(*lines: object) -> None:
    """Print lines that may hold a dataset's names or text."""
    for line in lines:
        print(printable_lines(with_flags(line) if isinstance(line, str) else str(line)))
