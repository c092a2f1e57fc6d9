"""The part of the manifest that says what a release was made from, how that was read, and what is still open."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from curation.checks import reference_rules
from curation.dataset import Sheet
from curation.files import sha256
from curation.release import dropin
from curation.release.data import FORMATS, Released
from curation.release.manifest import FORMAT_VERSION
from curation.repair import OpenFinding, Repair
from curation.repair.cells import FlaggedCell
from curation.spec.model import Schema
from curation.spec.storage import as_document
from curation.tables import ReadOptions
from curation.tables.hubcard import Config


def fingerprint(path: Path) -> dict[str, Any]:
    return {"sha256": sha256(path), "bytes": path.stat().st_size}


def provenance(
    repair: Repair, schema: Schema, tables: Sequence[Released], configs: Sequence[Config], read: ReadOptions
) -> dict[str, Any]:
    dataset = repair.before.dataset
    sources = {sheet.table.source_file: sheet.table.source for sheet in dataset.sheets}
    references = [sheet.reference for sheet in dataset.sheets if sheet.reference]
    return {
        "format_version": FORMAT_VERSION,
        "name": schema.name,
        "license": schema.license,
        "inputs": {file: fingerprint(source.checked_path()) for file, source in sources.items() if source},
        "reference": {
            path.relative_to(reference.root).as_posix(): fingerprint(path)
            for reference in references
            for path in reference.files
        },
        "read": as_document(read),
        "tables": [_table(released, sheet) for released, sheet in zip(tables, dataset.sheets, strict=True)],
        "configs": {config.name: {split: list(files) for split, files in config.splits.items()} for config in configs},
        "companions": list(dropin.companions(dataset.unread)),
        "unread": [{"file": unread.file, "reason": unread.reason} for unread in dataset.unread],
        "edits": len(repair.ledger),
        "checks": [check.to_json() for check in repair.after.checks],
        "open_issues": [_issue(issue, repair) for issue in repair.open_findings],
    }


def _table(released: Released, sheet: Sheet) -> dict[str, Any]:
    table, source = sheet.table, sheet.table.source
    return {
        "name": released.name,
        "source": sheet.file,
        "file": table.source_file,
        "source_format": source and source.format,
        "encoding": source and source.options.encoding,
        "sheet": source.options.sheet if source and source.format == "xlsx" else None,
        "notes": list(table.notes),
        "rows": released.rows,
        "raw_rows": sheet.rows,
        "added_columns": [name for name in released.table.frame if name not in sheet.columns],
        "canary_column": next(iter(released.canary), None),
        "conversions": released.content.conversions,
        **{format: released.path(format) for format in FORMATS},
        "drop_in": source and f"{dropin.FOLDER}/{table.source_file}",
    }


def _issue(issue: OpenFinding, repair: Repair) -> dict[str, Any]:
    finding, cells = issue.finding, [_cell(flagged, repair) for flagged in issue.cells]
    document = {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cells": cells,
        "kept": list(dict.fromkeys(decision.reason for decision in issue.kept if decision)),
    }
    if finding.rule in reference_rules() and finding.kind == "label":
        document["alternatives"] = [
            {"key": cell["key"], "column": flagged.column, "value": flagged.edit.new}
            for flagged, cell in zip(issue.cells, cells, strict=True)
            if flagged.edit
        ]
    return document


def _cell(flagged: FlaggedCell, repair: Repair) -> dict[str, Any]:
    edited = repair.tables[flagged.file] if flagged.row else None
    return {
        "file": flagged.file,
        "key": edited.key(flagged.row) if edited else flagged.name or None,
        "row": edited.released_row(flagged.row) if edited else None,
        "raw_row": max(flagged.row, 0) or None,
        "column": flagged.column or None,
    }
