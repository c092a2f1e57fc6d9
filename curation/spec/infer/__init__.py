"""Infer a schema from the values of a dataset's tables, with column names as hints.

`table.py` infers the schema of one table, step by step. `across_files.py`, `language_versions.py` and `links.py`
then add what shows only when files are compared.

The thresholds in this package were chosen by judgement, on the development sets. None was measured on its own.
"""

from collections.abc import Sequence

from curation.spec.given_roles import GivenRoles
from curation.spec.infer.across_files import (
    with_borrowed_roles,
    with_common_groups,
    with_common_items,
    with_splits,
    with_tasks,
)
from curation.spec.infer.language_versions import with_language_versions
from curation.spec.infer.links import with_links
from curation.spec.infer.table import infer_table
from curation.spec.model import TableSpec
from curation.tables import Table


def infer(tables: Sequence[Table], given: GivenRoles | None = None) -> list[TableSpec]:
    """Return a schema for each table, given the first rows of each. Roles that the user has `given` are hints."""
    specs = {table.file: infer_table(table, given or {}) for table in tables}
    specs = with_borrowed_roles(tables, specs)
    specs = with_common_items(tables, specs)
    specs = with_common_groups(tables, specs)
    specs = with_language_versions(tables, specs)
    specs = with_links(tables, specs)
    specs = with_splits(tables, specs)
    specs = with_tasks(specs)
    return list(specs.values())
