"""Does one text entail another, contradict it, or neither? Asked of a cross-encoder, and cached by content."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from curation import progress
from curation.errors import CurateError, require
from curation.files import cache_folder
from curation.models.encoder import model_folder, open_cache, quiet_loading

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"

# The columns of every result, whatever order the model's own head has.
ENTAILS, NEUTRAL, CONTRADICTS = range(3)
_LABEL_STEMS = (("entail", "support"), ("neutral", "not enough", "nei"), ("contradict", "refute"))
_BATCH = 16
_MAX_TOKENS = 512

Pair = tuple[str, str]


class Entailment:
    """A three-way inference model, by its name on the Hugging Face Hub or its folder. Loaded on first need."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model

    def judge(self, pairs: Sequence[Pair]) -> np.ndarray:
        """One row of probabilities (entails, neutral, contradicts) for each (premise, hypothesis).

        Each batch is stored as it ends, so that an interrupted run goes on where it stopped.
        """
        keys = {pair: hashlib.sha256(json.dumps([self._identity, *pair]).encode()).digest() for pair in pairs}
        known: dict[Pair, Sequence[float]] = {}
        with closing(_open_cache()) as cache:
            for pair, key in keys.items():
                if row := cache.execute("SELECT e, n, c FROM judged WHERE key = ?", (key,)).fetchone():
                    known[pair] = row
            # Pairs of like length share a batch, which saves padding.
            missing = sorted((pair for pair in keys if pair not in known), key=lambda pair: len("".join(pair)))
            batches = [missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH)]
            for batch in progress.track(batches, "entailment, batches"):
                known.update(zip(batch, self._infer(batch), strict=True))
                with suppress(sqlite3.Error), cache:  # a full disk costs the cache, not the run
                    rows = [(keys[pair], *known[pair]) for pair in batch]
                    cache.executemany("INSERT OR REPLACE INTO judged VALUES (?, ?, ?, ?)", rows)
        return np.array([known[pair] for pair in pairs], dtype=float).reshape(-1, 3)

    @cached_property
    def _identity(self) -> str:
        """What the cache files results under. A folder may be trained again in place, so its files count too."""
        folder = Path(self.model)
        if not folder.is_dir():
            return self.model
        stamps = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
        return f"{folder.resolve()} {stamps}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any, list[int]]:
        transformers = require("transformers", "semantic", "The entailment model")
        torch = require("torch", "semantic", "The entailment model")
        folder = model_folder(self.model)
        progress.note(f"loading {self.model}")
        quiet_loading()
        try:
            order = _label_order(self.model, transformers.AutoConfig.from_pretrained(folder).id2label)
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            # Some checkpoints are stored in half precision, which a CPU runs many times slower.
            network = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise CurateError(f"the entailment model {self.model} cannot be loaded: {cause}") from error
        return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu").eval(), order

    def _infer(self, batch: Sequence[Pair]) -> list[list[float]]:
        tokenizer, network, order = self._loaded
        import torch

        premises, hypotheses = map(list, zip(*batch, strict=True))
        limit = min(_MAX_TOKENS, tokenizer.model_max_length)
        inputs = tokenizer(premises, hypotheses, padding=True, truncation=True, max_length=limit, return_tensors="pt")
        with torch.inference_mode():
            return network(**inputs.to(network.device)).logits.softmax(-1)[:, order].tolist()


def _label_order(model: str, labels: dict[int, str]) -> list[int]:
    names = {int(index): label.lower().replace("_", " ") for index, label in labels.items()}
    order = [index for stems in _LABEL_STEMS for index, name in names.items() if name.startswith(stems)]
    if sorted(order) != [0, 1, 2] or len(names) != 3:
        shown = ", ".join(list(labels.values())[:5])
        raise CurateError(
            f"{model} is not an entailment model: its labels are {shown}, not entailment, neutral, contradiction"
        )
    return order


def _open_cache() -> sqlite3.Connection:
    return open_cache(
        cache_folder() / "entailment-1.sqlite", "judged (key BLOB PRIMARY KEY, e REAL, n REAL, c REAL) WITHOUT ROWID"
    )
