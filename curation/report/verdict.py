"""The verdict on a dataset, in one line. It is drawn from the judgement of each use, so the two cannot disagree."""

from collections.abc import Mapping
from typing import NamedTuple

from curation.audit import DatasetAudit
from curation.report import uses
from curation.report.coverage import AuditCoverage, coverage_of
from curation.wording import count

_USES_NAMED = 2


class AuditVerdict(NamedTuple):
    tone: str
    """The colour to show it in: "error", "warning" or "good"."""
    sentence: str


def verdict(audit: DatasetAudit) -> AuditVerdict:
    judged, coverage = uses.present_uses(audit), coverage_of(audit)
    words = {suitability.word for suitability in judged.values()}
    if uses.NO in words:
        if words & {uses.YES, uses.WITH_CARE}:
            return AuditVerdict("error", f"Not fit to use as it is when {_uses_judged(judged, uses.NO)}")
        return AuditVerdict("error", "Not fit to use as it is")
    if any(check.crashed for check in audit.checks):
        return AuditVerdict("warning", "Not fully checked, because a rule crashed")
    if not coverage.ran:
        return AuditVerdict("warning", "No check could run")
    shortfall, has_warnings = _shortfall(coverage), bool(audit.counts["warning"])
    if any(finding.known and finding.severity != "info" for finding in audit.findings):
        sentence = "No new errors" if has_warnings else "Nothing new"
        return _qualified(AuditVerdict("warning" if has_warnings else "good", sentence), shortfall)
    if uses.DOUBTFUL in words:
        return _qualified(
            AuditVerdict("warning", f"Doubtful for {_uses_judged(judged, uses.DOUBTFUL)}"), shortfall, "and"
        )
    if shortfall:
        return AuditVerdict("warning", shortfall[0].upper() + shortfall[1:])
    unchecked = _uses_judged(judged, uses.NOT_CHECKED, uses.PARTLY_CHECKED)
    if not has_warnings:
        plain = AuditVerdict("good", f"Nothing found by the {count(len(coverage.ran), 'check')} that ran")
    elif words == {uses.YES}:
        plain = AuditVerdict("good", "Usable, with some blemishes")
    else:
        plain = AuditVerdict("warning", "Usable, once you have read the warnings")
    gaps = ["no answers were found to check"] if has_warnings and coverage.lacks_answers else []
    gaps += [f"{'it was ' if gaps else ''}not checked for {unchecked}"] if unchecked else []
    return _qualified(plain, " and ".join(gaps))


def _shortfall(coverage: AuditCoverage) -> str:
    """A clause that says how little was checked. Empty if most rules ran on all tables."""
    if coverage.is_slight:
        return "too little was checked to judge the data"
    if coverage.tables_understood < coverage.tables:
        return f"only {coverage.tables_understood:,} of {count(coverage.tables, 'file')} could be checked in full"
    if coverage.uncompared_splits:
        return "not all splits could be compared, so leaks may be missed"
    return "not all answers could be checked" if coverage.unchecked_answers else ""


def _qualified(plain: AuditVerdict, clause: str, conjunction: str = "but") -> AuditVerdict:
    return AuditVerdict("warning", f"{plain.sentence}, {conjunction} {clause}") if clause else plain


def _uses_judged(judged: Mapping[str, uses.Suitability], *words: str) -> str:
    """Name the uses that got one of these words, or the first of them if they are many."""
    names = [what[0].lower() + what[1:] for what, suitability in judged.items() if suitability.word in words]
    if len(names) <= _USES_NAMED:
        return " or ".join(names)
    return f"{names[0]} (and {len(names) - 1} more of its {len(judged)} uses)"
