"""Find the files whose first record was taken for a header, by comparing them with files that have none."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from curation.grouping import grouped
from curation.tables import Table
from curation.tables.header import SAMPLE_ROWS, has_common_name

# All were chosen by judgement.
_MIN_FILES_WITHOUT_HEADER = 3
_FILES_LOOKED_AT = 200
_MIN_ROWS_PER_CATEGORY = 10


def files_with_false_header(tables: Sequence[Table]) -> set[Path]:
    """Such a file stands among more files of its width that have no header, and its names fit among their records."""
    guessed = (table for table in tables if _is_header_left_to_guess(table))
    paths: set[Path] = set()
    for alike in grouped(((table.delimiter, len(table.frame.columns)), table) for table in guessed).values():
        with_header, without = ([table for table in alike if table.header is wanted] for wanted in (True, False))
        if with_header and len(without) > len(with_header) and len(without) >= _MIN_FILES_WITHOUT_HEADER:
            # Their first rows are left out, since these may be headers that were missed.
            records = pd.concat([table.frame.iloc[1:SAMPLE_ROWS] for table in without[:_FILES_LOOKED_AT]])
            categories = [_categories(cells) for _, cells in records.items()]
            paths |= {table.path for table in with_header if table.path and _is_record(list(table.frame), categories)}
    return paths


def _is_header_left_to_guess(table: Table) -> bool:
    source = table.source
    if not source or source.format != "delimited":
        return False
    return source.options.header is None and not source.options.as_first_version


def _categories(cells: pd.Series) -> set[str]:
    """The values of a column in which few recur often, such as speakers or labels. Empty for any other column."""
    values = set(cells.dropna().str.strip())
    return values if len(values) * _MIN_ROWS_PER_CATEGORY <= len(cells) else set()


def _is_record(names: list[str], categories: list[set[str]]) -> bool:
    """True if there are columns of categories, and each has its name among them.

    A real header, as the first of several shards may have, fails in some column. The "0, 1, 2" of pandas may not.
    """
    if has_common_name(names) or all(map(str.isdecimal, names)):
        return False
    return any(categories) and all(name in values for name, values in zip(names, categories, strict=True) if values)
