"""A release described as a Data Package v2, which is about its CSV files."""

import re
from typing import Any

import pyarrow as pa

from curation.release.data import Released
from curation.release.description import Description
from curation.release.licences import LICENCE_FILE, licence_url, names_licence
from curation.spec.export import described
from curation.spec.model import Column
from curation.text.names import distinct


def data_package(release: Description) -> dict[str, Any]:
    schema = release.schema
    names = distinct(_lowered(table.name) for table in release.tables)
    licence = {
        "name": re.sub(r"[^A-Za-z0-9._-]", "-", schema.license) * names_licence(schema),
        "path": licence_url(schema.license) or LICENCE_FILE * bool(release.licence_files),
    }
    package = {
        "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
        "name": _lowered(schema.name),
        "title": schema.title or schema.name,
        "description": schema.description,
        "homepage": schema.homepage,
        "version": release.version,
        "licenses": [_without_empty(licence)] * any(licence.values()),
        "contributors": [{"title": name, "roles": ["creator"]} for name in schema.creators],
        "resources": [_resource(name, table, release) for name, table in zip(names, release.tables, strict=True)],
    }
    return _without_empty(package)


def _without_empty(document: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in document.items() if value}


def _lowered(name: str) -> str:
    return re.sub(r"[^a-z0-9._-]", "-", name.lower())


def _resource(name: str, table: Released, release: Description) -> dict[str, Any]:
    kinds = {field.name: _field_type(field.type) for field in table.content.schema}
    fields = [
        {
            "name": column,
            "type": kinds.get(column, "string"),
            "description": described(column, table.spec.columns.get(column, Column())),
        }
        for column in table.csv_columns
    ]
    return {
        "name": name,
        "type": "table",
        "path": table.path("csv"),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "bytes": release.hashes[table.path("csv")]["bytes"],
        "hash": f"sha256:{release.hashes[table.path('csv')]['sha256']}",
        "dialect": {"delimiter": ",", "header": True, "skipInitialSpace": False},
        "schema": {"fields": fields, "missingValues": [""]},
    }


def _field_type(kind: pa.DataType) -> str:
    if pa.types.is_integer(kind):
        return "integer"
    return "number" if pa.types.is_floating(kind) else "boolean" if pa.types.is_boolean(kind) else "string"
