"""A row has too many or too few fields, or cannot be parsed.

Most loaders drop such a row or shift its cells, and say nothing. Here the row keeps its place, with any surplus
fields in its last cell, and the other rules pass over its cells. More than 20 rows of a file with the same fault are
one finding.

Example: `2;Close the quarry.;It is loud; it is dusty.` under a header of three fields.

Fix (needs a decision): drop the row. The ledger, which records every edit, keeps its text.
"""

from collections.abc import Iterator
from dataclasses import replace

from curation.checks import Cells, Covered, Finding, Result, rule
from curation.dataset import Dataset
from curation.findings import DROP_ROW
from curation.grouping import grouped
from curation.tables.table import Malformed
from curation.wording import excerpt

_MAX_ROWS_LISTED_SINGLY = 20  # chosen by judgement


@rule("malformed-row", "row", category="structure", rank=4)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file)
        for records in grouped((record.cause, record) for record in sheet.malformed).values():
            if len(records) > _MAX_ROWS_LISTED_SINGLY:
                yield _finding_on_many(sheet.file, records)
            else:
                yield from (_finding(sheet.file, record) for record in records)


def _finding(file: str, record: Malformed) -> Finding:
    return Finding(
        "error",
        f"Line {record.line} is malformed: {record.cause}",
        Cells.at(file, [record.row]),
        evidence={"line": record.line, "text": record.text},
        detail=excerpt(record.text, 120),
        advice="Correct the line in the file, or drop the row. A cell that holds the delimiter needs quotes.",
        proposal=DROP_ROW,
    )


def _finding_on_many(file: str, records: list[Malformed]) -> Finding:
    first = records[0]
    return replace(
        _finding(file, first),
        message=f"{len(records):,} lines are malformed in the same way, first line {first.line}: {first.cause}",
        cells=Cells.at(file, [record.row for record in records]),
        advice="Look for one cause, such as a second delimiter, and correct the file. Dropping these rows loses them.",
    )
