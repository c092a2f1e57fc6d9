"""Compare a table with its reference: which rows pair up, which cells differ, and how."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
from rapidfuzz import fuzz, process

from curation.dataset import Dataset, Sheet
from curation.dataset.pairing import pair_rows
from curation.findings import ABSENT
from curation.tables import texts
from curation.text.cells import NUMBER, is_blank, is_placeholder, label_key
from curation.text.choices import parse_list
from curation.text.normalise import spelled_out, unaccented

# Programs that remove parentheses do it in one of two ways, which differ where parentheses are nested.
_INNERMOST_PARENTHESES = re.compile(r"\([^()]*\)")
_TO_FIRST_CLOSING_PARENTHESIS = re.compile(r"\(.*?\)")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")

# Chosen by judgement, with GermanPartiesQA in view. Similarities are rapidfuzz's ratios, from 0 to 100.
_MIN_SIMILARITY_TO_OWN_ROW = 80  # A text that is this close to its own row's was edited, and not misplaced.
_MIN_SIMILARITY_TO_OTHER_ROW = 88
_MAX_FUZZY_COMPARISONS = 5_000_000  # Beyond this, only exact copies are looked for in other rows.


class _DifferingCell(NamedTuple):
    row: int
    column: str
    value: str
    expected: str
    """The reference's value."""
    kind: str
    """One of misplaced, lost, label, value, wording, added, parentheses, transliteration and punctuation."""
    origin: int = ABSENT
    """For a misplaced text, the row of the reference that has it."""


@dataclass(frozen=True)
class ReferenceComparison:
    rows: pd.Series
    """The table's row number for each row number of the reference, or `ABSENT` where the table lacks the row."""
    keys: pd.Series | None
    """The key of each row of the reference, if rows were paired by key."""
    columns: list[str]
    """The columns that both have."""
    differences: pd.DataFrame
    """One line for each cell that differs: row, column, value, expected, kind and origin. See `_DifferingCell`."""

    def expected(self, sheet: Sheet, column: str) -> pd.Series:
        """The reference's cells in a column, indexed by the table's row numbers."""
        assert sheet.reference
        paired = self.rows[self.rows != ABSENT]
        return sheet.reference.table.frame[column].loc[paired.index].set_axis(paired.to_numpy())


def compare_with_reference(sheet: Sheet) -> ReferenceComparison:
    """Compare a table with its reference. Call it through `dataset.shared`, so that this is done once."""
    assert sheet.reference
    table, reference = sheet.table.frame, sheet.reference.table.frame
    columns = [name for name in table if name in reference]
    rows, keys = pair_rows(table, reference, sheet.spec)
    well_formed = rows[rows.isin(sheet.whole.frame.index)]
    differences: list[_DifferingCell] = []
    for name in columns:
        values = table[name].loc[well_formed.to_numpy()]
        expected = reference[name].loc[well_formed.index].set_axis(values.index)
        differs = (values.fillna("") != expected.fillna("")).to_numpy(bool)
        if differs.any():
            classified = list(_classified(sheet, name, values[differs], expected[differs]))
            differences += _with_origins(classified, reference[name]) if _is_prose(sheet, name) else classified
    return ReferenceComparison(rows, keys, columns, pd.DataFrame(differences, columns=list(_DifferingCell._fields)))


def count_in_reference(dataset: Dataset, sheet: Sheet, absent_cells: pd.DataFrame) -> int | None:
    """For how many of these flagged cells, all without a value, the reference has one. None if it cannot say."""
    if (
        not sheet.reference
        or not sheet.is_in_memory
        or not set(absent_cells["column"]) <= set(sheet.reference.table.frame)
    ):
        return None
    differences = dataset.shared(compare_with_reference, sheet).differences
    differing = set(zip(differences["row"], differences["column"], strict=True))
    return sum(place in differing for place in zip(absent_cells["row"], absent_cells["column"], strict=True))


def _is_prose(sheet: Sheet, name: str) -> bool:
    return name in sheet.spec.of_type("text")


def _classified(sheet: Sheet, name: str, values: pd.Series, expected: pd.Series) -> Iterator[_DifferingCell]:
    """Give each pair of unequal cells its kind, and leave out those that mean the same."""
    is_prose = _is_prose(sheet, name)
    is_label = name in sheet.head.label_columns and not is_prose
    pairs = zip(values.index, texts(values), texts(expected), _is_absent(values), _is_absent(expected), strict=True)
    for row, value, expected_value, absent_in_table, absent_in_reference in pairs:
        if absent_in_table and absent_in_reference:
            continue
        if absent_in_table:
            kind = "lost"
        elif absent_in_reference:
            kind = "added"
        elif not is_prose and _mean_the_same(value, expected_value):
            continue
        elif is_prose or " " in expected_value:
            kind = _how_text_differs(value, expected_value)
        else:
            kind = "value"
        yield _DifferingCell(row, name, value, expected_value, "label" if is_label else kind)


def _is_absent(cells: pd.Series) -> list[bool]:
    return (is_blank(cells) | is_placeholder(cells)).tolist()


def _mean_the_same(value: str, expected: str) -> bool:
    """True for "2" and "2.0", for "Yes" and "yes", and for one list in two notations. False for "007" and "7"."""
    if re.fullmatch(NUMBER, value.strip()) and re.fullmatch(NUMBER, expected.strip()):
        return float(value) == float(expected) and ("." in value + expected or value.strip() == expected.strip())
    as_list = parse_list(value)
    return label_key(value) == label_key(expected) or (as_list is not None and as_list == parse_list(expected))


def _how_text_differs(value: str, expected: str) -> str:
    if spelled_out(value) == spelled_out(expected) or unaccented(value) == unaccented(expected):
        return "transliteration"
    letters, expected_letters = _letters(value), _letters(expected)
    if letters == expected_letters:
        return "punctuation"
    patterns = (_INNERMOST_PARENTHESES, _TO_FIRST_CLOSING_PARENTHESIS)
    if "(" in expected and any(letters == _letters(pattern.sub("", expected)) for pattern in patterns):
        return "parentheses"
    return "lost" if expected_letters.startswith(letters) else "wording"


def _with_origins(differences: list[_DifferingCell], reference_cells: pd.Series) -> list[_DifferingCell]:
    """Return the differences, with those texts marked as misplaced that the reference has in another row."""
    suspects = [position for position, cell in enumerate(differences) if cell.kind in ("wording", "added")]
    if not suspects:
        return differences
    reference_cells = reference_cells.dropna()
    text_by_row = dict(zip(reference_cells.index, map(_main_letters, texts(reference_cells)), strict=True))
    first_row_by_text = {text: row for row, text in reversed(text_by_row.items())}
    may_search = len(suspects) * len(text_by_row) <= _MAX_FUZZY_COMPARISONS
    marked = list(differences)
    for position in suspects:
        cell = differences[position]
        text = _main_letters(cell.value)
        if cell.expected and fuzz.ratio(text, _letters(cell.expected)) >= _MIN_SIMILARITY_TO_OWN_ROW:
            continue
        origin = first_row_by_text.get(text)
        if origin is None and may_search:
            origin = _most_similar_row(text, text_by_row)
        if origin is not None:
            marked[position] = cell._replace(kind="misplaced", origin=origin)
    return marked


def _most_similar_row(text: str, text_by_row: dict[int, str]) -> int | None:
    match = process.extractOne(text, text_by_row, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY_TO_OTHER_ROW)
    if match is None:
        return None
    _text, _similarity, row = match
    return row


def _letters(text: str) -> str:
    """Only the letters and digits, with umlauts spelled out."""
    return _NOT_ALPHANUMERIC.sub("", spelled_out(text))


def _main_letters(text: str) -> str:
    """Only the letters and digits outside parentheses."""
    return _letters(_INNERMOST_PARENTHESES.sub("", text))
