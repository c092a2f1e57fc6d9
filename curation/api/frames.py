"""The repaired tables as DataFrames, in the types that the source gave them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from curation.release.columnar_content import ColumnarContent
from curation.release.content import TableToRelease, is_columnar
from curation.release.record_content import RecordContent, assign_types
from curation.repair import Repair
from curation.repair.draft import Draft
from curation.repair.edited_frame import edited_frame
from curation.spec.model import TableSpec
from curation.tables.values import with_plain_numbers


def repaired_frames(repair: Repair) -> dict[str, pd.DataFrame]:
    return {file: _frame(table.draft, table.sheet.spec) for file, table in repair.tables.items()}


def _frame(draft: Draft, spec: TableSpec) -> pd.DataFrame:
    if draft.raw.given_frame is not None:
        return edited_frame(draft.raw.given_frame, draft)
    table = TableToRelease(draft, draft.table(), spec)
    if is_columnar(draft.raw):
        columnar = ColumnarContent(table, {})
        return pa.Table.from_batches(columnar.batches(), columnar.schema).to_pandas(integer_object_nulls=True)
    content = RecordContent(table, {})
    assign_types([content])
    return pd.DataFrame({name: _inferred_series(content.values(name)) for name in content.field_names})


def _inferred_series(values: Sequence[Any]) -> pd.Series:
    """A column of exact values. Unlike pandas, this makes no floats of whole numbers."""
    values = [with_plain_numbers(value) for value in values]
    types = set(map(type, values)) - {type(None)}
    if types in ({int}, {bool}) and None in values:
        return pd.Series(pd.array(values))
    return pd.Series(values, dtype=None if len(types) == 1 else object)
