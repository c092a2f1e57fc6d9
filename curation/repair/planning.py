"""From findings and decisions to a ledger: apply what is safe or decided, and audit again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from curation.audit import DatasetAudit, audit_dataset
from curation.checks import Rule
from curation.checks._parallel import aligned, versions
from curation.dataset import Dataset, Sheet
from curation.findings import Finding, Operation
from curation.repair.ledger import Entry
from curation.repair.spots import Bench, Spot, spots
from curation.spec.model import Decision
from curation.tables import Table
from curation.tables.table import stem
from curation.text.phrases import count

TRANSLATION_RULES = ("mistranslation", "truncated-translation", "untranslated")
# An accepted edit can uncover a finding with a decision of its own.
_ROUNDS = 3
MOST_DROPPED = 0.2
"""The share of a dataset's rows that a release may drop without being told that this is meant."""
# A small test split can be emptied while the dataset as a whole loses little.
_MOST_DROPPED_OF_A_TABLE = 0.5


@dataclass(frozen=True)
class Issue:
    """A finding that the repair leaves."""

    finding: Finding
    spots: tuple[Spot, ...]
    kept: tuple[Decision | None, ...]
    """For each spot, the decision to leave it as it is."""

    @property
    def undecided(self) -> list[Spot]:
        return [spot for spot, decision in zip(self.spots, self.kept, strict=True) if decision is None]

    @property
    def blocks(self) -> bool:
        return self.finding.severity == "error" and None in self.kept


class Repair:
    """The repair of one audited dataset. Nothing is written: the result is `ledger` and `tables()`."""

    def __init__(self, before: DatasetAudit, rules: Sequence[Rule], decisions: Sequence[Decision] = ()) -> None:
        self.before = self.after = before
        self.ledger: list[Entry] = []
        self.benches = {sheet.file: Bench(sheet) for sheet in before.dataset.sheets}
        self.decisions = [replace(decision, file=self.file_named(decision.file)) for decision in decisions]
        self._rulings = {(d.rule, d.file, d.key, d.column, d.seen): d for d in self.decisions}
        self._used: set[Decision] = set()
        self._settled: set[tuple[str, int, str]] = set()
        # A translation stays as suspect as it was, though its source no longer shows why.
        doubts = [self._issue(finding) for finding in before.findings if finding.rule in TRANSLATION_RULES]
        for round_number in range(_ROUNDS):
            done = len(self.ledger)
            self._edit(safe_too=round_number == 0)
            if len(self.ledger) == done:
                break
            self.after = self.audited(self.tables(), rules)
            for bench in self.benches.values():
                bench.ids = bench.draft.row_ids()
        self.issues = self._left(doubts)
        ran = {check.rule for check in before.checks if check.status != "skipped" and not check.reason}
        unused = [decision for decision in self.decisions if decision not in self._used]
        self.stale = [decision for decision in unused if decision.action == "set" or decision.rule in ran]

    @property
    def undecided(self) -> list[Spot]:
        return [spot for issue in self.issues for spot in issue.undecided]

    @property
    def applied(self) -> list[Decision]:
        """The decisions that took effect."""
        return [decision for decision in self.decisions if decision in self._used]

    @property
    def heavy_loss(self) -> str:
        """If more rows are dropped than a release allows unasked, says how many; otherwise it is empty."""
        dropped = {file: sum(row > 0 for row in bench.draft.dropped) for file, bench in self.benches.items()}
        if (total := sum(dropped.values())) > MOST_DROPPED * self.before.rows:
            return f"{total:,} of {count(self.before.rows, 'row')}, more than a fifth"
        for file, bench in self.benches.items():
            if dropped[file] > _MOST_DROPPED_OF_A_TABLE * bench.sheet.rows:
                return f"{dropped[file]:,} of the {count(bench.sheet.rows, 'row')} of {file}, more than half"
        return ""

    def tables(self) -> list[Table]:
        return [bench.draft.table() for bench in self.benches.values()]

    def audited(self, tables: Sequence[Table], rules: Sequence[Rule]) -> DatasetAudit:
        raw = self.before.dataset
        sheets = [Sheet.holding(old.index, table, old.spec) for old, table in zip(raw.sheets, tables, strict=True)]
        for old, sheet in zip(raw.sheets, sheets, strict=True):
            sheet.reference = old.reference
        return audit_dataset(Dataset(raw.name, raw.schema, sheets, raw.location, raw.encoder, raw.corpora), rules)

    def write(
        self, file: str, row: int, column: str, new: str | None, rule: str, origin: str, reason: str = ""
    ) -> None:
        """Set a cell, unless it already holds the value."""
        draft = self.benches[file].draft
        old = draft.value(row, column)
        same = old == new or (not old and not new and not draft.raw.typed)
        if draft.has(row) and (not same or (rule == "type-drift" and draft.is_retyped_by(row, column, new))):
            self._log("set", file, row, column, old, new, rule, origin, reason)

    def _log(
        self,
        op: Operation,
        file: str,
        row: int,
        column: str | None,
        old: object,
        new: str | None,
        rule: str,
        origin: str,
        reason: str,
        after: int | None = None,
    ) -> None:
        bench = self.benches[file]
        raw, inserted = (row, None) if row > 0 else (None, -row)
        entry = Entry(op, file, raw, bench.key(row), column, old, new, rule, origin, reason, inserted, after)
        bench.draft.apply(entry)
        self.ledger.append(entry)

    def file_named(self, file: str) -> str:
        """Decisions follow a table into another format, and a lone table to another name."""
        if file in self.benches or any(file == unread.file for unread in self.before.dataset.unread if unread.failed):
            return file
        named = [own for own in self.benches if len(self.benches) == 1 or stem(own) == stem(file)]
        return named[0] if named else file

    def _ruling(self, spot: Spot) -> Decision | None:
        decision = self._rulings.get((spot.finding.rule, spot.file, spot.name, spot.column, spot.seen))
        if decision and (decision.action == "keep" or (decision.action == "accept" and spot.edit)):
            self._used.add(decision)
        return decision

    def _chosen(self, safe_too: bool) -> Iterator[tuple[Spot, Decision | None]]:
        ruled = {decision.rule for decision in self.decisions}
        # A row whose cell a curator sets has been mended, and must not also be set aside.
        mended = {(d.file, d.key) for d in self.decisions if d.action == "set" and safe_too}
        for finding in self.after.findings:
            if finding.proposal and (finding.rule in ruled or (safe_too and finding.proposal.is_partly_safe)):
                for spot in spots(self.benches, finding):
                    decision = self._ruling(spot)
                    if decision and decision.action == "accept":
                        if finding.proposal.operation != "drop" or (spot.file, spot.name) not in mended:
                            yield spot, decision
                    elif not decision and safe_too and spot.edit and spot.edit.safe:
                        yield spot, None

    def _edit(self, safe_too: bool) -> None:
        chosen = [(spot, spot.edit, decision) for spot, decision in self._chosen(safe_too) if spot.edit]
        # For one cell, a decision outranks the reference, and the reference a rule's own mending.
        chosen.sort(key=lambda pick: (pick[2] is None, pick[1].origin != "reference"))
        order = {file: at for at, file in enumerate(self.benches)}
        for spot, edit, decision in chosen:
            if edit.operation == "insert":
                self._restore(spot, edit.new, decision.reason if decision else "")
        if safe_too:
            self._set_by_hand()
        winners: dict[tuple[str, int, str], tuple] = {}
        for spot, edit, decision in chosen:
            if edit.operation == "set" and (spot.file, spot.row, spot.column) not in self._settled:
                why = (edit.rule, edit.origin, decision.reason if decision else "")
                winners.setdefault((spot.file, spot.row, spot.column), (edit.new, *why))
        for place in sorted(winners, key=lambda place: (order[place[0]], *place[1:])):
            self.write(*place, *winners[place])
        for spot, edit, decision in chosen:
            if edit.operation == "drop" and decision and spot.row:
                self._set_aside(spot.file, spot.row, edit.rule, f"{edit.reason}. {decision.reason}")

    def _restore(self, spot: Spot, proposal: tuple[int, dict], reason: str) -> None:
        bench, (before, record) = self.benches[spot.file], proposal
        follows = int(bench.ids[before - 1]) if before else 0
        row = -len(bench.restored) - 1
        bench.restored[row] = spot.name
        why = (spot.finding.rule, "reference")
        self._log("insert", spot.file, row, None, None, None, *why, reason, bench.draft.inserted.get(follows, follows))
        for column, value in record.items():
            self.write(spot.file, row, column, value, *why)

    def _set_by_hand(self) -> None:
        for decision in self.decisions:
            bench = self.benches.get(decision.file)
            if decision.action != "set" or not bench or decision.column not in bench.sheet.columns:
                continue
            rows = [row for row in bench.rows_named(decision.key) if bench.seen(row, decision.column) == decision.seen]
            # Of rows that share a key, a new key goes to the repeat, not to both.
            for row in rows[-1:] if decision.column == bench.sheet.spec.key else rows:
                self._used.add(decision)
                self._settled.add((decision.file, row, decision.column))
                origin = decision.origin or "decision"
                self.write(decision.file, row, decision.column, decision.value, decision.rule, origin, decision.reason)

    def _set_aside(self, file: str, row: int, rule: str, reason: str) -> None:
        draft, dataset = self.benches[file].draft, self.before.dataset
        if not draft.has(row):
            return
        self._log("drop", file, row, None, draft.record(row), None, rule, "decision", reason)
        # Language versions must go on holding the same items.
        for sheet, source in versions(dataset):
            if file in (sheet.file, source.file) and row > 0:
                rows = dataset.shared(aligned, sheet, source)
                twins = (
                    [(sheet.file, rows[row])]
                    if file == source.file
                    else [(source.file, r) for r in rows.index[rows == row]]
                )
                for other, twin in twins:
                    self._set_aside(other, int(twin), "parallel-mismatch", reason)

    def _issue(self, finding: Finding) -> Issue:
        own = tuple(spots(self.benches, finding))
        rulings = map(self._ruling, own)
        return Issue(finding, own, tuple(ruling if ruling and ruling.action == "keep" else None for ruling in rulings))

    def _left(self, doubts: list[Issue]) -> list[Issue]:
        issues = [self._issue(finding) for finding in self.after.findings if finding.severity != "info"]
        issues = [issue for issue in issues if not self._is_our_doing(issue)]
        edited = {(entry.file, entry.row_id, entry.column) for entry in self.ledger if entry.origin != "rule"}
        edited |= {(s.file, s.row, s.column) for i in issues if i.finding.rule in TRANSLATION_RULES for s in i.spots}
        return issues + [
            doubt
            for doubt in doubts
            if all(
                (s.file, s.row, s.column) not in edited and self.benches[s.file].draft.has(s.row) for s in doubt.spots
            )
        ]

    def _is_our_doing(self, issue: Issue) -> bool:
        """Rows that a decision set aside are not missing, and values that it set are no mismatch."""
        finding, bench = issue.finding, self.benches.get(issue.finding.file)
        if finding.rule == "reference-mismatch":
            return all((spot.file, spot.row, spot.column) in self._settled for spot in issue.spots)
        if not bench or not bench.draft.dropped:
            return False
        if finding.rule == "missing-row":
            gone = {bench.name(row) for row in bench.draft.dropped}
            keyless = bench.sheet.whole.keys is None and len(issue.spots) <= len(gone)
            return keyless or all(spot.name in gone for spot in issue.spots)
        documented = bench.sheet.spec.rows or bench.sheet.rows
        return finding.rule == "row-count" and 0 <= documented - finding.evidence["found"] <= len(bench.draft.dropped)
