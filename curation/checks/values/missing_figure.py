"""An item refers to a figure, a diagram or a table that the dataset does not have.

Questions that were copied from exams and textbooks often lose their pictures. A model can then only guess. The rule
knows phrases in English, Chinese, Japanese, German, French and Spanish. It passes over a row that has an image, drawing
code or a table in any column, or whose item names a CSV file. It also passes over a text that asks nothing, and a long
passage, which may cite the figures of its source.
If many items refer to figures, or the folder has pictures, these are probably kept apart from the table, and the
finding is only information.

Example: "For the triangle as shown in the figure, find the length of side AC."

Fix (needs a decision): drop the row. If the text gives all that is needed, keep it.
"""

import re
from collections.abc import Iterator

import pandas as pd

from curation.analysis.figures import references_without_figure
from curation.analysis.flags import cells_of, quoted_values
from curation.checks import Covered, Finding, Result, rule
from curation.dataset import Dataset, Sheet
from curation.findings import DROP_ROW
from curation.shapes.column_naming import is_named
from curation.shapes.names import PASSAGE
from curation.text.cells import MEDIA_SUFFIX
from curation.wording import count, listing

# Both were chosen by judgement. With more such items than this, the benchmark is one about pictures.
_MAX_SHARE_OF_ROWS = 0.25
_FEW_ROWS = 5
# A folder with this many pictures holds more than a logo and a chart for its README.
_MIN_PICTURES = 10


@rule("missing-figure", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    has_pictures = sum(bool(re.search(f"{MEDIA_SUFFIX}$", entry.file)) for entry in dataset.unread) >= _MIN_PICTURES
    for sheet in dataset.sheets:
        if names := _columns_that_ask(sheet):
            yield Covered(sheet.file, names)
            flagged = sheet.flagged(references_without_figure, tuple(names))
            if len(flagged):
                is_common = len(flagged) > max(_FEW_ROWS, _MAX_SHARE_OF_ROWS * sheet.rows)
                yield _finding(sheet, flagged, may_be_elsewhere=has_pictures or is_common)


def _columns_that_ask(sheet: Sheet) -> list[str]:
    """The item's columns, but for passages and code. A table of sentences and their translations has none."""
    spec = sheet.spec
    is_translated = spec.parallel or any(column.translates for column in spec.columns.values())
    if is_translated and not sheet.head.label_columns:
        return []
    names = [name for name in sheet.head.item_columns if spec.columns[name].holds in ("", "turns")]
    return [name for name in names if not is_named(name, PASSAGE)]


def _finding(sheet: Sheet, flagged: pd.DataFrame, may_be_elsewhere: bool) -> Finding:
    columns, things = list(flagged["column"].unique()), " or ".join(sorted(flagged["kind"].unique()))
    subject = f"{listing(columns)} {'refers' if len(columns) == 1 else 'refer'}"
    return Finding(
        "info" if may_be_elsewhere else "warning",
        f"{subject} to a missing {things} in {count(len(flagged), 'row')}",
        cells_of(sheet, flagged),
        detail=quoted_values(flagged["value"]),
        advice="Copy it from the original material. Otherwise drop the rows that cannot be answered without it.",
        proposal=None if may_be_elsewhere else DROP_ROW,
    )
