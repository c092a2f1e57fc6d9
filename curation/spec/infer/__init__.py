"""Infer a schema from the values of a dataset's tables, with column names as hints.

`table.py` infers the schema of one table, step by step. `across_files.py`, `by_line.py`, `language_versions.py`,
`links.py`, `splits.py`, `tasks.py` and `retrieval.py` then add what shows only when files are compared.

The thresholds in this package were chosen by judgement, on the development sets. None was measured on its own.
"""

from collections.abc import Sequence
from dataclasses import replace

from curation.shapes.profile import profiles_of
from curation.spec.given_roles import GivenRoles
from curation.spec.infer.across_files import (
    with_borrowed_roles,
    with_common_groups,
    with_common_ids_of_input,
    with_common_items,
    with_label_separators,
    without_chance_relations,
    without_keys_as_input,
    without_roles_in_metadata,
)
from curation.spec.infer.by_line import (
    with_answers_by_line,
    with_rewritten_lines,
    with_short_lines_as_items,
    with_sides_by_suffix,
    with_targets_by_line,
)
from curation.spec.infer.dialogue_files import with_speakers
from curation.spec.infer.language_versions import with_language_versions
from curation.spec.infer.links import with_links
from curation.spec.infer.retrieval import with_keywords_as_queries, with_retrieval_scopes
from curation.spec.infer.splits import with_splits
from curation.spec.infer.table import infer_table
from curation.spec.infer.tasks import with_tasks
from curation.spec.model import TableSpec
from curation.spec.row_ids import ROW_ID_COLUMN, row_id_columns
from curation.tables import Table


def infer(tables: Sequence[Table], given: GivenRoles | None = None) -> list[TableSpec]:
    """Return a schema for each table, given the first rows of each. Roles that the user has `given` are hints.

    The row ids that a release added are kept out of the inference, so that they are taken for no key and no input.
    """
    ids = [[name for name in row_id_columns(table) if name not in (given or {})] for table in tables]
    without_ids = [
        replace(table, frame=table.frame.drop(columns=names)) if names else table
        for table, names in zip(tables, ids, strict=True)
    ]
    return [
        replace(spec, columns={**spec.columns, **dict.fromkeys(names, ROW_ID_COLUMN)})
        for spec, names in zip(_inferred_together(without_ids, given or {}), ids, strict=True)
    ]


def _inferred_together(tables: Sequence[Table], given: GivenRoles) -> list[TableSpec]:
    profiles = dict(zip((one.file for one in tables), profiles_of([one.frame for one in tables]), strict=True))
    specs = {table.file: infer_table(table, profiles[table.file], given) for table in tables}
    specs = with_short_lines_as_items(tables, specs)
    specs = with_borrowed_roles(tables, profiles, specs)
    specs = without_chance_relations(tables, specs)
    specs = with_common_items(tables, profiles, specs)
    specs = without_roles_in_metadata(tables, specs)
    specs = with_common_groups(tables, specs)
    specs = with_common_ids_of_input(specs)
    specs = without_keys_as_input(profiles, specs)
    specs = with_speakers(profiles, specs, given)
    specs = with_answers_by_line(tables, specs)
    specs = with_label_separators(profiles, specs)
    specs = with_language_versions(tables, specs)
    specs = with_targets_by_line(tables, specs)
    specs = with_rewritten_lines(tables, specs)
    specs = with_sides_by_suffix(tables, specs)
    specs = with_keywords_as_queries(specs)
    specs = with_links(tables, specs)
    specs = with_splits(tables, specs)
    specs = with_tasks(tables, specs)
    specs = with_retrieval_scopes(tables, specs)
    return list(specs.values())
