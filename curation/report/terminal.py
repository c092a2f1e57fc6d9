"""The audit for a person at a terminal: worst first, one entry a cause."""

import os
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import TextIO

from curation.audit import Audit, DatasetAudit
from curation.findings import Finding
from curation.printable import printable
from curation.report import summary
from curation.text.phrases import count, listing

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;34", "good": "1;32", "bold": "1", "dim": "2", "": "0"}
_INDENT = " " * 9
Line = tuple[str, str, str]
"""A tone, the text that takes it, and the rest of the line."""


def print_audit(audit: Audit, file: TextIO | None = None, everything: bool = False) -> None:
    file = file or sys.stdout
    coloured = file.isatty() and "NO_COLOR" not in os.environ
    width = min(max(shutil.get_terminal_size((120, 24)).columns, 60), 140)
    for at, own in enumerate(audit.datasets):
        if at:
            print(file=file)
        for tone, lead, rest in _lines(own, everything):
            lead = printable(lead)
            text = textwrap.fill(lead + printable(rest), width, subsequent_indent=_INDENT, break_on_hyphens=False)
            if coloured and tone:
                end = len(lead) if rest else len(text)
                text = f"\033[{_COLOURS[tone]}m{text[:end]}\033[0m{text[end:]}"
            print(text, file=file)


def _lines(audit: DatasetAudit, everything: bool) -> Iterator[Line]:
    dataset = audit.dataset
    files = dataset.sheets[0].file if len(dataset.sheets) == 1 else count(len(dataset.sheets), "file")
    compared = ", with its reference" * any(sheet.reference for sheet in dataset.sheets)
    yield "bold", audit.name, f": {count(audit.rows, 'row')} in {files}{compared}"
    tone, sentence = summary.verdict(audit)
    yield tone, f"{sentence}: {summary.tally(audit)}", ""
    yield "", "", ""
    shown = [finding for finding in audit.findings if not finding.known]
    for findings in summary.by_rule(shown):
        yield from _entries(audit, findings, everything)
    if shown:
        yield "", "", ""
    for label, lines in (
        ("read", summary.reading_notes(dataset)),
        ("not read", summary.unread_files(dataset, len(dataset.unread) if everything else 3)),
        ("inferred", summary.inferences(dataset)),
        ("skipped", summary.skipped(audit)),
    ):
        most = len(lines) if everything or label in ("not read", "skipped") else 5
        for line in lines[:most] + [f"and {len(lines) - most} more"] * (len(lines) > most):
            yield "dim", f"{label:<9}", line
    idle = [check for check in audit.checks if not check.applies]
    if idle:
        names = [f"{check.rule} ({check.reason})" if everything else check.rule for check in idle]
        yield "dim", f"{'skipped':<9}", f"nothing to check for {listing(names, len(names))}"
    if any(finding.severity != "info" for finding in shown):
        yield "bold", f"{'next':<9}", _next_step(audit, shown)


def _entries(audit: DatasetAudit, findings: list[Finding], everything: bool) -> Iterator[Line]:
    first = findings[0]
    lead = f"{first.severity:<9}"
    if everything or len(findings) == 1:
        for finding in findings:
            where = summary.where(audit.dataset, finding)
            told = not where or where.split(",")[0] in finding.message.replace(",", " ").split()
            yield finding.severity, lead, f"{finding.rule}: {finding.message}" + ("" if told else f" ({where})")
            if finding.detail:
                yield "dim", _INDENT + finding.detail, ""
    else:
        cells = sum(len(finding.cells) for finding in findings)
        if len(findings) > 6:
            spread = f", {count(cells, 'cell')}" if cells > len(findings) and first.cells.columns[:1].any() else ""
            yield first.severity, lead, f"{first.rule}: {count(len(findings), 'finding')}{spread}, such as"
        else:
            yield first.severity, lead, f"{first.rule}:"
        for finding in findings if len(findings) <= 6 else findings[:1]:
            where = summary.where(audit.dataset, finding, 2) or finding.file
            yield "", f"{_INDENT}{finding.message} ({where})", ""
            if finding.detail and (len(findings) > 6 or (len(findings) < 4 and finding.severity == "error")):
                yield "dim", _INDENT + finding.detail, ""
    if first.advice and first.fix != "safe" and (everything or first.severity == "error" or len(audit.findings) < 8):
        yield "", f"{_INDENT}→ {first.advice}", ""


def _next_step(audit: DatasetAudit, shown: list[Finding]) -> str:
    location = audit.dataset.location
    path = shlex.quote(str(location.files[0] if location.is_one_file else location.root)) if location else "PATH"
    safe, unsafe = (sum(finding.fix == fix for finding in shown) for fix in ("safe", "unsafe"))
    repair = (
        f"`curate repair {path}`, with the same options, shows the fixes ({safe:,} safe, {unsafe:,} to decide). "
        if safe + unsafe
        else ""
    )
    return f"{repair}`curate report` lays out the evidence, --all lists every finding, `curate explain RULE` says why."
