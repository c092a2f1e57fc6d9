"""Find the blocks of rows in which a column has no values: whole tables, whole groups and long runs.

A cell is *absent* if it is blank, or holds a placeholder such as "NA".
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.flags import concat_flags, flag_cells
from curation.analysis.group_counts import rows_by_group
from curation.analysis.open_questions import (
    are_too_many_for_an_accident,
    could_be_open_questions,
    has_open_answers,
    is_block_of_open_questions,
    need_no_key_to_choices,
)
from curation.analysis.optional_columns import (
    are_whole_tasks,
    groups_are_tasks,
    have_other_labels,
    is_usual_pattern,
    may_be_optional,
)
from curation.analysis.prose import holds_prose
from curation.analysis.sibling_columns import are_splits, shards_of
from curation.dataset import Dataset, Part, Sheet
from curation.shapes.column_naming import is_named
from curation.shapes.names import CHOICES
from curation.wording import count

_ID_OR_CLASS = r".+ id|label .+|.+ label"
_PREDICTION = r"(pred|predicted|prediction)( .*)?"  # a column that is left for a model to fill

# Chosen by judgement, with the development sets in view.
MIN_RUN_LENGTH = 10
_MIN_GROUP_SIZE = 4
_MIN_FILLED_SHARE = 0.7  # A block stands out only if the column is this full elsewhere.
_MAX_RUNS = 20  # With more long runs than this, they are the column's normal pattern.
_MAX_SHARE_OF_EMPTY_FILES = 0.25  # So is an empty file, if more of the other files than this are empty too.
_MIN_SPARSE_FILES, _MIN_SHARE_OF_SPARSE_FILES = 3, 0.1  # A column that so many files fill only in part is optional.
_MAX_SHARE_ABSENT = 0.5  # A column with more empty cells is searched only if a whole group is empty.


@dataclass(frozen=True)
class AbsentBlock:
    """Absent cells that fill a group, a run of rows or, if it is neither, the whole table."""

    cells: pd.DataFrame
    """Flagged cells of the kind "blank" or "placeholder", with the `group` of each."""
    filled_elsewhere: float | None
    """The share of the column's other cells that have a value, or None if there are no others."""
    group: str | None = None
    run: range | None = None
    """The row numbers of the run."""
    is_optional: bool = False
    """True if the column is one that these rows need not fill."""
    may_be_open_questions: bool = False
    """True for rows without choices that lie as an optional field's would, where nothing else shows what they are."""

    @property
    def columns(self) -> list[str]:
        return list(self.cells["column"].unique())

    @property
    def row_count(self) -> int:
        return self.cells["row"].nunique()

    @property
    def is_placeholder(self) -> pd.Series:
        return self.cells["kind"] == "placeholder"

    @property
    def is_mostly_blank(self) -> bool:
        return bool(2 * self.is_placeholder.sum() < len(self.cells))

    def place(self, sheet: Sheet) -> str:
        """The block's rows in words, such as "all 10 rows of group WH" or "rows 41 to 60"."""
        if self.run:
            return f"rows {self.run[0]} to {self.run[-1]}"
        rows = "the only row" if self.row_count == 1 else f"all {count(self.row_count, 'row')}"
        if self.group is None or not sheet.spec.groups:
            return f"{rows} of the table"
        if not self.group:
            return f"{rows} that are in no group"
        return f"{rows} of group {sheet.spec.groups.title(self.group)}"


class AbsentBlocks(NamedTuple):
    empty: list[AbsentBlock]
    """The blocks that are mostly blank, except those of optional columns. Columns that are absent in the same rows
    make one block."""
    placeholders: list[AbsentBlock]
    """The blocks of placeholders, each in one column."""


class _AbsentCounts(NamedTuple):
    by_column: dict[str, Counter[str]]
    """For each column, the number of absent cells in each group."""
    group_sizes: Counter[str]


def absent_blocks(dataset: Dataset, sheet: Sheet, min_run_length: int = MIN_RUN_LENGTH) -> AbsentBlocks:
    """A table's blocks. Placeholders in the rationales of labels that are blank belong to the empty block."""
    blocks = dataset.shared(_blocks_by_column, dataset, sheet, min_run_length)
    empty_by_place: dict[tuple[str | None, range | None], list[AbsentBlock]] = {}
    for block in blocks:
        if block.is_mostly_blank:
            empty_by_place.setdefault((block.group, block.run), []).append(block)
    placeholders = []
    for block in blocks:
        if block.is_mostly_blank:
            continue
        in_same_rows = empty_by_place.get((block.group, block.run), [])
        justified_column = sheet.spec.columns[block.columns[0]].justifies
        if any(justified_column in other.columns for other in in_same_rows):
            in_same_rows.append(block)
        else:
            placeholders.append(block)
    empty = [_merged(at_place) for at_place in empty_by_place.values() if not all(one.is_optional for one in at_place)]
    return AbsentBlocks(empty, placeholders)


def _merged(blocks: list[AbsentBlock]) -> AbsentBlock:
    may_be_open = all(block.may_be_open_questions or block.is_optional for block in blocks)
    return replace(blocks[0], cells=pd.concat([block.cells for block in blocks]), may_be_open_questions=may_be_open)


def can_hold_placeholders(part: Part, name: str) -> bool:
    """False for choices, labels, short answers and code, among which "None" and "NA" are values like any other.

    Among ids in another collection, and in a further label without a role, they say that none applies.
    """
    column = part.spec.columns[name]
    if part.spec.inferred and column.role == "meta" and name != part.spec.key and is_named(name, _ID_OR_CLASS):
        return False
    if column.role in ("choice", "label") or (column.role == "answer" and part.choice_columns):
        return False
    return holds_prose(part, name) or (column.type in ("integer", "number") and part.spec.inferred)


def columns_expected_to_be_filled(sheet: Sheet) -> list[str]:
    """All but the columns of single choices, which not every question needs, and the hidden labels of a test split.

    In a CoNLL file of one column, the blank lines between sentences are rows too.
    """
    if len(sheet.columns) == 1 and sheet.spec.holding("tokens") and not sheet.head.shape.has_one_row_an_item:
        return []
    names = sheet.head.present(list(sheet.spec.columns))
    return [name for name in names if sheet.spec.columns[name].role != "choice" and not _is_hidden_label(sheet, name)]


def _is_hidden_label(sheet: Sheet, name: str) -> bool:
    is_test_split = sheet.spec.inferred and sheet.spec.split == "test"
    if not is_test_split or sheet.spec.columns[name].role not in ("label", "answer", "solution"):
        return False
    # A solution is withheld only together with its answer.
    answers = sheet.head.shape.answer_columns if sheet.spec.columns[name].role == "solution" else []
    return not any(sheet.head.is_filled(column).any() for column in (name, *answers))


def _blocks_by_column(dataset: Dataset, sheet: Sheet, min_run_length: int) -> list[AbsentBlock]:
    """The blocks of each column by itself. The counts show which columns may have one, and only those are scanned."""
    counts, group_sizes = dataset.shared(_absent_counts, sheet)
    rows = group_sizes.total()
    wholly_absent: dict[str, float | None] = {}  # for each column, its `filled_elsewhere`
    partly_absent: dict[str, list[str]] = {}  # for each column, the groups that have no value in it
    for name in columns_expected_to_be_filled(sheet):
        absent = counts[name].total()
        if absent == rows > 0:
            shares = _filled_shares_in_other_files(dataset, sheet, name)
            filled_elsewhere = float(np.median(shares)) if shares else None
            if filled_elsewhere is None or filled_elsewhere >= _MIN_FILLED_SHARE:
                wholly_absent[name] = filled_elsewhere
        elif absent >= min(_MIN_GROUP_SIZE, min_run_length):
            groups = [group for group, cells in counts[name].items() if cells == group_sizes[group] >= _MIN_GROUP_SIZE]
            if groups or absent < _MAX_SHARE_ABSENT * rows:
                partly_absent[name] = groups
    if not wholly_absent and not partly_absent:
        return []
    blocks = []
    absent_cells = sheet.scan_flags(partial(_absent_cells, [*wholly_absent, *partly_absent]))
    for name, cells in absent_cells.groupby("column", sort=False):
        if name in wholly_absent:
            is_optional = may_be_optional(sheet, name) and _is_unused_in_file(dataset, sheet, name)
            is_optional |= sheet.spec.inferred and is_named(name, _PREDICTION) and wholly_absent[name] is None
            own_blocks = [AbsentBlock(cells, wholly_absent[name], is_optional=is_optional)]
        else:
            own_blocks = _groups_and_runs(sheet, name, cells, partly_absent[name], rows, min_run_length)
        is_sparse = may_be_optional(sheet, name) and _is_sparse_in_other_files(dataset, sheet, name)
        if is_sparse or need_no_key_to_choices(sheet, name, cells["row"].tolist()):
            own_blocks = [replace(block, is_optional=True) for block in own_blocks]
        blocks += own_blocks
    return blocks


def _is_sparse_in_other_files(dataset: Dataset, sheet: Sheet, name: str) -> bool:
    """True if several other files fill a column only in part, or if all of them fill it rarely."""
    shares = _filled_shares_in_other_files(dataset, sheet, name)
    sparse_files = sum(0 < share < _MIN_FILLED_SHARE for share in shares)
    are_several = sparse_files >= max(_MIN_SPARSE_FILES, _MIN_SHARE_OF_SPARSE_FILES * len(shares))
    return are_several or (bool(shares) and all(0 < share < 1 - _MIN_FILLED_SHARE for share in shares))


def _groups_and_runs(
    sheet: Sheet, name: str, cells: pd.DataFrame, absent_groups: list[str], rows: int, min_run_length: int
) -> list[AbsentBlock]:
    """The blocks among the absent `cells` of a column that has values in other rows."""
    in_absent_group = cells["group"].isin(absent_groups)
    other_cells, other_rows = cells[~in_absent_group], rows - int(in_absent_group.sum())
    filled_elsewhere = 1 - len(other_cells) / other_rows
    blocks = []
    if filled_elsewhere >= _MIN_FILLED_SHARE and not _is_rare_remark(sheet, name, other_rows / rows):
        for group, group_cells in cells[in_absent_group].groupby("group"):
            blocks.append(AbsentBlock(group_cells, filled_elsewhere, group=str(group)))
    # If shorter runs are too many to report, those of the default length still are.
    runs = list(_long_runs(other_cells, other_rows, min_run_length))
    blocks += runs or _long_runs(other_cells, other_rows, max(min_run_length, MIN_RUN_LENGTH))
    looks_intended = _are_by_design(sheet, blocks, len(cells))
    return [_with_excuse(sheet, name, block, looks_intended, len(cells)) for block in blocks]


def _with_excuse(sheet: Sheet, name: str, block: AbsentBlock, looks_intended: bool, absent_cells: int) -> AbsentBlock:
    """Set `is_optional` or `may_be_open_questions` if either holds. `absent_cells` counts all of the column's."""
    rows = block.cells["row"].tolist()
    if is_block_of_open_questions(sheet, name, rows):
        return replace(block, is_optional=True)
    is_absent_elsewhere = len(rows) < absent_cells
    if may_be_optional(sheet, name) or (is_absent_elsewhere and have_other_labels(sheet, name, rows)):
        return replace(block, is_optional=looks_intended or are_whole_tasks(sheet, name, rows))
    are_usual = looks_intended and are_too_many_for_an_accident(sheet, absent_cells)
    return replace(block, may_be_open_questions=are_usual and could_be_open_questions(sheet, name, rows))


def _are_by_design(sheet: Sheet, blocks: list[AbsentBlock], absent_cells: int) -> bool:
    """True if one column's blocks look like the rows that have no use for it, and not like lost values."""
    if groups_are_tasks(sheet) and any(block.group for block in blocks):
        return True
    in_blocks = sum(len(block.cells) for block in blocks)
    filled_elsewhere = 1 - (absent_cells - in_blocks) / max(1, sheet.rows - in_blocks)
    # Shorter runs are there only because an option asks for them.
    large_blocks = sum(block.run is None or len(block.run) >= MIN_RUN_LENGTH for block in blocks)
    return is_usual_pattern(large_blocks, in_blocks / sheet.rows, filled_elsewhere)


def _is_unused_in_file(dataset: Dataset, sheet: Sheet, name: str) -> bool:
    """True if a column that is empty throughout a file need not be filled there.

    That holds if no other file has the column, if many others leave it empty too, and for the choices of a file of open
    questions. It holds for a part of the item that only other tasks have, but not among splits or shards.
    """
    shares = _filled_shares_in_other_files(dataset, sheet, name)
    if not shares or shares.count(0) > _MAX_SHARE_OF_EMPTY_FILES * len(shares):
        return True
    if is_named(name, CHOICES) and has_open_answers(sheet):
        return True
    is_one_task = are_splits(dataset.sheets) or shards_of(dataset, sheet)
    return sheet.spec.columns[name].role == "item" and not is_one_task


def _is_rare_remark(sheet: Sheet, name: str, share_of_rows: float) -> bool:
    """True for a column with no role that only a minority of rows uses, such as a note on faulty items."""
    return sheet.spec.inferred and sheet.spec.columns[name].role == "meta" and 2 * share_of_rows < 1


def _long_runs(cells: pd.DataFrame, table_rows: int, min_length: int) -> Iterator[AbsentBlock]:
    """The long runs among one column's absent cells, unless such cells are common outside the runs too."""
    rows = cells["row"].to_numpy()
    starts = np.flatnonzero(np.diff(rows, prepend=-1) != 1)
    lengths = np.diff(starts, append=len(rows))
    is_long = lengths >= min_length
    # Laplace's estimate, which also holds where there are few rows outside the runs.
    absent_elsewhere = float((lengths[~is_long].sum() + 1) / (table_rows - lengths[is_long].sum() + 2))
    if absent_elsewhere > 1 - _MIN_FILLED_SHARE or is_long.sum() > _MAX_RUNS:
        return
    for start, length in zip(starts[is_long], lengths[is_long], strict=True):
        run = range(rows[start], rows[start] + length)
        yield AbsentBlock(cells.iloc[start : start + length], 1 - absent_elsewhere, run=run)


def _filled_shares_in_other_files(dataset: Dataset, sheet: Sheet, name: str) -> list[float]:
    """One share for each other file that has the column."""
    return [share for other, share in dataset.shared(_filled_shares, dataset, name).items() if other is not sheet]


def _filled_shares(dataset: Dataset, name: str) -> dict[Sheet, float]:
    sheets = [one for one in dataset.sheets if one.rows and name in one.spec.columns and name in one.columns]
    counts = {sheet: dataset.shared(_absent_counts, sheet) for sheet in sheets}
    # A table whose rows are all malformed has no share.
    return {
        sheet: 1 - by_column[name].total() / (sizes.total() or np.nan) for sheet, (by_column, sizes) in counts.items()
    }


def _absent_counts(sheet: Sheet) -> _AbsentCounts:
    totals, *later_parts = sheet.map(partial(_absent_counts_in_part, sheet.head.present(list(sheet.spec.columns))))
    for counts in later_parts:
        totals.group_sizes.update(counts.group_sizes)
        for name, by_group in counts.by_column.items():
            totals.by_column[name].update(by_group)
    return totals


def _absent_counts_in_part(names: list[str], part: Part) -> _AbsentCounts:
    by_column = {name: rows_by_group(part, _is_absent(part, name)) for name in names}
    return _AbsentCounts(by_column, rows_by_group(part, np.ones(len(part.frame), bool)))


def _absent_cells(names: list[str], part: Part) -> pd.DataFrame:
    frames = []
    for name in names:
        is_absent = _is_absent(part, name)
        kinds = np.where(part.is_blank(name)[is_absent], "blank", "placeholder")
        frames.append(flag_cells(part.frame[name][is_absent], kinds))
    cells = concat_flags(frames)
    return cells.assign(group=part.groups.loc[cells["row"]].array)


def _is_absent(part: Part, name: str) -> np.ndarray:
    if part.is_placeholder(name).any() and can_hold_placeholders(part, name):
        return ~part.is_filled(name)
    return part.is_blank(name)
