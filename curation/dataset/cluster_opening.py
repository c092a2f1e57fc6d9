"""Open a dataset on a cluster, as slices of files that the workers read and keep."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

from curation.dataset.dask_engine import DaskEngine, Future, RemotePart
from curation.dataset.false_headers import files_with_false_header
from curation.dataset.kept_slices import (
    FileColumns,
    KeptSlice,
    SliceLayout,
    encoding_or_error,
    read_and_keep,
    with_columns,
)
from curation.dataset.model import SAMPLE_ROWS, Dataset, Sheet
from curation.dataset.opening import OpenOptions, attach_reference
from curation.dataset.reading import has_bare_dialogues, may_be_dialogues, read_each, without_review_sheets
from curation.dataset.schema_choice import choose_schema
from curation.errors import CurateError
from curation.spec.matching import declared_names
from curation.spec.model import TableSpec
from curation.tables import Location, Malformed, ReadOptions, Table
from curation.tables.decoding import encoding_notes, is_utf8
from curation.tables.delimited import blank_lines_notes, without_padding
from curation.tables.records import concatenated
from curation.tables.slices import Slice, joined_to_next, slices_of
from curation.tables.table import BesideDialogues, BesideHeaderless

T = TypeVar("T")


@dataclass(frozen=True)
class _SliceSummary:
    """What a worker learnt by reading one slice."""

    rows: int
    lines: int
    columns: FileColumns
    nested: Mapping[str, tuple[str, str]]
    malformed: tuple[Malformed, ...]
    notes: tuple[str, ...]
    ends_inside_cell: bool
    encoding: str


@dataclass(frozen=True)
class _SlicedTable:
    """One table as slices on the workers, with a summary of each and the table's first rows."""

    kept_slices: list[Future]
    summaries: list[_SliceSummary]
    columns: FileColumns
    header_lines: int
    sample: Table


def open_on_cluster(location: Location, opening: OpenOptions, engine: DaskEngine) -> Dataset:
    """Open a dataset on a cluster. This process keeps only the first rows of each table."""

    def slice_file(path: Path, options: ReadOptions = opening.read) -> list[_SlicedTable]:
        return [_sliced(slices, path, location.name_of(path), engine) for slices in slices_of(path, options)]

    def sliced_again(table: _SlicedTable, way: type[ReadOptions]) -> _SlicedTable:
        assert table.sample.path
        return slice_file(table.sample.path, way.like(opening.read))[0]

    tables, location = read_each(location, slice_file)
    if has_bare_dialogues(table.sample for table in tables):
        tables = [sliced_again(one, BesideDialogues) if may_be_dialogues(one.sample) else one for one in tables]
    if misread := files_with_false_header([table.sample for table in tables]):
        tables = [sliced_again(one, BesideHeaderless) if one.sample.path in misread else one for one in tables]
    samples, location = without_review_sheets([table.sample for table in tables], location)
    tables = [table for table in tables if table.sample.path in location.files]
    schema, matched = choose_schema(location.name, samples, location, opening.schema, opening.no_schema, opening.roles)
    sheets = [
        _sheet(index, table, match.spec, match.renames, engine)
        for index, (table, match) in enumerate(zip(tables, matched, strict=True))
    ]
    dataset = Dataset(schema.name, schema, sheets, location)
    _attach_sliced_references(dataset, opening, engine)
    return dataset


def _attach_sliced_references(dataset: Dataset, opening: OpenOptions, engine: DaskEngine) -> None:
    """Attach each sheet's reference. One that is a file is sliced too, and this process keeps only its first rows."""
    copies_by_files: dict[tuple[Path, ...], _SlicedTable] = {}

    def first_rows_of(path: Path) -> Table:
        copy = _sliced(slices_of(path, ReadOptions())[0], path, path.name, engine)
        copies_by_files[(path,)] = copy
        return copy.sample

    attach_reference(dataset, opening, first_rows_of)
    for sheet in dataset.sheets:
        if sheet.reference and (copy := copies_by_files.get(sheet.reference.files)):
            renames = declared_names(copy.sample, sheet.spec)
            sheet.sliced_reference = _sheet(sheet.index, copy, sheet.spec, renames, engine)


def _sliced(slices: list[Slice], path: Path, file: str, engine: DaskEngine) -> _SlicedTable:
    """Have the workers read the slices of one table, and fetch its first rows."""
    kept_slices = engine.submit("read", read_and_keep, slices)
    summaries = _without_errors(engine.run(_summary_or_error, kept_slices))
    if any(is_cut_in_cell := [summary.ends_inside_cell for summary in summaries[:-1]]):
        return _sliced(joined_to_next(slices, is_cut_in_cell), path, file, engine)
    if _needs_encoding_of_whole_file(slices[0], summaries):
        (encoding,) = _without_errors(engine.run(encoding_or_error, [slices[0].path]))
        table = _sliced(slices_of(path, replace(slices[0].options, encoding=encoding))[0], path, file, engine)
        return replace(table, sample=replace(table.sample, notes=(*encoding_notes(encoding), *table.sample.notes)))
    if unnested := _unevenly_nested(summaries):
        return _sliced([replace(one, unnested=slices[0].unnested + unnested) for one in slices], path, file, engine)
    columns = FileColumns(
        _united(summary.columns.names for summary in summaries),
        _united(summary.columns.native for summary in summaries),
        frozenset(_united(summary.columns.opaque for summary in summaries)),
    )
    sample = _sample(kept_slices, summaries, columns, engine)
    notes, plan = _united(summary.notes for summary in summaries), slices[0].plan
    if plan and plan.is_plain_text:
        notes += blank_lines_notes(sum(summary.lines - summary.rows for summary in summaries))
    sample = replace(sample, file=f"{file}#{sample.sheet}" if slices[0].sheet else file, path=path, notes=notes)
    return _SlicedTable(kept_slices, summaries, columns, plan.lines if plan else 0, sample)


def _sample(
    kept_slices: list[Future], summaries: list[_SliceSummary], columns: FileColumns, engine: DaskEngine
) -> Table:
    """Bring a table's first rows to this process."""
    last_rows = np.cumsum([summary.rows for summary in summaries])
    slices_in_sample = kept_slices[: np.searchsorted(last_rows, SAMPLE_ROWS) + 1]
    # One at a time, so that no worker has to send much at once.
    first_rows = [engine.run(partial(_first_rows, columns), [kept_slice])[0] for kept_slice in slices_in_sample]
    return concatenated(first_rows).rows(0, SAMPLE_ROWS)


def _united(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def _needs_encoding_of_whole_file(first: Slice, summaries: list[_SliceSummary]) -> bool:
    """True if any part of a text file seems not to be UTF-8. Any other encoding is a guess, which varies by part."""
    if first.kind != "text" or first.options.encoding:
        return False
    return not (first.begins_as_utf8 and all(is_utf8(summary.encoding) for summary in summaries))


def _unevenly_nested(summaries: list[_SliceSummary]) -> tuple[str, ...]:
    """The columns of objects that only some slices split into fields, or that they split into different fields."""
    fields = [set(summary.nested.values()) for summary in summaries if summary.rows] or [set()]
    return tuple({parent for parent, _ in set.union(*fields) - set.intersection(*fields)})


def _without_errors(results: list[T | CurateError]) -> list[T]:
    """Raises the first error among them. Tasks return their errors, since Dask would log a raised one as a crash."""
    values = []
    for result in results:
        if isinstance(result, CurateError):
            raise result
        values.append(result)
    return values


def _summary_or_error(kept_slice: KeptSlice) -> _SliceSummary | CurateError:
    try:
        return kept_slice.use_table(partial(_summary, kept_slice.file_slice))
    except CurateError as error:
        return error


def _summary(file_slice: Slice, table: Table, lines: int) -> _SliceSummary:
    unpadded = without_padding(table) if file_slice.plan else table
    columns = FileColumns(tuple(unpadded.frame), tuple(table.native), table.opaque)
    encoding = (table.source and table.source.options.encoding) or ""
    return _SliceSummary(
        len(table.frame), lines, columns, table.nested, table.malformed, table.notes, table.ends_inside_cell, encoding
    )


def _first_rows(columns: FileColumns, kept_slice: KeptSlice) -> Table:
    return kept_slice.use_table(lambda table, _: with_columns(table, columns).rows(0, SAMPLE_ROWS))


def _sheet(index: int, table: _SlicedTable, spec: TableSpec, renames: dict[str, str], engine: DaskEngine) -> Sheet:
    """Make a sheet of slices, numbering their rows and lines through the whole file."""
    sample, rows, lines = table.sample, 0, table.header_lines
    parts, last_rows = [], []
    malformed: list[Malformed] = []
    for kept_slice, summary in zip(table.kept_slices, table.summaries, strict=True):
        layout = SliceLayout(sample.file, table.columns, rows, lines, renames, spec, index)
        parts.append(RemotePart(kept_slice, layout))
        malformed += [replace(record, row=record.row + rows, line=record.line + lines) for record in summary.malformed]
        rows += summary.rows
        lines += summary.lines
        last_rows.append(rows)
    return Sheet(
        index,
        spec,
        sample=sample.renamed(renames),
        parts=parts,
        last_rows=np.array(last_rows),
        malformed=tuple(malformed),
        engine=engine,
    )
