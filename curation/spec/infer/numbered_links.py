"""Find judgements that name two other files by bare numbers, in columns whose names say nothing.

Any small number is the key of some row, so this takes more evidence than a code such as "d17" does, and stays a guess.
"""

from collections.abc import Mapping

import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.spec.model import TARGET_ROLES, TableSpec
from curation.spec.split_names import split_named
from curation.tables import Table
from curation.text.cells import whole_numbers

_NO_ID = (names.COUNT, names.SCORE, names.BOOKKEEPING, names.LABEL, names.ANSWER, names.OFFSET, "len(gth)?|rank|size")

# All were chosen by judgement.
_MAX_COLUMNS = 5
_MIN_DISTINCT_IDS = 21
_MIN_SHARE_OF_KNOWN_IDS = 0.95
_MIN_SHARE_OF_DISTINCT_PAIRS = 0.9


def find_numbered_links(table: Table, spec: TableSpec, keys: Mapping[str, pd.Index]) -> dict[str, str]:
    """The file that each of two columns refers to, or nothing. `keys` are those of the files that have texts."""
    if len(spec.columns) > _MAX_COLUMNS:
        return {}
    numbers = (name for name in spec.of_type("integer") if not is_named(name, *_NO_ID))
    numbers = (name for name in numbers if name not in spec.with_role(*TARGET_ROLES))
    links = {name: file for name in numbers if (file := _smallest_file_with(table.frame[name], keys))}
    if len(links) > 2:  # The judgements may have numbers of their own.
        links.pop(spec.key, None)
    files = set(links.values())
    if not len(links) == len(files) == 2 or len(set(map(split_named, files)) - {""}) == 2:
        return {}
    are_pairs_distinct = (~table.frame.duplicated(list(links))).mean() >= _MIN_SHARE_OF_DISTINCT_PAIRS
    return links if are_pairs_distinct else {}


def _smallest_file_with(cells: pd.Series, keys: Mapping[str, pd.Index]) -> str:
    """Where queries and documents both count from 0, the ids of the queries are those of documents too."""
    ids = whole_numbers(cells).dropna().drop_duplicates()
    if len(ids) < _MIN_DISTINCT_IDS:
        return ""
    files = [file for file, known in keys.items() if ids.isin(known).mean() >= _MIN_SHARE_OF_KNOWN_IDS]
    return min(files, key=lambda file: len(keys[file]), default="")
