"""What kind of values a column holds."""

import re
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from curation.spec.model import ColumnType
from curation.text import cells as look
from curation.text.choices import parse_list

ITEM_NAMES = (
    r"question|stem|query|prompt|input|instruction|problem|claim|statement|sentence ?[12ab]?|text ?[12ab]?|premise"
    r"|hypothesis|context|ctx|passage|paragraph|article|document|story|goal|evidence|review|tweet|question ?[12]"
)


@dataclass
class Profile:
    name: str
    cells: pd.Series

    def named(self, pattern: str) -> bool:
        """Whether the column's whole name, as lower-case words, fits the pattern."""
        words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name)).strip().lower()
        return bool(re.fullmatch(pattern, words))

    @cached_property
    def filled(self) -> pd.Series:
        return self.cells[~(look.is_blank(self.cells) | look.is_placeholder(self.cells))].str.strip()

    @cached_property
    def some(self) -> pd.Series:
        return self.filled.iloc[:: max(1, len(self.filled) // 500)]

    @cached_property
    def distinct(self) -> int:
        return int(self.filled.nunique())

    @cached_property
    def length(self) -> float:
        return float(self.some.str.len().mean()) if len(self.some) else 0.0

    @cached_property
    def words(self) -> float:
        """Words in a cell, estimated from the length in scripts that use no blanks."""
        if not len(self.some):
            return 0.0
        if look.contains(self.some, r"[\p{Han}\p{Hiragana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}]").mean() > 0.5:
            return self.length / 3
        return float(self.some.str.count(r"\s+").mean()) + 1

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The most frequent spelling of each value, if the column has few values that recur."""
        if self.distinct > 200 or self.length > 40 or self.type in ("json", "text"):
            return ()
        counts = look.whole_numbers(self.filled).value_counts()
        usual: dict[str, str] = {}
        for value in sorted(counts.index, key=lambda value: (-counts[value], value)):
            usual.setdefault(look.spelling(value), value)
        recur = len(usual) <= min(50, len(self.filled) / 2) or len(usual) <= 2 < len(self.filled)
        return tuple(sorted(usual.values())) if recur else ()

    def share(self, pattern: str) -> float:
        return float(look.matches(self.filled, pattern).mean())

    @cached_property
    def type(self) -> ColumnType:
        if not len(self.filled):
            return "string"
        if self.length < 25:
            # A few cells of another type are drift, which a rule reports; they don't change the type.
            most = 0.9 if len(self.filled) >= 10 else 0.8
            if self.share(r"0\d+") == 0 and self.share(look.NUMBER) >= most:
                return "integer" if self.share(look.INTEGER) >= 0.98 * self.share(look.NUMBER) else "number"
            if self.share(look.BOOLEAN) >= most:
                return "boolean"
        few = self.some.iloc[:: max(1, len(self.some) // 30)]
        if sum(parse_list(cell) is not None for cell in few) >= 0.8 * len(few):
            return "json"
        if look.contains(self.some, r"^(https?://|www\.)").mean() > 0.3:
            return "string"
        if self.length < 40 and self.distinct <= min(60, len(self.filled) / 3):
            return "string"
        if self.named(ITEM_NAMES) or self.words >= 3.5:
            return "text"
        lettered = look.contains(self.some, r"\pL{3}").mean() > 0.8
        return "text" if lettered and self.words >= 1.8 and self.length >= 12 else "string"
