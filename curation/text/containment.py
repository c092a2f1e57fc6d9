"""Find known texts inside a stream of other texts, whatever their case, spacing and punctuation.

Both sides are reduced to letters and digits. Every window of 16 bytes in the known texts is hashed into an index, so
it is enough to hash the stream at every eighth byte. Each window that is found in the index votes for the place in
the stream where its known text would begin. Places with enough votes are then confirmed by fuzzy matching.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from curation.text.shingles import scrambled

# Lengths are in bytes of reduced text. A window is hashed as two 64-bit words, which fixes the first two.
_WINDOW = 16
_STRIDE = 8
_SHORTEST_INDEXED = _WINDOW + _STRIDE

# These were chosen by judgement.
_SHORTEST_SOUGHT = 8
_LONGEST_SOUGHT = 600  # only the start of a longer text is looked for
_MAX_REPEATS_OF_WINDOW = 8
_WINDOWS_PER_NEEDED_VOTE = 4 * _STRIDE  # a quarter of the windows that the stream can hit
_VOTE_BUCKET_BITS = 5  # votes within 32 bytes count together, since an edit shifts the windows after it
_ALIGNMENT_MARGIN = 64
_DIGITS_MARGIN = 8
_MIN_SIMILARITY = 90  # of 100
_FILTER_BITS = 26

_ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_OTHER_PUNCTUATION = "[\x80-\xbf\u2000-\u206f\u3000-\u303f\ufeff-\uff0f\uff1a-\uff1f]"


@dataclass(frozen=True)
class Occurrence:
    """A known text that was found in the stream."""

    known: int
    """Its position among the known texts."""
    text: int
    """The position, in its batch, of the text that holds it."""
    score: float
    """How closely it matches, up to 1."""


class TextFinder:
    """An index of known texts. Call `search` with one batch of the stream after another."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._known = [_letters_and_digits(text)[:_LONGEST_SOUGHT] for text in texts]
        self._index = _WindowIndex(self._known)
        self._is_found = np.zeros(len(texts), bool)
        # A text that is too short for the index is found only where it is a whole cell or line.
        self._short_texts: dict[bytes, list[int]] = {}
        for position, text in enumerate(self._known):
            if _SHORTEST_SOUGHT <= len(text) < _SHORTEST_INDEXED:
                self._short_texts.setdefault(text, []).append(position)
        # A known text may begin in one batch and end in the next.
        self._end_of_last_batch = b""

    def search(self, texts: Sequence[str]) -> Iterator[Occurrence]:
        """Yield the known texts that this batch holds and no earlier batch did."""
        batch = [_letters_and_digits(text) for text in texts]
        if self._short_texts:
            for position, text in enumerate(batch):
                for known in self._short_texts.pop(text, ()):
                    yield Occurrence(known, position, 1.0)
        text_ends = np.cumsum([len(self._end_of_last_batch), *map(len, batch)])[1:]
        stream = b"".join([self._end_of_last_batch, *batch])
        self._end_of_last_batch = stream[-_LONGEST_SOUGHT:]
        for known, start in self._index.candidates(stream, self._is_found):
            if self._is_found[known]:
                continue
            if score := _match_score(self._known[known], stream, start):
                self._is_found[known] = True
                middle = start + len(self._known[known]) // 2
                position = min(int(np.searchsorted(text_ends, middle, "right")), len(texts) - 1)
                yield Occurrence(known, position, score)


class _WindowIndex:
    """The sorted hashes of the known texts' windows, with the text that each is from and its offset in that text."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        text_starts = np.cumsum(lengths) - lengths
        hashes, positions = _all_windows(b"".join(texts))
        text_ids = np.searchsorted(text_starts, positions, "right") - 1
        offsets = positions - text_starts[text_ids]
        is_within_text = offsets + _WINDOW <= lengths[text_ids]
        kept = np.flatnonzero(is_within_text & (lengths[text_ids] >= _SHORTEST_INDEXED))
        kept = kept[np.argsort(hashes[kept], kind="stable")]
        # A window that many texts share belongs to their template, and points to none of them.
        hashes = hashes[kept]
        is_rare = np.searchsorted(hashes, hashes, "right") - np.searchsorted(hashes, hashes) <= _MAX_REPEATS_OF_WINDOW
        kept = kept[is_rare]
        self._hashes, self._text_ids, self._offsets = hashes[is_rare], text_ids[kept].astype(np.int32), offsets[kept]
        windows_per_text = np.bincount(self._text_ids, minlength=len(texts))
        self._votes_needed = np.maximum(1, windows_per_text // _WINDOWS_PER_NEEDED_VOTE)
        # A table of the hashes' top bits rules out most windows of the stream without a binary search.
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[_top_bits(self._hashes)] = True

    def candidates(self, stream: bytes, is_excluded: np.ndarray) -> Iterator[tuple[int, int]]:
        """Each text that the stream may hold, with the byte at which it would begin. Most votes come first."""
        text_ids, starts = self._votes(stream)
        # One integer stands for a text and a bucket of starts, so that `np.unique` can count the votes for both.
        buckets = (text_ids << 32) | ((starts + _LONGEST_SOUGHT) >> _VOTE_BUCKET_BITS)
        _, first_votes, counts = np.unique(buckets, return_index=True, return_counts=True)
        voted_for = text_ids[first_votes]
        is_candidate = (counts >= self._votes_needed[voted_for]) & ~is_excluded[voted_for]
        best_first = first_votes[is_candidate][np.argsort(-counts[is_candidate], kind="stable")]
        return zip(text_ids[best_first].tolist(), starts[best_first].tolist(), strict=True)

    def _votes(self, stream: bytes) -> tuple[np.ndarray, np.ndarray]:
        """For each match between a window of the stream and the index: the text, and where it would begin."""
        hashes = _window_hashes(stream)
        windows = np.flatnonzero(self._filter[_top_bits(hashes)])
        first_entries = np.searchsorted(self._hashes, hashes[windows], "left")
        counts = np.searchsorted(self._hashes, hashes[windows], "right") - first_entries
        # For all windows at once: range(first_entry, first_entry + count).
        entries = np.repeat(first_entries - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        starts = np.repeat(windows, counts) * _STRIDE - self._offsets[entries]
        return self._text_ids[entries].astype(np.int64), starts


def _match_score(text: bytes, stream: bytes, start: int) -> float:
    """How closely the stream matches the text at about `start`, up to 1. It is 0 if they do not match."""
    nearby = stream[max(0, start - _ALIGNMENT_MARGIN) : start + len(text) + _ALIGNMENT_MARGIN]
    match = fuzz.partial_ratio_alignment(text, nearby, score_cutoff=_MIN_SIMILARITY)
    if not match:
        return 0.0
    # With other numbers, it is another problem from the same template.
    matched = nearby[max(0, match.dest_start - _DIGITS_MARGIN) : match.dest_end + _DIGITS_MARGIN]
    return match.score / 100 if text in nearby or _digits(text) in _digits(matched) else 0.0


def _letters_and_digits(text: str) -> bytes:
    """The text in lower case and UTF-8, without white space and punctuation."""
    text = text.lower()
    if not text.isascii():
        text = re.sub(_OTHER_PUNCTUATION, "", text)
    return text.encode(errors="ignore").translate(None, _ASCII_PUNCTUATION)


def _digits(text: bytes) -> bytes:
    return re.sub(rb"\D+", b"", text)


def _window_hashes(data: bytes, start: int = 0) -> np.ndarray:
    """The hash of the window at every eighth byte from `start`."""
    words = np.frombuffer(data, "<u8", count=max(0, len(data) - start) // _STRIDE, offset=min(start, len(data)))
    return scrambled(scrambled(words[:-1]) ^ words[1:])


def _all_windows(data: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The hash and the position of the window at every byte."""
    hashes = [_window_hashes(data, start) for start in range(_STRIDE)]
    positions = [start + _STRIDE * np.arange(len(hashes[start]), dtype=np.int64) for start in range(_STRIDE)]
    return np.concatenate(hashes), np.concatenate(positions)


def _top_bits(hashes: np.ndarray) -> np.ndarray:
    return hashes >> np.uint64(64 - _FILTER_BITS)
