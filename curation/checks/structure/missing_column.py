"""A table lacks a column that the schema declares, or that all the other files have.

Code that reads the column fails or, worse, reads nulls. With a schema this is an error. Without one it is a
warning, and a test split is passed over, since it may hide its labels on purpose. A column that the schema does
not declare is reported as information, since no constraint applies to it.

Example: one of 57 subject files has no `answer`.

Fix: none. Restore the column, or correct its name.
"""

from collections.abc import Iterator

from curation.checks import Cells, Covered, Finding, Need, Result, Use, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Severity
from curation.wording import listing

# Chosen by judgement. One other file shows no pattern, and a file that lacks most columns is another kind of table.
_MIN_OTHER_FILES = 2
_MAX_SHARE_MISSING = 0.5
_SCHEMA_OR_OTHER_FILES = Need(
    "no schema declares columns, and there are too few other tables to compare with",
    lambda dataset, _: len(dataset.sheets) > _MIN_OTHER_FILES or not all(one.spec.inferred for one in dataset.sheets),
)


@rule(
    "missing-column",
    "row",
    category="structure",
    needs=(_SCHEMA_OR_OTHER_FILES,),
    needs_rows=False,
    uses=(Use.COMPARING,),
    required_for=(Use.COMPARING,),
    rank=3,
)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if sheet.spec.inferred:
            yield from _compare_with_other_files(dataset, sheet)
        elif sheet.columns:
            yield from _compare_with_schema(sheet)


def _compare_with_other_files(dataset: Dataset, sheet: Sheet) -> Iterator[Result]:
    others = [other for other in dataset.sheets if other is not sheet and other.rows]
    if len(others) < _MIN_OTHER_FILES or sheet.spec.split == "test":
        return
    common = [name for name in others[0].columns if all(name in other.columns for other in others)]
    missing = [name for name in common if name not in sheet.columns]
    if len(missing) <= _MAX_SHARE_MISSING * len(common):
        yield Covered(sheet.file)
        for name in missing:
            yield _missing_finding(sheet, name, "warning", "every other file has it")


def _compare_with_schema(sheet: Sheet) -> Iterator[Result]:
    yield Covered(sheet.file)
    for name, column in sheet.spec.columns.items():
        if column.required and name not in sheet.columns:
            yield _missing_finding(sheet, name, "error", "the schema declares it")
    if undeclared := [name for name in sheet.columns if name not in sheet.spec.columns]:
        yield _undeclared_finding(sheet, undeclared)


def _missing_finding(sheet: Sheet, name: str, severity: Severity, why_expected: str) -> Finding:
    return Finding(
        severity,
        f"The column {name} is missing, although {why_expected}",
        Cells.at(sheet.file, [ABSENT], name),
        detail=f"The table has {listing(sheet.columns, 8)}." if sheet.columns else "",
        advice="Restore the column. If it is there under another name, rename it.",
    )


def _undeclared_finding(sheet: Sheet, names: list[str]) -> Finding:
    return Finding(
        "info",
        f"The schema does not declare these columns, so no constraint checks them: {listing(names)}",
        Cells.at(sheet.file, [ABSENT] * len(names), names),
        kind="undeclared",
    )
