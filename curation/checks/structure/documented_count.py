"""The documentation gives a different number of columns in some role, such as raters, than the table has.

The data may well be right and the documentation wrong, so this is only information. The documented number comes
from `[[counts]]` in the schema.

Example: a paper speaks of seven parties, and the file has a column for six.

Fix: none. Add the missing columns, or correct the documentation.
"""

from collections.abc import Iterator

from curation.checks import Covered, Finding, Need, Result, rule
from curation.dataset import Dataset, Sheet
from curation.spec.model import Count
from curation.wording import listing

_DOCUMENTED_COUNTS = Need(
    "the schema records no documented number of columns",
    lambda dataset, _: any(sheet.spec.counts for sheet in dataset.sheets),
)


@rule("documented-count", "row", category="structure", needs=(_DOCUMENTED_COUNTS,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if sheet.spec.counts:
            yield Covered(sheet.file)
        for expected in sheet.spec.counts:
            columns = sheet.head.present(sheet.spec.with_role(expected.role))
            if len(columns) != expected.documented:
                yield _finding(sheet, expected, columns)


def _finding(sheet: Sheet, expected: Count, columns: list[str]) -> Finding:
    source = expected.source or "the documentation"
    return Finding(
        "info",
        f"The number of {expected.what} is {len(columns)} in the table, but {expected.documented} in {source}",
        evidence={"documented": expected.documented, "found": len(columns), "columns": columns},
        detail=f"The table has {listing(columns, 10)}." if columns else "",
        file=sheet.file,
        kind=expected.what,
    )
