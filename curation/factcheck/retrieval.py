"""Rank a corpus's passages for a query: BM25, joined by embeddings where they are asked for."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import bm25s
import numpy as np
import py3langid
import Stemmer
from bm25s import stopwords

from curation.factcheck.corpus import Corpus
from curation.factcheck.records import Evidence
from curation.models.encoder import Encoder

_STOP_WORDS = {
    "en": stopwords.STOPWORDS_EN_PLUS,
    "de": stopwords.STOPWORDS_GERMAN,
    "es": stopwords.STOPWORDS_SPANISH,
    "fr": stopwords.STOPWORDS_FRENCH,
    "it": stopwords.STOPWORDS_ITALIAN,
    "nl": stopwords.STOPWORDS_DUTCH,
    "pt": stopwords.STOPWORDS_PORTUGUESE,
    "ru": stopwords.STOPWORDS_RUSSIAN,
}
# Chinese, Japanese and Thai put no spaces between words, so each of their characters is a term.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
# Reciprocal rank fusion, with its customary constant.
_FUSION = 60
_FUSED = 50
_LEAST_COSINE = 0.3


class Hit(NamedTuple):
    source: Evidence
    relevance: float
    """From 0 to 1, and comparable between queries, which a BM25 score is not."""


class Index:
    def __init__(self, corpus: Corpus, encoder: Encoder | None = None) -> None:
        self.corpus, self.encoder = corpus, encoder
        texts = [f"{passage.title} {passage.text}" for passage in corpus.passages]
        spread = corpus.passages[:: max(len(texts) // 200, 1)]
        self.language: str = py3langid.classify(" ".join(passage.text[:200] for passage in spread))[0]
        self._stop_words = frozenset(_STOP_WORDS.get(self.language, ()))
        try:
            self._stem = Stemmer.Stemmer(self.language).stemWords
        except KeyError:
            self._stem = list
        self._turn = threading.Lock()  # a stemmer must not be shared between threads
        self._bm25 = bm25s.BM25()
        documents = [self.terms(text) or [""] for text in texts]
        self._bm25.index(documents, show_progress=False)
        self._holding = Counter(term for document in documents for term in set(document))
        self._vectors = encoder.encode(texts) if encoder else None

    @property
    def ranking(self) -> str:
        return f"BM25 and {self.encoder.name}" if self.encoder else "BM25"

    def terms(self, text: str) -> list[str]:
        words = _TERM.findall(unicodedata.normalize("NFKC", text).casefold())
        with self._turn:
            return self._stem([word for word in words if word not in self._stop_words])

    def search(self, queries: Sequence[str], limit: int) -> list[list[Hit]]:
        """For each query its best passages, and none that has nothing in common with it."""
        with self._turn:
            vectors = self.encoder.encode(queries) if self.encoder else None
        return [self._hits(query, None if vectors is None else vectors[at], limit) for at, query in enumerate(queries)]

    def _hits(self, query: str, vector: np.ndarray | None, limit: int) -> list[Hit]:
        passages, terms = self.corpus.passages, self.terms(query)
        nearness = np.zeros(len(passages))
        scores = self._bm25.get_scores(terms) if terms else nearness
        if vector is not None and self._vectors is not None:
            nearness = (self._vectors @ vector - _LEAST_COSINE) / (1 - _LEAST_COSINE)
            scores = _fused(scores, nearness)
        # A paraphrase shares few terms, so an embedding may speak for it instead.
        return [
            Hit(passages[at], max(self.share(query, f"{passages[at].title} {passages[at].text}"), float(nearness[at])))
            for at in _best(scores, limit)
        ]

    def share(self, query: str, text: str) -> float:
        """How much of the query's terms the text holds, with rare terms counting for more."""
        total, held = len(self.corpus.passages), set(self.terms(text))
        rarity = {term: math.log1p(total / (self._holding[term] + 1)) for term in self.terms(query)}
        return sum(weight for term, weight in rarity.items() if term in held) / (sum(rarity.values()) or 1)


def _best(scores: np.ndarray, limit: int) -> np.ndarray:
    places = np.flatnonzero(scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:limit]]


def _fused(*rankings: np.ndarray) -> np.ndarray:
    total = np.zeros(len(rankings[0]))
    for scores in rankings:
        best = _best(scores, _FUSED)
        total[best] += 1 / (_FUSION + np.arange(1, len(best) + 1))
    return total
