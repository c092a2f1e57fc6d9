"""The numbers behind the report's two pictures: the map of defects, and a copied block."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.audit import DatasetAudit
from curation.dataset import Sheet
from curation.findings import Finding
from curation.tables import texts

WHOLE_ROW = "whole row"
_BANDS = 60
_COLUMNS = 30
_SIDE = 50
# Chosen by eye: a fault in a tenth of the rows touches nearly every band of the map.
_WIDESPREAD_SHARE = 0.1


@dataclass(frozen=True)
class Patch:
    tone: str
    cells: int
    share: float
    rules: str


@dataclass(frozen=True)
class DefectMap:
    columns: list[str]
    bands: list[tuple[str, list[Patch | None]]]


def _bands(sheet: Sheet, alone: bool) -> pd.Series:
    """The band of each row: its group, its file, or its stretch of a long table."""
    index, groups = sheet.table.frame.index, sheet.spec.groups
    if not alone:
        return pd.Series(sheet.file, index)
    if groups and groups.column in sheet.columns and sheet.whole.groups.nunique() <= _BANDS:
        return sheet.table.frame[groups.column].fillna("").str.strip().map(groups.title)
    size = max(10, -(-sheet.rows // 12))
    names = np.array(
        [f"rows {low + 1:,}–{min(low + size, sheet.rows):,}" for low in range(0, sheet.rows, size)], object
    )
    return pd.Series(names[(index - 1) // size], index)


def defect_map(audit: DatasetAudit) -> DefectMap | None:
    """Blemishes that touch most of a column are left out, since they would paint over everything else."""
    sheets = audit.dataset.sheets
    bands = {sheet.file: _bands(sheet, len(sheets) == 1).tolist() for sheet in sheets}
    sizes = Counter(band for own in bands.values() for band in own)
    absent = {
        key: sheet.spec.groups.title(group) if len(sheets) == 1 else sheet.file
        for sheet in sheets
        if sheet.spec.groups
        for key, group in sheet.spec.expected_keys().items()
    }
    patches: dict[tuple[str, str], dict[str, tuple[set, set]]] = {}
    for finding in audit.findings:
        if finding.severity == "info" or is_widespread(audit, finding):
            continue
        cells = finding.cells
        for file, row, key, column in zip(cells.files, cells.rows.tolist(), cells.keys, cells.columns, strict=True):
            band = bands[file][row - 1] if row else absent.get(key, file if len(sheets) > 1 else "absent")
            rows, rules = patches.setdefault((band, column or WHOLE_ROW), {}).setdefault(
                finding.severity, (set(), set())
            )
            rows.add(row or key)
            rules.add(finding.rule)
    if not patches:
        return None
    columns = [WHOLE_ROW, *dict.fromkeys(name for sheet in sheets for name in sheet.columns)]
    if len(columns) > _COLUMNS:
        marked = {column for _, column in patches}
        columns = [name for name in columns if name in marked][:_COLUMNS]

    def patch(band: str, column: str) -> Patch | None:
        for tone, (rows, rules) in sorted(patches.get((band, column), {}).items()):
            return Patch(tone, len(rows), min(1, len(rows) / max(1, sizes[band])), ", ".join(sorted(rules)))
        return None

    names = list(dict.fromkeys([*sizes, *(band for band, _ in patches)]))[: 2 * _BANDS]
    return DefectMap(columns, [(band, [patch(band, column) for column in columns]) for band in names])


def is_widespread(audit: DatasetAudit, finding: Finding) -> bool:
    """True for a cosmetic fault in so many cells that it would hide the other findings."""
    return finding.is_cosmetic and finding.severity != "error" and len(finding.cells) >= _WIDESPREAD_SHARE * audit.rows


@dataclass(frozen=True)
class Likeness:
    rows: list[str]
    origins: list[str]
    scores: list[list[float]]
    origin: str


def likeness(audit: DatasetAudit, finding: Finding) -> Likeness | None:
    """Every row of a copied block against every row of its origin, averaged over the copied columns."""
    if finding.kind != "copied" or "pairs" not in finding.evidence:
        return None
    sheet, pairs = audit.dataset.by_file[finding.file], finding.evidence["pairs"][:_SIDE]
    both = (finding.cells, finding.related)
    numbers = {
        key or f"row {row}": row for cells in both for row, key in zip(cells.rows.tolist(), cells.keys, strict=True)
    }
    rows, origins = ([pair[side] for pair in pairs if pair[side] in numbers] for side in ("row", "origin"))
    scores = []
    for name in dict.fromkeys(finding.cells.columns):
        ours, theirs = (
            texts(sheet.table.frame[name].loc[[numbers[n] for n in own]].fillna("").str[:1500])
            for own in (rows, origins)
        )
        scores.append(process.cdist(ours, theirs, scorer=fuzz.ratio) / 100)
    return Likeness(rows, origins, np.mean(scores, axis=0).round(2).tolist(), finding.evidence["origin"])
