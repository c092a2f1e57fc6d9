"""A spreadsheet turned a value into a date, an error code or scientific notation.

Opening a CSV file and saving it is enough. The original cannot be computed back with certainty. Dates among
dates are left alone.

Example: the choice "5-14" became "14-May"; "=x+1" became "#NAME?"; a long id became "1.23457E+15".
"""

import re
from collections.abc import Iterator
from functools import partial

import pandas as pd

from curation.analysis.flags import causes, cells_of, flag, flags, quoted
from curation.checks import Result, rule
from curation.dataset import Dataset, Part
from curation.findings import Finding
from curation.text.cells import contains, matches
from curation.text.phrases import count

_MONTH = "(?:Jan|Feb|Mar|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez)"
_SHORT_DATE = rf"\d\d?(?:-|\. ){_MONTH}|{_MONTH}-\d\d"
_FULL_DATE = r"\d{4}-\d\d-\d\d(?:[ T]00:00:00)?|\d\d?/\d\d?/\d{4}|\d\d\.\d\d\.\d{4}"
_FORMS = {
    "date": _SHORT_DATE,
    "error": r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|WERT!|BEZUG!)|Err:5\d\d",
    "notation": r"\d[.,]\d{1,5}E\+[1-9]\d",
}
_FAULTS = {
    "date": "turned into a date",
    "error": "replaced by a spreadsheet's error code",
    "notation": "rounded to scientific notation",
}


def _usual_forms(head: Part, name: str) -> dict[str, str]:
    """The forms that would be out of place in this column."""
    cells, column = head.filled(name), head.spec.columns.get(name)
    dates = matches(cells, f"{_SHORT_DATE}|{_FULL_DATE}").sum()
    forms = dict(_FORMS)
    if dates > 0.3 * len(cells):
        del forms["date"]
    elif column and column.type in ("integer", "number"):
        forms["date"] += f"|{_FULL_DATE}"
    if column and column.type == "number":
        del forms["notation"]
    return forms


def _in_cells(forms: dict[str, dict[str, str]], part: Part) -> Iterator[pd.DataFrame]:
    for name, own in forms.items():
        cells = part.frame[name]
        cells = cells[matches(cells, "|".join(own.values()))]
        for kind, pattern in own.items() if len(cells) else ():
            yield flag(cells[matches(cells, pattern)], kind)


def _in_choices(part: Part) -> Iterator[pd.DataFrame]:
    for place, name in enumerate(part.choice_columns):
        suspects = contains(part.frame[name], "|".join(_FORMS.values())).to_numpy().nonzero()[0]
        for at in suspects:
            options = [text.strip() for _, text in part.choices[at] or []]
            own = options[place : place + 1] if len(part.choice_columns) > 1 else options
            dated = all(re.search(_MONTH, option) for option in options)
            for kind, pattern in _FORMS.items():
                hits = [option for option in own if re.fullmatch(pattern, option)]
                if (
                    hits
                    and not (kind == "date" and dated)
                    and not (kind == "error" and sum(o.startswith("#") for o in options) > len(hits))
                ):
                    yield flag(pd.Series(hits[:1], part.frame.index[[at]], name=name), kind)


def _scan(forms: dict[str, dict[str, str]], part: Part) -> pd.DataFrame:
    return flags([*_in_cells(forms, part), *_in_choices(part)])


@rule("spreadsheet-damage", "row", category="values")
def check(dataset: Dataset) -> Iterator[Result]:
    for sheet in dataset.sheets:
        forms = {
            name: _usual_forms(sheet.head, name) for name in sheet.columns if name not in sheet.head.choice_columns
        }
        for column, kind, found in causes(sheet.scan(partial(_scan, forms))):
            yield Finding(
                "warning",
                f"{column}: {count(len(found), 'value')} {_FAULTS[kind]}",
                cells_of(sheet, found),
                evidence={"kind": kind, "values": found["value"].unique().tolist()[:20]},
                detail=quoted(found["value"]),
                advice="Look the value up in the source, and set it with a decision.",
                kind=kind,
            )
