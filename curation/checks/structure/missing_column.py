"""A column that the schema declares, or that all sibling files have, is absent.

Code that reads the column fails, or worse, reads nulls. A column that the schema does not declare is worth
knowing about, since nothing checks it.

Example: one of 57 subject files has no `answer`.
"""

from collections.abc import Iterator

from curation.checks import Result, Use, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Cells, Finding, Severity
from curation.text.phrases import listing


@rule(
    "missing-column",
    "row",
    category="structure",
    needs_rows=False,
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rank=3,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if sheet.spec.inferred:
            for name in _had_by_siblings(dataset, sheet):
                yield _absent(sheet, name, "warning", "every other file has")
            continue
        for name, column in sheet.spec.columns.items():
            if column.required and name not in sheet.columns and sheet.columns:
                yield _absent(sheet, name, "error", "the schema declares")
        if extra := [name for name in sheet.columns if name not in sheet.spec.columns]:
            message = f"Not in the schema, so not checked: {listing(extra)}"
            yield Finding("info", message, Cells.at(sheet.file, [ABSENT] * len(extra), extra), kind="undeclared")


def _had_by_siblings(dataset: Dataset, sheet: Sheet) -> list[str]:
    others = [other for other in dataset.sheets if other is not sheet and other.rows]
    # Test splits hide their labels on purpose.
    if len(others) < 2 or sheet.spec.split == "test":
        return []
    common = [name for name in others[0].columns if all(name in other.columns for other in others)]
    absent = [name for name in common if name not in sheet.columns]
    return absent if len(absent) * 2 <= len(common) else []


def _absent(sheet: Sheet, name: str, severity: Severity, who: str) -> Finding:
    return Finding(
        severity,
        f"The column {name}, which {who}, is missing",
        Cells.at(sheet.file, [ABSENT], name),
        detail=f"The table has {listing(sheet.columns, 8)}",
        advice="Restore the column, or rename the one that stands for it.",
    )
