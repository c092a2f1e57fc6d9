"""Normalise text, so that texts which differ only in harmless ways become equal.

Most functions take a whole column, and run in Arrow. Nulls stay null.
"""

import re
import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from curation.text.arrow import contiguous_array
from curation.text.wordlists import data_file

_ASCII_SPELLINGS: dict[str, str] = {
    letter: spelling for letters in data_file("transliteration.toml").values() for letter, spelling in letters.items()
}
_COMBINING_ACCENT = "[\u0300-\u036f]"

# A hyphen that is a sign ("-3") or an operator ("2-3", "x - y"), unlike the one in "well-known".
_MINUS = r"(^|[^\pL\s]|\s)[-−](\d)|(\d|\)|\b\pL) ?[-−] ?(\d|\(|\pL\b)"
# The point in "1.5" and the colon in "1:5". They are replaced by \x01, so that they outlast the other punctuation.
_MARK_BETWEEN_DIGITS = r"(\d)[.:](\d)"
# Everything but letters, digits, accents, symbols and operators.
_PROSE_PUNCTUATION = r"[^\pL\pN\pM\p{Sm}\p{Sc}\p{So}*/^%#&\x01]+"
_FORMULA = "|".join(
    [
        r"[(\[{<] ?[(\[{<)\]}>]|[)\]}] ?[)\]}]",  # two brackets in a row
        r"\\[a-z]",  # a LaTeX command
        r"\) ?[-+*/^] ?|[-+*/^] ?\(",  # an operator beside a bracket
        r"\b(not|and|or) \( ",  # a Boolean expression
        r"""(^| )(['‘][^\pL\pN\s'’]{1,3}['’]|["“][^\pL\pN\s"”]{1,3}["”])""",  # a quoted mark, such as ':'
    ]
)


def _to_series(array: pa.Array, like: pd.Series) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(array), index=like.index, name=like.name, copy=False)


def _is_ascii(array: pa.Array) -> bool:
    return pc.all(pc.string_is_ascii(array)).as_py() is not False


def _to_nfc(array: pa.Array) -> pa.Array:
    return array if _is_ascii(array) else pc.utf8_normalize(array, "NFC")


def squeezed(cells: pd.Series) -> pd.Series:
    """Trim the cells, turn each run of white space into one space, and compose accents (Unicode NFC)."""
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(_to_nfc(contiguous_array(cells))))
    return _to_series(pc.binary_join(words, pa.scalar(" ", pa.large_string())), cells)


def folded(cells: pd.Series) -> pd.Series:
    """Remove case, white space and the punctuation of prose: "Well-known, isn't it?" becomes "wellknownisntit".

    Signs and operators stay, since "2+3" and "2-3" are different items. A formula, or a text that is more than half
    punctuation and spaces, keeps all its punctuation.
    """
    lower = pc.utf8_lower(_to_nfc(contiguous_array(cells)))
    result = pc.replace_substring_regex(lower, _MINUS, "\\1\\3−\\2\\4")
    result = pc.replace_substring_regex(result, _MARK_BETWEEN_DIGITS, "\\1\x01\\2")
    result = pc.replace_substring_regex(pc.replace_substring(result, " ", ""), _PROSE_PUNCTUATION, "")
    is_mostly_punctuation = pc.less(pc.multiply(pc.utf8_length(result), 2), pc.utf8_length(lower))
    keeps_punctuation = pc.or_(pc.match_substring_regex(lower, _FORMULA), is_mostly_punctuation)
    if pc.any(keeps_punctuation).as_py():
        without_spaces = pc.replace_substring_regex(lower.filter(keeps_punctuation), r"\s+", "")
        for curly, straight in (("[‘’]", "'"), ("[“”]", '"')):
            without_spaces = pc.replace_substring_regex(without_spaces, curly, straight)
        result = pc.replace_with_mask(result, keeps_punctuation.fill_null(False), without_spaces)
    return _to_series(result, cells)


def words_only(cells: pd.Series) -> pd.Series:
    """Keep only words and numbers, in lower case and one space apart: "It's 5 o'clock!" becomes "it s 5 o clock"."""
    array = contiguous_array(cells)
    letters = "a-z0-9" if _is_ascii(array) else r"\pL\pN\pM"
    # A single space between words is not matched, which saves most of the replacements.
    between_words = f" ?[^{letters} ][^{letters}]*|  [^{letters}]*"
    array = pc.replace_substring_regex(pc.utf8_lower(_to_nfc(array)), between_words, " ")
    return _to_series(pc.utf8_trim_whitespace(array), cells)


def vocabulary(cells: pd.Series) -> list[str]:
    """The distinct words of a column, in lower case."""
    return pc.unique(pc.list_flatten(pc.split_pattern(contiguous_array(words_only(cells)), " "))).to_pylist()


def without_style(text: str) -> str:
    """Remove case, extra white space and a final full stop: "The  Nile." becomes "the nile"."""
    return " ".join(text.casefold().split()).rstrip(".")


def spelled_out(text: str) -> str:
    """Write the letters of `transliteration.toml` in ASCII: "Größe" becomes "Groesse"."""
    if text.isascii():
        return text
    for letter, spelling in _ASCII_SPELLINGS.items():
        text = text.replace(letter, spelling)
    return text


def unaccented(text: str) -> str:
    """Remove accents: "café" becomes "cafe"."""
    return text if text.isascii() else re.sub(_COMBINING_ACCENT, "", unicodedata.normalize("NFD", text))
