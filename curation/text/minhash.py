"""MinHash signatures for locality-sensitive hashing: texts that agree in any one band are likely to be similar."""

from collections.abc import Sequence
from itertools import starmap
from struct import Struct

import numpy as np

from curation.text.shingles import scrambled, shingles

# Chosen by judgement. With four values to a band, texts of Jaccard similarity s share a band with the probability
# 1 - (1 - s⁴)³², which is 0.87 for s = 0.5. The code below relies on there being four.
PERMUTATIONS = 128
BANDS = 32
_SEED = 1
_BATCH_TEXTS = 300  # Measured: with 2,000, the arrays outgrow the processor's cache, and it takes a third longer.
_ROW_AS_BYTES = Struct(f"={PERMUTATIONS}I")


def signatures(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return a matrix with a hash for each text and band, and a 64-bit sketch of each text.

    Two texts agree in about (1 + Jaccard similarity) / 2 of their sketches' bits.
    """
    bands, sketches = np.empty((len(texts), BANDS), np.uint64), np.empty(len(texts), np.uint64)
    for start in range(0, len(texts), _BATCH_TEXTS):
        batch = slice(start, start + _BATCH_TEXTS)
        minima = _min_hashes(texts[batch])
        bands[batch], sketches[batch] = _band_hashes(minima), _sketches(minima)
    return bands, sketches


def _min_hashes(texts: Sequence[str]) -> np.ndarray:
    """A matrix with a 32-bit MinHash value for each text and permutation."""
    from rensa import RMinHash

    hashes, offsets = shingles(texts)
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(hashes, offsets.astype(np.uint64), PERMUTATIONS, _SEED)
    # rensa gives lists of Python's integers, which `struct` converts several times as fast as NumPy does.
    return np.frombuffer(b"".join(starmap(_ROW_AS_BYTES.pack, matrix.to_rows())), np.uint32).reshape(-1, PERMUTATIONS)


def _band_hashes(minima: np.ndarray) -> np.ndarray:
    """Hash each band's four values, read as two 64-bit words, together with the band's number."""
    words = minima.view(np.uint64)
    return scrambled(scrambled(words[:, ::2] + np.arange(BANDS, dtype=np.uint64)) ^ words[:, 1::2])


def _sketches(minima: np.ndarray) -> np.ndarray:
    """Pack one bit of every second value into 64 bits for each text."""
    bits = (scrambled(minima[:, ::2].astype(np.uint64)) >> np.uint64(63)).astype(np.uint8)
    return np.packbits(bits, axis=1).view(np.uint64)[:, 0]
