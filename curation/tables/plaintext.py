"""Tell plain text from a table, in a file whose name does not say which it is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from curation.hints import Hinted
from curation.tables.dialect import MIN_REGULAR_SHARE, is_punctuation, regularity, sniff_dialect
from curation.tables.header import Row, has_common_name, header_votes, is_blank
from curation.tables.layout import COMMENT, LAYOUT_ROWS, GridLayout, find_layout
from curation.tables.splitting import Dialect, split_records
from curation.tables.table import COMPRESSION_SUFFIX, FirstVersionOptions, ReadOptions, column_names

LONE_CARRIAGE_RETURN = re.compile(r"\r(?![\r\n]|$)")
PLAIN_TEXT_NOTE = Hinted(
    "It is read as plain text, one record a line.",
    "delimiter",
    "header",
    remedy="If it is a table, name its separator or say that it has a header.",
)
"""The note on text that is read with no quoting and no header, even if tabs divide it into columns.

Other modules recognise plain text by this note.
"""
# The share of lines that must have the same number of fields; the rest may be titles, comments or broken records.
# It was chosen by judgement.
_TABLE_SHARE = 0.8
_MIN_SENTENCES = 2
_ENDS_IN_TAG = re.compile(r"\S[ \t](?:O|[BIES]-\S+)\s*$|^\S+[ \t]0\s*$")  # Some files write "0" for "O".
_COMMENT_WITH_VALUE = re.compile(r"# [\w:.-]+ = ")
_TOKEN_AND_FIELDS = re.compile(r"\S+(\t\S*)+\s*")
_CONLL = re.compile(rf"\.(conll\w*|bio|iob2?){COMPRESSION_SUFFIX}$", re.IGNORECASE)


def holds_tagged_tokens(lines: list[str]) -> bool:
    """True if blank lines divide the text, and the first line and nearly all others end in a tag such as "B-PER".

    Comments do not count.
    """
    lines = [line for line in lines if not line.startswith(COMMENT) or _ENDS_IN_TAG.search(line)]
    is_tagged = [bool(_ENDS_IN_TAG.search(line)) for line in lines if line.strip()]
    has_sentences = len(lines) - len(is_tagged) >= _MIN_SENTENCES
    return has_sentences and any(is_tagged[:1]) and sum(is_tagged) >= _TABLE_SHARE * len(is_tagged)


def holds_commented_tokens(lines: list[str]) -> bool:
    """True for single words with further fields after tabs, among blank lines and comments such as "# id = 7"."""
    comments = sum(bool(_COMMENT_WITH_VALUE.match(line)) for line in lines)
    others = [line for line in lines if line.strip() and not line.startswith(COMMENT)]
    tokens = sum(bool(_TOKEN_AND_FIELDS.fullmatch(line)) for line in others)
    has_blank_line = not all(map(str.strip, lines))
    return comments >= _MIN_SENTENCES and has_blank_line and tokens > _TABLE_SHARE * len(others)


def has_header_above_comments(lines: list[str]) -> bool:
    """True if a file of tokens begins with names, and then with the comments on its first sentence."""
    first, second, *_ = [*islice(filter(str.strip, lines), 2), "", ""]
    may_be_names = "\t" in first and not first.startswith((COMMENT, "-DOCSTART-")) and not _ENDS_IN_TAG.search(first)
    return may_be_names and first == lines[0] and second.startswith(COMMENT)


def plain_text_dialect(place: str, lines: list[str], is_conll: bool, as_first_version: bool) -> Dialect | None:
    """Return a dialect in which every line is a record and nothing is quoted, or None if the lines are a table.

    Tabs still separate fields, if most lines have the same number of them.
    """
    options = FirstVersionOptions() if as_first_version else ReadOptions()
    if not (is_conll or _CONLL.search(place)) and _is_table(place, lines, options):
        return None
    tab_counts = Counter(line.count("\t") for line in lines if line.strip() and not line.startswith(COMMENT))
    has_columns = any(tabs and count >= _TABLE_SHARE * tab_counts.total() for tabs, count in tab_counts.items())
    if has_columns:
        return Dialect("\t", quote="")
    text = "".join(lines)
    has_line_feeds = text.count("\n") > len(LONE_CARRIAGE_RETURN.findall(text))
    return Dialect("", quote="", needs_line_feed=has_line_feeds and not as_first_version)


def _is_table(place: str, lines: list[str], options: ReadOptions) -> bool:
    dialect = sniff_dialect(place, "".join(lines), None, tabs_expected=False)
    fit = regularity(place, lines, dialect)
    rows = [record.fields for record in islice(split_records(place, lines, dialect), LAYOUT_ROWS)]
    header = _clear_header(rows, options)
    if len(header) == fit.width > 1 and fit.share >= MIN_REGULAR_SHARE and has_common_name(header):
        return True
    if fit.share < _TABLE_SHARE:
        return False
    if dialect.delimiter == "\t":
        return bool(header)
    return not is_punctuation(lines, dialect.delimiter)


def _clear_header(rows: Sequence[Row], options: ReadOptions) -> Row:
    """The header of these rows, or an empty row if they have none or it could as well be a record."""
    layout = find_layout(rows, options)
    if not layout.has_header or not layout.names:
        return []
    header = rows[layout.body_start - 1]
    return header if header_votes(header, rows[layout.body_start :]) > 0 else []


def plain_text_layout(rows: Sequence[Row], options: ReadOptions) -> GridLayout:
    """Return a layout with no titles and no header, unless the options ask for them."""
    start = min(options.skip_rows or 0, len(rows))
    titles = tuple(" ".join(row) for row in rows[:start] if not is_blank(row))
    if options.header and start < len(rows):
        return GridLayout(tuple(column_names(rows[start])), titles, True, start + 1)
    widths = Counter(len(row) for row in rows[start:] if not is_blank(row) and not row[0].startswith(COMMENT))
    width = max(widths, key=lambda width: widths[width], default=1)
    return GridLayout(tuple(column_names([""] * width)), titles, False, start, (PLAIN_TEXT_NOTE,))
