"""The YAML at the top of the dataset card, which the Hugging Face Hub and `datasets` read."""

import re
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import yaml

from curation.release.configs import NO_SPLIT
from curation.release.conversions import CHOICES_BECOME_LISTS
from curation.release.data import ReleasedTable
from curation.release.description import ReleaseDescription, without_empty_values
from curation.release.licences import LICENCE_FILE, hub_id, names_licence
from curation.release.manifest import digest_of, short_hash
from curation.tables.hubcard import Config

Feature = Mapping[str, Any]
"""A column and its type in the notation of `datasets`, such as `{"name": "id", "dtype": "int64"}`."""


def front_matter(release: ReleaseDescription) -> str:
    tables = {table.source_name: table for table in release.tables}
    features = [(config.name, _features(config, tables[config.files[0]])) for config in release.configs]
    document = _licence(release) | {
        "pretty_name": release.schema.title or release.schema.name,
        "language": _languages(release),
        "configs": [_config_entry(config, tables, release) for config in release.configs],
        "dataset_info": [{"config_name": name, "features": columns} for name, columns in features if columns],
    }
    text = yaml.safe_dump(without_empty_values(document), sort_keys=False, allow_unicode=True)
    return f"---\n{text}---"


def _languages(release: ReleaseDescription) -> list[str]:
    of_tables = {table.spec.language for table in release.tables}
    of_columns = {column.language for table in release.tables for column in table.spec.columns.values()}
    return sorted((of_tables | of_columns) - {""})


def _licence(release: ReleaseDescription) -> dict[str, Any]:
    schema = release.schema
    hub_ids = [hub_id(name) for name in schema.license.split(" AND ")]
    if all(hub_ids):
        return {"license": hub_ids[0] if len(hub_ids) == 1 else hub_ids}
    if not names_licence(schema) and not release.licence_files:
        return {"license": "unknown"}
    name = re.sub(r"[^a-z0-9.]+", "-", schema.license.lower()).strip("-") if names_licence(schema) else ""
    link = LICENCE_FILE if release.licence_files else ""
    return {"license": "other", "license_name": name or "see-license-file", "license_link": link}


def _config_entry(config: Config, tables: Mapping[str, ReleasedTable], release: ReleaseDescription) -> dict[str, Any]:
    # `datasets` caches a folder by its name and its configs. Without a hash here it would take one 1.0.0 for any other.
    digest = digest_of([release.hashes[tables[file].path("parquet")] for file in config.files])
    entry: dict[str, Any] = {
        "config_name": config.name,
        "description": f"{release.schema.name} {release.version}, data {short_hash(digest)}",
        "data_files": _data_files(config, tables),
    }
    if config.is_default:
        entry["default"] = True
    return entry


def _data_files(config: Config, tables: Mapping[str, ReleasedTable]) -> list[Any]:
    """The Parquet files of each split. Unless they are listed, the Hub loads the ledger as data too."""
    paths_by_split = {}
    for split, files in config.splits.items():
        # `datasets` cannot load a split without rows.
        if paths := [tables[file].path("parquet") for file in files if tables[file].rows]:
            paths_by_split[split] = paths
    if not paths_by_split:
        return [tables[config.files[0]].path("parquet")]
    if list(paths_by_split) == [NO_SPLIT]:
        return paths_by_split[NO_SPLIT]
    return [
        {"split": split or "train", "path": paths[0] if len(paths) == 1 else paths}
        for split, paths in paths_by_split.items()
    ]


def _features(config: Config, table: ReleasedTable) -> list[Feature]:
    """Carry over what the source's card declares about the columns, such as the names of classes.

    `datasets` needs a feature for every column, so the list is empty if one column cannot be described.
    """
    declared = {feature.get("name"): feature for feature in config.features if isinstance(feature, dict)}
    if not declared:
        return []
    features = []
    for field in table.content.schema:
        became_list = table.content.conversions.get(field.name) == CHOICES_BECOME_LISTS
        feature = _feature(field, declared.get(field.name), became_list)
        if feature is None:
            return []
        features.append(feature)
    return features


def _feature(field: pa.Field, declared: Feature | None, became_list: bool) -> Feature | None:
    if became_list and str(field.type) == "list<item: string>":
        return {"name": field.name, "list": "string"}
    # A field has metadata if its values are of mixed types, and are stored as text.
    if declared and not became_list and not field.metadata:
        return declared
    if str(field.type) in ("string", "int64"):
        return {"name": field.name, "dtype": str(field.type)}
    return None
