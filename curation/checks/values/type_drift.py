"""Integers are written as floats, or a few cells have a different type than the rest of their column.

A single null makes pandas write a whole column of integers as `1.0`, `0.0`, and a comparison with `"1"` then fails
in every row. In JSON, a `"3"` among numbers fails in the same way. Where a column's type was inferred, cells that
do not fit it are reported too, and the score is the share of the rows that do. A fraction such as `1/2` is a
number, and `P1`, `P2`, `P3` fit among ids. A column without a role may list several numbers. Open answers may be of
any type, and a column of such answers or of scores may be written as floats throughout.

Example: a position column of `1.0`, `0.0` and `2.0`; `twelve` among numbers.

Fix: write the integers as integers, and the number in quotes as a number. In an item, a choice or an answer that
is compared as text, this needs a decision. A Parquet or Arrow column keeps its type, so there is no fix for it.
"""

from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import by_column_and_kind, cells_of, concat_flags, fix_that_sets, flag_cells, quoted_values
from curation.analysis.safety import is_read_as_text
from curation.checks import Covered, Finding, Proposal, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.shapes.column_naming import is_named
from curation.shapes.names import POSSIBLE_KEY, SCORE
from curation.tables.table import COLUMNAR_FORMATS
from curation.text.cells import BOOLEAN, FORMATTED_NUMBER, NUMBER, matches, whole_numbers
from curation.wording import count

_FRACTION = r"[-+−]?(?:(?:\d+ )?\d+ ?/ ?\d+|\d* ?[¼-¾⅐-⅞])|\$?-?\\[dt]?frac\{-?\d+\}\{\d+\}\$?"
_ANY_NUMBER = f"{NUMBER}|{FORMATTED_NUMBER}|{_FRACTION}"
_PATTERN_OF_TYPE = {"integer": _ANY_NUMBER, "number": _ANY_NUMBER, "boolean": BOOLEAN}
_LIST = r"\s*\d+(?: ?[,;] ?\d+)+\s*"
_SCORE = rf"{SCORE}( ?\d)?"
_ID_WITH_LETTERS = r"[A-Za-z]+[-_]?\d+|\d+[-_][A-Za-z]+"
# Not "1.000", which is more likely a thousand.
_INTEGER_AS_FLOAT = r"\s*[-+]?\d+\.00?\s*"
# Not "007" or "+3", which JSON cannot write, nor "3.10", which is more likely a version than the number 3.1.
_SAME_WITHOUT_QUOTES = r"true|false|-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?"
_MAX_SHARE_OF_EXCEPTIONS = 0.5  # If most values are written in one way, they are not the exception.
_MIN_IDS_IN_SERIES = 3  # chosen by judgement
_MESSAGES = {
    "float": "{column} has integers written as floats in {cells}",
    "quoted": "{column} has a {type} stored as text in {cells}, unlike the rest of the column",
    "other": "{column} holds {type}s, but has something else in {cells}",
}


@rule("type-drift", "row", category="values", changes_types=True)
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        if names := _columns_to_check(sheet.head):
            yield Covered(sheet.file, names)
        for column, kind, flagged in by_column_and_kind(sheet.flagged(_drifting_cells)):
            are_other_forms = _are_further_ids(column, flagged["value"]) or _are_lists(sheet, column, flagged["value"])
            if not (_is_style_of_column(sheet, column, kind, len(flagged)) or are_other_forms):
                yield _finding(sheet, column, kind, flagged)


def _is_style_of_column(sheet: Sheet, name: str, kind: str, cells: int) -> bool:
    """True if so many cells are written in this way that it is the column's own style. A score may be 4 or 4.0."""
    if kind == "float" and sheet.spec.inferred and sheet.spec.columns[name].role == "meta" and is_named(name, _SCORE):
        return True
    if cells <= _MAX_SHARE_OF_EXCEPTIONS * sheet.rows:
        return False
    holds_quantities = _holds_open_answers(sheet.head, name) or sheet.spec.columns[name].holds == "score"
    return kind == "quoted" or (kind == "float" and sheet.spec.inferred and holds_quantities)


def _are_further_ids(name: str, values: pd.Series) -> bool:
    """True for a series of ids such as P0, P1, P2 or 7_b, 8_b, 9_b in a column of ids that are otherwise numbers."""
    is_series = values.nunique() >= _MIN_IDS_IN_SERIES and bool(matches(values, _ID_WITH_LETTERS).all())
    return is_series and is_named(name, POSSIBLE_KEY)


def _are_lists(sheet: Sheet, name: str, values: pd.Series) -> bool:
    """True for cells such as "16, 17" in a column without a role, where a row may refer to several things."""
    return sheet.spec.columns[name].role == "meta" and name != sheet.spec.key and bool(matches(values, _LIST).all())


def _holds_open_answers(part: Part, name: str) -> bool:
    column = part.spec.columns[name]
    return column.role == "answer" and column.type != "boolean" and not part.choice_columns


def _columns_to_check(part: Part) -> list[str]:
    return [
        name
        for name in part.present(part.spec.of_type("integer", "number", "boolean"))
        if part.spec.columns[name].type == "integer" or name in part.table.native or _reports_other_types(part, name)
    ]


def _reports_other_types(part: Part, name: str) -> bool:
    """False for a declared type, which `invalid-value` checks, and for labels, choices and open answers."""
    column = part.spec.columns[name]
    return part.spec.inferred and not column.values and column.role != "choice" and not _holds_open_answers(part, name)


def _drifting_cells(part: Part) -> pd.DataFrame:
    return concat_flags(flagged for name in _columns_to_check(part) for flagged in _drifting_in_column(part, name))


def _drifting_in_column(part: Part, name: str) -> Iterator[pd.DataFrame]:
    column_type, cells = part.spec.columns[name].type, part.frame[name]
    if column_type == "integer" and cells.str.contains(".", regex=False).any():
        floats = cells[matches(cells, _INTEGER_AS_FLOAT)]
        yield flag_cells(floats, "float", whole_numbers(floats))
    # In formats such as JSON, `native` tells which cells the source holds as something other than text.
    if name in part.table.native:
        filled = part.filled(name)
        is_native = part.table.native[name].loc[filled.index]
        is_quoted = ~is_native & matches(filled.str.strip(), BOOLEAN if column_type == "boolean" else NUMBER)
        yield flag_cells(filled[is_quoted], "quoted", filled[is_quoted].str.strip().str.lower())
        if _reports_other_types(part, name):
            fits = is_quoted | (is_native & matches(filled, _PATTERN_OF_TYPE[column_type]))
            yield flag_cells(filled[~fits], "other")
    elif _reports_other_types(part, name):
        filled = part.filled(name)
        yield flag_cells(filled[~matches(filled.str.strip(), _PATTERN_OF_TYPE[column_type])], "other")


def _fix(sheet: Sheet, column: str, kind: str, flagged: pd.DataFrame) -> Proposal | None:
    source = sheet.sample.source
    has_fixed_type = source and source.format in COLUMNAR_FORMATS and column in sheet.sample.native
    if kind == "other" or has_fixed_type:
        return None
    keeps_meaning = kind == "float" or bool(matches(flagged["new"], _SAME_WITHOUT_QUOTES).all())
    # A source that can hold numbers, and yet has "2.0" as text throughout a column, may mean it as text.
    may_be_meant_as_text = sheet.spec.inferred and sheet.sample.typed and column not in sheet.sample.native
    return fix_that_sets(
        flagged, safe=keeps_meaning and not may_be_meant_as_text and not is_read_as_text(sheet, column)
    )


def _finding(sheet: Sheet, column: str, kind: str, flagged: pd.DataFrame) -> Finding:
    column_type = sheet.spec.columns[column].type
    type_in_words = "boolean" if column_type == "boolean" else "number"
    return Finding(
        "warning",
        _MESSAGES[kind].format(column=column, type=type_in_words, cells=count(len(flagged), "cell")),
        cells_of(sheet, flagged),
        evidence={"type": column_type},
        detail=quoted_values(flagged["value"]),
        advice="Check these cells against the source." if kind == "other" else "",
        proposal=_fix(sheet, column, kind, flagged),
        kind=kind,
        score=1 - len(flagged) / sheet.rows if kind == "other" else None,
        is_cosmetic=True,
    )
