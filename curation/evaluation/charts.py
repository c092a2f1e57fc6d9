"""Charts as inline SVG. This module chooses axes and styles, and the templates draw. A page includes `charts.css`."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from curation.evaluation.figures import NumberFormat
from curation.evaluation.joining import grouped
from curation.report.page import render

# Okabe and Ito's palette, which stays distinct for colour-blind readers. Marks differ in shape as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1c2430")
GREY, WHITE = "#566070", "#fff"
_MOST_STEPS = 6


@dataclass(frozen=True)
class Dot:
    row: str
    series: str
    value: float
    interval: Sequence[float] | None = None
    hollow: bool = False
    """For figures that were not measured in this run, such as published ones and baselines."""
    family: str = ""
    """Series of one family share a colour and differ in shape."""


@dataclass(frozen=True)
class Curve:
    name: str
    points: Sequence[tuple[float, float]]
    marks: bool = False
    dashed: bool = False
    """Drawn in grey, for a reference such as the diagonal."""


class MarkStyle(NamedTuple):
    colour: str
    fill: str
    shape: int


def _percent_label(value: float) -> str:
    return f"{round(value * 100, 1):g}%"


def dot_chart(
    title: str, dots: Sequence[Dot], fit_axis_to: Sequence[Dot] = (), show: NumberFormat = _percent_label
) -> Markup:
    """Values with their intervals: a band for each row, with a lane for each series.

    The axis runs from 0 to 100%, unless `fit_axis_to` gives dots to fit it to. Then it also marks 0 with a line.
    """
    if not dots:
        return Markup()
    styles = _styles({dot.series: dot.hollow for dot in dots})
    families = grouped((dot.family, dot.series) for dot in dots if dot.family)
    for number, members in enumerate(families.values()):
        colour = COLOURS[number % len(COLOURS)]
        styles |= {series: MarkStyle(colour, colour, shape) for shape, series in enumerate(dict.fromkeys(members))}
    extent = [value for dot in fit_axis_to for value in (dot.value, *(dot.interval or ()))]
    rows, ticks = grouped((dot.row, dot) for dot in dots), _ticks([0, *extent] if extent else [0, 1])
    return _draw("dots", title, styles, rows=rows, ticks=ticks, zero_line=bool(extent), show=show)


def line_chart(title: str, curves: Sequence[Curve], x_label: str, y_label: str, top: float = 1) -> Markup:
    """Shares against shares. The x axis runs from 0 to 1, and the y axis from 0 to at least `top`."""
    styles = _styles({curve.name: curve.dashed for curve in curves})
    axes = {"x_ticks": _ticks([0, 1]), "y_ticks": _ticks([0, top]), "x_label": x_label, "y_label": y_label}
    return _draw("lines", title, styles, curves=curves, show=_percent_label, **axes)


def share_chart(title: str, rows: Mapping[str, Mapping[str, int]]) -> Markup:
    """A bar for each row, divided among its parts in proportion to their counts."""
    styles = _styles({part: False for counts in rows.values() for part in counts})
    used = {part: style for part, style in styles.items() if any(counts.get(part) for counts in rows.values())}
    return _draw("shares", title, used, rows=rows)


def _draw(kind: str, title: str, styles: Mapping[str, MarkStyle], **parts: object) -> Markup:
    frame = {"kind": kind, "title": title, "styles": styles, "wrap": textwrap.wrap}
    return Markup(render(f"chart_{kind}.html", "curation.evaluation", **frame, **parts))


def _styles(is_hollow: Mapping[str, bool]) -> dict[str, MarkStyle]:
    """A style for each series. Hollow ones are grey, and differ only in shape."""
    styles = {}
    for name, hollow in is_hollow.items():
        number = [other for other in is_hollow if is_hollow[other] == hollow].index(name)
        colour = COLOURS[number % len(COLOURS)]
        styles[name] = MarkStyle(GREY, WHITE, number) if hollow else MarkStyle(colour, colour, number)
    return styles


def _ticks(values: Sequence[float]) -> list[float]:
    """Evenly spaced round numbers that enclose the values."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-6):
        low, high = low - 0.05, high + 0.05
    smallest_step = (high - low) / _MOST_STEPS
    unit = 10 ** math.floor(math.log10(smallest_step))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= smallest_step)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return [index * step for index in range(first, last + 1)]
