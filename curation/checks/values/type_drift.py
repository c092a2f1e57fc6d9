"""Integers are written as floats, or a few cells are of another type than their column.

One null makes pandas write a whole column as `1.0`, `0.0`, and a comparison with `"1"` then fails on every row.
In JSON, `"3"` among numbers does the same.

Example: a position column of `1.0`, `0.0` and `2.0`; `twelve` among numbers.

Fix: write the integers as integers, and the number in quotes as a number. In an item, a choice or an answer that
is compared as text, this needs a decision. A Parquet or Arrow column keeps its type, so there is no fix for it.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import causes, cells_of, flag, flags, quoted, setting
from curation.analysis.safety import is_read_as_text
from curation.checks import Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import Finding, Proposal
from curation.text import cells as look
from curation.text.phrases import count

_FORMS = {
    "integer": f"{look.NUMBER}|{look.FORMATTED}",
    "number": f"{look.NUMBER}|{look.FORMATTED}",
    "boolean": look.BOOLEAN,
}
_PLAIN_VALUE = r"true|false|-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?"
_FAULTS = {
    "float": "integers written as floats",
    "quoted": "text where the others are JSON values",
    "other": "of another type than the rest",
}


def _drifting(part: Part) -> Iterator[pd.DataFrame]:
    for name in part.present(part.spec.of_type("integer", "number", "boolean")):
        column, cells = part.spec.columns[name], part.frame[name]
        if column.type == "integer" and cells.str.contains(".", regex=False).any():
            # "1.000" is more likely a thousand.
            floats = cells[look.matches(cells, r"\s*[-+]?\d+\.00?\s*")]
            yield flag(floats, "float", look.whole_numbers(floats))
        if name not in part.table.native and not part.spec.inferred:
            continue
        cells = part.filled(name)
        fits = look.matches(cells.str.strip(), _FORMS[column.type])
        if name in part.table.native:
            native = part.table.native[name].loc[cells.index]
            fits = native | look.matches(cells.str.strip(), look.BOOLEAN if column.type == "boolean" else look.NUMBER)
            fits &= ~native | look.matches(cells, _FORMS[column.type])
            quoted_cells = cells[fits & ~native]
            yield flag(quoted_cells, "quoted", quoted_cells.str.strip().str.lower())
        # With a declared type these are errors, of invalid-value; and a label or a choice may be any word.
        if part.spec.inferred and not column.values and column.role != "choice":
            yield flag(cells[~fits], "other")


def _scan(part: Part) -> pd.DataFrame:
    return flags(_drifting(part))


def _proposal(sheet: Sheet, column: str, kind: str, found: pd.DataFrame) -> Proposal | None:
    source = sheet.sample.source
    has_fixed_type = source and source.format in ("parquet", "arrow") and column in sheet.sample.native
    if kind == "other" or has_fixed_type:
        return None
    # "007" and "+3" are no JSON numbers, and "3.10" is more likely a version than the number 3.1.
    plain = kind == "float" or look.matches(found["new"], _PLAIN_VALUE).all()
    # A source that has numbers, and yet writes "2.0" as text throughout a column, may mean it as text.
    plain = plain and not (sheet.sample.typed and column not in sheet.sample.native and sheet.spec.inferred)
    return setting(found, safe=bool(plain) and not is_read_as_text(sheet, column))


@rule("type-drift", "row", category="values", changes_types=True)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        for column, kind, found in causes(sheet.scan(_scan)):
            if kind == "quoted" and len(found) * 2 > sheet.rows:
                continue
            yield Finding(
                "warning",
                f"{column}: {count(len(found), 'cell')}, {_FAULTS[kind]}",
                cells_of(sheet, found),
                evidence={"type": sheet.spec.columns[column].type},
                detail=quoted(found["value"]),
                advice="Check these cells." if kind == "other" else "",
                proposal=_proposal(sheet, column, kind, found),
                kind=kind,
                is_cosmetic=True,
            )
