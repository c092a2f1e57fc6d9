"""Download a dataset from the Hugging Face Hub, as one dataset for each config."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote

from curation.errors import CurateError, require
from curation.tables.filenames import TABLE_SUFFIXES, TEXT_SUFFIXES, non_data_kind
from curation.tables.folders import FolderSearch
from curation.tables.hubcard import CARD_FILE, Card, Config, read_card
from curation.tables.location import (
    RELEASE_LEDGER,
    RELEASE_MANIFEST,
    RELEASE_SCHEMA,
    SCHEMA_FILE,
    Location,
    Unread,
    is_release_folder,
    release_location,
)
from curation.tables.unread import with_unread

_ADDRESS = re.compile(
    r"hf://?(?:datasets/)?(?P<repository>[^/@]+(?:/[^/@]+)?)"
    r"(?:@(?P<revision>refs/convert/[^/]+|refs/pr/\d+|[^/]+))?(?:/(?P<subpath>.*))?"
)
# The branch on which the Hub keeps its own conversion, as CONFIG/SPLIT/0000.parquet and without a card.
_PARQUET_BRANCH = "refs/convert/parquet"
_DESCRIBING_FILES = [CARD_FILE, "LICEN[CS]E*", "COPYING*", "NOTICE*", "CITATION*", SCHEMA_FILE]
_DATA_FILES = [f"*.{suffix}{ending}" for suffix in (*TABLE_SUFFIXES, *TEXT_SUFFIXES) for ending in ("", ".*")]
_LONGEST_CAUSE = 300


@dataclass(frozen=True)
class HubRepository:
    """One revision of a dataset on the Hub."""

    address: str
    """The name as the user gave it."""
    id: str
    revision: str | None
    client: ModuleType
    """The module `huggingface_hub`, which is an optional dependency."""

    def download(self, patterns: Sequence[str]) -> Path:
        """Download the files that match, and return the folder that holds the revision."""
        try:
            folder = self.client.snapshot_download(
                self.id, repo_type="dataset", revision=self.revision, allow_patterns=list(patterns)
            )
        except Exception as error:  # the client raises its own errors, its HTTP library's and OSError
            raise CurateError(f"{self.address} cannot be downloaded: {self._cause(error)}") from error
        return Path(folder)

    def list_files(self) -> list[str]:
        """The names of all files. Offline the list is empty, and only the cached files are known."""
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
                "and log in with `hf auth login` or set HF_TOKEN."
            )
        if any(isinstance(link, errors.RevisionNotFoundError) for link in chain):
            return f"it has no revision {self.revision!r}."
        if statuses & {401, 403, 404}:
            return "there is no such dataset, or it is private or gated. Log in with `hf auth login`, or set HF_TOKEN."
        return " ".join(str(error).split())[:_LONGEST_CAUSE]


def download(address: str) -> list[Location]:
    """The datasets at `hf://OWNER/NAME[@REVISION][/PATH]`, where the path may also be a config's name."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise CurateError(f"{address} is not of the form hf://OWNER/NAME[@REVISION][/PATH].")
    revision = unquote(parts["revision"] or "").replace("~parquet", _PARQUET_BRANCH) or None
    client = require("huggingface_hub", "hub", f"Reading {address}")
    repository = HubRepository(address, parts["repository"], revision, client)
    name, subpath = repository.id.rpartition("/")[2], (parts["subpath"] or "").strip("/")
    root = repository.download([*_DESCRIBING_FILES, RELEASE_MANIFEST, RELEASE_LEDGER, RELEASE_SCHEMA])
    if is_release_folder(root) and not subpath:
        return [release_location(name, repository.download(["data/*.parquet"]))]
    files = repository.list_files()
    card = _converted_card(files) if revision == _PARQUET_BRANCH else read_card(root)
    locations = _config_datasets(repository, name, card, subpath) or _path_datasets(repository, name, card, subpath)
    if not locations:
        raise CurateError(f"{address} holds no table.")
    absent = tuple(_not_downloaded(root, files, subpath))
    return [replace(location, unread=(*location.unread, *absent)) for location in locations]


def _not_downloaded(root: Path, files: Sequence[str], subpath: str) -> Iterator[Unread]:
    """The repository's files at or below `subpath` that are not on disk."""
    for file in files:
        is_in_subpath = not subpath or file == subpath or file.startswith(f"{subpath}/")
        if is_in_subpath and not (root / file).exists():
            kind = non_data_kind(root / file)
            yield Unread(file, kind.reason if kind else "it is not a table of any config, and was not downloaded")


def _converted_card(files: Sequence[str]) -> Card:
    """A card for the Parquet branch, made from the names of its folders."""
    splits: dict[str, dict[str, tuple[str, ...]]] = {}
    for config, split, _ in (file.split("/") for file in files if file.count("/") == 2):
        splits.setdefault(config, {})[split.removeprefix("partial-")] = (f"{config}/{split}/*.parquet",)
    return Card(configs=[Config(name, patterns) for name, patterns in splits.items()])


def _config_datasets(repository: HubRepository, name: str, card: Card, subpath: str) -> list[Location]:
    """A dataset for each config of the card, or for the one that `subpath` names."""
    configs = [config for config in card.configs if subpath in ("", config.name)]
    if not configs:
        return []
    # The client's `*` crosses folders, so it downloads at least what the card means.
    patterns = [pattern.replace("**/", "*") for config in configs for pattern in config.files]
    root = repository.download([narrowed for pattern in patterns for narrowed in _data_patterns(pattern)])
    locations = FolderSearch().card_datasets(name, root, card) if root.is_dir() else []
    locations = with_unread(locations, root)
    if not subpath:
        return locations
    return [location for location in locations if any(config.name == subpath for config in location.configs)]


def _data_patterns(pattern: str) -> list[str]:
    """Narrow a pattern for a whole folder to tables, so that its images and audio are not downloaded."""
    folder = pattern.rstrip("*")
    is_whole_folder = pattern.endswith("*") and (not folder or folder.endswith("/"))
    return [folder + files for files in _DATA_FILES] if is_whole_folder else [pattern]


def _path_datasets(repository: HubRepository, name: str, card: Card, subpath: str) -> list[Location]:
    """The tables of the whole repository, or of a file or folder in it, as one dataset."""
    root = repository.download([subpath, *_data_patterns(f"{subpath}/*")] if subpath else _DATA_FILES)
    if not (root / subpath).exists():
        return []
    if (root / subpath).is_file():
        locations = [Location(name, root, (root / subpath,), is_one_file=True)]
    else:
        locations = FolderSearch().card_datasets(name, root / subpath, Card())
    locations = with_unread([replace(location, root=root, license=card.license) for location in locations], root)
    return [_without_other_paths(location, subpath) for location in locations]


def _without_other_paths(location: Location, subpath: str) -> Location:
    """Do not list as unread the data that the cache holds from other paths of the repository."""
    unread = (
        entry
        for entry in location.unread
        if entry.file.startswith(subpath) or non_data_kind(location.root / entry.file)
    )
    return replace(location, unread=tuple(unread))
