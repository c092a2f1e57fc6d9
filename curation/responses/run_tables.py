"""The table of responses that asking a model writes. `plain_tables` reads it like any other long table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from curation.errors import CurateError
from curation.responses.table import read_answer_table, write_answer_table
from curation.text.spreadsheet_cells import unescape_formula

FORMAT_VERSION = 1
_VERSION_COLUMN = "format_version"


class RunResponse(NamedTuple):
    key: str
    file: str
    row: int
    item_hash: str
    """It finds the item whatever its number, and shows responses to another dataset."""
    model: str
    answer: str
    """In the form of the dataset's own answers, or "" if the reply has none."""
    full_reply: str


def is_run_table(frame: pd.DataFrame) -> bool:
    return {*RunResponse._fields, _VERSION_COLUMN} <= set(frame)


def as_it_was_written(path: Path, frame: pd.DataFrame) -> pd.DataFrame:
    """The cells of such a table, without the apostrophes that keep a spreadsheet from running them."""
    if pd.to_numeric(frame[_VERSION_COLUMN], errors="coerce").max() > FORMAT_VERSION:
        raise CurateError(f"{path} was written by a newer curate. Upgrade curate.")
    return frame.fillna("").apply(lambda cells: cells.map(unescape_formula).astype(cells.dtype))


def earlier_responses(path: Path) -> list[dict[str, str]]:
    """The rows that earlier runs wrote to a path. Raises `CurateError` if the file holds anything else."""
    if path.suffix.lower() not in (".csv", ""):
        raise CurateError(f"Responses are written as CSV, so name a file that ends in .csv, and not {path}.")
    if not (path.is_file() and path.stat().st_size):
        return []
    frame = read_answer_table(path).frame
    if not is_run_table(frame):
        raise CurateError(f"{path} was not written by an earlier run, so it is not replaced. Choose another path.")
    return list(as_it_was_written(path, frame).to_dict("records"))


def write_responses(path: Path, responses: Sequence[RunResponse]) -> None:
    """Add responses to the table at a path. Each replaces its model's earlier response to that item."""
    rows = [one._asdict() | {"row": str(one.row), _VERSION_COLUMN: str(FORMAT_VERSION)} for one in responses]
    renewed = set(map(_model_and_item, rows))
    kept = [row for row in earlier_responses(path) if _model_and_item(row) not in renewed]
    write_answer_table(path, [*kept, *rows])


def _model_and_item(row: dict[str, str]) -> tuple[str, ...]:
    return row["model"], row["file"], row["key"] or row["row"], row["item_hash"]
