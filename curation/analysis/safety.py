"""Which columns a fix may change without a decision.

A fix is safe only if it cannot change what an item asks, or which answer is right.
"""

from collections.abc import Iterable

from curation.dataset import Sheet
from curation.shapes.column_naming import is_named
from curation.shapes.names import BOOKKEEPING, COMMENTARY, GROUP, KIND, LABEL

_CATEGORY_NAMES = f"{GROUP}|{LABEL}|{KIND}"
_REMARK_NAMES = f"{COMMENTARY}|{BOOKKEEPING}"


def are_remarks(sheet: Sheet, columns: Iterable[str]) -> bool:
    """True if none of these columns is shown to a model or bears on the right answer.

    A column with no role may still be a hint, a test or a system prompt. So only a rationale counts, or a column
    that is named as a comment or as bookkeeping.
    """
    return all(_is_remark(sheet, name) for name in set(columns))


def _is_remark(sheet: Sheet, name: str) -> bool:
    column = sheet.spec.columns.get(name)
    if column is None or column.role not in ("meta", "solution") or column.translates or name == sheet.spec.key:
        return False
    if column.justifies:
        return True
    if not is_named(name, _REMARK_NAMES):
        return False
    return column.type != "text" or not _may_be_model_input(sheet, name)


def _may_be_model_input(sheet: Sheet, name: str) -> bool:
    """True for prose that is named like a remark, but may well be what a model is given.

    That holds for "source" and "user", and for a comment or a note unless it stands after the label or answer.
    """
    if is_named(name, ".*(source|user).*"):
        return True
    earlier_columns = sheet.columns[: sheet.columns.index(name)]
    follows_answer = any(column in earlier_columns for column in sheet.head.label_columns)
    return is_named(name, ".*(comment|note|remark).*") and not follows_answer


def holds_categories(sheet: Sheet, name: str) -> bool:
    """True if a column's values are names of classes, whose spelling no model sees and no score depends on."""
    role = sheet.spec.columns[name].role
    if role not in ("meta", "solution"):
        return role in ("label", "position", "split")
    return _is_remark(sheet, name) or is_named(name, _CATEGORY_NAMES)


def is_read_as_text(sheet: Sheet, name: str) -> bool:
    """True if the way a number is written matters in this column: an item, a choice, an answer or a version."""
    column = sheet.spec.columns[name]
    if column.role == "answer":
        return not sheet.spec.answer_form.startswith("index")
    is_shown_or_compared = column.role in ("item", "choice", "choices", "wrong", "solution", "tests")
    return is_shown_or_compared or is_named(name, ".*version.*")
