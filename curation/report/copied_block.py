"""The report's picture of a copied block: each of its rows compared with each row that it was copied from."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process

from curation.audit import DatasetAudit
from curation.findings import Finding
from curation.tables import texts

# More rows would make the squares too small to see, and longer texts would only slow the comparison.
_MOST_ROWS = 50
_LONGEST_TEXT = 1500


@dataclass(frozen=True)
class CopiedBlock:
    rows: list[str]
    origins: list[str]
    """The names of the rows that were copied."""
    scores: list[list[float]]
    """For each of `rows`, its similarity to each of `origins`, from 0 to 1 and averaged over the copied columns."""
    origin: str
    """Where the originals are, such as the name of their group."""


def copied_block(audit: DatasetAudit, finding: Finding) -> CopiedBlock | None:
    """Return None unless the evidence pairs the rows of a block with the rows that they copy."""
    if not (finding.file and {"pairs", "origin", "mean_similarity"} <= finding.evidence.keys()):
        return None
    frame, pairs = audit.dataset.by_file[finding.file].table.frame, finding.evidence["pairs"][:_MOST_ROWS]
    numbers = {cell["key"] or f"row {cell['row']}": cell["row"] for cell in (*finding.cells, *finding.related)}
    rows = [pair["row"] for pair in pairs if pair["row"] in numbers]
    origins = [pair["origin"] for pair in pairs if pair["origin"] in numbers]

    def cells(column: str, names: list[str]) -> list[str]:
        return texts(frame[column].loc[[numbers[name] for name in names]].fillna("").str[:_LONGEST_TEXT])

    scores = [
        process.cdist(cells(column, rows), cells(column, origins), scorer=fuzz.ratio) / 100
        for column in dict.fromkeys(finding.cells.columns)
    ]
    return CopiedBlock(rows, origins, np.mean(scores, axis=0).round(2).tolist(), finding.evidence["origin"])
