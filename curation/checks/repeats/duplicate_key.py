"""One key stands on several rows, or a value repeats in a column that the schema calls unique.

Joins multiply such rows, and a dictionary keeps only the last. Keys are compared as text: `007` is not `7`.

Example: two different questions with the id `a`.

Fix (unsafe): keep the first row and set the others aside.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.repeats import groups
from curation.checks import Result, rule
from curation.dataset import Dataset, NotApplicable, Part
from curation.dataset.engine import repeated
from curation.dataset.part import hashed
from curation.findings import DROP_ROW, Finding


def _values(column: str, part: Part) -> pd.DataFrame:
    cells = (part.keys if column == part.spec.key and part.keys is not None else part.filled(column)).dropna()
    # Each split of one file may count from 1 again.
    scoped = cells + "\0" + part.splits.reindex(cells.index).fillna("") if part.spec.with_role("split") else cells
    return pd.DataFrame({"hash": hashed(scoped), "sheet": part.sheet, "row": cells.index})


@rule("duplicate-key", "group", category="repeats")
def check(dataset: Dataset) -> Iterator[Result]:
    unique = [
        (sheets, name)
        for sheets in dataset.shards
        for name, column in sheets[0].spec.columns.items()
        if (column.unique or name == sheets[0].spec.key) and all(name in sheet.columns for sheet in sheets)
    ]
    if not unique:
        raise NotApplicable("no column is a key")
    for sheets, column in unique:
        found = dataset.shuffle(sheets, partial(_values, column), repeated)
        for cells, rows in groups(dataset, found.sort_values(["sheet", "row"], ignore_index=True), ["hash"], column):
            yield Finding(
                "error",
                f"{column} {rows['text'][0]!r} stands on {len(cells):,} rows",
                cells[1:],
                cells[:1],
                evidence={"value": rows["text"][0]},
                advice="Give each row its own key, or set the repeats aside.",
                proposal=DROP_ROW,
            )
