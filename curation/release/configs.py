"""Sort a release's tables into the configs and splits that `datasets.load_dataset` gives."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from curation.spec.matching import split_named
from curation.spec.model import TableSpec
from curation.tables import Location, Table
from curation.tables.columnar import open_columnar
from curation.tables.filenames import SHARD, SPLIT_NAME
from curation.tables.hubcard import DEFAULT_CONFIG, HUB_SPLITS, Config
from curation.text.names import distinct, slug

Described = tuple[Table, TableSpec]


def release_configs(tables: Sequence[Described], location: Location | None) -> list[Config]:
    """The configs of the source's card, or else those that the files' names suggest. A split lists tables by file."""
    if location and location.configs:
        return [released for config in location.configs if (released := _from_card(config, tables)).files]
    if _load_together(tables):
        return [_config(DEFAULT_CONFIG, tables)]
    families: dict[str, list[Described]] = {}
    for table, spec in tables:
        families.setdefault(_family_name(table), []).append((table, spec))
    configs: list[Config] = []
    for name, family in families.items():
        if _load_together(family):
            configs.append(_config(name, family))
        else:
            configs += [_config(table.name, [(table, spec)]) for table, spec in family]
    names = distinct(slug(config.name.replace("/", "-")) for config in configs)
    return [replace(config, name=name) for config, name in zip(configs, names, strict=True)]


def _from_card(config: Config, tables: Sequence[Described]) -> Config:
    def within(files: Sequence[str]) -> list[Described]:
        return [(table, spec) for file in files for table, spec in tables if table.source_file == file]

    if not config.lists_files:
        return replace(config, splits=_config(config.name, within(config.files)).splits)
    splits = {split: tuple(table.file for table, _ in within(files)) for split, files in config.splits.items()}
    return replace(config, splits={split: files for split, files in splits.items() if files})


def _config(name: str, tables: Sequence[Described]) -> Config:
    """`datasets` takes a config's columns from its first file, so the table that has the most comes first."""
    splits: dict[str, tuple[str, ...]] = {}
    for table, spec in sorted(tables, key=lambda described: -described[0].frame.shape[1]):
        splits[_split(table, spec)] = (*splits.get(_split(table, spec), ()), table.file)
    if not all(spec.inferred for _, spec in tables):
        return Config(name, splits)
    if not any(map(split_named, splits)):
        # The audit takes any file beside splits for one more, but in a config of its own it is none.
        return Config(name, {"": tuple(file for files in splits.values() for file in files)})
    renamed = {split: HUB_SPLITS[split] for split in splits if split in HUB_SPLITS and HUB_SPLITS[split] not in splits}
    return Config(name, {renamed.get(split, split): files for split, files in splits.items()})


def _split(table: Table, spec: TableSpec) -> str:
    """The split that a table's schema or name gives, or "" if neither does."""
    return re.sub(r"\W", "_", SHARD.sub("", spec.split).strip("-_.") or split_named(table.name))


def _family_name(table: Table) -> str:
    """A table's name without its split and its shard: `agronomy` for `dev/agronomy` and `test/agronomy`."""
    words = re.split(r"[-_./\s]+", SHARD.sub("", f"{table.name}."))
    if not (split_named(table.name) or SHARD.search(f"{table.name}.")):
        return table.name
    return "_".join(word for word in words if word and not SPLIT_NAME.fullmatch(word)) or DEFAULT_CONFIG


def _load_together(tables: Sequence[Described]) -> bool:
    """True if the tables are the splits of one dataset, each in one file or in shards, with the same columns."""
    splits: dict[str, set[str]] = {}
    for table, spec in tables:
        splits.setdefault(_split(table, spec), set()).add(SHARD.sub("*", table.file))
    if any(len(names) > 1 for names in splits.values()) or ("" in splits and len(splits) > 1):
        return False
    forms = [_form(table) for table, _ in tables]
    fullest = max(forms, key=len)
    return all(form.items() <= fullest.items() for form in forms)


def _form(table: Table) -> Mapping[str, Any]:
    """A table's columns, with their types if its file fixes them."""
    if not table.source or table.source.format not in ("parquet", "arrow"):
        return dict.fromkeys(table.frame)
    with open_columnar(table.source.path, table.source.format) as file:
        return {field.name: field.type for field in file.schema}
