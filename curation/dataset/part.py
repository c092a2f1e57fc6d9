"""A run of one table's rows, with the derived forms that several rules need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.hashing import combined, hashed
from curation.shapes.joined import Joined
from curation.shapes.multiple_choice import MultipleChoice
from curation.shapes.shape import Shape
from curation.shapes.spans import Spans, passages_without_question
from curation.spec.matching import row_keys
from curation.spec.model import TARGET_ROLES, TableSpec
from curation.tables import TEXT, Table
from curation.text.cells import is_blank, is_placeholder
from curation.text.choices import Choices

T = TypeVar("T")
# In a table without items, rows of fewer columns than this are often equal by chance. Chosen by judgement.
_MIN_COLUMNS_TO_COMPARE_ROWS = 4


@dataclass(eq=False)
class Part:
    """Consecutive rows of one table. Every series here is indexed by row number, and is computed once."""

    table: Table
    spec: TableSpec
    sheet: int
    """The table's position in its dataset."""
    _cache: dict[Any, Any] = field(default_factory=dict)

    def shared(self, key: Any, compute: Callable[[], T]) -> T:
        """Return `compute()`, which runs only the first time that this key is asked for."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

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

    def present(self, names: Sequence[str]) -> list[str]:
        """Return those of these columns that the table has."""
        return [name for name in names if name in self.frame]

    def blank(self, column: str) -> pd.Series:
        """True for each cell that is null, empty or only spaces."""
        return self.shared(("blank", column), lambda: is_blank(self.frame[column]))

    def placeholders(self, column: str) -> pd.Series:
        """True for each cell that holds a placeholder, such as "N/A"."""
        return self.shared(("placeholders", column), lambda: is_placeholder(self.frame[column]))

    def filled(self, column: str) -> pd.Series:
        """Return the cells that are neither blank nor placeholders."""
        absent = self.blank(column) | self.placeholders(column)
        return self.frame[column][~absent] if absent.any() else self.frame[column]

    @cached_property
    def keys(self) -> pd.Series | None:
        """The key of every row, malformed ones included. None if the table has no key."""
        return row_keys(self.table.frame, self.spec)

    @cached_property
    def groups(self) -> pd.Series:
        """Each row's group, or ""."""
        if self.spec.groups and self.spec.groups.column in self.frame:
            return self.frame[self.spec.groups.column].str.strip().fillna("")
        return self._series("")

    @cached_property
    def splits(self) -> pd.Series:
        """Each row's split, from the column that names it or else from the file."""
        if columns := self.present(self.spec.with_role("split")):
            return self.frame[columns[0]].str.strip().str.lower().fillna("")
        return self._series(self.spec.split)

    @cached_property
    def shape(self) -> Shape:
        """These rows as the kind of benchmark that they are. It knows their items and answers."""
        return self.spec.shape(self.spec, self.frame, self.table.block_starts)

    def shape_of_rows(self, rows: np.ndarray) -> Shape:
        """The shape of a frame that has these rows at least. It spares reading the items and answers of all others."""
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
        return self.shared(("item", column), lambda: hashed(self.shape.comparable_item(column)))

    @cached_property
    def options_hash(self) -> np.ndarray | None:
        """A hash of what each item offers to choose from, in any order. None if the shape offers nothing."""
        options = self.shape.comparable_options()
        return None if options is None else hashed(options)

    @cached_property
    def items(self) -> pd.Series:
        """A hash of what a model would be shown, for each row that shows anything."""
        hashes = [self.item_hash(name) for name in self.shape.ordered_item_columns]
        if self.options_hash is not None and not self.spec.inline_choices:
            hashes.append(self.options_hash)
        if not hashes:
            return self._row_hashes()
        return pd.Series(combined(hashes), self.frame.index)[self.shape.has_item()]

    def _row_hashes(self) -> pd.Series:
        """Hash each row without its key. Narrow rows are hashed with their key, and not at all if they have none.

        The ids that a release added are left out, since they differ in every row.
        """
        own_columns = [name for name in self.frame if name not in self.spec.holding("row_id")]
        columns = [name for name in own_columns if name != self.spec.key]
        if len(columns) < _MIN_COLUMNS_TO_COMPARE_ROWS or self.spec.shape is Joined:
            if self.keys is None:
                return pd.Series([], dtype=np.uint64)
            columns = own_columns
        return pd.Series(combined([hashed(self.frame[name]) for name in sorted(columns)]), self.frame.index)

    @cached_property
    def answers(self) -> pd.Series:
        """What is right for each row, as the shape makes it comparable. Empty where a row has no label or answer."""
        columns = [self.shape.comparable_answer(name).fillna("") for name in sorted(self.shape.answer_columns)]
        if not columns:
            return self._series("")
        has_answer = np.logical_or.reduce([cells != "" for cells in columns])
        return columns[0].str.cat(columns[1:], sep="\x01").where(has_answer, "") if columns[1:] else columns[0]

    @cached_property
    def labels(self) -> pd.Series:
        """A hash of each of `answers`, or 0 where that is empty."""
        return pd.Series(np.where(self.answers == "", np.uint64(0), hashed(self.answers)), self.frame.index)

    def _series(self, values: Any) -> pd.Series:
        return pd.Series(values, self.frame.index, TEXT)
