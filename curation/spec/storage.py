"""Schemas as TOML: read, check, write, and find the shipped ones."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from curation.errors import CurateError
from curation.spec.model import FORMAT_VERSION, Schema, TableSpec
from curation.tables.decoding import read_text

T = TypeVar("T")
_TABLE_KEYS = {item.name for item in fields(TableSpec)}


def read_toml(path: Path, version: int) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CurateError(f"{path}: not valid TOML: {error}") from error
    found = document.pop("format_version", 1)
    if not isinstance(found, int) or not 1 <= found <= version:
        raise CurateError(f"{path}: format_version is {found!r}, and this curate reads up to {version}; upgrade curate")
    return document


def checked(kind: type[T], value: Any, path: Path, under: str = "") -> T:
    """`value` as `kind`, or an error that names the key at fault."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(
            filter(None, [under, *(str(step + 1 if isinstance(step, int) else step) for step in problem["loc"])])
        )
        cause = "not a known key" if problem["type"] == "unexpected_keyword_argument" else problem["msg"]
        raise CurateError(f"{path}: {where}: {cause}") from None


def load_schema(path: Path) -> Schema:
    document = read_toml(path, FORMAT_VERSION)
    # What stands at the top describes every table; [[tables]] adds to it, file by file.
    common = {key: document.pop(key) for key in list(document) if key in _TABLE_KEYS}
    # A file that says nothing about tables holds settings alone, and leaves the tables to be inferred.
    entries = checked(list[dict[str, Any]], document.pop("tables", [{}] if common else []), path, "tables")
    tables = tuple(
        checked(TableSpec, _with_text_values(common | entry), path, f"tables.{at}" if entry else "")
        for at, entry in enumerate(entries, 1)
    )
    schema = checked(Schema, {"name": folder_name(path.name.split(".")[0]) if tables else ""} | document, path)
    if (schema.name or tables) and schema.name != folder_name(schema.name):
        raise CurateError(f"{path}: name: {schema.name!r} cannot name a folder; use letters, digits, '.', '_' and '-'")
    for spec in tables:
        _check_links(path, spec)
    return replace(schema, tables=tables, path=path)


def folder_name(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip(".-") or "dataset"


def _with_text_values(table: dict[str, Any]) -> dict[str, Any]:
    columns = table.get("columns")
    for column in columns.values() if isinstance(columns, dict) else ():
        if isinstance(column, dict) and isinstance(values := column.get("values"), list):
            column["values"] = [str(value).lower() if isinstance(value, bool) else value for value in values]
    return table


def _check_links(path: Path, spec: TableSpec) -> None:
    if not spec.columns:
        raise CurateError(f"{path}: columns: none are declared; `curate init` writes a schema to start from")
    links = {
        "key": spec.key,
        "inline_choices": spec.inline_choices,
        "groups.column": spec.groups and spec.groups.column,
    }
    for name, column in spec.columns.items():
        links |= {f"columns.{name}.{link}": getattr(column, link) for link in ("about", "justifies", "translates")}
        try:
            re.compile(column.pattern)
        except re.error as error:
            raise CurateError(f"{path}: columns.{name}.pattern: not a regular expression: {error}") from None
    for where, target in links.items():
        if target and target not in spec.columns:
            raise CurateError(f"{path}: {where}: {target!r} is not among the declared columns")
    if spec.key_in_group and not spec.groups:
        raise CurateError(f"{path}: key_in_group: there are no groups")


def as_document(value: Any) -> Any:
    """Dataclasses as plain data, without what is at its default."""
    if is_dataclass(value):
        defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(value)}
        return {name: as_document(v) for name, default in defaults.items() if (v := getattr(value, name)) != default}
    if isinstance(value, Mapping):
        return {key: as_document(item) for key, item in value.items()}
    return [as_document(item) for item in value] if isinstance(value, tuple | list) else value


def dump_schema(schema: Schema) -> str:
    import tomli_w

    document = {"format_version": FORMAT_VERSION} | as_document(replace(schema, path=None, rules_path=None))
    document["license"] = schema.license
    merged: list[dict[str, Any]] = []
    for table in document.pop("tables", []):
        twin = next((other for other in merged if other | {"files": 0} == table | {"files": 0}), None)
        if twin is None:
            merged.append(table)
        else:
            twin["files"] += table["files"]
    if len(merged) == 1:
        merged[0].pop("files", None)
        return tomli_w.dumps(document | merged[0])
    return tomli_w.dumps(document | {"tables": merged})


@cache
def shipped_schemas() -> dict[str, Schema]:
    paths = sorted(Path(str(entry)) for entry in files("curation.schemas").iterdir() if entry.name.endswith(".toml"))
    return {schema.name: schema for schema in map(load_schema, paths)}


def find_schema(name: str | Path) -> Schema:
    """A schema file, or a shipped schema by name."""
    if Path(name).is_file():
        return load_schema(Path(name))
    shipped = shipped_schemas()
    if str(name).lower() not in shipped:
        raise CurateError(f"{name}: no such schema file, and not a shipped schema ({', '.join(shipped)})")
    return shipped[str(name).lower()]
