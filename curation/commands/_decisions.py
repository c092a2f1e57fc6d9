"""Audit the data, find its file of decisions and apply it, for the commands that use decisions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from curation import progress
from curation.commands._audited import Auditing, Reading
from curation.commands._dry_run import end_dry_run
from curation.errors import several_datasets_error

if TYPE_CHECKING:
    from curation.audit import Audit, DatasetAudit
    from curation.repair import Repair
    from curation.review.deciding import Requests


def audit_for_decisions(
    auditing: Auditing, path: str, reading: Reading, given: Path | None, requests: "Requests | None" = None
) -> "Audit":
    """Audit the data for a command that applies decisions. A dry run ends here, before anything can be written.

    Decisions identify rows by hash, and the first version of curate parsed some layouts differently. Its parsing is
    used for a dataset if more decisions then apply, whether they are stored or come from a review sheet.
    """
    from curation.models.chat.asking import Chat
    from curation.repair.first_reading import as_decided_on
    from curation.review.sheet_import import count_open_lines

    auditing.check_chat_options(requests.translate.name if requests and isinstance(requests.translate, Chat) else None)
    audited = partial(auditing.audit, path, reading)
    open_lines = partial(count_open_lines, requests.import_from) if requests and requests.import_from else None
    audit = as_decided_on(audited(), partial(audited, as_first_version=True), partial(_path, given=given), open_lines)
    if auditing.chat_options.dry_run:
        # The repaired data is audited too, and may have texts that the source lacks.
        end_dry_run(auditing, [repaired_as_decided(one, given) for one in audit.datasets], requests)
    return audit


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
    """Return the repair with its decisions applied. A file that the user names must exist; the default need not."""
    from curation.repair import repaired

    path = decisions_file(audit, given)
    return repaired(audit, path if given or path.exists() else None)


def note_missing_judge(repair: "Repair", given: Path | None) -> None:
    """Tell the user if a judge has read accepted translations, and this command has none."""
    from curation.repair.proposals import judges_of_accepted, proposals_file, read_proposals
    from curation.wording import listing

    if repair.before.resources.judge or not any(decision.source_seen for decision in repair.plan.decisions):
        return
    if judges := judges_of_accepted(repair.plan, read_proposals(proposals_file(_path(repair.before, given)))):
        progress.note(
            f"The accepted translations were judged by {listing(judges)}. Without the same --judge, this release "
            "does not show which of them were faulted or got no verdict."
        )


def _path(audit: "DatasetAudit", given: Path | None) -> Path:
    from curation.repair.decisions import decisions_file_in

    return given or decisions_file_in(Path(), audit.dataset)
