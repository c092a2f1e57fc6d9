"""A stand-in such as `NA`, `null` or `TODO` sits among prose or numbers.

It passes every not-null check, and reaches the model as if it were text. A whole group of them is one finding,
since it usually means lost data. Among choices, labels and short answers these words are left alone: "None" can
be the right answer.

Example: all 38 rationales of one party in one election read `NA`.

Fix: null, or the text itself where a trusted reference has it. The null is safe only in rationales and comments.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.empty_blocks import empty_and_filler, takes_stand_ins
from curation.analysis.flags import cells_of, flag, flags, quoted
from curation.analysis.reference_comparison import reference_has
from curation.analysis.safety import are_remarks
from curation.checks import Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.findings import Finding, Proposal
from curation.text.phrases import count, listing


def _stand_ins(part: Part) -> pd.DataFrame:
    names = [name for name in part.present(list(part.spec.columns)) if takes_stand_ins(part, name)]
    return flags(flag(part.frame[name][part.placeholders(name)]) for name in names if part.placeholders(name).any())


@rule("placeholder", "group", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        found = sheet.scan(_stand_ins)
        if found.empty:
            continue
        empty, filler = dataset.shared(empty_and_filler, dataset, sheet)
        for block in filler:
            message = f"{block.cells['column'].iloc[0]}: {quoted(block.cells['value'], 1)} for {block.where}"
            yield _finding(dataset, sheet, block.cells, f"{message}, {count(len(block.cells), 'cell')}", block.group)
        places = ["row", "column"]
        for block in (*empty, *filler):
            found = found[~pd.MultiIndex.from_frame(found[places]).isin(pd.MultiIndex.from_frame(block.cells[places]))]
        shown = found["column"].isin(sheet.spec.with_role("item", "answer"))
        for rest in (found[shown], found[~shown]):
            if len(rest):
                message = f"{listing(list(rest['column'].unique()), 3)}: {quoted(rest['value'], 2)} in place of a value"
                yield _finding(dataset, sheet, rest, f"{message}, {count(len(rest), 'cell')}", None)


def _finding(dataset: Dataset, sheet: Sheet, cells: pd.DataFrame, message: str, group: str | None) -> Finding:
    known = reference_has(dataset, sheet, cells)
    safe = are_remarks(sheet, cells["column"])
    return Finding(
        "error" if known and sheet.reference and sheet.reference.trusted else "warning",
        message,
        cells_of(sheet, cells),
        evidence={"group": group, "tokens": cells["value"].dropna().unique().tolist(), "in_reference": known},
        detail="" if known is None else f"The reference has a text for {known or 'none'} of them.",
        advice="" if safe else "Supply the text, or accept a null.",
        proposal=Proposal("set", safe, [None] * len(cells)),
    )
