"""The same item occurs more than once, with the same label.

It counts twice in every score. An item is what a model would be shown, its texts and its choices, compared
without case, spacing and punctuation; ids and other metadata are no part of it. The same question with other
choices, or in a group with labels of its own, is not a repeat. Across splits it is `split-leakage`.

Example: one question in both `clinical_knowledge` and `college_medicine`.

Fix (unsafe): keep the first and set the others aside.
"""

from collections.abc import Iterator

from curation.analysis.repeats import groups, item_excerpt, same_items
from curation.checks import Result, rule
from curation.dataset import Dataset
from curation.findings import DROP_ROW, Finding


@rule("duplicate-row", "group", category="repeats")
def check(dataset: Dataset) -> Iterator[Result]:
    found = dataset.shared(same_items, dataset)
    by = ["hash", "group", "split", "label"]
    for cells, rows in groups(dataset, found[found.duplicated(by, keep=False)], by):
        times = "twice" if len(cells) == 2 else f"{len(cells):,} times"
        files = len(set(cells.files))
        yield Finding(
            "warning",
            f"One item occurs {times}" + (f", in {files} files" if files > 1 else ""),
            cells[1:],
            cells[:1],
            evidence={"occurrences": len(cells)},
            detail=item_excerpt(rows["text"][0]),
            advice="Keep one of each.",
            proposal=DROP_ROW,
        )
