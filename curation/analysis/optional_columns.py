"""Tell the columns that a row may well leave empty, such as a hint, or a passage that only some tasks have."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from curation.dataset import Part, Sheet
from curation.shapes.column_naming import is_named
from curation.text.cells import is_blank

_KIND_OF_TASK = r"(.* )?(category|task|type|kind|subset)( name)?"
# These were chosen by judgement, with the development sets in view.
_MIN_SHARE_OF_FULL_COLUMN = 0.9
_MAX_SHARE_IN_BLOCKS = 0.3
_MAX_BLOCKS = 2
_MIN_LABELS_TO_LEAVE_SOME_OUT = 3
_MIN_FILLED_ELSEWHERE = 0.8
_MAX_KINDS_PER_ROW = 0.25


def may_be_optional(sheet: Sheet, name: str) -> bool:
    """False if a schema declares the column, or if an item cannot be asked, scored or explained without it."""
    column = sheet.spec.columns[name]
    if not sheet.spec.inferred or column.justifies or column.translates or name == sheet.spec.key:
        return False
    if column.role == "item":
        return _another_is_full(sheet, name, sheet.head.item_columns)
    if column.role == "answer":
        return _another_is_full(sheet, name, sheet.head.label_columns)
    return column.role not in ("label", "position", "choices", "split")


def have_other_labels(sheet: Sheet, name: str, rows: Sequence[int]) -> bool:
    """True if `name` is one of several labels, such as assays, and most of these rows have another of them."""
    labels = sheet.head.shape.with_role("label")
    if not sheet.spec.inferred or name not in labels or len(labels) < _MIN_LABELS_TO_LEAVE_SOME_OUT:
        return False
    is_unlabelled = sheet.take(rows, labels).apply(is_blank).all(axis=1)
    return bool(2 * is_unlabelled.sum() < len(rows))


def _another_is_full(sheet: Sheet, name: str, names: list[str]) -> bool:
    return any((~sheet.head.is_blank(other)).mean() >= _MIN_SHARE_OF_FULL_COLUMN for other in names if other != name)


def is_usual_pattern(blocks: int, share_in_blocks: float, filled_elsewhere: float) -> bool:
    """True if a column is empty too often for one accident: in many blocks, in many rows, or here and there as well."""
    return blocks > _MAX_BLOCKS or share_in_blocks > _MAX_SHARE_IN_BLOCKS or filled_elsewhere < _MIN_FILLED_ELSEWHERE


def groups_are_tasks(sheet: Sheet) -> bool:
    """True if the groups are kinds of task, each of which may use its own columns."""
    groups = sheet.spec.groups
    if groups is None or groups.column not in sheet.columns:
        return False
    return is_named(groups.column, _KIND_OF_TASK)


def are_whole_tasks(sheet: Sheet, name: str, rows: Sequence[int]) -> bool:
    """True if a column such as "task" gives these rows only values under which no row fills the column `name`."""
    kinds = [kind for kind in sheet.head.shape.with_role("meta") if kind != name and is_named(kind, _KIND_OF_TASK)]
    for kind in kinds:
        own = sheet.take(rows, [kind])[kind]
        is_named_throughout = own.notna().all() and own.nunique() <= _MAX_KINDS_PER_ROW * len(rows)
        if is_named_throughout and not own.isin(sheet.scan(partial(_kinds_that_fill, name, kind))[kind]).any():
            return True
    return False


def _kinds_that_fill(name: str, kind: str, part: Part) -> pd.DataFrame:
    return part.frame.loc[part.is_filled(name), [kind]].drop_duplicates()
