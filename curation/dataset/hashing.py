"""64-bit hashes of cells, which are the same in every process."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from curation.text.arrow import contiguous_array
from curation.text.shingles import scrambled

_WORD_BYTES = 8


def hashed(cells: pd.Series) -> np.ndarray:
    """Return a hash of each text. A null counts as empty."""
    array = contiguous_array(cells).fill_null("")
    offsets = np.frombuffer(array.buffers()[1], np.int64)[array.offset : array.offset + len(array) + 1]
    is_short = np.diff(offsets) < _WORD_BYTES
    hashes = np.empty(len(array), np.uint64)
    if is_short.any():
        hashes[is_short] = _hashed_in_place(array, offsets, is_short)
    long_texts = array.filter(~is_short).to_numpy(zero_copy_only=False)
    hashes[~is_short] = pd.util.hash_array(long_texts, categorize=False)
    return hashes


@lru_cache
def hash_of(text: str) -> np.uint64:
    """`hashed` for one text."""
    return hashed(pd.Series([text]))[0]


def _hashed_in_place(array: pa.Array, offsets: np.ndarray, is_short: np.ndarray) -> np.ndarray:
    """Hash the texts of up to seven bytes straight from Arrow's buffer, without making a Python string of each.

    Most keys and labels are that short. Each is packed into one uint64, with its length in the highest byte.
    """
    content = np.frombuffer(array.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
    padded = np.append(content, np.zeros(_WORD_BYTES, np.uint8))
    # With a stride of one byte, element i is the eight bytes that start at byte i.
    words = np.ndarray(len(content) + 1, "<u8", padded, strides=1)[offsets[:-1][is_short] - offsets[0]]
    lengths = np.diff(offsets)[is_short].astype(np.uint64)
    text_bits = (np.uint64(1) << lengths * np.uint64(8)) - np.uint64(1)
    length_byte = (lengths + np.uint64(1)) << np.uint64(56)
    return scrambled(scrambled((words & text_bits) | length_byte))


def combined(hashes: Sequence[np.ndarray]) -> np.ndarray:
    """Combine the hashes of several columns into one for each row. The order of the columns matters."""
    total = np.zeros(len(hashes[0]), np.uint64)
    for column in hashes:
        total = scrambled(total + np.uint64(1)) ^ column
    return total
