"""The documentation gives another number of columns in some role than the table has.

The data may well be right and the documentation wrong, so this is information. The claim is recorded in the
schema, under `[[counts]]`.

Example: a paper speaks of seven parties, and the file has six.
"""

from collections.abc import Iterator

from curation.checks import Need, Result, rule
from curation.dataset import Dataset
from curation.findings import Finding
from curation.text.phrases import listing

_DOCUMENTED_COUNTS = Need(
    "the schema records no documented number of columns",
    lambda dataset, _: any(sheet.spec.counts for sheet in dataset.sheets),
)


@rule("documented-count", "row", category="structure", needs=(_DOCUMENTED_COUNTS,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for claim in sheet.spec.counts:
            found = sheet.head.present(sheet.spec.with_role(claim.role))
            if len(found) != claim.documented:
                yield Finding(
                    "info",
                    f"{claim.documented} {claim.what} in {claim.source or 'the documentation'}, "
                    f"{len(found)} in the table",
                    evidence={"documented": claim.documented, "found": len(found), "columns": found},
                    detail=listing(found, 10),
                    file=sheet.file,
                    kind=claim.what,
                )
