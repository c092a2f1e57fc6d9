"""What a dataset can be used for, judged by where its findings fall and by what was checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curation.analysis.repeats.other_splits import has_splits_to_compare
from curation.audit import Check, DatasetAudit
from curation.checks import Use, all_rules
from curation.findings import Finding
from curation.repair import Repair
from curation.report.coverage import AuditCoverage, coverage_of
from curation.report.summary import row_count
from curation.text.language import language_name
from curation.wording import count, listing

# If warnings touch more than this share of the rows, care is no longer enough. It is a judgement, not a measurement.
_DOUBTFUL_SHARE = 1 / 3
_RULES_SHOWN = 3

NO, DOUBTFUL, NOT_CHECKED, PARTLY_CHECKED = "No", "Doubtful", "Not checked", "Partly checked"
WITH_CARE, YES = "With care", "Yes"


@dataclass(frozen=True)
class Suitability:
    """Whether the data is fit for one use."""

    tone: str
    word: str
    why: str


@dataclass(frozen=True)
class JudgedUse:
    what: str
    now: Suitability
    repaired: Suitability


@dataclass(frozen=True)
class _PossibleUse:
    kind: Use | None
    """None for the use that takes the findings which bear on no other."""
    what: str
    columns: frozenset[str] | None = None
    """The columns that it rests on, or None if it rests on the dataset as a whole."""


_COMPARING = _PossibleUse(Use.COMPARING, "Comparing with figures on the whole set")


def uses(repair: Repair) -> list[JudgedUse]:
    """Judge each use that the dataset seems made for, as it is and after the repair."""
    audit, still_open = repair.before, [entry.finding for entry in repair.open_findings]
    possible = _possible_uses(audit, [*audit.findings, *still_open])
    now, repaired = _judged(audit, possible, audit.findings), _judged(audit, possible, still_open)
    return [JudgedUse(what, now[what], repaired[what]) for what in now]


def present_uses(audit: DatasetAudit) -> dict[str, Suitability]:
    """Judge each use of the data as it is, by the findings that are not in the baseline."""
    findings = audit.new_findings
    return _judged(audit, _possible_uses(audit, findings), findings)


def _possible_uses(audit: DatasetAudit, findings: Sequence[Finding]) -> list[_PossibleUse]:
    """The intended uses, and as many more as it takes for each error and warning to bear on one."""
    possible = list(_intended_uses(audit))
    others = _bearing_on_none(possible, _faults(findings))
    if any(Use.COMPARING in all_rules()[finding.rule].uses for finding in others):
        possible.append(_COMPARING)
    if others := _bearing_on_none(possible, others):
        columns = sorted({column for finding in others for column in finding.cells.columns if column})
        what = f"the values of {listing(columns, 2)}" if columns else "the rest of it"
        possible.append(_PossibleUse(None, f"Using {what}"))
    return possible


def _intended_uses(audit: DatasetAudit) -> Iterator[_PossibleUse]:
    specs = [sheet.spec for sheet in audit.dataset.sheets]
    columns = [entry for spec in specs for entry in spec.columns.items()]
    scored = frozenset(
        name
        for name, column in columns
        if column.role not in ("meta", "split", "solution") or column.may_be_input or column.refers_to
    )
    coverage = coverage_of(audit)
    if not (scored and coverage.tables_understood):
        yield _PossibleUse(Use.SCORING, "Using its rows")
    else:
        what = "Showing its items to models" if coverage.lacks_answers else "Scoring models on its rows"
        yield _PossibleUse(Use.SCORING, what, scored)
    if any(spec.rows is not None or spec.sequence or spec.parallel for spec in specs):
        yield _COMPARING
    if audit.resources.corpora or has_splits_to_compare(audit.dataset, audit.resources.datasets):
        yield _PossibleUse(Use.UNSEEN_ITEMS, "Testing on unseen items")
    if rationales := frozenset(name for name, column in columns if column.justifies or column.role == "solution"):
        is_justifying = any(column.justifies for _, column in columns)
        yield _PossibleUse(Use.RATIONALES, f"Reading the {'rationales' if is_justifying else 'solutions'}", rationales)
    translations: dict[str, set[str]] = {}
    for name, column in columns:
        if column.translates:
            language = language_name(column.language)
            translation = f"its {language} translation" if language else f"the translation in {name}"
            translations.setdefault(translation, set()).add(name)
    for translation, names in translations.items():
        yield _PossibleUse(Use.TRANSLATIONS, f"Testing on {translation}", frozenset(names))


def _faults(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "info"]


def _bearing_on_none(possible: Sequence[_PossibleUse], findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if not any(_bears_on(finding, use) for use in possible)]


def _bears_on(finding: Finding, use: _PossibleUse) -> bool:
    """A finding on a whole row or a whole file touches every column."""
    if use.kind not in all_rules()[finding.rule].uses:
        return False
    columns = finding.cells.columns.tolist()
    return use.columns is None or not columns or None in columns or not use.columns.isdisjoint(columns)


def _judged(
    audit: DatasetAudit, possible: Sequence[_PossibleUse], findings: Sequence[Finding]
) -> dict[str, Suitability]:
    coverage, faults = coverage_of(audit), _faults(findings)
    judged = {}
    for use in possible:
        relevant = (
            [fault for fault in faults if _bears_on(fault, use)] if use.kind else _bearing_on_none(possible, faults)
        )
        judged[use.what] = _suitability(audit, coverage, use, relevant)
    return judged


def _suitability(audit: DatasetAudit, coverage: AuditCoverage, use: _PossibleUse, faults: list[Finding]) -> Suitability:
    if errors := [fault for fault in faults if fault.severity == "error"]:
        return Suitability("error", NO, _extent(errors, use))
    warnings = [fault for fault in faults if not fault.is_cosmetic]
    if row_count(warnings, use.columns) > _DOUBTFUL_SHARE * audit.rows:
        return Suitability("warning", DOUBTFUL, _extent(warnings, use))
    if gap := _gap(audit, coverage, use):
        word, why = gap
        if faults:
            return Suitability("warning", PARTLY_CHECKED, f"{_extent(warnings or faults, use)}; {why}")
        return Suitability("info", word, why)
    if warnings:
        return Suitability("warning", WITH_CARE, _extent(warnings, use))
    why = f"only blemishes, in {_extent(faults, use)}" if faults else "nothing found"
    if left_out := [name for name in coverage.left_out if use.kind in all_rules()[name].uses]:
        why += f", but {listing(left_out, _RULES_SHOWN)} did not run"
    return Suitability("good", YES, why)


def _extent(findings: Sequence[Finding], use: _PossibleUse) -> str:
    rules = listing(list(dict.fromkeys(finding.rule for finding in findings)), _RULES_SHOWN)
    rows = row_count(findings, use.columns)
    return f"{count(rows, 'row')}: {rules}" if rows else rules


def _gap(audit: DatasetAudit, coverage: AuditCoverage, use: _PossibleUse) -> tuple[str, str] | None:
    """If too little was checked to call a use safe, the word for that and the reason."""
    if use.kind is None:
        return None
    rests_on_items = use.kind is not Use.COMPARING
    if rests_on_items and not coverage.tables_understood:
        return NOT_CHECKED, "no item was recognised"
    rules = all_rules()
    if required := [name for name in coverage.not_run if use.kind in rules[name].required_for]:
        return NOT_CHECKED, f"{listing(required, _RULES_SHOWN)} did not run"
    ran, not_run = (
        [name for name in names if use.kind in rules[name].uses] for names in (coverage.ran, coverage.not_run)
    )
    if len(not_run) > len(ran):
        return NOT_CHECKED, f"{len(not_run)} of its {count(len(ran) + len(not_run), 'rule')} did not run"
    for check in audit.checks:
        is_required = use.kind in rules[check.rule].required_for and check.status != "skipped"
        if use.kind is Use.TRANSLATIONS and is_required and _has_missed_a_translation(audit, check, use):
            return NOT_CHECKED, f"{check.rule} did not check it"
        if check.crashed and use.kind in rules[check.rule].uses:
            return PARTLY_CHECKED, f"{check.rule} crashed"
    if use.kind is Use.SCORING and coverage.unchecked_answers:
        return PARTLY_CHECKED, f"the answers in {listing(coverage.unchecked_answers)} were not checked"
    if use.kind is Use.UNSEEN_ITEMS and coverage.uncompared_splits:
        return PARTLY_CHECKED, coverage.uncompared_splits
    if coverage.unreadable:
        return PARTLY_CHECKED, f"{count(len(coverage.unreadable), 'file')} could not be read"
    if rests_on_items and coverage.without_item:
        return PARTLY_CHECKED, f"no item was recognised in {listing(coverage.without_item, 1)}"
    return None


def _has_missed_a_translation(audit: DatasetAudit, check: Check, use: _PossibleUse) -> bool:
    return any(
        not check.covers(sheet.file, name)
        for sheet in audit.dataset.sheets
        for name in sheet.head.present(sorted(use.columns or ()))
        if sheet.rows and name in sheet.spec.columns and sheet.spec.columns[name].translates
    )
