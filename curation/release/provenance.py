"""The part of the manifest that says what a release was made from, how that was read, and what is still open."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from curation.dataset import Sheet
from curation.files import sha256
from curation.release import dropin
from curation.release.data import FORMATS, Released
from curation.release.manifest import FORMAT_VERSION
from curation.repair import Repair
from curation.repair.planning import Issue
from curation.repair.spots import Spot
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
        "open_issues": [_issue(issue, repair) for issue in repair.issues],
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


def _issue(issue: Issue, repair: Repair) -> dict[str, Any]:
    finding, cells = issue.finding, [_cell(spot, repair) for spot in issue.spots]
    document = {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cells": cells,
        "kept": list(dict.fromkeys(decision.reason for decision in issue.kept if decision)),
    }
    if finding.rule == "reference-mismatch" and finding.kind == "label":
        document["alternatives"] = [
            {"key": cell["key"], "column": spot.column, "value": spot.edit.new}
            for spot, cell in zip(issue.spots, cells, strict=True)
            if spot.edit
        ]
    return document


def _cell(spot: Spot, repair: Repair) -> dict[str, Any]:
    bench = repair.benches[spot.file] if spot.row else None
    return {
        "file": spot.file,
        "key": bench.key(spot.row) if bench else spot.name or None,
        "row": bench.released_row(spot.row) if bench else None,
        "raw_row": max(spot.row, 0) or None,
        "column": spot.column or None,
    }
