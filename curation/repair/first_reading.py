"""Keep decisions and baselines in force that were made while a file was read as other rows.

Both hold hashes of rows and cells. Version 1 read a few layouts differently (see `FirstVersionOptions`), and its
hashes fit only that reading.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

from curation import progress
from curation.audit import Audit, DatasetAudit
from curation.audit.baseline import is_first_format
from curation.dataset.opening import had_other_columns_in_first_version
from curation.repair import repaired

AuditAsFirstVersion = Callable[[], Audit]
"""Audits the same data with the same options, but reads it with `FirstVersionOptions`."""


def as_decided_on(
    audit: Audit, as_first_version: AuditAsFirstVersion, decisions_file: Callable[[DatasetAudit], Path]
) -> Audit:
    """The audit with each dataset in the reading under which more of its decisions apply. Today's wins a tie."""

    def applied(dataset_audit: DatasetAudit) -> int:
        return len(repaired(dataset_audit, decisions_file(dataset_audit)).applied)

    decided = (one for one in audit.datasets if decisions_file(one).is_file())
    return _with_earlier(audit, decided, as_first_version, lambda earlier, today: applied(earlier) > applied(today))


def as_baseline_was_written(audit: Audit, as_first_version: AuditAsFirstVersion, baseline: Path) -> Audit:
    """The audit in the first reading, if the baseline has format 1."""
    return _with_earlier(audit, audit.datasets if is_first_format(baseline) else (), as_first_version, lambda *_: True)


def _with_earlier(
    audit: Audit,
    candidates: Iterable[DatasetAudit],
    as_first_version: AuditAsFirstVersion,
    is_better: Callable[[DatasetAudit, DatasetAudit], bool],
) -> Audit:
    changed = {one.name for one in candidates if any(map(had_other_columns_in_first_version, one.dataset.sheets))}
    earlier = {one.name: one for one in as_first_version().datasets if one.name in changed} if changed else {}
    chosen = []
    for today in audit.datasets:
        uses_earlier = today.name in earlier and is_better(earlier[today.name], today)
        if uses_earlier:
            progress.note(f"{today.name} is read as the first version of curate read it, to fit what was stored then.")
        chosen.append(earlier[today.name] if uses_earlier else today)
    return Audit(tuple(chosen))
