"""A DataFrame that a user gave, with a draft's edits and in its own dtypes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from curation.repair.draft import Draft
from curation.tables.originals import new_values
from curation.tables.records import with_table_columns
from curation.tables.values import with_plain_numbers


def edited_frame(given: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    """The user's DataFrame with the edits. Its other cells are never turned into text and back."""
    flat, ids = with_table_columns(given), draft.row_ids()
    edits = _edits_by_column(draft, flat)
    has_new_rows = bool((ids < 0).any())
    columns = [
        _edited_series(flat[name], ids, edits.get(name, {}))
        if name in edits or has_new_rows
        else flat[name].iloc[ids - 1].reset_index(drop=True)
        for name in flat.columns
    ]
    levels = flat.shape[1] - given.shape[1]
    frame = pd.concat(columns[levels:], axis=1).set_axis(given.columns, axis=1)
    if levels:
        index = pd.MultiIndex.from_arrays(columns[:levels]) if levels > 1 else pd.Index(columns[0])
        return frame.set_axis(index.set_names(given.index.names))
    return frame.set_axis(_labels(given.index, ids) if has_new_rows else given.index[ids - 1])


def _edits_by_column(draft: Draft, frame: pd.DataFrame) -> dict[str, dict[int, Any]]:
    """The new values by the frame's column and the row's id. A field of an object gives the whole object."""
    table, changes = draft.raw, draft.changes()
    names = list(dict.fromkeys(table.field_path(column)[0] for column in changes.columns))
    records = frame[names].astype(object).where(frame[names].notna(), None).to_dict("records") if names else []
    edits: dict[str, dict[int, Any]] = {name: {} for name in names}
    for row, cells in new_values(table, changes, records).items():
        for column, value in cells.items():
            name, *fields = table.field_path(column)
            old = edits[name].get(row, records[row - 1][name] if row > 0 else None)
            new = {**(old or {}), fields[0]: with_plain_numbers(value)} if fields else with_plain_numbers(value)
            edits[name][row] = np.array(new, object) if isinstance(old, np.ndarray) and isinstance(new, list) else new
    return edits


def _edited_series(cells: pd.Series, ids: np.ndarray, edits: Mapping[int, Any]) -> pd.Series:
    """The column in its own dtype, or else in the nearest that holds each value as it is."""
    old = cells.tolist()
    values = pd.Series([edits.get(row, old[row - 1] if row > 0 else None) for row in ids.tolist()], dtype=object)
    dtype, new = cells.dtype, pd.Series(list(edits.values()), dtype=object).dropna()
    if isinstance(dtype, pd.CategoricalDtype):
        further = new[~new.isin(dtype.categories)].unique().tolist()
        return values.astype(pd.CategoricalDtype([*dtype.categories, *further], dtype.ordered))
    if isinstance(dtype, np.dtype) and dtype.kind in "iub" and values.isna().any():
        dtype = pd.array(np.empty(0, dtype)).dtype
    if dtype.kind == "f" and not all(_fits_float(value, dtype) for value in new):
        dtype = (cells.head(1) + np.zeros(1)).dtype  # 64 bits, and nullable if the column is
    try:
        converted = values.astype(dtype)
        # Casting would make 2 of 2.5, True of any text, and a whole second of a half.
        is_exact = dtype.kind not in "iubMm" or bool((new.astype(dtype).astype(object) == new).all())
    except (ValueError, TypeError, OverflowError):
        return values
    return converted if is_exact else values


def _fits_float(value: Any, dtype: Any) -> bool:
    """True if a float of this width is the same number, or prints as it: `float32` holds 0.1, and not 16777217."""
    if not isinstance(value, int | float):
        return False
    with np.errstate(over="ignore"):
        narrowed = np.dtype(f"f{getattr(dtype, 'subtype', dtype).itemsize}").type(value)
    return value in (float(narrowed), float(str(narrowed)))


def _labels(index: pd.Index, ids: np.ndarray) -> pd.Index:
    """The index with labels for new rows: the next numbers, or None in an index that is not of numbers."""
    last = index.max() if len(index) and index.dtype.kind in "iu" else None
    return pd.Index([index[row - 1] if row > 0 else None if last is None else last - row for row in ids.tolist()])
