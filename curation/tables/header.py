"""Judge whether a row is a header, by comparing each of its cells with the column below."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

Row = Sequence[str]
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?%?")
_COMMON_NAME = re.compile(
    r"(.*[ _])?(id|idx|index|key|name|text|label|question|answer|input|output|target|source|sentence\d?|claim"
    r"|choices|options|category|title|date|year|value|score|prompt|context|split|type)",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_SENTENCE_ENDS = ".?!。？"

# The votes and the thresholds were chosen by judgement, with the development sets in view.
DECISIVE_VOTE, STRONG_VOTE, WEAK_VOTE = 3, 2, 1
SAMPLE_ROWS = 200
_MOST_CELLS = 0.8  # the share of a column that must be numbers, or have one pattern
_MIN_ROWS_PER_CATEGORY = 3
_MAX_DIGITS_IN_NAME = 8
_IDS_IN_SERIES = 5
_MAX_COMMON_NAME_LENGTH = 29
_MAX_COMMON_NAME_WORDS = 2
_PROSE_LENGTH = 25  # a column is prose if its median cell is longer,
_PROSE_SENTENCE_SHARE = 0.7  # or if more than this share of its cells end a sentence
_MAX_NAME_LENGTH = 39
_MAX_NAME_WORDS = 3
_NAME_TO_PROSE_RATIO = 0.8
_MAX_SHARE_AS_SHORT_AS_NAME = 0.05


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def has_common_name(row: Row) -> bool:
    """True if a cell is a name that columns commonly have, such as "question" or "user_id"."""
    return any(_COMMON_NAME.fullmatch(cell.strip()) and len(cell.split()) <= _MAX_COMMON_NAME_WORDS for cell in row)


def header_votes(first: Row, rest: Sequence[Row]) -> int:
    """Sum the votes of a row's cells: above 0 if it looks like the header of `rest`, below 0 if like a record."""
    body = [row for row in rest[:SAMPLE_ROWS] if not is_blank(row)]
    cells = [cell.strip() for cell in first]
    counts_up = _counts_up(cells)
    columns = [[row[at].strip() for row in body if at < len(row) and row[at].strip()] for at in range(len(cells))]
    pairs = list(zip(cells, columns, strict=True))
    has_answer_mark = any(len(cell) == 1 and cell in column for cell, column in pairs) and not counts_up
    return sum(_vote(cell, column, counts_up, has_answer_mark) for cell, column in pairs)


def begins_series_of_ids(first: Row, rest: Sequence[Row]) -> bool:
    """True if the first cells of this row and the next ones differ, and only in their digits, as "q-7" and "q-9" do."""
    ids = {row[0].strip() if row else "" for row in (first, *rest[: _IDS_IN_SERIES - 1])}
    if len(ids) < _IDS_IN_SERIES:
        return False
    stem, *other_stems = {_DIGITS.sub("0", one) for one in ids}
    return not other_stems and any(map(str.isalpha, stem)) and len(stem.split()) == 1


def _counts_up(cells: Row) -> bool:
    """True if a row's numbers are consecutive, as in the headers "0, 1, 2" from pandas or "2019, 2020"."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) <= _MAX_DIGITS_IN_NAME]
    return len(numbers) > 1 and all(following == number + 1 for number, following in pairwise(numbers))


def _vote(cell: str, column: list[str], row_counts_up: bool, row_has_answer_mark: bool) -> int:
    """Positive if the cell looks like the name of the column, and negative if it looks like one of its values."""
    if not cell:
        return 0
    if _COMMON_NAME.fullmatch(cell) and len(cell) <= _MAX_COMMON_NAME_LENGTH and column.count(cell) <= 1:
        return DECISIVE_VOTE
    if not column:
        return WEAK_VOTE
    if sum(bool(_NUMBER.fullmatch(value)) for value in column) >= _MOST_CELLS * len(column):
        return _vote_above_numbers(cell, column, row_counts_up)
    if _is_prose(column):
        return _vote_above_prose(cell, column, row_has_answer_mark)
    if cell in column:
        return -STRONG_VOTE
    holds_categories = len(set(column)) * _MIN_ROWS_PER_CATEGORY <= len(column)
    if holds_categories or _NUMBER.fullmatch(cell):
        return WEAK_VOTE
    return _vote_above_codes(cell, column)


def _vote_above_numbers(cell: str, column: list[str], row_counts_up: bool) -> int:
    if not _NUMBER.fullmatch(cell):
        return STRONG_VOTE
    has_similar_number = any(len(value) == len(cell) and value.isdecimal() for value in column)
    return WEAK_VOTE if row_counts_up and cell.isdecimal() and not has_similar_number else -WEAK_VOTE


def _is_prose(column: list[str]) -> bool:
    sentences = sum(value[-1] in _SENTENCE_ENDS for value in column)
    return median(map(len, column)) > _PROSE_LENGTH or sentences > _PROSE_SENTENCE_SHARE * len(column)


def _vote_above_prose(cell: str, column: list[str], row_has_answer_mark: bool) -> int:
    """Beside an answer's letter or digit, a short cell may be a choice, if its column has many that are as short."""
    if not _is_name_of_prose(cell, column):
        return -STRONG_VOTE
    as_short = sum(len(value) <= len(cell) for value in column)
    return 0 if row_has_answer_mark and as_short > max(1, _MAX_SHARE_AS_SHORT_AS_NAME * len(column)) else STRONG_VOTE


def _is_name_of_prose(cell: str, column: list[str]) -> bool:
    """True if the cell is short, shorter than the texts below it, and no sentence."""
    is_short = len(cell) <= _MAX_NAME_LENGTH and len(cell.split()) <= _MAX_NAME_WORDS
    return is_short and len(cell) < _NAME_TO_PROSE_RATIO * median(map(len, column)) and cell[-1] not in _SENTENCE_ENDS


def _vote_above_codes(cell: str, column: list[str]) -> int:
    """Vote on a column of codes that follow one pattern, such as "Q-17". Any other column gives 0."""
    pattern, count = Counter(map(_pattern_of, column)).most_common(1)[0]
    if "0" not in pattern or count < _MOST_CELLS * len(column):
        return 0
    return -WEAK_VOTE if _pattern_of(cell) == pattern else WEAK_VOTE


def _pattern_of(cell: str) -> str:
    """Each run of letters as "a", and each run of digits as "0": "Q-17" gives "a-0"."""
    return re.sub(r"[^\W\d_]+", "a", _DIGITS.sub("0", cell))
