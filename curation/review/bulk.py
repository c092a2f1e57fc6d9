"""Make one decision for all the open cells of a rule, or of one finding."""

from collections.abc import Sequence

from curation import progress
from curation.checks import reference_rules
from curation.errors import CurateError
from curation.hints import Hinted
from curation.repair.cells import subject_of
from curation.repair.result import MOST_DROPPED
from curation.review.entries import ReviewEntry
from curation.spec.model import Decision
from curation.wording import count


def is_named(entry: ReviewEntry, name: str) -> bool:
    """True if `name` is the finding's rule or its fingerprint."""
    return name in (entry.finding.rule, entry.finding.fingerprint)


def keep_all(entries: Sequence[ReviewEntry], name: str, reason: str) -> list[Decision]:
    return [decision for entry in _named(entries, name) for decision in entry.keep(reason)]


def accept_all(entries: Sequence[ReviewEntry], name: str, reason: str) -> list[Decision]:
    """A proposed translation that needs a decision of its own is left out."""
    proposing = [entry for entry in _named(entries, name) if entry.records[0].cell.edit]
    if not proposing:
        message = f"{name} proposes no edit to accept. Keep its cells, or set their values in a review sheet."
        raise CurateError(Hinted(message, "keep", "export_to"))
    if any(entry.is_conflict for entry in proposing):
        message = (
            f"No row wins a conflict by default, so accepting {name} drops every row of each. To keep one, choose it."
        )
        progress.note(Hinted(message, command="review"))
    return [decision for entry in proposing if entry.is_accepted_with_others for decision in entry.accept(reason)]


def _named(entries: Sequence[ReviewEntry], name: str) -> list[ReviewEntry]:
    if named := [entry for entry in entries if is_named(entry, name)]:
        return named
    open_rules = ", ".join(dict.fromkeys(entry.finding.rule for entry in entries))
    redo = "To change a decision that was made, edit or remove it in the decisions file."
    others = f"These rules have some: {open_rules}." if open_rules else "None is open."
    raise CurateError(f"No open error or warning has the rule or fingerprint {name!r}. {others} {redo}")


def refuse_errata_as_reference(entries: Sequence[ReviewEntry], decisions: Sequence[Decision], rows: int) -> None:
    """Raise a `CurateError` if the decisions drop many rows only because the reference lacks them.

    That happens when a short list of corrections is given as the reference.
    """
    rules = reference_rules()
    accepted = {subject_of(decision) for decision in decisions if decision.action == "accept"}
    edits = [
        (record.cell, record.cell.edit) for entry in entries if entry.finding.rule in rules for record in entry.records
    ]
    dropped = sum(cell.subject in accepted for cell, edit in edits if edit and edit.operation == "drop")
    if dropped <= MOST_DROPPED * rows:
        return
    corrections = dict.fromkeys(cell.finding.fingerprint for cell, edit in edits if edit and edit.operation != "drop")
    which = "its corrections" + (f", by their fingerprints: {','.join(corrections)}" if corrections else "")
    message = (
        f"This would drop {dropped:,} of {count(rows, 'row')}, because the reference lacks them, so nothing was "
        f"recorded. A reference is a whole copy of the table. If yours is a list of errata, use it as one, or "
        f"accept only {which}. If the rows are meant to go, allow it."
    )
    raise CurateError(Hinted(message, "allow_dropped_rows"))
