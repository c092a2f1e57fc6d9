"""One sitting of a curator: propose translations, record decisions, export what is still open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curation import progress
from curation.audit import DatasetAudit
from curation.errors import CurateError
from curation.repair import Planned, plan
from curation.repair.decisions import record
from curation.repair.planning import MOST_DROPPED
from curation.repair.review import export_sheet, import_sheet, in_bulk
from curation.repair.spots import Spot, ticket
from curation.repair.translating import propose_translations
from curation.spec.model import Decision
from curation.text.phrases import count


@dataclass(frozen=True)
class Requests:
    accept: Sequence[str] = ()
    keep: Sequence[str] = ()
    reason: str = ""
    import_from: Path | None = None
    export_to: Path | None = None
    translate: str | None = None
    allow_dropped_rows: bool = False

    def __post_init__(self) -> None:
        if (self.accept or self.keep) and not self.reason.strip():
            raise CurateError("--accept and --keep need a --reason, which is recorded with each decision")


def _names(entries: Sequence[str]) -> list[str]:
    return [name.strip() for entry in entries for name in entry.split(",")]


def decide_each(
    audits: Sequence[DatasetAudit], decisions: Path | None, requests: Requests
) -> Iterator[tuple[Planned, list[Spot]]]:
    """`decide` for each dataset. A rule that is accepted or kept must be open in at least one of them."""
    if len(audits) == 1 or not (requests.accept or requests.keep):
        yield from (decide(audit, decisions, requests) for audit in audits)
        return
    open_names = [
        {name for spot in plan(audit).repair.undecided for name in (spot.finding.rule, spot.finding.fingerprint)}
        for audit in audits
    ]
    accept, keep = _names(requests.accept), _names(requests.keep)
    if closed := set(accept + keep).difference(*open_names):
        raise CurateError(f"Nothing of {min(closed)!r} is open in any of the {len(audits)} datasets.")
    for audit, names in zip(audits, open_names, strict=True):
        accepted, kept = ([name for name in asked if name in names] for asked in (accept, keep))
        yield decide(audit, decisions, replace(requests, accept=accepted, keep=kept))


def decide(audit: DatasetAudit, decisions: Path | None, requests: Requests) -> tuple[Planned, list[Spot]]:
    """The repair after these requests, and the proposed translations that still wait for a decision."""
    planned = plan(audit, decisions, must_exist=not (requests.accept or requests.keep or requests.import_from))
    repair = planned.repair
    proposals = propose_translations(repair, requests.translate) if requests.translate else []
    waiting = [*repair.undecided, *proposals]
    new = import_sheet(repair, waiting, requests.import_from) if requests.import_from else []
    for action, rules in (("accept", requests.accept), ("keep", requests.keep)):
        for rule in _names(rules):
            new += in_bulk(waiting, rule, action, requests.reason)  # type: ignore[arg-type]
    if new:
        if not requests.allow_dropped_rows:
            _refuse_errata_as_reference(waiting, new, audit.rows)
        record(planned.decisions_file, new)
        progress.note(f"{planned.decisions_file}: {count(len(new), 'decision')} recorded")
        planned = plan(audit, planned.decisions_file)
        settled = {(decision.file, decision.key, decision.column) for decision in new if decision.action == "set"}
        proposals = [spot for spot in proposals if (spot.file, spot.name, spot.column) not in settled]
    if requests.export_to:
        lines = export_sheet(planned.repair, [*planned.repair.undecided, *proposals], requests.export_to)
        progress.note(f"{requests.export_to}: {count(lines, 'line')}; fill in decision and reason, then use --import")
    return planned, proposals


def _refuse_errata_as_reference(waiting: Sequence[Spot], new: Sequence[Decision], rows: int) -> None:
    """A short list of corrections, given as the reference, makes every other row look like one too many."""
    accepted = {ticket(d.rule, d.file, d.key, d.column, d.seen) for d in new if d.action == "accept"}
    absent = [spot for spot in waiting if spot.finding.rule == "reference-mismatch" and spot.finding.kind == "extra"]
    dropped = sum(spot.ticket in accepted for spot in absent)
    if dropped > MOST_DROPPED * rows:
        others = (s.finding for s in waiting if s.finding.rule == "reference-mismatch" and s.finding.kind != "extra")
        fingerprints = ",".join(dict.fromkeys(finding.fingerprint for finding in others))
        raise CurateError(
            f"This would drop {dropped:,} of {count(rows, 'row')}, because the reference lacks them, so nothing was "
            "recorded. A reference is a whole copy of the table. If yours is a list of errata, accept only the cells "
            f"that it corrects{f', with --accept {fingerprints}' * bool(fingerprints)}. "
            "If the rows are meant to go, add --allow-dropped-rows"
        )
