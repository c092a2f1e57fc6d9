"""Write a source file again with changes made, in its own format and with everything else as it was."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from curation.tables.changes import Changes
from curation.tables.compression import written_like
from curation.tables.patching.columnar import patch_columnar
from curation.tables.patching.delimited import patch_delimited
from curation.tables.patching.json_document import patch_document
from curation.tables.patching.json_lines import patch_json_lines
from curation.tables.patching.places import Place
from curation.tables.patching.workbook import patch_workbook
from curation.tables.table import SourceFile, Table

__all__ = ["Place", "write_patched"]
_PATCHERS_OF_ONE_TABLE = {
    "delimited": patch_delimited,
    "jsonl": patch_json_lines,
    "json": patch_document,
    "parquet": patch_columnar,
    "arrow": patch_columnar,
}


def write_patched(source: SourceFile, tables: Sequence[tuple[Table, Changes]], target: Path) -> list[Place]:
    """Write the file that these tables were read from to `target`, and return where the changes were made."""
    path = source.checked_path()
    target.parent.mkdir(parents=True, exist_ok=True)
    changed = [(table, changes) for table, changes in tables if changes]
    if not changed:
        shutil.copyfile(path, target)
        return []
    with written_like(path, target) as stream:
        if source.format == "xlsx":
            return patch_workbook(source, changed, stream)
        table, changes = changed[0]
        return _PATCHERS_OF_ONE_TABLE[source.format](source, table, changes, stream)
