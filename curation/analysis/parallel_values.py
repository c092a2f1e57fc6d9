"""Compare a column of short values, such as labels, between two language versions of a table.

The values are compared by their hashes, so that no process needs the whole column.
"""

from functools import partial

import numpy as np
import pandas as pd

from curation.analysis.language_versions import language_neutral
from curation.dataset import Dataset, Part, Sheet
from curation.dataset.hashing import hashed

# The thresholds below were chosen by judgement, with MGSM in view.
# A column is itself translated if this share of its values differs from the source.
_TRANSLATED_SHARE = 0.5
# A column holds labels if it has at most this many distinct values, each in several rows on average.
_MAX_LABELS = 20
_MIN_ROWS_PER_LABEL = 3
# Labels were translated one to one if less than this share departs from the most common translation.
_MAX_SHARE_OF_EXCEPTIONS = 0.2


def differing_values(
    dataset: Dataset, translation: Sheet, source: Sheet, column: str, rows: pd.Series
) -> np.ndarray | None:
    """For each pair of rows, whether its two cells disagree. `rows` has the translation's, indexed by the source's.

    Labels may be translated, but each always in the same way ("yes" as "ja"). For any other column that is
    translated, nothing can be said, and the result is None.
    """
    pairs = dataset.shared(_value_hashes, translation, column).loc[rows].reset_index()
    pairs["source"] = dataset.shared(_value_hashes, source, column)["value"].loc[rows.index].to_numpy()
    differs = (pairs["value"] != pairs["source"]).to_numpy(bool)
    if not _is_translated(pairs, differs):
        return differs
    if pairs["source"].nunique() > min(_MAX_LABELS, len(pairs) / _MIN_ROWS_PER_LABEL):
        return None
    counts = pairs.groupby(["source", "value"])["row"].agg(["size", "first"]).reset_index()
    exceptions = len(pairs) - counts.groupby("source")["size"].max().sum()
    if exceptions / len(pairs) < _MAX_SHARE_OF_EXCEPTIONS or pairs["value"].isin(pairs["source"]).all():
        return pairs["value"].to_numpy() != _most_common(counts, translation, column).loc[pairs["source"]].to_numpy()
    return None


def distinct_value_count(dataset: Dataset, sheet: Sheet, column: str) -> int:
    """How many different cells a column has, as they are written and without nulls."""
    hashes = dataset.shared(_value_hashes, sheet, column)
    return int(hashes["as_written"][~hashes["is_null"]].nunique())


def _value_hashes(sheet: Sheet, column: str) -> pd.DataFrame:
    """By row: hashes of the neutral `value` and of the cell `as_written`, and whether it `is_null` or `has_words`."""
    return sheet.scan(partial(_value_hashes_in_part, column)).set_index("row")


def _value_hashes_in_part(column: str, part: Part) -> pd.DataFrame:
    cells = part.frame[column]
    values = language_neutral(cells)
    hashes = {"row": cells.index.to_numpy(), "value": hashed(values), "as_written": hashed(cells)}
    flags = {"is_null": cells.isna().to_numpy(), "has_words": values.str.contains(r"[^\d.,\s-]").to_numpy(bool)}
    return pd.DataFrame(hashes | flags)


def _most_common(counts: pd.DataFrame, translation: Sheet, column: str) -> pd.Series:
    """The most common value for each value of the source. Of equally common ones, it is the first in the alphabet."""
    tied = counts[counts["size"] == counts.groupby("source")["size"].transform("max")]
    texts = language_neutral(translation.take(tied["first"], [column])[column]).loc[tied["first"]]
    return tied.assign(text=texts.array).sort_values("text").drop_duplicates("source").set_index("source")["value"]


def _is_constant_where_source_varies(pairs: pd.DataFrame) -> bool:
    """True if all rows have one of the source's several values, as when a default has replaced the others."""
    values = pairs["value"].unique()
    return len(values) == 1 and pairs["source"].nunique() > 1 and bool((pairs["source"] == values[0]).any())


def _is_translated(pairs: pd.DataFrame, differs: np.ndarray) -> bool:
    """True if many values differ, or if the column has many distinct values and only words differ, never numbers."""
    if _is_constant_where_source_varies(pairs):
        return False
    if differs.mean() >= _TRANSLATED_SHARE:
        return True
    only_words_differ = differs.any() and pairs["has_words"][differs].all()
    return bool(only_words_differ and pairs["source"].nunique() > _MAX_LABELS)
