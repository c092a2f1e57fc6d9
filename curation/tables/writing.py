"""Write Parquet files."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

import pyarrow as pa

# Chosen by judgement, to bound the use of memory.
_ROW_GROUP_BYTES = 32 << 20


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
