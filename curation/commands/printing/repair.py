"""A repair as a diff, with what it leaves open."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from curation.commands._flags import with_flags
from curation.printable import printable
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.repair.ledger import Entry
from curation.repair.translating import NEW_TRANSLATION
from curation.report.edits import edit_counts, kind_of_edit
from curation.wording import contrast, count, excerpt, listing

# How many edits of each kind are shown without `--all`, and the length to which values are cut.
_SHOWN_CELLS = 3
_SHOWN_ROWS = 10
_SHOWN_PROPOSALS = 12
_LONGEST_VALUE = 110


def repair_lines(repair: Repair, proposals: Sequence[FlaggedCell], everything: bool) -> Iterator[str]:
    """All that `curate repair` prints. `proposals` are new translations."""
    yield from _planned_edits(repair.ledger, everything)
    yield from _proposed_edits(repair, proposals, everything)
    yield ""
    yield from _totals(repair, everything)
    if proposals:
        sound = sum(not cell.finding.evidence["flagged"] for cell in proposals)
        yield f"{count(len(proposals), 'new translation')}, {sound:,} not flagged again."
        yield f"--accept {NEW_TRANSLATION} takes those, and --export FILE lists them all for review."
    if repair.open_findings:
        yield "Still open:"
        yield from open_finding_lines(repair.open_findings)
    yield from stale_lines(repair)
    if drops := repair.describe_excess_drops():
        yield printable(f"This drops {drops}, so `curate release` needs --allow-dropped-rows.")
    if errors := sum(entry.blocks for entry in repair.open_findings):
        ways = "--accept RULE or --keep RULE with --reason, or --export FILE"
        yield f"Before a release, decide on {count(errors, 'error')}: {ways}."
    else:
        yield "No error is left open: `curate release` writes this."


def changed_lines(old: object, new: object, everything: bool) -> tuple[str, str]:
    """The two lines of a diff for one cell. Long values are cut to the place where they differ."""
    before, after = ("(null)" if value in (None, "") else str(value) for value in (old, new))
    if not everything and max(len(before), len(after)) > _LONGEST_VALUE:
        before, after = contrast(before, after, _LONGEST_VALUE)
    return printable(f"-{before}"), printable(f"+{after}")


def _planned_edits(ledger: Sequence[Entry], everything: bool) -> Iterator[str]:
    file = None
    for entry in ledger if everything else _examples(ledger):
        if file != entry.file:
            file = entry.file
            yield printable(f"--- raw/{file}")
            yield printable(f"+++ repaired/{file}")
        place = " ".join(filter(None, [entry.key or f"row {entry.row}", entry.column]))
        yield printable(f"@@ {place} @@ {entry.rule}")
        if entry.op == "set":
            yield from changed_lines(entry.old, entry.new, everything)
        elif entry.op == "insert":
            yield "+(the row, from the reference)"
        else:
            yield printable(f"-{entry.old if everything else excerpt(entry.old, _LONGEST_VALUE)}")


def _examples(ledger: Sequence[Entry]) -> Iterator[Entry]:
    """The first few entries of each kind."""
    seen: Counter[str] = Counter()
    for entry in ledger:
        kind = kind_of_edit(entry)
        seen[kind] += 1
        if not entry.fills_restored_row and seen[kind] <= (_SHOWN_CELLS if entry.op == "set" else _SHOWN_ROWS):
            yield entry


def _proposed_edits(repair: Repair, proposals: Sequence[FlaggedCell], everything: bool) -> Iterator[str]:
    waiting = [(cell, cell.edit) for cell in (*repair.undecided, *proposals) if cell.edit]
    waiting = [(cell, edit) for cell, edit in waiting if edit.operation == "set"]
    for cell, edit in waiting if everything else waiting[:_SHOWN_PROPOSALS]:
        finding = cell.finding
        yield printable(f"@@ {cell.title} {cell.column} @@ needs a decision: {finding.rule}: {finding.message}")
        yield from changed_lines(repair.tables[cell.file].draft.value(cell.row, cell.column), edit.new, everything)


def _totals(repair: Repair, everything: bool) -> Iterator[str]:
    counts = edit_counts(repair.ledger)
    rows = f"{repair.before.rows:,} → {count(repair.after.rows, 'row')}"
    hint = " (--all shows each)" if counts and not everything else ""
    yield printable(f"{repair.before.name}: {count(counts.total(), 'edit')} planned, {rows}{hint}")
    yield from (printable(f"  {number:>7,}  {kind}") for kind, number in counts.items())


def open_finding_lines(open_findings: Sequence[OpenFinding]) -> Iterator[str]:
    """One line for the undecided findings of each rule and severity, and one for those that are kept."""
    groups: dict[tuple[str, str, bool], list[OpenFinding]] = {}
    for entry in open_findings:
        groups.setdefault((entry.finding.severity, entry.finding.rule, bool(entry.undecided)), []).append(entry)
    for (severity, rule, is_undecided), group in groups.items():
        summary = with_flags(group[0].finding.message) if len(group) == 1 else count(len(group), "finding")
        line = f"  {severity} {rule}: {summary}"
        if rows := dict.fromkeys(cell.title for entry in group for cell in entry.cells if cell.row or cell.name):
            line += f" ({listing(list(rows), 3)})"
        if not is_undecided:
            line += "; kept by a decision"
        elif any(cell.edit for entry in group for cell in entry.undecided):
            line += "; --accept applies its fix"
        yield printable(line)


def refusal_lines(repair: Repair, path: str) -> Iterator[str]:
    """The errors that stand in the way of a release, and how to decide on them."""
    yield from open_finding_lines([entry for entry in repair.open_findings if entry.blocks])
    if not any(sheet.reference for sheet in repair.before.dataset.sheets):
        yield "If there is a source to restore from, give it with --reference."
    yield f"Decide with `curate repair {shlex.quote(path)}` and --accept RULE, --keep RULE or --export FILE."


def stale_lines(repair: Repair) -> Iterator[str]:
    for rule, decisions in Counter(decision.rule for decision in repair.unmatched_accepts).items():
        yield (
            f"Not applied: {count(decisions, 'decision')} to accept {rule}, which did not run in full. "
            "Their rows have changed, or they were made with another path or other options."
        )
    for decision in repair.stale:
        place = " ".join(filter(None, [decision.file, decision.key, decision.column]))
        yield printable(
            f"A stale decision is not applied: {decision.action} {decision.rule} on {place}. "
            "The data there has changed, or is no longer flagged. Decide again, or delete the decision."
        )
