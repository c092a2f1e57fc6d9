"""A table, or a group of its rows, has fewer or more rows than documented.

Scores on the file are then not comparable with the published ones. The documented numbers come from the schema:
`rows` for the table, and `size` under `[groups]`. The shards of one table are counted together.

Example: 413 rows where the paper says 418.

Fix: none here. `missing-row` and `duplicate-row` may find the rows that make the difference.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd

from curation.checks import Covered, DroppedRows, Finding, Need, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
from curation.spec.model import TableSpec
from curation.wording import count, listing


class _GroupSize(NamedTuple):
    group: str
    actual: int
    documented: int


def _has_group_sizes(spec: TableSpec) -> bool:
    return bool(spec.groups and (spec.groups.size or spec.groups.members))


def _has_documented_count(spec: TableSpec) -> bool:
    return spec.rows is not None or _has_group_sizes(spec)


def _is_caused_by_drops(finding: Finding, dropped: DroppedRows) -> bool:
    """True if the table is short by no more rows than were dropped, or long by no more than were added."""
    documented = dropped.sheet.spec.rows or dropped.sheet.rows
    return bool(-dropped.added <= documented - finding.evidence["found"] <= dropped.count)


_DOCUMENTED_COUNT = Need(
    "no row count is documented", lambda dataset, _: any(_has_documented_count(sheet.spec) for sheet in dataset.sheets)
)


@rule(
    "row-count",
    "group",
    category="structure",
    needs=(_DOCUMENTED_COUNT,),
    needs_rows=False,
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rank=5,
    counts_rows=True,
    is_caused_by_drops=_is_caused_by_drops,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for shards in dataset.shards:
        sheet, rows = shards[0], sum(shard.rows for shard in shards)
        group_column = _column_of_sized_groups(sheet)
        if sheet.spec.rows is None and group_column is None:
            continue
        for shard in shards:
            yield Covered(shard.file, [] if group_column is None else [group_column])
        wrong_groups = [] if group_column is None else _groups_of_wrong_size(shards, group_column)
        if wrong_groups or sheet.spec.rows not in (None, rows):
            yield _finding(sheet, rows, wrong_groups)


def _column_of_sized_groups(sheet: Sheet) -> str | None:
    """The column that names each row's group, if the table has it and the schema gives sizes."""
    groups = sheet.spec.groups
    return groups.column if groups and _has_group_sizes(sheet.spec) and groups.column in sheet.columns else None


def _groups_of_wrong_size(shards: list[Sheet], column: str) -> list[_GroupSize]:
    groups = shards[0].spec.groups
    assert groups
    sizes_by_shard = [shard.scan(partial(_group_sizes, column)) for shard in shards if column in shard.columns]
    actual = pd.concat(sizes_by_shard).groupby("group")["rows"].sum().to_dict()
    if groups.members:
        documented = {name: member.size or groups.size for name, member in groups.members.items()}
    else:
        documented = dict.fromkeys(actual, groups.size)
    sizes = [_GroupSize(name, actual.get(name, 0), size) for name, size in documented.items() if size]
    return [size for size in sizes if size.actual != size.documented]


def _group_sizes(column: str, part: Part) -> pd.DataFrame:
    """Each `group` with its number of `rows`, malformed ones included."""
    groups = part.table.frame[column].str.strip().fillna("")
    return groups.value_counts().rename_axis("group").reset_index(name="rows")


def _finding(sheet: Sheet, rows: int, wrong_groups: list[_GroupSize]) -> Finding:
    documented = sheet.spec.rows
    if documented in (None, rows):
        message = f"The number of rows is not as documented in {count(len(wrong_groups), 'group')}"
    else:
        message = f"The table has {count(rows, 'row')}, but its documentation says {documented:,}"
    details = [f"{size.group} has {count(size.actual, 'row')} instead of {size.documented:,}" for size in wrong_groups]
    return Finding(
        "error",
        message,
        evidence={
            "documented": documented,
            "found": rows,
            "groups": {size.group: {"found": size.actual, "documented": size.documented} for size in wrong_groups},
        },
        detail=f"{listing(details)}." if details else "",
        file=sheet.file,
        kind=str(rows),
    )
