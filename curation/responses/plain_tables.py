"""Read a plain table of responses: long, with a row for each answer, or wide, with a column for each model."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from curation.errors import CurateError
from curation.responses.model_answers import AskedItem, NoResponses, ResponseFile
from curation.responses.run_tables import as_it_was_written, is_run_table
from curation.responses.table import read_answer_table
from curation.shapes import names
from curation.shapes.profile import is_named
from curation.spec.row_ids import ROW_ID_NAME
from curation.tables import header_key, texts
from curation.tables.table import stem
from curation.text.cells import is_blank, whole_numbers
from curation.text.choices import listed_choices

# In order of preference. Beside the first, a column "answer" may be the dataset's own.
_RESPONSE_COLUMNS = ("prediction", "answer", "response", "output")
_GOLD = r"((correct|gold|true|right|expected|reference) )?(answer|label|target)|gold|ground ?truth"
_MEASURE = r"(.* )?(correct|score|acc|accuracy|confidence|prob|probability|logprobs?|tokens|seconds|time|latency|cost)"


@dataclass(frozen=True)
class DatasetColumns:
    """The names that the audited data uses. In a wide table, a column of such a name is no model."""

    keys: Collection[str]
    items: Collection[str]
    every: Collection[str]


def read_plain_table(path: Path, known: DatasetColumns) -> ResponseFile:
    frame = read_answer_table(path).frame
    if is_run_table(frame):
        frame = as_it_was_written(path, frame)
    by_name = {header_key(name): name for name in frame}

    def first_of(*wanted: str) -> str:
        return next((by_name[name] for name in map(header_key, wanted) if name in by_name), "")

    key, file, row, model = (
        first_of("key", *known.keys, ROW_ID_NAME, "id"),
        first_of("file"),
        first_of("row"),
        first_of("model"),
    )
    candidates = list(filter(None, map(first_of, _RESPONSE_COLUMNS)))
    # Where a model judges an answer, the dataset's items have a column "answer" too.
    text_columns = [name for name in frame if name in known.items and not (model and [name] == candidates)]
    if not (key or row or text_columns):
        raise NoResponses(
            f"has no column {' or '.join(dict.fromkeys(['key', *known.keys]))}, and no columns file and row, "
            "to say which item a response is to"
        )
    choices = next((name for name in frame if is_named(name, names.CHOICES)), "")
    about_item = [name for name in (key, file, row, choices, *text_columns) if name]
    item_numbers = frame.groupby(list(dict.fromkeys(about_item)), dropna=False, sort=False).ngroup().to_numpy()
    models = [] if model else _model_columns(frame, [*about_item, *known.every])
    if text_columns:  # the table is a copy of the dataset, so it may have the dataset's answer too
        candidates.sort(key=lambda name: name in known.every)
    answer = "" if models else _answer_column(frame, candidates, item_numbers)
    if not (answer or models):
        raise NoResponses("has no column answer, and no column for each model")
    gold = next((name for name in frame if name != answer and is_named(name, _GOLD)), "")

    firsts = frame.iloc[np.unique(item_numbers, return_index=True)[1]].fillna("")
    items = _asked_items(firsts, (key, file, row), text_columns, choices, gold)
    answers = {name: frame[name] for name in models} or {stem(path.name): frame[answer]}
    pieces = [pd.DataFrame({"model": name, "answer": cells, "item": item_numbers}) for name, cells in answers.items()]
    if model:
        pieces[0]["model"] = _model_names(path, frame[model])
    responses = pd.concat(pieces, ignore_index=True).fillna({"answer": ""})
    return ResponseFile(path, items, responses, is_named_after_file=not (model or models))


def with_models_told_apart(files: Sequence[ResponseFile]) -> dict[ResponseFile, ResponseFile]:
    """Map each file to itself, or to a copy whose model goes by its folder.

    That is so where files of one name answer the same items, as MODEL/predictions.csv do and TASK/MODEL.csv do not.
    """
    unnamed = [file for file in files if file.is_named_after_file]
    askings = Counter((file.path.name, item) for file in unnamed for item in file.items)
    renamed = {
        file: replace(file, responses=file.responses.assign(model=file.path.resolve().parent.name))
        for file in unnamed
        if 2 * sum(askings[file.path.name, item] > 1 for item in file.items) > len(file.items)
    }
    return {file: renamed.get(file, file) for file in files}


def _model_columns(frame: pd.DataFrame, others: Collection[str]) -> list[str]:
    """Empty for a table of one model's answers, whose column has a name such as "prediction"."""
    taken = set(map(header_key, others))
    columns = [
        name for name in frame if header_key(name) not in taken and not is_named(name, names.NAMELESS, _GOLD, _MEASURE)
    ]
    return [] if any(header_key(name) in _RESPONSE_COLUMNS for name in columns) else columns


def _answer_column(frame: pd.DataFrame, candidates: list[str], item_numbers: np.ndarray) -> str:
    """Of several, the first in which the responses to one item differ. One in which they never do is the dataset's."""
    if len(candidates) > 1:
        candidates = [
            name for name in candidates if frame[name].groupby(item_numbers).nunique().max() > 1
        ] or candidates
    return next(iter(candidates), "")


def _model_names(path: Path, cells: pd.Series) -> pd.Series:
    if (is_missing := is_blank(cells)).any():
        raise CurateError(f"{path}: Row {cells.index[is_missing][0]} does not name its model.")
    return cells.str.strip()


def _asked_items(
    frame: pd.DataFrame, places: tuple[str, str, str], text_columns: list[str], choices: str, gold: str
) -> list[AskedItem]:
    """`places` are the columns of the key, the file and the row. A column that the table lacks is ""."""

    def cells(name: str) -> list[str]:
        return texts(whole_numbers(frame[name])) if name else [""] * len(frame)

    item_texts = zip(*map(cells, text_columns), strict=True) if text_columns else [()] * len(frame)
    offered = [tuple(text for _, text in listed_choices(cell) or []) if cell else () for cell in cells(choices)]
    return list(map(AskedItem, *map(cells, places), item_texts, offered, cells(gold)))
