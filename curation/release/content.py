"""The values of a released table, and the ways in which `data/` holds them otherwise than the source did."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import pyarrow as pa

from curation.release.column_types import arrow_type, for_arrow, text_parser
from curation.repair.draft import Draft
from curation.spec.model import Column, TableSpec
from curation.tables import Table, texts
from curation.tables.columnar import MIXED_TYPES, batch_records, is_text, json_metadata
from curation.tables.originals import Record, repaired_records
from curation.tables.patching.columnar import patched_columnar
from curation.tables.table import column_names
from curation.tables.values import text_or_json
from curation.text.choices import printed_choices

CHOICES = "The source printed these choices as text. In data/ they are real lists."
UNREADABLE_CHOICES = "These choices stay text in data/, since not every cell can be read as a list without a change."
MIXED = (
    "No one Parquet type holds these values exactly, so Parquet has them as text: a cell that reads as JSON is that "
    "JSON value, and any other cell is a string. JSON Lines has the values themselves."
)
STAYS_TEXT = "This column stays text, since not every cell would be written the same way again as a typed value."
BINARY = "Only Parquet holds these binary values. CSV and JSON Lines have the SHA-256 of each."
_BATCH_ROWS = 20_000
Repaired = tuple[Draft, Table, TableSpec]


class Content(Protocol):
    schema: pa.Schema
    field_names: list[str]
    """The fields of a record, in order."""
    conversions: dict[str, str]
    """For each column that `data/` holds in another form than the source, a sentence that says how."""

    def batches(self) -> Iterator[pa.RecordBatch]: ...

    def records(self) -> Iterator[Record]: ...


def contents(group: Sequence[Repaired]) -> list[Content]:
    """The content of tables that must have the same types."""
    choices = _printed_choice_columns(group)
    tables = [
        _ColumnarContent(draft, table, choices) if _is_columnar(draft) else _RecordContent(draft, table, spec, choices)
        for draft, table, spec in group
    ]
    _give_types([table for table in tables if isinstance(table, _RecordContent)])
    return list(tables)


def _is_columnar(draft: Draft) -> bool:
    return bool(draft.raw.source and draft.raw.source.format in ("parquet", "arrow"))


def _printed_choice_columns(group: Sequence[Repaired]) -> dict[str, bool]:
    """The columns in which choices are printed as text, and whether every cell can be read as a list."""
    readable: dict[str, bool] = {}
    for name in {name for _, _, spec in group for name in spec.with_role("choices")}:
        for table in (table for _, table, _ in group if name in table.frame and name not in table.nested):
            cells = table.frame[name][~table.native[name]] if name in table.native else table.frame[name]
            # An empty cell is a null in CSV. In a format that has nulls, it is a text that no list stands for.
            if printed := set(texts(cells.dropna())) - (set() if table.typed else {""}):
                readable[name] = readable.get(name, True) and all(printed_choices(cell) is not None for cell in printed)
    return readable


def _conversions(table: Table, choices: dict[str, bool]) -> dict[str, str]:
    notes = {name: f"The source calls this column {old!r}." for name, old in table.names_as_read.items()}
    notes |= {name: CHOICES if choices[name] else UNREADABLE_CHOICES for name in table.frame if name in choices}
    return notes | {name: BINARY for name in table.frame if name in table.opaque}


def _as_choices(value: Any) -> Any:
    return printed_choices(value) if isinstance(value, str) else value


class _RecordContent:
    """A table from a text file or a sheet, held as records of exact values."""

    def __init__(self, draft: Draft, table: Table, spec: TableSpec, choices: dict[str, bool]) -> None:
        self.spec, self.conversions = spec, _conversions(table, choices)
        self.field_names = list(dict.fromkeys(table.nested.get(name, (name,))[0] for name in table.frame))
        self.is_untyped = bool(draft.raw.source and draft.raw.source.format == "delimited")
        self.schema = pa.schema([])
        self._records = list(repaired_records(draft.raw, draft.changes()))
        for name in self.field_names:
            if self.is_untyped:
                self.convert(name, lambda cell: cell or None)
            if choices.get(name):
                self.convert(name, _as_choices)

    def values(self, name: str) -> list[Any]:
        return [record.get(name) for record in self._records]

    def convert(self, name: str, function: Callable[[Any], Any]) -> None:
        for record in self._records:
            if record.get(name) is not None:
                record[name] = function(record[name])

    def records(self) -> Iterator[Record]:
        return iter(self._records)

    def batches(self) -> Iterator[pa.RecordBatch]:
        for start in range(0, len(self._records), _BATCH_ROWS):
            records = self._records[start : start + _BATCH_ROWS]
            pairs = zip(self.field_names, self.schema, strict=True)
            arrays = [_array([record.get(name) for record in records], column) for name, column in pairs]
            yield pa.RecordBatch.from_arrays(arrays, schema=self.schema)


def _array(values: list[Any], column: pa.Field) -> pa.Array:
    if column.metadata == MIXED_TYPES:
        return pa.array(map(text_or_json, values), pa.string())
    return pa.array(
        values if is_text(column.type) else [for_arrow(value, column.type) for value in values], column.type
    )


def _give_types(tables: Sequence[_RecordContent]) -> None:
    """Type each column by its values in all the tables that have it."""
    for name in dict.fromkeys(name for table in tables for name in table.field_names):
        _parse_texts(name, [table for table in tables if table.is_untyped and name in table.field_names])
    fields = {}
    for name in dict.fromkeys(name for table in tables for name in table.field_names):
        kind = arrow_type([value for table in tables for value in table.values(name)])
        label = name.encode(errors="backslashreplace").decode()
        fields[name] = pa.field(label, pa.string(), metadata=MIXED_TYPES) if kind is None else pa.field(label, kind)
    for table in tables:
        table.schema = pa.schema(fields[name] for name in table.field_names)
        table.conversions |= {name: MIXED for name in table.field_names if fields[name].metadata}


def _parse_texts(name: str, tables: Sequence[_RecordContent]) -> None:
    """In CSV everything is text. A column that the schema takes for numbers or truth values gets that type."""
    cells = list({value for table in tables for value in table.values(name) if isinstance(value, str)})
    declared = {table.spec.columns.get(name, Column()).type for table in tables}
    kinds = [kind for kind in ("boolean", "number", "integer") if kind in declared]
    parser = next(filter(None, (text_parser(cells, kind) for kind in kinds)), None)
    for table in tables if cells and kinds else ():
        if parser:
            table.convert(name, parser)
        else:
            table.conversions.setdefault(name, STAYS_TEXT)


class _ColumnarContent:
    """A table from Parquet or Arrow, which streams from its file with its own schema."""

    def __init__(self, draft: Draft, table: Table, choices: dict[str, bool]) -> None:
        assert draft.raw.source
        self.source, self.raw, self.changes = draft.raw.source, draft.raw, draft.changes()
        self.conversions = _conversions(table, choices)
        self.choice_types = {
            name: kind
            for name in table.frame
            if choices.get(name) and (kind := arrow_type(list(map(_as_choices, texts(table.frame[name])))))
        }
        with patched_columnar(self.source, self.raw, self.changes, self.changes.moves_rows) as file:
            self.schema = self._released_schema(file.schema)
        with patched_columnar(self.source, self.raw, self.changes, index_as_column=True) as file:
            self.field_names = column_names(self._released_schema(file.schema).names)

    def _released_schema(self, schema: pa.Schema) -> pa.Schema:
        renamed = {old: name for name, old in self.raw.names_as_read.items()}
        for at, as_read in enumerate(column_names(schema.names)):
            column, name = schema.field(at), renamed.get(as_read, as_read)
            column = column.with_name(name) if as_read in renamed else column
            schema = schema.set(at, column.with_type(self.choice_types.get(name, column.type)))
        # `datasets` keeps its features here, and would go on calling the choices text.
        about = json_metadata(schema, b"huggingface")
        features = about.get("info", {}).get("features", {})
        if [features.pop(name) for name in self.choice_types if name in features]:
            return schema.with_metadata({**schema.metadata, b"huggingface": json.dumps(about)})
        return schema

    def _converted(self, index_as_column: bool) -> Iterator[pa.RecordBatch]:
        with patched_columnar(self.source, self.raw, self.changes, index_as_column) as file:
            schema = self._released_schema(file.schema)
            for batch in file.batches:
                arrays = [
                    cells if cells.type == column.type else pa.array(map(_as_choices, cells.to_pylist()), column.type)
                    for column, cells in zip(schema, batch.columns, strict=True)
                ]
                yield pa.RecordBatch.from_arrays(arrays, schema=schema)

    def batches(self) -> Iterator[pa.RecordBatch]:
        return self._converted(self.changes.moves_rows)

    def records(self) -> Iterator[Record]:
        for batch in self._converted(index_as_column=True):
            yield from batch_records(batch.schema, batch)
