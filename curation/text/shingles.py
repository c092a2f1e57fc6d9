"""Hash the character n-grams (shingles) of texts, and weigh them by TF-IDF. Whole columns are done at once in NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

# 2⁶⁴ divided by the golden ratio, as in Fibonacci hashing.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Chinese, Japanese and Korean.
_FIRST_IDEOGRAPH, _LAST_IDEOGRAPH = 0x2E80, 0xD7AF
# `tfidf` keeps a text's number in these low bits of each n-gram's hash.
_TEXT_ID_BITS = np.uint64((1 << 24) - 1)

# These were chosen by judgement, with the development sets in view.
_NGRAM_LENGTH = 5
# An n-gram gets no weight if it is in more than this share of the cells, and in more cells than this many rows have.
_COMMON_SHARE = 0.25
_COMMON_ROWS = 4
_IDF_EXPONENT = 1.5


def scrambled(values: np.ndarray) -> np.ndarray:
    """Hash 64-bit integers, so that each bit of a value affects many bits of the result."""
    values = (values ^ (values >> np.uint64(31))) * _MULTIPLIER
    return values ^ (values >> np.uint64(29))


def shingles(texts: Sequence[str], size: int = _NGRAM_LENGTH) -> tuple[np.ndarray, np.ndarray]:
    """Return the hashes of all n-grams, and offsets: those of text `i` are `hashes[offsets[i] : offsets[i + 1]]`.

    A text shorter than `size` has one n-gram, and an empty text has none.
    """
    padding = "\0" * (size - 1)
    code_points = np.frombuffer((padding.join(texts) + padding * 2).encode("utf-32-le"), np.uint32).astype(np.uint64)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    padded_lengths = lengths + len(padding)
    text_starts = np.cumsum(padded_lengths) - padded_lengths
    counts = np.where(lengths > 0, np.maximum(lengths - size + 1, 1), 0)
    offsets = np.concatenate([[0], np.cumsum(counts)])
    # For all texts at once: range(text_start, text_start + count).
    positions = np.repeat(text_starts - offsets[:-1], counts) + np.arange(offsets[-1])
    return scrambled(_ngram_hashes(code_points, size)[positions]), offsets


def _ngram_hashes(code_points: np.ndarray, size: int) -> np.ndarray:
    """A polynomial hash of the n-gram at every position.

    An n-gram that begins with an ideograph has two characters, which say about as much as five letters.
    """
    count = len(code_points) - size + 1
    first = code_points[:count]
    hashes = first * _MULTIPLIER + code_points[1 : count + 1]
    bigram_hashes = hashes.copy() if code_points.max() >= _FIRST_IDEOGRAPH else None
    for step in range(2, size):
        hashes *= _MULTIPLIER
        hashes += code_points[step : count + step]
    if bigram_hashes is None:
        return hashes
    return np.where((first >= _FIRST_IDEOGRAPH) & (first <= _LAST_IDEOGRAPH), bigram_hashes, hashes)


def tfidf(columns: Sequence[Sequence[str]]) -> list[Any]:
    """Return a sparse matrix for each column of one table, with a TF-IDF vector for each cell.

    The matrices share their n-grams, so the dot product of any two cells' vectors is their cosine similarity.
    """
    from scipy import sparse

    texts = [f" {text} " if text else "" for column in columns for text in column]
    text_ids, term_counts, text_counts = _count_ngrams(texts)
    is_informative = text_counts <= max(_COMMON_SHARE * len(texts), _COMMON_ROWS * len(columns))
    idf = (np.log((len(texts) + 1) / text_counts, dtype=np.float32) ** _IDF_EXPONENT) * is_informative
    weights = (1 + np.log(term_counts, dtype=np.float32)) * np.repeat(idf, text_counts)
    norms = np.sqrt(np.bincount(text_ids, weights**2, len(texts))).clip(1e-9).astype(np.float32)
    weights /= norms[text_ids]

    # An n-gram that only one text has counts towards that text's norm, but adds to no product, so it is left out.
    is_shared = is_informative & (text_counts > 1)
    is_kept = np.repeat(is_shared, text_counts)
    ngram_starts = np.append(0, np.cumsum(text_counts[is_shared])).astype(np.int32)
    shape = (len(texts), int(is_shared.sum()))
    matrix = sparse.csc_array((weights[is_kept], text_ids[is_kept], ngram_starts), shape=shape).tocsr()
    rows = len(columns[0])
    return [matrix[position * rows : (position + 1) * rows] for position in range(len(columns))]


def _count_ngrams(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count n-grams by text, with one sort.

    The first two arrays have an entry for each n-gram and text that has it, sorted by n-gram: the text's position,
    and how often the n-gram occurs in it. The third has an entry for each n-gram: the number of texts that have it.
    """
    hashes, offsets = shingles(texts)
    keys = np.sort((hashes & ~_TEXT_ID_BITS) | np.repeat(np.arange(len(texts), dtype=np.uint64), np.diff(offsets)))
    starts = _run_starts(keys)
    keys, term_counts = keys[starts], np.diff(starts, append=len(keys))
    text_counts = np.diff(_run_starts(keys & ~_TEXT_ID_BITS), append=len(keys))
    return (keys & _TEXT_ID_BITS).astype(np.int32), term_counts, text_counts


def _run_starts(values: np.ndarray) -> np.ndarray:
    """The position at which each run of equal values begins."""
    return np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))
