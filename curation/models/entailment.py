"""Judge whether one text entails another, contradicts it, or does neither. Judgements are cached by content."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from curation.errors import CurateError
from curation.models.cache import ResultCache, Row
from curation.models.identity import name_in_cache
from curation.models.loading import load_cross_encoder, load_labels

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"

# The columns of every result, whatever the order of the model's own labels.
ENTAILS, NEUTRAL, CONTRADICTS = range(3)
# For each of those columns, how a model's label for it may begin.
_LABEL_PREFIXES = (("entail", "support"), ("neutral", "not enough", "nei"), ("contradict", "refute"))
# The usual input limit of BERT-like models. Some tokenizers declare none.
_MAX_TOKENS = 512
# The sizes were chosen by judgement.
_BATCH_SIZE = 16
_CACHE = ResultCache(
    "entailment-1.sqlite",
    "judged",
    "(key BLOB PRIMARY KEY, e REAL, n REAL, c REAL) WITHOUT ROWID",
    results_per_write=_BATCH_SIZE,
)

Pair = tuple[str, str]
"""A premise and a hypothesis."""


class Entailment:
    """A natural language inference model, by its name on the Hugging Face Hub or its folder. Loaded on first need."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model

    def judge(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Return one row of probabilities for each pair, with the columns ENTAILS, NEUTRAL and CONTRADICTS."""
        keys = {pair: hashlib.sha256(json.dumps([self._name_in_cache, *pair]).encode()).digest() for pair in pairs}
        rows = _CACHE.get_or_compute(
            keys, self._predict, length=lambda pair: sum(map(len, pair)), activity="judging {count:,} pairs of texts"
        )
        return np.array([rows[pair] for pair in pairs], dtype=float).reshape(-1, 3)

    def _predict(self, pairs: list[Pair]) -> list[Row]:
        # The labels come first, so that a model of another kind is refused before its weights are loaded.
        columns = self._label_positions
        probabilities = self._cross_encoder.predict(
            pairs, batch_size=_BATCH_SIZE, activation_fn=lambda logits: logits.softmax(-1), show_progress_bar=False
        )
        return probabilities[:, columns].tolist()

    @cached_property
    def _cross_encoder(self) -> Any:
        return load_cross_encoder(self.model, _MAX_TOKENS)

    @cached_property
    def _label_positions(self) -> list[int]:
        """Where entailment, neutral and contradiction stand in the model's output."""
        labels = load_labels(self.model)
        positions = [
            int(position)
            for prefixes in _LABEL_PREFIXES
            for position, label in labels.items()
            if label.lower().replace("_", " ").startswith(prefixes)
        ]
        if sorted(positions) != [0, 1, 2] or len(labels) != 3:
            raise CurateError(
                f"{self.model} is not an entailment model: its labels are {', '.join(list(labels.values())[:5])}. "
                "Name a model with the labels entailment, neutral and contradiction."
            )
        return positions

    @cached_property
    def _name_in_cache(self) -> str:
        return name_in_cache(self.model)
