"""Repair a dataset in two steps: `make_plan` chooses the edits, and `recheck` audits their result."""

from pathlib import Path

from curation.audit import DatasetAudit
from curation.repair.decisions import decisions_in_force
from curation.repair.edited_table import with_binary_rows_hashed
from curation.repair.plan import Plan
from curation.repair.planning import make_plan, with_accepted_fixes
from curation.repair.rechecking import recheck
from curation.repair.result import OpenFinding, Repair

__all__ = [
    "OpenFinding",
    "Plan",
    "Repair",
    "checked_plan",
    "make_plan",
    "recheck",
    "repaired",
    "with_binary_rows_hashed",
]
# Each further plan costs an audit. Two cover a fix that uncovers a repeat, whose drop uncovers one more finding.
_MOST_FURTHER_PLANS = 2


def repaired(audit: DatasetAudit, decisions_file: Path | None = None, earlier: Repair | None = None) -> Repair:
    """Read what planning needs, and take both steps, with the schema's decisions and those in the file.

    `earlier` is a repair of the same data under other decisions. If its edits are the same, its audit is used again.
    """
    plan = make_plan(with_binary_rows_hashed(audit), decisions_in_force(audit.dataset, decisions_file))
    return checked_plan(plan, earlier)


def checked_plan(plan: Plan, earlier: Repair | None = None) -> Repair:
    """Recheck a plan, and add the accepted fixes of the findings that its edits uncover.

    A decision may accept the fix of a finding that only an edit uncovers: mending an accent makes two rows the same,
    and a decision drops one of them. Planning runs no rule and cannot know that fix, so it goes into a further plan.
    That plan gets its own recheck, since a release must not hold an edit whose result was never audited.
    """
    repair = recheck(plan, earlier)
    for _ in range(_MOST_FURTHER_PLANS if plan.ledger else 0):
        plan = with_accepted_fixes(plan, repair.after.findings)
        if len(plan.ledger) == len(repair.ledger):
            break
        repair = recheck(plan, earlier)
    return repair
