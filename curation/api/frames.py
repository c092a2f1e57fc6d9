"""The repaired tables as DataFrames, in the types that the source gave them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from curation.release.columnar_content import ColumnarContent
from curation.release.content import TableToRelease, is_columnar
from curation.release.record_content import RecordContent, assign_types
from curation.repair import Repair
from curation.repair.draft import Draft
from curation.spec.model import TableSpec
from curation.tables.originals import new_values
from curation.tables.records import with_named_index_as_columns
from curation.tables.table import column_names
from curation.tables.values import NumberLiteral


def repaired_frames(repair: Repair) -> dict[str, pd.DataFrame]:
    return {file: _frame(table.draft, table.sheet.spec) for file, table in repair.tables.items()}


def _frame(draft: Draft, spec: TableSpec) -> pd.DataFrame:
    if draft.raw.given_frame is not None:
        return _edited_frame(draft.raw.given_frame, draft)
    table = TableToRelease(draft, draft.table(), spec)
    if is_columnar(draft.raw):
        columnar = ColumnarContent(table, {})
        return pa.Table.from_batches(columnar.batches(), columnar.schema).to_pandas(integer_object_nulls=True)
    content = RecordContent(table, {})
    assign_types([content])
    return pd.DataFrame({name: _inferred_series(content.values(name)) for name in content.field_names})


def _inferred_series(values: Sequence[Any]) -> pd.Series:
    """A column of exact values. Unlike pandas, this makes no floats of whole numbers."""
    values = [_plain(value) for value in values]
    types = set(map(type, values)) - {type(None)}
    if types in ({int}, {bool}) and None in values:
        return pd.Series(pd.array(values))
    return pd.Series(values, dtype=None if len(types) == 1 else object)


def _plain(value: Any) -> Any:
    """The value with Python's numbers in place of JSON's literals."""
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return float(value) if isinstance(value, NumberLiteral) else value


def _edited_frame(given: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    """The user's DataFrame with the edits. Its other cells are never turned into text and back."""
    flat, ids = with_named_index_as_columns(given), draft.row_ids()
    names = column_names([str(label) for label in flat.columns])
    edits = _edits_by_column(draft, flat.set_axis(names, axis=1))
    has_new_rows = bool((ids < 0).any())
    columns = [
        _edited_series(cells, ids, edits.get(name, {}))
        if name in edits or has_new_rows
        else cells.iloc[ids - 1].reset_index(drop=True)
        for name, (_, cells) in zip(names, flat.items(), strict=True)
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
            new = {**(old or {}), fields[0]: _plain(value)} if fields else _plain(value)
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
    try:
        converted = values.astype(dtype)
        # Casting would make 2 of 2.5, and True of any text.
        is_exact = dtype.kind not in "iub" or bool((new.astype(dtype).astype(object) == new).all())
    except (ValueError, TypeError, OverflowError):
        return values
    return converted if is_exact else values


def _labels(index: pd.Index, ids: np.ndarray) -> pd.Index:
    """The index with labels for new rows: the next numbers, or None in an index that is not of numbers."""
    last = index.max() if len(index) and index.dtype.kind in "iu" else None
    return pd.Index([index[row - 1] if row > 0 else None if last is None else last - row for row in ids.tolist()])
