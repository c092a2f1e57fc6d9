"""Write `data/`, which has each repaired table as Parquet, CSV and JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from curation.grouping import grouped
from curation.release.columnar_content import ColumnarContent
from curation.release.content import TableContent, TableToRelease, is_columnar
from curation.release.conversions import printed_choice_columns
from curation.release.record_content import RecordContent, assign_types
from curation.repair.draft import Draft
from curation.spec.export import column_description
from curation.spec.model import Column, TableSpec
from curation.tables import Table
from curation.tables.columnar import BLOCK_STARTS, OUR_METADATA
from curation.tables.hubcard import Config
from curation.tables.json_layouts import value_at
from curation.tables.values import cell_text, json_line
from curation.tables.writing import write_parquet
from curation.text.names import distinct

FOLDER = "data"
FORMATS = ("parquet", "csv", "jsonl")
_CANARY_COLUMN = "canary"
_CANARY_TEXT = re.compile(r"canary|should never appear in training", re.IGNORECASE)
# Loaders skip files whose names begin with a dot or two underscores.
_HIDING_PREFIX = re.compile(r"^(\.|__)+")
_UNSAFE_IN_FILE_NAMES = re.compile(r'[/\\:*?\[\]#"<>|\x00-\x1f]')


@dataclass(frozen=True)
class ReleasedTable:
    name: str
    """The name of its files in `data/`, without a suffix."""
    text_view: Table
    """The repaired table, with every cell as text."""
    spec: TableSpec
    content: TableContent
    row_id_column: str | None = None
    """The column of stable ids, if it has one. It is in `content` and `spec`, and not in `text_view`."""

    @property
    def source_name(self) -> str:
        """The name by which the source, the ledger and the configs know the table, such as `test.csv`."""
        return self.text_view.file

    def path(self, format: str) -> str:
        return f"{FOLDER}/{self.name}.{format}"

    @property
    def rows(self) -> int:
        return len(self.text_view.frame)

    @property
    def canary(self) -> dict[str, str]:
        """A field to add to every record, if the source has a canary string outside its records.

        A canary string marks a benchmark, so that it can be filtered out of training data.
        """
        canaries = [text for name, text in self.text_view.preamble.items() if _CANARY_TEXT.search(f"{name} {text}")]
        if not canaries or _CANARY_COLUMN in self.content.schema.names:
            return {}
        return {_CANARY_COLUMN: " ".join(canaries)}

    @property
    def csv_columns(self) -> dict[str, tuple[str, ...]]:
        """The columns of the CSV file, each with the keys that lead to its value in a record."""
        columns = {name: self.text_view.nested.get(name, (name,)) for name in self.text_view.frame}
        covered_fields = {keys[0] for keys in columns.values()}
        all_fields = (*self.content.field_names, *self.canary)
        return columns | {name: (name,) for name in all_fields if name not in covered_fields}

    def column_description(self, column: str) -> str:
        return column_description(column, self.spec.columns.get(column, Column()))


def released_tables(
    drafts: Sequence[Draft], specs: Sequence[TableSpec], configs: Sequence[Config]
) -> list[ReleasedTable]:
    """Name and type the repaired tables. Those of one config get the same types, so that they load as one dataset."""
    tables = [TableToRelease(draft, draft.table(), spec) for draft, spec in zip(drafts, specs, strict=True)]
    first_config_of = {file: config.name for config in reversed(configs) for file in config.files}
    by_config = grouped((first_config_of.get(table.text_view.file), table) for table in tables)
    contents: dict[str, TableContent] = {}
    for config_tables in by_config.values():
        contents |= _contents_with_shared_types(config_tables)
    names = distinct(_file_names([table.text_view for table in tables]))
    return [
        ReleasedTable(name, table.text_view, table.spec, contents[table.text_view.file])
        for name, table in zip(names, tables, strict=True)
    ]


def _contents_with_shared_types(tables: Sequence[TableToRelease]) -> dict[str, TableContent]:
    """The content of each table, by its file."""
    choice_columns = printed_choice_columns(tables)
    contents: dict[str, TableContent] = {}
    for table in tables:
        content_class = ColumnarContent if is_columnar(table.draft.raw) else RecordContent
        contents[table.text_view.file] = content_class(table, choice_columns)
    assign_types([content for content in contents.values() if isinstance(content, RecordContent)])
    return contents


def _file_names(tables: Sequence[Table]) -> Iterator[str]:
    """Each table's name. If two have the same, the later keeps its suffix: `test` and `test-jsonl`."""
    taken = set()
    for table in tables:
        name = table.file.replace(".", "-") if table.name.casefold() in taken else table.name
        taken.add(table.name.casefold())
        yield _UNSAFE_IN_FILE_NAMES.sub("-", _HIDING_PREFIX.sub("", name)) or "table"


def write_data(tables: Sequence[ReleasedTable], release_folder: Path) -> None:
    (release_folder / FOLDER).mkdir()
    for table in tables:
        write_parquet(_parquet_schema(table), table.content.batches(), release_folder / table.path("parquet"))
        _write_csv_and_json_lines(table, release_folder)


def _parquet_schema(table: ReleasedTable) -> pa.Schema:
    """The table's schema. Its metadata has what stood outside the source's records, and where the blank lines were."""
    schema, view, metadata = table.content.schema, table.text_view, {}
    if view.preamble:
        metadata[OUR_METADATA] = json.dumps(dict(view.preamble), sort_keys=True)
    if view.block_starts:
        metadata[BLOCK_STARTS] = json.dumps({"rows": view.block_starts})
    return schema.with_metadata({**(schema.metadata or {}), **metadata}) if metadata else schema


def _write_csv_and_json_lines(table: ReleasedTable, folder: Path) -> None:
    columns, canary = table.csv_columns, table.canary
    with (
        (folder / table.path("csv")).open("w", encoding="utf-8", errors="backslashreplace", newline="") as csv_file,
        (folder / table.path("jsonl")).open("w", encoding="utf-8", newline="") as json_file,
    ):
        writer = csv.writer(csv_file)
        writer.writerow(columns)
        for record in table.content.records():
            record = record | canary
            json_file.write(json_line(record) + "\n")
            writer.writerow(cell_text(value_at(record, keys)) for keys in columns.values())
