"""Repair a dataset in two steps: `make_plan` chooses the edits, and `recheck` audits their result."""

from pathlib import Path

from curation.audit import DatasetAudit
from curation.repair.decisions import decisions_in_force
from curation.repair.plan import Plan
from curation.repair.planning import make_plan
from curation.repair.rechecking import recheck
from curation.repair.result import OpenFinding, Repair

__all__ = ["OpenFinding", "Plan", "Repair", "make_plan", "recheck", "repaired"]


def repaired(audit: DatasetAudit, decisions_file: Path | None = None) -> Repair:
    """Take both steps, with the schema's decisions and those in the file."""
    return recheck(make_plan(audit, decisions_in_force(audit.dataset, decisions_file)))
