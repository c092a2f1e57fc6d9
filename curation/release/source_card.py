"""Update the source's own dataset card, so that `datasets` loads `drop-in/` correctly.

`datasets` refuses a folder whose card gives a split the wrong number of rows, or begins with a config that has no
files. It also caches a folder by its name and its card's configs, so those must differ between two repairs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from curation.spec.split_names import split_named
from curation.tables.hubcard import DEFAULT_CONFIG, FRONT_MATTER, HUB_SPLITS, Config, as_list


def read_card_text(path: Path) -> str:
    """Bytes that are not UTF-8 become surrogates, so that they can be written back unchanged."""
    return path.read_bytes().decode(errors="surrogateescape")


def updated_card(card: str, configs: Sequence[Config], rows_gained: Mapping[str, int], remark: str) -> str:
    """Return the card with only these configs, their row counts corrected and the remark added to their descriptions.

    `rows_gained` says for each file how many rows were restored, less those that were dropped.
    """
    front_matter = FRONT_MATTER.match(card)
    if not front_matter:
        return card
    original = yaml.safe_load(front_matter[1])
    document = _with_only_configs(original, [config.name for config in configs])
    gained_by_split = _rows_gained_by_split(configs, rows_gained)
    for config_name, split in _splits_with_row_counts(document):
        split["num_examples"] += gained_by_split[config_name, str(split.get("name"))]
    if remark:
        for entry in _config_entries(document):
            entry["description"] = f"{entry.get('description') or ''} {remark}".lstrip()
    if document == original:
        return card
    new_yaml = yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
    return card[: front_matter.start(1)] + new_yaml + card[front_matter.end(1) :]


def _rows_gained_by_split(configs: Sequence[Config], rows_gained: Mapping[str, int]) -> Counter[tuple[str, str]]:
    """Sum by the name of the config and the name that `datasets` gives the split."""
    gained: Counter[tuple[str, str]] = Counter()
    for config in configs:
        for declared_split, files in config.splits.items():
            for file in files:
                split_in_name = "" if config.lists_files else split_named(file)
                split = declared_split or HUB_SPLITS.get(split_in_name, split_in_name) or "train"
                gained[config.name, split] += rows_gained.get(file, 0)
    return gained


def is_updated_card(original: str, copy: str, config_names: Sequence[str]) -> bool:
    """True if the copy differs from the original only in what `updated_card` changes."""
    original_front, copy_front = FRONT_MATTER.match(original), FRONT_MATTER.match(copy)
    if not original_front or not copy_front or original[original_front.end() :] != copy[copy_front.end() :]:
        return False
    expected = _with_only_configs(yaml.safe_load(original_front[1]), config_names)
    actual = yaml.safe_load(copy_front[1])
    for document in (expected, actual):
        for _, split in _splits_with_row_counts(document):
            del split["num_examples"]
        for entry in _config_entries(document):
            entry.pop("description", None)
    return bool(expected == actual)


def _config_entries(document: dict[str, Any]) -> list[dict[str, Any]]:
    return [entry for entry in as_list(document.get("configs")) if isinstance(entry, dict)]


def _with_only_configs(original: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    document = deepcopy(original)
    if _config_entries(document):
        for key in ("configs", "dataset_info"):
            if isinstance(document.get(key), list):
                document[key] = [entry for entry in document[key] if _config_name(entry) in names]
    return document


def _config_name(entry: Mapping[str, Any]) -> str:
    return str(entry.get("config_name", DEFAULT_CONFIG))


def _splits_with_row_counts(document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Each split under `dataset_info` that has `num_examples`, after the name of its config."""
    return [
        (_config_name(info), split)
        for info in as_list(document.get("dataset_info"))
        for split in as_list(info.get("splits"))
        if isinstance(split, dict) and isinstance(split.get("num_examples"), int)
    ]
