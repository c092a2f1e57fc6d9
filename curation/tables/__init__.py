"""Read and write files.

`locate` finds the datasets at a path, and `read_tables` reads a file as `Table`s, in which every cell is text.
`patching` writes a file again with changes made. Throughout, a parameter named `place` is what errors call the file.
"""

from curation.tables.folders import locate, table_files
from curation.tables.location import Location, Unread
from curation.tables.reading import read_table, read_tables
from curation.tables.records import from_frame, from_records
from curation.tables.table import (
    TEXT,
    LinesAsRows,
    Malformed,
    ReadOptions,
    Table,
    first_named,
    header_key,
    text_frame,
    texts,
)

__all__ = [
    "TEXT",
    "LinesAsRows",
    "Location",
    "Malformed",
    "ReadOptions",
    "Table",
    "Unread",
    "first_named",
    "from_frame",
    "from_records",
    "header_key",
    "locate",
    "read_table",
    "read_tables",
    "table_files",
    "text_frame",
    "texts",
]
