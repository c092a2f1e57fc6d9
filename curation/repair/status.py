"""The status column beside each translation, so that nothing doubtful passes as clean."""

from itertools import count

from curation.dataset import Sheet
from curation.repair.planning import TRANSLATION_RULES, Repair
from curation.spec.model import Column

MACHINE = "machine:"
STATUSES = {
    "unflagged": "every translation check ran and none flagged it, which is not proof that it is right",
    "unchecked": "no check flagged it, but not all of them could run",
    "suspect": "a check flagged it",
    "missing": "there is no translation",
    "machine-made": "a model translated it anew, and no check flagged that",
    "corrected": "a decision replaced it",
}


def status_names(sheet: Sheet) -> dict[str, str]:
    """For each translation, the name of its status column. A column of the source's own is never taken over."""

    def is_free(name: str) -> bool:
        return name not in sheet.columns or sheet.spec.columns.get(name, Column()).values == tuple(STATUSES)

    translations = [name for name, column in sheet.spec.columns.items() if column.translates]
    candidates = {name: (f"{name}{'_curate' * times}_status" for times in count()) for name in translations}
    return {name: next(filter(is_free, names)) for name, names in candidates.items()}


def status_columns(sheet: Sheet) -> dict[str, Column]:
    return {
        status: Column(values=tuple(STATUSES), description=f"How far {name} can be trusted", required=False)
        for name, status in status_names(sheet).items()
    }


def add_status(repair: Repair) -> None:
    flagged = {
        (spot.file, spot.row, spot.column)
        for issue in repair.issues
        if issue.finding.rule in TRANSLATION_RULES
        for spot in issue.spots
    }
    origins = {(entry.file, entry.row_id, entry.column): entry.origin for entry in repair.ledger}
    ran = {check.rule for check in repair.after.checks if check.status != "skipped"}
    for file, bench in repair.benches.items():
        for column, name in status_names(bench.sheet).items():
            for row in bench.draft.row_ids().tolist() if column in bench.sheet.columns else ():
                origin, earlier = origins.get((file, row, column), ""), bench.draft.value(row, name)
                if not (bench.draft.value(row, column) or "").strip():
                    status = "missing"
                elif origin == "decision":
                    status = "corrected"
                elif (file, row, column) in flagged:
                    status = "suspect"
                elif origin.startswith(MACHINE):
                    status = "machine-made"
                elif earlier in ("suspect", "machine-made", "corrected"):
                    status = earlier
                else:
                    status = "unflagged" if ran.issuperset(TRANSLATION_RULES) else "unchecked"
                repair.write(file, row, name, status, "translation-status", "audit")
