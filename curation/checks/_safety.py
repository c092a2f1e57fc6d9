"""Which columns a fix may change without a decision.

A fix is safe only if it cannot change what an item asks, or which answer is right.
"""

from collections.abc import Iterable

from curation.dataset import Sheet
from curation.spec.infer.columns import Profile
from curation.spec.infer.keys import ABOUT_THE_WORK, COMMENTARY


def are_remarks(sheet: Sheet, columns: Iterable[str]) -> bool:
    """True if none of these columns is shown to a model or bears on the right answer.

    A schema says so by giving a column no role. Without a schema, a column with no role may still be a hint, a
    test or a system prompt, so only a rationale counts, or a column that is named as a comment or as bookkeeping.
    """
    return all(_is_remark(sheet, name) for name in set(columns))


def _is_remark(sheet: Sheet, name: str) -> bool:
    column = sheet.spec.columns.get(name)
    if column is None or column.role != "meta" or column.translates or name == sheet.spec.key:
        return False
    if column.justifies or not sheet.spec.inferred:
        return True
    # "source" and "source_text" are as often the text to translate as a note on where an item came from.
    profile = Profile(name, sheet.sample.frame[name])
    return profile.named(f"{COMMENTARY}|{ABOUT_THE_WORK}") and not (
        profile.named(".*(source|user).*") and column.type == "text"
    )


def is_read_as_text(sheet: Sheet, name: str) -> bool:
    """True if the way a number is written matters in this column: in an item, a choice or an answer's own text."""
    column = sheet.spec.columns[name]
    if column.role == "answer":
        return not sheet.spec.answer_form.startswith("index")
    return column.role in ("item", "choice", "choices")
