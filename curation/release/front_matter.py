"""The YAML at the top of the dataset card, which the Hugging Face Hub and `datasets` read."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from curation.release.content import CHOICES
from curation.release.data import Released
from curation.release.description import Description
from curation.release.licences import LICENCE_FILE, hub_id, names_licence
from curation.release.manifest import digest_of
from curation.tables.hubcard import Config


def front_matter(release: Description) -> str:
    tables = {table.table.file: table for table in release.tables}
    languages = {table.spec.language for table in release.tables}
    languages |= {column.language for table in release.tables for column in table.spec.columns.values()}
    infos = [(config.name, _features(config, tables[config.files[0]])) for config in release.configs]
    document = _licence(release) | {
        "pretty_name": release.schema.title or release.schema.name,
        "language": sorted(languages - {""}),
        "configs": [_config(config, tables, release) for config in release.configs],
        "dataset_info": [{"config_name": name, "features": features} for name, features in infos if features],
    }
    text = yaml.safe_dump(
        {name: value for name, value in document.items() if value}, sort_keys=False, allow_unicode=True
    )
    return f"---\n{text}---"


def _licence(release: Description) -> dict[str, Any]:
    schema = release.schema
    ids = [hub_id(name) for name in schema.license.split(" AND ")]
    if all(ids):
        return {"license": ids[0] if len(ids) == 1 else ids}
    if not names_licence(schema) and not release.licence_files:
        return {"license": "unknown"}
    name = re.sub(r"[^a-z0-9.]+", "-", schema.license.lower()).strip("-") if names_licence(schema) else ""
    link = LICENCE_FILE if release.licence_files else ""
    return {"license": "other", "license_name": name or "see-license-file", "license_link": link}


def _config(config: Config, tables: Mapping[str, Released], release: Description) -> dict[str, Any]:
    """The data files are named, or the Hub would load the ledger as data. A split that the source lacks is not."""
    # `datasets` cannot load a split without rows.
    paths = {
        split: [tables[f].path("parquet") for f in files if tables[f].rows] for split, files in config.splits.items()
    }
    paths = {split: split_paths for split, split_paths in paths.items() if split_paths} or {
        "": [tables[config.files[0]].path("parquet")]
    }
    files: list[Any] = paths[""] if list(paths) == [""] else []
    files = files or [
        {"split": split or "train", "path": split_paths[0] if len(split_paths) == 1 else split_paths}
        for split, split_paths in paths.items()
    ]
    # `datasets` caches a folder by its name and its configs, and so would take one 1.0.0 for any other.
    content = digest_of([release.hashes[tables[file].path("parquet")] for file in config.files])
    description = f"{release.schema.name} {release.version}, data {content[:16]}"
    entry = {"config_name": config.name, "description": description, "data_files": files}
    return entry | ({"default": True} if config.is_default else {})


def _features(config: Config, table: Released) -> list[Mapping[str, Any]]:
    """The features that the source's card declares, such as the names of classes, for the released columns."""
    declared = {feature.get("name"): feature for feature in config.features if isinstance(feature, dict)}
    features: list[Mapping[str, Any]] = []
    for field in table.content.schema if declared else ():
        if table.content.conversions.get(field.name) == CHOICES and str(field.type) == "list<item: string>":
            features.append({"name": field.name, "list": "string"})
        elif field.name in declared and not field.metadata and table.content.conversions.get(field.name) != CHOICES:
            features.append(declared[field.name])
        elif str(field.type) in ("string", "int64"):
            features.append({"name": field.name, "dtype": str(field.type)})
        else:
            return []
    return features
