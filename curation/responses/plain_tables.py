"""Read a plain table of responses: long, with a row for each answer, or wide, with a column for each model."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.errors import CurateError
from curation.responses.model_answers import AskedItem, NoResponses, ResponseFile
from curation.responses.run_tables import as_it_was_written, is_run_table
from curation.responses.table import read_answer_table
from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.spec.row_ids import ROW_ID_NAME, is_row_id_name
from curation.tables import first_named, header_key, texts
from curation.tables.table import stem
from curation.text.cells import is_blank, whole_numbers
from curation.text.choices import listed_choices

# In order of preference. A column "answer" may be the dataset's own.
_RESPONSE_COLUMNS = (
    *("prediction", "pred", "modelanswer", "answer"),
    *("response", "output", "modelresponse", "modeloutput", "completion", "generation"),
)
_GOLD = r"((correct|gold|true|right|expected|reference) )?(answer|label|target)|gold|gt|ground ?truth"
_PREDICTIONS = r"(.* )?(pred|predicted|prediction|answer|response|output|label|class|guess)s?( .*)?"
_MEASURE = r"(.* )?(correct|score|acc|accuracy|confidence|prob|probability|logprobs?|tokens|seconds|time|latency|cost)"


@dataclass(frozen=True)
class DatasetColumns:
    """The names that the audited data uses. In a wide table, a column of such a name is no model."""

    keys: Collection[str]
    items: Collection[str]
    every: Collection[str]


class _ItemColumns(NamedTuple):
    """The columns that say which item a response is to. One that the table lacks is ""."""

    key: str
    file: str
    row: str
    content_hash: str
    choices: str
    texts: list[str]

    @property
    def present(self) -> list[str]:
        names = (self.key, self.file, self.row, self.content_hash, self.choices, *self.texts)
        return list(dict.fromkeys(filter(None, names)))


def read_plain_table(path: Path, known: DatasetColumns) -> ResponseFile:
    frame = read_answer_table(path).frame
    if frame.empty:
        raise NoResponses("has no rows")
    if is_run_table(frame):
        frame = as_it_was_written(path, frame)[::-1]  # the first response counts, and that should be the newest
    model = first_named(frame.columns, "model", "model_name", "model_id")
    candidates = [name for wanted in _RESPONSE_COLUMNS if (name := first_named(frame.columns, wanted))]
    # Where a model judges an answer, the dataset's items have a column "answer" too.
    only_responses = candidates if model and len(candidates) == 1 else []
    columns = _item_columns(path, frame, known, left_out=only_responses)
    named_items = frame.groupby(columns.present, dropna=False, sort=False).ngroup()
    has_only_texts = not (columns.key or columns.row)
    item_numbers = np.asarray(_with_copies_apart(named_items, frame.get(model)) if has_only_texts else named_items)

    def read_as(answers: dict[str, str], is_named_after_file: bool = False) -> ResponseFile:
        """`answers` has the column of each model."""
        gold = next((name for name in frame if name not in answers.values() and is_named(name, _GOLD)), "")
        items = _asked_items(frame.iloc[np.unique(item_numbers, return_index=True)[1]].fillna(""), columns, gold)
        pieces = [
            pd.DataFrame({"model": name, "answer": frame[own], "item": item_numbers}) for name, own in answers.items()
        ]
        if model:
            pieces[0]["model"] = _model_names(path, frame[model])
        responses = pd.concat(pieces, ignore_index=True).fillna({"answer": ""})
        return ResponseFile(path, items, responses, is_named_after_file=is_named_after_file)

    if models := [] if model else _model_columns(frame, [*columns.present, *known.every]):
        is_generic = len(models) == 1 and is_named(models[0], _PREDICTIONS)
        return replace(read_as({name: name for name in models}), is_named_after_predictions=is_generic)
    if columns.texts:  # the table is a copy of the dataset, so it may have the dataset's answer too
        candidates.sort(key=lambda name: header_key(name) in map(header_key, known.every))
    candidates = _with_varying_first(frame, candidates, named_items)
    if not candidates:
        raise NoResponses("has no column answer, and no column for each model")
    first, *others = candidates if is_named(candidates[0], _GOLD) else candidates[:1]
    if not others:
        return read_as({stem(path.name): first}, not model)

    def read_instead(name: str, other: str) -> ResponseFile:
        sentence = f"The responses are read from the column {name}, and not from {other}."
        return replace(read_as({stem(path.name): name}, not model), left_out=(sentence,))

    return replace(read_instead(first, others[0]), if_answers_are_gold=read_instead(others[0], first))


def _with_copies_apart(items: pd.Series, models: pd.Series | None) -> pd.Series:
    """Number the items anew, so that a model's second response to a text can go to the text's second copy."""
    occurrences = items.groupby(items if models is None else [items, models], dropna=False).cumcount()
    return items.groupby([items, occurrences], sort=False).ngroup()


def _item_columns(path: Path, frame: pd.DataFrame, known: DatasetColumns, left_out: Collection[str]) -> _ItemColumns:
    item_names = set(map(header_key, known.items))
    columns = _ItemColumns(
        key=first_named(
            frame.columns, "key", *known.keys, *sorted(filter(is_row_id_name, frame), reverse=True), ROW_ID_NAME, "id"
        ),
        file=first_named(frame.columns, "file"),
        row=first_named(frame.columns, "row"),
        content_hash="item_hash" if is_run_table(frame) else "",
        choices=next((name for name in frame if is_named(name, names.CHOICES)), ""),
        texts=[name for name in frame if header_key(name) in item_names and name not in left_out],
    )
    if not (columns.key or columns.texts):
        if not columns.row:
            keys = " or ".join(dict.fromkeys(["key", *known.keys]))
            remedy = "If it is in the order of the dataset, add a column row that counts from 1"
            raise NoResponses(
                f"has no column {keys}, and no columns file and row, to say which item a response is to. {remedy}"
            )
        if whole_numbers(frame[columns.row]).eq("0").any():
            raise CurateError(f"{path}: {columns.row} has the value 0, but rows count from 1. Add 1 to each number.")
    return columns


def _model_columns(frame: pd.DataFrame, others: Collection[str]) -> list[str]:
    """Empty for a table of one model's answers, whose column has a name such as "prediction"."""
    taken = set(map(header_key, others))
    columns = [
        name for name in frame if header_key(name) not in taken and not is_named(name, names.NAMELESS, _GOLD, _MEASURE)
    ]
    return [] if any(header_key(name) in _RESPONSE_COLUMNS for name in columns) else columns


def _with_varying_first(frame: pd.DataFrame, candidates: list[str], items: pd.Series) -> list[str]:
    """A column in which the responses to one item never differ may be the dataset's own, and so comes last."""
    if len(candidates) < 2:
        return candidates
    return sorted(candidates, key=lambda name: not frame[name].groupby(items).nunique().max() > 1)


def _model_names(path: Path, cells: pd.Series) -> pd.Series:
    if (is_missing := is_blank(cells)).any():
        raise CurateError(f"{path}: Row {cells.index[is_missing][0]} does not name its model.")
    return cells.str.strip()


def _asked_items(frame: pd.DataFrame, columns: _ItemColumns, gold: str) -> list[AskedItem]:
    def cells(name: str) -> list[str]:
        return texts(whole_numbers(frame[name])) if name else [""] * len(frame)

    item_texts = zip(*map(cells, columns.texts), strict=True) if columns.texts else [()] * len(frame)
    offered = [tuple(text for _, text in listed_choices(cell) or []) if cell else () for cell in cells(columns.choices)]
    places = map(cells, (columns.key, columns.file, columns.row))
    return list(
        map(AskedItem, *places, item_texts, offered, cells(gold), cells(columns.content_hash), repeat(columns.key))
    )
