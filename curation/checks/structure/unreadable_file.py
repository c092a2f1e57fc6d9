"""A file that should hold a table cannot be read, or is only a Git LFS pointer.

None of its rows were checked, and a loader will fail on it or read something else. The other files are still
audited.

Example: a clone made without Git LFS, in which `test.csv` is three lines that point to the data.

Fix: none. Correct the file, or download it again.
"""

from collections.abc import Iterator

from curation.checks import Covered, Finding, Result, rule
from curation.dataset import Dataset
from curation.hints import with_hints_of
from curation.tables import Unread


@rule("unreadable-file", "row", category="structure", needs_rows=False, rank=1)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file)
    for unread in dataset.unread:
        if unread.failed:
            yield _finding(unread)


def _finding(unread: Unread) -> Finding:
    return Finding(
        "error",
        with_hints_of(f"{unread.file} was not read: {unread.reason}", unread.reason),
        evidence={"reason": str(unread.reason)},
        advice="Correct the file or download it again. If it is not data, move it out of the folder.",
        file=unread.file,
    )
