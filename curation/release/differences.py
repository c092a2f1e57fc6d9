"""Find the rows, columns and cells in which two versions of a dataset differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import pandas as pd

from curation.dataset.pairing import pair_rows
from curation.errors import CurateError
from curation.findings import ABSENT
from curation.hints import Hinted
from curation.spec.matching import row_keys
from curation.spec.model import TableSpec
from curation.tables import Table, texts
from curation.tables.json_layouts import value_at
from curation.tables.preview import records_as_read
from curation.tables.values import json_line, to_json
from curation.text.choices import printed_choices


class ComparedTable(NamedTuple):
    table: Table
    spec: TableSpec
    """Says by which key or item its rows are paired, and which columns are row ids, and so no data."""
    row_id_column: str | None = None
    """For a table of a release, the column of ids that this release added."""
    raw_digest: str = ""
    """A hash of the raw file and of how it was read. Row ids name the same rows only where this is the same."""


@dataclass(frozen=True)
class CellDifference:
    row: int
    """The row's number in the new table."""
    key: str
    """The row's key, or a text such as "row 3" if it has none."""
    column: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class TableDifference:
    """Rows are named as in `CellDifference.key`."""

    table: str
    added_rows: list[str]
    removed_rows: list[str]
    added_columns: list[str]
    removed_columns: list[str]
    changed_cells: list[CellDifference]

    @property
    def changes_or_removes(self) -> bool:
        return bool(self.changed_cells or self.removed_rows or self.removed_columns)

    @property
    def adds(self) -> bool:
        return bool(self.added_rows or self.added_columns)

    @property
    def is_empty(self) -> bool:
        return not (self.changes_or_removes or self.adds)


def differences(
    old: Sequence[ComparedTable], new: Sequence[ComparedTable], key: str | None = None
) -> list[TableDifference]:
    """Compare the tables of the same name. If each side has only one, their names do not matter.

    A table that only one side has is compared with an empty one. `key` overrides the column that pairs the rows.
    """
    if len(old) == len(new) == 1:
        return [_table_difference(old[0], new[0], key)]
    old_by_name = {compared.table.name: compared for compared in old}
    new_by_name = {compared.table.name: compared for compared in new}
    return [
        _table_difference(
            old_by_name.get(name) or _without_rows(new_by_name[name]),
            new_by_name.get(name) or _without_rows(old_by_name[name]),
            key,
        )
        for name in old_by_name | new_by_name
    ]


def _without_rows(compared: ComparedTable) -> ComparedTable:
    return ComparedTable(compared.table.rows(0, 0), compared.spec)


def _table_difference(old: ComparedTable, new: ComparedTable, key: str | None) -> TableDifference:
    old_frame, new_frame = old.table.frame, new.table.frame
    if key and not (key in old_frame and key in new_frame):
        problem = f"{new.table.file} does not have the column {key!r} on both sides."
        raise CurateError(Hinted(f"{problem} Pair the rows by a column that both have.", "key"))
    spec = TableSpec(key=key) if key else new.spec
    old_names, new_names = _row_names(old_frame, spec), _row_names(new_frame, spec)
    old_row_of = _paired_rows(old, new, spec)
    old_table, new_table = _without_row_ids(old), _without_row_ids(new)
    is_added = old_row_of == ABSENT
    pairs = old_row_of[~is_added]
    changed_cells = _changed_cells(old_table, new_table, pairs, new_names)
    return TableDifference(
        table=new.table.name,
        added_rows=texts(new_names[is_added]),
        removed_rows=texts(old_names.loc[old_frame.index.difference(pairs)]),
        added_columns=[column for column in new_table.frame if column not in old_table.frame],
        removed_columns=[column for column in old_table.frame if column not in new_table.frame],
        changed_cells=sorted(changed_cells, key=lambda cell: cell.row),
    )


def _paired_rows(old: ComparedTable, new: ComparedTable, spec: TableSpec) -> pd.Series:
    """Pair by the key; else by the row ids, if both tables were released from one raw file; else by the content."""
    old_frame, new_frame = old.table.frame, new.table.frame
    if spec.key in old_frame and spec.key in new_frame:
        return pair_rows(old_frame, new_frame, spec)[0]
    has_same_raw_rows = bool(new.raw_digest) and old.raw_digest == new.raw_digest
    if has_same_raw_rows and new.row_id_column and old.row_id_column == new.row_id_column:
        return pair_rows(old_frame, new_frame, TableSpec(key=new.row_id_column))[0]
    return pair_rows(_without_row_ids(old).frame, _without_row_ids(new).frame, spec)[0]


def _without_row_ids(compared: ComparedTable) -> Table:
    frame = compared.table.frame.drop(columns=compared.spec.holding("row_id"), errors="ignore")
    return replace(compared.table, frame=frame)


def _row_names(frame: pd.DataFrame, spec: TableSpec) -> pd.Series:
    numbers = "row " + frame.index.to_series().astype("string")
    keys = row_keys(frame, spec)
    return numbers if keys is None else keys.fillna(numbers)


def _changed_cells(old: Table, new: Table, pairs: pd.Series, row_names: pd.Series) -> Iterator[CellDifference]:
    """`pairs` maps each row of the new table to its row in the old. Types count only if both formats have them."""

    def side_by_side(old_cells: pd.Series, new_cells: pd.Series) -> tuple[pd.Series, pd.Series]:
        return old_cells.loc[pairs].set_axis(pairs.index), new_cells.loc[pairs.index]

    columns = [column for column in new.frame if column in old.frame]
    both_typed = old.typed and new.typed
    typed_columns = [
        name for name in columns if both_typed and (_has_non_strings(old, name) or _has_non_strings(new, name))
    ]
    old_json, new_json = _cells_as_json(old, typed_columns), _cells_as_json(new, typed_columns)
    for column in columns:
        before, after = side_by_side(old.frame[column], new.frame[column])
        text_differs = before.fillna("") != after.fillna("")
        rows = pairs.index[text_differs]
        for row, old_text, new_text in zip(rows, texts(before[text_differs]), texts(after[text_differs]), strict=True):
            if both_typed or not _are_same_choices(old_text, new_text):
                yield CellDifference(int(row), row_names[row], column, old_text, new_text)
        if column in typed_columns:
            before, after = side_by_side(old_json[column], new_json[column])
            for row in pairs.index[~text_differs & (before != after)]:
                yield CellDifference(int(row), row_names[row], column, before[row], after[row])


def _has_non_strings(table: Table, column: str) -> bool:
    return column in table.native or table.frame[column].hasnans


def _cells_as_json(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """These columns with each cell as JSON, which tells "3" from 3, "" from null, and numbers apart by every digit."""
    if not columns:
        return pd.DataFrame()
    paths = [table.field_path(column) for column in columns]
    records = islice(records_as_read(table), len(table.frame))
    cells = [[json_line(value_at(record, path)) for path in paths] for record in records]
    return pd.DataFrame(cells, table.frame.index, columns, dtype=object)


def _are_same_choices(old: str | None, new: str | None) -> bool:
    """True if one is a list and the other prints that list as text, as with a release and its source in CSV."""
    choices = printed_choices(old or "")
    return choices is not None and choices == printed_choices(new or "") and to_json(choices) in (old, new)
