"""Keep decisions, review sheets and baselines in force that were made while a file was read as other rows.

They hold hashes of rows and cells. Version 1 read a few layouts differently (see `FirstVersionOptions`), and its
hashes fit only that reading.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

from curation import progress
from curation.audit import Audit, DatasetAudit
from curation.audit.baseline import is_first_format, with_baseline
from curation.dataset.opening import was_read_otherwise_in_first_version
from curation.repair import Repair, repaired

AuditAsFirstVersion = Callable[[], Audit]
"""Audits the same data with the same options, but reads it with `FirstVersionOptions`."""


def as_decided_on(
    audit: Audit,
    as_first_version: AuditAsFirstVersion,
    decisions_file: Callable[[DatasetAudit], Path],
    count_open_lines: Callable[[Repair], int] | None = None,
) -> Audit:
    """The audit with each dataset in the reading under which more of its decisions apply. Today's wins a tie.

    `count_open_lines` counts those lines of a review sheet, which is about to be imported, that are open in a repair.
    """

    def fitting_decisions(dataset_audit: DatasetAudit) -> int:
        path = decisions_file(dataset_audit)
        repair = repaired(dataset_audit, path if path.is_file() else None)
        return len(repair.applied) + (count_open_lines(repair) if count_open_lines else 0)

    def has_unused_decisions(dataset_audit: DatasetAudit) -> bool:
        repair = repaired(dataset_audit, decisions_file(dataset_audit))
        return len(repair.applied) < len(repair.plan.decisions)

    decided = [one for one in audit.datasets if count_open_lines or decisions_file(one).is_file()]
    # The other reading can take very long, and cannot win if all decisions apply.
    candidates = (
        one for one in decided if _was_read_otherwise(one) and (count_open_lines or has_unused_decisions(one))
    )
    return _with_earlier(audit, candidates, as_first_version, fitting_decisions)


def as_baseline_was_written(audit: Audit, as_first_version: AuditAsFirstVersion, baseline: Path) -> Audit:
    """The audit with each dataset in the reading of which a baseline of format 1 knows more findings."""

    def known(dataset_audit: DatasetAudit) -> int:
        marked, _ = with_baseline(Audit((dataset_audit,)), baseline)
        return sum(finding.known for finding in marked.findings)

    candidates = filter(_was_read_otherwise, audit.datasets if is_first_format(baseline) else ())
    return _with_earlier(audit, candidates, as_first_version, known)


def _was_read_otherwise(dataset_audit: DatasetAudit) -> bool:
    return any(map(was_read_otherwise_in_first_version, dataset_audit.dataset.sheets))


def _with_earlier(
    audit: Audit,
    candidates: Iterable[DatasetAudit],
    as_first_version: AuditAsFirstVersion,
    fit: Callable[[DatasetAudit], int],
) -> Audit:
    """Take the first version's reading of each candidate for which `fit` is then higher."""
    changed = {one.name for one in candidates}
    earlier = {one.name: one for one in as_first_version().datasets if one.name in changed} if changed else {}
    chosen = []
    for today in audit.datasets:
        uses_earlier = today.name in earlier and fit(earlier[today.name]) > fit(today)
        if uses_earlier:
            progress.note(f"{today.name} is read as the first version of curate read it, to fit what was stored then.")
        chosen.append(earlier[today.name] if uses_earlier else today)
    return Audit(tuple(chosen))
