"""Sentence embeddings, cached by content. PyTorch is imported only if some text is not in the cache."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from curation.errors import CurateError
from curation.models.cache import ResultCache, Row
from curation.models.identity import name_in_cache
from curation.models.loading import load_sentence_encoder

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The languages that the default model was trained on, from its card.
LANGUAGES = frozenset({
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi",
    "hr", "hu", "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nb",
    "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh",
})  # fmt: skip

# The sizes were chosen by judgement.
_BATCH_SIZE = 32
_BATCH_SIZE_FOR_SHORT_TEXTS = 128
_SHORT_TEXT_CHARACTERS = 100
_CACHE = ResultCache("embeddings-1.sqlite", "vectors", "(key BLOB PRIMARY KEY, vector BLOB)", results_per_write=512)
_STORED_TYPE = np.dtype("<f4")


class Encoder:
    """A sentence-transformers model: the one named, else `$CURATE_ENCODER`, else the default. Loaded on first need."""

    def __init__(self, model: str | None = None) -> None:
        self.name = model or os.environ.get("CURATE_ENCODER") or DEFAULT_MODEL
        self._loading_error: CurateError | None = None

    def knows(self, *languages: str) -> bool:
        """True if the model was trained on these languages. Any model but the default is assumed to know them all."""
        return self.name != DEFAULT_MODEL or all(not code or code in LANGUAGES for code in languages)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return a matrix with one row for each text: its embedding, of length 1. Repeated texts are embedded once."""
        if len(texts) == 0:
            return np.zeros((0, 0), _STORED_TYPE)
        model = self._name_in_cache
        keys = {text: hashlib.blake2b(f"{model}\0{text}".encode(), digest_size=16).digest() for text in texts}
        rows = _CACHE.get_or_compute(keys, self._embed, length=len, activity="embedding {count:,} texts")
        return np.frombuffer(b"".join(rows[text][0] for text in texts), _STORED_TYPE).reshape(len(texts), -1)

    def _embed(self, texts: list[str]) -> list[Row]:
        are_short = max(map(len, texts)) < _SHORT_TEXT_CHARACTERS
        batch_size = _BATCH_SIZE_FOR_SHORT_TEXTS if are_short else _BATCH_SIZE
        vectors = self._model.encode(texts, batch_size=batch_size, normalize_embeddings=True, show_progress_bar=False)
        return [(vector.tobytes(),) for vector in vectors.astype(_STORED_TYPE)]

    @cached_property
    def _name_in_cache(self) -> str:
        return name_in_cache(self.name)

    @cached_property
    def _model(self) -> Any:
        # Several rules share one encoder. Only the first should wait for a download that fails.
        if self._loading_error:
            raise self._loading_error
        try:
            return load_sentence_encoder(self.name)
        except CurateError as error:
            self._loading_error = error
            raise
