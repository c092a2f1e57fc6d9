"""The checks before a release is written. Each raises an error if the release must not go ahead."""

import os
from collections.abc import Mapping

from curation.errors import CurateError
from curation.release import dropin, refusals
from curation.release.lost_decisions import lost_decisions
from curation.release.manifest import FileHash, Release
from curation.release.paired_files import broken_pairs
from curation.repair import Repair
from curation.spec.model import TableSpec
from curation.tables import Table
from curation.tables.filenames import shown_name

# Two versions of a dataset must share this part of the smaller one's items. Chosen by judgement: it is low, because
# unrelated datasets share next to none.
_MIN_SHARED_ITEMS = 0.05


def check_errors(repair: Repair) -> None:
    repair.before.raise_if_crashed()
    repair.after.raise_if_crashed()
    if errors := sum(open_finding.blocks for open_finding in repair.open_findings):
        raise refusals.OpenErrors(repair.before.name, errors)
    if (judge := repair.before.resources.judge) and judge.has_only_failed:
        raise refusals.Refused(repair.before.name, f"its judge, {judge.name}, answered no request in full.")
    if not repair.tables:
        raise refusals.Refused(repair.before.name, "none of its files could be read.")


def check_dropped_rows(repair: Repair) -> None:
    if loss := repair.describe_excess_drops():
        rules = list(dict.fromkeys(entry.rule for entry in repair.ledger if entry.op == "drop"))
        raise refusals.TooManyRowsDropped(repair.before.name, loss, rules)
    if pair := next(broken_pairs(repair), None):
        raise refusals.PairedFilesBroken(repair.before.name, *pair)


def check_file_names(repair: Repair) -> None:
    """The manifest is UTF-8, and so cannot list a file whose name is not."""
    location = repair.before.dataset.location
    if not location:
        return
    for path in (*location.files, *dropin.companions(location.unread).values()):
        name = os.path.relpath(path, location.root)
        if shown_name(name) != name:
            raise CurateError(f"{shown_name(str(path))}: the file's name is not UTF-8. Rename it to release it.")


def check_same_dataset(repair: Repair, previous: Release, inputs: Mapping[str, FileHash]) -> None:
    """Datasets in different folders can have the same name, and must not become versions of each other."""
    if any(file_hash in previous.manifest["inputs"].values() for file_hash in inputs.values()):
        return
    new_items: set[str] = set()
    for sheet in repair.after.dataset.sheets:
        new_items |= _item_texts(sheet.table, sheet.spec)
    old_items: set[str] = set()
    for table in previous.tables():
        old_items |= _item_texts(table, previous.schema.table(table.file) or TableSpec())
    if len(new_items & old_items) < _MIN_SHARED_ITEMS * min(len(new_items), len(old_items)):
        raise refusals.NameTakenByOtherDataset(repair.before.name, previous)


def _item_texts(table: Table, spec: TableSpec) -> set[str]:
    """The cells of the item columns, or of all columns but the row ids if none is an item."""
    columns = spec.with_role("item") or [name for name in table.frame if name not in spec.holding("row_id")]
    return {cell for column in columns if column in table.frame for cell in table.frame[column].dropna()}


def check_decisions(repair: Repair, previous: Release) -> None:
    if lost := lost_decisions(repair, previous):
        raise refusals.DecisionsLost(repair.before.name, previous, lost)
