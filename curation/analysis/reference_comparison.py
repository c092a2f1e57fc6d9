"""A table against its reference: which rows pair up, which cells differ, and how."""

import re
from dataclasses import dataclass

import pandas as pd
from rapidfuzz import fuzz, process

from curation.dataset import Dataset, Sheet
from curation.dataset.pairing import pair_rows
from curation.findings import ABSENT
from curation.tables import texts
from curation.text import cells as look
from curation.text.choices import parse_list
from curation.text.normalise import spelled_out, unaccented

_BRACKETED = re.compile(r"\([^()]*\)")
_TO_FIRST_CLOSING = re.compile(r"\(.*?\)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SEARCH_BUDGET = 5_000_000


@dataclass(frozen=True)
class Comparison:
    rows: pd.Series
    """For each row of the reference, the table's row, or 0 where the table lacks it."""
    keys: pd.Series | None
    """The key of each row of the reference."""
    differences: pd.DataFrame
    """row, column, value, expected, kind, and for a text of another row that row of the reference: origin."""

    def expected(self, sheet: Sheet, column: str) -> pd.Series:
        """The reference's cells by the table's row numbers."""
        assert sheet.reference
        paired = self.rows[self.rows != ABSENT]
        return sheet.reference.table.frame[column].loc[paired.index].set_axis(paired.to_numpy())


def compare(sheet: Sheet) -> Comparison:
    assert sheet.reference
    ours, theirs = sheet.table.frame, sheet.reference.table.frame
    columns = [name for name in ours if name in theirs]
    rows, keys = pair_rows(ours, theirs, sheet.spec)
    paired = rows[rows.isin(sheet.whole.frame.index)]
    records = []
    for name in columns:
        values = ours[name].loc[paired.to_numpy()]
        expected = theirs[name].loc[paired.index].set_axis(values.index)
        differ = (values.fillna("") != expected.fillna("")).to_numpy(bool)
        if differ.any():
            records += _classified(sheet, values[differ], expected[differ])
    return Comparison(
        rows, keys, pd.DataFrame(records, columns=["row", "column", "value", "expected", "kind", "origin"])
    )


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", spelled_out(text))


def _classified(sheet: Sheet, values: pd.Series, expected: pd.Series) -> list[tuple]:
    assert sheet.reference
    name = str(values.name)
    column = sheet.spec.columns.get(name)
    absent = (look.is_blank(values) | look.is_placeholder(values)).tolist()
    lacking = (look.is_blank(expected) | look.is_placeholder(expected)).tolist()
    judged = bool(column and column.role in ("label", "position", "answer") and column.type != "text")
    prose = bool(column and column.type == "text")
    records = []
    for row, value, wanted, gone, none in zip(
        values.index, texts(values), texts(expected), absent, lacking, strict=True
    ):
        if (gone and none) or (not gone and not none and not prose and _same_value(value, wanted)):
            continue
        if judged:
            kind = "label"
        elif gone or none:
            kind = "lost" if gone else "added"
        else:
            kind = _how_text_differs(value, wanted) if prose or " " in wanted else "value"
        records.append([row, name, value, wanted, kind, ABSENT])
    strangers = [record for record in records if prose and record[4] in ("wording", "added")]
    if strangers:
        _trace(strangers, sheet.reference.table.frame[name].dropna())
    return [tuple(record) for record in records]


def _same_value(value: str, wanted: str) -> bool:
    if re.fullmatch(look.NUMBER, value.strip()) and re.fullmatch(look.NUMBER, wanted.strip()):
        return float(value) == float(wanted) and ("." in value + wanted or value.strip() == wanted.strip())
    listed = parse_list(value)
    return look.spelling(value) == look.spelling(wanted) or (listed is not None and listed == parse_list(wanted))


def _how_text_differs(value: str, wanted: str) -> str:
    if spelled_out(value) == spelled_out(wanted) or unaccented(value) == unaccented(wanted):
        return "transliteration"
    ours, theirs = _letters(value), _letters(wanted)
    if ours == theirs:
        return "punctuation"
    if "(" in wanted and any(
        ours == _letters(brackets.sub("", wanted)) for brackets in (_BRACKETED, _TO_FIRST_CLOSING)
    ):
        return "parentheses"
    return "lost" if theirs.startswith(ours) else "wording"


def _trace(records: list[list], reference: pd.Series) -> None:
    """Mark the texts that the reference has in another row."""
    known = {
        row: _letters(_BRACKETED.sub("", text)) for row, text in zip(reference.index, texts(reference), strict=True)
    }
    exact = {text: row for row, text in reversed(known.items())}
    search = len(records) * len(known) <= _SEARCH_BUDGET
    for record in records:
        text = _letters(_BRACKETED.sub("", record[2]))
        if record[3] and fuzz.ratio(text, _letters(record[3])) >= 80:
            continue
        origin = exact.get(text)
        if origin is None and search and (best := process.extractOne(text, known, scorer=fuzz.ratio, score_cutoff=88)):
            origin = best[2]
        if origin is not None:
            record[4:] = ["misplaced", origin]


def reference_has(dataset: Dataset, sheet: Sheet, cells: pd.DataFrame) -> int | None:
    """For how many of these absent cells the reference has a value; None if it cannot say."""
    if not sheet.reference or not sheet.held or not set(cells["column"]) <= set(sheet.reference.table.frame):
        return None
    differences = dataset.shared(compare, sheet).differences
    places = set(zip(differences["row"], differences["column"], strict=True))
    return sum(place in places for place in zip(cells["row"], cells["column"], strict=True))
