"""Tables and sentences that the terminal and the HTML report both show. Their wording is in `templates/*.jinja`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined

from curation.evaluation.figures import GridCell, kappa, percent, points, ranged
from curation.printable import printable
from curation.wording import excerpt

_TEMPLATES = Environment(
    loader=PackageLoader("curation.evaluation"),
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: printable(str(value)),  # a line break in a user's name must not start a new sentence
)
_TEMPLATES.globals |= {function.__name__: function for function in (kappa, percent, points, ranged)}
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
        caller(declared[-1])
        return ""

    _TEMPLATES.get_template(template).render(grid=declare, **context)
    return [grid for grid in declared if grid.rows or not grid.headers]


def sentences(template: str, **context: object) -> list[str]:
    """The lines that a template writes. A backslash at the end of a line continues it."""
    lines = _TEMPLATES.get_template(template).render(context).replace("\\\n", "").split("\n")
    return [line.strip() for line in lines if line.strip()]
