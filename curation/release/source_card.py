"""Keep the source's own dataset card true of `drop-in/`.

`datasets` refuses a folder whose card gives a split another number of rows, or begins with a config that has no files.
It caches a folder by its name and its card's configs, and so would take one version's `drop-in/` for another's.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import yaml

from curation.spec.matching import split_named
from curation.tables.hubcard import DEFAULT_CONFIG, FRONT_MATTER, HUB_SPLITS, Config, as_list


def updated_card(card: str, configs: Sequence[Config], rows_gained: Mapping[str, int], remark: str) -> str:
    """The card with only these configs, their row counts corrected and the remark added to their descriptions."""
    front = FRONT_MATTER.match(card)
    if not front:
        return card
    gained: Counter[tuple[str, str]] = Counter()
    for config in configs:
        for split, files in config.splits.items():
            for file in files:
                named = "" if config.lists_files else split_named(file)
                gained[config.name, split or HUB_SPLITS.get(named, named) or "train"] += rows_gained.get(file, 0)
    original = yaml.safe_load(front[1])
    document = _with_configs(original, [config.name for config in configs])
    for config_name, size in _split_sizes(document):
        size["num_examples"] += gained[config_name, str(size.get("name"))]
    for entry in _config_entries(document) if remark else ():
        entry["description"] = f"{entry.get('description') or ''} {remark}".lstrip()
    if document == original:
        return card
    return card[: front.start(1)] + yaml.safe_dump(document, sort_keys=False, allow_unicode=True) + card[front.end(1) :]


def is_updated_card(original: str, copy: str, config_names: Sequence[str]) -> bool:
    """True if the copy differs from the original in nothing but what `updated_card` changes."""
    fronts = [front for card in (original, copy) if (front := FRONT_MATTER.match(card))]
    if len(fronts) < 2 or original[fronts[0].end() :] != copy[fronts[1].end() :]:
        return False
    documents = [_with_configs(yaml.safe_load(fronts[0][1]), config_names), yaml.safe_load(fronts[1][1])]
    for document in documents:
        for _, split in _split_sizes(document):
            del split["num_examples"]
        for entry in _config_entries(document):
            entry.pop("description", None)
    return bool(documents[0] == documents[1])


def _config_entries(document: dict[str, Any]) -> list[dict[str, Any]]:
    return [entry for entry in as_list(document.get("configs")) if isinstance(entry, dict)]


def _with_configs(original: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    document = deepcopy(original)
    if _config_entries(document):
        for key in ("configs", "dataset_info"):
            if isinstance(entries := document.get(key), list):
                document[key] = [entry for entry in entries if str(entry.get("config_name", DEFAULT_CONFIG)) in names]
    return document


def _split_sizes(document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Each split under `dataset_info` that has a row count, with the name of its config."""
    return [
        (str(info.get("config_name", DEFAULT_CONFIG)), split)
        for info in as_list(document.get("dataset_info"))
        for split in as_list(info.get("splits"))
        if isinstance(split, dict) and isinstance(split.get("num_examples"), int)
    ]
