"""References: another copy of a table, or a source that an adapter turns into one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from curation.errors import CurateError
from curation.reference import qualomat
from curation.spec.matching import declared_names
from curation.spec.model import Schema, TableSpec
from curation.tables import Table, locate
from curation.tables.table import stem

_ADAPTERS = {qualomat.NAME: qualomat}


@dataclass(frozen=True)
class Reference:
    """What one table of a dataset is compared with."""

    table: Table
    """On a cluster, only the first rows of a file."""
    trusted: bool
    """True if rows and text may be restored from it without a decision."""
    root: Path
    files: tuple[Path, ...]
    """The files under `root` that the table was made from."""


def is_reference(path: Path) -> bool:
    """True for a source that an adapter reads, and that is therefore no dataset."""
    return any(adapter.recognises(path) for adapter in _ADAPTERS.values())


def load_reference(
    path: Path, schema: Schema, spec: TableSpec, file: str, is_only_file: bool, read: Callable[[Path], Table]
) -> Reference | None:
    """Return the reference for one file of a dataset, or None if `path` holds none for it. `read` reads a copy."""
    if schema.reference.adapter not in ("table", *_ADAPTERS):
        raise CurateError(
            f"{schema.path}: reference.adapter is {schema.reference.adapter!r}, which is not a known adapter. "
            f"Choose table or {', '.join(_ADAPTERS)}."
        )
    if is_reference(path):
        return _from_adapter(path, schema, spec, file)
    copy = _find_copy(path, file, is_only_file)
    if copy is None:
        return None
    table = read(copy)
    # A schema that names an adapter trusts that adapter's source, and not any copy of the table.
    trusted = schema.reference.trusted and schema.reference.adapter == "table"
    return Reference(table.renamed(declared_names(table, spec)), trusted, copy.parent, (copy,))


def _from_adapter(path: Path, schema: Schema, spec: TableSpec, file: str) -> Reference:
    declared = schema.reference
    if declared.adapter not in _ADAPTERS:
        raise CurateError(f"The reference {path} needs a schema whose [reference] says how it maps to {file}.")
    adapter = _ADAPTERS[declared.adapter]
    try:
        table = adapter.load(path, spec, declared.options)
    except KeyError as error:
        raise CurateError(f"{schema.path}: under [reference.options], {error} does not fit the schema.") from error
    return Reference(table, declared.trusted, path, tuple(adapter.inputs(path, declared.options)))


def _find_copy(path: Path, file: str, is_only_file: bool) -> Path | None:
    """Find the table at `path` that has a file's name, in any format. A lone table fits a lone file by any name."""
    copies = [copy for location in locate(path) for copy in location.files]
    same_name = [copy for copy in copies if stem(copy.name) == stem(Path(file).name)]
    same_folder_too = [copy for copy in same_name if stem(copy.as_posix()).endswith(stem(file))]
    if same_name:
        return (same_folder_too or same_name)[0]
    return copies[0] if is_only_file and len(copies) == 1 else None
