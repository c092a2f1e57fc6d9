"""Run rules over a dataset."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curation import progress
from curation.audit.identity import identified
from curation.audit.result import Check, DatasetAudit
from curation.checks import Note, Rule, all_rules, find_rule
from curation.dataset import Dataset, NotApplicable, Skip
from curation.errors import CurateError, in_one_line, print_traceback_if_asked
from curation.findings import SEVERITIES, Finding

# Among findings of one severity, what makes rows unusable comes before what merely marks them.
_FIRST = (
    "unreadable-file",
    "empty-table",
    "missing-column",
    "malformed-row",
    "row-count",
    "missing-row",
    "misassigned-text",
)
_LAST = ("reference-mismatch",)


def _names(names: str | Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else names
    return [find_rule(name.strip()).name for entry in listed for name in entry.split(",") if name.strip()]


def chosen_rules(select: str | Iterable[str] = (), ignore: str | Iterable[str] = ()) -> list[Rule]:
    selected, ignored = _names(select), _names(ignore)
    return [rule for name, rule in all_rules().items() if name in (selected or [name]) and name not in ignored]


def audit_dataset(dataset: Dataset, rules: Sequence[Rule]) -> DatasetAudit:
    checks, findings, spoke = [], [], time.monotonic()
    for at, rule in enumerate(rules, 1):
        if time.monotonic() - spoke > 3:
            progress.note(f"{dataset.name}: check {at} of {len(rules)}, {rule.name}")
            spoke = time.monotonic()
        check, found = _run(rule, dataset)
        checks.append(check)
        findings += found
    findings.sort(key=_rank)
    return DatasetAudit(dataset, tuple(checks), tuple(identified(dataset, findings)))


def _rank(finding: Finding) -> tuple[int, int]:
    place = _FIRST.index(finding.rule) if finding.rule in _FIRST else len(_FIRST) + (finding.rule in _LAST)
    return SEVERITIES.index(finding.severity), place


def _run(rule: Rule, dataset: Dataset) -> tuple[Check, list[Finding]]:
    try:
        if not dataset.rows and rule.name not in ("unreadable-file", "empty-table", "missing-column", "row-count"):
            raise NotApplicable("there are no rows")
        results = list(rule.run(dataset))
    except Skip as skip:
        return Check(rule.name, "skipped", str(skip), not isinstance(skip, NotApplicable)), []
    except CurateError:
        raise
    except Exception as error:  # one rule's bug must not hide what the others find
        print_traceback_if_asked()
        return Check(rule.name, "skipped", f"it crashed ({in_one_line(error)})", crashed=True), []
    found = [replace(result, rule=rule.name) for result in results if isinstance(result, Finding)]
    notes = "; ".join(dict.fromkeys(result.text for result in results if isinstance(result, Note)))
    failed = any(finding.severity != "info" for finding in found)
    return Check(rule.name, "failed" if failed else "passed", notes or None), found
