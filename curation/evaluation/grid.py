"""Tables of figures, which both the terminal and an HTML page can show. An undefined figure, None, is a dash."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

NamedRows = Iterable[tuple[str, Mapping[str, Any]]]
NO_VALUE = "–"
NumberFormat = Callable[[float], str]
two_decimals: NumberFormat = "{:z.2f}".format


class GridCell(NamedTuple):
    text: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".rstrip()


def percent(value: float | None, digits: int = 1) -> str:
    """0.622 as "62.2"."""
    return NO_VALUE if value is None else f"{value * 100:.{digits}f}"


def signed_points(value: float | None, digits: int = 1) -> str:
    """A difference in percentage points: 0.068 as "+6.8". One that rounds to 0 has no sign."""
    if value is None:
        return NO_VALUE
    difference = round(value * 100, digits)
    return f"{difference:+.{digits}f}" if difference else percent(0, digits)


def figure(value: float | None, interval: Sequence[float] | None, show: NumberFormat, unit: str = "") -> GridCell:
    """A figure with its interval: "62.2 [57.8, 66.5]"."""
    if value is None:
        return GridCell(NO_VALUE)
    return GridCell(show(value) + unit, f"[{show(interval[0])}, {show(interval[1])}]" if interval else "")


def with_interval(
    entry: Mapping[str, Any] | None, field: str, show: NumberFormat, interval: str = "interval"
) -> GridCell:
    """The `figure` that stands under `field` in a part of a result."""
    return figure(entry[field], entry[interval], show) if entry else GridCell(NO_VALUE)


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
        self.rows.append((name, [GridCell(cell) if isinstance(cell, str) else cell for cell in cells]))

    def filled(self, rows: NamedRows, columns: Mapping[str, str], show: Callable[[Any], GridCell | str]) -> Self:
        """Add `columns`, which are headers by key, and rows that each hold a value under every one of those keys."""
        grid = replace(self, headers=[*self.headers, *columns.values()], rows=[])
        for name, values in rows:
            grid.add_row(name, *(show(values[key]) for key in columns))
        return grid

    def with_counts(self, rows: NamedRows, keys: Iterable[str]) -> Self:
        return self.filled(rows, {key: key.capitalize() for key in keys}, "{:,}".format)
