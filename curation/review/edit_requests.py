"""Carry out one call's edits: check them all, and then record them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curation.audit import DatasetAudit
from curation.errors import CurateError
from curation.repair import Repair, repaired
from curation.repair.cells import TableRow
from curation.repair.decisions import record_decisions
from curation.repair.ledger import Entry
from curation.review.edits import Edits, required_reason
from curation.review.errata import apply_errata, read_errata
from curation.review.rows import find_cell, find_row, find_table, note_if_number_is_a_key
from curation.spec.model import Decision
from curation.tables.values import from_text_or_json
from curation.wording import excerpt


@dataclass(frozen=True)
class EditRequests:
    reason: str
    cells: Sequence[tuple[str, str, str]] = ()
    """A row, a column and a value for each cell to set. An empty value is a null, except inside a cell."""
    dropped_rows: Sequence[str] = ()
    added_rows: Sequence[str] = ()
    """Each is a JSON object."""
    errata: Path | None = None
    table: str | None = None
    """The only table to look for rows in, and the one that takes new rows."""

    def __post_init__(self) -> None:
        required_reason(self.reason)


@dataclass(frozen=True)
class Edited:
    decisions: Sequence[Decision]
    entries: Sequence[Entry]
    """What the new decisions change."""
    repair: Repair
    """The repair with the new decisions."""


def record_edits(audit: DatasetAudit, decisions_file: Path, requests: EditRequests) -> Edited:
    """Add the edits to the decisions file. If one is refused, the file stays as it was."""
    before = repaired(audit, decisions_file if decisions_file.exists() else None)
    edits = Edits(before.plan)
    _make_edits(edits, requests)
    decisions = edits.checked()
    if not decisions:
        return Edited([], [], before)
    record_decisions(decisions_file, decisions, known=before.plan.decisions)
    return Edited(decisions, edits.entries, repaired(before.before, decisions_file, earlier=before))


def _make_edits(edits: Edits, requests: EditRequests) -> None:
    file = find_table(edits.tables, requests.table) if requests.table else None

    def row_named(name: str) -> TableRow:
        row = find_row({file: edits.tables[file]} if file else edits.tables, name)
        note_if_number_is_a_key(edits.tables, name, row)
        return row

    if requests.errata:
        apply_errata(edits, read_errata(requests.errata), requests.reason, file)
    for text in requests.added_rows:
        edits.add(_record_in(text), requests.reason, file)
    for name, cell, value in requests.cells:
        row = row_named(name)
        _, place = find_cell(edits.tables[row.file], cell)
        edits.set(row, cell, value if value or place else None, requests.reason)
    for name in requests.dropped_rows:
        edits.drop(row_named(name), requests.reason)


def _record_in(text: str) -> Mapping[str, Any]:
    record = from_text_or_json(text)
    if not isinstance(record, dict):
        raise CurateError(f'A new row must be a JSON object, such as {{"id": "q9"}}, and {excerpt(text)!r} is not one.')
    return record
