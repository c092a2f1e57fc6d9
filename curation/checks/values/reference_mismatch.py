"""Cells differ from the reference. Each kind of difference is one finding.

A reference is another copy of the table, or the source that it was made from. Give it with `--reference PATH`, or
put it in a folder `reference/` beside the tables. Rows are paired by key, or by content if there is no key.

Text of another row and lost text are errors if the schema trusts the reference. The other kinds are warnings: a
different label, value or wording, text or rows that the reference lacks, a missing part in parentheses, and
differences only in accents, punctuation or spacing.

Example: "the debt rule (debt brake)" in the reference, and "the debt rule" in the table.

Fix: take the reference's value. For text from a trusted reference, this needs no decision. A label, an answer or a
choice never changes without one, since a reference can be wrong too.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from curation.analysis.reference_comparison import compare_with_reference
from curation.checks import Cells, Covered, Finding, Note, Proposal, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Sheet
from curation.dataset.portions import well_formed_rows
from curation.findings import DROP_ROW
from curation.tables import texts
from curation.wording import contrast, count, listing


@dataclass(frozen=True)
class _Mismatch:
    description: str
    evidence_name: str
    """The value of `kind` in the finding's evidence, which programs may rely on."""
    is_error: bool = False
    """True if it is an error where the reference is trusted."""
    needs_decision: bool = False
    """True if its fix needs a decision even where the reference is trusted."""
    is_cosmetic: bool = False


# By the findings' kind, in the order in which they are reported.
_MISMATCHES = {
    "misplaced": _Mismatch("The reference has the text in another row", "text of another row", is_error=True),
    "lost": _Mismatch("The reference's text is missing or cut short", "lost text", is_error=True),
    "label": _Mismatch("The label differs from the reference", "another label", needs_decision=True),
    "value": _Mismatch("The value differs from the reference", "another value", needs_decision=True),
    "wording": _Mismatch("The wording differs from the reference", "another wording"),
    "added": _Mismatch(
        "The table has text that the reference lacks", "text that the reference lacks", needs_decision=True
    ),
    "parentheses": _Mismatch("The reference's text in parentheses is missing", "removed parentheses"),
    "transliteration": _Mismatch(
        "Only accented letters differ from the reference", "transliteration", is_cosmetic=True
    ),
    "punctuation": _Mismatch(
        "Only punctuation or spacing differs from the reference", "punctuation or spacing", is_cosmetic=True
    ),
}


@rule("reference-mismatch", "group", category="values", needs=(needs.REFERENCE,), rank=99)
def check(dataset: Dataset) -> Iterator[Result]:
    if without_reference := [sheet.file for sheet in dataset.sheets if not sheet.reference]:
        yield Note(f"the reference has nothing for {listing(without_reference)}")
    for sheet in dataset.sheets:
        if not sheet.reference:
            continue
        comparison = dataset.shared(compare_with_reference, sheet)
        yield Covered(sheet.file, comparison.columns)
        for kind in _MISMATCHES:
            differences = comparison.differences[comparison.differences["kind"] == kind]
            if len(differences):
                yield _cells_finding(sheet, kind, differences.sort_values("row", kind="stable"))
        extra_rows = pd.Index(well_formed_rows(sheet)).difference(comparison.rows)
        if len(extra_rows):
            yield _extra_rows_finding(sheet, extra_rows)


def _cells_finding(sheet: Sheet, kind: str, differences: pd.DataFrame) -> Finding:
    """`differences` are lines of `ReferenceComparison.differences`, all of this kind."""
    assert sheet.reference
    mismatch = _MISMATCHES[kind]
    values, expected = texts(differences["value"].astype("string")), texts(differences["expected"].astype("string"))
    cells_by_column = differences["column"].value_counts(sort=False)
    columns = cells_by_column.index[0] if len(cells_by_column) == 1 else count(len(cells_by_column), "column")
    in_table, in_reference = contrast(values[0] or "", expected[0] or "")
    safe_positions = _positions_safe_to_fix(sheet, mismatch, differences["column"])
    is_safe = len(safe_positions) == len(differences)
    return Finding(
        "error" if mismatch.is_error and sheet.reference.trusted else "warning",
        f"{mismatch.description}: {count(len(differences), 'cell')} in {columns}",
        Cells.at(sheet.file, differences["row"], differences["column"]),
        evidence={"kind": mismatch.evidence_name, "columns": cells_by_column.to_dict(), "reference": expected},
        detail=f"“{in_table}” here, “{in_reference}” in the reference",
        advice="" if is_safe else "Decide which is right: accept the reference's value, or keep this one.",
        proposal=Proposal("set", is_safe, expected, "reference", safe_positions, offers_other_labels=kind == "label"),
        kind=kind,
        is_cosmetic=mismatch.is_cosmetic,
    )


def _positions_safe_to_fix(sheet: Sheet, mismatch: _Mismatch, columns: pd.Series) -> frozenset[int]:
    """Which of the cells, given by their columns, may take the reference's value without a decision."""
    assert sheet.reference
    if mismatch.needs_decision or not sheet.reference.trusted:
        return frozenset()
    decide_the_answer = {*sheet.head.label_columns, *sheet.head.choice_columns}
    return frozenset(position for position, name in enumerate(columns) if name not in decide_the_answer)


def _extra_rows_finding(sheet: Sheet, rows: pd.Index) -> Finding:
    message = f"The table has {count(len(rows), 'row')} that the reference lacks"
    return Finding("warning", message, Cells.at(sheet.file, rows), proposal=DROP_ROW, kind="extra")
