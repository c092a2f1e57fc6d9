"""Profile one column: how long and how varied its values are, and which type they have."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from curation.shapes import names
from curation.shapes.column_cells import ColumnCells, place_in_batches, share_true
from curation.shapes.column_naming import is_named
from curation.shapes.columns import ColumnType
from curation.text.arrow import contiguous_array
from curation.text.cells import BOOLEAN, INTEGER, NUMBER, contains, label_key, whole_numbers
from curation.text.choices import parse_list
from curation.text.code import (
    LITERAL,
    PUNCTUATION_OF_CODE,
    has_register,
    is_assembly,
    is_code,
    is_formal_language,
    is_formula,
    is_query,
    is_shell,
    resembles_program,
    without_fences,
)
from curation.text.language import named_language
from curation.text.picks import is_withheld
from curation.text.wordlists import in_all_languages

_HASH = r"(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){2,}"
_ID = r"[\w:#-]{1,64}"
_QUESTION = rf"(?si).*[?？؟].*|(?:{'|'.join(in_all_languages('question_words'))})\b.*[^.!]"
_NAMED_AS_PROBLEM = "question|problem|prompt|input|instruction"

# All thresholds were chosen by judgement. Lengths are means, in characters.
MIN_SHARE_OF_CODE = 0.6
_MIN_SHARE_OF_QUESTIONS = 0.5
_MIN_SHARE_WITH_REGISTERS = 0.2
_MAX_WORDS_OF_SNIPPET = 10
_UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]"
_MIN_UNSPACED_SHARE = 0.5
_CHARACTERS_IN_UNSPACED_WORD = 3

# Ids. A few may recur with their rows. Shorter numbers are as likely counts or answers.
_MIN_ROWS_OF_IDS, _MIN_LENGTH_OF_ID = 20, 5
_MIN_SHARE_OF_DISTINCT_IDS, _MIN_SHARE_OF_IDS_WITH_DIGIT = 0.98, 0.5

# Categories
_MAX_CATEGORIES = 50
_MAX_CATEGORY_SPELLINGS = 200
_MAX_CATEGORY_LENGTH = 40
_MAX_SHARE_DISTINCT_IN_CATEGORIES = 0.5
# However many values there are, they are classes if this share of the rows has one that is used so often.
MIN_USES_OF_CLASS, MIN_SHARE_IN_CLASSES = 3, 0.9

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


@dataclass(eq=False)
class Profile(ColumnCells):
    """One column of text cells, with statistics that are computed when first needed."""

    alias: str = ""
    """A name to take as the hint in place of its own: its name in English, or what the user or its values say it is."""
    columns_of_table: Collection[str] = ()

    def named(self, *patterns: str) -> bool:
        """True if the column's whole name, as lower-case words, matches one of the patterns."""
        return is_named(self.alias or self.name, *patterns)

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
        if self.type not in ("text", "string") or not self.filled_count:
            return False
        test = partial(self.each, self.sample_positions, _without_fences_then)
        looks_like_code = test(is_code) | test(is_shell)
        if share_true(test(has_register)) >= _MIN_SHARE_WITH_REGISTERS:
            looks_like_code |= test(is_assembly)
        if self.type == "text" and self._is_named_as_code():
            looks_like_code |= test(contains, PUNCTUATION_OF_CODE)
        elif self.type == "text" and self.named(names.NAMELESS):
            looks_like_code |= test(is_formal_language) & ~test(is_formula)
        return share_true(looks_like_code & ~test(contains, "```")) >= MIN_SHARE_OF_CODE

    def _is_named_as_code(self) -> bool:
        """Its own name counts beside an alias. A long "snippet" is more likely prose from a search engine."""
        is_short_snippet = is_named(self.name, "(code )?snippet") and self.mean_words <= _MAX_WORDS_OF_SNIPPET
        return self.named(names.CODE) or is_named(self.name, names.CODE) or is_short_snippet

    @cached_property
    def may_hold_code(self) -> bool:
        """True if most cells are code or look somewhat like it. That is enough to take the column for no prose."""
        return self.holds_code or share_true(self.each(self.sample_positions, resembles_program)) >= MIN_SHARE_OF_CODE

    @cached_property
    def holds_queries(self) -> bool:
        """True if most cells are queries in SQL or SPARQL."""
        return share_true(self.each(self.sample_positions, _without_fences_then, is_query)) >= MIN_SHARE_OF_CODE

    @cached_property
    def holds_literals(self) -> bool:
        """True if most cells are quoted strings, lists and the like, as a program would print them."""
        return self.type in ("text", "string") and self.share_matching(LITERAL) >= MIN_SHARE_OF_CODE

    @cached_property
    def holds_formulas(self) -> bool:
        """True if most cells are bare expressions. Dates and ranges, which have only hyphens or slashes, are none."""
        if self.type not in ("text", "string") or not self.share_containing("[+*=]") > 0:
            return False
        return share_true(self.each(self.sample_positions, is_formula)) >= MIN_SHARE_OF_CODE

    @property
    def holds_shares(self) -> bool:
        """True for fractions from 0 to 1, such as the share of raters who gave a label."""
        return self.type == "number" and bool(pd.to_numeric(self.filled, errors="coerce").dropna().between(0, 1).all())

    @cached_property
    def share_of_questions(self) -> float:
        return self.share_matching(_QUESTION)

    @property
    def asks(self) -> bool:
        """True if most cells have a question mark, or begin as a question does."""
        return self.share_of_questions >= _MIN_SHARE_OF_QUESTIONS

    @property
    def poses_problem(self) -> bool:
        """True if its cells are questions, or its name says that they are tasks."""
        return self.named(_NAMED_AS_PROBLEM) or self.asks

    @cached_property
    def holds_addresses(self) -> bool:
        """True if many cells begin with a web address."""
        return self.share_containing(r"^(https?://|www\.)") > _MAX_SHARE_OF_ADDRESSES

    @cached_property
    def is_incidental(self) -> bool:
        """True if it holds hashes or addresses, or one value throughout that is no mark for a withheld label."""
        is_constant = self.distinct == 1 and not is_withheld(self.sample_texts[0])
        return is_constant or self.holds_hashes or self.holds_addresses

    @cached_property
    def holds_hashes(self) -> bool:
        """True for UUIDs and other long hexadecimal ids."""
        if self.type != "string" or self.share_matching(_HASH) < _MIN_SHARE_OF_TYPE:
            return False
        return self.share_containing("[a-fA-F]") >= _MIN_SHARE_OF_TYPE

    @cached_property
    def holds_ids(self) -> bool:
        """True if nearly every row has a code of its own. Codes have digits or one length, and are no file names."""
        rows = len(self.cells)
        if rows < _MIN_ROWS_OF_IDS or self.distinct < _MIN_SHARE_OF_DISTINCT_IDS * rows:
            return False
        if self.share_matching(_ID) < _MIN_SHARE_OF_TYPE:
            return False
        if self.type == "string" and len(set(self.lengths.tolist())) == 1:
            return True
        return self.mean_length >= _MIN_LENGTH_OF_ID and self.share_containing(r"\d") >= _MIN_SHARE_OF_IDS_WITH_DIGIT

    @cached_property
    def mean_length(self) -> float:
        return float(self.lengths[self.sample_positions].mean()) if self.filled_count else 0.0

    @cached_property
    def mean_words(self) -> float:
        """The words in a cell. In scripts that use no spaces, this is estimated from the length."""
        if not self.filled_count:
            return 0.0
        if self.share_containing(_UNSPACED_SCRIPTS) > _MIN_UNSPACED_SHARE:
            return self.mean_length / _CHARACTERS_IN_UNSPACED_WORD
        return float(self.each(self.sample_positions, _gaps_between_words).mean()) + 1

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The most frequent spelling of each value, if the column has a few short values that recur. Otherwise ()."""
        is_too_varied = self.distinct > _MAX_CATEGORY_SPELLINGS or self.mean_length > _MAX_CATEGORY_LENGTH
        if is_too_varied or self.type in ("json", "text"):
            return ()
        counts = Counter(self.each(self.filled_positions, whole_numbers).tolist())
        by_spelling: dict[str, str] = {}
        for value in sorted(counts, key=lambda value: (-counts[value], value)):
            by_spelling.setdefault(label_key(value), value)
        values_recur = len(by_spelling) <= min(_MAX_CATEGORIES, _MAX_SHARE_DISTINCT_IN_CATEGORIES * self.filled_count)
        is_binary = len(by_spelling) <= 2 < self.filled_count
        return tuple(sorted(by_spelling.values())) if values_recur or is_binary else ()

    @cached_property
    def type(self) -> ColumnType:
        if not self.filled_count:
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
        min_share = _MIN_SHARE_OF_TYPE if self.filled_count >= _FEW_CELLS else _MIN_SHARE_OF_TYPE_IN_FEW_CELLS
        numbers = self.share_matching(NUMBER)
        if numbers >= min_share and self.share_matching(r"0\d+") == 0:
            return "integer" if self.share_matching(INTEGER) >= _MIN_SHARE_OF_INTEGERS * numbers else "number"
        return "boolean" if self.share_matching(BOOLEAN) >= min_share else None

    def _holds_lists(self) -> bool:
        cells = self.sample_texts[:: max(1, len(self.sample_texts) // _CELLS_PARSED_AS_LISTS)]
        return sum(parse_list(cell) is not None for cell in cells) >= _MIN_SHARE_OF_LISTS * len(cells)

    def _holds_prose(self) -> bool:
        if self.holds_addresses:
            return False
        max_distinct = min(_MAX_RECURRING_VALUES, self.filled_count / _MIN_CELLS_OF_RECURRING_VALUE)
        if self.mean_length < _MAX_CATEGORY_LENGTH and self.distinct <= max_distinct:
            return False
        if self.mean_length < _MAX_CATEGORY_LENGTH and self._is_named_as_retrieval_id():
            return False
        if self.named(names.ITEM) or self.mean_words >= _MIN_WORDS_OF_PROSE:
            return True
        return (
            self.mean_words >= _MIN_WORDS_OF_HEADLINE
            and self.mean_length >= _MIN_LENGTH_OF_HEADLINE
            and self.share_containing(r"\pL{3}") > _MIN_SHARE_WITH_LETTERS
        )

    def _is_named_as_retrieval_id(self) -> bool:
        """False for "query_id" beside "query_en", where "id" is the code for Indonesian."""
        if not (self.name == "_id" or self.named(names.DOCUMENT_ID, "query ?id")):
            return False
        language, rest = named_language(self.name)
        others = map(named_language, self.columns_of_table)
        return not (
            language and any(other not in ("", language) and other_rest == rest for other, other_rest in others)
        )


Profiles = dict[str, Profile]
"""Profiles by column name, in the order of the table."""


def with_aliases(profiles: Profiles, aliases: Mapping[str, str]) -> Profiles:
    """Give each column that `aliases` names its alias."""
    return {name: replace(one, alias=aliases[name]) if name in aliases else one for name, one in profiles.items()}


def profiles_of(frames: Sequence[pd.DataFrame | Mapping[str, pd.Series]]) -> list[Profiles]:
    """Profile every column of these tables. The columns of small ones form batches, whatever their names."""
    tables = [_profiles_of_table(dict(frame.items())) for frame in frames]
    place_in_batches([profile for table in tables for profile in table.values()])
    return tables


def _profiles_of_table(columns: Mapping[str, pd.Series]) -> Profiles:
    all_names = tuple(columns)
    return {name: Profile(name, cells, columns_of_table=all_names) for name, cells in columns.items()}


def _without_fences_then(cells: pd.Series, test: Callable[..., pd.Series], *arguments: Hashable) -> pd.Series:
    return test(without_fences(cells), *arguments)


def _gaps_between_words(cells: pd.Series) -> np.ndarray:
    return pc.list_value_length(pc.utf8_split_whitespace(contiguous_array(cells))).to_numpy() - 1
