from pathlib import Path
from typing import Annotated

import typer

from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading, with_option_groups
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
        str | None, typer.Option(metavar="MODEL", help="Propose new translations with this model.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every edit in full.")] = False,
    allow_dropped_rows: options.AllowDroppedRows = False,
    *,
    reading: Reading,
) -> None:
    """Show the planned edits as a diff, and record decisions. The data is never written to."""
    from curation.repair.deciding import Requests, decide_each
    from curation.report.edits import repair_diff

    requests = Requests(accept or (), keep or (), reason, filled, export, translate, allow_dropped_rows)
    audit = auditing.audit(path, reading)
    if len(audit.datasets) > 1 and (decisions or export or filled or translate):
        raise CurateError(
            f"{path}: holds {len(audit.datasets)} datasets, and --decisions, --export, --import and --translate are "
            "for one. Name its folder or its file"
        )
    for planned, proposals in decide_each(audit.datasets, decisions, requests):
        print("\n".join(repair_diff(planned.repair, proposals, everything)))
    audit.raise_if_crashed()
