"""A baseline lists the findings that are known, so that only new ones fail a run."""

import json
from dataclasses import replace
from pathlib import Path

from curation.audit.identity import digest, marks
from curation.audit.result import Audit, DatasetAudit
from curation.errors import CurateError
from curation.files import write_text
from curation.findings import Finding

FORMAT_VERSION = 1


def _hashes(audit: DatasetAudit, finding: Finding) -> set[str]:
    """Cell by cell: mending part of a finding does not make the rest new, and one more cell does."""
    lines = sorted(marks(audit.dataset, finding))
    copies: dict[str, int] = {}
    for line in lines:
        copies[line] = copies.get(line, 0) + 1
    return {digest(finding.kind, line, str(copy)) for line, count in copies.items() for copy in range(count)}


def write_baseline(audit: Audit, path: Path) -> None:
    datasets: dict[str, dict[str, set[str]]] = {}
    for own in audit.datasets:
        rules = datasets.setdefault(own.name, {})
        for finding in own.findings:
            rules.setdefault(finding.rule, set()).update(_hashes(own, finding))
    document = {"format_version": FORMAT_VERSION, "datasets": datasets}
    write_text(path, json.dumps(document, indent=1, sort_keys=True, default=sorted) + "\n")


def with_baseline(audit: Audit, path: Path) -> tuple[Audit, int]:
    """The audit with its known findings marked, and how many of the baseline's cells are no longer flagged."""
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            raise CurateError(f"{path}: made by a newer curate (format_version {document['format_version']})")
        known = {name: {rule: set(cells) for rule, cells in own.items()} for name, own in document["datasets"].items()}
    except OSError as error:
        raise CurateError(f"{path}: {error.strerror}; --write-baseline makes one") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CurateError(f"{path}: not a baseline: {error}") from error
    datasets, stale = [], 0
    for own in audit.datasets:
        alone = len(known) == len(audit.datasets) == 1
        rules = next(iter(known.values())) if alone else known.get(own.name) or known.get(own.dataset.former_name, {})
        hashes = [_hashes(own, finding) for finding in own.findings]
        pairs = list(zip(own.findings, hashes, strict=True))
        datasets.append(replace(own, findings=tuple(replace(f, known=h <= rules.get(f.rule, set())) for f, h in pairs)))
        for check in own.checks:
            if check.status != "skipped":
                stale += len(rules.get(check.rule, set()).difference(*(h for f, h in pairs if f.rule == check.rule)))
    return Audit(tuple(datasets)), stale
