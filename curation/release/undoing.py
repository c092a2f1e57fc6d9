"""Find the decisions of the last version that a new release would lose."""

from collections.abc import Iterator
from dataclasses import replace

from curation.dataset.pairing import pair_rows
from curation.findings import ABSENT
from curation.release.manifest import Release
from curation.repair import Repair
from curation.repair.ledger import Entry, row_ids_after
from curation.spec.model import Decision, TableSpec
from curation.tables import Table, texts


def lost_decisions(repair: Repair, previous: Release) -> list[str]:
    """One line for each edit by a decision that would be undone, and for each decision to keep that is missing."""
    return [*_undone_edits(repair, previous), *_missing_keeps(repair, previous)]


def _undone_edits(repair: Repair, previous: Release) -> Iterator[str]:
    """This goes by the data, and so holds whatever became of the decision: lost, stale, or its rule left out."""
    ledger, sheets = previous.ledger(), repair.after.dataset.by_file
    for described in previous.manifest["tables"]:
        entries = [entry for entry in ledger if entry.file == described["source"]]
        if not (decided := list(filter(_was_decided, entries))):
            continue
        earlier, row_ids = previous.table(described, "parquet"), row_ids_after(entries, described["raw_rows"])
        file = repair.plan.file_named(described["source"])
        # A file that has another name now may be any of those that the last version did not have.
        new_files = [name for name in sheets if name not in previous.manifest["inputs"]]
        candidates = [sheets[name] for name in ([file] if file in sheets else new_files)]
        pairings = [_Pairing(earlier, row_ids, sheet.table, sheet.spec) for sheet in candidates]
        for entry in decided:
            if any(pairing.undoes(entry) for pairing in pairings):
                row = entry.key or (f"row {entry.row}" if entry.row else "a restored row")
                place = " ".join(filter(None, [entry.file, row, entry.column]))
                yield f"{entry.rule}: {entry.op} {place} ({entry.reason or 'from the reference'})"


def _was_decided(entry: Entry) -> bool:
    """Only an edit that a decision made has a reason. Trusting a reference is a decision too.

    A restored row counts once, and not again for each of its cells.
    """
    return bool(entry.reason) or (entry.origin == "reference" and not entry.fills_restored_row)


class _Pairing:
    """The rows of a table in the last version, paired with the rows that it has now."""

    def __init__(self, earlier: Table, row_ids: list[int], table: Table, spec: TableSpec) -> None:
        self.spec, self.cells = spec, {name: texts(table.frame[name].fillna("")) for name in table.frame}
        self.rows_now = dict(zip(row_ids, pair_rows(table.frame, earlier.frame, spec)[0].tolist(), strict=True))
        """For each row id of the last version's ledger, the row's number now, or 0 if it is gone."""
        self.added_rows = sorted(set(table.frame.index) - set(self.rows_now.values()))
        self._broken_texts = {record.text for record in table.malformed}
        self._added_records: dict[tuple[str, ...], set[tuple[str, ...]]] = {}

    def undoes(self, entry: Entry) -> bool:
        if entry.op == "drop":
            return entry.old in self._broken_texts if isinstance(entry.old, str) else self._was_added(entry.old)
        row = self.rows_now.get(entry.row_id)
        if entry.op == "insert":
            return row == ABSENT
        if row is None or entry.column not in self.cells or (entry.old or "") == (entry.new or ""):
            return False
        if row != ABSENT:
            return bool(self.cells[entry.column][row - 1] == (entry.old or ""))
        # A row whose key or item is back as it was no longer pairs with its corrected self.
        names_the_row = entry.column == self.spec.key or entry.column in self.spec.with_role("item")
        return names_the_row and self._was_added({entry.column or "": entry.old})

    def _was_added(self, record: dict[str, str | None]) -> bool:
        """True if a row that the last version lacks has these cells, in the columns that are still there."""
        columns = tuple(name for name in record if name in self.cells)
        if columns not in self._added_records:
            added = (tuple(self.cells[name][row - 1] for name in columns) for row in self.added_rows)
            self._added_records[columns] = set(added)
        return bool(columns) and tuple(record[name] or "" for name in columns) in self._added_records[columns]


def _missing_keeps(repair: Repair, previous: Release) -> Iterator[str]:
    """Decisions to keep something that is still there, on a row for which the rule now has no decision."""
    decided = {(decision.file, decision.key, decision.rule) for decision in repair.plan.decisions}
    edited = {(decision.file, decision.key) for decision in repair.applied if decision.action != "keep"}
    still_open = {(flagged.file, flagged.name, flagged.finding.rule) for flagged in repair.undecided}
    for stored in previous.decisions():
        decision = replace(stored, file=repair.plan.file_named(stored.file))
        row = (decision.file, decision.key)
        if decision.action != "keep" or (*row, decision.rule) in decided or row in edited:
            continue
        if (*row, decision.rule) in still_open or _holds_seen_value(repair, decision):
            name = "a row without a key" if decision.key.startswith("row:") else decision.key
            place = " ".join(filter(None, [decision.file, name, decision.column]))
            yield f"{decision.rule}: keep {place} ({decision.reason})"


def _holds_seen_value(repair: Repair, decision: Decision) -> bool:
    if edited := repair.tables.get(decision.file):
        return any(edited.seen(row, decision.column) == decision.seen for row in edited.rows_named(decision.key))
    return False
