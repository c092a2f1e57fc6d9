"""Pair the language versions of a table and their rows."""

from functools import partial

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from curation.dataset import Dataset, Part, Sheet
from curation.dataset.hashing import hash_of, hashed
from curation.dataset.portions import row_values
from curation.dataset.row_keys import has_keys, key_hashes
from curation.findings import ABSENT
from curation.tables import TEXT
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
_MIN_EDITS_PER_MISMATCH = 0.5  # With fewer, a shift explains the mismatches.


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
    positions = _positions_by_key(translation, source) if has_keys(translation) and has_keys(source) else None
    if positions is None:
        positions = _positions_by_order(translation, source)
    return pd.Series(np.where(positions == _NO_POSITION, ABSENT, positions + 1), pd.RangeIndex(1, source.rows + 1))


def _positions_by_key(translation: Sheet, source: Sheet) -> np.ndarray | None:
    """For each key of the source, the first position that has it in the translation. None if they share few keys."""
    keys, source_keys = key_hashes(translation), key_hashes(source)
    if (keys.isin(source_keys) & (keys != hash_of(""))).mean() <= _MIN_SHARE_OF_COMMON_KEYS:
        return None
    first_positions = pd.Series(np.arange(len(keys)), keys).groupby(level=0).first()
    return first_positions.reindex(source_keys, fill_value=_NO_POSITION).to_numpy(int)


def _positions_by_order(translation: Sheet, source: Sheet) -> np.ndarray:
    """For each row of the source, its position in the translation. Lost and added rows are found as by `diff`."""
    numbers, _ = pd.factorize(np.concatenate([_signatures(source, translation), _signatures(translation, source)]))
    source_signatures, signatures = numbers[: source.rows].tolist(), numbers[source.rows :].tolist()
    if translation.rows == source.rows and _are_in_same_order(source_signatures, signatures):
        return np.arange(source.rows)
    positions = np.full(source.rows, _NO_POSITION)
    for edit in Levenshtein.opcodes(source_signatures, signatures, score_hint=_EXPECTED_EDITS):
        if edit.tag in ("equal", "replace"):
            positions[edit.src_start : edit.src_end] = range(edit.dest_start, edit.dest_end)
    return positions


def _are_in_same_order(source_signatures: list[int], signatures: list[int]) -> bool:
    """False only if assuming lost and added rows explains more than half of the mismatches."""
    mismatches = sum(one != other for one, other in zip(source_signatures, signatures, strict=True))
    if mismatches <= _MAX_MISMATCHES_IN_ORDER:
        return True
    edits = Levenshtein.distance(source_signatures, signatures, score_hint=_EXPECTED_EDITS)
    return edits >= _MIN_EDITS_PER_MISMATCH * mismatches


def _signatures(sheet: Sheet, other: Sheet) -> np.ndarray:
    """For each row, a hash of what translating leaves unchanged: its labels and, if they are few, its digits."""
    common = (name for name in sheet.head.label_columns if name in other.columns)
    labels = [name for name in common if sheet.spec.columns[name].type != "text"]
    signatures = row_values(sheet, partial(_signatures_in_part, labels, None))
    if sheet.head.item_columns and len(pd.unique(signatures)) < _MIN_DISTINCT_SIGNATURES:
        return row_values(sheet, partial(_signatures_in_part, labels, sheet.head.item_columns[0]))
    return signatures


def _signatures_in_part(labels: list[str], column_with_digits: str | None, part: Part) -> np.ndarray:
    frame = part.table.frame
    signatures = pd.Series("", frame.index, TEXT)
    for name in labels:
        signatures += language_neutral(frame[name])
    if column_with_digits:
        signatures += frame[column_with_digits].str.replace(r"\D+", "", regex=True).fillna("")
    return hashed(signatures)


def language_neutral(cells: pd.Series) -> pd.Series:
    """The cells in lower case and without digit grouping, so that "1,200" equals "1.200"."""
    return whole_numbers(cells).str.lower().str.replace("(\\d)[,.' \xa0\u202f](\\d)", r"\1\2", regex=True).fillna("")
