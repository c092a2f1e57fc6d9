"""Words that the terminal, the HTML report and the Markdown share."""

from collections.abc import Iterable
from itertools import groupby

from curation.audit import DatasetAudit
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Cells, Finding
from curation.text.language import title
from curation.text.phrases import count, listing


def tally(audit: DatasetAudit) -> str:
    counts = audit.counts
    known = sum(finding.known for finding in audit.findings)
    words = f"{count(counts['error'], 'error')}, {count(counts['warning'], 'warning')}"
    return f"{words}, besides {known:,} in the baseline" if known else words


def verdict(audit: DatasetAudit) -> tuple[str, str]:
    """A tone (error, warning or good) and a sentence."""
    if audit.counts["error"]:
        return "error", "Not fit to use as it is"
    if any(check.crashed for check in audit.checks):
        return "warning", "Not fully checked, because a rule crashed"
    if any(finding.known and finding.severity != "info" for finding in audit.findings):
        return ("warning", "No new errors") if audit.counts["warning"] else ("good", "Nothing new")
    if audit.counts["warning"]:
        return "warning", "Usable, once you have read the warnings"
    ran = sum(check.status != "skipped" for check in audit.checks)
    return (
        ("good", f"Nothing found by the {count(ran, 'check')} that ran") if ran else ("warning", "No check could run")
    )


def by_rule(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings of one rule and severity together, in the order of the worst."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.rule), []).append(finding)
    return list(groups.values())


def place(dataset: Dataset, cells: Cells, most: int = 4) -> str:
    """Where cells are, in a few words."""
    spots = dict.fromkeys(zip(cells.files[:5000], cells.rows[:5000].tolist(), cells.keys[:5000], strict=True))
    words = []
    for file, own in groupby(spots, lambda spot: spot[0]):
        names = [key or f"row {row}" for _, row, key in own if row or key]
        rows = ", ".join(names[:most]) + ", …" * (len(names) > most)
        words.append(f"{file} {rows}".strip() if len(dataset.sheets) > 1 else rows)
    return listing(words, 2) if len(words) <= 2 else f"{words[0]} and {len(words) - 1:,} more files"


def where(dataset: Dataset, finding: Finding, most: int = 4) -> str:
    # The message of absent rows already lists them.
    here = place(dataset, finding.cells[finding.cells.rows != ABSENT], most) or finding.file * (
        len(dataset.sheets) > 1 and finding.file in dataset.by_file
    )
    other = place(dataset, finding.related, 2)
    return f"{here}; see {other}" if other and other != here else here


def roles(sheet: Sheet) -> str:
    """What the schema takes a table's columns to be."""
    spec, words = sheet.spec, []
    if spec.key:
        words.append(f"key {spec.key}" + " (counts up)" * spec.sequence)
    if spec.groups:
        words.append(f"groups {spec.groups.column}")
    for role in ("item", "choices", "choice", "answer", "label", "position", "split"):
        if names := spec.with_role(role):
            words.append(f"{role} {listing(names, 3)}")
    if spec.inline_choices:
        words.append(f"choices inside {spec.inline_choices}")
    about = [name for name, column in spec.columns.items() if column.about]
    if about:
        words.append(f"{listing(about, 2)} about {spec.columns[about[0]].about}")
    words += [f"{name} translates {column.translates}" for name, column in spec.columns.items() if column.translates]
    return "; ".join(words) or "no roles"


def inferences(dataset: Dataset) -> list[str]:
    """What was guessed, one line for the files that share it."""
    sheets = [sheet for sheet in dataset.sheets if sheet.spec.inferred and sheet.rows]
    shared: dict[str, list[str]] = {}
    for sheet in sheets:
        shared.setdefault(roles(sheet), []).append(sheet.file)
    lines = [words if len(shared) == 1 else f"{listing(files, 1)}: {words}" for words, files in shared.items()]
    if splits := dict.fromkeys(sheet.spec.split for sheet in sheets if sheet.spec.split):
        lines.append(f"splits {listing(list(splits), 6)}")
    if parallel := [sheet.spec for sheet in sheets if sheet.spec.parallel]:
        lines.append(f"{listing([title(spec.language) for spec in parallel], 3)} parallel to {parallel[0].parallel}")
    return lines


def reading_notes(dataset: Dataset, files_shown: int = 1) -> list[str]:
    files: dict[str, list[str]] = {}
    for sheet in dataset.sheets:
        for note in sheet.sample.notes:
            files.setdefault(note, []).append(sheet.file)
    return [f"{listing(names, files_shown)}: {note}" for note, names in files.items()]


def unread_files(dataset: Dataset, files_shown: int = 3) -> list[str]:
    """The files that were not read, one line a reason. Those that failed come first."""
    files: dict[str, list[str]] = {}
    for unread in dataset.unread:
        files.setdefault(unread.reason, []).append(unread.file)
    return [f"{listing(names, files_shown)}: {reason}" for reason, names in files.items()]


def skipped(audit: DatasetAudit) -> list[str]:
    """Checks that could not run, or only in part, one line a reason."""
    reasons: dict[str, list[str]] = {}
    for check in audit.checks:
        if check.reason and check.applies:
            reasons.setdefault(("" if check.status == "skipped" else "in part: ") + check.reason, []).append(check.rule)
    return [f"{', '.join(rules)}: {reason}" for reason, rules in reasons.items()]
