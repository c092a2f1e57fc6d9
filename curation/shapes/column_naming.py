"""Compare a column's name with the patterns in `names.py`, however it is spelt."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from curation.shapes import names
from curation.text.language import is_english

_NAMES_REMEMBERED = 100_000
_WORD = re.compile(r"[^\W\d]+")
_WORDS_FOR_ANY_COLUMN = {"column", "field", "feature", "attr", "value", "text", "data"}
_ABBREVIATION = "ref|hyp|ans|sys|src|tgt|mt|gt|ctx|doc|sol|exp|out|gen|cot|resp"
# Many shorter strings happen to be some English word. Both were chosen by judgement.
_MIN_LENGTH_OF_ENGLISH_WORD, _MIN_LENGTH_OF_FOREIGN_WORD = 4, 7


@lru_cache(_NAMES_REMEMBERED)
def is_named(name: str, *patterns: str) -> bool:
    """True if a column's whole name, as lower-case words, matches one of the patterns."""
    return any(re.fullmatch(pattern, name_as_words(name)) for pattern in patterns)


def seems_meaningless(name: str) -> bool:
    """True for "zq", "col_2" and "field3". False if it seems to have a word in any language, or a short form."""
    words = set(_WORD.findall(name_as_words(name))) - _WORDS_FOR_ANY_COLUMN
    return not any(map(_seems_to_be_word, words)) and not is_named(name, names.WRITTEN_BY_MODEL)


def _seems_to_be_word(letters: str) -> bool:
    if not letters.isascii() or len(letters) >= _MIN_LENGTH_OF_FOREIGN_WORD or is_named(letters, _ABBREVIATION):
        return True
    return len(letters) >= _MIN_LENGTH_OF_ENGLISH_WORD and is_english(letters)


def are_columns_of_turns(columns: Collection[str]) -> bool:
    """True if these names say that each row is one turn of a dialogue."""
    return sum(any(is_named(name, sign) for name in columns) for sign in names.SIGNS_OF_TURNS) >= 2


@cache
def name_as_words(name: str) -> str:
    """Write a name as lower-case words: "goldLabel" and "gold_label" both give "gold label"."""
    if "\n" in name:  # A header may give its name in two scripts, one on each line.
        name = " ".join(line for line in name.splitlines() if not _is_in_other_script(line)) or name
    without_type = re.sub(r"^[ils](?=[A-Z][a-z]{4})", "", name)  # as in "sQuestion" and "lSolutions"
    camel_case_split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_type)
    return re.sub(r"[\W_]+", " ", camel_case_split).strip().lower()


def _is_in_other_script(line: str) -> bool:
    letters = list(filter(str.isalpha, line))
    return bool(letters) and not any(map(str.isascii, letters))
