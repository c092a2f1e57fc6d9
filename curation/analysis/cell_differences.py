"""Tell how a cell differs from the reference's, and whether the reference has its text in another row."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from curation.dataset import Part, Sheet
from curation.dataset.hashing import hashed
from curation.findings import ABSENT
from curation.tables import TEXT, texts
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


class DifferingCell(NamedTuple):
    row: int
    column: str
    value: str
    expected: str
    """The reference's value."""
    kind: str
    """One of misplaced, lost, label, value, wording, added, parentheses, transliteration and punctuation."""
    origin: int = ABSENT
    """For a misplaced text, the row of the reference that has it."""


def classified(
    name: str, values: pd.Series, expected: pd.Series, is_prose: bool, is_label: bool
) -> Iterator[DifferingCell]:
    """Give each pair of unequal cells its kind, and leave out those that mean the same."""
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
        yield DifferingCell(row, name, value, expected_value, "label" if is_label else kind)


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


def with_origins(differences: list[DifferingCell], reference: Sheet, column: str) -> list[DifferingCell]:
    """Return a column's differences, with those texts marked as misplaced that the reference has in another row."""
    suspects = {at: cell for at, cell in enumerate(differences) if cell.kind in ("wording", "added")}
    sought = {at: _main_letters(cell.value) for at, cell in suspects.items()}
    sought = {at: text for at, text in sought.items() if not _is_edit_of(text, suspects[at].expected)}
    if not sought:
        return differences
    in_reference = reference.scan(partial(_text_hashes, column))
    first_rows = in_reference.drop_duplicates("hash").set_index("hash")["row"]
    origins = first_rows.reindex(hashed(pd.Series(sought.values(), dtype=TEXT)), fill_value=ABSENT).to_numpy(copy=True)
    if (origins == ABSENT).any() and len(suspects) * len(in_reference) <= _MAX_FUZZY_COMPARISONS:
        untraced = list(compress(sought.values(), origins == ABSENT))
        origins[origins == ABSENT] = _most_similar_rows(untraced, reference, column)
    marked = list(differences)
    for position, origin in zip(sought, origins.tolist(), strict=True):
        if origin != ABSENT:
            marked[position] = marked[position]._replace(kind="misplaced", origin=origin)
    return marked


def _is_edit_of(main_letters: str, expected: str) -> bool:
    return bool(expected) and fuzz.ratio(main_letters, _letters(expected)) >= _MIN_SIMILARITY_TO_OWN_ROW


def _main_letters_by_row(column: str, part: Part) -> pd.Series:
    cells = part.table.frame[column].dropna()
    return part.shared(("main letters", column), lambda: pd.Series(map(_main_letters, texts(cells)), cells.index, TEXT))


def _text_hashes(column: str, part: Part) -> pd.DataFrame:
    letters = _main_letters_by_row(column, part)
    return pd.DataFrame({"row": letters.index.to_numpy(), "hash": hashed(letters)})


def _most_similar_rows(sought: list[str], reference: Sheet, column: str) -> np.ndarray:
    """For each text, the first of the rows that are most similar to it, or `ABSENT` if none is similar enough."""
    matches = reference.scan(partial(_best_matches, sought, column))
    best = matches.sort_values(["similarity", "row"], ascending=[False, True]).drop_duplicates("text")
    return best.set_index("text")["row"].reindex(range(len(sought)), fill_value=ABSENT).to_numpy(int)


def _best_matches(sought: list[str], column: str, part: Part) -> pd.DataFrame:
    """For each `text` with a match in this part, by its position: the `similarity` and the `row` of the best one."""
    letters, matches = _main_letters_by_row(column, part), []
    candidates = texts(letters)
    for position, text in enumerate(sought):
        if match := process.extractOne(text, candidates, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY_TO_OTHER_ROW):
            _, similarity, offset = match
            matches.append((position, similarity, letters.index[offset]))
    return pd.DataFrame(matches, columns=["text", "similarity", "row"])


def _letters(text: str) -> str:
    """Only the letters and digits, with umlauts spelled out."""
    return _NOT_ALPHANUMERIC.sub("", spelled_out(text))


def _main_letters(text: str) -> str:
    """Only the letters and digits outside parentheses."""
    return _letters(_INNERMOST_PARENTHESES.sub("", text))
