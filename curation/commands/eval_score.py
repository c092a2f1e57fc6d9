"""`curate eval score`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from curation.commands._audited import Reading
from curation.commands._dry_run import end_dry_run
from curation.commands._flags import with_flags
from curation.commands._option_groups import with_option_groups
from curation.commands._outputs import Format, Out, Report, check_outputs, write_outputs
from curation.commands._scored_data import AuditingForScores, Data
from curation.errors import CurateError


@with_option_groups
def command(
    data: Data,
    more_responses: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", hidden=True)] = None,
    output_format: Format = "text",
    out: Out = None,
    report: Report = None,
    *,
    auditing: AuditingForScores,
    reading: Reading,
) -> None:
    """Score models' responses, and show what a release's repairs and the open findings do to the leaderboard.

    Give one or several paths after --responses. It works for choices, for labels in one column, and for short answers.
    """
    from curation.commands.printing.leaderboard import leaderboard_text
    from curation.evaluation.leaderboard.scoring import score
    from curation.evaluation.leaderboard.tables import as_html
    from curation.tables.stored_json import as_json

    if not auditing.responses:
        raise CurateError("Give --responses: a table of what models answered, a harness's log, or a folder of them.")
    auditing.check_chat_options()
    paths = [*auditing.responses, *(more_responses or ())]
    check_outputs([out, report], paths, Path(data))
    opened = replace(auditing, responses=paths).opened(data, reading)
    if auditing.chat_options.dry_run:
        end_dry_run(auditing)
    result = score(opened, paths)
    result["notes"] = list(map(with_flags, result["notes"]))
    write_outputs(out, report, result, lambda: as_html(result))
    print(as_json(result) if output_format == "json" else leaderboard_text(result))
