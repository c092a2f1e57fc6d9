"""A table has no rows.

An export that failed often leaves a header and nothing else. No other rule would find a fault in such a file.

Example: a CSV file of one line.

Fix: none. Export or download the file again.
"""

from collections.abc import Iterator

from curation.checks import Covered, Finding, Result, Use, rule
from curation.dataset import Dataset


@rule(
    "empty-table",
    "row",
    category="structure",
    needs_rows=False,
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rank=2,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file)
        if not sheet.rows:
            message = "The table has a header and no rows" if sheet.columns else "The table has no rows"
            yield Finding("error", message, file=sheet.file, advice="Export or download it again.")
