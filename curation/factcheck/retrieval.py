"""Rank a corpus's passages for a query with BM25, and optionally with embeddings as well."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import bm25s
import numpy as np
import py3langid
import Stemmer
from bm25s import stopwords

from curation.factcheck.corpus import Corpus
from curation.factcheck.records import Evidence
from curation.models.encoder import Encoder
from curation.text.language import UNSPACED_SCRIPTS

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
# In scripts without spaces, each character is a term.
_TERM = re.compile(rf"[{UNSPACED_SCRIPTS}]|[^\W_{UNSPACED_SCRIPTS}]+")
# The customary constant of reciprocal rank fusion.
_FUSION_OFFSET = 60
# The rest were chosen by judgement.
_RANKS_FUSED = 50
_COSINE_OF_UNRELATED_TEXTS = 0.3
_LANGUAGE_SAMPLE_PASSAGES = 200
_LANGUAGE_SAMPLE_CHARACTERS = 200


class RankedPassage(NamedTuple):
    source: Evidence
    relevance: float
    """From 0 to 1. Unlike a BM25 score, it can be compared between queries."""


class Index:
    """A search index in memory. Several threads may search it at once."""

    def __init__(self, corpus: Corpus, encoder: Encoder | None = None) -> None:
        self.corpus, self.encoder = corpus, encoder
        self.language = _language_of(corpus.passages)
        self._stop_words = frozenset(_STOP_WORDS.get(self.language, ()))
        self._stem = _stemmer(self.language)
        self._lock = threading.Lock()  # the stemmer and the encoder serve one thread at a time
        self._texts = [f"{passage.title} {passage.text}" for passage in corpus.passages]
        terms_by_passage = [self.terms(text) or [""] for text in self._texts]
        self._bm25 = bm25s.BM25()
        self._bm25.index(terms_by_passage, show_progress=False)
        self._document_frequency = Counter(term for terms in terms_by_passage for term in set(terms))
        self._vectors = encoder.encode(self._texts) if encoder else None

    @property
    def ranking(self) -> str:
        """The name of the ranking method, as results record it."""
        return f"BM25 and {self.encoder.name}" if self.encoder else "BM25"

    def terms(self, text: str) -> list[str]:
        """The text's words in lower case and stemmed, without stop words."""
        words = _TERM.findall(unicodedata.normalize("NFKC", text).casefold())
        with self._lock:
            return self._stem([word for word in words if word not in self._stop_words])

    def term_coverage(self, query: str, text: str) -> float:
        """The share of the query's terms that the text contains, weighted by inverse document frequency."""
        text_terms = set(self.terms(text))
        weights = {
            term: math.log1p(len(self._texts) / (self._document_frequency[term] + 1)) for term in self.terms(query)
        }
        if not weights:
            return 0.0
        return sum(weight for term, weight in weights.items() if term in text_terms) / sum(weights.values())

    def search(self, queries: Sequence[str], limit: int) -> list[list[RankedPassage]]:
        """For each query, up to `limit` passages, best first. Passages unrelated to the query are left out."""
        if self.encoder is None:
            return [self._search_one(query, None, limit) for query in queries]
        with self._lock:
            vectors = self.encoder.encode(queries)
        return [self._search_one(query, vector, limit) for query, vector in zip(queries, vectors, strict=True)]

    def _search_one(self, query: str, vector: np.ndarray | None, limit: int) -> list[RankedPassage]:
        terms = self.terms(query)
        scores = self._bm25.get_scores(terms) if terms else np.zeros(len(self._texts))
        similarity = np.zeros(len(self._texts))
        if vector is not None and self._vectors is not None:
            # The cosine, rescaled so that unrelated texts get 0 and equal texts 1.
            similarity = (self._vectors @ vector - _COSINE_OF_UNRELATED_TEXTS) / (1 - _COSINE_OF_UNRELATED_TEXTS)
            scores = _reciprocal_rank_fusion(scores, similarity)
        ranked = []
        for position in _best_positions(scores, limit):
            # A paraphrase shares few terms with the query, so its similarity counts if that is higher.
            relevance = max(self.term_coverage(query, self._texts[position]), float(similarity[position]))
            ranked.append(RankedPassage(self.corpus.passages[position], relevance))
        return ranked


def _language_of(passages: Sequence[Evidence]) -> str:
    """The language code for the beginnings of passages taken evenly from the whole corpus."""
    step = max(len(passages) // _LANGUAGE_SAMPLE_PASSAGES, 1)
    text = " ".join(passage.text[:_LANGUAGE_SAMPLE_CHARACTERS] for passage in passages[::step])
    language, _ = py3langid.classify(text)
    return language


def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    """A function that stems words, or leaves them as they are if the language has no stemmer."""
    try:
        return Stemmer.Stemmer(language).stemWords
    except KeyError:
        return list


def _best_positions(scores: np.ndarray, limit: int) -> np.ndarray:
    """The positions of the highest scores above 0, best first."""
    positions = np.flatnonzero(scores > 0)
    return positions[np.argsort(-scores[positions], kind="stable")[:limit]]


def _reciprocal_rank_fusion(*rankings: np.ndarray) -> np.ndarray:
    fused = np.zeros(len(rankings[0]))
    for scores in rankings:
        best = _best_positions(scores, _RANKS_FUSED)
        fused[best] += 1 / (_FUSION_OFFSET + np.arange(1, len(best) + 1))
    return fused
