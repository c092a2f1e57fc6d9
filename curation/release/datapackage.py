"""Describe a release's CSV files as a Data Package v2, the metadata format of Frictionless."""

import re
from typing import Any

import pyarrow as pa

from curation.release.data import ReleasedTable
from curation.release.description import ReleaseDescription, without_empty_values
from curation.release.licences import LICENCE_FILE, licence_url, names_licence
from curation.text.names import distinct


def data_package(release: ReleaseDescription) -> dict[str, Any]:
    schema = release.schema
    names = distinct(_identifier(table.name) for table in release.tables)
    package = {
        "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
        "name": _identifier(schema.name),
        "title": schema.title or schema.name,
        "description": schema.description,
        "homepage": schema.homepage,
        "version": release.version,
        "licenses": _licences(release),
        "contributors": [
            *({"title": name, "roles": ["creator"]} for name in schema.creators),
            *({"title": name, "roles": ["dataCurator"]} for name in schema.curators),
        ],
        "resources": [_resource(name, table, release) for name, table in zip(names, release.tables, strict=True)],
    }
    return without_empty_values(package)


def _identifier(name: str) -> str:
    return re.sub(r"[^a-z0-9._-]", "-", name.lower())


def _licences(release: ReleaseDescription) -> list[dict[str, str]]:
    licence = {}
    if names_licence(release.schema):
        licence["name"] = re.sub(r"[^A-Za-z0-9._-]", "-", release.schema.license)
    if url := licence_url(release.schema.license):
        licence["path"] = url
    elif release.licence_files:
        licence["path"] = LICENCE_FILE
    return [licence] if licence else []


def _resource(name: str, table: ReleasedTable, release: ReleaseDescription) -> dict[str, Any]:
    types = {field.name: _field_type(field.type) for field in table.content.schema}
    fields = [
        {"name": column, "type": types.get(column, "string"), "description": table.column_description(column)}
        for column in table.csv_columns
    ]
    primary_key = {"primaryKey": [table.row_id_column]} if table.row_id_column else {}
    file_hash = release.hashes[table.path("csv")]
    return {
        "name": name,
        "type": "table",
        "path": table.path("csv"),
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "bytes": file_hash["bytes"],
        "hash": f"sha256:{file_hash['sha256']}",
        "dialect": {"delimiter": ",", "header": True, "skipInitialSpace": False},
        "schema": {"fields": fields, "missingValues": [""], **primary_key},
    }


def _field_type(data_type: pa.DataType) -> str:
    if pa.types.is_integer(data_type):
        return "integer"
    if pa.types.is_floating(data_type):
        return "number"
    if pa.types.is_boolean(data_type):
        return "boolean"
    return "string"
