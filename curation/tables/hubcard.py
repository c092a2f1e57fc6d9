"""Read a Hugging Face dataset card: its licence, and which files make up each config and split."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

CARD_FILE = "README.md"
FRONT_MATTER = re.compile(r"\ufeff?\s*---[ \t]*\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
DEFAULT_CONFIG = "default"
HUB_SPLITS = {"dev": "validation", "eval": "test"}
"""What `datasets` calls the splits that it finds by these words in file names."""
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_LONGEST_CAUSE = 200


@dataclass(frozen=True)
class Config:
    """One subset of a dataset on the Hub."""

    name: str
    splits: Mapping[str, tuple[str, ...]]
    """The files of each split, or the patterns for them. The split "" is one that the card does not name."""
    features: Sequence[Mapping[str, Any]] = ()
    """The columns and their types, in the card's own notation."""
    is_default: bool = False
    lists_files: bool = True
    """False where the card gives a folder at most, and leaves the splits to the files' names."""

    @property
    def files(self) -> list[str]:
        return [file for files in self.splits.values() for file in files]


@dataclass(frozen=True)
class Card:
    """What the YAML front matter of a README says."""

    license: str = ""
    configs: Sequence[Config] = ()
    describes_folder: bool = False
    """True if the card is about the tables in its folder and all below it, even if it cannot be read."""
    problem: str = ""
    """Why its front matter cannot be read."""


def read_card(folder: Path) -> Card:
    """Return what the front matter of a folder's README says, which is nothing if it has none."""
    path = folder / CARD_FILE
    front_matter = FRONT_MATTER.match(path.read_text(encoding="utf-8", errors="replace")) if path.is_file() else None
    if not front_matter or not re.search(r"^\W?(configs|dataset_info|license)\W?:", front_matter[1], re.MULTILINE):
        return Card()
    describes_folder = bool(re.search(r"^\W?(configs|dataset_info)\W?:", front_matter[1], re.MULTILINE))
    try:
        document = yaml.safe_load(front_matter[1])
        return Card(_licence(document), _configs(document), describes_folder)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else " ".join(str(error).split())
        problem = f"its front matter cannot be read: {cause[:_LONGEST_CAUSE]}"
        return Card(describes_folder=describes_folder, problem=problem)


def as_list(value: Any) -> list[Any]:
    """Return a YAML value that may be a list, a single item or null as a list."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _licence(document: Mapping[str, Any]) -> str:
    names = [name for name in as_list(document.get("license")) if isinstance(name, str) and name != "unknown"]
    if names == ["other"] and isinstance(document.get("license_name"), str):
        return str(document["license_name"])
    return " AND ".join(names)


def _configs(document: Mapping[str, Any]) -> list[Config]:
    infos = {str(info.get("config_name", DEFAULT_CONFIG)): info for info in as_list(document.get("dataset_info"))}
    # Old cards list names alone under `configs`, which says nothing about the files.
    entries = [entry for entry in as_list(document.get("configs")) if isinstance(entry, dict)]
    if not entries and (infos or "configs" in document):
        entries = [{"config_name": DEFAULT_CONFIG}]
    configs = []
    for entry in entries:
        name, splits = str(entry["config_name"]), _splits(entry)
        features = infos.get(name, {}).get("features") or ()
        is_default, lists_files = bool(entry.get("default")), "data_files" in entry
        configs.append(Config(name, splits, features, is_default, lists_files))
    return configs


def _splits(entry: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """The patterns of each split of a config. `data_files` may be a pattern, a list or a mapping."""
    listed = entry.get("data_files", "**")
    if isinstance(listed, dict):
        listed = [{"split": split, "path": paths} for split, paths in listed.items()]
    splits: dict[str, tuple[str, ...]] = {}
    for item in as_list(listed):
        split, paths = (str(item["split"]), as_list(item["path"])) if isinstance(item, dict) else ("", [item])
        patterns = (Path(entry.get("data_dir") or "", path).as_posix() for path in paths)
        splits[split] = (*splits.get(split, ()), *patterns)
    return splits


def matches(pattern: str, file: str) -> bool:
    """True if a card's glob pattern names a file. `*` stays within a folder, and `**` crosses folders."""
    pieces = re.findall(r"\*\*/?|\[!?[\w-]+\]|.", pattern, re.DOTALL)
    return pattern == file or bool(re.fullmatch("".join(map(_as_regex, pieces)), file))


def _as_regex(piece: str) -> str:
    """Translate a wildcard, a set of characters such as `[!0-9]`, or a literal character."""
    if piece in _WILDCARDS:
        return _WILDCARDS[piece]
    return piece.replace("[!", "[^") if len(piece) > 1 else re.escape(piece)
