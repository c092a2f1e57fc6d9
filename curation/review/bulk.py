"""Make one decision for all the open cells of a rule, or of one finding."""

from collections.abc import Sequence

from curation.checks import reference_rules
from curation.errors import CurateError
from curation.hints import Hinted
from curation.repair.cells import subject_of
from curation.repair.result import MOST_DROPPED
from curation.review.records import ReviewRecord
from curation.spec.model import Decision
from curation.wording import count


def is_named(record: ReviewRecord, name: str) -> bool:
    """True if `name` is the record's rule, or its finding's fingerprint."""
    return name in (record.cell.finding.rule, record.cell.finding.fingerprint)


def keep_all(records: Sequence[ReviewRecord], name: str, reason: str) -> list[Decision]:
    return [record.keep(reason) for record in _named(records, name)]


def accept_all(records: Sequence[ReviewRecord], name: str, reason: str) -> list[Decision]:
    """A proposed translation that was flagged again is left out."""
    proposing = [record for record in _named(records, name) if record.cell.edit]
    if not proposing:
        message = f"{name} proposes no edit to accept. Keep its cells, or set their values in a review sheet."
        raise CurateError(Hinted(message, "keep", "export_to"))
    return [record.accept(reason) for record in proposing if not record.cell.finding.evidence.get("flagged")]


def _named(records: Sequence[ReviewRecord], name: str) -> list[ReviewRecord]:
    if named := [record for record in records if is_named(record, name)]:
        return named
    open_rules = ", ".join(dict.fromkeys(record.cell.finding.rule for record in records))
    redo = "To change a decision that was made, edit or remove it in the decisions file."
    others = f"These rules have some: {open_rules}." if open_rules else "None is open."
    raise CurateError(f"No open error or warning has the rule or fingerprint {name!r}. {others} {redo}")


def refuse_errata_as_reference(records: Sequence[ReviewRecord], decisions: Sequence[Decision], rows: int) -> None:
    """Raise a `CurateError` if the decisions drop many rows only because the reference lacks them.

    That happens when a short list of corrections is given as the reference.
    """
    rules = reference_rules()
    accepted = {subject_of(decision) for decision in decisions if decision.action == "accept"}
    edits = [(record.cell, record.cell.edit) for record in records if record.cell.finding.rule in rules]
    dropped = sum(cell.subject in accepted for cell, edit in edits if edit and edit.operation == "drop")
    if dropped <= MOST_DROPPED * rows:
        return
    corrections = dict.fromkeys(cell.finding.fingerprint for cell, edit in edits if edit and edit.operation != "drop")
    which = "its corrections" + (f", by their fingerprints: {','.join(corrections)}" if corrections else "")
    message = (
        f"This would drop {dropped:,} of {count(rows, 'row')}, because the reference lacks them, so nothing was "
        f"recorded. A reference is a whole copy of the table. If yours is a list of errata, accept only {which}. "
        "If the rows are meant to go, allow it."
    )
    raise CurateError(Hinted(message, "allow_dropped_rows"))
