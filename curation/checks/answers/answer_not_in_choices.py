"""The answer names none of the question's choices, or the choices cannot be read.

No model can get such an item right. Choices may stand in a list, in columns, or inside the question's text; the
answer may be their text, their letter or their position.

Example: the answer "Salt, Pepper" with the choices "Salt", "Pepper" and "Oil", split at the comma.

Fix (unsafe): set the row aside.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import flag, flags
from curation.checks import Result, rule
from curation.dataset import Dataset, NotApplicable, Part
from curation.findings import DROP_ROW, Cells, Finding
from curation.tables import texts
from curation.text.choices import chosen, parse_list
from curation.text.normalise import excerpt
from curation.text.phrases import listing


def _unanswerable(part: Part) -> pd.DataFrame:
    (name, *_), kinds, shown, rows = part.present(part.spec.with_role("answer")), [], [], []
    answers = texts(part.frame[name])
    for at, (answer, choices, pick) in enumerate(zip(answers, part.choices, part.picks, strict=True)):
        if not answer or not answer.strip() or (pick is not None and choices and choices[pick][1].strip()):
            continue
        if part.spec.inline_choices and not choices:
            continue
        several = parse_list(answer)
        picks = several if isinstance(several, list) and several else [answer]
        if several and all(
            chosen(str(one), choices or [], part.spec.answer_form or "text") is not None for one in picks
        ):
            continue
        rows.append(at)
        kinds.append("unreadable" if choices is None else "absent")
        shown.append(listing([f"({label}) {excerpt(text, 24)}" for label, text in choices or []], 6))
    return flags([flag(part.frame[name].iloc[rows], kinds, shown)])


@rule("answer-not-in-choices", "row", category="answers")
def check(dataset: Dataset) -> Iterator[Result]:
    sheets = [s for s in dataset.sheets if s.head.choice_columns and s.head.present(s.spec.with_role("answer"))]
    if not sheets:
        raise NotApplicable("no table has choices and an answer")
    for sheet in sheets:
        for row, answer, column, kind, choices in sheet.scan(_unanswerable).itertuples(index=False):
            unreadable = kind == "unreadable"
            yield Finding(
                "error",
                "The choices are not a readable list"
                if unreadable
                else f"The answer {excerpt(answer, 40)!r} is not among the choices",
                Cells.at(sheet.file, [row], sheet.head.choice_columns[0] if unreadable else column),
                Cells.at(sheet.file, [row], column if unreadable else sheet.head.choice_columns[0]),
                evidence={"answer": answer, "form": sheet.spec.answer_form},
                detail=choices,
                advice="Set the right answer or choices with a decision, or set the row aside.",
                proposal=DROP_ROW,
            )
