"""The same item occurs more than once, with the same label.

It then counts more than once in every score. An item is what a model would be shown: its texts and its choices.
Texts are compared without case, spacing and punctuation, and ids and other metadata are ignored. In a table that has
no such texts, whole rows are compared.

A question with other choices is no repeat. Nor is an item that recurs in a group with labels of its own, such as
another election. A repeat in another split is reported by `split-leakage`, and one with another label by
`conflicting-label`.

Example: one question is in both `clinical_knowledge` and `college_medicine`.

Fix (unsafe): keep the first row and drop the others.
"""

from collections.abc import Iterator

from curation.analysis.repeats import MatchingRows, compared_columns, matching_rows, quoted_item, repeated_items
from curation.checks import Covered, Result, rule
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Finding


@rule("duplicate-row", "group", category="repeats")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if columns := compared_columns(sheet):
            yield Covered(sheet.file, columns)
    repeats = dataset.shared(repeated_items, dataset)
    must_agree = ["hash", "group", "split", "label"]
    for rows in matching_rows(dataset, repeats[repeats.duplicated(must_agree, keep=False)], must_agree):
        yield _finding(rows)


def _finding(rows: MatchingRows) -> Finding:
    occurrences, files = len(rows.cells), len(set(rows.cells.files))
    times = "twice" if occurrences == 2 else f"{occurrences:,} times"
    where = f", in {files} files" if files > 1 else ""
    return Finding(
        "warning",
        f"The same item occurs {times}{where}",
        rows.cells[1:],
        rows.cells[:1],
        evidence={"occurrences": occurrences},
        detail=quoted_item(rows.texts[0]),
        advice="Keep one row of each item, and drop the others.",
        proposal=DROP_ROW,
    )
