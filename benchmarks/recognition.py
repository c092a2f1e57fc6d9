"""How much the reading of a real table depends on the order of its columns, and on their names.

Each public dataset's largest table is read as it is, with its columns in reverse, and under names that mean nothing.
All of this data was in view while the rules were written.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pandas as pd

import curation
from benchmarks.data import data_folder
from curation.dataset import Sheet

Reading = tuple[str, dict[str, str]]
"""The shape's name, and the role of each column that has one."""

_FOLDERS = ("wild/*", "benchmarks/*", "claims/*", "germanpartiesqa")
_MEANINGLESS_NAMES = ["z" + "".join(letters) for letters in product("qwxvkhjp", repeat=2)]
_ROWS_READ = 1500


def _sheets(source: Path | pd.DataFrame) -> list[Sheet]:
    audit = curation.validate(source, models=False, select="empty-table")
    return [sheet for result in audit.datasets for sheet in result.dataset.sheets]


def _reading(frame: pd.DataFrame, names: list[str]) -> Reading:
    """How a table is read if its columns have these names. The roles stand under the table's own names."""
    (sheet,) = _sheets(frame.set_axis(names, axis=1))
    roles = {own: sheet.spec.columns[name].role for own, name in zip(frame, names, strict=True)}
    return sheet.spec.shape.name, {name: role for name, role in roles.items() if role != "meta"}


def _change(before: Reading, after: Reading) -> str:
    if before[0] != after[0]:
        return f"Read as {after[0]}"
    return "Same" if before == after else "Same shape, other roles"


def _report(data: Path) -> Iterator[str]:
    yield "| Data | Shape | Columns in reverse | Meaningless names |\n| --- | --- | --- | --- |"
    for folder in (path for pattern in _FOLDERS for path in sorted(data.glob(pattern)) if path.is_dir()):
        largest = max(_sheets(folder), key=lambda sheet: sheet.rows)
        frame = largest.head.frame.head(_ROWS_READ)
        if len(frame.columns) < 2 or not largest.head.table.header or largest.head.table.block_starts:
            continue
        names = list(frame)
        as_it_is = _reading(frame, names)
        in_reverse = _reading(frame[names[::-1]], names[::-1])
        renamed = _reading(frame, _MEANINGLESS_NAMES[: len(names)])
        yield f"| {folder.name} | {as_it_is[0]} | {_change(as_it_is, in_reverse)} | {_change(as_it_is, renamed)} |"


if __name__ == "__main__":
    print("\n".join(_report(data_folder())))
