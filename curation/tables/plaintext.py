"""Tell plain text from a table, in a file whose name does not say which it is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from curation.tables.dialect import Dialect, fit, is_punctuation, sniff, split_records
from curation.tables.header import Layout, Row, find_layout, has_usual_name, header_votes, is_blank
from curation.tables.table import COMPRESSION_SUFFIX, ReadOptions, column_names

PLAIN_TEXT_NOTE = "read as plain text, one record a line (--delimiter or --header overrides)"
COMMENT = "# "
# The share of lines that must have the same number of fields. The rest may be titles, comments or broken records.
_REGULAR_SHARE = 0.8
_CONLL = re.compile(rf"\.(conll\w*|bio|iob2?){COMPRESSION_SUFFIX}$", re.IGNORECASE)


def plain_text_dialect(place: str, lines: list[str]) -> Dialect | None:
    """Return a dialect in which every line is a record and nothing is quoted, or None if the lines are a table.

    Tabs still separate fields, if most lines have the same number of them.
    """
    if not _CONLL.search(place) and _is_table(place, lines):
        return None
    tab_counts = Counter(line.count("\t") for line in lines if line.strip() and not line.startswith(COMMENT))
    regular = any(tabs and count >= _REGULAR_SHARE * tab_counts.total() for tabs, count in tab_counts.items())
    return Dialect("\t" if regular else "", quote="")


def _is_table(place: str, lines: list[str]) -> bool:
    dialect = sniff(place, "".join(lines), None, tabs_expected=False)
    share, width, _ = fit(place, lines, dialect)
    rows = [record.fields for record in islice(split_records(place, lines, dialect), 250)]
    layout = find_layout(rows, ReadOptions())
    header, body = rows[layout.body - 1] if layout.header and layout.names else [], rows[layout.body :]
    if len(header) == width > 1 and share >= 0.5 and has_usual_name(header) and header_votes(header, body) > 0:
        return True
    if share < _REGULAR_SHARE:
        return False
    if dialect.delimiter == "\t":
        return bool(header) and header_votes(header, body) > 0
    return not is_punctuation(lines, dialect.delimiter, 0, share)


def plain_text_layout(rows: Sequence[Row], options: ReadOptions) -> Layout:
    """Plain text has no titles and no header, unless the options say so."""
    start = min(options.skip_rows or 0, len(rows))
    titles = tuple(" ".join(row) for row in rows[:start] if not is_blank(row))
    if options.header and start < len(rows):
        return Layout(tuple(column_names(rows[start])), titles, True, start + 1)
    widths = Counter(len(row) for row in rows[start:] if not is_blank(row) and not row[0].startswith(COMMENT))
    width = max(widths, key=widths.__getitem__, default=1)
    return Layout(tuple(column_names([""] * width)), titles, False, start, (PLAIN_TEXT_NOTE,))
