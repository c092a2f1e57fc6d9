"""Cells differ from the reference, grouped by the kind of difference.

A reference is another copy of the table, or the source that it was made from: `--reference PATH`, or a folder
`reference/` beside the tables. Rows pair by key, or by content where there is none. The kinds are: text of
another row, lost text, another label, another value, another wording, text or rows that the reference lacks,
removed parentheses, transliteration, and punctuation or spacing.

Example: "die Schuldenregel (Schuldenbremse)" in the source, "die Schuldenregel" in the file.

Fix: take the reference's value. It is safe for text from a reference that the schema trusts. A label, an answer
or a choice never changes without a decision, since a reference can be wrong too.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from curation.analysis.reference_comparison import compare
from curation.checks import Note, Result, rule
from curation.checks import _needs as needs
from curation.dataset import Dataset, Sheet
from curation.findings import DROP_ROW, Cells, Finding, Proposal
from curation.tables import texts
from curation.text.normalise import contrast
from curation.text.phrases import count, listing


@dataclass(frozen=True)
class Kind:
    title: str
    certain: bool = False
    restorable: bool = True
    cosmetic: bool = False


KINDS = {
    "misplaced": Kind("Text of another row", certain=True),
    "lost": Kind("Lost text", certain=True),
    "label": Kind("Another label", restorable=False),
    "value": Kind("Another value", restorable=False),
    "wording": Kind("Another wording"),
    "added": Kind("Text that the reference lacks", restorable=False),
    "parentheses": Kind("Removed parentheses"),
    "transliteration": Kind("Transliteration", cosmetic=True),
    "punctuation": Kind("Punctuation or spacing", cosmetic=True),
}


@rule("reference-mismatch", category="values", needs=(needs.REFERENCE,), rank=99)
def check(dataset: Dataset) -> Iterator[Result]:
    without = [sheet.file for sheet in dataset.sheets if not sheet.reference]
    if without:
        yield Note(f"the reference has nothing for {listing(without)}")
    for sheet in dataset.sheets:
        if not sheet.reference:
            continue
        comparison = dataset.shared(compare, sheet)
        for name, kind in KINDS.items():
            found = comparison.differences[comparison.differences["kind"] == name]
            if len(found):
                yield _finding(sheet, name, kind, found.sort_values("row", kind="stable"))
        extra = sheet.whole.frame.index.difference(comparison.rows)
        if len(extra):
            message = f"Rows that the reference lacks: {len(extra):,}"
            yield Finding("warning", message, Cells.at(sheet.file, extra), proposal=DROP_ROW, kind="extra")


def _finding(sheet: Sheet, name: str, kind: Kind, found: pd.DataFrame) -> Finding:
    assert sheet.reference
    values, expected = texts(found["value"].astype("string")), texts(found["expected"].astype("string"))
    decides_answer = found["column"].isin([*sheet.head.label_columns, *sheet.head.choice_columns])
    restorable = (~decides_answer & sheet.reference.trusted & kind.restorable).to_numpy()
    safe = bool(restorable.all())
    columns = found["column"].value_counts(sort=False)
    where = columns.index[0] if len(columns) == 1 else count(len(columns), "column")
    ours, theirs = contrast(values[0] or "", expected[0] or "")
    return Finding(
        "error" if kind.certain and sheet.reference.trusted else "warning",
        f"{kind.title}: {count(len(found), 'cell')} in {where}",
        Cells.at(sheet.file, found["row"], found["column"]),
        evidence={"kind": kind.title.lower(), "columns": columns.to_dict(), "reference": expected},
        detail=f"“{ours}” here, “{theirs}” in the reference",
        advice="" if safe else "Decide which is right: accept the reference's value, or keep this one.",
        proposal=Proposal("set", safe, expected, "reference", frozenset(restorable.nonzero()[0].tolist())),
        kind=name,
        is_cosmetic=kind.cosmetic,
    )
