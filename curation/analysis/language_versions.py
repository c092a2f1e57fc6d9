"""Pair the language versions of a table and their rows, and compare their values."""

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from curation.dataset import Dataset, Sheet
from curation.findings import ABSENT
from curation.tables import texts
from curation.text.cells import whole_numbers

_NO_POSITION = -1
_EXPECTED_EDITS = 32  # A hint that makes rapidfuzz faster. It does not limit the number of edits.

# The thresholds below were chosen by judgement, with MGSM in view.
# Rows pair by key if more than this share of the translation's keys is in the source.
_MIN_SHARE_OF_COMMON_KEYS = 0.5
# Files of one length keep their order unless more rows than this disagree.
_MAX_MISMATCHES_IN_ORDER = 5
# With fewer distinct labels than this, the labels alone cannot tell rows apart.
_MIN_DISTINCT_SIGNATURES = 10
# A column is itself translated if this share of its values differs from the source.
_TRANSLATED_SHARE = 0.5
# A column holds labels if it has at most this many distinct values, each in several rows on average.
_MAX_LABELS = 20
_MIN_ROWS_PER_LABEL = 3
# Labels were translated one to one if less than this share departs from the most common translation.
_MAX_SHARE_OF_EXCEPTIONS = 0.2
_MIN_EDITS_PER_MISMATCH = 0.5  # With fewer, a shift explains the mismatches. Chosen by judgement.


def translations_with_sources(dataset: Dataset) -> list[tuple[Sheet, Sheet]]:
    """Each translated table with its source, as `(translation, source)`. Tables without rows are left out."""
    pairs = []
    for translation in dataset.sheets:
        source = dataset.table_named(translation.spec.parallel)
        if source and source.rows and translation.rows:
            pairs.append((translation, source))
    return pairs


def paired_rows(translation: Sheet, source: Sheet) -> pd.Series:
    """The translation's row number for each row number of the source, or `ABSENT` where it lacks the row."""
    keys, source_keys = translation.whole.keys, source.whole.keys
    has_keys = keys is not None and source_keys is not None
    if has_keys and _share_in(keys, source_keys) > _MIN_SHARE_OF_COMMON_KEYS:
        positions = _positions_by_key(keys, source_keys)
    else:
        positions = _positions_by_order(translation, source)
    row_numbers = translation.table.frame.index.to_numpy()
    return pd.Series(np.where(positions == _NO_POSITION, ABSENT, row_numbers[positions]), source.table.frame.index)


def _share_in(keys: pd.Series, other_keys: pd.Series) -> float:
    return float(keys.isin(other_keys.dropna()).mean())


def _positions_by_key(keys: pd.Series, source_keys: pd.Series) -> np.ndarray:
    """For each key of the source, the position of the first row that has it in the translation."""
    first_positions = pd.Series(np.arange(len(keys)), keys.fillna("")).groupby(level=0).first()
    return first_positions.reindex(source_keys.fillna("")).fillna(_NO_POSITION).to_numpy(int)


def _positions_by_order(translation: Sheet, source: Sheet) -> np.ndarray:
    """For each row of the source, its position in the translation. Lost and added rows are found as by `diff`."""
    source_signatures, signatures = _signatures(source, translation), _signatures(translation, source)
    if translation.rows == source.rows and _are_in_same_order(source_signatures, signatures):
        return np.arange(source.rows)
    positions = np.full(source.rows, _NO_POSITION)
    for edit in Levenshtein.opcodes(source_signatures, signatures, score_hint=_EXPECTED_EDITS):
        if edit.tag in ("equal", "replace"):
            positions[edit.src_start : edit.src_end] = range(edit.dest_start, edit.dest_end)
    return positions


def _are_in_same_order(source_signatures: list[str], signatures: list[str]) -> bool:
    """False only if assuming lost and added rows explains more than half of the mismatches."""
    mismatches = sum(one != other for one, other in zip(source_signatures, signatures, strict=True))
    if mismatches <= _MAX_MISMATCHES_IN_ORDER:
        return True
    edits = Levenshtein.distance(source_signatures, signatures, score_hint=_EXPECTED_EDITS)
    return edits >= _MIN_EDITS_PER_MISMATCH * mismatches


def _signatures(sheet: Sheet, other: Sheet) -> list[str]:
    """For each row, what translating leaves unchanged: its labels and, if they are few, the digits in its text."""
    frame = sheet.table.frame
    signatures = pd.Series("", frame.index, frame.dtypes.iloc[0])
    for name in sheet.whole.label_columns:
        if name in other.columns and sheet.spec.columns[name].type != "text":
            signatures += _language_neutral(frame[name])
    if sheet.whole.item_columns and signatures.nunique() < _MIN_DISTINCT_SIGNATURES:
        signatures += frame[sheet.whole.item_columns[0]].str.replace(r"\D+", "", regex=True).fillna("")
    return texts(signatures)


def _language_neutral(cells: pd.Series) -> pd.Series:
    """The cells in lower case and without digit grouping, so that "1,200" equals "1.200"."""
    return whole_numbers(cells).str.lower().str.replace("(\\d)[,.' \xa0\u202f](\\d)", r"\1\2", regex=True).fillna("")


def differing_values(cells: pd.Series, source_cells: pd.Series) -> np.ndarray | None:
    """For paired cells of a translation and its source, whether each pair disagrees.

    Labels may be translated, but each always in the same way ("yes" as "ja"). For any other column that is
    translated, nothing can be said, and the result is None.
    """
    pairs = pd.DataFrame({"value": _language_neutral(cells).array, "source": _language_neutral(source_cells).array})
    differs = (pairs["value"] != pairs["source"]).to_numpy(bool)
    if not _is_translated(pairs, differs):
        return differs
    if pairs["source"].nunique() > min(_MAX_LABELS, len(pairs) / _MIN_ROWS_PER_LABEL):
        return None
    most_common = pairs.groupby("source")["value"].transform(lambda values: values.mode().iloc[0])
    is_exception = (pairs["value"] != most_common).to_numpy(bool)
    if is_exception.mean() < _MAX_SHARE_OF_EXCEPTIONS or pairs["value"].isin(pairs["source"]).all():
        return is_exception
    return None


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
    only_words_differ = differs.any() and pairs["value"][differs].str.contains(r"[^\d.,\s-]").all()
    return bool(only_words_differ and pairs["source"].nunique() > _MAX_LABELS)
