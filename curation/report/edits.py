"""A ledger, summed up in words."""

from collections import Counter
from collections.abc import Sequence

from curation.repair.ledger import Entry

_ROW_EDITS = {"insert": "row restored", "drop": "row dropped"}


def kind_of_edit(entry: Entry) -> str:
    """The rule, the effect and the origin of an entry, in a few words."""
    effect = _ROW_EDITS.get(entry.op) or ("set to null" if entry.new is None else "changed")
    return f"{entry.rule}: {effect}, origin {entry.origin}"


def edit_counts(ledger: Sequence[Entry]) -> Counter[str]:
    """The number of edits of each kind. A restored row counts once, and not again for each of its cells."""
    return Counter(kind_of_edit(entry) for entry in ledger if not entry.fills_restored_row)
