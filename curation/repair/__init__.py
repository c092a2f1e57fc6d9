"""Plan edits from findings and decisions, keep their ledger, and replay it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from curation import progress
from curation.audit import Audit, DatasetAudit
from curation.audit.running import chosen_rules
from curation.repair.decisions import load_rulings
from curation.repair.planning import Repair

__all__ = ["Planned", "Repair", "plan", "plan_all"]


@dataclass(frozen=True)
class Planned:
    repair: Repair
    decisions_file: Path


def plan(audit: DatasetAudit, decisions: Path | None = None, must_exist: bool = True) -> Planned:
    """The repair of an audited dataset, under the schema's decisions and those of the decisions file."""
    rulings = load_rulings(audit.dataset, decisions, must_exist)
    if rulings.path.exists():
        progress.note(f"decisions: {rulings.path}")
    ran: Iterable[str] = [check.rule for check in audit.checks]
    return Planned(Repair(audit, chosen_rules(ran), rulings.decisions), rulings.path)


def plan_all(audit: Audit, decisions: Path | None = None) -> Iterator[Planned]:
    return (plan(own, decisions) for own in audit.datasets)
