"""Download models from the Hugging Face Hub, and load them. A model's name may also be the path of a folder.

Only this module imports PyTorch, transformers and sentence-transformers, and only when a model is loaded.
Models run on a GPU if there is one.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from curation import progress
from curation.errors import CurateError, require

_WANTED = ["*.json", "*.safetensors", "*.model", "*.spm", "*.txt"]
# Many repositories hold the same weights again in the folders onnx/ and openvino/.
_IGNORED = ["o*/*"]
# Weights in PyTorch's older format, which are taken only from a folder that has no safetensors.
_OLDER_WEIGHTS = "pytorch_model*.bin"
_PROBE_TIMEOUT_SECONDS = 8
_LONGEST_CAUSE = 120


def load_sentence_encoder(name: str) -> Any:
    """Return a `SentenceTransformer`."""
    with _loading(name, "a sentence encoder") as folder:
        progress.note(f"Loading the model {name}.")
        return _library("sentence_transformers", name).SentenceTransformer(folder)


def load_labels(name: str) -> dict[int, str]:
    """Return a classifier's label for each position of its output, without loading its weights."""
    with _loading(name, "a classifier") as folder:
        return _library("transformers", name).AutoConfig.from_pretrained(folder).id2label


def load_cross_encoder(name: str, max_tokens: int) -> Any:
    """Return a `CrossEncoder` that cuts its input at `max_tokens`, or at the model's own limit if that is lower."""
    with _loading(name, "a cross-encoder") as folder:
        progress.note(f"Loading the model {name}.")
        # Some checkpoints are stored in half precision, which a CPU runs many times slower.
        precision = {"dtype": _library("torch", name).float32}
        library = _library("sentence_transformers", name)
        model = library.CrossEncoder(folder, local_files_only=True, model_kwargs=precision)
    model.tokenizer.model_max_length = min(max_tokens, model.tokenizer.model_max_length)
    return model


def load_translator(name: str) -> tuple[Any, Any]:
    """Return the tokenizer and the network of a sequence-to-sequence model."""
    with _loading(name, "a translation model") as folder:
        transformers, torch = _library("transformers", name), _library("torch", name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu")


def model_folder(name: str) -> str:
    """Return the folder that holds the model's files, after downloading them if they are not on this machine."""
    if Path(name).is_dir():
        return name
    hub = _library("huggingface_hub", name)
    return _earlier_download(hub, name) or _download(hub, name)


def _earlier_download(hub: ModuleType, name: str) -> str | None:
    """The model's folder in the Hub's cache, unless it lacks the weights or the tokenizer. Uses no network."""
    with suppress(Exception):
        folder = Path(
            hub.snapshot_download(name, local_files_only=True, allow_patterns=_WANTED, ignore_patterns=_IGNORED)
        )
        has_weights = any(folder.glob("*.safetensors")) or any(folder.glob(_OLDER_WEIGHTS))
        if has_weights and _has_tokenizer(folder):
            return str(folder)
    return None


def _has_tokenizer(folder: Path) -> bool:
    """A Marian model has a `tokenizer_config.json` and a `vocab.json`, but also needs its SentencePiece models."""
    if (folder / "vocab.json").exists():
        return any(any(folder.glob(name)) for name in ("tokenizer.json", "merges.txt", "*.spm", "*.model"))
    return any(folder.glob("tokenizer*"))


def _download(hub: ModuleType, name: str) -> str:
    try:
        # Without a network this request fails in seconds, whereas the download would retry for minutes.
        if not hub.constants.HF_HUB_OFFLINE:
            hub.get_session().head(hub.hf_hub_url(name, "config.json"), timeout=_PROBE_TIMEOUT_SECONDS)
        progress.note(f"Downloading the model {name}.")
        revision = _served_revision(hub, name)
        wanted = [*_WANTED, *_older_weights(hub.list_repo_files(name, revision=revision))]
        return str(hub.snapshot_download(name, revision=revision, allow_patterns=wanted, ignore_patterns=_IGNORED))
    except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
        cause = _first_line(error)[:_LONGEST_CAUSE]
        raise CurateError(
            f"The model {name} is not on this machine and cannot be downloaded ({cause}). "
            "Check its name and the network."
        ) from error


def _older_weights(files: Sequence[str]) -> list[str]:
    """Those of a repository's files that hold weights which it does not also have as safetensors."""
    paths = list(map(PurePosixPath, files))
    converted = {path.parent for path in paths if path.suffix == ".safetensors"}
    return [str(path) for path in paths if path.match(_OLDER_WEIGHTS) and path.parent not in converted]


def _served_revision(hub: ModuleType, name: str) -> str:
    """The commit that the model's files come from. A mirror of the Hub may list a newer one than it has files for."""
    try:
        return Path(hub.hf_hub_download(name, "config.json")).parent.name
    except hub.errors.EntryNotFoundError:  # some sentence encoders have all their files in subfolders
        return "main"


@contextmanager
def _loading(name: str, kind: str) -> Iterator[str]:
    """Yield the model's folder, with the libraries' logging silenced and their errors turned into `CurateError`."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    _library("transformers", name).logging.disable_progress_bar()
    try:
        yield model_folder(name)
    except (OSError, ValueError, ImportError) as error:
        raise CurateError(f"The model {name} cannot be loaded as {kind}: {_first_line(error)}") from error


def _library(module: str, model: str) -> ModuleType:
    return require(module, "semantic", f"The model {model}")


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
