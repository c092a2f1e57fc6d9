"""Find the text in a table that can serve as evidence, for a corpus."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from curation.factcheck.claim_table import COLUMNS
from curation.factcheck.documents import TextBlock
from curation.tables import Table, first_named

# The usual names of a column, or of a field in an object, likeliest first.
_TEXT_NAMES = ("evidences", "evidence", "passages", "passage", "text", "contents", "content", "body", "abstract")
_TITLE_NAMES = ("title", "article", "heading")
# Chosen by judgement.
_MIN_MEAN_WORDS_IN_PROSE = 4
# How a JSON list of texts or of objects begins.
_JSON_LIST_START = re.compile(r'\[\s*(\{\s*)?"')


def table_blocks(table: Table) -> Iterator[TextBlock]:
    """Yield the cells of the table's text column, or if it has none, of all its columns of prose.

    A column of claims is left out, since a claim would be evidence for itself.
    """
    columns = list(table.frame.columns)
    title_column, text_column = first_named(columns, *_TITLE_NAMES), first_named(columns, *_TEXT_NAMES)
    # Beside a column of labels, even a column called "text" holds claims.
    has_labels = bool(first_named(columns, *COLUMNS["label"]))
    claim_column = first_named(columns, *(COLUMNS["claim"] if has_labels else ["claim"]))
    titles = table.values(title_column) if title_column else [""] * len(table.frame)

    if text_column and text_column != claim_column:
        for row, title, cell in zip(table.frame.index, titles, table.values(text_column), strict=True):
            yield from _cell_blocks(f"{table.file}, row {row}", str(title or ""), cell)
        return
    for column in columns:
        if column in (claim_column, title_column):
            continue
        cells = table.values(column)
        if _is_prose(cells):
            for row, title, cell in zip(table.frame.index, titles, cells, strict=True):
                yield from _cell_blocks(f"{table.file}, row {row}, {column}", str(title or column), cell)


def _cell_blocks(address: str, title: str, cell: Any) -> Iterator[TextBlock]:
    """A cell is a text, an object or a list of these. Of an object only text and title are read, never its label."""
    if isinstance(cell, str) and _JSON_LIST_START.match(cell):
        with suppress(ValueError):
            cell = json.loads(cell)
    if isinstance(cell, str):
        yield TextBlock(address, title, cell)
    elif isinstance(cell, list):
        for number, entry in enumerate(cell, 1):
            yield from _cell_blocks(f"{address}, item {number}", title, entry)
    elif isinstance(cell, dict):
        text_field, title_field = first_named(cell, *_TEXT_NAMES), first_named(cell, *_TITLE_NAMES)
        if text_field:
            yield from _cell_blocks(address, str(cell.get(title_field) or title), cell[text_field])


def _is_prose(cells: Sequence[Any]) -> bool:
    word_counts = [len(str(cell).split()) for cell in cells if cell]
    return bool(word_counts) and sum(word_counts) / len(word_counts) >= _MIN_MEAN_WORDS_IN_PROSE
