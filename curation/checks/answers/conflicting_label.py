"""The same item has different labels.

At least one of the labels is wrong, or the item is ambiguous, and no model can get all copies right. Answers are
compared by the choice that they name, so the same answer among reordered choices is no conflict.

If more than a quarter of the rows conflict, they are more likely the judgements of several people. The findings are
then warnings, unless the dataset has a schema file or fewer than 40 rows.

Example: one claim is SUPPORTS under one id, and REFUTES under another.

Fix (unsafe): drop the rows whose label differs from the first row's. Or set the right label with a decision.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from curation.analysis.repeats import (
    NO_LABEL,
    MatchingRows,
    compared_columns,
    matching_rows,
    quoted_item,
    repeated_items,
)
from curation.checks import Covered, Need, Result, rule
from curation.dataset import Dataset, Sheet
from curation.findings import DROP_ROW, Finding, Severity
from curation.wording import excerpt, listing

# These three were chosen by judgement.
_SHARE_OF_SEVERAL_JUDGES = 0.25
_MIN_ROWS_OF_SEVERAL_JUDGES = 40
_MAX_ROWS_WITH_ONE_LABEL_BY_CHANCE = 10
_MAX_LABELS_IN_EVIDENCE = 20

_LABELLED_ITEMS = Need(
    "no table has items and labels",
    lambda dataset, _: any(sheet.head.label_columns and sheet.head.item_columns for sheet in dataset.sheets),
)


@rule("conflicting-label", "group", category="answers", needs=(_LABELLED_ITEMS,))
def check(dataset: Dataset) -> Iterator[Result]:
    sheets = [sheet for sheet in dataset.sheets if sheet.head.label_columns and not _withholds_labels(sheet)]
    for sheet in sheets:
        if sheet.rows and (sheet.head.item_columns or sheet.head.choice_columns):
            yield Covered(sheet.file, compared_columns(sheet))
    conflicts = _conflicts(dataset, sheets)
    severity: Severity = "warning" if _has_several_judges(dataset, len(conflicts)) else "error"
    for rows in matching_rows(dataset, conflicts, ["hash", "group"]):
        yield _finding(rows, severity)


def _withholds_labels(sheet: Sheet) -> bool:
    """True for a split that has the same label in every row, as a test split with secret answers does."""
    is_large_split = bool(sheet.spec.split) and sheet.rows > _MAX_ROWS_WITH_ONE_LABEL_BY_CHANCE
    return is_large_split and sheet.head.labels.nunique() == 1


def _conflicts(dataset: Dataset, sheets: list[Sheet]) -> pd.DataFrame:
    """The rows of `repeated_items` in these tables whose item has more than one label within its group."""
    rows = dataset.shared(repeated_items, dataset)
    rows = rows[(rows["label"] != NO_LABEL) & rows["sheet"].isin([sheet.index for sheet in sheets])]
    return rows[rows.groupby(["hash", "group"])["label"].transform("nunique") > 1]


def _has_several_judges(dataset: Dataset, conflicting_rows: int) -> bool:
    """True if so many rows conflict that each is probably one person's judgement, and no schema says otherwise."""
    if dataset.schema.path is not None or dataset.rows < _MIN_ROWS_OF_SEVERAL_JUDGES:
        return False
    return conflicting_rows > _SHARE_OF_SEVERAL_JUDGES * dataset.rows


def _finding(rows: MatchingRows, severity: Severity) -> Finding:
    labels = list(dict.fromkeys(rows.labels))
    has_first_label = np.array([label == rows.label_hashes[0] for label in rows.label_hashes])
    return Finding(
        severity,
        f"The same item has different labels: {listing([repr(excerpt(label, 30)) for label in labels], 4)}",
        rows.cells[~has_first_label],
        rows.cells[has_first_label],
        evidence={"labels": labels[:_MAX_LABELS_IN_EVIDENCE]},
        detail=quoted_item(rows.texts[0]),
        advice="Decide which label is right, and correct or drop the other rows.",
        proposal=DROP_ROW,
    )
