"""The three to five sentences that open a report: the reading, the main fault, its remedy, the next, and the gaps."""

import re
from collections.abc import Sequence

from curation.audit import DatasetAudit
from curation.checks import all_rules
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, SEVERITIES, Cells, Finding
from curation.grouping import grouped
from curation.hints import Hinted, with_hints_of
from curation.report import summary
from curation.report.coverage import AuditCoverage, coverage_of
from curation.report.inference import reading_titles
from curation.spec.model import TARGET_ROLES
from curation.wording import count, excerpt, listing

_NAMES_SHOWN = 3
_LONGEST_MESSAGE = 140


def opening(audit: DatasetAudit) -> list[str]:
    """Some sentences are `Hinted`. If little was checked, that is said before any fault."""
    coverage, faults = coverage_of(audit), _worst_first(audit)
    on_faults = _on_worst_faults(audit, faults) if faults else [_nothing_found(audit, coverage)]
    reading, unchecked = _reading(audit.dataset, coverage), _not_checked(audit, coverage)
    return [reading, unchecked, *on_faults] if coverage.is_slight else [reading, *on_faults, unchecked]


def _reading(dataset: Dataset, coverage: AuditCoverage) -> str:
    """How the files with items were read. Roles that no schema declares are given as an assumption."""
    with_rows = [sheet for sheet in dataset.sheets if sheet.rows]
    if not with_rows:
        return "The data has no rows."
    title_of_file = reading_titles(dataset)
    by_title = grouped((title_of_file[sheet.file], sheet) for sheet in with_rows)
    title = max(by_title, key=lambda title: _importance(by_title[title]))
    sheets, size = by_title[title], count(dataset.rows, "row")
    if len(by_title) > 1:
        files = f"{listing([sheet.file for sheet in sheets], 1)} {'was' if len(sheets) == 1 else 'were'}"
        other_title, *more_titles = (other for other in by_title if other != title)
        rest = f"; the rest was read {'in other ways' if more_titles else f'as {other_title}'}"
        start = f"The data has {size} in {len(with_rows):,} files, of which {files} read as {title}"
    else:
        files = sheets[0].file if len(sheets) == 1 else count(len(sheets), "file")
        rest = ""
        start = f"The data, {size} in {files}, was read as {title}"
    roles = _roles(sheets)
    if not roles:
        return f"{start}{rest}."
    if not sheets[0].spec.inferred:
        return f"{start}, in which {roles}{rest}."
    sentence = f"{start}, on the assumption that {roles}{rest}"
    return f"{sentence}." if coverage.remedy else Hinted(f"{sentence}; you can correct this.", "roles")


def _importance(sheets: Sequence[Sheet]) -> tuple[bool, int]:
    return any(sheet.head.item_columns for sheet in sheets), sum(sheet.rows for sheet in sheets)


def _roles(sheets: Sequence[Sheet]) -> str:
    """A clause on the columns of the item and of the answer. Empty if the only column is the item."""
    if all(len(sheet.columns) == 1 for sheet in sheets):
        return ""
    clauses = []
    for words, roles in (("a model is shown", ("item", "choices", "choice")), ("the answer is in", TARGET_ROLES)):
        if columns := list(dict.fromkeys(name for sheet in sheets for name in sheet.spec.with_role(*roles))):
            clauses.append(f"{words} {_quoted(columns)}")
    return ", and ".join(clauses)


def _quoted(columns: Sequence[str]) -> str:
    *first, last = (f"“{name}”" for name in columns)
    if len(columns) > _NAMES_SHOWN:
        return f"{first[0]} and {count(len(first), 'other column')}"
    return f"{', '.join(first)} and {last}" if first else last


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


def _on_worst_faults(audit: DatasetAudit, faults: list[list[Finding]]) -> list[str]:
    """A sentence on the worst kind of fault, one on what to do about it, and one on the next kind."""
    dataset, worst, severity = audit.dataset, faults[0], faults[0][0].severity
    new = "new " if any(finding.known for finding in audit.findings) else ""
    start = f"The main {new}error is" if severity == "error" else f"No {new}error was found, and the main warning is"
    sentences = [f"{start} {_fault(dataset, worst)}.", _remedy(worst[0])]
    if len(faults) > 1:
        kind = faults[1][0].severity
        rest = f"; the report lists {count(len(faults) - 2, 'more kind')} of fault" if len(faults) > 2 else ""
        sentences.append(f"The {'next' if kind == severity else 'main'} {kind} is {_fault(dataset, faults[1])}{rest}.")
    return sentences


def _fault(dataset: Dataset, findings: Sequence[Finding]) -> str:
    """Describe the findings of one rule by the first of them."""
    first = findings[0]
    message = excerpt(first.message.rstrip("."), _LONGEST_MESSAGE)
    rows = summary.row_count([first])
    place = _place(dataset, first, rows, message)
    if more_rows := summary.row_count(findings) - rows:
        others = f", and {count(more_rows, 'more row has', 'more rows have')} such a fault"
    else:
        others = f", with {len(findings) - 1:,} more of its kind" if len(findings) > 1 else ""
    return f"“{message}”{place and f' ({place})'}{others}"


def _place(dataset: Dataset, finding: Finding, rows: int, message: str) -> str:
    """The finding's first row, and the number of its `rows` if the message has none. The report lists them all."""
    row, other_row = (_first_row(dataset, cells) for cells in (finding.cells, finding.related))
    if not row:
        return "" if len(dataset.sheets) == 1 or finding.file in message else finding.file
    if rows == 1:
        return f"{row}; compare {other_row}" if other_row not in ("", row) else row
    return f"starting at {row}" if re.search(r"(?<!\S)\d[\d,]* ", message) else f"{rows:,} rows, starting at {row}"


def _first_row(dataset: Dataset, cells: Cells) -> str:
    cells = cells[cells.rows != ABSENT]
    if not len(cells):
        return ""
    file, name = cells.files[0], summary.row_name(cells.rows[0], cells.keys[0])
    name = f"key {name}" if name == cells.keys[0] else name
    return name if dataset.by_file.keys() == {file} else f"{name} in {file}"


def _remedy(finding: Finding) -> str:
    if finding.fix == "safe":
        return Hinted("A repair mends this without any decision of yours.", command="repair")
    start = "To deal with it,"
    if not finding.advice:
        if finding.proposal:
            return Hinted(f"{start} look at the fix that is proposed, and accept it if it is right.", command="repair")
        return f"{start} compare the data with its source, and correct it."
    advice = "; ".join(map(_in_lower_case, re.split(r"(?<=[a-z)])\. (?=[A-Z])", finding.advice)))
    sentence = advice[0].upper() + advice[1:] if advice.startswith(("if ", "to ")) else f"{start} {advice}"
    if finding.proposal and not isinstance(finding.advice, Hinted) and "fix" not in advice:
        return Hinted(f"{sentence.rstrip('.')}; a repair can apply your decision.", command="repair")
    return with_hints_of(f"{sentence.rstrip('.')}.", finding.advice)


def _in_lower_case(sentence: str) -> str:
    """Lower a sentence's first letter, unless its first word has other capitals, as JSON has."""
    return re.sub(r"^[A-Z](?=[a-z]*\b)", lambda letter: letter[0].lower(), sentence)


def _nothing_found(audit: DatasetAudit, coverage: AuditCoverage) -> str:
    if not coverage.ran:
        return "Nothing was found, because nothing was looked for."
    new = " that is not in the baseline" if any(finding.known for finding in audit.findings) else ""
    caution = ", which does not show that the data is sound" if coverage.is_slight else ""
    return f"The {count(len(coverage.ran), 'check')} that ran found no error and no warning{new}{caution}."


def _not_checked(audit: DatasetAudit, coverage: AuditCoverage) -> str:
    clauses = coverage.gaps()
    if not coverage.has_few_rules:
        if coverage.left_out:
            verb = "was" if len(coverage.left_out) == 1 else "were"
            clauses.append(f"{listing(coverage.left_out, _NAMES_SHOWN)} {verb} left out")
        if not coverage.gaps():
            clauses += _rules_that_fell_short(audit, coverage)
    if not clauses:
        if any(sheet.reference for sheet in audit.dataset.sheets):
            return "Every check that applies ran in full, but none can tell whether each answer is true."
        return Hinted(
            "No check can tell whether each answer is true, and no reference was given to compare with.", "reference"
        )
    if coverage.remedy:
        clauses.append(_in_lower_case(coverage.remedy).rstrip("."))
    start = "Little was checked" if coverage.is_slight else "Not everything was checked"
    return with_hints_of(f"{start}: {'; '.join(clauses)}.", coverage.remedy)


def _rules_that_fell_short(audit: DatasetAudit, coverage: AuditCoverage) -> list[str]:
    """A clause on the rules that could not run, or ran only in part, with one reason. The report lists them all."""
    unable = [check for check in audit.checks if check.rule in coverage.unable]
    partial = [check for check in audit.checks if check.reason and check.status != "skipped"]
    if not (unable or partial):
        return []
    first, *others = *unable, *partial
    reason = re.sub("^needs ", "it needs ", first.reason or "").partition("; ")[0]
    rest = f"; see below for {count(len(others), 'more such check')}" if others else ""
    return [f"the check “{first.rule}” {'could not run' if unable else 'could run only in part'}, since {reason}{rest}"]
