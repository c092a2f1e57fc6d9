"""Write Parquet, and print a table's records."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from curation.tables.columnar import batch_records, open_columnar
from curation.tables.originals import source_records
from curation.tables.table import Table
from curation.tables.values import json_line

_ROW_GROUP_BYTES = 32 << 20
_PREVIEW_WIDTH = 100


def write_parquet(
    schema: pa.Schema, batches: Iterable[pa.RecordBatch], target: Path | IO[bytes], codec: str = "zstd"
) -> None:
    """Write batches as they come, so that only one row group is in memory."""
    import pyarrow.parquet as pq

    with pq.ParquetWriter(target, schema, compression=codec) as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group, schema).unify_dictionaries())
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group, schema).unify_dictionaries())


def records_as_read(table: Table) -> Iterator[dict[str, Any]]:
    """The records with every field: in the source's own values if it has types, and otherwise as text."""
    if not table.typed or not table.source:
        yield from table.records()
    elif table.source.format in ("parquet", "arrow"):
        with open_columnar(table.source.checked_path(), table.source.format) as file:
            for batch in file.batches:
                yield from batch_records(file.schema, batch)
    else:
        nulls = dict.fromkeys(table.field_path(column)[0] for column in table.frame)
        yield from (nulls | record for record in source_records(table))


def json_lines(table: Table, rows: int | None = None) -> Iterator[str]:
    return map(json_line, islice(records_as_read(table), rows))


def preview(table: Table, rows: int) -> Iterator[str]:
    separator = f", separated by {table.delimiter!r}" if table.delimiter and table.frame.shape[1] > 1 else ""
    yield f"{table.file}: {len(table.frame):,} rows, {table.frame.shape[1]:,} columns{separator}"
    width = min(30, max(map(len, table.frame.columns), default=0))
    for row, record in enumerate(islice(records_as_read(table), rows), 1):
        yield ""
        yield f"row {row}"
        for name, value in record.items():
            text = json_line(value)
            shown = text if len(text) <= _PREVIEW_WIDTH else text[: _PREVIEW_WIDTH - 1] + "…"
            yield f"  {json_line(name)[1:-1]:<{width}}  {shown}"
