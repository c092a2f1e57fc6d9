"""Find rows that show the same item.

Each row is reduced to a few 64-bit hashes, so that tables of any size can be compared, also on a cluster.
`same_items.py` then looks closer at the rows whose hashes are equal.
"""

import numpy as np
import pandas as pd

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.engine import repeated
from curation.dataset.hashing import combined, hash_of, hashed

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
    return [name for name in sheet.columns if name != sheet.spec.key] if head.item_hashes[0].any() else []


def row_hashes(part: Part) -> pd.DataFrame:
    """For each row, by row number: `sheet`, `row`, and hashes of its `scope`, `group`, `split` and `label`.

    Items are compared only with items of the same scope.
    """
    return part.shared("row hashes", lambda: pd.DataFrame(row_hash_arrays(part), index=part.frame.index))


def row_hash_arrays(part: Part) -> dict[str, np.ndarray]:
    """The columns of `row_hashes`."""
    rows = len(part.frame)
    # Rows count as one group, unless each group has labels of its own, as each election has.
    has_own_labels = part.spec.groups and part.spec.groups.own_labels
    has_split_column = part.present(part.spec.with_role("split"))
    return {
        "sheet": np.full(rows, part.sheet, np.int32),
        "row": part.frame.index.to_numpy(np.int64),
        "scope": np.full(rows, _scope_hash(part)),
        "group": part.each_row(_group_hashes) if has_own_labels else np.full(rows, hash_of("")),
        "split": part.each_row(_split_hashes) if has_split_column else np.full(rows, hash_of(part.spec.split)),
        "label": part.label_hashes,
    }


def _scope_hash(part: Part) -> np.uint64:
    """Tables share a scope if they have one task, one language and as many item columns.

    So a table of claims is not compared with one of claim-evidence pairs. A language version of another table, and a
    table without item columns, are each a scope by themselves.
    """
    is_separate = part.spec.parallel or not (part.item_columns or part.options_hash is not None)
    return hash_of(
        f"{part.spec.task}:{part.spec.language}:{len(part.item_columns)}:{part.sheet if is_separate else ''}"
    )


def _group_hashes(part: Part) -> np.ndarray:
    return _category_hashes(part.groups)


def _split_hashes(part: Part) -> np.ndarray:
    return _category_hashes(part.splits)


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


def _item_hashes(part: Part) -> dict[str, np.ndarray]:
    columns, (is_shown, items) = row_hash_arrays(part), part.item_hashes
    columns["hash"] = combined([items, columns.pop("scope")])
    return {name: values[is_shown] for name, values in columns.items()}


def in_file_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values(["sheet", "row"], ignore_index=True)
