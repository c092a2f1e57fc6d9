"""Tell what cells look like: blank, a placeholder, a number, or another spelling of a label."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.text.arrow import in_arrow
from curation.text.wordlists import in_all_languages

# Patterns for `matches` and `contains`.
INTEGER = r"[-+]?\d+(?:\.0+)?"
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
FORMATTED_NUMBER = r"[-+−]?\d{1,3}(?:[,.' \xa0]\d{3})+(?:[.,]\d+)?|[-+−]?\d+(?:[.,]\d+)?"
"""A number as it is written for people, perhaps with separators of thousands or a decimal comma: "1.234,5"."""
BOOLEAN = r"(?i:true|false)"
SPREADSHEET_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|ERROR!|WERT!|BEZUG!)|Err:5\d\d"
"""What a spreadsheet shows in place of a formula that fails, in English or German."""
MEDIA_SUFFIX = (
    r"\.(?i:png|jpe?g|gif|bmp|webp|tiff?|svg|dcm|pdf|wav|mp3|flac|ogg|opus|m4a|aac|sph|mp4|avi|mov|mkv|webm|mpe?g)"
)
PATH_OF_DOCUMENT = r"(?i)\.pdf$"  # more often where a row came from than what a model is shown
ENDS_SENTENCE = r"""[.!?…。！？؟।۔:;：；][\s"'”“’»«)\]*]*$|["”“»)\]][\s\x{a0}]*$"""

_ZERO_DECIMALS = r"^([-+]?[0-9]+)\.0+$"
_SEPARATORS = re.compile(r"[\s_-]+")
_PLACEHOLDERS = pa.array(in_all_languages("placeholders"), pa.large_string())
_ZERO = pa.scalar(0)
# The longest placeholder, with room for a little padding. Longer cells are not looked up, which saves time.
_LONGEST_PLACEHOLDER_BYTES = 14
_TWO_LETTER_WORDS = frozenset(in_all_languages("two_letter_words"))


def is_blank(cells: pd.Series) -> pd.Series:
    """True for each cell that is null, empty or only white space."""
    array = in_arrow(cells)
    return _flags(pc.or_(pc.equal(pc.binary_length(array), _ZERO), pc.utf8_is_space(array)), cells, if_null=True)


def _flags(flags: pa.Array, cells: pd.Series, if_null: bool = False) -> pd.Series:
    flags = flags.fill_null(if_null) if flags.null_count else flags
    return pd.Series(flags.to_numpy(zero_copy_only=False), index=cells.index, copy=False)


def lengths(cells: pd.Series) -> np.ndarray:
    """The number of characters in each cell. A null has none."""
    return pc.utf8_length(in_arrow(cells)).fill_null(0).to_numpy()


def as_objects(cells: pd.Series) -> np.ndarray:
    """The cells as Python's strings, with None for a null."""
    return in_arrow(cells).to_numpy(zero_copy_only=False)


def value_codes(cells: pd.Series) -> np.ndarray:
    """A number for each cell, which equal cells share."""
    return pd.factorize(cells)[0]


def is_placeholder(cells: pd.Series) -> pd.Series:
    """True for each cell that programs and people write for "no value", such as "N/A" or "-"."""
    array = in_arrow(cells)
    is_short = pc.less_equal(pc.binary_length(array), _LONGEST_PLACEHOLDER_BYTES).fill_null(False)
    short_cells = pc.utf8_lower(pc.utf8_trim_whitespace(array.filter(is_short)))
    is_listed = pc.is_in(short_cells, _PLACEHOLDERS)
    result = is_short.to_numpy(zero_copy_only=False).copy()
    result[result] = is_listed.to_numpy(zero_copy_only=False)
    return pd.Series(result, index=cells.index)


def matches(cells: pd.Series, pattern: str) -> pd.Series:
    """True for each cell that the pattern matches as a whole."""
    return contains(cells, f"^(?:{pattern})$")


def contains(cells: pd.Series, pattern: str) -> pd.Series:
    """True for each cell in which the pattern occurs.

    The pattern is for RE2, which knows Unicode classes and takes linear time on any input, but has no lookaround.
    """
    if cells.empty:  # spares compiling the pattern
        return pd.Series(np.zeros(0, bool), cells.index)
    return _flags(pc.match_substring_regex(in_arrow(cells), pattern), cells)


def only_digits(cells: pd.Series) -> bool:
    """True if every cell that is not null consists of digits. This is far faster than matching `INTEGER`."""
    return pc.all(pc.ascii_is_decimal(in_arrow(cells))).as_py() is not False


def whole_numbers(cells: pd.Series) -> pd.Series:
    """Trim the cells, and write whole numbers without decimals: "2.0" becomes "2"."""
    if only_digits(cells):
        return cells
    cells = cells.str.strip()
    may_have_zero_decimals = cells.str.endswith("0") & cells.str.contains(".", regex=False)
    return cells.str.replace(_ZERO_DECIMALS, r"\1", regex=True) if may_have_zero_decimals.any() else cells


def whole_number(cell: str) -> str:
    """`whole_numbers` for one cell."""
    return re.sub(_ZERO_DECIMALS, r"\1", cell.strip())


def label_key(label: str) -> str:
    """Return a key that all spellings of a label share: "Not sure." and "not_sure" both give "notsure".

    A mark between two digits and a leading sign are kept: "1-2 years" is not "12 years", and "-ve" is not "ve".
    """
    trimmed = label.strip()
    if len(label) < 2 or not any(map(str.isalpha, label)):
        return trimmed.casefold()
    # In a label of two letters, case often carries the meaning: "Aa" and "AA", "Co" and "CO".
    if len(trimmed) == 2 and trimmed.casefold() not in _TWO_LETTER_WORDS:
        return trimmed
    return _SEPARATORS.sub(_meaningful_part, trimmed.rstrip(".").casefold())


def _meaningful_part(separator: re.Match[str]) -> str:
    """What to keep of a run of spaces, underscores and hyphens in a label."""
    before, after = separator.string[: separator.start()], separator.string[separator.end() :]
    marks = "".join(separator[0].split())
    if before[-1:].isdigit() and after[:1].isdigit():
        return marks or " "
    is_minus_sign = separator[0].endswith("-") and after[:1].isdigit() and len(separator[0]) > 1
    if is_minus_sign:
        return "-"
    is_between_words = before and after
    return "" if is_between_words else marks[-1:]


def differ_in_style_only(one: str, other: str) -> bool:
    """True if two spellings are the same words, each in lower case, in capitals or capitalised.

    "re-sign" and "resign" are not, and neither are "mPa" and "MPa".
    """
    one_words, other_words = (_SEPARATORS.split(label.strip().rstrip(".")) for label in (one, other))
    return len(one_words) == len(other_words) and all(map(_is_same_word, one_words, other_words))


def _is_same_word(one: str, other: str) -> bool:
    if one == other:
        return True
    has_ordinary_case = (word in (word.lower(), word.upper(), word.capitalize()) for word in (one, other))
    return one.casefold() == other.casefold() and all(has_ordinary_case)
