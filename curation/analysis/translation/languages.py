"""What the translation checks know of single languages. languages.toml holds the data, and explains its keys."""

import re
import tomllib
from importlib.resources import files

import pandas as pd

from curation.text.cells import contains

_LANGUAGES = tomllib.loads(files(__package__).joinpath("languages.toml").read_text(encoding="utf-8"))
_MIN_SHARE_WITH_SIGNS = 0.2  # chosen by judgement

WORD = re.compile(r"[^\W\d_]{2,}")
"""Two letters or more, in any script."""

# Numerals and ordinals are looked for in every text, since its language may be unknown, or share them with another.
ORDINAL_ENDINGS = [ending for language in _LANGUAGES.values() for ending in language.get("ordinal_endings", [])]
_NUMERAL = re.compile(f"[{''.join(language.get('numerals', '') for language in _LANGUAGES.values())}]+")


def words_and_numerals(text: str) -> list[str]:
    """The words of a text, and the numbers that a script without blanks spells inside them."""
    return WORD.findall(text) + _NUMERAL.findall(text)


def without_transliteration(cells: pd.Series, language: str) -> pd.Series:
    """If the column was evidently forced into ASCII, return it with its letters back: "fuer" becomes "für"."""
    spelling = _LANGUAGES.get(language, {}).get("transliteration")
    if not spelling or cells.empty or contains(cells, spelling["lost"]).any():
        return cells
    if contains(cells, spelling["signs"]).mean() <= _MIN_SHARE_WITH_SIGNS:
        return cells
    digraphs, letters = re.compile(spelling["digraphs"]), spelling["letters"]
    return cells.map(lambda text: digraphs.sub(lambda digraph: letters[digraph.group()], text))
