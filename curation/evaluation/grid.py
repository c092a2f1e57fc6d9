"""A table of figures, which both the terminal and an HTML page can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from curation.evaluation.figures import GridCell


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
