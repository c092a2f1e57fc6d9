"""`curate release`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curation import progress
from curation.commands import _options as options
from curation.commands._audited import Auditing, Reading
from curation.commands._decisions import audit_for_decisions, note_missing_judge, repaired_as_decided
from curation.commands._flags import with_flags
from curation.commands._option_groups import with_option_groups
from curation.commands._terminal import say
from curation.errors import CurateError

if TYPE_CHECKING:
    from curation.release.refusals import Refused
    from curation.release.writing import ReleaseResult
    from curation.repair import Repair


@with_option_groups
def command(
    path: options.DataPath,
    auditing: Auditing,
    out: Annotated[Path, typer.Option(help="The folder for releases.")] = Path("clean"),
    decisions: options.Decisions = None,
    version: Annotated[str | None, typer.Option(help="[default: derived from the diff]")] = None,
    name: Annotated[str | None, typer.Option(help="The release's name. [default: the dataset's]")] = None,
    curator: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Who made this edition, for its card; repeatable. [default: the schema's]"),
    ] = None,
    allow_dropped_rows: options.AllowDroppedRows = False,
    allow_lost_decisions: Annotated[
        bool, typer.Option("--allow-lost-decisions", help="Go on although decisions of the last version are missing.")
    ] = False,
    *,
    reading: Reading,
) -> None:
    """Repair, validate again, and write clean/NAME/VERSION/. Exits 1 if it refuses, as while an error is open."""
    from curation.commands.printing.repair import stale_lines
    from curation.release.refusals import Refused
    from curation.release.writing import write_release

    audit = audit_for_decisions(auditing, path, reading, decisions)
    if name and len(audit.datasets) > 1:
        raise CurateError(f"{path} holds {len(audit.datasets)} datasets, but --name can name only one.")
    exit_status = 0
    for dataset_audit in audit.datasets:
        repair = repaired_as_decided(dataset_audit, decisions)
        for line in stale_lines(repair):
            progress.note(line)
        note_missing_judge(repair, decisions)
        try:
            result = write_release(
                repair,
                out,
                reading.read_options(),
                version,
                name=name,
                allow_dropped_rows=allow_dropped_rows,
                allow_lost_decisions=allow_lost_decisions,
                curators=curator or (),
            )
        except Refused as refusal:
            say(*_refusal_with_hint(refusal, repair, path))
            exit_status = 1
        else:
            say(*_result_lines(result, repair))
    raise typer.Exit(exit_status)


def _result_lines(result: "ReleaseResult", repair: "Repair") -> Iterator[str]:
    from curation.commands.printing.repair import open_finding_lines
    from curation.release import dropin
    from curation.wording import count, listing

    release, manifest = result.release, result.release.manifest
    if not result.is_new:
        yield f"Nothing changed since {release.path}; no new version was written."
        return
    facts = [
        count(sum(table["rows"] for table in manifest["tables"]), "row"),
        count(manifest["edits"], "ledger entry", "ledger entries"),
    ]
    if result.step:
        facts.append(f"a {result.step} step from {manifest['previous']}")
    yield f"Released {release.path}: {', '.join(facts)}"
    yield f"sha256:{release.digest}"
    if manifest["companions"]:
        yield f"Copied along with the data into {dropin.FOLDER}/: {listing(manifest['companions'])}"
    if result.files_left_out:
        yield f"Not in the release: {listing(result.files_left_out)}"
    if columns := set(release.row_id_columns.values()):
        yield f"Rows without a key have a stable id in data/, in the column {columns.pop()}."
    if not release.schema.curators:
        yield "Its card does not say who made this edition; --curator NAME records that."
    if repair.open_findings:
        yield "Open, and listed in its card:"
        yield from open_finding_lines(repair.open_findings)


def _refusal_with_hint(refusal: "Refused", repair: "Repair", path: str) -> list[str]:
    """The library's problem and remedy, with flags. Open errors are listed, with the command that decides on them."""
    from curation.commands.printing.repair import refusal_lines
    from curation.release.refusals import OpenErrors

    if isinstance(refusal, OpenErrors):
        return [refusal.problem, *refusal_lines(repair, path)]
    return [refusal.problem, with_flags(refusal.remedy)] if refusal.remedy else [refusal.problem]
