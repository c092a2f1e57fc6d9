"""The audit as one offline HTML file."""

from collections.abc import Sequence
from typing import Any

from curation.checks import all_rules
from curation.files import sha256
from curation.repair import Repair
from curation.report import summary
from curation.report.edits import edit_counts
from curation.report.evidence import exhibits
from curation.report.page import render
from curation.report.pictures import defect_map, is_widespread, likeness
from curation.report.uses import uses

# So many findings are laid out with their evidence. The rest travel as data, and are drawn when searched for.
_LAID_OUT = 900
_EXHIBITS = 2500


def as_html(repairs: Sequence[Repair]) -> str:
    sections = [_section(repair, len(repairs)) for repair in repairs]
    return render("audit.html", sections=sections, rules=all_rules())


def _section(repair: Repair, datasets: int) -> dict[str, Any]:
    audit, dataset = repair.before, repair.before.dataset
    groups = summary.by_rule(audit.findings)
    share = max(20, _LAID_OUT // datasets // max(1, sum(len(group) > 20 for group in groups)))
    laid_out = sum(min(len(group), share) for group in groups)
    each = max(3, min(250, _EXHIBITS // datasets // max(1, sum(len(f.cells) > 3 for g in groups for f in g[:share]))))
    documented = [sheet.spec.rows for sheet in dataset.sheets]
    return {
        "audit": audit,
        "title": dataset.schema.title or audit.name,
        "schema": dataset.schema,
        "verdict": summary.verdict(audit),
        "tally": summary.tally(audit),
        "blocking": sum(issue.blocks for issue in repair.open_findings),
        "uses": uses(repair),
        "documented": None if None in documented else sum(rows or 0 for rows in documented),
        "repaired": repair.after.rows,
        "edits": edit_counts(repair.ledger),
        "map": defect_map(audit),
        "widespread": list(dict.fromkeys(finding.rule for finding in audit.findings if is_widespread(audit, finding))),
        "copies": [(f, picture) for f in audit.findings[:5000] if (picture := likeness(audit, f))][:3],
        "groups": [
            {
                "first": group[0],
                "count": len(group),
                "shown": [
                    (f, summary.where(dataset, f), exhibits(dataset, f, 12 if is_widespread(audit, f) else each))
                    for f in group[:share]
                ],
                "rest": [[f.message, summary.where(dataset, f), f.detail] for f in group[share:]],
            }
            for group in groups
        ],
        "laid_out": laid_out,
        "inferred": summary.reading_notes(dataset) + summary.inferences(dataset),
        "unread": summary.unread_files(dataset, 20),
        "files": [(s.file, s.rows, sha256(s.table.path) if s.table.path else "") for s in dataset.sheets],
        "reference": next((sheet.reference for sheet in dataset.sheets if sheet.reference), None),
        "model": audit.resources.encoder and audit.resources.encoder.name,
    }
