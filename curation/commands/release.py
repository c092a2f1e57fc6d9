from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading, with_option_groups
from curation.commands._decisions import repaired_as_decided
from curation.commands._terminal import say
from curation.errors import CurateError


@with_option_groups
def command(
    path: options.DataPath,
    auditing: Auditing,
    out: Annotated[Path, typer.Option(help="The folder for releases.")] = Path("clean"),
    decisions: options.Decisions = None,
    version: Annotated[str | None, typer.Option(help="[default: derived from the diff]")] = None,
    name: Annotated[str | None, typer.Option(help="The release's name. [default: the dataset's]")] = None,
    allow_dropped_rows: options.AllowDroppedRows = False,
    allow_lost_decisions: Annotated[
        bool, typer.Option("--allow-lost-decisions", help="Go on although decisions of the last version are missing.")
    ] = False,
    *,
    reading: Reading,
) -> None:
    """Repair, validate again, and write clean/NAME/VERSION/. Exits 1 if it refuses, as while an error is open."""
    from curation.commands.printing.repair import open_finding_lines, refusal_lines, stale_lines
    from curation.release.guards import OpenErrors, Refused
    from curation.release.writing import write_release

    audit, refused = auditing.audit(path, reading), False
    if name and len(audit.datasets) > 1:
        raise CurateError(f"--name: {path} holds {len(audit.datasets)} datasets, and a name is for one")
    for dataset_audit in audit.datasets:
        repair = repaired_as_decided(dataset_audit, decisions)
        for line in stale_lines(repair):
            progress.note(line)
        try:
            outcome = write_release(
                repair,
                out,
                reading.read_options(),
                version,
                name=name,
                allow_dropped_rows=allow_dropped_rows,
                allow_lost_decisions=allow_lost_decisions,
            )
        except Refused as refusal:
            refused = True
            say(refusal, *(refusal_lines(repair, path) if isinstance(refusal, OpenErrors) else ()))
            continue
        say(outcome.summary)
        if outcome.is_new and repair.open_findings:
            say("Open, and listed in its card:", *open_finding_lines(repair.open_findings))
    raise typer.Exit(int(refused))
