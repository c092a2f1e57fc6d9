"""A release described in Croissant 1.1."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from curation.release.data import FORMATS, Released
from curation.release.description import Description
from curation.release.licences import licence_url, names_licence
from curation.spec.export import described
from curation.spec.model import Column
from curation.text.names import distinct, slug

_MEDIA = {"parquet": "application/x-parquet", "csv": "text/csv", "jsonl": "application/jsonlines"}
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


def croissant(release: Description) -> dict[str, Any]:
    schema = release.schema
    tables = dict(zip(distinct(slug(table.name) for table in release.tables), release.tables, strict=True))
    licence = licence_url(schema.license) or (
        names_licence(schema) and {"@type": "sc:CreativeWork", "name": schema.license}
    )
    document = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": slug(schema.name),
        "description": schema.description or f"{schema.name}, audited and repaired with curate.",
        "version": release.version,
        "license": licence,
        "url": schema.homepage if re.match(r"https?://", schema.homepage) else "",
        "creator": [{"@type": "sc:Person", "name": name} for name in schema.creators or ["unknown"]],
        "datePublished": release.date,
        "citeAs": schema.citation or f"{schema.title or schema.name}, version {release.version}",
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": f"{name}.{format}",
                "name": f"{name}.{format}",
                "contentUrl": table.path(format),
                "encodingFormat": _MEDIA[format],
                "contentSize": f"{release.hashes[table.path(format)]['bytes']} B",
                "sha256": release.hashes[table.path(format)]["sha256"],
            }
            for name, table in tables.items()
            for format in FORMATS
        ],
        "recordSet": [
            {"@type": "cr:RecordSet", "@id": name, "name": name, "field": list(_columns(name, table))}
            for name, table in tables.items()
        ],
    }
    return {name: value for name, value in document.items() if value}


def _with_ids(parent: str, fields: Iterable[pa.Field]) -> Iterator[tuple[str, pa.Field]]:
    fields = list(fields)
    ids = distinct(slug(field.name) or "_" for field in fields)
    return ((f"{parent}/{name}", field) for name, field in zip(ids, fields, strict=True))


def _columns(table_id: str, table: Released) -> Iterator[dict[str, Any]]:
    for field_id, field in _with_ids(table_id, table.content.schema):
        source = {"fileObject": {"@id": f"{table_id}.parquet"}, "extract": {"column": field.name}}
        if described_field := _field(field_id, field, source, ()):
            meaning = described(field.name, table.spec.columns.get(field.name, Column()))
            yield described_field | {"description": meaning}


def _field(field_id: str, field: pa.Field, source: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any] | None:
    """A field, or None for what Croissant's loader cannot read: maps, durations, and inner lists of objects."""
    kind, dimensions = field.type, 0
    while pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        kind, dimensions = kind.value_type, dimensions + 1
    document: dict[str, Any] = {"@type": "cr:Field", "@id": field_id, "name": field.name}
    if dimensions:
        document |= {"isArray": True, "arrayShape": ",".join(["-1"] * dimensions)}
    if pa.types.is_struct(kind) and dimensions <= (not path):
        inner = (
            _field(member_id, member, source, (*path, member.name)) for member_id, member in _with_ids(field_id, kind)
        )
        members = list(filter(None, inner))
        return document | {"subField": members} if members else None
    if pa.types.is_nested(kind) or pa.types.is_duration(kind):
        return None
    steps = (step if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", step) else repr(step) for step in path)
    transform = {"transform": {"jsonPath": ".".join(steps)}} if path else {}
    return document | {"dataType": _data_type(kind), "source": source | transform}


def _data_type(kind: pa.DataType) -> str:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_integer(kind):
        return "sc:Integer"
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "sc:Float"
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "sc:Date"
    return "sc:Time" if pa.types.is_time(kind) else "sc:Boolean" if pa.types.is_boolean(kind) else "sc:Text"
