"""A repair as a diff."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from curation.printable import printable
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.repair.ledger import Entry
from curation.text.normalise import contrast, excerpt
from curation.text.phrases import count, listing

_SHOWN = 3


def changed(old: object, new: object, everything: bool) -> Iterator[str]:
    sides = ["(null)" if value in (None, "") else str(value) for value in (old, new)]
    if not everything and max(map(len, sides)) > 110:
        sides = list(contrast(sides[0], sides[1], 110))
    yield from (printable(mark + side) for mark, side in zip("-+", sides, strict=True))


def _hunk(entry: Entry, everything: bool) -> Iterator[str]:
    yield printable(f"@@ {entry.key or f'row {entry.row}'} {entry.column or ''}".rstrip() + f" @@ {entry.rule}")
    if entry.op == "set":
        yield from changed(entry.old, entry.new, everything)
    elif entry.op == "insert":
        yield "+(the row, from the reference)"
    else:
        yield printable(f"-{entry.old if everything else excerpt(entry.old, 110)}")


def _what(entry: Entry) -> str:
    if entry.op == "set":
        return f"{entry.rule}: {'set to null' if entry.new is None else 'changed'}, origin {entry.origin}"
    return f"{entry.rule}: {'row restored' if entry.op == 'insert' else 'row dropped'}, origin {entry.origin}"


def edit_counts(ledger: Sequence[Entry]) -> Counter[str]:
    """The cells of a restored row are part of restoring it."""
    return Counter(_what(entry) for entry in ledger if not entry.fills_restored_row)


def issue_lines(issues: Sequence[OpenFinding]) -> Iterator[str]:
    groups: dict[tuple[str, str, bool], list[OpenFinding]] = {}
    for issue in issues:
        groups.setdefault((issue.finding.severity, issue.finding.rule, bool(issue.undecided)), []).append(issue)
    for (severity, rule, undecided), own in groups.items():
        names = list(
            dict.fromkeys(flagged.title for issue in own for flagged in issue.cells if flagged.row or flagged.name)
        )
        what = own[0].finding.message if len(own) == 1 else count(len(own), "finding")
        offer = "; --accept applies its fix" * any(flagged.edit for issue in own for flagged in issue.undecided)
        state = offer if undecided else "; kept by a decision"
        yield printable(f"  {severity} {rule}: {what}" + f" ({listing(names, 3)})" * bool(names) + state)


def refusal_lines(repair: Repair, path: str) -> Iterator[str]:
    yield from issue_lines([issue for issue in repair.open_findings if issue.blocks])
    if not any(sheet.reference for sheet in repair.before.dataset.sheets):
        yield "If there is a source to restore from, give it with --reference."
    yield f"Decide with `curate repair {shlex.quote(path)}` and --accept RULE, --keep RULE or --export FILE."


def stale_lines(repair: Repair) -> Iterator[str]:
    for decision in repair.stale:
        place = " ".join(filter(None, [decision.file, decision.key, decision.column]))
        yield printable(
            f"stale decision, not applied: {decision.action} {decision.rule} on {place}; "
            "the value has changed, or is no longer flagged"
        )


def repair_diff(repair: Repair, proposals: Sequence[FlaggedCell], everything: bool) -> Iterator[str]:
    shown: Counter[str] = Counter()
    file = None
    for entry in repair.ledger:
        shown[_what(entry)] += 1
        if everything or (
            shown[_what(entry)] <= (_SHOWN if entry.op == "set" else 10) and not entry.fills_restored_row
        ):
            if file != entry.file:
                file = entry.file
                yield from (printable(f"{mark} {side}/{file}") for mark, side in (("---", "raw"), ("+++", "repaired")))
            yield from _hunk(entry, everything)
    waiting = [
        flagged for flagged in (*repair.undecided, *proposals) if flagged.edit and flagged.edit.operation == "set"
    ]
    for flagged in waiting if everything else waiting[: 4 * _SHOWN]:
        yield printable(
            f"@@ {flagged.title} {flagged.column} @@ needs a decision: "
            f"{flagged.finding.rule}: {flagged.finding.message}"
        )
        yield from changed(
            repair.tables[flagged.file].draft.value(flagged.row, flagged.column),
            flagged.edit and flagged.edit.new,
            everything,
        )
    counts = edit_counts(repair.ledger)
    yield ""
    rows = f"{repair.before.rows:,} → {count(repair.after.rows, 'row')}"
    yield (
        f"{printable(repair.before.name)}: {count(counts.total(), 'edit')} planned, {rows}"
        + " (--all shows each)" * (not everything and bool(counts))
    )
    yield from (printable(f"  {number:>7,}  {what}") for what, number in counts.items())
    if proposals:
        sound = sum(not flagged.finding.evidence["flagged"] for flagged in proposals)
        yield f"{count(len(proposals), 'new translation')}, {sound:,} not flagged again."
        yield "--accept new-translation takes those, and --export FILE lists them all for review."
    if repair.open_findings:
        yield "Still open:"
        yield from issue_lines(repair.open_findings)
    yield from stale_lines(repair)
    if repair.heavy_loss:
        yield printable(f"This drops {repair.heavy_loss}, so `curate release` needs --allow-dropped-rows.")
    blocking = sum(issue.blocks for issue in repair.open_findings)
    yield (
        f"Before a release, decide on {count(blocking, 'error')}: "
        "--accept RULE or --keep RULE with --reason, or --export FILE."
        if blocking
        else "No error is left open: `curate release` writes this."
    )
