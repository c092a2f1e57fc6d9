"""Choose a dataset's schema: the one that was named, the one beside the tables, a shipped one, or else infer it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curation.dataset.settings_files import with_rules_from_folders, with_settings
from curation.errors import CurateError
from curation.spec.given_roles import GivenRoles, check_originals, given_roles, with_given_roles
from curation.spec.matching import applies, declared_names
from curation.spec.model import Schema, TableSpec
from curation.spec.split_names import split_named
from curation.spec.storage import StatedSchema, as_document, find_schema, read_schema, shipped_schemas
from curation.tables import Location, Table, header_key
from curation.tables.folders import is_answer_file
from curation.tables.location import RELEASE_LEDGER, RELEASE_SCHEMA, SCHEMA_FILE
from curation.tables.table import stem


@dataclass(frozen=True)
class MatchedSpec:
    """The part of the schema that applies to one table."""

    spec: TableSpec
    renames: dict[str, str]
    """The new name of each column that differs from the schema's in case or spacing."""


def choose_schema(
    name: str,
    samples: Sequence[Table],
    location: Location | None,
    named: str | Path | Schema | None,
    infer_all: bool,
    roles: Mapping[str, str],
) -> tuple[Schema, list[MatchedSpec]]:
    """Return the schema, and its part for each table. Tables that it does not describe are inferred.

    Args:
        name: The dataset's name, for a schema that is inferred.
        samples: The first rows of each table.
        location: Where the files are.
        named: The schema that the user named, if any.
        infer_all: Use no schema file and no shipped schema.
        roles: The roles that the user gave to columns. Those that no table here has are passed over.
    """
    given = given_roles(roles, [list(table.frame) for table in samples])
    from_user = None if infer_all else _schema_from_user(named, location)
    schema: Schema | None = None
    specs: list[TableSpec | None] = [None] * len(samples)
    if from_user and from_user.schema.tables:
        schema = from_user.schema
        specs = [_declared_spec(schema, table, samples) for table in samples]
        if named and samples and not any(specs):
            raise CurateError(f"{schema.path}: none of its [[tables]] names {samples[0].file}. Add it to `files`.")
    elif not infer_all:
        schema, specs = _shipped_schema(samples)
    matched = _completed_by_inference(samples, specs, location, given)
    if given:
        matched = [replace(match, spec=with_given_roles(match.spec, given)) for match in matched]
        check_originals(given, [match.spec for match in matched])
    schema = schema or Schema(name, tuple(match.spec for match in matched))
    if from_user and not from_user.schema.tables:
        schema = with_settings(schema, from_user)
    if location and not infer_all:
        schema = with_rules_from_folders(schema, location, from_user.schema.path if from_user else None)
    if location and location.license and schema.license == "unknown":
        schema = replace(schema, license=location.license)
    return schema, matched


def _schema_from_user(named: str | Path | Schema | None, location: Location | None) -> StatedSchema | None:
    """Return the schema that was named, or else `curate.toml` beside the tables, or else that of their release."""
    if isinstance(named, Schema):
        # The object may have been changed since it was read, so its file no longer says which settings it states.
        schema = named if named.tables else replace(named, path=None)
        return StatedSchema(schema, as_document(replace(schema, tables=())))
    if named:
        return read_schema(Path(named)) if Path(named).is_file() else StatedSchema(find_schema(named), {})
    if location is None:
        return None
    paths = [location.root / SCHEMA_FILE]
    if (location.root.parent / RELEASE_LEDGER).is_file():
        paths.append(location.root.parent / RELEASE_SCHEMA)
    return next((read_schema(path) for path in paths if path.is_file()), None)


def _spec_by_file_name(schema: Schema, table: Table) -> TableSpec | None:
    """Find a table in a schema by its file's name, or by that name in another format, as a release has it."""
    file = table.file
    if file != table.source_file:
        # A workbook's further sheets may be notes, so a schema that does not name one must also fit it.
        named = (spec for spec in schema.tables if spec.files and spec.describes(file))
        fitting = (spec for spec in schema.tables if spec.describes(table.source_file) and applies(spec, table))
        return next(named, None) or next(fitting, None)
    converted = (spec for spec in schema.tables if stem(file) in (stem(name).replace("/", "-") for name in spec.files))
    return schema.table(file) or next(converted, None)


def _declared_spec(schema: Schema, table: Table, samples: Sequence[Table]) -> TableSpec | None:
    """Return the part of the schema that describes a table, or None if the table is to be inferred.

    A part that names no files describes all of them. The exception is a companion, such as a file of labels, that has
    none of its columns while the part fits another table.
    """
    spec = _spec_by_file_name(schema, table)
    if spec is None or spec.files or not is_answer_file(table.source_file):
        return spec
    shares_columns = set(map(header_key, spec.columns)) & set(map(header_key, table.frame))
    is_for_others = any(applies(spec, other) for other in samples if not is_answer_file(other.source_file))
    return None if is_for_others and not shares_columns else spec


def _shipped_schema(samples: Sequence[Table]) -> tuple[Schema | None, list[TableSpec | None]]:
    """Return the first shipped schema that fits any table by its content, and its part for each table that it fits."""
    for schema in shipped_schemas().values():
        specs = [next((spec for spec in schema.tables if applies(spec, table)), None) for table in samples]
        if any(specs):
            return schema, specs
    return None, [None] * len(samples)


def _completed_by_inference(
    samples: Sequence[Table], specs: Sequence[TableSpec | None], location: Location | None, given: GivenRoles
) -> list[MatchedSpec]:
    """Match each table to its declared spec, or to an inferred one where that is None."""
    undeclared = [table for table, spec in zip(samples, specs, strict=True) if spec is None]
    inferred = iter(_inferred(undeclared, location, given) if undeclared else [])
    return [
        MatchedSpec(spec, declared_names(table, spec)) if spec else next(inferred)
        for table, spec in zip(samples, specs, strict=True)
    ]


def _inferred(samples: Sequence[Table], location: Location | None, given: GivenRoles) -> list[MatchedSpec]:
    from curation.spec.infer import infer

    renames = _common_column_names(samples)
    specs = infer([table.renamed(names) for table, names in zip(samples, renames, strict=True)], given)
    matched = []
    for table, spec, names in zip(samples, specs, renames, strict=True):
        # The split that the location states, as a dataset card does, counts for more than the file's name.
        stated_split = location.split_of(table.source_file) if location else ""
        matched.append(MatchedSpec(replace(spec, split=split_named(stated_split) or stated_split or spec.split), names))
    return matched


def _common_column_names(samples: Sequence[Table]) -> list[dict[str, str]]:
    """For each table, return the renames that spell its headers as the first file that has them does."""
    first_spelling: dict[str, str] = {}
    renames = []
    for table in samples:
        columns_by_key = {header_key(column): column for column in table.frame}
        new_names = {column: first_spelling.setdefault(key, column) for key, column in columns_by_key.items()}
        renames.append({old: new for old, new in new_names.items() if new not in table.frame})
    return renames
