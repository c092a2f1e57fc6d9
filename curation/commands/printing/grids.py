"""Tables of figures and paragraphs as plain text, the same in a terminal and in a file."""

import io
import textwrap
from collections.abc import Mapping

from rich.console import Console
from rich.table import Table

from curation.evaluation.grid import Grid
from curation.evaluation.results import PlannedRequests
from curation.printable import printable, printable_lines
from curation.wording import excerpt

# In characters, chosen by judgement. Unlike `Printer.table`, a grid is never narrowed, which would split figures.
_PROSE_WIDTH = 100
_LONGEST_NAME = 60
_UNLIMITED_WIDTH = 100_000


def paragraph(text: str, first_indent: str = "  ") -> str:
    """Wrap a text. Control characters are escaped, since names come from users' files."""
    indent = " " * len(first_indent)
    return printable_lines(textwrap.fill(text, _PROSE_WIDTH, initial_indent=first_indent, subsequent_indent=indent))


def grid_text(grid: Grid) -> str:
    """A grid with its title and its note. Only a main grid shows its intervals."""
    rows = [[_name(name), *(str(cell) if grid.main else cell.text for cell in cells)] for name, cells in grid.rows]
    table = Table(box=None, padding=(0, 0, 0, 2))
    for position, header in enumerate(map(_name, grid.headers)):
        if all(len(row[position]) < len(header) for row in rows):
            header = header.replace(" ", "\n", 1)  # a long header over short figures takes two lines
        table.add_column(header, justify="right" if position else "left", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    output = io.StringIO()
    Console(file=output, width=_UNLIMITED_WIDTH, force_terminal=False, markup=False, emoji=False).print(table)
    lines = [printable(grid.title), *output.getvalue().splitlines(), paragraph(grid.note)]
    return "\n".join(line.rstrip() for line in lines if line.strip())


def requests_text(title: str, by_part: Mapping[str, int], planned: PlannedRequests) -> str:
    """What a dry run has counted."""
    total, to_send = planned["requests"], planned["to_send"]
    grid = Grid(title, ["", ""])
    for name, requests in {**by_part, "In all": total, "Finished": total - to_send, "To send": to_send}.items():
        grid.add_row(name, f"{requests:,}")
    size = f"All prompts together hold {planned['prompt_characters']:,} characters."
    return "\n".join([grid_text(grid), size, *map(printable, planned["notes"])])


def _name(text: str) -> str:
    return printable(excerpt(text, _LONGEST_NAME))
