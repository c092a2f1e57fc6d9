"""Open a dataset: read its files, choose its schema, and attach its reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Thread

from curation.dataset.model import SAMPLE_ROWS, Dataset, Sheet
from curation.dataset.reading import as_dialogues, may_be_dialogues, read_location
from curation.dataset.schema_choice import choose_schema
from curation.errors import CurateError
from curation.hints import Hinted
from curation.reference import load_reference
from curation.spec.model import Schema
from curation.spec.to_pandera import import_pandera
from curation.tables import Location, ReadOptions, Table, header_key, read_table
from curation.tables.json_layouts import TURNS_COLUMN
from curation.tables.location import REFERENCE_FOLDER
from curation.tables.table import FirstVersionOptions

# From this size on, reading takes long enough to import pandera meanwhile. Chosen by judgement.
_LARGE_DATASET_BYTES = 32 << 20


@dataclass(frozen=True)
class OpenOptions:
    """How to open a dataset. The fields are the arguments of `validate` that have these names."""

    schema: str | Path | Schema | None = None
    no_schema: bool = False
    reference: str | Path | None = None
    trust_reference: bool = False
    read: ReadOptions = field(default_factory=ReadOptions)
    roles: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.schema and self.no_schema:
            message = "Naming a schema and turning schemas off exclude each other. Choose one of the two."
            raise CurateError(Hinted(message, "schema", "no_schema"))


def read_dataset(location: Location, opening: OpenOptions) -> Dataset:
    """Read a dataset's files into memory."""
    if sum(path.stat().st_size for path in location.files if path.exists()) > _LARGE_DATASET_BYTES:
        # Arrow reads without the interpreter lock, so the import runs at the same time.
        Thread(target=import_pandera).start()
    tables, location = read_location(location, opening.read)
    dataset = from_tables(location.name, tables, opening, location)
    reread = [_reread_for_schema(sheet, opening.read) for sheet in dataset.sheets]
    if not any(reread):
        return dataset
    tables = [other_reading or table for other_reading, table in zip(reread, tables, strict=True)]
    return from_tables(location.name, tables, opening, location)


def _reread_for_schema(sheet: Sheet, options: ReadOptions) -> Table | None:
    """Return the file as dialogues, or as curate's first version read it, if only then it has the declared columns.

    That version found other columns in a few JSON and CoNLL layouts, and schemas were written for those.
    """
    declared = set(sheet.spec.columns)
    if sheet.spec.inferred or declared <= set(sheet.columns):
        return None
    if TURNS_COLUMN in declared and may_be_dialogues(sheet.sample):
        other: Table | None = as_dialogues(sheet.sample, options)
    else:
        other = _as_first_version_read(sheet)
    return other if other and declared <= set(other.frame) else None


def was_read_otherwise_in_first_version(sheet: Sheet) -> bool:
    """True if the first version of curate found other columns or rows in this file, and so stored other hashes."""
    may_differ = sheet.sample.source and (sheet.sample.source.format == "json" or not sheet.sample.header)
    earlier = _as_first_version_read(sheet) if may_differ else None
    if earlier is None:
        return False
    has_other_columns = set(map(header_key, earlier.frame)) != set(map(header_key, sheet.columns))
    return has_other_columns or len(earlier.frame) != sheet.rows


def _as_first_version_read(sheet: Sheet) -> Table | None:
    source = sheet.sample.source
    if source is None or source.format not in ("json", "delimited"):
        return None
    try:
        return read_table(source.path, FirstVersionOptions.like(source.options), sheet.file)
    except CurateError:
        return None


def from_tables(name: str, tables: Sequence[Table], opening: OpenOptions, location: Location | None = None) -> Dataset:
    """Make a dataset of tables that are in memory."""
    samples = [table.rows(0, SAMPLE_ROWS) for table in tables]
    schema, matched = choose_schema(name, samples, location, opening.schema, opening.no_schema, opening.roles)
    sheets = [
        Sheet.from_table(index, table.renamed(match.renames), match.spec)
        for index, (table, match) in enumerate(zip(tables, matched, strict=True))
    ]
    dataset = Dataset(schema.name, schema, sheets, location)
    attach_reference(dataset, opening)
    return dataset


def attach_reference(dataset: Dataset, opening: OpenOptions, read: Callable[[Path], Table] = read_table) -> None:
    """Set `reference` on each sheet that has one."""
    path = _reference_path(dataset, opening)
    if path is None:
        return
    for sheet in dataset.sheets:
        reference = load_reference(path, dataset.schema, sheet.spec, sheet.file, len(dataset.sheets) == 1, read)
        if reference is None:
            continue
        if not sheet.columns or set(reference.table.frame) & set(sheet.columns):
            sheet.reference = replace(reference, trusted=reference.trusted or opening.trust_reference)
        elif opening.reference:
            raise CurateError(f"{path} shares no column with {sheet.file}, so it cannot be its reference.")


def _reference_path(dataset: Dataset, opening: OpenOptions) -> Path | None:
    """Return the reference that the user named, or else the folder of references beside the tables."""
    if opening.reference:
        path = Path(opening.reference)
        if not path.exists():
            raise CurateError(f"The reference {path} does not exist.")
        return path
    if dataset.location and (dataset.location.root / REFERENCE_FOLDER).is_dir():
        return dataset.location.root / REFERENCE_FOLDER
    return None
