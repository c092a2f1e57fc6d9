"""A table that belongs to others by their ids or its lines: a separate file of answers, or relevance judgements.

It is recognised by comparing its ids with the keys of the other files, in `spec/infer/links.py`.
"""

from curation.shapes import names
from curation.shapes.columns import Layout
from curation.shapes.open_answers import OpenAnswers
from curation.shapes.profile import is_named
from curation.shapes.shape import TableEvidence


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
        # Judgements may come with their queries, but without their corpus.
        others = [name for name in layout.with_role("item") if name not in links]
        are_ids = all(is_named(name, names.QUERY_ID, names.DOCUMENT_ID) for name in others)
        return bool(links or layout.answers_to or len(others) == 2) and are_ids
