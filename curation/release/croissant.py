"""Describe a release in Croissant 1.1, the metadata format of MLCommons. Its records are those of the Parquet files."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from curation.release.data import FORMATS, ReleasedTable
from curation.release.description import ReleaseDescription, without_empty_values
from curation.release.licences import licence_url, names_licence
from curation.spec.model import Schema
from curation.text.names import distinct, slug

_MEDIA_TYPES = {"parquet": "application/x-parquet", "csv": "text/csv", "jsonl": "application/jsonlines"}
_TERMS = (
    "arrayShape citeAs column containedIn equivalentProperty extract field fileObject fileProperty fileSet format "
    "includes isArray isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
} | {term: f"cr:{term}" for term in _TERMS.split()}


def croissant(release: ReleaseDescription) -> dict[str, Any]:
    schema = release.schema
    table_ids = distinct(slug(table.name) for table in release.tables)
    tables = dict(zip(table_ids, release.tables, strict=True))
    document = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": slug(schema.name),
        "description": schema.description or f"{schema.name}, audited and repaired with curate.",
        "version": release.version,
        "license": _licence(schema),
        "url": schema.homepage if re.match(r"https?://", schema.homepage) else "",
        "creator": [{"@type": "sc:Person", "name": name} for name in schema.creators or ["unknown"]],
        "publisher": [{"@type": "sc:Person", "name": name} for name in schema.curators],
        "datePublished": release.date,
        "citeAs": schema.citation or f"{schema.title or schema.name}, version {release.version}",
        "distribution": [
            _file_object(table_id, table, format, release) for table_id, table in tables.items() for format in FORMATS
        ],
        "recordSet": [_record_set(table_id, table) for table_id, table in tables.items()],
    }
    return without_empty_values(document)


def _licence(schema: Schema) -> str | dict[str, str] | None:
    if url := licence_url(schema.license):
        return url
    return {"@type": "sc:CreativeWork", "name": schema.license} if names_licence(schema) else None


def _file_object(table_id: str, table: ReleasedTable, format: str, release: ReleaseDescription) -> dict[str, Any]:
    file_hash = release.hashes[table.path(format)]
    return {
        "@type": "cr:FileObject",
        "@id": f"{table_id}.{format}",
        "name": f"{table_id}.{format}",
        "contentUrl": table.path(format),
        "encodingFormat": _MEDIA_TYPES[format],
        "contentSize": f"{file_hash['bytes']} B",
        "sha256": file_hash["sha256"],
    }


def _record_set(table_id: str, table: ReleasedTable) -> dict[str, Any]:
    entries = []
    record_set: dict[str, Any] = {"@type": "cr:RecordSet", "@id": table_id, "name": table_id}
    for field_id, field in _with_ids(table_id, table.content.schema):
        source = {"fileObject": {"@id": f"{table_id}.parquet"}, "extract": {"column": field.name}}
        if entry := _field_entry(field_id, field, source, keys=()):
            entries.append(entry | {"description": table.column_description(field.name)})
        if field.name == table.row_id_column:
            record_set["key"] = {"@id": field_id}
    return record_set | {"field": entries}


def _with_ids(parent_id: str, fields: Iterable[pa.Field]) -> Iterator[tuple[str, pa.Field]]:
    fields = list(fields)
    names = distinct(slug(field.name) or "_" for field in fields)
    return ((f"{parent_id}/{name}", field) for name, field in zip(names, fields, strict=True))


def _field_entry(
    field_id: str, field: pa.Field, source: dict[str, Any], keys: tuple[str, ...]
) -> dict[str, Any] | None:
    """Describe a column, or the member of it that `keys` lead to.

    Return None for what Croissant's loader cannot read: maps, durations, and lists of objects inside lists or objects.
    """
    item_type, dimensions = _innermost_type(field.type)
    entry: dict[str, Any] = {"@type": "cr:Field", "@id": field_id, "name": field.name}
    if dimensions:
        entry |= {"isArray": True, "arrayShape": ",".join(["-1"] * dimensions)}
    lists_allowed_around_objects = 0 if keys else 1
    if pa.types.is_struct(item_type) and dimensions <= lists_allowed_around_objects:
        members = [
            _field_entry(member_id, member, source, (*keys, member.name))
            for member_id, member in _with_ids(field_id, item_type)
        ]
        return entry | {"subField": list(filter(None, members))} if any(members) else None
    if pa.types.is_nested(item_type) or pa.types.is_duration(item_type):
        return None
    if keys:
        source = source | {"transform": {"jsonPath": _json_path(keys)}}
    return entry | {"dataType": _croissant_type(item_type), "source": source}


def _innermost_type(data_type: pa.DataType) -> tuple[pa.DataType, int]:
    """The type inside any lists, and the number of those lists."""
    dimensions = 0
    while pa.types.is_list(data_type) or pa.types.is_large_list(data_type) or pa.types.is_fixed_size_list(data_type):
        data_type = data_type.value_type
        dimensions += 1
    return data_type, dimensions


def _json_path(keys: Iterable[str]) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", key) else repr(key) for key in keys)


def _croissant_type(data_type: pa.DataType) -> str:
    if pa.types.is_dictionary(data_type):
        data_type = data_type.value_type
    if pa.types.is_integer(data_type):
        return "sc:Integer"
    if pa.types.is_floating(data_type) or pa.types.is_decimal(data_type):
        return "sc:Float"
    if pa.types.is_timestamp(data_type) or pa.types.is_date(data_type):
        return "sc:Date"
    if pa.types.is_time(data_type):
        return "sc:Time"
    if pa.types.is_boolean(data_type):
        return "sc:Boolean"
    return "sc:Text"
