"""`drop-in/`: the repaired data under the source's own file names, in the source's own format."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from curation.errors import CurateError
from curation.files import sha256
from curation.release.comparing import Expected, first_mismatch
from curation.release.manifest import digest_of
from curation.release.source_card import updated_card
from curation.repair.draft import Draft
from curation.repair.ledger import Entry
from curation.tables import Location, Unread
from curation.tables.hubcard import CARD_FILE
from curation.tables.patching import Place, write_patched

FOLDER = "drop-in"


def by_source_file(drafts: Iterable[Draft]) -> dict[str, list[Draft]]:
    """The tables of each file; only a workbook has several."""
    files: dict[str, list[Draft]] = {}
    for draft in drafts:
        if draft.raw.source:
            files.setdefault(draft.raw.source_file, []).append(draft)
    return files


def write_file(drafts: Sequence[Draft], target: Path) -> list[Place]:
    """Write one file with the ledger's changes to its own columns, and return where they were made."""
    assert drafts[0].raw.source
    tables = [(draft.raw, draft.changes().within(draft.raw.frame.columns)) for draft in drafts]
    return write_patched(drafts[0].raw.source, tables, target)


def mismatch(drafts: Sequence[Draft], ledger: Iterable[Entry], copy: Path, places: Sequence[Place]) -> str:
    """How a file in `drop-in/` is not its source plus the ledger, or "" if it is."""
    first = drafts[0].raw
    assert first.source
    expected = Expected(ledger, {draft.raw.file: set(draft.raw.frame) for draft in drafts})
    return first_mismatch(first.source, copy, first.delimiter, places, expected)


def write_tables(drafts: Sequence[Draft], ledger: Sequence[Entry], folder: Path) -> None:
    """Write every file, and check each as `verify` will, so that no release is made that would fail it."""
    for file, file_drafts in by_source_file(drafts).items():
        target = folder / FOLDER / file
        if problem := mismatch(file_drafts, ledger, target, write_file(file_drafts, target)):
            raise CurateError(
                f"{file}: cannot be released, since its copy is not the source plus the ledger: {problem}"
            )


def companions(unread: Sequence[Unread]) -> dict[str, Path]:
    """The files that go along with the data, by their names in `drop-in/`. The nearest licence wins a name."""
    paths: dict[str, Path] = {}
    for entry in sorted(unread, key=lambda entry: entry.file.count("../")):
        if entry.path:
            paths.setdefault(re.sub(r"^(\.\./)+", "", entry.file), entry.path)
    return paths


def write_companions(location: Location, drafts: Sequence[Draft], folder: Path) -> None:
    for name, path in companions(location.unread).items():
        target = folder / FOLDER / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
        if name == CARD_FILE and location.configs:
            gained = {draft.raw.file: len(draft.row_ids()) - len(draft.raw.frame) for draft in drafts}
            card = updated_card(card_text(path), location.configs, gained, _repair_remark(drafts, folder))
            target.write_bytes(card.encode(errors="surrogateescape"))


def _repair_remark(drafts: Sequence[Draft], folder: Path) -> str:
    """A sentence that differs between any two repairs of a source, or "" if no file is edited."""
    edited = {draft.raw.source_file for draft in drafts if draft.changes().within(draft.raw.frame.columns)}
    content = digest_of({file: sha256(folder / FOLDER / file) for file in edited})
    return f"Repaired with curate, data {content[:16]}." if edited else ""


def card_text(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")
