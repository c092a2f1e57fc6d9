"""Token tagging: each token of a sentence has a tag.

A row holds a sentence, as a list of tokens and a list of tags. In a CoNLL file it holds one token, and blank lines
end the sentences.
"""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.shapes.columns import Layout
from curation.shapes.shape import Agreement, Recognition, Shape, TableEvidence
from curation.shapes.tag_places import find_tag_lists, find_token_rows
from curation.tables import texts

_NO_TOKEN = re.compile(r"-DOCSTART-.*|# .*|#\w+ ?[=:].*")
_ENDS_IN_ENTITY_TAG = re.compile(r"(^|^\S+ )[BIESLU]-\S+$")

# A shorter sentence, such as a date line or a heading, recurs by its nature. Chosen by judgement.
_MIN_TOKENS_OF_ITEM = 4


class Sentence(NamedTuple):
    rows: list[int]
    """Its row, or in a CoNLL file the row of each token."""
    tokens: list[str]
    tags: list[str]


class Tagging(Shape):
    name = "tagging"
    title = "token tagging"
    rank = 15

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        return find_token_rows(evidence) or find_tag_lists(evidence)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.holding("tokens"))

    @cached_property
    def has_one_row_an_item(self) -> bool:
        """Tokens in a list or between separators are a sentence, unless the same cell holds the tag."""
        tokens = self.layout.columns[self.layout.holding("tokens")[0]]
        return tokens.type == "json" or bool(tokens.separator and self.layout.holding("tags"))

    @cached_property
    def answer_columns(self) -> list[str]:
        """In a CoNLL file that is separated by spaces, the one column holds a token and then its tags."""
        is_one_column = not self.has_one_row_an_item and len(self.frame.columns) == 1
        return self.holding("tokens") if is_one_column else self.holding("tags")

    def sentences(self, tag_column: str = "") -> list[Sentence]:
        """The sentences, with the tags of one of `answer_columns`, or without tags."""
        if not self.holding("tokens"):
            return []
        token_column = self.holding("tokens")[0]
        if not self.has_one_row_an_item:
            return self._sentences_of_token_rows(token_column, tag_column or token_column)
        tags = self.entries(tag_column) if tag_column else [[] for _ in self.frame.index]
        rows = zip(self.frame.index.tolist(), self.entries(token_column), tags, strict=True)
        return [Sentence([row], tokens, row_tags) for row, tokens, row_tags in rows]

    def _sentences_of_token_rows(self, token_column: str, tag_column: str) -> list[Sentence]:
        sentences, starts = [Sentence([], [], [])], set(self.block_starts)
        cells = (texts(self.frame[name].fillna("").str.strip()) for name in (token_column, tag_column))
        for row, token, tag in zip(self.frame.index.tolist(), *cells, strict=True):
            if row in starts:
                sentences.append(Sentence([], [], []))
            if token and not _is_markup(token, tag):
                sentences[-1].rows.append(row)
                sentences[-1].tokens.append(token.split()[0] if tag_column == token_column else token)
                sentences[-1].tags.append(tag.split()[-1] if tag_column == token_column else tag)
        return [sentence for sentence in sentences if sentence.rows]

    def has_item(self) -> np.ndarray:
        """A text that may not be passed on is published as underscores, which show nothing."""
        long_enough = (one for one in self.sentences() if len(one.tokens) >= _MIN_TOKENS_OF_ITEM)
        return self.frame.index.isin([one.rows[0] for one in long_enough if "".join(one.tokens).strip("_")])

    def item_text(self, column: str) -> pd.Series:
        if column not in self.holding("tokens"):
            return super().item_text(column)
        return self._by_first_row({one.rows[0]: " ".join(one.tokens) for one in self.sentences()})

    def comparable_item(self, column: str) -> pd.Series:
        """Tags depend on case and on how the text is cut into tokens, so both count."""
        return self.item_text(column) if column in self.holding("tokens") else super().comparable_item(column)

    def comparable_answer(self, column: str) -> pd.Series:
        return self._by_first_row({one.rows[0]: " ".join(one.tags) for one in self.sentences(column)})

    def shown_answer(self, column: str) -> pd.Series:
        """Each token with its tag: "Paris/B-LOC is/O"."""
        sentences = self.sentences(column)
        return self._by_first_row(
            {one.rows[0]: " ".join(map("{}/{}".format, one.tokens, one.tags)) for one in sentences}
        )

    def compare(self, answer: str, other: str) -> Agreement:
        """A sentence of a running text can be tagged by what stands around it."""
        return Agreement.CONTRADICTION if self.has_one_row_an_item else Agreement.DOUBTFUL

    def _by_first_row(self, values: dict[int, str]) -> pd.Series:
        return self.series([values.get(row) for row in self.frame.index.tolist()])


def _is_markup(token: str, tag: str) -> bool:
    """True for a comment or the start of a document. A hashtag such as "#BREAKING:" that begins an entity is none."""
    return bool(_NO_TOKEN.fullmatch(token)) and not _ENDS_IN_ENTITY_TAG.search(tag)
