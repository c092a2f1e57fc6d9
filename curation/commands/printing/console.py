"""Print labelled, wrapped and coloured lines with rich."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from curation.printable import printable

_THEME = Theme({"error": "bold red", "warning": "bold yellow", "info": "bold blue", "good": "bold green"})
_LABEL_WIDTH = 9
_NARROWEST, _WIDTH_OF_A_FILE, _WIDEST = 60, 120, 140


class Printer:
    """Colour is used only in a terminal. Nothing in the text is taken for markup or for a control sequence."""

    def __init__(self, file: TextIO | None = None) -> None:
        columns = shutil.get_terminal_size((_WIDTH_OF_A_FILE, 24)).columns
        # Left to itself, rich would keep bold and dim text under NO_COLOR.
        is_styled = (file or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
        width = min(max(columns, _NARROWEST), _WIDEST)
        self._console = Console(file=file, theme=_THEME, width=width, color_system="auto" if is_styled else None)

    def line(self, text: str = "", style: str = "") -> None:
        self._print(Text(printable(text), style).wrap(self._console, self._console.width))

    def entry(self, text: str, label: str = "", label_style: str = "dim", style: str = "") -> None:
        """Print a label in the margin, and the text wrapped beside it."""
        first, *others = Text(printable(text), style).wrap(self._console, self._console.width - _LABEL_WIDTH)
        margin = Text(" " * _LABEL_WIDTH)
        self._print([Text.assemble((label.ljust(_LABEL_WIDTH), label_style), first), *(margin + o for o in others)])

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Print a table without borders, indented like the text of an entry."""
        table = Table(box=None, pad_edge=False, header_style="dim")
        for name in header:
            table.add_column(name, overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        options = self._console.options.update_width(self._console.width - _LABEL_WIDTH)
        self._print(
            Text.assemble(" " * _LABEL_WIDTH, *((segment.text, segment.style or "") for segment in line))
            for line in self._console.render_lines(table, options, pad=False)
        )

    def _print(self, lines: Iterable[Text]) -> None:
        for line in lines:
            line.rstrip()
            self._console.print(line, soft_wrap=True)
