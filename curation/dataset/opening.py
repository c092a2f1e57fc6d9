"""Read a dataset, find or infer its schema, and attach its reference."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Thread
from typing import TypeVar

import pandas as pd

from curation.dataset.model import SAMPLE_ROWS, Dataset, Sheet
from curation.errors import ClusterError, CurateError, in_one_line
from curation.hints import with_hints_of
from curation.reference import load_reference
from curation.spec.constraints import run_pandera
from curation.spec.matching import applies, declared_names, split_named
from curation.spec.model import Schema, TableSpec
from curation.spec.storage import as_document, find_schema, load_schema, shipped_schemas
from curation.tables import Location, ReadOptions, Table, Unread, header_key, read_tables
from curation.tables.folders import REFERENCE_FOLDER, SCHEMA_FILE
from curation.tables.table import stem

T = TypeVar("T")
_LARGE = 32 << 20
_REVIEW_SHEET_COLUMNS = {"decision", "rule", "ticket", "format_version"}


@dataclass(frozen=True)
class Opening:
    """What a user may say about how to open a dataset."""

    schema: str | Path | Schema | None = None
    no_schema: bool = False
    reference: str | Path | None = None
    trust_reference: bool = False
    read: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        if self.schema and self.no_schema:
            raise CurateError("--schema and --no-schema exclude each other")


def read_each(location: Location, read: Callable[[Path], list[T]]) -> tuple[list[T], Location]:
    """Read every file. The location that is returned lists those that failed, unless the user named just one file."""
    results, failures = [], []
    for path in location.files:
        try:
            results += read(path)
        except ClusterError:
            raise
        except Exception as error:  # whatever is wrong with one file, the others are audited
            message = str(error) if isinstance(error, CurateError) else f"{path}: cannot be read ({in_one_line(error)})"
            if location.is_one_file:
                raise CurateError(with_hints_of(message, error)) from error
            reason = message.partition(str(path))[2].lstrip(",: ") or message
            reason = f"it {reason}" if reason.startswith(("is ", "holds ", "cannot ", "decompresses ")) else reason
            reason = with_hints_of(reason, error)
            failures.append(Unread(location.name_of(path), reason, path if path.is_file() else None, failed=True))
    return results, replace(location, unread=(*failures, *location.unread))


def read_dataset(location: Location, opening: Opening) -> Dataset:
    if opening.schema and sum(path.stat().st_size for path in location.files if path.exists()) > _LARGE:
        # Arrow reads without the interpreter, which can load pandera meanwhile.
        Thread(target=run_pandera, args=(pd.DataFrame(), [])).start()
    tables, location = read_each(location, lambda path: read_tables(path, opening.read, location.name_of(path)))
    tables, location = _without_review_sheets(tables, location)
    return from_tables(location.name, tables, opening, location)


def _without_review_sheets(tables: list[Table], location: Location) -> tuple[list[Table], Location]:
    """A review sheet that was saved beside the data is no part of the data."""
    review_sheets = {table.path for table in tables if _REVIEW_SHEET_COLUMNS.issubset(table.frame)}
    files = tuple(path for path in location.files if path not in review_sheets)
    if not files:
        return tables, location
    unread = [Unread(location.name_of(path), "a review sheet") for path in location.files if path in review_sheets]
    kept = [table for table in tables if table.path not in review_sheets]
    return kept, replace(location, files=files, unread=(*location.unread, *unread))


def from_tables(name: str, tables: Sequence[Table], opening: Opening, location: Location | None = None) -> Dataset:
    schema, described = describe(name, [table.rows(0, SAMPLE_ROWS) for table in tables], opening, location)
    sheets = [
        Sheet.holding(at, table.renamed(names), spec)
        for at, (table, (spec, names)) in enumerate(zip(tables, described, strict=True))
    ]
    dataset = Dataset(schema.name, schema, sheets, location)
    attach_reference(dataset, opening)
    return dataset


def describe(
    name: str, samples: Sequence[Table], opening: Opening, location: Location | None
) -> tuple[Schema, list[tuple[TableSpec, dict[str, str]]]]:
    """The schema, and for each table its part of it and the columns that must be renamed to fit."""
    chosen = _chosen_schema(opening, location)
    schema, declared = _declared(samples, opening, chosen if chosen and chosen.tables else None)
    names = [declared_names(table, spec) if spec else {} for table, spec in zip(samples, declared, strict=True)]
    unknown = [at for at, spec in enumerate(declared) if spec is None]
    if unknown:
        from curation.spec.infer import infer

        # Files of one dataset often differ in the case of their headers.
        usual: dict[str, str] = {}
        for at in unknown:
            own = {header_key(column): column for column in samples[at].frame}
            names[at] = {column: usual.setdefault(key, column) for key, column in own.items()}
            names[at] = {old: new for old, new in names[at].items() if new not in samples[at].frame}
        for at, spec in zip(unknown, infer([samples[at].renamed(names[at]) for at in unknown]), strict=True):
            split = location.split_of(samples[at].source_file) if location else ""
            declared[at] = replace(spec, split=split_named(split) or split or spec.split)
    specs = [spec for spec in declared if spec]
    schema = schema or Schema(name, tuple(specs))
    if chosen and not chosen.tables:
        schema = _with_settings(schema, chosen)
    if location and location.license and schema.license == "unknown":
        schema = replace(schema, license=location.license)
    return schema, list(zip(specs, names, strict=True))


def _chosen_schema(opening: Opening, location: Location | None) -> Schema | None:
    """The schema that the user gave, or else the one beside the tables."""
    if opening.schema:
        return opening.schema if isinstance(opening.schema, Schema) else find_schema(opening.schema)
    return _beside(location) if location and not opening.no_schema else None


def _with_settings(schema: Schema, settings: Schema) -> Schema:
    """Apply a file that describes no table, and holds only such things as `[rules.NAME]` or a licence."""
    given = {name: getattr(settings, name) for name in as_document(replace(settings, path=None))}
    return replace(replace(schema, **given), name=settings.name or schema.name, rules_path=settings.path)


def _declared(
    samples: Sequence[Table], opening: Opening, schema: Schema | None
) -> tuple[Schema | None, list[TableSpec | None]]:
    if opening.no_schema:
        return None, [None] * len(samples)
    if schema:
        specs = [_spec_for(schema, table) for table in samples]
        if opening.schema and samples and not any(specs):
            raise CurateError(f"{schema.path}: none of its [[tables]] names {samples[0].file} in `files`")
        return schema, specs
    for schema in shipped_schemas().values():
        specs = [next((spec for spec in schema.tables if applies(spec, table)), None) for table in samples]
        if any(specs):
            return schema, specs
    return None, [None] * len(samples)


def _spec_for(schema: Schema, table: Table) -> TableSpec | None:
    """By its name, or by its name in another format, as in a release."""
    file = table.file
    if file != table.source_file:
        # A workbook's further sheets may be notes, so a schema that does not name one must also fit it.
        named = (spec for spec in schema.tables if spec.files and spec.describes(file))
        fitting = (spec for spec in schema.tables if spec.describes(table.source_file) and applies(spec, table))
        return next(named, None) or next(fitting, None)
    converted = (spec for spec in schema.tables if stem(file) in (stem(name).replace("/", "-") for name in spec.files))
    return schema.table(file) or next(converted, None)


def _beside(location: Location) -> Schema | None:
    paths = [location.root / SCHEMA_FILE]
    if (location.root.parent / "ledger.jsonl").is_file():
        paths.append(location.root.parent / "schema.toml")
    return next((load_schema(path) for path in paths if path.is_file()), None)


def attach_reference(dataset: Dataset, opening: Opening) -> None:
    if opening.reference:
        path = Path(opening.reference)
        if not path.exists():
            raise CurateError(f"{path}: no such reference")
    elif dataset.location and (dataset.location.root / REFERENCE_FOLDER).is_dir():
        path = dataset.location.root / REFERENCE_FOLDER
    else:
        return
    for sheet in dataset.sheets:
        reference = load_reference(path, dataset.schema, sheet.spec, sheet.file, only=len(dataset.sheets) == 1)
        if reference and sheet.columns and not set(reference.table.frame) & set(sheet.columns):
            if opening.reference:
                raise CurateError(f"{path}: shares no column with {sheet.file}, so it cannot be its reference")
            continue
        sheet.reference = reference and replace(reference, trusted=reference.trusted or opening.trust_reference)
