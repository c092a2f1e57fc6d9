"""A file that should hold a table cannot be read, or is a Git LFS pointer.

None of its rows were checked, and a loader will fail on it or read something else. The other files are audited
all the same.

Example: a clone made without Git LFS, in which `test.csv` is three lines that point to the data.
"""

from collections.abc import Iterator

from curation.checks import Result, rule
from curation.dataset import Dataset
from curation.findings import Finding


@rule("unreadable-file", "row", category="structure", needs_rows=False, rank=1)
def check(dataset: Dataset) -> Iterator[Result]:
    for unread in dataset.unread:
        if unread.failed:
            yield Finding(
                "error",
                f"{unread.file} was not read: {unread.reason}",
                evidence={"reason": unread.reason},
                advice="Mend the file or download it again. If it is not data, move it out of the folder.",
                file=unread.file,
            )
