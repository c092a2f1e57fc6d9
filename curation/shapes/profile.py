"""Profile one column: how long and how varied its values are, and which type they have."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import pandas as pd

from curation.shapes import names
from curation.shapes.columns import ColumnType
from curation.tables import texts
from curation.text.cells import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    contains,
    is_blank,
    is_placeholder,
    label_key,
    matches,
    whole_numbers,
)
from curation.text.choices import parse_list
from curation.text.code import (
    LITERAL,
    PUNCTUATION_OF_CODE,
    is_assembly_or_shell,
    is_code,
    is_formal_language,
    is_formula,
    without_fences,
)

# All thresholds were chosen by judgement. Lengths are means, in characters.
_SAMPLE_CELLS = 500
_SAMPLE_ROWS = 300
MIN_SHARE_OF_CODE = 0.6
_UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]"
_MIN_UNSPACED_SHARE = 0.5
_CHARACTERS_IN_UNSPACED_WORD = 3

# Categories
_MAX_CATEGORIES = 50
_MAX_CATEGORY_SPELLINGS = 200
_MAX_CATEGORY_LENGTH = 40

# Numbers and booleans. A few cells of another type do not change the type; a rule reports them.
_MAX_SCALAR_LENGTH = 25
_MIN_SHARE_OF_TYPE = 0.9
_MIN_SHARE_OF_TYPE_IN_FEW_CELLS = 0.8
_FEW_CELLS = 10
_MIN_SHARE_OF_INTEGERS = 0.98

# Lists
_CELLS_PARSED_AS_LISTS = 30
_MIN_SHARE_OF_LISTS = 0.8

# Prose. Addresses are none, and neither are short ids, or short values that recur.
_MAX_SHARE_OF_ADDRESSES = 0.3
_MAX_RECURRING_VALUES = 60
_MIN_CELLS_OF_RECURRING_VALUE = 3
_MIN_WORDS_OF_PROSE = 3.5
# Shorter texts, such as headlines, are prose if most of them have a word of three letters.
_MIN_WORDS_OF_HEADLINE = 1.8
_MIN_LENGTH_OF_HEADLINE = 12
_MIN_SHARE_WITH_LETTERS = 0.8
_MAX_SHARE_DISTINCT_IN_CATEGORIES = 0.5  # chosen by judgement


def evenly_spaced(cells: pd.Series, count: int) -> pd.Series:
    """Take every n-th cell, so that at least `count` cells remain, or all if there are fewer."""
    return cells.iloc[:: max(1, len(cells) // count)]


def is_named(name: str, *patterns: str) -> bool:
    """True if a column's whole name, as lower-case words, matches one of the patterns."""
    return any(re.fullmatch(pattern, _words_of(name)) for pattern in patterns)


def are_columns_of_turns(columns: Collection[str]) -> bool:
    """True if these names say that each row is one turn of a dialogue."""
    return sum(any(is_named(name, sign) for name in columns) for sign in names.SIGNS_OF_TURNS) >= 2


@cache
def _words_of(name: str) -> str:
    without_type = re.sub(r"^[ils](?=[A-Z][a-z]{4})", "", name)  # as in "sQuestion" and "lSolutions"
    camel_case_split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_type)
    return re.sub(r"[\W_]+", " ", camel_case_split).strip().lower()


@dataclass(eq=False)
class Profile:
    """One column of text cells, with statistics that are computed when first needed."""

    name: str
    cells: pd.Series
    alias: str = ""
    """A name to take as the hint in place of its own. It is set if the user has said what the column is."""

    def named(self, *patterns: str) -> bool:
        """True if the column's whole name, as lower-case words, matches one of the patterns."""
        return is_named(self.alias or self.name, *patterns)

    @cached_property
    def filled(self) -> pd.Series:
        """The cells that are neither blank nor placeholders, trimmed."""
        return self.cells[~(is_blank(self.cells) | is_placeholder(self.cells))].str.strip()

    def is_filled_to(self, share: float) -> bool:
        return len(self.filled) >= share * len(self.cells)

    def share_matching(self, pattern: str) -> float:
        """Return the share of the filled cells that match a pattern as a whole."""
        return float(matches(self.filled, pattern).mean())

    @cached_property
    def sample(self) -> pd.Series:
        return evenly_spaced(self.filled, _SAMPLE_CELLS)

    @cached_property
    def sampled_rows(self) -> list[str]:
        """The cells of a sample of rows, which is the same for every column of the table. A null is ""."""
        return [cell or "" for cell in texts(evenly_spaced(self.cells, _SAMPLE_ROWS))]

    @cached_property
    def parsed_rows(self) -> list[Any]:
        """The list or object in each of `sampled_rows`, or None."""
        return [parse_list(cell) if self.type == "json" else None for cell in self.sampled_rows]

    @cached_property
    def holds_code(self) -> bool:
        """True if most cells are program code, and not prose that quotes some.

        In a column that is named as code, the punctuation of any formal language is enough. In one without a name,
        so is a wealth of symbols.
        """
        if self.type not in ("text", "string") or not len(self.sample):
            return False
        cells = without_fences(self.sample)
        looks_like_code = is_code(cells) | is_assembly_or_shell(cells)
        if self.type == "text" and self.named(names.CODE):
            looks_like_code |= contains(cells, PUNCTUATION_OF_CODE)
        elif self.type == "text" and self.named(names.NAMELESS):
            looks_like_code |= is_formal_language(cells) & ~is_formula(cells)
        return bool((looks_like_code & ~contains(cells, "```")).mean() >= MIN_SHARE_OF_CODE)

    @cached_property
    def holds_literals(self) -> bool:
        """True if most cells are quoted strings, lists and the like, as a program would print them."""
        return self.type in ("text", "string") and self.share_matching(LITERAL) >= MIN_SHARE_OF_CODE

    @cached_property
    def holds_formulas(self) -> bool:
        """True if most cells are bare expressions. Dates and ranges, which have only hyphens or slashes, are none."""
        if self.type not in ("text", "string") or not contains(self.sample, "[+*=]").any():
            return False
        return bool(is_formula(self.sample).mean() >= MIN_SHARE_OF_CODE)

    @cached_property
    def distinct(self) -> int:
        """The number of different values in the filled cells."""
        return int(self.filled.nunique())

    @cached_property
    def mean_length(self) -> float:
        return float(self.sample.str.len().mean()) if len(self.sample) else 0.0

    @cached_property
    def mean_words(self) -> float:
        """The words in a cell. In scripts that use no spaces, this is estimated from the length."""
        if not len(self.sample):
            return 0.0
        if contains(self.sample, _UNSPACED_SCRIPTS).mean() > _MIN_UNSPACED_SHARE:
            return self.mean_length / _CHARACTERS_IN_UNSPACED_WORD
        return float(self.sample.str.count(r"\s+").mean()) + 1

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The most frequent spelling of each value, if the column has a few short values that recur. Otherwise ()."""
        is_too_varied = self.distinct > _MAX_CATEGORY_SPELLINGS or self.mean_length > _MAX_CATEGORY_LENGTH
        if is_too_varied or self.type in ("json", "text"):
            return ()
        counts = whole_numbers(self.filled).value_counts()
        by_spelling: dict[str, str] = {}
        for value in sorted(counts.index, key=lambda value: (-counts[value], value)):
            by_spelling.setdefault(label_key(value), value)
        values_recur = len(by_spelling) <= min(_MAX_CATEGORIES, _MAX_SHARE_DISTINCT_IN_CATEGORIES * len(self.filled))
        is_binary = len(by_spelling) <= 2 < len(self.filled)
        return tuple(sorted(by_spelling.values())) if values_recur or is_binary else ()

    @cached_property
    def type(self) -> ColumnType:
        if not len(self.filled):
            return "string"
        if scalar_type := self._scalar_type():
            return scalar_type
        if self._holds_lists():
            return "json"
        return "text" if self._holds_prose() else "string"

    def _scalar_type(self) -> ColumnType | None:
        """Return "integer", "number" or "boolean" if nearly all cells are such. "007" makes a column one of codes."""
        if self.mean_length >= _MAX_SCALAR_LENGTH:
            return None
        min_share = _MIN_SHARE_OF_TYPE if len(self.filled) >= _FEW_CELLS else _MIN_SHARE_OF_TYPE_IN_FEW_CELLS
        numbers = self.share_matching(NUMBER)
        if numbers >= min_share and self.share_matching(r"0\d+") == 0:
            return "integer" if self.share_matching(INTEGER) >= _MIN_SHARE_OF_INTEGERS * numbers else "number"
        return "boolean" if self.share_matching(BOOLEAN) >= min_share else None

    def _holds_lists(self) -> bool:
        cells = evenly_spaced(self.sample, _CELLS_PARSED_AS_LISTS)
        return sum(parse_list(cell) is not None for cell in cells) >= _MIN_SHARE_OF_LISTS * len(cells)

    def _holds_prose(self) -> bool:
        if contains(self.sample, r"^(https?://|www\.)").mean() > _MAX_SHARE_OF_ADDRESSES:
            return False
        max_distinct = min(_MAX_RECURRING_VALUES, len(self.filled) / _MIN_CELLS_OF_RECURRING_VALUE)
        if self.mean_length < _MAX_CATEGORY_LENGTH and self.distinct <= max_distinct:
            return False
        if (
            self.name == "_id" or self.named(names.DOCUMENT_ID, "query ?id")
        ) and self.mean_length < _MAX_CATEGORY_LENGTH:
            return False
        if self.named(names.ITEM) or self.mean_words >= _MIN_WORDS_OF_PROSE:
            return True
        return (
            self.mean_words >= _MIN_WORDS_OF_HEADLINE
            and self.mean_length >= _MIN_LENGTH_OF_HEADLINE
            and bool(contains(self.sample, r"\pL{3}").mean() > _MIN_SHARE_WITH_LETTERS)
        )


Profiles = dict[str, Profile]
"""Profiles by column name, in the order of the table."""
