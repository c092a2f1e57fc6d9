"""Find where a grid's records begin: past any title rows, and under a header if it has one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from curation.tables.table import ReadOptions, column_names

Row = Sequence[str]
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?%?")
_USUAL = re.compile(
    r"(.*[ _])?(id|idx|index|key|name|text|label|question|answer|input|output|target|source|sentence\d?|claim"
    r"|choices|options|category|title|date|year|value|score|prompt|context|split|type)",
    re.IGNORECASE,
)
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    titles: tuple[str, ...]
    header: bool
    body: int
    """The position of the first record among the rows."""
    notes: tuple[str, ...] = ()


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def has_usual_name(row: Row) -> bool:
    """True if a cell is one of the names that columns commonly have."""
    return any(_USUAL.fullmatch(cell.strip()) and len(cell.split()) < 3 for cell in row)


def find_layout(rows: Sequence[Row], options: ReadOptions) -> Layout:
    """Judge from the first rows of a grid, blank ones included."""
    start = options.skip_rows if options.skip_rows is not None else _first_row(rows)
    start = next((at for at in range(start, len(rows)) if not is_blank(rows[at])), len(rows))
    titles = tuple(" ".join(filter(None, map(str.strip, row))) for row in rows[:start] if not is_blank(row))
    notes = [f"title rows left out: {len(titles)}, from {titles[0][:40]!r} (--skip-rows overrides)"] if titles else []
    if start == len(rows):
        return Layout((), titles, True, start, tuple(notes))
    header = options.header
    if header is None:
        votes = header_votes(rows[start], rows[start + 1 :])
        header = votes >= 0
        if votes == 0:
            notes.append("the first row could be a record, and is read as the header (--no-header overrides)")
        elif not header:
            notes.append("no header; columns are numbered (--header overrides)")
    width = len(rows[start]) if header else _usual_width(rows[start:])
    names = column_names(rows[start] if header else [""] * width)
    return Layout(tuple(names), titles, header, start + header, tuple(notes))


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_row(rows: Sequence[Row]) -> int:
    """Title rows are sparser than the header under them, or cut off from it by a blank line."""
    width = _usual_width(rows)
    present = [at for at, row in enumerate(rows) if not is_blank(row)][:_TITLE_ROWS]
    for before, at in pairwise(present):
        above, row = rows[before], rows[at]
        apart = at > before + 1
        commented = above[0].lstrip().startswith("# ")
        if not commented and _filled(above) > (2 if width < 6 or not above[0].strip() else width // 2):
            break
        votes = header_votes(row, rows[at + 1 :])
        if len(row) < width or _filled(row) < 0.6 * width or row[0].startswith("# "):
            continue
        if votes < 0 and apart and all(len(rows[title]) == 1 < width for title in present if title < at):
            return at
        sparser = _filled(above) < _filled(row) and bool(above[0].strip())
        fits = len(rows[present[0]]) == width and _filled(rows[present[0]]) >= min(width, 2)
        beats = not fits or votes > header_votes(rows[present[0]], rows[at + 1 :])
        if votes > (0 if at < present[-1] else 2 * len(row) - 1) and (apart or sparser or commented) and beats:
            return at
    return 0


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", cell))


def header_votes(first: Row, rest: Sequence[Row]) -> int:
    """Above zero if the row is unlike the ones under it in the way that a header is."""
    body = [row for row in rest[:200] if not is_blank(row)]
    cells = [cell.strip() for cell in first]
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    # 0, 1, 2 from pandas, 1 to 4 over choices, and years are headers that hold numbers.
    counting = len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
    votes = 0
    for position, cell in enumerate(cells):
        column = [value for row in body if position < len(row) and (value := row[position].strip())]
        votes += _vote(cell, column, counting)
    return votes


def _vote(cell: str, column: list[str], counting: bool) -> int:
    if not cell:
        return 0
    if _USUAL.fullmatch(cell) and len(cell) < 30 and column.count(cell) < 2:
        return 3
    if not column:
        return 1
    if sum(bool(_NUMBER.fullmatch(value)) for value in column) >= 0.8 * len(column):
        if not _NUMBER.fullmatch(cell):
            return 2
        if counting and cell.isdecimal() and not any(len(value) == len(cell) and value.isdecimal() for value in column):
            return 1
        return -1
    length = median(map(len, column))
    if length > 25 or sum(value[-1] in ".?!。？" for value in column) > 0.7 * len(column):
        named = len(cell) < min(40, 0.8 * length) and cell[-1] not in ".?!。？" and len(cell.split()) < 4
        return 2 if named else -2
    if cell in column:
        return -2
    if _NUMBER.fullmatch(cell) or len(set(column)) * 3 <= len(column):
        return 1
    shapes = Counter(map(_shape, column))
    if "0" in (usual := shapes.most_common(1)[0][0]) and shapes[usual] >= 0.8 * len(column):
        return -1 if _shape(cell) == usual else 1
    return 0
