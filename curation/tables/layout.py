"""Find where the records of a delimited file or a worksheet begin: after any title rows, and under any header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from curation.hints import Hinted
from curation.tables.header import DECISIVE_VOTE, STRONG_VOTE, Row, begins_series_of_ids, header_votes, is_blank
from curation.tables.table import ReadOptions, column_names
from curation.wording import count

COMMENT = "# "
NO_HEADER_NOTE = Hinted(
    "It seems to have no header, so its columns are numbered.", "header", remedy="If it has one, say so."
)
_UNCLEAR_HEADER_NOTE = Hinted("The first row is read as the header.", "no_header", remedy="If it is a record, say so.")
_TITLE_EXCERPT_LENGTH = 40

# These were chosen by judgement, with the development sets in view.
LAYOUT_ROWS = 250
"""How many rows to give `find_layout`, besides those that the options skip."""
_ROWS_SEARCHED = 20
_MAX_TITLE_CELLS = 2
_MIN_FILLED_SHARE = 0.6  # of the cells of the table's first row


@dataclass(frozen=True)
class GridLayout:
    """What stands above the records of a delimited file or a worksheet."""

    names: tuple[str, ...]
    """The names of the columns."""
    titles: tuple[str, ...]
    """The text of each title row."""
    has_header: bool
    body_start: int
    """The position of the first record among the rows, from 0."""
    notes: tuple[str, ...] = ()


def find_layout(rows: Sequence[Row], options: ReadOptions) -> GridLayout:
    """Work out the layout from the first rows, blank ones included. What the options say is not guessed."""
    start = _table_start(rows) if options.skip_rows is None else options.skip_rows
    start = next((position for position in range(start, len(rows)) if not is_blank(rows[position])), len(rows))
    titles = tuple(" ".join(filter(None, map(str.strip, row))) for row in rows[:start] if not is_blank(row))
    notes = [_titles_note(titles)] if titles else []
    if start == len(rows):
        return GridLayout((), titles, True, start, tuple(notes))
    has_header = options.header
    if has_header is None:
        votes = header_votes(rows[start], rows[start + 1 :])
        if not options.as_first_version and begins_series_of_ids(rows[start], rows[start + 1 :]):
            votes -= DECISIVE_VOTE
        has_header = votes >= 0 and not options.beside_headerless
        if votes <= 0 or not has_header:
            notes.append(_UNCLEAR_HEADER_NOTE if has_header else NO_HEADER_NOTE)
    if has_header:
        return GridLayout(tuple(column_names(rows[start])), titles, True, start + 1, tuple(notes))
    numbered = column_names([""] * _most_common_width(rows[start:]))
    return GridLayout(tuple(numbered), titles, False, start, tuple(notes))


def _titles_note(titles: Sequence[str]) -> Hinted:
    skipped = f"{count(len(titles), 'title row')}, beginning with {titles[0][:_TITLE_EXCERPT_LENGTH]!r}"
    return Hinted(
        f"The table is read from below {skipped}.", "skip_rows", remedy="If that is wrong, say how many rows to skip."
    )


def _most_common_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _table_start(rows: Sequence[Row]) -> int:
    """The position of the first row after the title rows. It is 0 if there are none."""
    width = _most_common_width(rows)
    nonblank = [position for position, row in enumerate(rows) if not is_blank(row)][:_ROWS_SEARCHED]
    for previous, position in pairwise(nonblank):
        if not _could_be_title(rows[previous], width):
            break
        row = rows[position]
        if len(row) < width or _filled_cells(row) < _MIN_FILLED_SHARE * width or row[0].startswith(COMMENT):
            continue
        titles = [rows[title] for title in nonblank if title < position]
        follows_blank_row = position > previous + 1
        votes = header_votes(row, rows[position + 1 :])
        if votes < 0:
            # Records without a header can follow titles too, if each title is one field and a blank row comes next.
            if follows_blank_row and width > 1 and all(len(title) == 1 for title in titles):
                return position
            continue
        # The last row has no rows below to differ from, and any cell of it gets a weak vote, so it needs strong ones.
        votes_needed = STRONG_VOTE * len(row) if position == nonblank[-1] else 1
        stands_out = follows_blank_row or _is_title_above(titles[-1], row)
        first_row_is_header = _is_full(titles[0], width) and header_votes(titles[0], rows[position + 1 :]) >= votes
        if votes >= votes_needed and stands_out and not first_row_is_header:
            return position
    return 0


def _is_comment(row: Row) -> bool:
    return row[0].lstrip().startswith(COMMENT)


def _could_be_title(row: Row, width: int) -> bool:
    """True for a comment, or a row with few filled cells. One that begins in the first column may fill half."""
    most_cells = max(_MAX_TITLE_CELLS, width // 2) if row[0].strip() else _MAX_TITLE_CELLS
    return _is_comment(row) or _filled_cells(row) <= most_cells


def _is_title_above(row: Row, header: Row) -> bool:
    """True for a comment, or a row that begins in the first column and fills fewer cells than the header."""
    return _is_comment(row) or (bool(row[0].strip()) and _filled_cells(row) < _filled_cells(header))


def _is_full(row: Row, width: int) -> bool:
    """True if a row has the table's width, and more than the one filled cell of a padded title."""
    return len(row) == width and _filled_cells(row) >= min(width, 2)
