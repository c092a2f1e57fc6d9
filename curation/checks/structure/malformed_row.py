"""A row has too many or too few fields, or cannot be parsed.

Most loaders drop such a row or shift its cells, and say nothing. Here the row keeps its place, with any surplus
fields in its last cell, and the other rules pass over its cells.

Example: `2;Close the quarry.;It is loud; it is dusty.` under a header of three fields.

Fix (needs a decision): drop the row. The ledger, which records every edit, keeps its text.
"""

from collections.abc import Iterator

from curation.checks import Cells, Covered, Finding, Result, rule
from curation.dataset import Dataset
from curation.findings import DROP_ROW
from curation.wording import excerpt


@rule("malformed-row", "row", category="structure", rank=4)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file)
        for record in sheet.malformed:
            yield Finding(
                "error",
                f"Line {record.line} is malformed: {record.cause}",
                Cells.at(sheet.file, [record.row]),
                evidence={"line": record.line, "text": record.text},
                detail=excerpt(record.text, 120),
                advice="Correct the line in the file, or drop the row. A cell that holds the delimiter needs quotes.",
                proposal=DROP_ROW,
            )
