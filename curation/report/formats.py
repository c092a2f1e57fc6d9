"""The audit for other programs: JSON, SARIF, JUnit and GitHub's annotations."""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from curation import __version__
from curation.audit import Audit, DatasetAudit
from curation.checks import all_rules
from curation.findings import SEVERITIES, Finding
from curation.printable import printable
from curation.report import summary
from curation.tables.filenames import shown_name
from curation.tables.lines import record_lines
from curation.tables.values import escaped_json

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def as_json(audit: Audit) -> str:
    return escaped_json(json.dumps(audit.to_json(), ensure_ascii=False, default=lambda value: value.tolist()))


def _sentence(audit: DatasetAudit, finding: Finding) -> str:
    where = summary.where(audit.dataset, finding)
    return printable(
        " ".join(filter(None, [finding.message + (f" ({where})." if where else "."), finding.detail, finding.advice]))
    )


def _located(audit: DatasetAudit) -> Iterator[tuple[Finding, str, int]]:
    """Each finding with the path and the line of its first cell."""
    dataset = audit.dataset
    lines = cache(lambda file: record_lines(dataset.by_file[file].sample))
    for finding in audit.findings:
        sheet = dataset.by_file.get(finding.file or dataset.sheets[0].file)
        row = int(finding.cells.rows[0]) if len(finding.cells) else 0
        line = lines(sheet.file)[row - 1] if sheet and 0 < row <= len(lines(sheet.file)) else 1
        named = (dataset.location.root if dataset.location else Path()) / finding.file
        path = Path(shown_name(os.path.normpath(((sheet and sheet.sample.path) or named).absolute())))
        yield finding, (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix(), line


def as_sarif(audit: Audit) -> str:
    rules = all_rules()
    results: list[dict[str, Any]] = [
        {
            "ruleId": finding.rule,
            "ruleIndex": list(rules).index(finding.rule),
            "level": _SARIF_LEVELS[finding.severity],
            "message": {"text": _sentence(own, finding)},
            "locations": [
                {"physicalLocation": {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": line}}}
            ],
            "partialFingerprints": {"curate/v1": f"{own.name}:{finding.fingerprint}"},
        }
        | ({"suppressions": [{"kind": "external", "justification": "in the baseline"}]} if finding.known else {})
        for own in audit.datasets
        for finding, path, line in _located(own)
    ]
    described = [
        {"id": name, "shortDescription": {"text": rule.summary}, "fullDescription": {"text": rule.doc}}
        for name, rule in rules.items()
    ]
    notes = [
        {"level": "note", "message": {"text": f"{own.name}: skipped {line}"}}
        for own in audit.datasets
        for line in summary.skipped(own)
    ]
    run = {
        "tool": {"driver": {"name": "curate", "version": __version__, "rules": described}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": results,
    }
    return json.dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def as_junit(audit: Audit, fail_on: str = "error") -> str:
    """A test case a rule, which fails as the exit status does."""
    failing = SEVERITIES[: 2 if fail_on == "warning" else 1]
    root = ElementTree.Element("testsuites", name="curate")
    for own in audit.datasets:
        suite = ElementTree.SubElement(
            root, "testsuite", name=printable(own.name), tests=str(len(own.checks)), errors="0"
        )
        for check in own.checks:
            case = ElementTree.SubElement(suite, "testcase", classname=printable(own.name), name=check.rule)
            found = [finding for finding in own.findings if finding.rule == check.rule and not finding.known]
            text = "\n".join(f"{finding.severity}: {_sentence(own, finding)}" for finding in found)
            if check.status == "skipped":
                ElementTree.SubElement(case, "skipped", message=printable(check.reason or ""))
            elif found and found[0].severity in failing:
                ElementTree.SubElement(case, "failure", message=printable(found[0].message)).text = text
            elif found:
                ElementTree.SubElement(case, "system-out").text = text
        suite.set("failures", str(len(suite.findall("*/failure"))))
        suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode")


def as_github(audit: Audit) -> str:
    def escaped(text: str, marks: str = "%\r\n") -> str:
        return text.translate({ord(mark): f"%{ord(mark):02X}" for mark in marks})

    lines = []
    for own in audit.datasets:
        for finding, path, line in _located(own):
            if not finding.known:
                place = "file=" + escaped(path, "%\r\n:,") + f",line={line},title={finding.rule}"
                lines.append(f"::{_GITHUB_LEVELS[finding.severity]} {place}::{escaped(_sentence(own, finding))}")
        lines += [f"::notice title=skipped::{escaped(f'{own.name}: {line}')}" for line in summary.skipped(own)]
    return "\n".join(map(printable, lines))
