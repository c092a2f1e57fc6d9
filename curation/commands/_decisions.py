"""Where the commands look for a dataset's decisions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from curation import progress
from curation.commands._audited import Auditing, Reading
from curation.errors import several_datasets_error

if TYPE_CHECKING:
    from curation.audit import Audit, DatasetAudit
    from curation.repair import Repair


def audit_for_decisions(
    auditing: Auditing, path: str, reading: Reading, given: Path | None, sheet: Path | None = None
) -> "Audit":
    """Audit the data in the reading that its decisions, and those in a review sheet, were made on."""
    from curation.repair.first_reading import as_decided_on
    from curation.review.sheet_import import count_open_lines

    audit = partial(auditing.audit, path, reading)
    open_lines = partial(count_open_lines, sheet) if sheet else None
    return as_decided_on(audit(), partial(audit, as_first_version=True), partial(_path, given=given), open_lines)


def only_dataset(audit: "Audit", path: str) -> "DatasetAudit":
    first, *others = audit.datasets
    if others:
        example = first.dataset.location.root if first.dataset.location else first.name
        raise several_datasets_error(path, len(audit.datasets), example)
    return first


def decisions_file(audit: "DatasetAudit", given: Path | None) -> Path:
    """The file that `--decisions` names, or else `NAME.decisions.toml` in the current folder."""
    path = _path(audit, given)
    if path.exists():
        progress.note(f"Decisions are read from {path}.")
    return path


def repaired_as_decided(audit: "DatasetAudit", given: Path | None) -> "Repair":
    """A file that the user names must exist. The default one need not."""
    from curation.repair import repaired

    path = decisions_file(audit, given)
    return repaired(audit, path if given or path.exists() else None)


def _path(audit: "DatasetAudit", given: Path | None) -> Path:
    from curation.repair.decisions import decisions_file_in

    return given or decisions_file_in(Path(), audit.dataset)
