"""Work out a delimited file's separator and quoting from its first lines."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from curation.errors import CurateError
from curation.hints import Hinted
from curation.tables.header import has_common_name
from curation.tables.splitting import Dialect, GridRecord, physical_lines, split_records

_DELIMITERS = "\t;|,"
_UNIT_SEPARATOR = "\x1f"
_QUOTED_FIELD = re.compile(r'(?<![^\t\n])"[^"]*(?:""[^"]*)*"(?![^\t\r\n])')

# These were chosen by judgement, with the development sets in view.
_SAMPLE_RECORDS = 200
_SAMPLE_LINES_FOR_PADDING = 50
MIN_REGULAR_SHARE = 0.5
"""A separator is plausible if it gives this share of the records the same number of fields."""
_WEIGHT_WITH_STRAY_QUOTE = 0.5
_BONUS_FOR_FIRST_RECORD = 0.3
_PUNCTUATION_SHARE = 0.8  # A mark is punctuation if a space follows more than this share of its occurrences.
_MANY_FIELDS = 4
_NEARLY_ALL = 0.9
# Fewer sentences, or a smaller share of them, may have equally many commas by chance.
_MIN_ROWS_BEYOND_CHANCE, _MIN_SHARE_BEYOND_CHANCE = 10, 0.95


class Regularity(NamedTuple):
    """How evenly a dialect splits a file."""

    share: float
    """The share of records that have the most common number of fields."""
    width: int
    """That number of fields."""
    includes_first_record: bool


_ONE_COLUMN = Regularity(0.0, 1, includes_first_record=False)


def sniff_dialect(
    place: object, head: str, delimiter: str | None, tabs_expected: bool, as_first_version: bool = False
) -> Dialect:
    """Return the dialect that splits the start of a file most evenly. Without `delimiter`, it is detected too."""
    lines = physical_lines(head)
    if delimiter is None:
        delimiter = _detect_delimiter(place, lines, tabs_expected, as_first_version)
    dialects = _possible_dialects(head, lines, delimiter)
    # The later lines of a quoted field look like unquoted fields, and curate's first version read them so.
    unquoted = head if as_first_version or delimiter != "\t" else _QUOTED_FIELD.sub("", head)
    if delimiter == "\t" and _has_quotation_mark_in_unquoted_field(unquoted):
        # A program that writes any quotes would have quoted that field.
        dialects.insert(0, Dialect(delimiter, quote=""))
    best = dialects[0]
    if len(dialects) > 1:
        best = max(dialects, key=lambda dialect: regularity(place, lines, dialect).share)
    escaping = [] if as_first_version else [dialect for dialect in dialects if dialect.backslash]
    if escaping and regularity(place, lines, best).share < MIN_REGULAR_SHARE:
        # In a file of one column, all dialects split alike, and only unclosed quotation marks tell them apart.
        best = min([best, *escaping], key=partial(_stray_quotes, place, lines))
    return replace(best, as_first_version=as_first_version)


def _stray_quotes(place: object, lines: list[str], dialect: Dialect) -> int:
    return sum(record.has_stray_quote for record in split_records(place, lines, dialect))


def _possible_dialects(head: str, lines: list[str], delimiter: str) -> list[Dialect]:
    """The ways of quoting that the text shows signs of. Of two that fit equally well, the earlier one wins."""
    dialects = [Dialect(delimiter)]
    edge = re.escape(delimiter)
    if re.search(rf"(^|{edge})'[^']*'({edge}|\r?$)", head, re.MULTILINE):
        first = lines[0]
        is_first_line_quoted = first.startswith("'") and first.rstrip().endswith("'") and f"'{delimiter}'" in first
        dialects.insert(0 if is_first_line_quoted else 1, Dialect(delimiter, quote="'"))
    if '\\"' in head:
        dialects.append(Dialect(delimiter, backslash=True))
    if _is_padded(lines, delimiter):
        dialects = [replace(dialect, padded=True) for dialect in dialects]
    return dialects


def _has_quotation_mark_in_unquoted_field(tsv: str) -> bool:
    return bool(re.search(r'(^|\t)[^"\t\r\n]+"[^\t\r\n]*\t', tsv.replace("\n", "\t\n"), re.MULTILINE))


def _is_padded(lines: list[str], delimiter: str) -> bool:
    """True if a space follows every delimiter of the first line, and at least one of each later line."""
    delimited = [line for line in lines[:_SAMPLE_LINES_FOR_PADDING] if delimiter in line]
    if delimiter == "\t" or not delimited or not all(f"{delimiter} " in line for line in delimited):
        return False
    return all(field.startswith(" ") for field in delimited[0].rstrip().split(delimiter)[1:] if field)


def _first_records(place: object, lines: list[str], dialect: Dialect) -> list[GridRecord]:
    return [record for record in islice(split_records(place, lines, dialect), _SAMPLE_RECORDS) if any(record.fields)]


def regularity(place: object, lines: list[str], dialect: Dialect) -> Regularity:
    records = _first_records(place, lines, dialect)
    widths = Counter(len(record.fields) for record in records if len(record.fields) > 1)
    if not widths:
        return _ONE_COLUMN
    first_width = len(records[0].fields)
    width = max(widths, key=lambda width: (widths[width], width == first_width, width))
    regular = [record for record in records if len(record.fields) == width]
    weight = sum(_WEIGHT_WITH_STRAY_QUOTE if record.has_stray_quote else 1 for record in regular)
    return Regularity(weight / len(records), width, includes_first_record=first_width == width)


def _detect_delimiter(place: object, lines: list[str], tabs_expected: bool, as_first_version: bool) -> str:
    text = "".join(lines)
    fits = {mark: regularity(place, lines, Dialect(mark)) if mark in text else _ONE_COLUMN for mark in _DELIMITERS}
    if tabs_expected and fits["\t"].share >= MIN_REGULAR_SHARE:
        return "\t"
    candidates = [mark for mark in _DELIMITERS if _could_be_delimiter(mark, lines, fits[mark])]
    if tabs_expected and not as_first_version:
        candidates = [mark for mark in candidates if not _only_cuts_sentences(place, mark, lines, fits[mark])]
    if not candidates:
        # The file has one column, so use any delimiter that is absent from it.
        return next((mark for mark in "\t|;," if not any(mark in line for line in lines)), _UNIT_SEPARATOR)

    def rank(mark: str) -> tuple[float, bool, int]:
        bonus = _BONUS_FOR_FIRST_RECORD if fits[mark].includes_first_record else 0
        return fits[mark].share + bonus, mark == "\t", fits[mark].width

    best, *others = sorted(candidates, key=rank, reverse=True)
    if others and best != "\t" and fits[best] == fits[others[0]] and fits[best].share == 1:
        return _break_tie(place, lines, (best, others[0]), fits[best].width)
    return best


def _could_be_delimiter(mark: str, lines: list[str], fit: Regularity) -> bool:
    first_line = next((line for line in lines if line.strip()), "")
    if mark in first_line:
        return True
    # The first line lacks the mark. Either it is a title, or the file has one column and the mark is punctuation.
    if fit.width >= _MANY_FIELDS and fit.share > _NEARLY_ALL:
        return True
    return fit.share >= MIN_REGULAR_SHARE and not is_punctuation(lines, mark)


def _only_cuts_sentences(place: object, mark: str, lines: list[str], fit: Regularity) -> bool:
    """True if splitting a `.tsv` file at a mark other than the tab shows no sign of a table.

    The signs are a header, single words at either end of the rows, and more rows of one width than chance gives.
    """
    if mark == "\t" or fit.width == 1:
        return False
    is_like_prose = is_punctuation(lines, mark)
    if is_like_prose and fit.share < MIN_REGULAR_SHARE:
        return True
    rows = [record.fields for record in _first_records(place, lines, Dialect(mark))]
    has_header = fit.includes_first_record and (all(map(_is_one_word, rows[0])) or has_common_name(rows[0]))
    words_at_edge = max(sum(len(row) > 1 and _is_one_word(row[edge]) for row in rows) for edge in (0, -1))
    if len(rows) < _MIN_ROWS_BEYOND_CHANCE:
        are_even = fit.share == 1 and not is_like_prose
    else:
        are_even = fit.share >= (_MIN_SHARE_BEYOND_CHANCE if is_like_prose else MIN_REGULAR_SHARE)
    return not (has_header or words_at_edge >= _NEARLY_ALL * len(rows) or are_even)


def _is_one_word(field: str) -> bool:
    return len(field.split()) <= 1


def _break_tie(place: object, lines: list[str], marks: tuple[str, str], width: int) -> str:
    """Of two marks that both split every line evenly, choose the one that is not always followed by a space."""
    unspaced = [mark for mark in marks if not all(f"{mark} " in line for line in lines if line.strip())]
    if len(unspaced) != 1:
        cause = f"both {marks[0]!r} and {marks[1]!r} split every line into {width} fields"
        raise CurateError(Hinted(f"{place}: {cause}. Say which of them is the separator.", "delimiter"))
    return unspaced[0]


def is_punctuation(lines: list[str], mark: str) -> bool:
    """True if a mark is mostly followed by a space, as a comma is in prose."""
    text = "".join(lines)
    return text.count(f"{mark} ") > _PUNCTUATION_SHARE * text.count(mark)
