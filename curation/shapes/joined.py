"""A table that belongs to others by their ids or its lines: a separate file of answers, or relevance judgements.

It is recognised by comparing its ids with the keys of the other files, in `spec/infer/links.py`, or in `by_line.py`.
"""

from typing import NamedTuple

import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Layout
from curation.shapes.open_answers import OpenAnswers
from curation.shapes.shape import Agreement, Shape, TableEvidence
from curation.text.normalise import squeezed

BEFORE_TAGS = "\x02"
"""In a comparable answer, stands between a text's label and its tags, if those are in a further file."""


class JudgementColumns(NamedTuple):
    query: str
    document: str
    score: str


class Joined(OpenAnswers):
    """Where it names two tables, the pair of ids is the item, and the judgement is its label."""

    name = "joined"
    title = "answers or judgements for the rows of other files"
    rank = 5

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> None:
        return None

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        links = [name for name, column in layout.columns.items() if column.refers_to]
        items, judgement = layout.with_role("item"), judgement_columns(layout)
        if judgement and {judgement.query, judgement.document} <= set(items):
            return True
        return bool(links or layout.answers_to) and all(name in links for name in items)

    def comparable_answer(self, column: str) -> pd.Series:
        if self.holding("tags"):
            return squeezed(self.frame[column])
        if self._are_labels_names:
            return Shape.comparable_answer(self, column)
        return super().comparable_answer(column)

    @property
    def _are_labels_names(self) -> bool:
        """True for labels that are names, however many there are."""
        labels = [self.layout.columns[name] for name in self.with_role("label")]
        return bool(labels) and all(label.type == "string" and not label.separator for label in labels)

    def compare(self, answer: str, other: str) -> Agreement:
        """Two replies or programs may both be right, and equal sentences may be cut into other words to be tagged."""
        if self.layout.answers_to:
            answer, other = (one.partition(BEFORE_TAGS)[0] for one in (answer, other))
            if answer == other:
                return Agreement.DOUBTFUL  # only their tags differ
        is_prose = any(self.layout.columns[name].type == "text" for name in self.answer_columns)
        if self.layout.answers_to and (is_prose or self.holding("code")):
            return Agreement.UNKNOWN
        if self.holding("tags"):
            return Agreement.DOUBTFUL
        return Agreement.CONTRADICTION if self._are_labels_names else super().compare(answer, other)


def judgement_columns(layout: Layout) -> JudgementColumns | None:
    """The columns of relevance judgements by their names, or None if a table lacks one of the three."""
    kinds = (names.QUERY_ID, names.DOCUMENT_ID, names.SCORE)
    columns = [next((name for name in layout.columns if is_named(name, kind)), "") for kind in kinds]
    return JudgementColumns(*columns) if all(columns) else None
