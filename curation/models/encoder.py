"""Sentence embeddings, cached by content. PyTorch is imported only for a text that was never seen."""

import hashlib
import os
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

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The languages that the default model was trained on, from its card.
LANGUAGES = frozenset(
    [
        "ar",
        "bg",
        "ca",
        "cs",
        "da",
        "de",
        "el",
        "en",
        "es",
        "et",
        "fa",
        "fi",
        "fr",
        "gl",
        "gu",
        "he",
        "hi",
        "hr",
        "hu",
        "hy",
        "id",
        "it",
        "ja",
        "ka",
        "ko",
        "ku",
        "lt",
        "lv",
        "mk",
        "mn",
        "mr",
        "ms",
        "my",
        "nb",
        "nl",
        "no",
        "pl",
        "pt",
        "ro",
        "ru",
        "sk",
        "sl",
        "sq",
        "sr",
        "sv",
        "th",
        "tr",
        "uk",
        "ur",
        "vi",
        "zh",
    ]
)
_STEP = 512


def model_folder(model: str) -> str:
    """A local copy of a model: a folder as given, or a Hugging Face name, downloaded if need be."""
    if Path(model).is_dir():
        return model
    hub = require("huggingface_hub", "semantic", "This check")
    wanted = {"allow_patterns": ["*.json", "*.safetensors", "*.model", "*.txt"], "ignore_patterns": ["o*/*"]}
    with suppress(Exception):
        folder = Path(hub.snapshot_download(model, local_files_only=True, **wanted))
        if any(folder.glob("*.safetensors")) and any(folder.glob("tokenizer*")):
            return str(folder)
    try:
        # Asked first, since the download itself retries for minutes where there is no network.
        if not hub.constants.HF_HUB_OFFLINE:
            hub.get_session().head(hub.hf_hub_url(model, "config.json"), timeout=8)
        progress.note(f"downloading {model}")
        return str(hub.snapshot_download(model, **wanted))
    except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:120]
        raise CurateError(f"the model {model} is not on this machine and cannot be downloaded ({cause})") from error


def quiet_loading() -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    require("transformers", "semantic", "This check").logging.disable_progress_bar()


def open_cache(path: Path, table: str) -> sqlite3.Connection:
    """A cache of a model's results, or one in memory where the file is damaged or cannot be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        store = sqlite3.connect(path, timeout=60)
        store.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    except (OSError, sqlite3.Error) as error:
        progress.note(f"{path}: not usable as a cache ({error}); going on without it")
        store = sqlite3.connect(":memory:")
        store.execute(f"CREATE TABLE {table}")
    return store


class Encoder:
    def __init__(self, model: str | None = None, cache: Path | None = None) -> None:
        self.name = model or os.environ.get("CURATE_ENCODER") or DEFAULT_MODEL
        self._cache = cache or cache_folder() / "embeddings-1.sqlite"
        self._failure: CurateError | None = None

    def knows(self, *languages: str) -> bool:
        """Whether the model was trained on these languages. One of the user's own is taken to be."""
        return self.name != DEFAULT_MODEL or all(not code or code in LANGUAGES for code in languages)

    @cached_property
    def _model(self) -> Any:
        if self._failure:
            raise self._failure
        try:
            folder = model_folder(self.name)
            progress.note(f"loading {self.name}")
            quiet_loading()
            library = require("sentence_transformers", "semantic", "This check")
            try:
                return library.SentenceTransformer(folder)  # on a GPU where there is one
            except (OSError, ValueError) as error:
                raise CurateError(f"the model {self.name} cannot be loaded: {error}") from error
        except CurateError as error:
            self._failure = error
            raise

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text. Each distinct text is embedded once, among others of its length."""
        keys = {text: hashlib.blake2b(f"{self.name}\0{text}".encode(), digest_size=16).digest() for text in texts}
        with closing(open_cache(self._cache, "vectors (key BLOB PRIMARY KEY, vector BLOB)")) as store:
            known = self._stored(store, list(keys.values()))
            fresh = sorted((text for text, key in keys.items() if key not in known), key=len)
            for start in progress.track(range(0, len(fresh), _STEP), f"embedding {len(fresh):,} texts, batch"):
                batch = fresh[start : start + _STEP]
                size = 128 if len(batch[-1]) < 100 else 32
                vectors = self._model.encode(batch, batch_size=size, normalize_embeddings=True, show_progress_bar=False)
                rows = [(keys[text], row.tobytes()) for text, row in zip(batch, vectors.astype("<f4"), strict=True)]
                known.update(rows)
                with suppress(sqlite3.Error), store:
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        if not len(texts):
            return np.zeros((0, 0), np.float32)
        return np.frombuffer(b"".join(known[keys[text]] for text in texts), "<f4").reshape(len(texts), -1)

    @staticmethod
    def _stored(store: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with suppress(sqlite3.Error):
            for start in range(0, len(keys), 900):
                batch = keys[start : start + 900]
                marks = ",".join("?" * len(batch))
                found.update(store.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", batch))
        return found
