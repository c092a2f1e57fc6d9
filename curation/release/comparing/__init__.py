"""Check that a file in `drop-in/` differs from its source in exactly the ledger's places.

Nothing here uses curate's readers. Both files are opened with `csv`, `json`, pyarrow or openpyxl, and walked side
by side. The writer says where it made each change, but is not believed: each place must hold the ledger's old
value in the source and its new value in the copy, and everything else must be equal.
"""

import filecmp
from collections.abc import Sequence
from pathlib import Path

from curation.release.comparing.columnar import compare_columnar
from curation.release.comparing.expected import Expected, Mismatch
from curation.release.comparing.json_values import compare_documents
from curation.release.comparing.lines import compare_delimited, compare_json_lines
from curation.release.comparing.workbook import compare_workbooks
from curation.tables.compression import read_bytes
from curation.tables.patching import Place
from curation.tables.table import SourceFile

__all__ = ["Expected", "first_mismatch"]


def first_mismatch(source: SourceFile, copy: Path, delimiter: str, places: Sequence[Place], expected: Expected) -> str:
    """Say how the copy is not its source plus the ledger, or return "" if it is."""
    try:
        expected.check_places(places)
        if not places:
            return "" if filecmp.cmp(source.path, copy, shallow=False) else "has no edits, but is not the raw file"
        if source.format in ("parquet", "arrow"):
            compare_columnar(source.path, copy, places, expected)
        elif source.format == "xlsx":
            compare_workbooks(read_bytes(source.path), read_bytes(copy), places, expected)
        else:
            encoding = "utf-8" if source.options.encoding in (None, "ascii") else str(source.options.encoding)
            old, new = (read_bytes(path).decode(encoding).lstrip("\ufeff") for path in (source.path, copy))
            if source.format == "delimited":
                compare_delimited(old, new, delimiter, places, expected)
            else:
                (compare_json_lines if source.format == "jsonl" else compare_documents)(old, new, places, expected)
    except Mismatch as mismatch:
        return str(mismatch)
    except ValueError as error:
        return f"cannot be read as the raw file is: {error}"
    return ""
