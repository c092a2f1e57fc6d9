"""Where the commands look for a dataset's decisions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from curation import progress
from curation.commands._audited import Auditing, Reading
from curation.errors import several_datasets_error

if TYPE_CHECKING:
    from curation.audit import Audit, DatasetAudit
    from curation.repair import Repair
    from curation.review.deciding import Requests


def audit_for_decisions(
    auditing: Auditing, path: str, reading: Reading, given: Path | None, requests: "Requests | None" = None
) -> "Audit":
    """Audit the data in the reading that its decisions, and those in a review sheet, were made on.

    A dry run ends here, before the command can write anything.
    """
    from curation.models.chat.asking import Chat
    from curation.repair.first_reading import as_decided_on
    from curation.review.sheet_import import count_open_lines

    auditing.check_chat_options(has_translator=bool(requests and isinstance(requests.translate, Chat)))
    audited = partial(auditing.audit, path, reading)
    open_lines = partial(count_open_lines, requests.import_from) if requests and requests.import_from else None
    audit = as_decided_on(audited(), partial(audited, as_first_version=True), partial(_path, given=given), open_lines)
    if auditing.chat_options.dry_run:
        _count_requests(auditing, audit, given, requests)
        raise typer.Exit
    return audit


def _count_requests(auditing: Auditing, audit: "Audit", given: Path | None, requests: "Requests | None") -> None:
    """The repaired data is audited too, and may have texts that the source lacks."""
    from curation.models.chat.asking import Chat
    from curation.repair.translating import propose_translations
    from curation.wording import count

    translator = requests.translate if requests else None
    for repair in [repaired_as_decided(one, given) for one in audit.datasets]:
        if requests and isinstance(translator, Chat):
            propose_translations(repair, translator, requests.translate_all)
    print(f"Dry run: {count(auditing.chat_options.budget.used, 'request')} would be sent. Nothing was written.")
    if translator and auditing.judge:
        print("The judge also reads each new translation, and what it flags is translated too. That takes more.")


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
