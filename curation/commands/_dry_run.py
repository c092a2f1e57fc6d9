"""End a command under `--dry-run`, before it can write anything."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

import typer

from curation.commands._audited import Auditing

if TYPE_CHECKING:
    from curation.repair import Repair
    from curation.review.deciding import Requests


def dry_run_sentence(auditing: Auditing) -> str:
    from curation.wording import count

    return f"Dry run: {count(auditing.chat_options.budget.used, 'request')} would be sent. Nothing was written."


def end_dry_run(auditing: Auditing, repairs: Sequence["Repair"] = (), requests: "Requests | None" = None) -> NoReturn:
    """Print how many requests the audits so far would have sent, together with those for new translations."""
    from curation.models.chat.asking import Chat
    from curation.repair.translating import propose_translations

    translator = requests.translate if requests else None
    for repair in repairs:
        if requests and isinstance(translator, Chat):
            propose_translations(repair, translator, requests.translate_all)
    print(dry_run_sentence(auditing))
    if translator and auditing.judge:
        print("The judge also reads each new translation, and what it flags is translated too. That takes more.")
    if auditing.judge and requests and requests.makes_decisions:
        print("The new decisions were not made. The judge also reads what they change, which may take more requests.")
    raise typer.Exit
