"""Find the tables that have fewer rows than a baseline recorded."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from curation.audit.identity import with_identities
from curation.audit.result import DatasetAudit
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, SEVERITIES, Covered, Finding
from curation.grouping import grouped
from curation.hints import Hinted
from curation.tables.filenames import ANY_SHARD, shard_pattern
from curation.tables.table import stem
from curation.wording import count


class TableSize(NamedTuple):
    rows: int
    droppable: int
    """The rows that are flagged as a whole or proposed to be dropped, such as repeats. To drop them mends the table."""


def table_sizes(audit: DatasetAudit) -> dict[str, TableSize]:
    """The size of each table, by its file's name without the suffix. Shards are counted together."""
    droppable: dict[str, set[int]] = {}
    for finding in audit.findings:
        is_drop = finding.proposal and finding.proposal.operation == "drop"
        for file, row, column in zip(finding.cells.files, finding.cells.rows, finding.cells.columns, strict=True):
            if row != ABSENT and (is_drop or column is None):
                droppable.setdefault(file, set()).add(row)
    return {
        name: TableSize(
            sum(sheet.rows for sheet in sheets), sum(len(droppable.get(sheet.file, ())) for sheet in sheets)
        )
        for name, sheets in _sheets_by_table(audit.dataset).items()
    }


def _sheets_by_table(dataset: Dataset) -> dict[str, list[Sheet]]:
    return grouped((stem(shard_pattern(sheet.file)), sheet) for sheet in dataset.sheets)


def with_lost_rows(audit: DatasetAudit, recorded: Mapping[str, TableSize]) -> DatasetAudit:
    """Add a finding for each table that has lost rows, unless the rule that counts rows is left out or turned off."""
    counting = next((entry for entry in audit.rules if entry.rule.counts_rows and not entry.is_off), None)
    if not recorded or counting is None:
        return audit
    name, severity = counting.rule.name, counting.severity or "error"
    lost = [replace(finding, rule=name, severity=severity) for finding in _losses(audit, recorded)]
    if not lost:
        return audit
    findings = [*with_identities(audit.dataset, lost), *audit.findings]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    covered = tuple(Covered(sheet.file) for sheet in audit.dataset.sheets)
    checks = [
        replace(check, status="passed" if severity == "info" else "failed", reason=None, applies=True, covered=covered)
        if check.rule == name and not check.crashed and check.status != "failed"
        else check
        for check in audit.checks
    ]
    return replace(audit, findings=tuple(findings), checks=tuple(checks))


def _losses(audit: DatasetAudit, recorded: Mapping[str, TableSize]) -> Iterator[Finding]:
    sizes, sheets = table_sizes(audit), _sheets_by_table(audit.dataset)
    location = audit.dataset.location
    # Of files that were named one by one, some may simply not have been named.
    sees_all_files = location is None or location.top is not None
    gone = [name for name in recorded if name not in sizes]
    added = [name for name in sizes if name not in recorded]
    # If just one table is gone and one is new, it was renamed.
    if len(gone) == len(added) == 1 and (sees_all_files or len(recorded) == 1):
        recorded = {added[0] if name in gone else name: size for name, size in recorded.items()}
        gone, added = [], []
    for name, before in recorded.items():
        now = sizes.get(name)
        if now is None or (ANY_SHARD in name and not sees_all_files):
            continue
        if before.rows - now.rows > max(before.droppable - now.droppable, 0):
            file = sheets[name][0].file
            table = file if len(sheets[name]) == 1 else name
            message = f"{table} has {count(now.rows, 'row')}, but it had {before.rows:,} in the baseline"
            yield _finding(message, file, before.rows, now.rows)
    # Tables that are new may hold the rows of those that are gone.
    rows_gone, rows_added = sum(recorded[name].rows for name in gone), sum(sizes[name].rows for name in added)
    if sees_all_files and rows_gone > rows_added:
        for name in gone:
            message = f"The table {name} is gone, but it had {count(recorded[name].rows, 'row')} in the baseline"
            yield _finding(message, name, recorded[name].rows, 0)


def _finding(message: str, file: str, recorded: int, found: int) -> Finding:
    return Finding(
        "error",
        message,
        evidence={"baseline": recorded, "found": found},
        advice=Hinted("Restore the rows, or write a new baseline if they were removed on purpose.", "write_baseline"),
        file=file,
        kind=f"lost:{found}",
    )
