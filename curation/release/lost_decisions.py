"""Find the decisions of the previous version that a new release would lose."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from curation.audit.identity import KEYLESS
from curation.dataset import Sheet
from curation.dataset.pairing import pair_rows
from curation.findings import ABSENT
from curation.release.manifest import Release
from curation.repair import Repair
from curation.repair.decisions import EDIT
from curation.repair.ledger import Entry, row_ids_after
from curation.spec.model import Decision
from curation.tables import Table, texts


def lost_decisions(repair: Repair, previous: Release) -> list[str]:
    """One line for each edit by a decision or a reference that would be undone, and for each lost `keep`."""
    undone = map(_edit_line, _undone_edits(repair, previous))
    missing = map(_keep_line, _lost_keep_decisions(repair, previous))
    return [*undone, *missing]


def _edit_line(entry: Entry) -> str:
    row = f"row {entry.row}" if entry.row else "an added row" if entry.origin == EDIT else "a restored row"
    place = " ".join(filter(None, [entry.file, entry.key or row, entry.column]))
    return f"{entry.rule}: {entry.op} {place} ({entry.reason or 'from the reference'})"


def _keep_line(decision: Decision) -> str:
    row = "a row without a key" if decision.key.startswith(KEYLESS) else decision.key
    place = " ".join(filter(None, [decision.file, row, decision.column]))
    return f"{decision.rule}: keep {place} ({decision.reason})"


def _undone_edits(repair: Repair, previous: Release) -> Iterator[Entry]:
    """The decided edits in the previous ledger whose effect the repaired data lacks.

    Comparing the data finds them whether the decision is missing, is stale, or belongs to a rule that did not run.
    """
    ledger = previous.ledger()
    for table_entry in previous.manifest["tables"]:
        edits = [entry for entry in ledger if entry.file == table_entry["source"]]
        decided_edits = [entry for entry in edits if _was_decided(entry)]
        if not decided_edits:
            continue
        old_table = previous.table(table_entry, "parquet")
        old_row_ids = row_ids_after(edits, table_entry["raw_rows"])
        successors = _successors(table_entry["source"], repair, previous)
        comparisons = [_VersionComparison(old_table, old_row_ids, sheet) for sheet in successors]
        old_rows = _inserted_rows(edits)
        dropped_again = _added_and_dropped(repair, repair.plan.file_named(table_entry["source"]))
        for entry in decided_edits:
            if entry.op == "insert" and old_rows[entry.row_id] in dropped_again:
                continue
            if any(comparison.undoes(entry) for comparison in comparisons):
                yield entry


def _inserted_rows(entries: Sequence[Entry]) -> dict[int, Hashable]:
    """By row id, what tells each inserted row of one table from the others: its key, or else its first cells."""
    cells: dict[int, set[tuple[str | None, str | None]]] = {}
    for entry in entries:
        if entry.fills_inserted_row:
            cells.setdefault(entry.row_id, set()).add((entry.column, entry.new))
    inserts = (entry for entry in entries if entry.op == "insert")
    return {entry.row_id: entry.key or frozenset(cells.get(entry.row_id, ())) for entry in inserts}


def _added_and_dropped(repair: Repair, file: str) -> set[Hashable]:
    """The `_inserted_rows` that the new ledger drops again."""
    rows = _inserted_rows([entry for entry in repair.ledger if entry.file == file])
    return {identity for row, identity in rows.items() if not repair.tables[file].draft.has(row)}


def _was_decided(entry: Entry) -> bool:
    """True for an edit with a reason, which only decisions give, and for one from a trusted reference.

    A restored row counts once, and not again for each of its cells.
    """
    return bool(entry.reason) or (entry.origin == "reference" and not entry.fills_inserted_row)


def _successors(old_file: str, repair: Repair, previous: Release) -> list[Sheet]:
    """The table that an old one has become. If its name is gone, that may be any table whose name is new."""
    sheets = repair.after.dataset.by_file
    file = repair.plan.file_named(old_file)
    if file in sheets:
        return [sheets[file]]
    return [sheet for name, sheet in sheets.items() if name not in previous.manifest["inputs"]]


class _VersionComparison:
    """A table of the previous version, with its rows paired to those of the new one."""

    def __init__(self, old_table: Table, old_row_ids: list[int], new: Sheet) -> None:
        frame = new.table.frame
        self._spec = new.spec
        self._new_cells = {column: texts(frame[column].fillna("")) for column in frame}
        new_rows = pair_rows(frame, old_table.frame, new.spec)[0].tolist()
        self._new_row_of = dict(zip(old_row_ids, new_rows, strict=True))
        """For each row id of the old ledger, the row's number in the new table, or `ABSENT`."""
        self._added_rows = sorted(set(frame.index) - set(new_rows))
        self._malformed_texts = {record.text for record in new.table.malformed}
        self._added_cells_by_columns: dict[tuple[str, ...], set[tuple[str, ...]]] = {}

    def undoes(self, entry: Entry) -> bool:
        """True if the new table is, in this place, as it was before the old ledger's edit."""
        if entry.op == "insert":
            return self._new_row_of.get(entry.row_id) == ABSENT
        if entry.op == "set":
            return self._has_old_value(entry)
        # The row was dropped. `old` is its raw text if it was malformed, and otherwise its cells.
        if isinstance(entry.old, str):
            return entry.old in self._malformed_texts
        return self._has_added_row_with(entry.old)

    def _has_old_value(self, entry: Entry) -> bool:
        row, column, old_text = self._new_row_of.get(entry.row_id), entry.column or "", entry.old or ""
        if row is None or column not in self._new_cells or old_text == (entry.new or ""):
            return False
        if row != ABSENT:
            return bool(self._new_cells[column][row - 1] == old_text)
        # Rows are paired by key or item. If the edit was to one of these, undoing it makes the row look like a new one.
        pairs_the_rows = column == self._spec.key or column in self._spec.with_role("item")
        return pairs_the_rows and self._has_added_row_with({column: old_text})

    def _has_added_row_with(self, record: Mapping[str, str | None]) -> bool:
        """True if a row that the old table lacks has these cells, in the columns that still exist."""
        columns = tuple(column for column in record if column in self._new_cells)
        if not columns:
            return False
        if columns not in self._added_cells_by_columns:
            self._added_cells_by_columns[columns] = {
                tuple(self._new_cells[column][row - 1] for column in columns) for row in self._added_rows
            }
        return tuple(record[column] or "" for column in columns) in self._added_cells_by_columns[columns]


def _lost_keep_decisions(repair: Repair, previous: Release) -> Iterator[Decision]:
    """The old decisions to keep something that is still there, and that no present decision replaces."""
    decided = {(decision.file, decision.key, decision.rule) for decision in repair.plan.decisions}
    edited_rows = {(decision.file, decision.key) for decision in repair.applied if decision.action != "keep"}
    undecided = {(cell.file, cell.name, cell.finding.rule) for cell in repair.undecided}
    for stored in previous.decisions():
        if stored.action != "keep":
            continue
        decision = replace(stored, file=repair.plan.file_named(stored.file))
        row_and_rule = (decision.file, decision.key, decision.rule)
        if row_and_rule in decided or (decision.file, decision.key) in edited_rows:
            continue
        if row_and_rule in undecided or _still_has_seen_value(repair, decision):
            yield decision


def _still_has_seen_value(repair: Repair, decision: Decision) -> bool:
    table = repair.tables.get(decision.file)
    if not table:
        return False
    return any(table.seen(row, decision.column) == decision.seen for row in table.rows_named(decision.key))
