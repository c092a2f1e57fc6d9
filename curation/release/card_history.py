"""The lines of the dataset card that say what changed since the previous version, and by which decisions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from curation.release.card_edits import counted, quoted
from curation.release.differences import TableDifference
from curation.release.manifest import Release
from curation.repair import Repair
from curation.spec.model import Decision, Schema
from curation.wording import count, listing

# These keep the card short, and were chosen by judgement.
_LISTED_NAMES = 5
_LISTED_COLUMNS = 8
_LISTED_REASONS = 8

_PURPOSES = {
    "accept": "to accept a proposed fix",
    "keep": "to keep what a rule flagged",
    "set": "to correct a cell",
    "drop": "to drop a row",
    "add": "to add a row",
}


@dataclass(frozen=True)
class Predecessor:
    """The version before a new release, and how the new one differs from it."""

    release: Release
    differences: Sequence[TableDifference]


def history_lines(predecessor: Predecessor, repair: Repair, schema: Schema, manifest: Mapping[str, Any]) -> list[str]:
    """Sentences in plain text. `schema` and `manifest` are those of the new release."""
    previous = predecessor.release
    data = list(_data_lines(predecessor.differences, previous.version))
    others = [*_input_lines(previous, schema, manifest), *_decision_lines(previous, repair)]
    if not data and not others:
        others = ["Only the schema, the checks that ran or the files beside the data differ."]
    return [*(data or ["No row or cell changed."]), *others]


def _data_lines(differences: Sequence[TableDifference], previous_version: str) -> Iterator[str]:
    def named(table: str, row: str) -> str:
        name = f"key {row}" if row.isdigit() else row
        return name if len(differences) == 1 else f"{table} {name}"

    if added := [named(table.table, row) for table in differences for row in table.added_rows]:
        yield f"{counted(len(added), 'row', 'added')}: {listing(added, _LISTED_NAMES)}."
    if removed := [named(table.table, row) for table in differences for row in table.removed_rows]:
        has_numbers = any(row.startswith("row ") for table in differences for row in table.removed_rows)
        numbering = f" (as numbered in {previous_version})" if has_numbers else ""
        yield f"{counted(len(removed), 'row', 'removed')}: {listing(removed, _LISTED_NAMES)}{numbering}."
    if cells := Counter(cell.column for table in differences for cell in table.changed_cells):
        by_column = [f"{number:,} in {column}" for column, number in cells.most_common(_LISTED_COLUMNS)]
        rest = len(cells) - len(by_column)
        others = f", and the rest in {count(rest, 'other column')}" if rest else ""
        yield f"{count(cells.total(), 'cell')} changed: {', '.join(by_column)}{others}."
    for done, columns in (
        ("added", [column for table in differences for column in table.added_columns]),
        ("removed", [column for table in differences for column in table.removed_columns]),
    ):
        if names := list(dict.fromkeys(columns)):
            yield f"{counted(len(names), 'column', done)}: {listing(names, _LISTED_NAMES)}."


def _input_lines(previous: Release, schema: Schema, manifest: Mapping[str, Any]) -> Iterator[str]:
    """What else is different: the files that the release was made from, its row ids and its curators."""
    old, new = previous.manifest["inputs"], manifest["inputs"]
    if files := [file for file in old | new if old.get(file) != new.get(file)]:
        yield f"The source itself is different, in {listing(files, _LISTED_NAMES)}."
    if previous.manifest["reference"] != manifest["reference"]:
        yield "The reference is different." if manifest["reference"] else "No reference was used this time."
    if not previous.row_id_columns and any(table["row_id_column"] for table in manifest["tables"]):
        yield "Rows now have stable ids."
    if previous.schema.curators != schema.curators:
        was = ", ".join(previous.schema.curators)
        yield f"Version {previous.version} was made by {was}." if was else "The curators are now recorded."


def _decision_lines(previous: Release, repair: Repair) -> Iterator[str]:
    earlier = [replace(decision, file=repair.plan.file_named(decision.file)) for decision in previous.decisions()]
    new = _absent_from(repair.applied, earlier)
    if previous.manifest["format_version"] == 1:
        # It kept no decisions, but its ledger has the reasons of those that made an edit.
        old_reasons = {entry.reason for entry in previous.ledger()}
        new = [one for one in new if one.action != "keep" and not any(old.endswith(one.reason) for old in old_reasons)]
    by_reason = Counter((decision.action, decision.reason) for decision in new)
    for (action, reason), number in by_reason.most_common(_LISTED_REASONS):
        yield f"{count(number, 'new decision')} {_PURPOSES[action]}: {quoted(reason)}"
    if rest := sum(number for _, number in by_reason.most_common()[_LISTED_REASONS:]):
        yield f"decisions.toml has {count(rest, 'more new decision')}."
    if gone := _absent_from(earlier, repair.applied):
        reasons = " ".join(map(quoted, list(dict.fromkeys(one.reason for one in gone))[:_LISTED_REASONS]))
        verb = "applies" if len(gone) == 1 else "apply"
        yield f"{count(len(gone), 'earlier decision')} no longer {verb}: {reasons}"


def _absent_from(decisions: Sequence[Decision], others: Sequence[Decision]) -> list[Decision]:
    present = set(others)
    return [decision for decision in decisions if decision not in present]
