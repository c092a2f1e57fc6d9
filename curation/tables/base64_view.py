"""Show binary cells as base64 instead of as hashes. Stored row hashes and releases of format 1 were made from this."""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from curation.tables.columnar import batch_records, open_columnar
from curation.tables.json_layouts import value_at
from curation.tables.records import text_column
from curation.tables.table import Table, text_frame


def base64_frames(table: Table, rows: np.ndarray) -> Iterator[pd.DataFrame]:
    """Yield these rows of `table.frame`, a few at a time, with binary cells as base64.

    The table must be as it was read from Parquet or Arrow, since the cells are read from the file again.
    """
    assert table.source
    wanted, rows_before = np.unique(rows), 0
    with open_columnar(table.source.checked_path(), table.source.format) as file:
        for batch in file.batches:
            in_batch = wanted[(wanted > rows_before) & (wanted <= rows_before + len(batch))]
            offsets = (in_batch - rows_before - 1).tolist()
            records = [batch_records(file.schema, batch.slice(offset, 1))[0] for offset in offsets]
            rows_before += len(batch)
            columns = {}
            for name in table.opaque:
                values = [_with_base64(value_at(record, table.field_path(name))) for record in records]
                columns[name] = text_column(table.file, values).cells
            yield table.frame.loc[in_batch].assign(**text_frame(columns, len(in_batch)).set_axis(in_batch))


def _with_base64(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_base64(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_base64, value))
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value
