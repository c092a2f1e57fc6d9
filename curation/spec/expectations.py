"""Great Expectations as a second engine: run a schema's constraints, export them as a suite, and build Data Docs."""

import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from curation.errors import require
from curation.spec.constraints import (
    Constraint,
    Failures,
    binding_constraints,
    constraints,
    on_columns,
    parse_numbers,
    prepared_text,
)
from curation.spec.model import Column, TableSpec

# Great Expectations keeps its context in a global variable.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class DocumentedTable:
    """A frame of text with its schema, and the name that it has in the Data Docs."""

    name: str
    frame: pd.DataFrame
    spec: TableSpec


def _import_gx() -> Any:
    os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return require("great_expectations", "gx", "Great Expectations")


@contextmanager
def _new_context() -> Iterator[Any]:
    """Yield a context that lives in memory, and shows no warnings and no progress bars."""
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        context = _import_gx().get_context(mode="ephemeral")
        context.variables.progress_bars = {"globally": False}
        yield context


def _expectation(constraint: Constraint, column: str) -> Any:
    """Return the expectation that checks a constraint on `column`. Its `meta` names the constraint."""
    expectations, argument = _import_gx().expectations, constraint.argument
    common = {"column": column, "meta": {"curate": constraint.name}}
    if constraint.kind == "null":
        return expectations.ExpectColumnValuesToNotBeNull(**common)
    if constraint.kind == "values":
        return expectations.ExpectColumnValuesToBeInSet(value_set=list(argument), **common)
    if constraint.kind == "min":
        return expectations.ExpectColumnValuesToBeBetween(min_value=argument, **common)
    if constraint.kind == "max":
        return expectations.ExpectColumnValuesToBeBetween(max_value=argument, **common)
    return expectations.ExpectColumnValuesToMatchRegex(regex=argument, **common)


def exported_suite(name: str, spec: TableSpec) -> dict[str, Any]:
    """Return a suite, as JSON data, for a frame that pandas has read with its default types.

    Raises `ValueError` if a numeric column allows a value that is no number.
    """
    gx = _import_gx()
    required = [column_name for column_name, column in spec.columns.items() if column.required]
    suite = [gx.expectations.ExpectColumnToExist(column=column_name) for column_name in required]
    for constraint in binding_constraints(spec):
        suite.append(_expectation(_with_typed_values(constraint, spec.columns[constraint.column]), constraint.column))
    for names in spec.unique_combinations():
        if len(names) == 1:
            suite.append(gx.expectations.ExpectColumnValuesToBeUnique(column=names[0]))
        else:
            suite.append(gx.expectations.ExpectCompoundColumnsToBeUnique(column_list=names))
    if spec.rows is not None:
        suite.append(gx.expectations.ExpectTableRowCountToEqual(value=spec.rows))
    with _new_context():
        return dict(gx.ExpectationSuite(name=name, expectations=suite).to_json_dict())


def _with_typed_values(constraint: Constraint, column: Column) -> Constraint:
    if constraint.kind == "values" and column.type in ("integer", "number"):
        return replace(constraint, argument=[float(value) for value in column.values])
    if constraint.kind == "values" and column.type == "boolean":
        return replace(constraint, argument=[value.lower() == "true" for value in column.values])
    return constraint


def _run(context: Any, name: str, text: pd.DataFrame, to_check: Sequence[Constraint], **options: Any) -> list[Any]:
    """Check constraints on the columns that `prepared_text` returned, and return one result for each."""
    gx = _import_gx()
    text = text[list(dict.fromkeys(constraint.column for constraint in to_check))]
    cells = text.astype(object).where(text.notna(), None)
    expectations = []
    for constraint in to_check:
        column = constraint.column
        if constraint.kind in ("min", "max"):
            column = f"{column} (as a number)"
            cells[column] = parse_numbers(text[constraint.column]).astype(float)
        expectations.append(_expectation(constraint, column))
    batches = context.data_sources.add_pandas(name).add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
    suite = context.suites.add(gx.ExpectationSuite(name=name, expectations=expectations))
    definition = context.validation_definitions.add(gx.ValidationDefinition(name=name, data=batches, suite=suite))
    return list(definition.run(batch_parameters={"dataframe": cells}, **options).results)


def run_suite(frame: pd.DataFrame, spec: TableSpec) -> Failures:
    """Return every failure of a schema's constraints in a frame of text, in the order of `constraints`."""
    to_check = on_columns(constraints(spec), frame)
    with _new_context() as context:
        results = _run(context, "curate", prepared_text(frame, spec), to_check, result_format="COMPLETE")
    rows_by_name = {}
    for result in results:
        if result.success:
            continue
        expectation = result.expectation_config
        if "unexpected_index_list" not in result.result:
            raise RuntimeError(f"Great Expectations could not run {expectation.type}: {result.exception_info}")
        rows_by_name[expectation.meta["curate"]] = result.result["unexpected_index_list"]
    return {constraint: rows_by_name[constraint.name] for constraint in to_check if rows_by_name.get(constraint.name)}


def write_data_docs(tables: Sequence[DocumentedTable], folder: Path) -> Path:
    """Check the tables, write the results into a folder as a site, and return its first page."""
    site = {
        "class_name": "SiteBuilder",
        "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder.resolve())},
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }
    with _new_context() as context:
        context.add_data_docs_site("curate", site)
        for table in tables:
            to_check = on_columns(binding_constraints(table.spec), table.frame)
            _run(context, table.name, prepared_text(table.frame, table.spec), to_check)
        context.build_data_docs(site_names=["curate"])
    return folder / "index.html"
