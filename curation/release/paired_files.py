"""Find files that go together line by line, such as `test.txt` and `test_labels.txt`.

Nothing but their order pairs their rows, so a row that is dropped from one of them shifts every later pair.
"""

import mimetypes
from collections.abc import Iterator
from pathlib import Path

from curation.dataset import Sheet
from curation.repair import Repair
from curation.tables.filenames import not_data
from curation.tables.plaintext import PLAIN_TEXT_NOTE


def broken_pairs(repair: Repair) -> Iterator[tuple[str, str]]:
    """Each table that loses rows, with each file that seems to be paired with it and does not lose the same."""
    dataset = repair.before.dataset
    dropped = {file: edited.draft.changes().dropped for file, edited in repair.tables.items()}
    for sheet in (sheet for sheet in dataset.sheets if dropped[sheet.file]):
        for other in dataset.sheets:
            if dropped[other.file] != dropped[sheet.file] and _seem_paired(sheet, other):
                yield sheet.file, other.file
        for unread in dataset.unread:
            is_beside = Path(unread.file).parent == Path(sheet.table.source_file).parent
            if unread.path and is_beside and _may_hold_records(unread.path) and _lines(unread.path) == sheet.rows:
                yield sheet.file, unread.file


def _seem_paired(one: Sheet, other: Sheet) -> bool:
    """True for tables of one length and one split, if one is plain text or they have no column to be joined by."""
    splits = {one.spec.split, other.spec.split} - {""}
    if one.rows != other.rows or len(splits) > 1:
        return False
    return PLAIN_TEXT_NOTE in (*one.table.notes, *other.table.notes) or set(one.columns).isdisjoint(other.columns)


def _may_hold_records(path: Path) -> bool:
    return not not_data(path) and mimetypes.guess_type(path.name)[0] in (None, "text/plain")


def _lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for line in file if line.strip())
