"""Write a new dataset from a reference."""

from collections.abc import Sequence
from pathlib import Path

from curation.errors import CurateError
from curation.files import replacing, write_text
from curation.reference import qualomat
from curation.spec.storage import dump_schema, find_schema, folder_name, shipped_schemas
from curation.tables.folders import SCHEMA_FILE


def build_table(root: Path, elections: Sequence[str], out: Path, like: str | None) -> int:
    """Write the table and its schema into `out`, and return the number of rows."""
    candidates = [find_schema(like)] if like else list(shipped_schemas().values())
    model = next((schema for schema in candidates if schema.reference.adapter == qualomat.NAME), None)
    if model is None:
        raise CurateError(f"--like: {like} does not use the {qualomat.NAME} adapter")
    name = folder_name(out.resolve().name)
    table_path, schema_path = out / f"{name}.csv", out / SCHEMA_FILE
    if table_path.exists() or schema_path.exists():
        raise CurateError(f"{out}: already holds a dataset, and raw files are never overwritten")
    schema = qualomat.for_elections(root, model, name, elections)
    table = qualomat.load(root, schema.tables[0], schema.reference.options)
    write_text(schema_path, dump_schema(schema))
    with replacing(table_path) as scratch:
        table.frame.to_csv(scratch, index=False, lineterminator="\r\n")
    return len(table.frame)
