"""A table has no rows.

An export that failed often leaves a header and nothing else, and every other check passes on it.

Example: a CSV file of one line.
"""

from collections.abc import Iterator

from curation.checks import Result, Use, rule
from curation.dataset import Dataset
from curation.findings import Finding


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
        if not sheet.rows:
            what = "a header and no rows" if sheet.columns else "no rows"
            yield Finding("error", f"The table has {what}", file=sheet.file, advice="Export or download it again.")
