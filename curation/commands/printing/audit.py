"""The audit for a person at a terminal: the verdict, the findings worst first, and what was not checked."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from curation.audit import Audit, DatasetAudit
from curation.commands._flags import with_flags
from curation.commands.printing.console import Printer
from curation.dataset import Dataset
from curation.findings import Finding
from curation.report import inference, summary
from curation.report.coverage import coverage_of
from curation.report.verdict import verdict
from curation.wording import count, listing

# These limits keep the usual audit on one screen. `--all` lifts them.
_LISTED_FINDINGS = 6
_LISTED_ERRORS_WITH_DETAIL = 3
_FINDINGS_WITH_ADVICE = 7
_LISTED_NOTES = 5
_LISTED_UNSELECTED_RULES = 3
_LISTED_ROLE_TABLES = 3


def print_audit(audit: Audit, file: TextIO | None = None, everything: bool = False) -> None:
    printer = Printer(file)
    for position, dataset_audit in enumerate(audit.datasets):
        if position:
            printer.line()
        _print_verdict_and_findings(printer, dataset_audit, everything)
        _print_coverage_and_next_steps(printer, dataset_audit, everything)
    if len(audit.datasets) > 1:
        errors, warnings = (sum(one.counts[severity] for one in audit.datasets) for severity in ("error", "warning"))
        total = f"{count(errors, 'error')}, {count(warnings, 'warning')}"
        printer.line()
        printer.line(f"In all {len(audit.datasets):,} datasets: {total}", "bold")


def print_short_audit(audit: Audit, file: TextIO) -> None:
    """For a command that audits without models, and has none of the options of `curate validate`."""
    printer = Printer(file)
    for dataset_audit in audit.datasets:
        _print_verdict_and_findings(printer, dataset_audit, everything=False)
        for note in summary.reading_notes(dataset_audit.dataset):
            printer.entry(note, "read")
    rest = "The checks that need a model or further data were left out. `curate validate` runs them"
    printer.entry(f"{rest}, and takes any option that a finding names.", "skipped")


def _print_verdict_and_findings(printer: Printer, audit: DatasetAudit, everything: bool) -> None:
    sheets = audit.dataset.sheets
    files = sheets[0].file if len(sheets) == 1 else count(len(sheets), "file")
    compared = ", with its reference" if any(sheet.reference for sheet in sheets) else ""
    printer.line(f"{audit.name}: {count(audit.rows, 'row')} in {files}{compared}", "bold")
    tone, sentence = verdict(audit)
    printer.line(f"{sentence}: {summary.tally(audit)}", tone)
    coverage = coverage_of(audit)
    if gaps := coverage.sentences():
        printer.line(" ".join([*gaps, with_flags(coverage.remedy)]))
    printer.line()
    new_findings = audit.new_findings
    for findings in summary.by_rule(new_findings):
        _print_rule(printer, audit, findings, everything)
    if new_findings:
        printer.line()


def _print_coverage_and_next_steps(printer: Printer, audit: DatasetAudit, everything: bool) -> None:
    _print_reading(printer, audit.dataset, everything)
    for line in summary.rule_settings(audit):
        printer.entry(line, "settings")
    _print_skipped(printer, audit, everything)
    if any(finding.severity != "info" for finding in audit.new_findings):
        printer.entry(_next_steps(audit.dataset, audit.new_findings), "next", "bold")


def _print_rule(printer: Printer, audit: DatasetAudit, findings: list[Finding], everything: bool) -> None:
    """Print the findings of one rule and severity: each in full, as a list, or as a count with one example."""
    first = findings[0]
    if everything or len(findings) == 1:
        for finding in findings:
            _print_in_full(printer, audit.dataset, finding)
    elif len(findings) <= _LISTED_FINDINGS:
        printer.entry(f"{first.rule}:", first.severity, first.severity)
        with_detail = first.severity == "error" and len(findings) <= _LISTED_ERRORS_WITH_DETAIL
        for finding in findings:
            _print_listed(printer, audit.dataset, finding, with_detail)
    else:
        printer.entry(f"{first.rule}: {_extent(findings)}, such as", first.severity, first.severity)
        _print_listed(printer, audit.dataset, first, with_detail=True)
    if len(findings) > 1 and not everything and (opinions := summary.opinions_in_sum(findings)):
        printer.entry(opinions)
    has_room = everything or first.severity == "error" or len(audit.findings) <= _FINDINGS_WITH_ADVICE
    if first.advice and first.fix != "safe" and has_room:
        printer.entry(f"→ {first.advice}")


def _print_in_full(printer: Printer, dataset: Dataset, finding: Finding) -> None:
    where = summary.where(dataset, finding)
    message_names_the_row = where.split(",")[0] in finding.message.replace(",", " ").split()
    place = f" ({where})" if where and not message_names_the_row else ""
    printer.entry(f"{finding.rule}: {finding.message}{place}", finding.severity, finding.severity)
    if finding.detail_with_opinion:
        printer.entry(finding.detail_with_opinion, style="dim")


def _print_listed(printer: Printer, dataset: Dataset, finding: Finding, with_detail: bool) -> None:
    where = summary.where(dataset, finding, 2) or finding.file
    printer.entry(f"{finding.message} ({where})" if where else finding.message)
    if with_detail and finding.detail_with_opinion:
        printer.entry(finding.detail_with_opinion, style="dim")


def _extent(findings: Sequence[Finding]) -> str:
    """The number of findings, and of rows and files where that says more: "9 findings in 40 rows of 2 files"."""
    rows, files = summary.row_count(findings), len({finding.file for finding in findings})
    places = [count(rows, "row")] if rows not in (0, len(findings)) else []
    places += [count(files, "file")] if files > 1 else []
    return count(len(findings), "finding") + (f" in {' of '.join(places)}" if places else "")


def _print_reading(printer: Printer, dataset: Dataset, everything: bool) -> None:
    notes = summary.reading_notes(dataset)
    listed = notes if everything else notes[:_LISTED_NOTES]
    for note in listed:
        printer.entry(note, "read")
    if len(notes) > len(listed):
        printer.entry(f"--all shows {count(len(notes) - len(listed), 'more note')}.")
    for line in summary.unread_files(dataset, len(dataset.unread)) if everything else summary.unread_files(dataset):
        printer.entry(line, "not read")
    print_inferred(printer, dataset, everything)


def print_inferred(printer: Printer, dataset: Dataset, everything: bool) -> None:
    """Print the roles that were guessed for the columns, as one small table for the files that share them."""
    tables = inference.role_tables(dataset)
    listed = tables if everything else tables[:_LISTED_ROLE_TABLES]
    for table in listed:
        printer.entry(table.title, "inferred")
        if table.rows:
            printer.table(inference.HEADER, table.rows)
    if other_files := sum(len(table.files) for table in tables[len(listed) :]):
        printer.entry(f"--all shows the roles in {count(other_files, 'more file')}.", "inferred")
    for sentence in inference.relations(dataset):
        printer.entry(sentence, "inferred")
    if tables:
        printer.entry("If a column is read wrongly, correct it with --role COLUMN=ROLE.", style="dim")


def _print_skipped(printer: Printer, audit: DatasetAudit, everything: bool) -> None:
    for line in summary.skipped(audit):
        printer.entry(line, "skipped")
    if unselected := summary.unselected(audit):
        shown = len(unselected) if everything else _LISTED_UNSELECTED_RULES
        printer.entry(f"{listing(unselected, shown)}: left out of this run", "skipped")
    if everything:
        for line in summary.idle(audit):
            printer.entry(line, "skipped")
    elif idle := sum(not check.applies for check in audit.checks):
        printer.entry(f"The data has nothing to check for {count(idle, 'rule')}; --all says which, and why.", "skipped")


def _next_steps(dataset: Dataset, findings: Sequence[Finding]) -> str:
    steps = "`curate report` lays out the evidence, --all lists every finding, `curate explain RULE` says why."
    fixes = [finding.fix for finding in findings if finding.proposal]
    if not fixes:
        return steps
    path = shlex.quote(str(_path_to_repair(dataset, findings)))
    counts = f"{fixes.count('safe'):,} safe, {fixes.count('unsafe'):,} to decide"
    deciding = "`curate review` is a page to decide in"
    return f"`curate repair {path}`, with the same options, shows the fixes ({counts}), and {deciding}. {steps}"


def _path_to_repair(dataset: Dataset, findings: Sequence[Finding]) -> Path | str:
    """The dataset's own path, unless that would leave out a split beside it or rule settings in a folder above."""
    location = dataset.location
    if location is None:
        return "PATH"
    related_files = (file for finding in findings if finding.kind != "corpus" for file in finding.related.files[:1])
    if any(file.startswith("../") for file in related_files):
        return location.root.parent if location.root.name else ".."
    if location.top and any(file.parent in location.root.parents for file in dataset.schema.rule_files.values()):
        return location.top
    return location.files[0] if location.is_one_file else location.root
