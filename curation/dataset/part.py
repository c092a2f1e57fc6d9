"""A run of one table's rows, with the derived forms that several rules need."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.hashing import combined, hashed
from curation.shapes.joined import Joined
from curation.shapes.multiple_choice import MultipleChoice
from curation.shapes.shape import BETWEEN_ANSWERS, Shape
from curation.shapes.spans import Spans, passages_without_question
from curation.spec.matching import NumberedKeys, numbered_keys, row_keys
from curation.spec.model import TARGET_ROLES, TableSpec
from curation.tables import TEXT, Table
from curation.tables.batches import PlaceInBatch
from curation.text.cells import is_blank, is_placeholder
from curation.text.choices import Choices
from curation.text.picks import is_no_label_mark

T = TypeVar("T")
# In a table without items, rows of fewer columns than this are often equal by chance. Chosen by judgement.
_MIN_COLUMNS_TO_COMPARE_ROWS = 4


@dataclass(eq=False)
class Part:
    """Consecutive rows of one table. What is costly to derive from them is computed once.

    Arrays here have one value for each row of `frame`, and series are indexed by row number. Some facts come in both
    forms, since a series is slow to make for each of many small tables:

        as an array     as a series   holds
        is_blank        blank         whether a cell is blank
        item_hashes     items         a hash of the whole item, made of each column's `item_hash` and `options_hash`
        label_hashes    labels        a hash of `answers`
    """

    table: Table
    spec: TableSpec
    sheet: int
    """The table's position in its dataset."""
    _cache: dict[Any, Any] = field(default_factory=dict)
    place: "PlaceInBatch[Part] | None" = field(default=None, init=False)
    """If it is the whole of a small table, its place among the tables that are read in the same way."""

    def shared(self, key: Any, compute: Callable[[], T]) -> T:
        """Return `compute()`, which runs only the first time that this key is asked for."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def each_row(self, function: Callable[..., Any], *arguments: Hashable) -> np.ndarray:
        """Return `function(part, *arguments)` as an array with one value for each row of `frame`.

        The function may be given a whole batch, so it must judge each row by itself.
        """
        return self.place.each(function, *arguments) if self.place else np.asarray(function(self, *arguments))

    def each_cell(self, column: str, function: Callable[..., Any], *arguments: Hashable, every: int = 1) -> np.ndarray:
        """Like `each_row`, for a function of one column's cells. With `every`, only every n-th cell is taken."""
        if self.place:
            return self.place.each(Part._of_column, column, function, *arguments)[::every]
        return np.asarray(function(self.frame[column].iloc[::every], *arguments))

    def _of_column(self, column: str, function: Callable[..., Any], *arguments: Hashable) -> Any:
        return function(self.frame[column], *arguments)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The cells as text, without malformed rows and `rows_without_question`. One finding names each such row."""
        left_out = [*(record.row for record in self.table.malformed), *self.rows_without_question]
        return self.table.frame.drop(index=left_out) if left_out else self.table.frame

    @cached_property
    def rows_without_question(self) -> list[int]:
        """The rows that stand for a passage whose list of questions is empty. A declared schema judges them itself."""
        may_have_some = self.table.typed and self.spec.inferred and self.spec.shape is Spans
        return passages_without_question(self.spec, self.table.frame) if may_have_some else []

    @cached_property
    def _column_names(self) -> frozenset[str]:
        return frozenset(self.table.frame.columns.tolist())

    def present(self, names: Sequence[str]) -> list[str]:
        """Return those of these columns that the table has."""
        return [name for name in names if name in self._column_names]

    def is_blank(self, column: str) -> np.ndarray:
        """True for each cell that is null, empty or only spaces."""
        return self.shared(("blank", column), lambda: self.each_cell(column, is_blank))

    def is_placeholder(self, column: str) -> np.ndarray:
        """True for each cell that holds a placeholder, such as "N/A"."""
        return self.shared(("placeholder", column), lambda: self.each_cell(column, is_placeholder))

    def is_filled(self, column: str) -> np.ndarray:
        return ~(self.is_blank(column) | self.is_placeholder(column))

    def blank(self, column: str) -> pd.Series:
        """`is_blank`, indexed by row number."""
        return pd.Series(self.is_blank(column), self.frame.index)

    def filled(self, column: str) -> pd.Series:
        """Return the cells that are neither blank nor placeholders."""
        is_filled = self.is_filled(column)
        return self.frame[column] if is_filled.all() else self.frame[column][is_filled]

    @cached_property
    def keys(self) -> pd.Series | None:
        """The key of every row, malformed ones included. None if the table has no key."""
        return row_keys(self.table.frame, self.spec)

    @property
    def numbered_keys(self) -> NumberedKeys:
        """Those of `keys` that end in a number. The table must have a key."""
        if self.place:
            return self.place.batch.result(_numbered_keys_of).among(self.place.rows)
        return _numbered_keys_of(self)

    @cached_property
    def groups(self) -> pd.Series:
        """Each row's group, or ""."""
        if self.spec.groups and self.spec.groups.column in self.frame:
            return self.frame[self.spec.groups.column].str.strip().fillna("")
        return self._in_every_row("")

    @cached_property
    def numbered_groups(self) -> tuple[np.ndarray, list[str]]:
        """A number for each row's group, and the name that each number stands for. Some may be unused here."""
        if self.place:
            numbers, names = self.place.batch.joined.numbered_groups
            return numbers[self.place.rows], names
        numbers, names = pd.factorize(self.groups)
        return numbers, names.tolist()

    @cached_property
    def splits(self) -> pd.Series:
        """Each row's split, from the column that names it or else from the file."""
        if columns := self.present(self.spec.with_role("split")):
            return self.frame[columns[0]].str.strip().str.lower().fillna("")
        return self._in_every_row(self.spec.split)

    @cached_property
    def shape(self) -> Shape:
        """These rows as the kind of benchmark that they are. It knows their items and answers."""
        return self.spec.shape(self.spec, self.frame, self.table.block_starts)

    def shape_of_rows(self, rows: np.ndarray) -> Shape:
        """Like `shape`, but where each row is an item it has only these rows, so that the others are not parsed."""
        if not self.shape.has_one_row_an_item:
            return self.shape
        return self.spec.shape(self.spec, self.table.frame.loc[rows])

    @property
    def choice_columns(self) -> list[str]:
        """Empty unless the table is multiple choice."""
        return self.shape.choice_columns if isinstance(self.shape, MultipleChoice) else []

    @property
    def choices(self) -> list[Choices | None]:
        """Each row's choices. None where a list cannot be read."""
        return self.shape.choices if isinstance(self.shape, MultipleChoice) else [[]] * len(self.frame)

    @property
    def item_columns(self) -> list[str]:
        return self.shape.item_columns

    @property
    def label_columns(self) -> list[str]:
        """The columns of labels, positions and answers."""
        return self.present(self.spec.with_role(*TARGET_ROLES))

    def item_text(self, column: str) -> pd.Series:
        """Return one column of the item as a person would read it."""
        return self.shared(("text", column), lambda: self.shape.item_text(column))

    def item_hash(self, column: str) -> np.ndarray:
        """Return a hash of each cell in one column of the item. Cells that ask the same have the same hash."""
        return self.shared(("item", column), lambda: self.each_row(Part._item_hash, column))

    def _item_hash(self, column: str) -> np.ndarray:
        return hashed(self.shape.comparable_item(column))

    @cached_property
    def options_hash(self) -> np.ndarray | None:
        """A hash of what each item offers to choose from, in any order. None if the shape offers nothing."""
        if self.place:
            hashes = self.place.batch.joined.options_hash
            return None if hashes is None else hashes[self.place.rows]
        options = self.shape.comparable_options()
        return None if options is None else hashed(options)

    @cached_property
    def items(self) -> pd.Series:
        """A hash of what a model would be shown, for each row that shows anything."""
        is_shown, hashes = self.item_hashes
        return pd.Series(hashes, self.frame.index)[is_shown]

    @cached_property
    def item_hashes(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, whether it shows a model anything, and a hash of that."""
        if self.place:
            is_shown, hashes = self.place.batch.joined.item_hashes
            return is_shown[self.place.rows], hashes[self.place.rows]
        by_column = [self.item_hash(name) for name in self.shape.ordered_item_columns]
        if self.options_hash is not None and not self.spec.inline_choices:
            by_column.append(self.options_hash)
        if by_column:
            return self.shape.has_item(), combined(by_column)
        # In a table without items, whole rows are compared instead.
        rows = len(self.frame)
        if names := sorted(self._columns_that_tell_rows_apart()):
            return np.ones(rows, bool), combined([hashed(self.frame[name]) for name in names])
        return np.zeros(rows, bool), np.zeros(rows, np.uint64)

    def _columns_that_tell_rows_apart(self) -> list[str]:
        """All but the key. Narrow rows are compared with their key, and not at all if they have none.

        The ids that a release added are left out, since they differ in every row.
        """
        source_columns = [name for name in self.frame if name not in self.spec.holding("row_id")]
        columns = [name for name in source_columns if name != self.spec.key]
        if len(columns) >= _MIN_COLUMNS_TO_COMPARE_ROWS and self.spec.shape is not Joined:
            return columns
        return [] if self.keys is None else source_columns

    @cached_property
    def answers(self) -> pd.Series:
        """What is right for each row, as the shape makes it comparable. Empty where a row has no label or answer."""
        if place := self._place_for_answers:
            return place.batch.joined.answers.iloc[place.rows].set_axis(self.frame.index)
        columns = [self.shape.comparable_answer(name).fillna("") for name in sorted(self.shape.answer_columns)]
        if not columns:
            return self._in_every_row("")
        has_answer = np.logical_or.reduce([cells != "" for cells in columns])
        return columns[0].str.cat(columns[1:], sep=BETWEEN_ANSWERS).where(has_answer, "") if columns[1:] else columns[0]

    @cached_property
    def labels(self) -> pd.Series:
        """A hash of each of `answers`, or 0 where that is empty."""
        return pd.Series(self.label_hashes, self.frame.index)

    @cached_property
    def label_hashes(self) -> np.ndarray:
        """`labels` as an array."""
        if place := self._place_for_answers:
            return place.batch.joined.label_hashes[place.rows]
        return np.where(self.answers == "", np.uint64(0), hashed(self.answers))

    @property
    def _place_for_answers(self) -> "PlaceInBatch[Part] | None":
        """`place`, unless a label is a mark such as -1, whose meaning depends on this table's other labels."""
        has_marks = self.place and any(map(self.has_marks_for_no_label, self.shape.columns_that_may_lack_labels))
        return None if has_marks else self.place

    def has_marks_for_no_label(self, column: str) -> bool:
        """True if a cell has one of `NO_LABEL_MARKS`, whatever that means in this table."""
        return bool(self.each_cell(column, is_no_label_mark).any())

    def _in_every_row(self, text: str) -> pd.Series:
        return pd.Series(text, self.frame.index, TEXT)


def _numbered_keys_of(part: Part) -> NumberedKeys:
    assert part.keys is not None
    return numbered_keys(part.keys)
