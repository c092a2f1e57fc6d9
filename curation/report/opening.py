"""The three to five sentences that open a report: the reading, the worst faults, the first step, and the gaps."""

import re
from collections import Counter
from collections.abc import Sequence

from curation.audit import DatasetAudit
from curation.checks import all_rules
from curation.dataset import Dataset
from curation.findings import SEVERITIES, Finding
from curation.hints import Hinted, with_hints_of
from curation.report import summary
from curation.report.coverage import AuditCoverage, coverage_of
from curation.report.inference import reading_titles
from curation.spec.model import TARGET_ROLES
from curation.wording import count, excerpt, listing

_NAMES_SHOWN = 3
_LONGEST_MESSAGE = 200


def opening(audit: DatasetAudit) -> list[str]:
    """Some sentences are `Hinted`. If little was checked, that is said before any fault."""
    coverage, faults = coverage_of(audit), _worst_first(audit)
    on_faults = _on_worst_faults(audit.dataset, faults) if faults else [_nothing_found(audit, coverage)]
    reading, unchecked = _reading(audit.dataset), _not_checked(audit, coverage)
    return [reading, unchecked, *on_faults] if coverage.is_slight else [reading, *on_faults, unchecked]


def _reading(dataset: Dataset) -> str:
    sheets = [sheet for sheet in dataset.sheets if sheet.rows]
    if not sheets:
        return "The data has no rows."
    files = sheets[0].file if len(sheets) == 1 else count(len(sheets), "file")
    start = f"The data, {count(dataset.rows, 'row')} in {files}, was read as"
    title_of_file = reading_titles(dataset)
    titles = Counter(title_of_file[sheet.file] for sheet in sheets)
    if len(titles) > 1:
        readings = [f"{title} ({count(number, 'file')})" for title, number in titles.most_common()]
        return f"{start} {', as '.join(readings[:-1])} and as {readings[-1]}."
    roles = []
    for words, wanted in (("the item", ("item",)), ("the answer", TARGET_ROLES)):
        if columns := list(dict.fromkeys(name for sheet in sheets for name in sheet.spec.with_role(*wanted))):
            roles.append(f"{listing([f'“{name}”' for name in columns], _NAMES_SHOWN)} as {words}")
    return f"{start} {sheets[0].spec.shape.title}{', with ' if roles else ''}{' and '.join(roles)}."


def _worst_first(audit: DatasetAudit) -> list[list[Finding]]:
    """The new errors and warnings by rule. Within a severity and a rank, those that touch more rows come first."""

    def order(findings: list[Finding]) -> tuple[int, bool, bool, int, int]:
        first = findings[0]
        is_vague = not (len(first.cells) or first.advice)  # it names no place and no remedy
        rank = all_rules()[first.rule].rank
        return SEVERITIES.index(first.severity), first.is_cosmetic, is_vague, rank, -summary.row_count(findings)

    groups = summary.by_rule(finding for finding in audit.new_findings if finding.severity != "info")
    largest_first = (sorted(group, key=lambda finding: (finding.is_cosmetic, -len(finding.cells))) for group in groups)
    return sorted(largest_first, key=order)


def _on_worst_faults(dataset: Dataset, faults: list[list[Finding]]) -> list[str]:
    """A sentence on each of the two worst kinds of fault, and one on what to do first."""
    sentences = [_fault(dataset, "The worst fault", faults[0])]
    if len(faults) > 1:
        rest = f"; the report lists {count(len(faults) - 2, 'more kind')} of fault" if len(faults) > 2 else ""
        sentences.append(_fault(dataset, "The next fault", faults[1], rest))
    return [*sentences, _first_step(faults[0][0])]


def _fault(dataset: Dataset, subject: str, findings: Sequence[Finding], ending: str = "") -> str:
    """Describe the findings of one rule by the first of them."""
    first, rows = findings[0], summary.row_count(findings)
    message = excerpt(first.message.rstrip("."), _LONGEST_MESSAGE)
    where = summary.where(dataset, first, _NAMES_SHOWN)
    place = f" ({where})" if where and where not in message else ""
    extent = f" in {count(rows, 'row')}" if rows else ""
    if len(findings) > 1:
        return f"{subject} gives {count(len(findings), first.severity)}{extent}, such as “{message}”{place}{ending}."
    severity = "an error" if first.severity == "error" else "a warning"
    return f"{subject} is {severity}{'' if count(rows, 'row') in message else extent}: “{message}”{place}{ending}."


def _first_step(finding: Finding) -> str:
    start = "Start with the worst fault"
    if finding.fix == "safe":
        return Hinted(f"{start}, which a repair mends without any decision.", command="repair")
    if not finding.advice:
        if finding.proposal:
            return Hinted(f"{start}: look at the fix that is proposed, and accept it if it is right.", command="repair")
        return f"{start}: compare the data with its source, and correct it."
    advice = "; ".join(map(_in_lower_case, re.split(r"(?<=[a-z)])\. (?=[A-Z])", finding.advice)))
    return with_hints_of(f"{start}: {advice.rstrip('.')}.", finding.advice)


def _in_lower_case(sentence: str) -> str:
    """Lower a sentence's first letter, unless its first word has other capitals, as JSON has."""
    return re.sub(r"^[A-Z](?=[a-z]*\b)", lambda letter: letter[0].lower(), sentence)


def _nothing_found(audit: DatasetAudit, coverage: AuditCoverage) -> str:
    if not coverage.ran:
        return "Nothing was found, because nothing was looked for."
    new = " that is not in the baseline" if any(finding.known for finding in audit.findings) else ""
    caution = ", which does not show that the data is sound" if coverage.is_slight else ""
    return f"The {count(len(coverage.ran), 'rule')} that ran found no error and no warning{new}{caution}."


def _not_checked(audit: DatasetAudit, coverage: AuditCoverage) -> str:
    clauses = coverage.gaps()
    if not coverage.has_few_rules:
        if coverage.left_out:
            verb = "was" if len(coverage.left_out) == 1 else "were"
            clauses.append(f"{listing(coverage.left_out, _NAMES_SHOWN)} {verb} left out")
        if not coverage.is_slight:
            clauses += _rules_that_fell_short(audit, coverage)
    if not clauses:
        if any(sheet.reference for sheet in audit.dataset.sheets):
            return "Every rule that applies ran in full, but no rule can tell whether each answer is true."
        return Hinted(
            "No rule can tell whether each answer is true, and no reference was given to compare with.", "reference"
        )
    if coverage.remedy:
        clauses.append(_in_lower_case(coverage.remedy).rstrip("."))
    start = "Little was checked" if coverage.is_slight else "Not everything was checked"
    return with_hints_of(f"{start}: {'; '.join(clauses)}.", coverage.remedy)


def _rules_that_fell_short(audit: DatasetAudit, coverage: AuditCoverage) -> list[str]:
    """Clauses on the rules that could not run, or ran only in part. The report lists their reasons further down."""
    clauses = []
    if coverage.unable:
        clauses.append(f"{listing(coverage.unable, _NAMES_SHOWN)} could not run")
    if partial := [check.rule for check in audit.checks if check.reason and check.status != "skipped"]:
        clauses.append(f"{listing(partial, _NAMES_SHOWN)} ran only in part")
    return [f"{', and '.join(clauses)}, for reasons that are given below"] if clauses else []
