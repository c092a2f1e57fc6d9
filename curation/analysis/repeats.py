"""Find rows that show the same item, for the rules on repeats, conflicting labels and leakage.

Each row is reduced to a few 64-bit hashes, so that tables of any size can be compared, also on a cluster.
`same_items.py` then looks closer at the rows whose hashes are equal.
"""

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.hashing import combined, hashed

NO_LABEL = 0
"""The label hash of a row that has no label."""


def sheets_with_items(dataset: Dataset) -> list[Sheet]:
    """The tables that have rows, and a column with an item's text."""
    return [sheet for sheet in dataset.sheets if sheet.rows and sheet.head.item_columns]


def item_count(sheet: Sheet) -> float:
    """How many items a table has. Where an item spans rows, as in CoNLL, this is estimated from its first rows."""
    head = sheet.head
    return sheet.rows if head.shape.has_one_row_an_item else sheet.rows * len(head.items) / len(head.frame)


def compared_columns(sheet: Sheet) -> list[str]:
    """The columns by which `equal_items` compares a table's rows. Empty if it cannot compare them."""
    head = sheet.head
    if not (sheet.rows and sheet.columns):
        return []
    if head.item_columns or head.options_hash is not None:
        return list(dict.fromkeys([*head.item_columns, *head.choice_columns, *head.shape.answer_columns]))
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
    """Tables share a scope if they have one task, one language and as many item columns.

    So a table of claims is not compared with one of claim-evidence pairs. A language version of another table, and a
    table without item columns, are each a scope by themselves.
    """
    is_separate = part.spec.parallel or not (part.item_columns or part.options_hash is not None)
    scope = f"{part.spec.task}:{part.spec.language}:{len(part.item_columns)}:{part.sheet if is_separate else ''}"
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


def equal_items(dataset: Dataset) -> pd.DataFrame:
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
