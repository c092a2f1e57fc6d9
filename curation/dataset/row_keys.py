"""The keys of a table's rows, for rules that must not hold the whole table."""

from typing import Any

import numpy as np
import pandas as pd

from curation.dataset.hashing import hashed
from curation.dataset.model import Sheet
from curation.dataset.part import Part
from curation.dataset.portions import row_values


def has_keys(sheet: Sheet) -> bool:
    """True if `Part.keys` is not None. The other functions here need that."""
    return sheet.spec.key in sheet.sample.frame


def keys_at(sheet: Sheet, rows: Any) -> pd.Series:
    """The keys of these rows, in the given order and indexed by row number."""
    return sheet.gather(_keys_in_part, rows)["key"].loc[np.asarray(rows)]


def key_hashes(sheet: Sheet) -> pd.Series:
    """A hash of every row's key, indexed by row number. A missing key has the hash of an empty text."""
    return pd.Series(row_values(sheet, _key_hashes_in_part), pd.RangeIndex(1, sheet.rows + 1))


def _keys_in_part(part: Part, rows: np.ndarray) -> pd.DataFrame:
    assert part.keys is not None
    return part.keys.loc[rows].to_frame("key")


def _key_hashes_in_part(part: Part) -> np.ndarray:
    return hashed(part.keys)
