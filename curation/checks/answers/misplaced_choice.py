"""A choice such as "All of the above" stands above other choices.

It then speaks of the wrong choices, or of none. This happens when choices are shuffled. Such a choice may be followed
by others of its kind, and by "Cannot be determined". It is recognised in English, German, French, Spanish, Portuguese,
Russian and Chinese.

Example: the choices "None of the above", "Shakespeare", "Marlowe" and "Dickens".

Fix: none. Move the choice to the end, and change the answer to match.
"""

from collections.abc import Iterator

import pandas as pd

from curation.checks import Cells, Covered, Finding, Result, rule
from curation.checks import _needs as needs
from curation.checks._choices import column_of_choice, quoted_choices
from curation.dataset import Dataset, Part
from curation.text.stock_choices import is_closing_choice, speaks_of_choices_above
from curation.wording import count, excerpt

_MAX_LENGTH = 60  # A longer choice says something of its own. Chosen by judgement.


@rule("misplaced-choice", "row", category="answers", needs=(needs.CHOICES,))
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        # Choices that carry their own marks have no fixed order.
        if not sheet.head.choice_columns or sheet.spec.answer_form == "marked":
            continue
        yield Covered(sheet.file, sheet.head.choice_columns)
        misplaced = sheet.flagged(_misplaced_choices)
        if len(misplaced):
            example = excerpt(misplaced["text"].iloc[0], 40)
            yield Finding(
                "warning",
                f"A choice such as {example!r} is not the last one, in {count(len(misplaced), 'question')}",
                Cells.at(sheet.file, misplaced["row"], misplaced["column"]),
                detail=quoted_choices(misplaced["choices"].iloc[0]),
                advice="Move the choice below those that it speaks of, and change the answer to match.",
            )


def _misplaced_choices(part: Part) -> pd.DataFrame:
    """Each such `row`, with the choice's `column` and `text`, and all its `choices`."""
    columns, misplaced = part.choice_columns, []
    for row, choices in zip(part.frame.index, part.choices, strict=True):
        texts = [text.strip() for _, text in choices or []]
        position = next((at for at, text in enumerate(texts[:-1]) if _is_about_those_above(text)), None)
        if position is not None and not all(map(_may_follow, texts[position + 1 :])):
            misplaced.append((row, column_of_choice(columns, position), texts[position], choices))
    return pd.DataFrame(misplaced, columns=["row", "column", "text", "choices"])


def _is_about_those_above(text: str) -> bool:
    return len(text) <= _MAX_LENGTH and speaks_of_choices_above(text)


def _may_follow(text: str) -> bool:
    return not text or _is_about_those_above(text) or is_closing_choice(text)
