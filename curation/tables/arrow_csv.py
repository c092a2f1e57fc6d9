"""Read regular CSV with Arrow, which is faster than Python's reader but cannot keep or report a broken record."""

import re
from collections.abc import Sequence
from itertools import count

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
    if has_quotes and _may_have_stray_quotes(np.frombuffer(data, np.uint8)[offset:], dialect, len(names)):
        return None
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data).slice(offset)),
            csv.ReadOptions(column_names=names, block_size=_block_size(data, offset)),
            csv.ParseOptions(
                delimiter=dialect.delimiter, quote_char=dialect.quote or False, newlines_in_values=has_quotes
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    table = _without_blank_rows(table)
    return text_frame(dict(zip(names, table.columns, strict=True)), len(table))


def _block_size(data: bytes, offset: int) -> int:
    """A size at which no block ends between CR and LF, since Arrow would then drop that LF from a quoted field."""
    return next(
        size
        for size in count(limits.CELL_BYTES)
        if all(data[end - 1 : end + 1] != b"\r\n" for end in range(offset + size, len(data), size))
    )


def _may_have_stray_quotes(data: np.ndarray, dialect: Dialect, width: int) -> bool:
    """Arrow accepts a stray quotation mark, and then drops it or joins records."""
    quote = ord(dialect.quote)
    starts = range(0, len(data), _SCAN_BYTES)
    marks = np.concatenate([start + np.flatnonzero(data[start : start + _SCAN_BYTES] == quote) for start in starts])
    if not _quotes_enclose_fields(data, marks, dialect):
        return True
    return width > 1 and not dialect.as_first_version and _may_be_records(_quoted_fields(data, marks), dialect, width)


def _quotes_enclose_fields(data: np.ndarray, marks: np.ndarray, dialect: Dialect) -> bool:
    """True if the quotation marks come in pairs that open at the start of a field and close at its end."""
    opening, closing = marks[::2], marks[1::2]
    before_opening, after_closing = data[opening[opening > 0] - 1], data[closing[closing < len(data) - 1] + 1]
    # A doubled quotation mark inside a field looks like a closing mark and an opening one side by side.
    edges = [ord(dialect.quote), ord(dialect.delimiter), ord("\n"), ord("\r")]
    return bool(len(marks) % 2 == 0 and np.isin(before_opening, edges).all() and np.isin(after_closing, edges).all())


def _quoted_fields(data: np.ndarray, marks: np.ndarray) -> pa.Array:
    """Each field from its opening quotation mark up to its closing one."""
    doubled = 1 + 2 * np.flatnonzero(marks[1:-1:2] + 1 == marks[2::2])
    edges = np.delete(marks, np.concatenate([doubled, doubled + 1])).astype(np.int64)
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(data)]
    fields_and_gaps = pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers)
    return fields_and_gaps.take(np.arange(0, len(fields_and_gaps), 2))


def _may_be_records(fields: pa.Array, dialect: Dialect, width: int) -> bool:
    """True if a field may be whole records between two stray quotation marks. `split_records` then judges it.

    It has a record's delimiters for each line break. Unless they are tabs, one of its lines also begins like an id.
    """
    delimiter = re.escape(dialect.delimiter)
    next_line = r"[\r\n]" if dialect.delimiter == "\t" else rf"[\r\n][^\s{delimiter}]*\d(?:{delimiter}|$)"
    fields = fields.filter(pc.match_substring_regex(fields, next_line))
    if_records = pc.multiply(pc.count_substring_regex(fields, r"[\r\n]+"), width - 1)
    return bool(pc.any(pc.equal(pc.count_substring(fields, dialect.delimiter), if_records)).as_py())


def _without_blank_rows(table: pa.Table) -> pa.Table:
    is_blank = pa.scalar(True)
    for column in table.columns:
        is_blank = pc.and_(is_blank, pc.equal(pc.binary_length(pc.utf8_trim_whitespace(column)), 0))
        if not pc.any(is_blank).as_py():
            return table
    return table.filter(pc.invert(is_blank))
