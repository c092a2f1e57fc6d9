"""Find rows that show the same item, for the rules on repeats, conflicting labels and leakage.

Each row is reduced to a few 64-bit hashes, so that tables of any size can be compared, also on a cluster. Texts are
fetched afterwards, and only for the rows that are reported.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.flags import equal_runs
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.hashing import combined, hashed
from curation.findings import Cells
from curation.tables import texts
from curation.wording import excerpt

NO_LABEL = 0
"""The label hash of a row that has no label."""

# Characters that are fetched for display, and that a finding quotes.
_FETCHED_TEXT_LENGTH = 400
_FETCHED_LABEL_LENGTH = 200
_QUOTED_LENGTH = 90


class MatchingRows(NamedTuple):
    """Rows that have something in common, in file order. Each field has one entry a row."""

    cells: Cells
    texts: list[str]
    labels: list[str]
    label_hashes: list[int]
    """Empty if labels were not compared."""
    splits: list[str]


def sheets_with_items(dataset: Dataset) -> list[Sheet]:
    """The tables that have rows, and a column with an item's text."""
    return [sheet for sheet in dataset.sheets if sheet.rows and sheet.head.item_columns]


def compared_columns(sheet: Sheet) -> list[str]:
    """The columns by which `repeated_items` compares a table's rows. Empty if it cannot compare them."""
    head = sheet.head
    if not (sheet.rows and sheet.columns):
        return []
    if head.item_columns or head.choice_columns:
        return list(dict.fromkeys([*head.item_columns, *head.choice_columns, *head.label_columns]))
    # With no item to go by, whole rows are compared, if they hold enough to be told apart.
    return [name for name in sheet.columns if name != sheet.spec.key] if len(head.items) else []


def row_hashes(part: Part) -> pd.DataFrame:
    """For each row, by row number: `sheet`, `row`, and hashes of its `scope`, `group`, `split` and `label`.

    Items are compared only with items of the same scope.
    """

    def compute() -> pd.DataFrame:
        columns = {
            "sheet": np.int32(part.sheet),
            "row": part.frame.index.to_numpy(np.int64),
            "scope": _scope_hash(part),
            "group": _group_hashes(part),
            "split": _category_hashes(part.splits),
            "label": part.labels.to_numpy(),
        }
        return pd.DataFrame(columns, index=part.frame.index)

    return part.shared("row hashes", compute)


def _scope_hash(part: Part) -> np.uint64:
    """Tables share a scope if they have one language and as many item columns.

    So a table of claims is not compared with one of claim-evidence pairs. A language version of another table, and a
    table without item columns, are each a scope by themselves.
    """
    is_separate = part.spec.parallel or not part.item_columns
    scope = f"{part.spec.language}:{len(part.item_columns)}:{part.sheet if is_separate else ''}"
    return hashed(pd.Series([scope]))[0]


def _group_hashes(part: Part) -> np.ndarray:
    """Rows count as one group, unless each group has labels of its own, as each election has."""
    if part.spec.groups and part.spec.groups.own_labels:
        return _category_hashes(part.groups)
    return hashed(pd.Series([""])).repeat(len(part.frame))


def _category_hashes(cells: pd.Series) -> np.ndarray:
    """Like `hashed`, but faster for a column with few distinct values."""
    codes, values = pd.factorize(cells)
    return hashed(pd.Series(values))[codes]


def repeated_items(dataset: Dataset) -> pd.DataFrame:
    """The rows whose item occurs more than once, in file order.

    Columns: `sheet`, `row`, `group`, `split` and `label` as in `row_hashes`, and the `hash` of the item and its scope.
    """
    sheets = [sheet for sheet in dataset.sheets if sheet.rows and sheet.columns]
    if not sheets:
        return pd.DataFrame(columns=["sheet", "row", "group", "split", "label", "hash"])
    return in_file_order(dataset.shuffle(sheets, _item_hashes, repeated))


def _item_hashes(part: Part) -> pd.DataFrame:
    rows = row_hashes(part).loc[part.items.index]
    return rows.assign(hash=combined([part.items.to_numpy(), rows["scope"].to_numpy()])).drop(columns="scope")


def in_file_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values(["sheet", "row"], ignore_index=True)


def matching_rows(
    dataset: Dataset, rows: pd.DataFrame, by: list[str], column: str | None = None
) -> Iterator[MatchingRows]:
    """Yield each set of `rows` that agree in the columns `by`. `rows` also has `sheet`, `row` and perhaps `label`.

    Cells and texts are those of the dataset's `column`. Without one, they are whole rows and their items.
    """
    if rows.empty:
        return
    set_numbers = rows.groupby(by, sort=False).ngroup()
    rows = with_texts(dataset, rows, column).assign(set_number=set_numbers).sort_values("set_number", kind="stable")
    cells = dataset.cells(rows["sheet"], rows["row"], column)
    item_texts, labels, splits = (texts(rows[name]) for name in ("text", "label_text", "split_name"))
    label_hashes = rows["label"].tolist() if "label" in rows else []
    for span in equal_runs(rows, "set_number"):
        yield MatchingRows(cells[span], item_texts[span], labels[span], label_hashes[span], splits[span])


def with_texts(dataset: Dataset, rows: pd.DataFrame, column: str | None = None) -> pd.DataFrame:
    """Add `text`, `label_text` and `split_name` to a frame with `sheet` and `row`.

    The text is that of `column`, or else of the first item column.
    """
    pieces = []
    for sheet, sheet_rows in rows.groupby("sheet"):
        fetched = dataset.sheets[sheet].gather(partial(_texts_to_show, column), sheet_rows["row"])
        pieces.append(fetched.loc[sheet_rows["row"]].set_axis(sheet_rows.index))
    return rows.join(pd.concat(pieces))


def _texts_to_show(column: str | None, part: Part, rows: np.ndarray) -> pd.DataFrame:
    column = column or (part.item_columns or list(part.frame))[0]
    frame = part.table.frame[list(dict.fromkeys([column, *part.label_columns]))].loc[rows]
    labels = frame[part.label_columns[0]] if part.label_columns else frame[column].str[:0]
    for name in part.label_columns[1:]:
        labels = labels.fillna("") + ", " + frame[name].fillna("")
    return pd.DataFrame(
        {
            "text": frame[column].str[:_FETCHED_TEXT_LENGTH],
            "label_text": labels.str[-_FETCHED_LABEL_LENGTH:],  # a worked solution has its result at the end
            "split_name": part.splits.reindex(rows),
        }
    )


def quoted_item(text: str | None) -> str:
    """The beginning of an item, in quotation marks."""
    return f"“{excerpt(text or '', _QUOTED_LENGTH)}”"
