"""A ledger, summed up in words."""

from collections import Counter
from collections.abc import Mapping, Sequence

from curation.repair.decisions import EDIT
from curation.repair.ledger import Entry
from curation.spec.model import Decision
from curation.wording import excerpt

_ROW_EDITS = {"insert": "row restored", "drop": "row dropped"}
_ORIGINS = {
    "rule": "as the rule proposes",
    "reference": "from the reference",
    "decision": "by a decision",
    "audit": "by the audit",
    EDIT: "by the curator",
}
_SHORTEST_EXCERPT = 12


def kind_of_edit(entry: Entry) -> str:
    """The rule, the effect and the origin of an entry, in a few words."""
    effect = _ROW_EDITS.get(entry.op) or ("cell set to null" if entry.new is None else "cell changed")
    if entry.origin == EDIT and entry.op == "insert":
        effect = "row added"
    # Any other origin names a translation model, or a language version.
    return f"{entry.rule}: {effect} {_ORIGINS.get(entry.origin) or f'from {entry.origin}'}"


def edit_counts(ledger: Sequence[Entry]) -> Counter[str]:
    """The number of edits of each kind. A restored row counts once, and not again for each of its cells."""
    return Counter(kind_of_edit(entry) for entry in ledger if not entry.fills_inserted_row)


def record_in_brief(record: Mapping[str, str | None] | str, length: int) -> str:
    """A dropped row in about `length` characters. Long cells are cut first, so that a label is still seen."""
    if isinstance(record, str):
        return excerpt(record, length)
    cells = {column: text for column, text in record.items() if text}
    room = length
    while (
        room > _SHORTEST_EXCERPT and sum(len(column) + min(len(text), room) for column, text in cells.items()) > length
    ):
        room -= 1
    return excerpt(" | ".join(f"{column}: {excerpt(text, room)}" for column, text in cells.items()), 2 * length)


def stale_sentence(decision: Decision) -> str:
    """Say which decision is not applied, and why that may be."""
    place = " ".join(filter(None, [decision.file, decision.key, decision.column + decision.place]))
    place += f" ({excerpt(decision.reason)})"
    if decision.action == "add":
        cause = "The table has such a row by now, or has other columns."
    else:
        cause = "The data there has changed" + (", or is no longer flagged." if decision.needs_finding else ".")
        cause += " Or it was read with other options then."
    what = decision.action if decision.rule == EDIT else f"{decision.action} {decision.rule}"
    return f"A stale decision is not applied: {what} on {place}. {cause} Decide again, or delete the decision."
