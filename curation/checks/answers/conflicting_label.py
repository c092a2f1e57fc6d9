"""The same item has different labels.

At least one of them is wrong, or the item is ambiguous, and no model can get all copies right. Answers are
compared by the choice that they name, so reordered choices are no conflict. Where a quarter of a table
conflicts, its rows are more likely several people's judgements, and the findings are warnings.

Example: one claim is SUPPORTS under one id and REFUTES under another.

Fix (unsafe): set the later copies aside, or set the right label with a decision.
"""

from collections.abc import Iterator

from curation.analysis.repeats import groups, item_excerpt, same_items
from curation.checks import Result, rule
from curation.dataset import Dataset, NotApplicable
from curation.findings import DROP_ROW, Finding
from curation.text.normalise import excerpt
from curation.text.phrases import listing


@rule("conflicting-label", "group", category="answers")
def check(dataset: Dataset) -> Iterator[Result]:
    if not any(sheet.head.label_columns and sheet.head.item_columns for sheet in dataset.sheets):
        raise NotApplicable("no table has items and labels")
    found = dataset.shared(same_items, dataset)
    # A test split that withholds its labels writes one value for all.
    unlabelled = [s.index for s in dataset.sheets if s.spec.split and s.rows > 10 and s.head.labels.nunique() == 1]
    found = found[(found["label"] != 0) & ~found["sheet"].isin(unlabelled)]
    found = found[found.groupby(["hash", "group"])["label"].transform("nunique") > 1]
    by_design = dataset.rows >= 40 and len(found) > dataset.rows / 4 and dataset.schema.path is None
    for cells, rows in groups(dataset, found, ["hash", "group"]):
        labels = list(dict.fromkeys(rows["shown"]))
        agrees = [label == rows["label"][0] for label in rows["label"]]
        yield Finding(
            "warning" if by_design else "error",
            f"One item has the labels {listing([repr(excerpt(label, 30)) for label in labels], 4)}",
            cells[[not same for same in agrees]],
            cells[agrees],
            evidence={"labels": labels[:20]},
            detail=item_excerpt(rows["text"][0]),
            advice="Decide which label is right.",
            proposal=DROP_ROW,
        )
