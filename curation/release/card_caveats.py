"""The Markdown lines of the dataset card that say what is still wrong, what was not checked, and by which rules."""

from collections.abc import Iterator, Sequence

from curation.audit import DatasetAudit
from curation.checks import all_rules, judge_rules
from curation.grouping import grouped
from curation.release.card_story import rule_summary
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.report import summary
from curation.report.markdown import escaped
from curation.report.rule_settings import changes_by_rule
from curation.wording import count, listing

# These keep the card short, and were chosen by judgement. The manifest has every finding, row and reason.
_LISTED_FINDINGS = 6
_LISTED_ROWS = 12
_LISTED_REASONS = 3

_EFFECT_OF_SEVERITY = {
    "error": "each of its findings needed a fix or a decision",
    "warning": "its findings did not block the release",
    "info": "its findings did not block the release, and need not be listed above",
}


def open_finding_lines(repair: Repair) -> Iterator[str]:
    """One line for each open finding. A rule that has many gets one line for all of them."""
    by_rule = grouped((open_finding.finding.rule, open_finding) for open_finding in repair.open_findings)
    for open_findings in by_rule.values():
        if len(open_findings) > _LISTED_FINDINGS:
            yield _line_for(open_findings, repair)
        else:
            yield from (_line_for([open_finding], repair) for open_finding in open_findings)


def _line_for(open_findings: Sequence[OpenFinding], repair: Repair) -> str:
    first = open_findings[0].finding
    text = first.message
    if len(open_findings) > 1:
        text = f"{rule_summary(first.rule)} {count(len(open_findings), 'finding')}"
    titles = (_row_title(cell, repair) for open_finding in open_findings for cell in open_finding.cells)
    if rows := list(dict.fromkeys(filter(None, titles))):
        text += f" ({listing(rows, _LISTED_ROWS)})"
    text += "."
    reasons = (decision.reason for open_finding in open_findings for decision in open_finding.kept if decision)
    for reason in list(dict.fromkeys(reasons))[:_LISTED_REASONS]:
        text += f" Kept: {reason}"
    return f"**{first.severity}** `{first.rule}`: {escaped(text)}"


def _row_title(cell: FlaggedCell, repair: Repair) -> str:
    """The row's key, or else its number in the release. It is empty if the finding is about a whole table."""
    if cell.row and not repair.tables[cell.file].key(cell.row):
        return f"{cell.file} row {repair.tables[cell.file].released_row(cell.row)}"
    return cell.name


def unchecked_lines(audit: DatasetAudit) -> Iterator[str]:
    """The rules that were skipped, with the reasons, and those that were left out."""
    for line in summary.skipped(audit):
        yield f"Not checked: {escaped(line)}"
    if left_out := sorted(all_rules().keys() - {check.rule for check in audit.checks}):
        yield f"Not checked, at the curator's choice: {', '.join(left_out)}"


def left_unjudged(audit: DatasetAudit) -> str:
    """What the judge gave no verdict on, such as "2 translations and 3 of the 34 findings that it was to read"."""
    covered = (entry for check in audit.checks if check.rule in judge_rules() for entry in check.covered)
    translations = sum(len(entry.unchecked_rows) for entry in covered)
    verdicts = [one.evidence["opinion"]["finds_fault"] for one in audit.findings if summary.has_second_opinion(one)]
    parts = [count(translations, "translation")] if translations else []
    if findings := verdicts.count(None):
        parts.append(f"{findings:,} of the {count(len(verdicts), 'finding')} that it was to read")
    return " and ".join(parts)


def rule_setting_lines(audit: DatasetAudit) -> list[str]:
    """One line for each rule that the schema's `[rules.NAME]` tables change."""
    return [f"`{name}`: {escaped(changes)}" for name, changes in changes_by_rule(audit, _EFFECT_OF_SEVERITY).items()]
