"""Sentences about an audit that the terminal, the HTML report and the Markdown share."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from curation.audit import DatasetAudit
from curation.checks import all_rules, judge_rules
from curation.dataset import Dataset
from curation.findings import ABSENT, Cells, Finding, RivalAnswers
from curation.grouping import grouped
from curation.report.rule_settings import changes_by_rule
from curation.tables.delimited import BLANK_LINES_NOTE
from curation.tables.plaintext import PLAIN_TEXT_NOTE
from curation.wording import contrasted, count, listing

# To name a few rows, it is enough to look at a finding's first cells.
_CELLS_LOOKED_AT = 5000
_LENGTH_OF_AN_ANSWER = 30
_LONGEST_KEY_SHOWN = 48  # chosen by judgement


def tally(audit: DatasetAudit) -> str:
    """The numbers of errors and warnings."""
    counts = audit.counts
    known = sum(finding.known for finding in audit.findings)
    words = f"{count(counts['error'], 'error')}, {count(counts['warning'], 'warning')}"
    return f"{words}, besides {known:,} in the baseline" if known else words


def by_rule(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group findings by rule and severity, and keep their order."""
    groups = grouped(((finding.severity, finding.rule), finding) for finding in findings)
    return list(groups.values())


def row_count(findings: Iterable[Finding], columns: Collection[str] | None = None) -> int:
    """The number of rows that findings flag. With `columns`, only those flagged as a whole or in one of these count."""
    cells = Cells.join([finding.cells for finding in findings])
    places = zip(cells.files, cells.rows.tolist(), cells.keys, cells.columns, strict=True)
    rows = {
        (file, row or key)
        for file, row, key, column in places
        if (row or key) and (columns is None or not column or column in columns)
    }
    return len(rows)


def where(dataset: Dataset, finding: Finding, most: int = 4) -> str:
    """Name a finding's first rows, and the rows that they are compared with: "row 9, row 15; see row 3"."""
    if isinstance(finding.display, RivalAnswers):
        return _rows_with_answers(dataset, finding, finding.display.answers, most)
    # A finding on absent rows lists them in its message.
    flagged = _first_rows(dataset, finding.cells[finding.cells.rows != ABSENT], most)
    if not flagged and len(dataset.sheets) > 1 and finding.file in dataset.by_file:
        flagged = finding.file
    related = "" if _are_in_same_rows(finding.cells, finding.related) else _first_rows(dataset, finding.related, 2)
    if not related or related == flagged:
        return flagged
    files = {*finding.cells.files[:_CELLS_LOOKED_AT], *finding.related.files[:_CELLS_LOOKED_AT]}
    if len(files) == 1 and len(dataset.sheets) > 1:
        related = related.removeprefix(f"{files.pop()} ")
    return f"{flagged}; see {related}"


def _rows_with_answers(dataset: Dataset, finding: Finding, answers: Sequence[str], most: int) -> str:
    """Each answer after the rows that give it, in the order of the rows: "row 3: 'yes'; row 9: 'no'"."""
    cells, flagged = Cells.join([finding.related, finding.cells]), len(finding.cells)
    positions = grouped((answer, position) for position, answer in enumerate([*answers[flagged:], *answers[:flagged]]))
    quoted = contrasted(list(positions), _LENGTH_OF_AN_ANSWER)
    sides = [
        f"{_first_rows(dataset, cells[rows], most)}: {text!r}"
        for rows, text in zip(positions.values(), quoted, strict=True)
    ]
    return "; ".join([*sides[:most], "…"] if len(sides) > most else sides)


def _are_in_same_rows(cells: Cells, others: Cells) -> bool:
    return len(cells) == len(others) and bool(((cells.rows == others.rows) & (cells.files == others.files)).all())


def _first_rows(dataset: Dataset, cells: Cells, most: int) -> str:
    """The keys or numbers of the first rows, each after its file if the dataset has several."""
    cells = cells[:_CELLS_LOOKED_AT]
    rows = dict.fromkeys(zip(cells.files, cells.rows.tolist(), cells.keys, strict=True))
    by_file = []
    for file, file_rows in grouped((file, (row, key)) for file, row, key in rows).items():
        names = [row_name(row, key) for row, key in file_rows if row or key]
        listed = ", ".join([*names[:most], "…"] if len(names) > most else names)
        by_file.append(f"{file} {listed}".strip() if dataset.by_file.keys() != {file} else listed)
    return ", ".join(by_file) if len(by_file) <= 2 else f"{by_file[0]} and {len(by_file) - 1:,} more files"


def row_name(row: int, key: str | None) -> str:
    """A key that is a bare number would be taken for the number of the row, and a long hash cannot be read."""
    if not key or (row and len(key) > _LONGEST_KEY_SHOWN):
        return f"row {row}"
    return f"key {key}" if key.removeprefix("-").isdigit() else key


def reading_notes(dataset: Dataset, files_shown: int = 1) -> list[str]:
    """The notes on how files were read, each once, after the files that it is about."""
    notes = (
        (sheet.file, note)
        for sheet in dataset.sheets
        for note in sheet.sample.notes
        # A CoNLL file is plain text with blank lines, and nobody should be told to read it as a table.
        if not (note.startswith((PLAIN_TEXT_NOTE, BLANK_LINES_NOTE)) and sheet.spec.holding("tokens"))
    )
    return _one_line_a_text(notes, files_shown)


def unread_files(dataset: Dataset, files_shown: int = 3) -> list[str]:
    """The files that were not read, one line a reason. Those that failed come first."""
    return _one_line_a_text(((unread.file, unread.reason) for unread in dataset.unread), files_shown)


def rule_settings(audit: DatasetAudit) -> list[str]:
    """A line for each rule that ran, but not with its defaults."""
    ran = {check.rule for check in audit.checks if check.status != "skipped"}
    return [f"{name}: {changes}" for name, changes in changes_by_rule(audit).items() if name in ran]


def has_second_opinion(finding: Finding) -> bool:
    """True if the judge was to read another rule's finding, whether or not it gave a verdict."""
    return bool(finding.opinion) and finding.rule not in judge_rules()


def opinions_in_sum(findings: Sequence[Finding]) -> str:
    """How many of these findings the judge confirms. Empty if it gave no second opinion on them."""
    opinions = [one.evidence["opinion"] for one in findings if has_second_opinion(one)]
    if not opinions:
        return ""
    verdicts = Counter(opinion["finds_fault"] for opinion in opinions)
    if verdicts[None] == len(opinions):
        return f"{opinions[0]['model']} gave no verdict on any of these."
    sentence = f"{opinions[0]['model']} sees a fault in {verdicts[True]:,} of these, and none in {verdicts[False]:,}"
    return f"{sentence}; {verdicts[None]:,} are unchecked." if verdicts[None] else f"{sentence}."


def skipped(audit: DatasetAudit) -> list[str]:
    """The rules that could not run, or ran only in part, one line a reason."""
    reasons = [
        (check.rule, check.reason if check.status == "skipped" else f"in part: {check.reason}")
        for check in audit.checks
        if check.reason and check.applies
    ]
    return _one_line_a_text(reasons, len(reasons))


def idle(audit: DatasetAudit) -> list[str]:
    """The rules for which the data has nothing to check, one line a reason."""
    reasons = [(check.rule, check.reason or "") for check in audit.checks if not check.applies]
    return _one_line_a_text(reasons, len(reasons))


def unselected(audit: DatasetAudit) -> list[str]:
    """The rules that usually run, but were not selected or were ignored."""
    listed = {check.rule for check in audit.checks}
    return [name for name, rule in all_rules().items() if rule.runs_by_default and name not in listed]


def _one_line_a_text(pairs: Iterable[tuple[str, str]], names_shown: int) -> list[str]:
    """From pairs of a name and a text, one line for each distinct text: "a.csv, b.csv: the text"."""
    names_by_text = grouped((text, name) for name, text in pairs)
    return [f"{listing(names, names_shown)}: {text}" for text, names in names_by_text.items()]
