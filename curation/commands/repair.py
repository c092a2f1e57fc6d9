"""`curate repair`"""

from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading
from curation.commands._decisions import audit_for_decisions, decisions_file
from curation.commands._option_groups import with_option_groups
from curation.errors import CurateError

Rules = list[str] | None


@with_option_groups
def command(
    path: options.DataPath,
    auditing: Auditing,
    decisions: options.Decisions = None,
    accept: Annotated[
        Rules, typer.Option(metavar="RULE,...", help="Accept the open fixes of a rule or a fingerprint.")
    ] = None,
    keep: Annotated[Rules, typer.Option(metavar="RULE,...", help="Leave its open cells as they are.")] = None,
    reason: Annotated[str, typer.Option(help="Why; recorded with each decision.")] = "",
    export: Annotated[
        Path | None, typer.Option(help="Write the open findings to a .csv or .xlsx review sheet.")
    ] = None,
    filled: Annotated[Path | None, typer.Option("--import", help="Record the decisions of a review sheet.")] = None,
    translate: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A chat or translation model, for the suspect and missing translations."),
    ] = None,
    translate_all: Annotated[
        bool, typer.Option("--translate-all", help="With --translate, propose a new text for every translation.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every edit in full, and export a line for each cell.")
    ] = False,
    allow_dropped_rows: options.AllowDroppedRows = False,
    *,
    reading: Reading,
) -> None:
    """Show the planned edits as a diff, and record decisions. The data is never written to."""
    from curation.commands.printing.repair import repair_lines
    from curation.review.deciding import Requests, decide_each

    if translate_all and not translate:
        raise CurateError("--translate-all needs a model. Name one with --translate.")
    requests = Requests(
        accept=options.split(accept),
        keep=options.split(keep),
        reason=reason,
        import_from=filled,
        export_to=export,
        translate=auditing.chat_options.translator(translate) if translate else None,
        allow_dropped_rows=allow_dropped_rows,
        each_cell=everything,
        translate_all=translate_all,
    )
    audit = audit_for_decisions(auditing, path, reading, decisions, requests)
    if len(audit.datasets) > 1 and (decisions or export or filled or translate):
        raise CurateError(
            f"{path} holds {len(audit.datasets)} datasets, and --decisions, --export, --import and --translate are "
            "for only one. Name the folder or the file of one dataset."
        )
    if decisions and not decisions.exists() and not requests.makes_decisions:
        raise CurateError(f"The decisions file {decisions} does not exist.")
    for reviewed in decide_each([(each, decisions_file(each, decisions)) for each in audit.datasets], requests):
        if export:
            progress.note("Fill in its columns `decision` and `reason`, and then use --import.")
        print("\n".join(repair_lines(reviewed.repair, reviewed.proposals, everything)))
    audit.raise_if_crashed()
