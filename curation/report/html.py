"""The audit as one offline HTML file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from curation.audit import DatasetAudit
from curation.checks import all_rules
from curation.files import sha256
from curation.findings import Finding
from curation.repair import Repair
from curation.report import inference, summary
from curation.report.copied_block import copied_block
from curation.report.defect_map import defect_map, is_widespread
from curation.report.evidence import Exhibit, exhibits
from curation.report.ledger_summary import edit_counts
from curation.report.opening import opening
from curation.report.page import render
from curation.report.uses import uses
from curation.report.verdict import verdict

# A page lays out about this many findings and cells, which keeps it quick to open. All datasets and rules share them.
_FINDINGS_A_PAGE = 900
_CELLS_A_PAGE = 2500
_FEWEST_FINDINGS_A_RULE = 20
_FEWEST_CELLS_A_FINDING = 3
_MOST_CELLS_A_FINDING = 250
_CELLS_OF_A_WIDESPREAD_FINDING = 12
_COPIED_BLOCKS = 3
_UNREAD_FILES_A_REASON = 20


@dataclass(frozen=True)
class _RuleSection:
    """The findings of one rule and severity."""

    first: Finding
    count: int
    laid_out: list[tuple[Finding, str, list[Exhibit]]]
    """The first findings, each with its place and its evidence."""
    rest: list[tuple[str, str, str]]
    """The message, place and detail of each other finding. The page has them as data, and shows them in a search."""


def as_html(repairs: Sequence[Repair], with_hints: Callable[[str], str] = str) -> str:
    """One page with a part for each dataset. `with_hints` adds to a sentence the flags or the command it points to."""
    parts = [_dataset_part(repair, len(repairs), with_hints) for repair in repairs]
    return render("audit.html", datasets=parts, rules=all_rules())


def _dataset_part(repair: Repair, datasets: int, with_hints: Callable[[str], str]) -> dict[str, Any]:
    """What the template shows of one dataset."""
    audit, dataset = repair.before, repair.before.dataset
    documented = [sheet.spec.rows for sheet in dataset.sheets]
    copies = ((finding, picture) for finding in audit.findings if (picture := copied_block(audit, finding)))
    return {
        "audit": audit,
        "title": dataset.schema.title or audit.name,
        "schema": dataset.schema,
        "verdict": verdict(audit),
        "opening": list(map(with_hints, opening(audit))),
        "tally": summary.tally(audit),
        "open_errors": sum(entry.blocks for entry in repair.open_findings),
        "has_kept_errors": any(entry.finding.severity == "error" for entry in repair.open_findings),
        "uses": uses(repair),
        "documented_rows": None if None in documented else sum(filter(None, documented)),
        "repaired_rows": repair.after.rows,
        "edits": edit_counts(repair.ledger),
        "map": defect_map(audit),
        "has_widespread_faults": any(is_widespread(audit, finding) for finding in audit.findings),
        "copies": list(islice(copies, _COPIED_BLOCKS)),
        "sections": _rule_sections(audit, datasets),
        "notes": summary.reading_notes(dataset) + inference.relations(dataset),
        "unselected": summary.unselected(audit),
        "idle": summary.idle(audit),
        "rule_settings": summary.rule_settings(audit),
        "role_tables": inference.role_tables(dataset),
        "unread": summary.unread_files(dataset, _UNREAD_FILES_A_REASON),
        "files": [
            (sheet.file, sheet.rows, sha256(sheet.table.path) if sheet.table.path else "") for sheet in dataset.sheets
        ],
        "reference": next((sheet.reference for sheet in dataset.sheets if sheet.reference), None),
        "model": audit.resources.encoder and audit.resources.encoder.name,
    }


def _rule_sections(audit: DatasetAudit, datasets: int) -> list[_RuleSection]:
    groups = summary.by_rule(audit.findings)
    long_groups = sum(len(group) > _FEWEST_FINDINGS_A_RULE for group in groups)
    findings_each = max(_FEWEST_FINDINGS_A_RULE, _FINDINGS_A_PAGE // datasets // max(1, long_groups))
    shown = [finding for group in groups for finding in group[:findings_each]]
    large_findings = sum(len(finding.cells) > _FEWEST_CELLS_A_FINDING for finding in shown)
    cells_each = _CELLS_A_PAGE // datasets // max(1, large_findings)
    cells_each = min(max(cells_each, _FEWEST_CELLS_A_FINDING), _MOST_CELLS_A_FINDING)

    def laid_out(finding: Finding) -> tuple[Finding, str, list[Exhibit]]:
        most = _CELLS_OF_A_WIDESPREAD_FINDING if is_widespread(audit, finding) else cells_each
        return finding, summary.where(audit.dataset, finding), exhibits(audit.dataset, finding, most)

    def in_brief(finding: Finding) -> tuple[str, str, str]:
        return finding.message, summary.where(audit.dataset, finding), finding.detail_with_opinion

    return [
        _RuleSection(
            first=group[0],
            count=len(group),
            laid_out=list(map(laid_out, group[:findings_each])),
            rest=list(map(in_brief, group[findings_each:])),
        )
        for group in groups
    ]
