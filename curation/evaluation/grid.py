"""Tables and sentences that the terminal and the HTML report both show. Their wording is in `templates/*.jinja`."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.console import Console
from rich.table import Table

from curation.evaluation.figures import GridCell, kappa, metric, percent, points, ranged
from curation.printable import printable
from curation.text.normalise import excerpt

# In characters, chosen by judgement. Tables are never narrowed to fit, since that would cut figures off.
_PROSE_WIDTH = 100
_LONGEST_NAME = 60
_UNLIMITED_WIDTH = 100_000

_TEMPLATES = Environment(loader=PackageLoader("curation.evaluation"), undefined=StrictUndefined, trim_blocks=True)
_TEMPLATES.globals |= {function.__name__: function for function in (kappa, metric, percent, points, ranged)}
_TEMPLATES.filters |= {"number": "{:,}".format, "excerpt": excerpt}


@dataclass(frozen=True)
class Grid:
    """A table of formatted figures. The first header stands over the names of the rows."""

    title: str
    headers: Sequence[str]
    note: str = ""
    main: bool = False
    """True for a main result, which is shown in full. Other grids may be shortened, folded or left out."""
    rows: list[tuple[str, list[GridCell]]] = field(default_factory=list)

    def add_row(self, name: str, *cells: GridCell | str) -> None:
        self.rows.append((name, []))
        for cell in cells:
            self.add_cell(cell)

    def add_cell(self, cell: GridCell | str) -> None:
        """Add a cell to the last row."""
        self.rows[-1][1].append(GridCell(cell) if isinstance(cell, str) else cell)


def grids(template: str, **context: object) -> list[Grid]:
    """The grids that a template declares, each in a block `{% call(table) grid(title, headers) %}` that adds its rows.

    A grid that gets no rows is left out, unless it has no headers either and so is only a note.
    """
    declared = []

    def declare(title: str, headers: list[str], caller: Callable, note: str = "", main: bool = False) -> str:
        declared.append(Grid(title, headers, note, main))
        return caller(declared[-1])

    _TEMPLATES.get_template(template).render(grid=declare, **context)
    return [grid for grid in declared if grid.rows or not grid.headers]


def sentences(template: str, **context: object) -> list[str]:
    """The lines that a template writes. A backslash at the end of a line continues it."""
    lines = _TEMPLATES.get_template(template).render(context).replace("\\\n", "").split("\n")
    return [line.strip() for line in lines if line.strip()]


def wrapped(text: str, first_indent: str = "  ") -> str:
    """A paragraph for the terminal. Control characters are escaped, since names come from users' files."""
    indent = " " * len(first_indent)
    return textwrap.fill(printable(text), _PROSE_WIDTH, initial_indent=first_indent, subsequent_indent=indent)


def grid_text(grid: Grid) -> str:
    """A grid as aligned text, the same in a terminal and in a file. Only a main grid shows its intervals."""
    rows = [
        [printable(excerpt(name, _LONGEST_NAME)), *(str(cell) if grid.main else cell.text for cell in cells)]
        for name, cells in grid.rows
    ]
    table = Table(box=None, padding=(0, 0, 0, 2))
    for position, header in enumerate(grid.headers):
        header = printable(excerpt(header, _LONGEST_NAME))
        if all(len(row[position]) < len(header) for row in rows):
            header = header.replace(" ", "\n", 1)  # a long header over short figures takes two lines
        table.add_column(header, justify="right" if position else "left", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    output = io.StringIO()
    console = Console(file=output, width=_UNLIMITED_WIDTH, force_terminal=False, markup=False, emoji=False)
    console.print(table)
    lines = [printable(grid.title), *output.getvalue().splitlines(), wrapped(grid.note)]
    return "\n".join(line.rstrip() for line in lines if line.strip())
