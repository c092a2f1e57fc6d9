"""The audit for other programs: JSON, SARIF, JUnit and GitHub's annotations."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from curation import __version__
from curation.audit import Audit, DatasetAudit
from curation.audit.result import failing_severities
from curation.checks import Rule, all_rules
from curation.findings import SEVERITIES, Finding
from curation.printable import printable
from curation.report import summary
from curation.report.coverage import coverage_of
from curation.tables.filenames import shown_name
from curation.tables.lines import record_lines
from curation.tables.values import escaped_json
from curation.wording import count, excerpt

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
# GitHub's limits: it refuses a file with more results, and a rule's description may be no longer.
MOST_SARIF_RESULTS = 25_000
_LONGEST_SARIF_DESCRIPTION = 1000


class _LocatedFinding(NamedTuple):
    finding: Finding
    path: str
    line: int
    """The line on which the record with its first cell begins."""


def as_json(audit: Audit) -> str:
    return escaped_json(json.dumps(audit.to_json(), ensure_ascii=False, default=lambda value: value.tolist()))


def _sentences(audit: DatasetAudit, finding: Finding) -> str:
    """A finding's message, place, detail and advice on one line."""
    where = summary.where(audit.dataset, finding)
    first = f"{finding.message} ({where})." if where else f"{finding.message}."
    return printable(" ".join(filter(None, [first, finding.detail_with_opinion, finding.advice])))


def _located(audit: DatasetAudit, findings: Iterable[Finding], root: Path) -> Iterator[_LocatedFinding]:
    """Paths are relative to `root` if they lie under it."""
    dataset = audit.dataset
    folder = dataset.location.root if dataset.location else root
    lines_of = cache(lambda file: record_lines(dataset.by_file[file].sample))
    for finding in findings:
        sheet = dataset.by_file.get(finding.file or dataset.sheets[0].file)
        row = int(finding.cells.rows[0]) if len(finding.cells) else 0
        line = lines_of(sheet.file)[row - 1] if sheet and 0 < row <= len(lines_of(sheet.file)) else 1
        file = sheet.sample.path if sheet and sheet.sample.path else folder / finding.file
        path = Path(shown_name(os.path.normpath(file.absolute())))
        yield _LocatedFinding(finding, (path.relative_to(root) if path.is_relative_to(root) else path).as_posix(), line)


def as_sarif(audit: Audit, root: Path) -> str:
    """`root` is the folder that paths are given from, usually that of the repository.

    Findings in the baseline are left out, since GitHub ignores SARIF's suppressions. Of too many, the worst are kept.
    """
    new_findings = (finding for dataset in audit.datasets for finding in dataset.new_findings)
    kept = set(sorted(new_findings, key=lambda finding: SEVERITIES.index(finding.severity))[:MOST_SARIF_RESULTS])
    results = [
        _sarif_result(dataset, entry)
        for dataset in audit.datasets
        for entry in _located(dataset, filter(kept.__contains__, dataset.findings), root)
    ]
    notifications = [
        {"level": "note", "message": {"text": f"{dataset.name}: {line}"}}
        for dataset in audit.datasets
        for line in (*coverage_of(dataset).sentences(), *(f"skipped {line}" for line in summary.skipped(dataset)))
    ]
    if note := sarif_overflow_note(audit):
        notifications.append({"level": "warning", "message": {"text": note}})
    has_crashed = any(check.crashed for dataset in audit.datasets for check in dataset.checks)
    rules = list(map(_sarif_rule, all_rules().values()))
    run = {
        "tool": {"driver": {"name": "curate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not has_crashed, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return json.dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def sarif_overflow_note(audit: Audit) -> str:
    """Say how many findings `as_sarif` leaves out. Empty if all fit."""
    excess = sum(len(dataset.new_findings) for dataset in audit.datasets) - MOST_SARIF_RESULTS
    if excess <= 0:
        return ""
    return (
        f"The SARIF has only the worst {MOST_SARIF_RESULTS:,} findings, because GitHub refuses more. "
        f"It leaves out {count(excess, 'finding')}; the JSON format has them all."
    )


def _sarif_rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": excerpt(rule.doc, _LONGEST_SARIF_DESCRIPTION)},
        "help": {"text": rule.doc, "markdown": rule.doc},
    }


def _sarif_result(audit: DatasetAudit, located: _LocatedFinding) -> dict[str, Any]:
    finding = located.finding
    place = {"artifactLocation": {"uri": quote(located.path)}, "region": {"startLine": located.line}}
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(all_rules()).index(finding.rule),
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": _sentences(audit, finding)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"curate/v1": f"{audit.name}:{finding.fingerprint}"},
    }


def as_junit(audit: Audit, fail_on: str = "error") -> str:
    """Each dataset is a test suite, and each rule a test case, which fails on a finding at or above `fail_on`."""
    failing = failing_severities(fail_on)
    suites = ElementTree.Element("testsuites", name="curate")
    suites.extend([_junit_suite(dataset, failing) for dataset in audit.datasets])
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, encoding="unicode")


def _junit_suite(audit: DatasetAudit, failing: tuple[str, ...]) -> ElementTree.Element:
    suite = ElementTree.Element("testsuite", name=printable(audit.name), tests=str(len(audit.checks)))
    for check in audit.checks:
        case = ElementTree.SubElement(suite, "testcase", classname=printable(audit.name), name=check.rule)
        findings = [finding for finding in audit.findings if finding.rule == check.rule and not finding.known]
        text = "\n".join(f"{finding.severity}: {_sentences(audit, finding)}" for finding in findings)
        if check.crashed:
            ElementTree.SubElement(case, "error", message=printable(check.reason or ""))
        elif check.status == "skipped":
            ElementTree.SubElement(case, "skipped", message=printable(check.reason or ""))
        elif findings and findings[0].severity in failing:
            ElementTree.SubElement(case, "failure", message=printable(findings[0].message)).text = text
        elif findings:
            ElementTree.SubElement(case, "system-out").text = text
    suite.set("errors", str(len(suite.findall("*/error"))))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    return suite


def as_github(audit: Audit, root: Path) -> str:
    """GitHub's workflow commands, which annotate files. `root` is as for `as_sarif`."""
    lines = []
    for dataset in audit.datasets:
        for finding, path, line in _located(dataset, dataset.new_findings, root):
            place = f"file={_percent_encoded(path, also=':,')},line={line},title={finding.rule}"
            message = _percent_encoded(_sentences(dataset, finding))
            lines.append(f"::{_GITHUB_LEVELS[finding.severity]} {place}::{message}")
        for sentence in coverage_of(dataset).sentences():
            lines.append("::notice title=not checked::" + _percent_encoded(f"{dataset.name}: {sentence}"))
        for skipped in summary.skipped(dataset):
            lines.append("::notice title=skipped::" + _percent_encoded(f"{dataset.name}: {skipped}"))
    return "\n".join(map(printable, lines))


def _percent_encoded(text: str, also: str = "") -> str:
    """Encode the characters that would end a workflow command."""
    return text.translate({ord(character): f"%{ord(character):02X}" for character in f"%\r\n{also}"})
