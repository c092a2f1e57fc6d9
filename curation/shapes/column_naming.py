"""Compare a column's name with the patterns in `names.py`, however it is spelt, and in whichever language."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files

from curation.shapes import names

_NAMES_REMEMBERED = 100_000
_WITH_LAST_MARK = re.compile(r"(.+?) ?(\d+|(?<![a-z])[a-j])")


@lru_cache(_NAMES_REMEMBERED)
def is_named(name: str, *patterns: str) -> bool:
    """True if a column's whole name, as lower-case words, matches one of the patterns."""
    return any(re.fullmatch(pattern, name_as_words(name)) for pattern in patterns)


def are_columns_of_turns(columns: Collection[str]) -> bool:
    """True if these names say that each row is one turn of a dialogue."""
    return sum(any(is_named(name, sign) for name in columns) for sign in names.SIGNS_OF_TURNS) >= 2


@cache
def name_as_words(name: str) -> str:
    """Write a name as lower-case words, and in English if it is a usual one: "Antwort_2" gives "answer 2"."""
    if "\n" in name:  # A header may give its name in two scripts, one on each line.
        name = " ".join(line for line in name.splitlines() if not _is_in_other_script(line)) or name
    words = plain_words(name)
    if words not in _english_names() and (marked := _WITH_LAST_MARK.fullmatch(words)) and marked[1] in _english_names():
        return f"{_english_names()[marked[1]]} {marked[2]}"
    return _english_names().get(words, words)


def plain_words(name: str) -> str:
    """Write a name as lower-case words, in its own language."""
    without_type = re.sub(r"^[ils](?=[A-Z][a-z]{4})", "", name)  # as in "sQuestion" and "lSolutions"
    camel_case_split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", without_type))
    return re.sub(r"[\W_]+", " ", camel_case_split).strip().lower()


@cache
def _english_names() -> dict[str, str]:
    by_english_name = tomllib.loads(files("curation.shapes").joinpath("column_names.toml").read_text("utf-8"))
    return {plain_words(name): english for english, others in by_english_name.items() for name in others}


def _is_in_other_script(line: str) -> bool:
    letters = list(filter(str.isalpha, line))
    return bool(letters) and not any(map(str.isascii, letters))
