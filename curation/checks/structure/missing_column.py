"""A table lacks a column that the schema declares or the other files have, or one shard has more than the rest.

Code that reads the column fails or, worse, reads nulls. With a schema this is an error. Without one it is a
warning, and a test split is passed over, since it may hide its labels on purpose. So is a file that is another
kind of table, such as answers beside questions, or a task with columns of its own. Shards, such as
`train-00002-of-00004`, are compared with each other, since a loader expects them all to have the same columns. A
column that the schema does not declare is reported as information, since no constraint applies to it.

Example: one of 57 subject files has no `answer`.

Fix: none. Restore the column, or correct its name.
"""

from collections.abc import Iterator

from curation.analysis.sibling_columns import (
    MIN_OTHER_FILES,
    compare_with_other_files,
    compare_with_shards,
    shards_of,
)
from curation.checks import Cells, Covered, Finding, Need, Result, Use, rule
from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT, Severity
from curation.wording import count, listing


def _has_something_to_compare_with(dataset: Dataset) -> bool:
    has_schema_or_shards = any(not sheet.spec.inferred or shards_of(dataset, sheet) for sheet in dataset.sheets)
    return has_schema_or_shards or len(dataset.sheets) > MIN_OTHER_FILES


_SCHEMA_OR_OTHER_FILES = Need(
    "no schema declares columns, and there are too few other tables to compare with",
    lambda dataset, _: _has_something_to_compare_with(dataset),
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
        if not sheet.spec.inferred:
            yield from _compare_with_schema(sheet) if sheet.columns else ()
        elif shards := shards_of(dataset, sheet):
            yield from _compare_with_shards(dataset, sheet, shards)
        elif (missing := compare_with_other_files(dataset, sheet)) is not None:
            yield Covered(sheet.file)
            for name in missing:
                yield _missing_finding(sheet, name, "warning", "every other file has it")


def _compare_with_shards(dataset: Dataset, sheet: Sheet, shards: list[Sheet]) -> Iterator[Result]:
    if difference := compare_with_shards(dataset, sheet, shards):
        yield Covered(sheet.file)
        why_expected = "the other shard has it" if len(shards) == 2 else "other shards have it"
        for name in difference.missing:
            yield _missing_finding(sheet, name, "warning", why_expected)
        if difference.extra:
            yield _extra_finding(sheet, difference.extra)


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


def _extra_finding(sheet: Sheet, names: list[str]) -> Finding:
    return Finding(
        "warning",
        f"This shard has {count(len(names), 'column')} that most other shards lack: {listing(names)}",
        Cells.at(sheet.file, [ABSENT] * len(names), names),
        advice="Give all shards the same columns. A loader that takes them from the first shard fails on this one.",
        kind="extra",
    )


def _undeclared_finding(sheet: Sheet, names: list[str]) -> Finding:
    return Finding(
        "info",
        f"The schema does not declare these columns, so no constraint checks them: {listing(names)}",
        Cells.at(sheet.file, [ABSENT] * len(names), names),
        kind="undeclared",
    )
