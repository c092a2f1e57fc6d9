"""The part of the manifest that says what a release was made from, how that was read, and what is still open."""

from collections.abc import Sequence
from typing import Any

from curation.dataset import Sheet
from curation.release import dropin
from curation.release.data import FORMATS, ReleasedTable
from curation.release.manifest import FORMAT_VERSION, WAYS_OF_READING, hash_file
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.spec.model import Schema
from curation.spec.storage import as_document
from curation.tables import ReadOptions
from curation.tables.hubcard import Config


def provenance(
    repair: Repair, schema: Schema, tables: Sequence[ReleasedTable], configs: Sequence[Config], read: ReadOptions
) -> dict[str, Any]:
    """The manifest's fields that do not depend on the version number or the date."""
    dataset = repair.before.dataset
    sources = {sheet.table.source_file: sheet.table.source for sheet in dataset.sheets}
    references = [sheet.reference for sheet in dataset.sheets if sheet.reference]
    return {
        "format_version": FORMAT_VERSION,
        "name": schema.name,
        "license": schema.license,
        "inputs": {file: hash_file(source.checked_path()) for file, source in sources.items() if source},
        "reference": {
            path.relative_to(reference.root).as_posix(): hash_file(path)
            for reference in references
            for path in reference.files
        },
        "read": as_document(read),
        "tables": [_table_entry(table, raw) for table, raw in zip(tables, dataset.sheets, strict=True)],
        "configs": {config.name: {split: list(files) for split, files in config.splits.items()} for config in configs},
        "companions": list(dropin.companions(dataset.unread)),
        "unread": [{"file": unread.file, "reason": unread.reason} for unread in dataset.unread],
        "edits": len(repair.ledger),
        **({"judge": judge.describe()} if (judge := repair.before.resources.judge) else {}),
        "checks": [check.to_json() for check in repair.after.checks],
        "open_issues": [_finding_entry(open_finding, repair) for open_finding in repair.open_findings],
    }


def _table_entry(table: ReleasedTable, raw: Sheet) -> dict[str, Any]:
    """`source` names the table and `file` its file. They differ only for a workbook with several sheets."""
    source = raw.table.source
    added_columns = [name for name in table.text_view.frame if name not in raw.columns]
    return {
        "name": table.name,
        "source": raw.file,
        "file": raw.table.source_file,
        "source_format": source.format if source else None,
        "encoding": source.options.encoding if source else None,
        **{field: True for field, kind in WAYS_OF_READING.items() if source and isinstance(source.options, kind)},
        "sheet": source.options.sheet if source and source.format == "xlsx" else None,
        "notes": list(raw.table.notes),
        "rows": table.rows,
        "raw_rows": raw.rows,
        "added_columns": [*added_columns, table.row_id_column] if table.row_id_column else added_columns,
        "row_id_column": table.row_id_column,
        "canary_column": next(iter(table.canary), None),
        "conversions": table.content.conversions,
        **{format: table.path(format) for format in FORMATS},
        "drop_in": f"{dropin.FOLDER}/{raw.table.source_file}" if source else None,
    }


def _finding_entry(open_finding: OpenFinding, repair: Repair) -> dict[str, Any]:
    finding = open_finding.finding
    cell_entries = [_cell_entry(cell, repair) for cell in open_finding.cells]
    entry: dict[str, Any] = {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cells": cell_entries,
        "kept": list(dict.fromkeys(decision.reason for decision in open_finding.kept if decision)),
    }
    if finding.is_cosmetic:
        entry["cosmetic"] = True
    if finding.proposal and finding.proposal.either_is_wrong:
        # The other rows of a conflict may be the wrong ones just as well.
        rivals = filter(None, open_finding.related)
        entry["rivals"] = [{"file": row.file, "row": repair.tables[row.file].released_row(row.id)} for row in rivals]
    if finding.proposal and finding.proposal.offers_other_labels:
        # The labels that the reference gives instead, so that models can be scored under both.
        entry["alternatives"] = [
            {"key": cell_entry["key"], "column": cell.column, "value": cell.edit.new}
            for cell, cell_entry in zip(open_finding.cells, cell_entries, strict=True)
            if cell.edit
        ]
    return entry


def _cell_entry(cell: FlaggedCell, repair: Repair) -> dict[str, Any]:
    key, released_row = cell.name or None, None
    if cell.row:
        table = repair.tables[cell.file]
        key, released_row = table.key(cell.row), table.released_row(cell.row)
    return {
        "file": cell.file,
        "key": key,
        "row": released_row,
        "raw_row": cell.row if cell.row > 0 else None,
        "column": cell.column or None,
    }
