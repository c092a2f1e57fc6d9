"""A column is empty for a whole group, file or long run of rows, and filled elsewhere.

Null counts hide the pattern. It may be a failed join, or a real absence, such as a party that did not stand; in
both cases scores have another denominator there. Rationales that are absent with their positions belong to the
same finding.

Example: one party has no position on any statement of one election.

Fix: placeholders in the block become nulls, which is safe only in rationales and comments. Values are never imputed.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.empty_blocks import empty_and_filler
from curation.analysis.flags import cells_of
from curation.analysis.reference_comparison import reference_has
from curation.analysis.safety import are_remarks
from curation.checks import Result, rule
from curation.dataset import Dataset, Sheet
from curation.findings import Finding, Proposal
from curation.tables import texts
from curation.text.phrases import count, listing


@rule("empty-block", "group", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for block in dataset.shared(empty_and_filler, dataset, sheet)[0]:
            columns, rows = list(block.cells["column"].unique()), block.cells["row"].nunique()
            known = reference_has(dataset, sheet, block.cells)
            detail = {None: "", 0: "The reference has no values there either."}.get(
                known, f"The reference has {known} of them."
            )
            yield Finding(
                "warning",
                f"{listing(columns, 4)}: empty for {block.where}, {count(rows, 'row')}",
                cells_of(sheet, block.cells),
                evidence={"group": block.group, "rows": rows, "columns": columns, "in_reference": known},
                detail=detail,
                advice="Restore them from the reference."
                if known
                else "Leave them null and out of denominators; never impute.",
                proposal=_nulls(sheet, block.cells),
            )


def _nulls(sheet: Sheet, cells: pd.DataFrame) -> Proposal | None:
    """Null for each placeholder. Blank cells stay as they are."""
    is_placeholder = cells["kind"] == "stand-in"
    if not is_placeholder.any():
        return None
    safe = are_remarks(sheet, cells["column"][is_placeholder])
    return Proposal("set", safe, texts(cells["value"].mask(is_placeholder)))
