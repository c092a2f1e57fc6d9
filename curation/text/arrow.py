"""Hand a column of text to Arrow's functions."""

import pandas as pd
import pyarrow as pa


def in_arrow(cells: pd.Series) -> pa.Array | pa.ChunkedArray:
    """Return the cells as Arrow holds them, perhaps in several chunks."""
    return pa.array(cells.values, pa.large_string(), from_pandas=True)  # many times quicker than from the series


def contiguous_array(cells: pd.Series) -> pa.Array:
    """Return the cells as one Arrow array, which may take a copy."""
    array = in_arrow(cells)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
