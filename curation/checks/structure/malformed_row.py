"""A record has too many or too few fields, or cannot be parsed.

Loaders drop such records or shift their cells, mostly in silence. Here the record keeps its place, with any
surplus in its last cell, and the other rules leave its cells alone.

Example: `2;Close the quarry.;It is loud; it is dusty.` under a header of three fields.

Fix (unsafe): set the record aside; the ledger keeps its text.
"""

from collections.abc import Iterator

from curation.checks import Result, rule
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Cells, Finding
from curation.text.normalise import excerpt


@rule("malformed-row", "row", category="structure", rank=4)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for record in sheet.malformed:
            yield Finding(
                "error",
                f"Line {record.line}: {record.cause}",
                Cells.at(sheet.file, [record.row]),
                evidence={"line": record.line, "text": record.text},
                detail=excerpt(record.text, 120),
                advice="Mend the record in the source, quoting cells that hold the separator, or set it aside.",
                proposal=DROP_ROW,
            )
