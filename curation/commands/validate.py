"""`curate validate`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curation import progress
from curation.commands._audited import Auditing, Reading
from curation.commands._dry_run import dry_run_sentence
from curation.commands._flags import audit_with_flags, with_flags
from curation.commands._option_groups import with_option_groups

if TYPE_CHECKING:
    from curation.audit import Audit

Format = Literal["text", "json", "sarif", "junit", "github", "markdown"]


@with_option_groups
def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Tables, folders of tables, or hf:// names.")],
    auditing: Auditing,
    fail_on: Annotated[Literal["error", "warning", "never"], typer.Option(help="What makes it exit 1.")] = "error",
    format: Annotated[Format, typer.Option(help="The form of the output.")] = "text",
    everything: Annotated[bool, typer.Option("--all", help="List every finding as text.")] = False,
    baseline: Annotated[Path | None, typer.Option(help="Findings in this file do not fail the run.")] = None,
    write_baseline: Annotated[Path | None, typer.Option(help="Record today's findings as known.")] = None,
    engine: Annotated[Literal["pandera", "gx"], typer.Option(help="What runs the schema's constraints.")] = "pandera",
    data_docs: Annotated[Path | None, typer.Option(help="Build Great Expectations' Data Docs in this folder.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS|local", help="Run on a Dask cluster.")] = None,
    *,
    reading: Reading,
) -> None:
    """Audit datasets, and say what is wrong with them."""
    from curation.audit import baseline as baselines
    from curation.wording import count

    auditing.check_chat_options()
    audited = partial(auditing.audit, paths, reading, engine=engine, scheduler=scheduler)
    audit = audited()
    if baseline and not write_baseline:
        from curation.repair.first_reading import as_baseline_was_written

        audit = as_baseline_was_written(audit, partial(audited, as_first_version=True), baseline)
    if auditing.chat_options.dry_run:
        data_docs = write_baseline = None
    if data_docs:
        from curation.report.data_docs import build_data_docs

        progress.note(f"The Data Docs are at {build_data_docs(audit, data_docs)}")
    if write_baseline:
        baselines.write_baseline(audit, write_baseline)
        progress.note(f"Recorded {count(len(audit.findings), 'finding')} in {write_baseline}.")
    if known := baseline or write_baseline:
        audit, stale = baselines.with_baseline(audit, known)
        if stale:
            progress.note(f"{known} lists {count(stale, 'cell')} no longer flagged. Update it with --write-baseline.")
    _print(audit, format, fail_on, everything)
    if auditing.chat_options.dry_run:
        # In any other format, standard output holds only the document.
        (print if format == "text" else progress.note)(dry_run_sentence(auditing))
    audit.raise_if_crashed()
    raise typer.Exit(int(audit.fails(fail_on)))


def _print(audit: "Audit", format: Format, fail_on: str, everything: bool) -> None:
    from curation.report import formats, markdown, summary

    hinted = audit_with_flags(audit)
    if format == "text":
        from curation.commands.printing.audit import print_audit

        print_audit(hinted, everything=everything)
        return
    for dataset_audit in hinted.datasets:
        for note in summary.reading_notes(dataset_audit.dataset):
            progress.note(note)
    if format == "sarif" and (overflow := formats.sarif_overflow_note(audit)):
        progress.note(overflow)
    writers = {
        "json": lambda: formats.as_json(audit),
        "sarif": lambda: formats.as_sarif(hinted, Path.cwd()),
        "junit": lambda: formats.as_junit(hinted, fail_on),
        "github": lambda: formats.as_github(hinted, Path.cwd()),
        "markdown": lambda: markdown.as_markdown(hinted, with_flags),
    }
    print(writers[format]())
