"""A label or a text is the same throughout a group or a table, where it should vary.

Filling down in a spreadsheet, or a default that was never replaced, leaves values that are valid but say nothing.
A group is flagged only if chance cannot explain it, and the score is 1 minus that chance. A column that is constant
throughout the table is a warning if it is the whole item, a label or a text about the item, and otherwise information.
More than ten constant groups in one column are one finding. A layer of tags may be unused, if another one varies.

Example: every answer in one subject is `A`.

Fix: none. Look the values up in the source.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from curation.analysis.group_counts import ValuesByGroup, values_by_group
from curation.analysis.merged_findings import as_one_if_many
from curation.checks import Cells, Covered, Finding, Result, option, rule
from curation.dataset import Dataset, Part, Sheet
from curation.grouping import grouped
from curation.shapes.column_naming import is_named
from curation.shapes.joined import Joined
from curation.shapes.names import SCORE
from curation.wording import count, excerpt

# Chosen by judgement, with the development sets in view.
_MIN_FILLED_SHARE = 0.9  # A column with more empty cells than this allows is a flag, and not a constant.
_MAX_SHARE_OF_CONSTANT_GROUPS = 0.5  # What is constant in most groups, such as a year, describes the group.
_MAX_CHANCE = 0.001
_MIN_SHARE_REUSED = 0.5  # If more rows repeat an earlier passage, passages have several questions.
_MIN_CLASS_NAME_LENGTH = 3  # A shorter value may be in a file's name by accident.

_ADVICE_ON_MANY = "The group may determine the value, as a template does. If not, check whether it was filled down."


@dataclass(frozen=True)
class ConstantColumnOptions:
    min_rows: int = option(8, "The fewest equal values that are reported. Chosen by judgement.", minimum=2)


@dataclass(frozen=True)
class _ConstantValue:
    column: str
    value: str
    rows: pd.Series
    is_suspect: bool
    group: str | None = None
    """None if the value fills the whole table."""
    score: float | None = None


@rule("constant-column", "group", category="values", options=ConstantColumnOptions)
def check(dataset: Dataset, options: ConstantColumnOptions) -> Iterator[Result]:
    for sheet in dataset.sheets:
        group_column = sheet.spec.groups.column if sheet.spec.groups else ""
        names = [name for name in sheet.spec.columns if name not in (group_column, sheet.spec.key)]
        layers = sheet.head.shape.holding("tags")
        if any(sheet.head.filled(name).nunique() > 1 for name in layers):
            names = [name for name in names if name not in layers]
        names = sheet.head.present(names)
        if not names or sheet.rows < options.min_rows:
            continue
        yield Covered(sheet.file, names)
        constants = _constant_values(dataset, sheet, names, options.min_rows)
        for name, findings in grouped((one.column, _finding(sheet, one)) for one in constants).items():
            yield from as_one_if_many(findings, f"{name} never varies in {len(findings):,} groups", _ADVICE_ON_MANY)


def _constant_values(dataset: Dataset, sheet: Sheet, names: list[str], min_rows: int) -> Iterator[_ConstantValue]:
    for name, groups in values_by_group(sheet, names).items():
        constant = {group: values for group, values in groups.items() if values.only_value is not None}
        candidates = {group: values for group, values in constant.items() if values.cells >= min_rows}
        if not candidates:
            continue
        if len(constant) == len(groups) and len({values.only_value for values in groups.values()}) == 1:
            yield from _constant_in_table(dataset, sheet, name, groups)
        elif len(constant) <= _MAX_SHARE_OF_CONSTANT_GROUPS * len(groups):
            yield from _constant_in_groups(sheet, name, candidates, len(groups))


def _constant_in_table(dataset: Dataset, sheet: Sheet, name: str, groups: ValuesByGroup) -> Iterator[_ConstantValue]:
    column, value = sheet.spec.columns[name], str(next(iter(groups.values())).only_value)
    depends_on_item = name in sheet.head.label_columns or bool(column.about)
    # Where there are several files, such a column often names the file's subject or language.
    if len(dataset.sheets) > 1 and not depends_on_item:
        return
    cells = sum(values.cells for values in groups.values())
    # `missing-label` reports labels that are hidden.
    if cells < _MIN_FILLED_SHARE * sheet.rows or value in sheet.head.shape.marks_for_no_label(name):
        return
    # Beside a passage, one question may serve for all rows.
    is_whole_item = sheet.head.item_columns == [name]
    is_suspect = (depends_on_item or is_whole_item) and not _is_explained_by_file(sheet, value)
    rows = sheet.scan(partial(_filled_rows, name, list(groups)))["row"]
    yield _ConstantValue(name, value, rows, is_suspect)


def _is_explained_by_file(sheet: Sheet, value: str) -> bool:
    """True for a file that is named after its one class, and for judgements that list only what is relevant."""
    if sheet.spec.shape is Joined and (sheet.head.item_columns or any(is_named(name, SCORE) for name in sheet.columns)):
        return True
    return len(value) >= _MIN_CLASS_NAME_LENGTH and value.lower() in sheet.file.lower()


def _constant_in_groups(sheet: Sheet, name: str, groups: ValuesByGroup, group_count: int) -> Iterator[_ConstantValue]:
    """Those of these constant groups that chance cannot explain, given how common their value is in the table."""
    if not sheet.spec.groups or (name not in sheet.head.label_columns and sheet.spec.columns[name].type != "text"):
        return
    if sheet.head.shape.has_one_row_a_turn:
        return  # The turns of a dialogue depend on each other, so chance says nothing about them.
    if name in sheet.head.shape.holding("passage") and sheet.head.filled(name).duplicated().mean() > _MIN_SHARE_REUSED:
        return  # All the questions of a group may be on one passage.
    shares = sheet.head.filled(name).value_counts(normalize=True)
    # Any of the groups could have been the constant one, so the chance is multiplied by their number (Bonferroni).
    chances = {group: shares.get(value, 0.0) ** cells * group_count for group, (cells, value) in groups.items()}
    unexplained = [group for group, chance in chances.items() if chance < _MAX_CHANCE]
    if not unexplained:
        return
    for group, rows in sheet.scan(partial(_filled_rows, name, unexplained)).groupby("group")["row"]:
        value, score = str(groups[group].only_value), float(1 - chances[group])
        yield _ConstantValue(name, value, rows, is_suspect=True, group=str(group), score=score)


def _filled_rows(name: str, groups: list[str], part: Part) -> pd.DataFrame:
    """The `row` and `group` of each cell that has a value, in one column and these groups."""
    rows = part.filled(name).index
    filled = pd.DataFrame({"row": rows, "group": part.groups.loc[rows].to_numpy()})
    return filled[filled["group"].isin(groups)]


def _finding(sheet: Sheet, constant: _ConstantValue) -> Finding:
    place = "the table"
    if sheet.spec.groups and constant.group is not None:
        place = f"the group {sheet.spec.groups.title(constant.group)}"
    rows = count(len(constant.rows), "row")
    message = f"{constant.column} is always {excerpt(constant.value, 40)!r} in {place}, in {rows}"
    if sheet.head.choice_columns and constant.column in sheet.head.label_columns and sheet.spec.answer_form != "text":
        message += ", so the right choice always has the same position"
    return Finding(
        "warning" if constant.is_suspect else "info",
        message,
        Cells.at(sheet.file, constant.rows, constant.column),
        evidence={"value": constant.value},
        advice="Check in the source whether the value was filled down, or is a default." if constant.is_suspect else "",
        score=constant.score,
    )
