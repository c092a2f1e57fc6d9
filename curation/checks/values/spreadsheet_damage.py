"""A spreadsheet turned a value into a date, an error code or scientific notation.

Opening a CSV file in a spreadsheet and saving it is enough to do this. Dates among other dates are left alone, and
so is scientific notation in a column of decimal numbers, or in one whose own values use it, as in "9e-3 L".

Example: the choice "5-14" became "14-May"; "=x+1" became "#NAME?"; a long id became "1.23457E+15".

Fix: none, since the original cannot be worked out with certainty. Look it up in the source.
"""

import re
from collections.abc import Iterator

import pandas as pd

from curation.analysis.flags import by_column_and_kind, cells_of, concat_flags, flag_cells, quoted_values
from curation.analysis.word_lists import MONTH
from curation.checks import Covered, Finding, Result, rule
from curation.dataset import Dataset, Part, Sheet
from curation.text.cells import SPREADSHEET_ERROR, contains, matches
from curation.wording import count

_SHORT_DATE = rf"\d\d?(?:-|\. ){MONTH}|{MONTH}-\d\d"
_FULL_DATE = r"\d{4}-\d\d-\d\d(?:[ T]00:00:00)?|\d\d?/\d\d?/\d{4}|\d\d\.\d\d\.\d{4}"
_ANY_DATE = f"{_SHORT_DATE}|{_FULL_DATE}"
_OWN_NOTATION = r"-?\d+(?:\.\d+)?e[-+]\d+(?: .*)?"  # a spreadsheet writes a capital E
# Both by the findings' kind.
_PATTERNS = {
    "date": _SHORT_DATE,
    "error": SPREADSHEET_ERROR,
    "notation": r"\d[.,]\d{1,5}E\+[1-9]\d",
}
_DESCRIPTIONS = {
    "date": "turned into a date",
    "error": "replaced with an error code",
    "notation": "rounded to scientific notation",
}
_ANY_DAMAGE = "|".join([*_PATTERNS.values(), _FULL_DATE])
_MAX_SHARE_OF_DATES = 0.3  # Chosen by judgement. A column with more dates than this is meant to hold dates.
_MIN_VALUES_IN_OWN_NOTATION = 3  # chosen by judgement
_MAX_VALUES_IN_EVIDENCE = 20

_Patterns = tuple[tuple[str, str], ...]
"""Each kind of damage with its pattern."""


@rule("spreadsheet-damage", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        yield Covered(sheet.file, sheet.columns)
        patterns_by_column = tuple(
            (name, _suspect_patterns(sheet.head, name))
            for name in sheet.columns
            if name not in sheet.head.choice_columns and _may_be_damaged(sheet, name)
        )
        for column, kind, flagged in by_column_and_kind(sheet.flagged(_damaged_cells, patterns_by_column)):
            yield _finding(sheet, column, kind, flagged)


def _may_be_damaged(sheet: Sheet, name: str) -> bool:
    """False if one search of a small table rules all damage out, so that the column's own style need not be learnt."""
    return not sheet.head_is_whole or bool(sheet.head.each_cell(name, matches, _ANY_DAMAGE).any())


def _suspect_patterns(head: Part, name: str) -> _Patterns:
    """The patterns that would be out of place in this column."""
    column_type = head.spec.columns[name].type if name in head.spec.columns else None
    patterns = dict(_PATTERNS)
    if head.each_cell(name, matches, _ANY_DATE).sum() > _MAX_SHARE_OF_DATES * head.is_filled(name).sum():
        del patterns["date"]
    elif column_type in ("integer", "number"):
        patterns["date"] += f"|{_FULL_DATE}"
    if column_type == "number" or head.each_cell(name, matches, _OWN_NOTATION).sum() >= _MIN_VALUES_IN_OWN_NOTATION:
        del patterns["notation"]
    return tuple(patterns.items())


def _damaged_cells(patterns_by_column: tuple[tuple[str, _Patterns], ...], part: Part) -> pd.DataFrame:
    frames = []
    for name, patterns in patterns_by_column:
        candidates = part.frame[name][matches(part.frame[name], "|".join(pattern for _, pattern in patterns))]
        if len(candidates):
            frames += [flag_cells(candidates[matches(candidates, pattern)], kind) for kind, pattern in patterns]
    for name in part.choice_columns:
        frames += _damaged_choices(part, name)
    return concat_flags(frames)


def _damaged_choices(part: Part, name: str) -> Iterator[pd.DataFrame]:
    """Flag the damaged choices in a column. Each is judged against the other choices of its question."""
    column_position = part.choice_columns.index(name)
    for position in contains(part.frame[name], "|".join(_PATTERNS.values())).to_numpy().nonzero()[0]:
        choices = [text.strip() for _, text in part.choices[position] or []]
        in_this_column = choices if len(part.choice_columns) == 1 else choices[column_position : column_position + 1]
        for kind, pattern in _PATTERNS.items():
            suspects = [choice for choice in in_this_column if re.fullmatch(pattern, choice)]
            if suspects and not _are_like_other_choices(suspects, kind, choices):
                yield flag_cells(pd.Series(suspects[:1], part.frame.index[[position]], name=name), kind)


def _are_like_other_choices(suspects: list[str], kind: str, choices: list[str]) -> bool:
    """True if the question seems to be about dates, or about error codes."""
    if kind == "date":
        return all(re.search(MONTH, choice) for choice in choices)
    return kind == "error" and any(choice.startswith("#") and choice not in suspects for choice in choices)


def _finding(sheet: Sheet, column: str, kind: str, flagged: pd.DataFrame) -> Finding:
    return Finding(
        "warning",
        f"{column} has {count(len(flagged), 'value')} that a spreadsheet {_DESCRIPTIONS[kind]}",
        cells_of(sheet, flagged),
        evidence={"kind": kind, "values": flagged["value"].unique().tolist()[:_MAX_VALUES_IN_EVIDENCE]},
        detail=quoted_values(flagged["value"]),
        advice="Look the original up in the source, and set the cell to it.",
        kind=kind,
    )
