"""Export a schema in another tool's format: one that is named, or the one that applies to some data."""

import json
from pathlib import Path

from curation.audit import open_dataset
from curation.dataset import Dataset
from curation.dataset.drafting import as_audited, draft_schema
from curation.errors import CurateError
from curation.hints import Hinted
from curation.spec.expectations import exported_suite
from curation.spec.export import table_schema
from curation.spec.model import Schema, TableSpec
from curation.spec.storage import find_schema
from curation.spec.to_pandera import pandera_schema


def exported(source: str, to: str, table: str | None) -> str:
    """Return one table's schema as JSON.

    Args:
        source: A schema file, the name of a shipped schema, or the path of a dataset.
        to: "pandera", "tableschema" or "gx".
        table: The file whose schema is wanted. It may be None if all tables have the same columns.
    """
    dataset = open_dataset(source) if Path(source).exists() and Path(source).suffix != ".toml" else None
    schema = _schema_of(dataset) if dataset else _schema_with_tables(source)
    spec = _chosen_table(schema, source, table)
    if to == "pandera":
        if dataset and not dataset.schema.path:
            spec = as_audited(dataset, spec.files[0])
        return str(pandera_schema(spec, schema.name).to_json(indent=1))
    try:
        document = table_schema(spec) if to == "tableschema" else exported_suite(schema.name, spec)
    except ValueError as error:
        raise CurateError(
            f"{source} cannot be exported, because an allowed value is not of its column's type ({error}). "
            "Correct that column's `values` or its `type`."
        ) from error
    return json.dumps(document, indent=1, ensure_ascii=False)


def _schema_of(dataset: Dataset) -> Schema:
    """For data that has no schema, draft one from what is inferred."""
    return dataset.schema if dataset.schema.path else draft_schema(dataset)


def _schema_with_tables(source: str) -> Schema:
    schema = find_schema(source)
    if not schema.tables:
        raise CurateError(
            f"{source} describes no table, so it has no constraints to export. "
            "Give the path of the data, to export the schema that is inferred from it."
        )
    return schema


def _chosen_table(schema: Schema, source: str, file: str | None) -> TableSpec:
    if not schema.tables:
        raise CurateError(f"{source} has no columns, so there is no schema to export.")
    if file:
        if spec := schema.table(file):
            return spec
        cause = f"the schema describes no file {file!r}"
    elif len({str(spec.columns) for spec in schema.tables}) == 1:
        return schema.tables[0]
    else:
        cause = "its tables have different schemas"
    files = ", ".join(spec.files[0] for spec in schema.tables if spec.files)
    raise CurateError(Hinted(f"{source}: {cause}. Name one of its tables: {files}.", "table"))
