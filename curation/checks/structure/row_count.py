"""A table, or a group in it, has fewer or more rows than documented.

Scores on the file are then not comparable with the published ones. The counts come from the schema: `rows`, and
`size` under `[groups]`.

Example: 413 rows where the paper says 418.
"""

from collections.abc import Iterator

import pandas as pd

from curation.checks import DroppedRows, Need, Result, Use, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import Finding
from curation.spec.model import TableSpec
from curation.text.phrases import count, listing


def _sizes(part: Part) -> pd.DataFrame:
    assert part.spec.groups
    groups = part.table.frame[part.spec.groups.column].str.strip().fillna("")
    return groups.value_counts().rename_axis("group").reset_index(name="rows")


def _wrong_groups(shards: list[Sheet]) -> dict[str, tuple[int, int]]:
    sheet = shards[0]
    groups = sheet.spec.groups
    if not groups or groups.column not in sheet.columns or not (groups.size or groups.members):
        return {}
    found = pd.concat([shard.scan(_sizes) for shard in shards]).groupby("group")["rows"].sum().to_dict()
    sizes = {name: member.size or groups.size for name, member in groups.members.items()}
    sizes = sizes or dict.fromkeys(found, groups.size)
    return {name: (found.get(name, 0), size) for name, size in sizes.items() if size and found.get(name, 0) != size}


def _has_documented_count(spec: TableSpec) -> bool:
    return spec.rows is not None or bool(spec.groups and (spec.groups.size or spec.groups.members))


def _is_caused_by_drops(finding: Finding, dropped: DroppedRows) -> bool:
    documented = dropped.sheet.spec.rows or dropped.sheet.rows
    return bool(0 <= documented - finding.evidence["found"] <= dropped.count)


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
    is_caused_by_drops=_is_caused_by_drops,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for shards in dataset.shards:
        sheet, rows = shards[0], sum(shard.rows for shard in shards)
        documented, wrong = sheet.spec.rows, _wrong_groups(shards)
        if documented is not None and documented != rows:
            message = f"{count(rows, 'row')}, but {documented:,} are documented"
        elif wrong:
            message = f"Another size than documented in {count(len(wrong), 'group')}"
        else:
            continue
        yield Finding(
            "error",
            message,
            evidence={
                "documented": documented,
                "found": rows,
                "groups": {name: {"found": found, "documented": size} for name, (found, size) in wrong.items()},
            },
            detail=listing([f"{name} has {found} of {size}" for name, (found, size) in wrong.items()]),
            file=sheet.file,
            kind=str(rows),
        )
