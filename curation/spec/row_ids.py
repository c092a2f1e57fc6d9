"""The column of row ids that a release adds to a table without a key: its name, its values and its declaration.

It is not the table's key. It says which row of the source a row is, and nothing about the item, so it neither tells
two rows apart nor pairs the rows of two files.
"""

import re
from collections.abc import Iterable
from itertools import count

from curation.spec.model import Column
from curation.tables import Table, header_key, texts

ROW_ID_COLUMN = Column(
    holds="row_id",
    required=False,
    description="The row's stable id: its file and its number in the source, or a hash if the row was added",
)
ROW_ID_NAME = "curate_row_id"
_ADDED = "added-"


def free_row_id_name(taken: Iterable[str]) -> str:
    """Return `curate_row_id`, with a number at its end if that name is taken in any case or spacing."""
    taken_keys = set(map(header_key, taken))
    names = (f"{ROW_ID_NAME}_{number}" if number > 1 else ROW_ID_NAME for number in count(1))
    return next(name for name in names if header_key(name) not in taken_keys)


def is_row_id_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{ROW_ID_NAME}(_\d+)?", name))


def raw_row_id(file: str, row: int) -> str:
    return f"{file}:{row}"


def added_row_id(file: str, mark: str) -> str:
    """The id of a row that the source lacks. It ends in no bare number, and so is never that of a raw row."""
    return f"{file}:{_ADDED}{mark}"


def numbers_in_source(table: Table) -> list[str]:
    """Each row's number, or in a table of a release the number that it had in the source. An added row has its mark."""
    numbers = list(map(str, table.frame.index))
    if not (columns := row_id_columns(table)):
        return numbers
    ids = texts(table.frame[columns[-1]])
    return [row_id.rpartition(":")[2] if row_id else number for row_id, number in zip(ids, numbers, strict=True)]


def row_id_columns(table: Table) -> list[str]:
    """The columns that have the name and the values of row ids, as in a file that was copied out of a release."""
    named = filter(is_row_id_name, table.frame)
    return [name for name in named if table.frame[name].dropna().str.fullmatch(rf".+:(\d+|{_ADDED}.+)").all()]
