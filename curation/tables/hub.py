"""Download a dataset from the Hugging Face Hub, as one dataset for each config."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote

from curation.errors import CurateError, require
from curation.tables.filenames import TABLE_SUFFIXES, TEXT_SUFFIXES, not_data
from curation.tables.folders import SCHEMA_FILE, FolderSearch, is_release_folder, release_location, with_unread
from curation.tables.hubcard import CARD_FILE, Card, Config, read_card
from curation.tables.location import Location, Unread

_ADDRESS = re.compile(
    r"hf://?(?:datasets/)?(?P<repository>[^/@]+(?:/[^/@]+)?)"
    r"(?:@(?P<revision>refs/convert/[^/]+|refs/pr/\d+|[^/]+))?(?:/(?P<inside>.*))?"
)
# The branch on which the Hub keeps its own conversion, as CONFIG/SPLIT/0000.parquet and without a card.
_CONVERTED = "refs/convert/parquet"
_DESCRIPTIONS = [CARD_FILE, "LICEN[CS]E*", "COPYING*", "NOTICE*", "CITATION*", SCHEMA_FILE]
_RELEASE_FILES = ["manifest.json", "ledger.jsonl", "schema.toml"]
_DATA_FILES = [f"*.{suffix}{ending}" for suffix in (*TABLE_SUFFIXES, *TEXT_SUFFIXES) for ending in ("", ".*")]


@dataclass(frozen=True)
class Repository:
    address: str
    """The name as the user gave it."""
    id: str
    revision: str | None
    client: ModuleType

    def download(self, patterns: Sequence[str]) -> Path:
        """Download the files that match, and return the folder that holds the revision."""
        try:
            folder = self.client.snapshot_download(
                self.id, repo_type="dataset", revision=self.revision, allow_patterns=list(patterns)
            )
        except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
            raise CurateError(f"{self.address}: cannot be downloaded: {self._cause(error)}") from error
        return Path(folder)

    def files(self) -> list[str]:
        """The names of all files. Offline there are none, and the audit goes by the cache."""
        try:
            return list(self.client.list_repo_files(self.id, repo_type="dataset", revision=self.revision))
        except Exception:  # as above
            return []

    def _cause(self, error: BaseException) -> str:
        errors = self.client.errors
        chain = [link for link in (error, error.__cause__) if link]
        statuses = {getattr(getattr(link, "response", None), "status_code", None) for link in chain}
        if any(isinstance(link, errors.GatedRepoError) for link in chain):
            return (
                f"the dataset is gated. Accept its terms at https://huggingface.co/datasets/{self.id}, "
                "and log in with `hf auth login` or set HF_TOKEN"
            )
        if any(isinstance(link, errors.RevisionNotFoundError) for link in chain):
            return f"it has no revision {self.revision!r}"
        if statuses & {401, 403, 404}:
            return "there is no such dataset, or it is private or gated. Log in with `hf auth login`, or set HF_TOKEN"
        return " ".join(str(error).split())[:300]


def download(address: str) -> list[Location]:
    """The datasets at `hf://OWNER/NAME[@REVISION][/PATH]`, where the path may also be a config's name."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise CurateError(f"{address}: is not of the form hf://OWNER/NAME[@REVISION][/PATH]")
    revision = unquote(parts["revision"] or "").replace("~parquet", _CONVERTED) or None
    client = require("huggingface_hub", "hub", f"Reading {address}")
    repository = Repository(address, parts["repository"], revision, client)
    name, inside = repository.id.rpartition("/")[2], (parts["inside"] or "").strip("/")
    root = repository.download([*_DESCRIPTIONS, *_RELEASE_FILES])
    if is_release_folder(root) and not inside:
        return [release_location(name, repository.download(["data/*.parquet"]))]
    files = repository.files()
    card = _converted_card(files) if revision == _CONVERTED else read_card(root)
    locations = _config_datasets(repository, name, card, inside) or _path_datasets(repository, name, card, inside)
    if not locations:
        raise CurateError(f"{address}: holds no table")
    absent = tuple(
        Unread(file, (not_data(root / file) or ["it is no table of a config, and was not downloaded"])[0])
        for file in files
        if not (root / file).exists() and f"{file}/".startswith(f"{inside}/".lstrip("/"))
    )
    return [replace(location, unread=(*location.unread, *absent)) for location in locations]


def _converted_card(files: Sequence[str]) -> Card:
    splits: dict[str, dict[str, tuple[str, ...]]] = {}
    for config, split, _ in (file.split("/") for file in files if file.count("/") == 2):
        splits.setdefault(config, {})[split.removeprefix("partial-")] = (f"{config}/{split}/*.parquet",)
    return Card(configs=[Config(name, patterns) for name, patterns in splits.items()])


def _config_datasets(repository: Repository, name: str, card: Card, inside: str) -> list[Location]:
    """A dataset for each config of the card, or for the one that `inside` names."""
    configs = [config for config in card.configs if inside in ("", config.name)]
    if not configs:
        return []
    # The client's `*` crosses folders, so it downloads at least what the card means.
    patterns = [pattern.replace("**/", "*") for config in configs for pattern in config.files]
    root = repository.download([narrowed for pattern in patterns for narrowed in _data_patterns(pattern)])
    locations = FolderSearch().card_datasets(name, root, card, apart=lambda _: True) if root.is_dir() else []
    return [
        location
        for location in with_unread(locations, root)
        if not inside or any(c.name == inside for c in location.configs)
    ]


def _data_patterns(pattern: str) -> list[str]:
    """Narrow a pattern for a whole folder to tables, so that its images and audio are not downloaded."""
    if not pattern.endswith("*") or pattern.rstrip("*")[-1:] not in ("", "/"):
        return [pattern]
    return [pattern.rstrip("*") + files for files in _DATA_FILES]


def _path_datasets(repository: Repository, name: str, card: Card, inside: str) -> list[Location]:
    """The tables of the whole repository, or of a file or folder in it, as one dataset."""
    root = repository.download([inside, *_data_patterns(f"{inside}/*")] if inside else _DATA_FILES)
    if not (root / inside).exists():
        return []
    if (root / inside).is_file():
        locations = [Location(name, root, (root / inside,), is_one_file=True)]
    else:
        locations = FolderSearch().card_datasets(name, root / inside, Card(), apart=lambda _: True)
    locations = with_unread([replace(location, root=root, license=card.license) for location in locations], root)
    # The cache may hold files from other paths, which are not part of this dataset.
    return [
        replace(
            location, unread=tuple(u for u in location.unread if u.file.startswith(inside) or not_data(root / u.file))
        )
        for location in locations
    ]
