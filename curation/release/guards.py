"""Refuse a release that would undo earlier work, or lose much of the data, unless that is meant."""

from collections.abc import Iterator
from dataclasses import replace

from curation.errors import CurateError
from curation.release.manifest import Release
from curation.repair import Repair
from curation.repair.ledger import Entry
from curation.repair.spots import Bench
from curation.spec.model import Decision, TableSpec
from curation.tables import Table
from curation.text.phrases import count, listing

# Two versions of one dataset share at least this part of the smaller one's items; unrelated ones share next to none.
_SHARED_ITEMS = 0.05


class Refused(CurateError):
    """The release was not written, for a reason that a curator must settle."""


class OpenErrors(Refused):
    """An error has neither a safe fix nor a decision."""


def check_errors(repair: Repair) -> None:
    if blocking := sum(issue.blocks for issue in repair.issues):
        raise OpenErrors(
            f"{repair.before.name} is not released: {count(blocking, 'error')} with neither a safe fix nor a decision"
        )
    if not repair.benches:
        raise Refused(f"{repair.before.name} is not released: none of its files could be read.")


def check_dropped_rows(repair: Repair) -> None:
    if repair.drops_many_rows:
        rules = dict.fromkeys(entry.rule for entry in repair.ledger if entry.op == "drop")
        errata = (
            " A reference is a whole copy of the table; a list of errata is not, and the rows that it lacks are sound."
        )
        raise Refused(
            f"{repair.before.name} is not released: it would drop {repair.dropped_rows:,} of "
            f"{count(repair.before.rows, 'row')}, more than a fifth, by decisions on {listing(list(rules))}."
            f"{errata * ('reference-mismatch' in rules)} If this is meant, add --allow-dropped-rows."
        )


def check_same_dataset(repair: Repair, previous: Release, inputs: dict[str, dict]) -> None:
    """Datasets in different folders can have the same name, and must not become versions of each other."""
    if any(own in previous.manifest["inputs"].values() for own in inputs.values()):
        return
    ours = _items((sheet.table, sheet.spec) for sheet in repair.after.dataset.sheets)
    theirs = _items((table, previous.schema.table(table.file) or TableSpec()) for table in previous.tables())
    if ours and theirs and len(ours & theirs) < _SHARED_ITEMS * min(len(ours), len(theirs)):
        raise Refused(
            f"{repair.before.name} is not released: it has hardly an item in common with {previous.path}, so it seems "
            "to be another dataset of the same name. Give it a name of its own with --name, or, if it is a new "
            "version, a number with --version."
        )


def _items(tables: Iterator[tuple[Table, TableSpec]]) -> set[str]:
    return {
        cell
        for table, spec in tables
        for name in spec.with_role("item") or table.frame
        if name in table.frame
        for cell in table.frame[name].dropna()
    }


def check_decisions(repair: Repair, previous: Release) -> None:
    decisions = previous.decisions()
    lost = list(_lost_edits(repair, previous) if decisions is None else _lost_decisions(repair, decisions))
    if lost:
        where = f"They are in {previous.path / 'decisions.toml'}: give that" if decisions else "Give their"
        lines = [f"  {line}" for line in lost[:10]] + [f"  and {len(lost) - 10:,} more"] * (len(lost) > 10)
        raise Refused(
            f"{repair.before.name} is not released: it would lose {count(len(lost), 'decision')} of version "
            f"{previous.version}:\n" + "\n".join(lines) + f"\n{where} file with --decisions, and run the rules that "
            "they are about. If they are meant to go, add --allow-lost-decisions."
        )


def _lost_decisions(repair: Repair, earlier: list[Decision]) -> Iterator[str]:
    """Earlier decisions that still bear on the data, and that nothing has taken the place of."""
    checked = {check.rule for check in repair.before.checks if check.status != "skipped"}
    in_force = [*repair.applied, *(own for own in repair.decisions if own.rule in checked or own.action != "accept")]
    decided = {(own.file, own.key, own.column, own.rule) for own in in_force}
    corrected = {(own.file, own.key) for own in repair.applied if own.action == "set"}
    cells_set = {(own.file, own.key, own.column) for own in repair.applied if own.action != "keep"}
    for decision in (replace(own, file=repair.file_named(own.file)) for own in earlier):
        cell = (decision.file, decision.key, decision.column)
        replaced = (*cell, decision.rule) in decided or cell in cells_set
        replaced = replaced or (decision.action != "set" and cell[:2] in corrected)
        if not replaced and _still_applies(decision, repair):
            row = "a row without a key" if decision.key.startswith("row:") else decision.key
            place = " ".join(filter(None, [decision.file, row, decision.column]))
            yield f"{decision.action} {decision.rule} on {place} ({decision.reason})"


def _still_applies(decision: Decision, repair: Repair) -> bool:
    """False if the source has since changed the value or removed the row, so that there is nothing to undo."""
    bench = repair.benches.get(decision.file)
    if bench is None:
        # The file is gone, or has another name; in that case its rows are still there.
        return any(_holds_seen_value(own, decision) for own in repair.benches.values())
    if bench.rows_named(decision.key):
        return decision.rule != "missing-row" and _holds_seen_value(bench, decision)
    # A row without a key goes by a hash of all its cells, so a change to any of them hides it.
    if decision.key.startswith("row:"):
        return decision.action == "set"
    # What is left is about a row that is absent, or about the whole table.
    return decision.rule == "missing-row" or (
        not decision.key and decision.rule in {f.rule for f in repair.after.findings}
    )


def _holds_seen_value(bench: Bench, decision: Decision) -> bool:
    return any(bench.seen(row, decision.column) == decision.seen for row in bench.rows_named(decision.key))


def _lost_edits(repair: Repair, previous: Release) -> Iterator[str]:
    """A release of format 1 holds no decisions, but its ledger gives a reason with each edit that one made."""
    decided = {(own.file, own.key) for own in repair.applied}
    for entry in previous.ledger():
        bench = repair.benches.get(repair.file_named(entry.file))
        if entry.reason and bench and _is_undone(entry, bench, decided):
            place = " ".join(filter(None, [entry.file, entry.key or f"row {entry.row or ''}", entry.column]))
            yield f"{entry.op} on {place} ({entry.reason})"


def _is_undone(entry: Entry, bench: Bench, decided: set[tuple[str, str]]) -> bool:
    if entry.op == "insert":
        return not (bench.rows_named(entry.key) if entry.key else bench.restored)
    rows = bench.rows_named(entry.key) if entry.key else [entry.row or 0]
    draft = bench.draft
    return any(
        draft.has(row)
        and (bench.sheet.file, bench.name(row)) not in decided
        and (draft.record(row) if entry.op == "drop" else draft.value(row, entry.column or "")) == entry.old
        for row in rows
    )
