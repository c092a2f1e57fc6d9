"""The line on which each record of a text file begins, for annotations in an editor or a review."""

from curation.tables.compression import is_compressed
from curation.tables.decoding import decode
from curation.tables.delimited import plan_delimited, row_records
from curation.tables.jsonfiles import line_content, split_lines
from curation.tables.splitting import physical_lines
from curation.tables.table import Table

# Chosen by judgement: an editor would hardly show a larger file.
_MAX_FILE_BYTES = 64 << 20


def record_lines(table: Table) -> list[int]:
    """Return each row's line, from 1. The list is empty if rows have no lines of their own, or the file is large."""
    source = table.source
    if not source or source.format not in ("jsonl", "delimited"):
        return []
    if is_compressed(source.path) or source.path.stat().st_size > _MAX_FILE_BYTES:
        return []
    place = str(source.path)
    text = decode(place, source.path.read_bytes(), source.options.encoding)
    if source.format == "jsonl":
        return [number for number, line in enumerate(split_lines(text), 1) if line_content(line)]
    plan = plan_delimited(place, text.encode(), source.options)
    lines = physical_lines(text, plan.dialect)[plan.lines :]
    return [plan.lines + record.line for record in row_records(place, lines, plan.dialect)]
