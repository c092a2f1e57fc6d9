"""Find the files whose first record was taken for a header, by comparing them with files that have none."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from curation.grouping import grouped
from curation.tables import Table
from curation.tables.header import SAMPLE_ROWS, has_common_name

# Both were chosen by judgement.
_MIN_FILES_WITHOUT_HEADER = 3
_FILES_LOOKED_AT = 200


def files_with_false_header(tables: Sequence[Table]) -> set[Path]:
    """Such a file stands among more files of its width that have no header, and its names are values of theirs.

    A real header, as the first of several shards may have, has names that no column holds.
    """
    guessed = (table for table in tables if _is_header_left_to_guess(table))
    paths: set[Path] = set()
    for alike in grouped(((table.delimiter, len(table.frame.columns)), table) for table in guessed).values():
        with_header, without = ([table for table in alike if table.header is wanted] for wanted in (True, False))
        if with_header and len(without) > len(with_header) and len(without) >= _MIN_FILES_WITHOUT_HEADER:
            # Their first rows are left out, since these may be headers that were missed.
            records = pd.concat([table.frame.iloc[1:SAMPLE_ROWS] for table in without[:_FILES_LOOKED_AT]])
            values = [set(cells.dropna().str.strip()) for _, cells in records.items()]
            paths |= {table.path for table in with_header if table.path and _is_record(list(table.frame), values)}
    return paths


def _is_header_left_to_guess(table: Table) -> bool:
    source = table.source
    if not source or source.format != "delimited":
        return False
    return source.options.header is None and not source.options.as_first_version


def _is_record(names: list[str], values: list[set[str]]) -> bool:
    """True if a name is a value of its column. Names such as "label" are none, nor are the "0, 1, 2" of pandas."""
    if has_common_name(names) or all(map(str.isdecimal, names)):
        return False
    return any(name in column for name, column in zip(names, values, strict=True))
