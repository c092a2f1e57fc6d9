"""The text view with binary cells as base64, which is how the files of format version 1 hashed and held them."""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from curation.tables.columnar import batch_records, open_columnar
from curation.tables.originals import value_at
from curation.tables.records import text_column
from curation.tables.table import Table, text_frame


def base64_frames(table: Table, rows: np.ndarray) -> Iterator[pd.DataFrame]:
    """These rows of a table that was read from Parquet or Arrow and not changed, a few at a time."""
    assert table.source
    wanted, done = np.unique(rows), 0
    with open_columnar(table.source.checked_path(), table.source.format) as file:
        for batch in file.batches:
            in_batch = wanted[(wanted > done) & (wanted <= done + len(batch))]
            records = [batch_records(file.schema, batch.slice(row - done - 1, 1))[0] for row in in_batch.tolist()]
            done += len(batch)
            columns = {
                name: text_column(
                    table.file, [_encoded(value_at(record, table.field_path(name))) for record in records]
                )[0]
                for name in table.opaque
            }
            yield table.frame.loc[in_batch].assign(**text_frame(columns, len(in_batch)).set_axis(in_batch))


def _encoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _encoded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_encoded, value))
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value
