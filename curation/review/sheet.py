"""The review sheet: review records as a CSV file or a workbook, to be filled in and imported."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from curation import progress
from curation.errors import CurateError
from curation.files import replacing
from curation.findings import ABSENT, Edit, Finding
from curation.repair import Repair
from curation.repair.cells import FlaggedCell, subject_of
from curation.repair.status import MACHINE
from curation.repair.translating import NEW_TRANSLATION, proposed_translation
from curation.review.records import ReviewRecord, review_records, ticket_of
from curation.spec.model import Decision
from curation.tables import ReadOptions, header_key, read_table
from curation.tables.workbook import NOT_IN_XML
from curation.text.spreadsheet_cells import escape_formula, unescape_formula
from curation.wording import listing

FORMAT_VERSION = 1
# The sheet's columns in order, each with its width in a workbook. The curator fills in the first three.
_COLUMNS = {
    "decision": 10,
    "new_value": 24,
    "reason": 28,
    "rule": 22,
    "severity": 9,
    "file": 20,
    "key": 12,
    "column": 18,
    "finding": 50,
    "value": 50,
    "proposal": 50,
    "item": 50,
    "origin": 12,
    "ticket": 20,
    "format_version": 14,
}
# A cell of Excel holds 32,767 characters.
_LONGEST_CELL = 32_000
SheetLine = Mapping[str, str]


def export_sheet(records: Sequence[ReviewRecord], path: Path) -> int:
    """Write a new sheet, and return its number of lines. Records with the same ticket are one line."""
    if path.exists():
        raise CurateError(f"{path} already exists, and may hold decisions. Move it away, or choose another name.")
    lines = [_as_line(record) for record in {record.ticket: record for record in records}.values()]
    with replacing(path) as scratch:
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(lines, scratch)
    return len(lines)


def _as_line(record: ReviewRecord) -> list[str]:
    cell = record.cell
    values = {
        "rule": cell.finding.rule,
        "severity": cell.finding.severity,
        "file": cell.file,
        "key": cell.name,
        "column": cell.column,
        "finding": cell.finding.message,
        "value": record.value,
        "proposal": cell.edit and _proposal_text(cell.edit),
        "item": " | ".join(text or "" for text in record.item.values()),
        "origin": cell.edit and cell.edit.origin,
        "ticket": record.ticket,
        "format_version": FORMAT_VERSION,
    }
    return [str(values.get(name) or "")[:_LONGEST_CELL] for name in _COLUMNS]


def _proposal_text(edit: Edit) -> str:
    if edit.operation == "set":
        return edit.new or "(null)"
    return "(drop the row)" if edit.operation == "drop" else "(restore the row)"


def _write_csv(lines: Sequence[list[str]], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        writer.writerow(_COLUMNS)
        writer.writerows(map(escape_formula, line) for line in lines)


def _write_workbook(lines: Sequence[list[str]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "review", "D2"
    for number, line in enumerate([list(_COLUMNS), *lines], 1):
        for position, text in enumerate(line, 1):
            cell = sheet.cell(number, position, NOT_IN_XML.sub("\ufffd", text) or None)
            # As text, neither the data nor what the curator types becomes a formula or a date.
            cell.data_type, cell.number_format = "s", "@"
    for position, width in enumerate(_COLUMNS.values(), 1):
        sheet.column_dimensions[get_column_letter(position)].width = width
    choices = DataValidation(type="list", formula1='"accept,keep,set"', allow_blank=True)
    choices.add(f"A2:A{len(lines) + 2}")
    sheet.add_data_validation(choices)
    book.save(path)


def import_sheet(repair: Repair, records: Sequence[ReviewRecord], path: Path) -> list[Decision]:
    """The decisions of a filled-in sheet. One bad line refuses it whole, so that nothing is half imported."""
    open_records = {record.ticket: record for record in records}
    decided = {ticket_of(subject_of(decision)) for decision in repair.plan.decisions}
    decisions, withdrawn_rows = [], []
    for number, line in enumerate(_read_lines(path), 1):
        if not (line["decision"].strip() or line["new_value"].strip()):
            continue
        ticket = line["ticket"].strip()
        record = open_records.get(ticket) or _translation_in(line, repair)
        try:
            _check_filled_in(line)
            if line["new_value"].strip() and _action(line) != "set":
                progress.note(f"{path}, row {number}: its new_value is not used, because the decision is not `set`.")
            if record:
                decisions.append(_decision(line, record))
            elif ticket in decided:
                continue
            elif not (unflagged := _unchanged_but_not_flagged(line, repair)):
                raise CurateError("This finding is no longer open, or its value has changed. Export the sheet again.")
            elif _action(line) == "set":
                decisions.append(_decision(line, unflagged))
            else:
                withdrawn_rows.append(str(number))
        except CurateError as error:
            raise CurateError(f"{path}, row {number}: {error}") from error
    if withdrawn_rows:
        rows = listing(withdrawn_rows)
        progress.note(
            f"{path}: these rows are about values that are no longer flagged, and are passed over: {rows}. "
            "If the sheet was exported with other options, import it with those."
        )
    return decisions


def _unchanged_but_not_flagged(line: SheetLine, repair: Repair) -> ReviewRecord | None:
    """The record of a line whose value is as it was, but which its rule now passes, as a later curate may.

    To keep a value the rule must have been selected, and to accept a fix it must have run in full. Otherwise the
    import may only lack an option that the export had.
    """
    table, rule, column = repair.tables.get(line["file"]), line["rule"], line["column"]
    if _action(line) == "accept" and rule not in repair.before.rules_run_in_full:
        return None
    if _action(line) == "keep" and all(one.rule != rule for one in repair.before.checks):
        return None
    if not table or (column and column not in table.sheet.columns):
        return None
    finding = Finding("warning", "", rule=rule)
    for row in table.rows_named(line["key"]) or [ABSENT]:
        cell = FlaggedCell(finding, line["file"], row, line["key"], column, table.seen(row, column), None)
        if ticket_of(cell.subject) == line["ticket"].strip():
            return ReviewRecord(cell, table)
    return None


def count_open_lines(path: Path, repair: Repair) -> int:
    """How many of a sheet's lines are about findings that are open in this repair."""
    tickets = {ticket_of(record.cell.subject) for record in review_records(repair)}
    return sum(line["ticket"].strip() in tickets for line in _read_lines(path))


def _read_lines(path: Path) -> list[SheetLine]:
    table = read_table(path, ReadOptions())
    names = {header_key(name): name for name in _COLUMNS}
    table = table.renamed({as_typed: names.get(header_key(as_typed), as_typed) for as_typed in table.frame})
    if missing := [name for name in ("decision", "reason", "ticket") if name not in table.frame]:
        raise CurateError(f"{path} is not a review sheet, since it has no column {missing[0]!r}.")
    if table.malformed:
        raise CurateError(f"{path}, line {table.malformed[0].line}: {table.malformed[0].cause}")

    def as_exported(value: object) -> str:
        text = str(value or "")
        return unescape_formula(text) if table.delimiter else text

    return [{name: as_exported(row.get(name)) for name in _COLUMNS} for row in table.records()]


def _action(line: SheetLine) -> str:
    return line["decision"].strip().lower()


def _check_filled_in(line: SheetLine) -> None:
    if _action(line) not in ("accept", "keep", "set"):
        raise CurateError(f"The decision {line['decision']!r} is not accept, keep or set.")
    if not line["reason"].strip():
        raise CurateError("A decision needs a reason.")


def _decision(line: SheetLine, record: ReviewRecord) -> Decision:
    action, reason = _action(line), line["reason"].strip()
    if action == "set":
        return record.set(line["column"].strip(), line["new_value"] or None, reason)
    return record.keep(reason) if action == "keep" else record.accept(reason)


def _translation_in(line: SheetLine, repair: Repair) -> ReviewRecord | None:
    """The record of a machine translation, rebuilt from its line, so that importing needs no model."""
    table = repair.tables.get(line["file"])
    if not table or line["rule"] != NEW_TRANSLATION or not line["origin"].startswith(MACHINE):
        return None
    for row in table.rows_named(line["key"]):
        cell = proposed_translation(
            table, row, line["column"], line["proposal"], line["origin"], Finding("warning", "")
        )
        if ticket_of(cell.subject) == line["ticket"].strip():
            return ReviewRecord(cell, table)
    return None
