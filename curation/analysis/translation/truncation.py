"""Find translations that cover only part of their source."""

import numpy as np
import pandas as pd

from curation.analysis.translation.pairs import Pairs, shortfalls
from curation.errors import CurateError
from curation.models.encoder import Encoder
from curation.tables import TEXT
from curation.text.cells import ENDS_SENTENCE, contains

_CLAUSE = 0.3
_GAIN = 0.12
_MOST_TRIED = 2000


def _closes(some: list[str]) -> np.ndarray:
    return contains(pd.Series(some, dtype=TEXT), ENDS_SENTENCE).to_numpy()


def _without_a_clause(source: str) -> list[str]:
    words = source.split()
    size = max(2, round(len(words) * _CLAUSE))
    starts = np.unique(np.linspace(0, len(words) - size, 8).round().astype(int))
    return [" ".join(words[:at] + words[at + size :]) for at in starts]


def _gain(vectors: np.ndarray) -> float:
    """How much closer the translation is to a shortened source, if it is close to it at all."""
    shortened = float((vectors[2:] @ vectors[0]).max())
    return shortened - float(vectors[1] @ vectors[0]) if shortened > 0.6 else 0.0


def _lost_clauses(pairs: Pairs, short: np.ndarray, encoder: Encoder) -> dict[int, float]:
    tried = [at for at in short.tolist() if 6 <= len(pairs.sources[at].split()) <= 60][:_MOST_TRIED]
    batches = [[pairs.translations[at], pairs.sources[at], *_without_a_clause(pairs.sources[at])] for at in tried]
    vectors = np.split(
        encoder.encode([text for batch in batches for text in batch]), np.cumsum([len(b) for b in batches], dtype=int)
    )
    gains = {at: _gain(own) for at, own in zip(tried, vectors, strict=False)}
    return {at: gain for at, gain in gains.items() if gain > _GAIN}


def truncations(pairs: Pairs, encoder: Encoder | None) -> tuple[dict[int, dict], str]:
    """The evidence for each truncated translation, and why lost clauses were not sought, if they were not."""
    ratios, spread = shortfalls(pairs)
    closed = _closes(pairs.translations)
    stops = _closes(pairs.sources) & ~closed & (closed.mean() > 0.6)
    plain = (ratios > np.maximum(0.55, 3.5 * spread)) | (stops & (ratios > np.maximum(0.25, 1.5 * spread)))
    found = {at: {"length_ratio": round(float(np.exp(-ratios[at])), 2)} for at in np.flatnonzero(plain).tolist()}
    if encoder is None:
        return found, "a lost clause shows only to a model (--no-models)"
    if not encoder.knows(*pairs.languages):
        return found, "a lost clause cannot be seen in languages that the model does not know"
    try:
        lost = _lost_clauses(pairs, np.flatnonzero(~plain & (ratios > np.maximum(0.15, spread))), encoder)
    except CurateError as error:
        return found, f"a lost clause was not sought: {error}"
    found |= {
        at: {"length_ratio": round(float(np.exp(-ratios[at])), 2), "score": round(gain, 3)} for at, gain in lost.items()
    }
    return found, ""
