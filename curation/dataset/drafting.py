"""Turn what was inferred into a schema that a curator can adopt."""

import re
from dataclasses import replace
from pathlib import Path

from curation import progress
from curation.dataset.model import Dataset, Sheet
from curation.dataset.settings_files import with_settings
from curation.errors import CurateError
from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.label_lists import usual_spellings
from curation.shapes.shape import entries_of
from curation.spec.constraints import prepared_text
from curation.spec.model import Schema, TableSpec
from curation.spec.storage import folder_name, read_schema
from curation.spec.validating import run_pandera
from curation.text.cells import label_key

_MAX_LABELS_IN_PATTERN = 50  # chosen by judgement


def draft_schema(dataset: Dataset) -> Schema:
    """Return the inferred schema as a declared one.

    Breaking a declared constraint is an error, so the constraints that the data already breaks are left out.
    """
    values = _values_of_all_files(dataset)
    sheets = (sheet for sheet in dataset.sheets if sheet.columns)
    tables = tuple(_with_label_patterns(_relaxed(_declared(one.spec, values), one), one, dataset) for one in sheets)
    return replace(dataset.schema, name=folder_name(dataset.name), tables=tables)


def as_audited(dataset: Dataset, file: str) -> TableSpec:
    """One table's schema as `draft_schema` declares it, but keeping the constraints that the data breaks."""
    sheet = dataset.by_file[file]
    return _with_label_patterns(_declared(sheet.spec, _values_of_all_files(dataset)), sheet, dataset)


def with_settings_of(schema: Schema, replaced: Path) -> Schema:
    """Keep what cannot be inferred from the file that a draft is about to replace: all but its tables."""
    if not replaced.is_file():
        return schema
    try:
        return with_settings(schema, read_schema(replaced))
    except CurateError as error:
        progress.note(f"Nothing is kept from the file that is replaced, because it is no valid schema. {error}")
        return schema


def _values_of_all_files(dataset: Dataset) -> dict[str, tuple[str, ...]]:
    """Return each column's inferred values from all files, spelled as in the largest file that has each."""
    by_spelling: dict[str, dict[str, str]] = {}
    for sheet in sorted(dataset.sheets, key=lambda sheet: -sheet.rows):
        for name, column in sheet.spec.columns.items():
            for value in column.values:
                by_spelling.setdefault(name, {}).setdefault(label_key(value), value)
    return {name: tuple(sorted(values.values())) for name, values in by_spelling.items()}


def _declared(spec: TableSpec, values_of_all_files: dict[str, tuple[str, ...]]) -> TableSpec:
    """Allow the labels of all files in each. Answers stay as they are, since each task has its own."""
    columns = dict(spec.columns)
    for name, column in columns.items():
        if column.values and column.role != "answer":
            columns[name] = replace(column, values=values_of_all_files[name])
    return replace(spec, columns=columns, inferred=False)


def _relaxed(spec: TableSpec, sheet: Sheet) -> TableSpec:
    """Remove the constraints that a sheet breaks. Variant spellings stay forbidden, since a repair unifies them."""
    columns, frame = dict(spec.columns), sheet.whole.frame
    for constraint, rows in run_pandera(frame, spec).items():
        name, column = constraint.column, columns[constraint.column]
        if constraint.kind == "null":
            columns[name] = replace(column, nullable=True)
        elif constraint.kind == "type":
            columns[name] = replace(column, type="string")
        else:
            forbidden = prepared_text(frame.loc[rows, [name]], spec)[name].unique()
            may_be_free_text = column.may_be_input and not is_named(name, names.KIND, names.GROUP)
            if may_be_free_text or not set(map(label_key, forbidden)) <= set(map(label_key, column.values)):
                columns[name] = replace(column, values=(), type="string")
    return replace(spec, columns=columns)


def _with_label_patterns(spec: TableSpec, sheet: Sheet, dataset: Dataset) -> TableSpec:
    """Where cells list several labels, allow any order and combination, which allowed values would forbid.

    A column with variant spellings keeps its allowed values, since a repair unifies spellings only by those.
    """
    columns = dict(spec.columns)
    for name, column in columns.items():
        if not column.lists_labels:
            continue
        labels = dataset.shared(_usual_labels, dataset, name, column.separator)
        label = f"(?:{'|'.join(map(re.escape, labels))})"
        pattern = f"{label}(?: *{re.escape(column.separator)} *{label})*"
        cells = filter(None, sheet.whole.frame[name].dropna().unique())
        if 0 < len(labels) <= _MAX_LABELS_IN_PATTERN and all(re.fullmatch(pattern, cell) for cell in cells):
            columns[name] = replace(column, values=(), pattern=pattern)
    return replace(spec, columns=columns)


def _usual_labels(dataset: Dataset, name: str, separator: str) -> list[str]:
    """The labels that a column lists in the first rows of all files, each in its most frequent spelling."""
    frames = (sheet.sample.frame for sheet in dataset.sheets if name in sheet.sample.frame)
    labels = (label for frame in frames for cell in frame[name].dropna() for label in entries_of(cell, separator))
    return sorted(usual_spellings(labels).values())
