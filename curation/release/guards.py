"""Refuse a release that would undo earlier work, or lose much of the data, unless that is meant."""

from collections.abc import Iterator

from curation.checks import reference_rules
from curation.errors import CurateError
from curation.release.manifest import DECISIONS, Release
from curation.release.paired_files import broken_pairs
from curation.release.undoing import lost_decisions
from curation.repair import Repair
from curation.spec.model import TableSpec
from curation.tables import Table
from curation.text.phrases import count, listing

# Two versions of one dataset share at least this part of the smaller one's items; unrelated ones share next to none.
_SHARED_ITEMS = 0.05
_LISTED_DECISIONS = 10


class Refused(CurateError):
    """The release was not written, for a reason that a curator must settle."""


class OpenErrors(Refused):
    """An error has neither a safe fix nor a decision."""


def check_errors(repair: Repair) -> None:
    if blocking := sum(issue.blocks for issue in repair.open_findings):
        raise OpenErrors(
            f"{repair.before.name} is not released: {count(blocking, 'error')} with neither a safe fix nor a decision"
        )
    if not repair.tables:
        raise Refused(f"{repair.before.name} is not released: none of its files could be read.")


def check_dropped_rows(repair: Repair) -> None:
    if not (loss := repair.heavy_loss):
        return
    rules = list(dict.fromkeys(entry.rule for entry in repair.ledger if entry.op == "drop"))
    message = f"{repair.before.name} is not released: it would drop {loss}, by decisions on {listing(rules)}."
    if reference_rules().intersection(rules):
        message += " A reference is a whole copy of the table; a list of errata is not, and lacks rows that are sound."
    raise Refused(f"{message} If this is meant, add --allow-dropped-rows.")


def check_paired_files(repair: Repair) -> None:
    for file, other in broken_pairs(repair):
        raise Refused(
            f"{repair.before.name} is not released: it would drop rows from {file} but not from {other}, which has "
            "as many and seems to go with it line by line. Every later pair would then be wrong. Keep those rows, "
            "or, if the two files are not paired, add --allow-dropped-rows."
        )


def check_same_dataset(repair: Repair, previous: Release, inputs: dict[str, dict]) -> None:
    """Datasets in different folders can have the same name, and must not become versions of each other."""
    if any(fingerprint in previous.manifest["inputs"].values() for fingerprint in inputs.values()):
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
    if not (lost := lost_decisions(repair, previous)):
        return
    more = [f"and {len(lost) - _LISTED_DECISIONS:,} more"] if len(lost) > _LISTED_DECISIONS else []
    held = str(previous.path / DECISIONS) if DECISIONS in previous.manifest["outputs"] else "FILE"
    had_reference = bool(previous.manifest["reference"])
    raise Refused(
        f"{repair.before.name} is not released: it would lose {count(len(lost), 'decision')} of version "
        f"{previous.version}:\n"
        + "".join(f"  {line}\n" for line in (*lost[:_LISTED_DECISIONS], *more))
        + f"Give that version's decisions with --decisions {held}{' and its --reference' if had_reference else ''}, "
        "run the rules that they are about, and decide again on any that are stale. "
        "If they are meant to go, add --allow-lost-decisions."
    )
