"""A question offers the same choice twice.

If it is the right answer, a model that picks the other copy is marked wrong, which makes this an error. A
repeated distractor makes the question easier, and is a warning. Case counts: `Fa` and `fA` are different formulas.

Example: the choices "0.16 N", "0.16 N", "0.32 N", "0.36 N".

Fix (unsafe): set the row aside.
"""

from collections.abc import Iterator

import pandas as pd

from curation.checks import Result, rule
from curation.dataset import Dataset, NotApplicable, Part
from curation.findings import DROP_ROW, Cells, Finding
from curation.text.normalise import excerpt


def _repeats(part: Part) -> pd.DataFrame:
    found = []
    for at, choices in enumerate(part.choices):
        options = [" ".join(text.split()) for _, text in choices or []]
        if len(set(options)) < len(options):
            first: dict[str, int] = {}
            twice = [
                (first[text], own) for own, text in enumerate(options) if text and first.setdefault(text, own) != own
            ]
            pick = part.picks[at]
            right = [pair for pair in twice if pick is not None and options[pair[0]] == options[pick]]
            for one, other in (right or twice)[:1]:
                found.append((part.frame.index[at], one, other, options[one], bool(right)))
    return pd.DataFrame(found, columns=["row", "first", "second", "text", "right"])


@rule("duplicate-choices", "row", category="answers")
def check(dataset: Dataset) -> Iterator[Result]:
    sheets = [sheet for sheet in dataset.sheets if sheet.head.choice_columns]
    if not sheets:
        raise NotApplicable("no table has choices")
    for sheet in sheets:
        columns = sheet.head.choice_columns
        for row, first, second, text, right in sheet.scan(_repeats).itertuples(index=False):
            apart = len(columns) > 1
            yield Finding(
                "error" if right else "warning",
                f"The {'right answer' if right else 'choice'} {excerpt(text, 40)!r} is offered twice",
                Cells.at(sheet.file, [row], columns[second if apart else 0]),
                Cells.at(sheet.file, [row] * apart, columns[first if apart else 0]),
                evidence={"choice": text, "positions": [first + 1, second + 1], "is_answer": right},
                advice="Replace one copy with a decision, or set the row aside.",
                proposal=DROP_ROW,
            )
