"""Fetch the texts of rows that were found to match, and propose how to drop them."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part
from curation.findings import DROP_ROW, Cells, Proposal
from curation.shapes.text_pairs import BETWEEN_TEXTS
from curation.spec.infer.by_line import may_correspond_by_line
from curation.tables import texts
from curation.text.language import word_count
from curation.wording import excerpt

# Characters that are fetched for display, and that a finding quotes.
_FETCHED_TEXT_LENGTH = 2000
_FETCHED_LABEL_LENGTH = 2000
_QUOTED_LENGTH = 90

_MAX_LENGTH_OF_SENTENCE = 150  # in characters; chosen by judgement
MAX_WORDS_OF_FRAGMENT = 4  # such as "Read more:"; chosen by judgement
_EXCLAMATION_MARKS = set("!！")
_QUESTION_MARKS, _FULL_STOPS = set("?？؟"), set(".!。！।")
_CLOSING_QUOTES = " \n\"'”’»」"


class MatchingRows(NamedTuple):
    """Rows that have something in common, in file order. Each field has one entry a row."""

    cells: Cells
    texts: list[str]
    labels: list[str]
    splits: list[str]
    label_hashes: list[int]
    """This and the next three are empty unless the rows came from `repeated_items`."""
    answers: list[str]
    inputs: list[Mapping[str, int]]
    lacks_text: list[bool]

    def only(self, is_kept: np.ndarray) -> "MatchingRows":
        """Those of the rows for which `is_kept` is true."""
        lists: list[list[Any]] = [list(compress(values, is_kept)) for values in self[1:]]
        return MatchingRows(self.cells[is_kept], *lists)

    def differing_inputs(self, one: int, other: int) -> list[str]:
        """The columns that might be input, and in which the rows at two positions differ."""
        first, second = self.inputs[one], self.inputs[other]
        return sorted(name for name in first.keys() & second.keys() if first[name] != second[name])

    def are_question_and_statement(self, one: int, other: int) -> bool:
        """True if one short text ends in a question mark and the other in a full stop: "He left?" and "He left."."""
        pair = [self.texts[position] or "" for position in (one, other)]
        last_marks = [text.rstrip(_CLOSING_QUOTES)[-1:] for text in pair if len(text) <= _MAX_LENGTH_OF_SENTENCE]
        return not (_QUESTION_MARKS.isdisjoint(last_marks) or _FULL_STOPS.isdisjoint(last_marks))

    def are_few_words_in_other_tones(self, one: int, other: int) -> bool:
        """True if two texts are so short that a "?" or "!" in only one may change its meaning: "Fine!" and "Fine"."""
        first, second = ((self.texts[position] or "").split(BETWEEN_TEXTS) for position in (one, other))
        return any(
            word_count(text) <= MAX_WORDS_OF_FRAGMENT and _tone(text) != _tone(other_text)
            for text, other_text in zip(first, second, strict=False)
        )


def _tone(text: str) -> tuple[bool, bool]:
    """Whether a text has a question mark, and whether it has an exclamation mark."""
    return not _QUESTION_MARKS.isdisjoint(text), not _EXCLAMATION_MARKS.isdisjoint(text)


def matching_rows(
    dataset: Dataset, rows: pd.DataFrame, by: list[str], column: str | None = None
) -> Iterator[MatchingRows]:
    """Yield each set of `rows` that agree in the columns `by`. `rows` also has `sheet` and `row`.

    Cells and texts are those of the dataset's `column`. Without one, they are whole rows and their items.
    """
    if rows.empty:
        return
    set_numbers = rows.groupby(by, sort=False).ngroup()
    rows = with_texts(dataset, rows, column).assign(set_number=set_numbers).sort_values("set_number", kind="stable")
    if "answer" in rows:
        rows["label_text"] = rows["label_text"].fillna(rows.get("separate_answer", rows["answer"])).fillna("")
    cells = dataset.cells(rows["sheet"], rows["row"], column)
    fields = [texts(rows[name]) for name in ("text", "label_text", "split_name")]
    fields += [rows[name].tolist() if name in rows else [] for name in ("label", "answer", "inputs", "lacks_text")]
    for span in _equal_runs(rows, "set_number"):
        yield MatchingRows(cells[span], *(values[span] for values in fields))


def _equal_runs(frame: pd.DataFrame, column: str) -> Iterator[slice]:
    """One slice of positions for each run of equal values in a column: a, a, b gives 0:2 and 2:3."""
    values = frame[column].to_numpy()
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return (slice(start, stop) for start, stop in pairwise(edges) if stop > start)


def with_texts(dataset: Dataset, rows: pd.DataFrame, column: str | None = None) -> pd.DataFrame:
    """Add `text`, `label_text` and `split_name` to a frame with `sheet` and `row`.

    The text is that of `column`, or else the item's main text.
    """
    pieces = []
    for sheet, sheet_rows in rows.groupby("sheet"):
        fetched = dataset.sheets[sheet].gather(partial(_texts_to_show, column), sheet_rows["row"])
        pieces.append(fetched.loc[sheet_rows["row"]].set_axis(sheet_rows.index))
    return rows.join(pd.concat(pieces))


def _texts_to_show(column: str | None, part: Part, rows: np.ndarray) -> pd.DataFrame:
    shape = part.shape_of_rows(rows)
    if column is None and shape.item_columns:
        text = shape.shown_item().reindex(rows)
    else:
        text = part.table.frame[column or part.frame.columns[0]].loc[rows]
    return pd.DataFrame(
        {
            "text": text.str[:_FETCHED_TEXT_LENGTH],
            "label_text": shape.shown_answers().reindex(rows).str[:_FETCHED_LABEL_LENGTH],
            "split_name": part.splits.reindex(rows),
        }
    )


def quoted_item(text: str | None) -> str:
    """The beginning of an item, in quotation marks."""
    return f"“{excerpt(text or '', _QUOTED_LENGTH)}”"


def drop_fix(dataset: Dataset, cells: Cells) -> Proposal | None:
    """The fix that drops these rows.

    There is none for an item that spans several rows, as a CoNLL sentence does, that other tables refer to,
    or whose answer cannot be found because one of two files has lost a line.
    """
    return None if dataset.shared(_files_without_drops, dataset).intersection(cells.files) else DROP_ROW


def _files_without_drops(dataset: Dataset) -> set[str]:
    files = {sheet.file for sheet in dataset.sheets if not sheet.head.shape.has_one_row_an_item}
    for sheet in dataset.sheets:
        # An answer that stands under its question's key is dropped with the question.
        links = (column.refers_to for name, column in sheet.spec.columns.items() if name != sheet.spec.key)
        files |= {target.file for target in map(dataset.table_named, links) if target}
        questions = dataset.table_named(sheet.spec.answers_to)
        if questions and questions.rows != sheet.rows and may_correspond_by_line(questions.rows, sheet.rows):
            files |= {questions.file, sheet.file}
    return files
