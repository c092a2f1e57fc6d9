"""Tell prose from code and formulas, so that the rules for prose keep off them."""

import pandas as pd

from curation.dataset import Part
from curation.shapes.profile import MIN_SHARE_OF_CODE
from curation.text.code import has_code_or_no_words, is_spaced_statement, resembles_program

_NOT_PROSE = ("code", "formula", "media", "tokens", "tags", "spans", "lines")
_CELLS_TO_JUDGE_BY = 200  # chosen by judgement


def holds_code_or_formulas(part: Part, name: str) -> bool:
    """True if the schema says so, or if most cells of a column of text look like it."""
    column = part.spec.columns.get(name)
    if column is None:
        return False
    if column.holds in ("code", "formula") or column.role == "tests":
        return True
    return column.type == "text" and part.shared(("holds code", name), lambda: _is_mostly_code(part, name))


def _is_mostly_code(part: Part, name: str) -> bool:
    every = max(1, len(part.frame) // _CELLS_TO_JUDGE_BY)
    with_code, cells = (part.each_cell(name, test, every=every).sum() for test in (_may_be_code, pd.notna))
    return bool(with_code > MIN_SHARE_OF_CODE * cells)


def _may_be_code(cells: pd.Series) -> pd.Series:
    return has_code_or_no_words(cells) | resembles_program(cells) | is_spaced_statement(cells)


def holds_prose(part: Part, name: str) -> bool:
    column = part.spec.columns[name]
    return column.type == "text" and column.holds not in _NOT_PROSE and not holds_code_or_formulas(part, name)


def prose_columns(part: Part) -> list[str]:
    return [name for name in part.present(part.spec.of_type("text")) if holds_prose(part, name)]
