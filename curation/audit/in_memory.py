"""Open data that is in memory: DataFrames, and objects of Hugging Face's `datasets`."""

import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from curation.audit.locating import locations
from curation.dataset import Dataset
from curation.dataset.opening import OpenOptions, from_tables, read_dataset
from curation.errors import CurateError
from curation.tables import from_frame

_NAME_OF_A_FRAME, _NAME_OF_A_DATASET = "dataframe", "dataset"


def is_in_memory(source: object) -> bool:
    parts = list(source.values()) if isinstance(source, Mapping) else [source]
    return bool(parts) and all(isinstance(part, pd.DataFrame) or _is_from_datasets(part) for part in parts)


def _is_from_datasets(part: object) -> bool:
    # Whoever has such an object has imported the library, and it is too slow to import for anyone else.
    library = sys.modules.get("datasets")
    return isinstance(part, (getattr(library, "Dataset", ()), getattr(library, "IterableDataset", ())))


def open_in_memory(source: Any, opening: OpenOptions) -> Dataset:
    """One dataset, with a table for each entry if `source` is a mapping."""
    if isinstance(source, pd.DataFrame):
        source = {_NAME_OF_A_FRAME: source}
    elif not isinstance(source, Mapping):
        source = {_NAME_OF_A_DATASET: source}
    if all(isinstance(part, pd.DataFrame) for part in source.values()):
        return from_tables(_NAME_OF_A_FRAME, [from_frame(part, str(name)) for name, part in source.items()], opening)
    if not all(hasattr(part, "num_rows") for part in source.values()):
        raise CurateError("Give either DataFrames or datasets that are loaded whole. A streamed one cannot be audited.")
    return _as_parquet_files(source, opening)


def _as_parquet_files(splits: Mapping[Any, Any], opening: OpenOptions) -> Dataset:
    """Parquet keeps every type and feature, such as the names of classes. The files last as long as the dataset."""
    scratch = tempfile.mkdtemp(prefix="curate-")
    try:
        paths = [Path(scratch, _NAME_OF_A_DATASET, re.sub(r"[^\w.-]", "_", f"{name}.parquet")) for name in splits]
        paths[0].parent.mkdir()
        for path, split in zip(paths, splits.values(), strict=True):
            split.with_format(None).to_parquet(path)
        dataset = read_dataset(locations(paths)[0], opening)
    except BaseException:
        shutil.rmtree(scratch)
        raise
    weakref.finalize(dataset, shutil.rmtree, scratch, ignore_errors=True)
    return dataset
