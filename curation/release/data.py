"""`data/`: each repaired table as Parquet, CSV and JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from curation.release.content import Content, contents
from curation.repair.draft import Draft
from curation.spec.model import TableSpec
from curation.tables import Table
from curation.tables.columnar import OUR_METADATA
from curation.tables.hubcard import Config
from curation.tables.originals import value_at
from curation.tables.values import cell_text, json_line
from curation.tables.writing import write_parquet
from curation.text.names import distinct

FORMATS = ("parquet", "csv", "jsonl")
CANARY = "canary"
_CANARY_TEXT = re.compile(r"canary|should never appear in training", re.IGNORECASE)


@dataclass(frozen=True)
class Released:
    name: str
    table: Table
    """The repaired table's text view."""
    spec: TableSpec
    content: Content

    def path(self, format: str) -> str:
        return f"data/{self.name}.{format}"

    @property
    def rows(self) -> int:
        return len(self.table.frame)

    @property
    def canary(self) -> dict[str, str]:
        """The source's canary string as a field for every record, if it stood outside the records."""
        texts = [text for name, text in self.table.preamble.items() if _CANARY_TEXT.search(f"{name} {text}")]
        return {CANARY: " ".join(texts)} if texts and CANARY not in self.content.schema.names else {}

    @property
    def csv_columns(self) -> dict[str, tuple[str, ...]]:
        """The columns of the CSV file, each with its place in a record."""
        columns = {name: self.table.nested.get(name, (name,)) for name in self.table.frame}
        shown = {path[0] for path in columns.values()}
        return columns | {name: (name,) for name in (*self.content.field_names, *self.canary) if name not in shown}


def released(drafts: Sequence[Draft], specs: Sequence[TableSpec], configs: Sequence[Config]) -> list[Released]:
    """The tables of one config get the same types, so that they load as one dataset."""
    tables = [draft.table() for draft in drafts]
    config_of = {file: config.name for config in reversed(configs) for file in config.files}
    groups: dict[str | None, list[int]] = {}
    for at, table in enumerate(tables):
        groups.setdefault(config_of.get(table.file), []).append(at)
    found: dict[int, Content] = {}
    for group in groups.values():
        found.update(zip(group, contents([(drafts[at], tables[at], specs[at]) for at in group]), strict=True))
    names = distinct(_file_names(tables))
    return [Released(names[at], table, specs[at], found[at]) for at, table in enumerate(tables)]


def _file_names(tables: Sequence[Table]) -> Iterator[str]:
    """A table's name, or its file's name with the format if another table has taken that."""
    taken = set()
    for table in tables:
        name = table.file.replace(".", "-") if table.name.casefold() in taken else table.name
        taken.add(table.name.casefold())
        # Loaders pass over files whose names begin with a dot or two underscores.
        yield re.sub(r'[/\\:*?\[\]#"<>|\x00-\x1f]', "-", re.sub(r"^(\.|__)+", "", name)) or "table"


def write_data(tables: Sequence[Released], folder: Path) -> None:
    (folder / "data").mkdir()
    for own in tables:
        write_parquet(_with_preamble(own), own.content.batches(), folder / own.path("parquet"))
        _write_text_files(own, folder)


def _with_preamble(own: Released) -> pa.Schema:
    schema = own.content.schema
    if not own.table.preamble:
        return schema
    preamble = json.dumps(dict(own.table.preamble), sort_keys=True)
    return schema.with_metadata({**(schema.metadata or {}), OUR_METADATA: preamble})


def _write_text_files(own: Released, folder: Path) -> None:
    columns, canary = own.csv_columns, own.canary
    with (
        (folder / own.path("csv")).open("w", encoding="utf-8", errors="backslashreplace", newline="") as table,
        (folder / own.path("jsonl")).open("w", encoding="utf-8", newline="") as lines,
    ):
        writer = csv.writer(table)
        writer.writerow(columns)
        for record in own.content.records():
            record = record | canary
            lines.write(json_line(record) + "\n")
            writer.writerow(cell_text(value_at(record, path)) for path in columns.values())
