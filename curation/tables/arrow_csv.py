"""Read regular CSV with Arrow, which is faster than Python's reader but cannot keep or report a broken record."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.tables import limits
from curation.tables.splitting import Dialect
from curation.tables.table import text_frame

_SCAN_BYTES = 256 << 10  # small enough to stay in the processor's cache


def read_regular_csv(data: bytes, offset: int, dialect: Dialect, names: Sequence[str]) -> pd.DataFrame | None:
    """Return the records from `offset` on as text columns with these names, or None if any record is irregular."""
    from pyarrow import csv

    if dialect.padded or dialect.backslash or not dialect.delimiter or not names:
        return None
    has_quotes = bool(dialect.quote) and data.find(dialect.quote.encode(), offset) >= 0
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data).slice(offset)),
            csv.ReadOptions(column_names=names, block_size=limits.CELL_BYTES),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=dialect.quote or False, newlines_in_values=has_quotes
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow accepts a stray quotation mark, and then drops it or joins two records.
    body = np.frombuffer(data, np.uint8)[offset:]
    if has_quotes and (not _quotes_enclose_fields(body, dialect) or _may_join_records(body, table, dialect)):
        return None
    table = _without_blank_rows(table)
    return text_frame(dict(zip(names, table.columns, strict=True)), len(table))


def _quotes_enclose_fields(data: np.ndarray, dialect: Dialect) -> bool:
    """True if the quotation marks come in pairs that open at the start of a field and close at its end."""
    quote = ord(dialect.quote)
    marks = np.concatenate([start + np.flatnonzero(block == quote) for start, block in _blocks(data)])
    opening, closing = marks[::2], marks[1::2]
    before_opening, after_closing = data[opening[opening > 0] - 1], data[closing[closing < len(data) - 1] + 1]
    # A doubled quotation mark inside a field looks like a closing mark and an opening one side by side.
    edges = [quote, ord(dialect.delimiter), ord("\n"), ord("\r")]
    return bool(len(marks) % 2 == 0 and np.isin(before_opening, edges).all() and np.isin(after_closing, edges).all())


def _blocks(data: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    return ((start, data[start : start + _SCAN_BYTES]) for start in range(0, len(data), _SCAN_BYTES))


def _may_join_records(data: np.ndarray, table: pa.Table, dialect: Dialect) -> bool:
    """True if a cell may be whole records between two stray quotation marks, which `split_records` keeps apart.

    This only picks the files for `split_records` to judge. Such a cell has a record's delimiters for each line break.
    Unless they are tabs, one of its lines also begins like an id.
    """
    line_feeds = sum(np.count_nonzero(block == ord("\n")) for _, block in _blocks(data[:-1]))
    has_a_line_for_each_row = line_feeds + 1 == len(table)
    if has_a_line_for_each_row or table.num_columns < 2 or dialect.as_first_version:
        return False
    delimiter = re.escape(dialect.delimiter)
    next_line = r"[\r\n]" if dialect.delimiter == "\t" else rf"[\r\n][^\s{delimiter}]*\d(?:{delimiter}|$)"
    for column in table.columns:
        cells = column.filter(pc.match_substring_regex(column, next_line))
        if_records = pc.multiply(pc.count_substring_regex(cells, r"[\r\n]+"), table.num_columns - 1)
        if pc.any(pc.equal(pc.count_substring(cells, dialect.delimiter), if_records)).as_py():
            return True
    return False


def _without_blank_rows(table: pa.Table) -> pa.Table:
    is_blank = pa.scalar(True)
    for column in table.columns:
        is_blank = pc.and_(is_blank, pc.equal(pc.binary_length(pc.utf8_trim_whitespace(column)), 0))
        if not pc.any(is_blank).as_py():
            return table
    return table.filter(pc.invert(is_blank))
