"""Turn open findings into decisions: all of a rule at once, or one by one in a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from curation.errors import CurateError
from curation.files import replacing
from curation.findings import Finding
from curation.repair.planning import Repair
from curation.repair.spots import Spot, ticket
from curation.repair.status import MACHINE
from curation.repair.translating import NEW_TRANSLATION, translation_spot
from curation.spec.model import Decision
from curation.tables import ReadOptions, header_key, read_table
from curation.tables.workbook import NOT_IN_XML

FORMAT_VERSION = 1
HEADER: tuple[str, ...] = (
    "decision",
    "new_value",
    "reason",
    "rule",
    "severity",
    "file",
    "key",
    "column",
    "finding",
    "value",
)
HEADER += ("proposal", "item", "origin", "ticket", "format_version")
_LONGEST_CELL = 32_000
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r']")


def accepted(spot: Spot, reason: str) -> Decision:
    """A machine's text is written into the decision, since no later run could be sure to produce it again."""
    assert spot.edit
    if spot.edit.origin.startswith(MACHINE):
        return spot.decided("set", reason, spot.edit.new, spot.edit.origin)
    return spot.decided("accept", reason)


def in_bulk(open_spots: Sequence[Spot], rule: str, action: Literal["accept", "keep"], reason: str) -> list[Decision]:
    """One ruling on every open cell of a rule, or of the finding with this fingerprint."""
    own = [spot for spot in open_spots if rule in (spot.finding.rule, spot.finding.fingerprint)]
    if not own:
        rules = ", ".join(dict.fromkeys(spot.finding.rule for spot in open_spots)) or "none"
        raise CurateError(f"--{action}: nothing of {rule!r} is open; open rules: {rules}")
    if action == "keep":
        return [spot.decided("keep", reason) for spot in own]
    if not any(spot.edit for spot in own):
        raise CurateError(f"--accept: {rule} proposes no edit; use --keep, or set values in a review sheet")
    return [accepted(spot, reason) for spot in own if spot.edit and not spot.finding.evidence.get("flagged")]


def _line(repair: Repair, spot: Spot) -> list[str]:
    bench, edit = repair.benches.get(spot.file), spot.edit
    shown = bench.sheet.spec.with_role("item") if bench and spot.row else []
    value = bench.draft.value(spot.row, spot.column) if bench and spot.row else ""
    proposal = "" if not edit else {"drop": "(set the row aside)", "insert": "(restore the row)"}.get(edit.operation)
    item = " | ".join(bench.draft.value(spot.row, name) or "" for name in shown) if bench else ""
    finding = spot.finding
    cells = ["", "", "", finding.rule, finding.severity, spot.file, spot.name, spot.column, finding.message, value]
    cells += [(edit and edit.new) or "(null)" if proposal is None else proposal, item, edit.origin if edit else ""]
    return [str(cell or "")[:_LONGEST_CELL] for cell in (*cells, spot.ticket, FORMAT_VERSION)]


def export_sheet(repair: Repair, open_spots: Sequence[Spot], path: Path) -> int:
    if path.exists():
        raise CurateError(f"{path}: already exists, and may hold decisions; move it away or choose another name")
    lines = [_line(repair, spot) for spot in {spot.ticket: spot for spot in open_spots}.values()]
    with replacing(path) as scratch:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(lines, scratch)
        else:
            with scratch.open("w", encoding="utf-8-sig", newline="") as stream:
                writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
                writer.writerow(HEADER)
                writer.writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in line] for line in lines)
    return len(lines)


def _write_workbook(lines: list[list[str]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "review", "D2"
    for number, line in enumerate([list(HEADER), *lines], 1):
        for position, text in enumerate(line, 1):
            cell = sheet.cell(number, position, NOT_IN_XML.sub("\ufffd", text) or None)
            # As text, neither the data nor what the curator types becomes a formula or a date.
            cell.data_type, cell.number_format = "s", "@"
    for letter, width in zip("ABCDEFGHIJKL", (10, 24, 28, 22, 9, 20, 12, 18, 50, 50, 50, 50), strict=True):
        sheet.column_dimensions[letter].width = width
    choices = DataValidation(type="list", formula1='"accept,keep,set"', allow_blank=True)
    choices.add(f"A2:A{len(lines) + 2}")
    sheet.add_data_validation(choices)
    book.save(path)


def import_sheet(repair: Repair, open_spots: Sequence[Spot], path: Path) -> list[Decision]:
    """The decisions of a filled-in sheet. One bad line refuses it whole, so that nothing is half imported."""
    table = read_table(path, ReadOptions())
    names = {header_key(name): name for name in HEADER}
    table = table.renamed({own: names.get(header_key(own), own) for own in table.frame})
    if absent := [name for name in ("decision", "reason", "ticket") if name not in table.frame]:
        raise CurateError(f"{path}: not a review sheet: it has no column {absent[0]!r}")
    if table.malformed:
        raise CurateError(f"{path}, line {table.malformed[0].line}: {table.malformed[0].cause}")
    tickets = {spot.ticket: spot for spot in open_spots}
    decisions: list[Decision] = []
    for row, record in enumerate(table.records(), 1):
        line = {name: str(record.get(name) or "") for name in HEADER}
        if table.delimiter:
            line = {
                name: cell[1:] if cell[:1] == "'" and _FORMULA.match(cell[1:]) else cell for name, cell in line.items()
            }
        if line["decision"].strip() or line["new_value"].strip():
            decisions += _read_line(f"{path}, row {row}", line, tickets.get(line["ticket"].strip()), repair)
    return decisions


def _read_line(place: str, line: dict[str, str], spot: Spot | None, repair: Repair) -> Iterator[Decision]:
    action, reason = line["decision"].strip().lower(), line["reason"].strip()
    if action not in ("accept", "keep", "set"):
        raise CurateError(f"{place}: the decision {line['decision']!r} is not accept, keep or set")
    if not reason:
        raise CurateError(f"{place}: a decision needs a reason")
    if line["rule"] == NEW_TRANSLATION and not spot:
        spot = _proposal_in(line, repair)
    if not spot:
        if line["ticket"].strip() in {ticket(d.rule, d.file, d.key, d.column, d.seen) for d in repair.decisions}:
            return
        raise CurateError(f"{place}: this finding is no longer open, or its value has changed; export the sheet again")
    if action == "keep":
        yield spot.decided("keep", reason)
    elif action == "accept":
        if not spot.edit:
            raise CurateError(f"{place}: there is no proposal to accept; use keep, or set with a new_value")
        yield accepted(spot, reason)
    else:
        bench, column = repair.benches[spot.file], line["column"].strip()
        if not spot.row or column not in bench.sheet.columns:
            raise CurateError(f"{place}: `set` needs a row that exists, and one of its columns under `column`")
        spot = replace(spot, column=column, seen=bench.seen(spot.row, column))
        yield spot.decided("set", reason, line["new_value"] or None)


def _proposal_in(line: dict[str, str], repair: Repair) -> Spot | None:
    """A machine translation lives in the sheet, so that importing needs no model."""
    bench = repair.benches.get(line["file"])
    for row in bench.rows_named(line["key"]) if bench else ():
        spot = translation_spot(
            repair, line["file"], row, line["column"], line["proposal"], line["origin"], Finding("warning", "")
        )
        if spot.ticket == line["ticket"].strip() and line["origin"].startswith(MACHINE):
            return spot
    return None
