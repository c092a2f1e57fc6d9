"""The status column beside each translation, so that no suspect translation passes for a sound one."""

from dataclasses import replace
from itertools import count

from curation.checks import translation_rules
from curation.dataset import Sheet
from curation.repair.decisions import EDIT
from curation.repair.editor import Cause, Editor
from curation.repair.result import Repair
from curation.spec.model import Column

MACHINE = "machine:"
"""The origin of a machine translation is this, followed by the model's name."""
STATUSES = {
    "unflagged": "every translation check ran and none flagged it, which is not proof that it is right",
    "unchecked": "no check flagged it, but not all of them could run",
    "suspect": "a check flagged it",
    "missing": "there is no translation",
    "machine-made": "a model translated it anew, and no check flagged that",
    "corrected": "a decision replaced it",
}
# When a release is itself the source of another, these statuses carry over.
_LASTING = ("suspect", "machine-made", "corrected")
_CAUSE = Cause("translation-status", "audit")


def status_names(sheet: Sheet) -> dict[str, str]:
    """For each translation, the name of its status column. A column that the source already has is not overwritten."""

    def is_free(name: str) -> bool:
        return name not in sheet.columns or sheet.spec.columns.get(name, Column()).values == tuple(STATUSES)

    def status_name(column: str) -> str:
        return next(filter(is_free, (f"{column}{'_curate' * times}_status" for times in count())))

    return {name: status_name(name) for name, column in sheet.spec.columns.items() if column.translates}


def status_columns(sheet: Sheet) -> dict[str, Column]:
    return {
        status: Column(values=tuple(STATUSES), description=f"How far {name} can be trusted", required=False)
        for name, status in status_names(sheet).items()
    }


def with_statuses(repair: Repair) -> Repair:
    """Return the repair with a ledger entry for the status of each translation."""
    rules, editor = translation_rules(), Editor(repair.plan)
    flagged = repair.suspect_translations
    origins = {(entry.file, entry.row_id, entry.column): entry.origin for entry in repair.ledger}
    for file, table in repair.tables.items():
        for column, status_column in status_names(table.sheet).items():
            if column not in table.sheet.columns:
                continue
            was_checked = rules <= {check.rule for check in repair.after.checks if check.covers(file, column)}
            source_column = table.sheet.spec.columns[column].translates
            for row in table.ids.tolist():
                place, earlier = (file, row, column), table.draft.value(row, status_column)
                status = _status(table.draft.value(row, column), origins.get(place, ""), place in flagged, earlier)
                # The rules pass over a translation that has no source to be compared with.
                was_compared = was_checked and (table.draft.value(row, source_column) or "").strip()
                status = status or ("unflagged" if was_compared else "unchecked")
                editor.set_cell(file, row, status_column, status, _CAUSE)
    return replace(repair, plan=editor.plan())


def _status(text: str | None, origin: str, is_flagged: bool, earlier: str | None) -> str | None:
    """The status of a translation, or None if there is nothing to say about it."""
    if not (text or "").strip():
        return "missing"
    if origin in ("decision", EDIT):
        return "corrected"
    if is_flagged:
        return "suspect"
    if origin.startswith(MACHINE):
        return "machine-made"
    return earlier if earlier in _LASTING else None
