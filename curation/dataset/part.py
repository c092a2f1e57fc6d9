"""A run of one table's rows, with the derived forms that several rules need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from curation.dataset.hashing import combined, hashed
from curation.spec.matching import row_keys
from curation.spec.model import TARGET_ROLES, TableSpec
from curation.tables import TEXT, Table, texts
from curation.text.cells import is_blank, is_placeholder, label_key, whole_numbers
from curation.text.choices import Choices, chosen_position, inline_choices, letter, listed_choices
from curation.text.normalise import folded, squeezed

T = TypeVar("T")
# These limits were chosen by judgement.
# In a table without items, rows of fewer columns than this are often equal by chance.
_MIN_COLUMNS_TO_COMPARE_ROWS = 4
# A longer answer is a worked solution, whose wording is not compared.
_MAX_ANSWER_LENGTH = 80
_SOLUTION_WITH_RESULT = r"(?s)^.*(?:####|\\boxed|[Tt]he answer is) ?([^\n]{1,40})\s*$"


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
        """The cells as text, without malformed rows. Each of those is one finding, and its cells are not checked."""
        malformed = [record.row for record in self.table.malformed]
        return self.table.frame.drop(index=malformed) if malformed else self.table.frame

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

    def folded_hash(self, column: str) -> np.ndarray:
        """Return a hash of each cell's `folded` text."""
        return self.shared(("folded", column), lambda: hashed(folded(self.frame[column])))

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
    def choice_columns(self) -> list[str]:
        return self.present(self.spec.with_role("choices", "choice") or [self.spec.inline_choices])

    @cached_property
    def choices(self) -> list[Choices | None]:
        """Each row's choices. None where a list cannot be read."""
        cells_by_column = [texts(self.frame[name]) for name in self.choice_columns]
        if self.spec.with_role("choice"):
            return [_choices_in_columns(row) for row in zip(*cells_by_column, strict=True)]
        parse = listed_choices if self.spec.with_role("choices") else inline_choices
        return [parse(cell) if cell else [] for cell in cells_by_column[0]]

    @cached_property
    def picks(self) -> list[int | None]:
        """The position of each row's answer among its choices. None where it names none of them."""
        columns = self.present(self.spec.with_role("answer"))
        if not columns:
            return [None] * len(self.frame)
        forms = _accepted_forms(self.spec.answer_form)
        answers = texts(self.frame[columns[0]])
        return [
            _pick(answer or "", choices or [], forms) for answer, choices in zip(answers, self.choices, strict=True)
        ]

    @cached_property
    def item_columns(self) -> list[str]:
        return self.present(self.spec.with_role("item"))

    @cached_property
    def choice_hash(self) -> np.ndarray:
        """A hash of each row's choices in any order. Case counts, since it can be all that tells two formulas apart."""
        if not self.choice_columns or self.spec.inline_choices:
            return np.zeros(len(self.frame), np.uint64)
        joined = ["\x01".join(sorted(text for _, text in choices or [])) for choices in self.choices]
        return hashed(squeezed(self._series(joined)))

    @cached_property
    def items(self) -> pd.Series:
        """A hash of what a model would be shown, for each row that shows anything."""
        if not self.item_columns and not self.choice_columns:
            return self._row_hashes()
        hashes = pd.Series(combined([*map(self.folded_hash, self.item_columns), self.choice_hash]), self.frame.index)
        is_empty = [self.blank(name) | self.placeholders(name) for name in self.item_columns]
        return hashes[~np.logical_and.reduce(is_empty)] if is_empty else hashes

    def _row_hashes(self) -> pd.Series:
        """Hash each row without its key. Narrow rows are hashed with their key, and not at all if they have none."""
        columns = [name for name in self.frame if name != self.spec.key]
        if len(columns) < _MIN_COLUMNS_TO_COMPARE_ROWS:
            if self.keys is None:
                return pd.Series([], dtype=np.uint64)
            columns = list(self.frame)
        return pd.Series(combined([hashed(self.frame[name]) for name in columns]), self.frame.index)

    @cached_property
    def label_columns(self) -> list[str]:
        """The columns of labels, positions and answers."""
        return self.present(self.spec.with_role(*TARGET_ROLES))

    @cached_property
    def labels(self) -> pd.Series:
        """A hash of each row's label, whatever its spelling or its choice's position. 0 where it has none."""
        if not self.label_columns:
            return pd.Series(np.zeros(len(self.frame), np.uint64), self.frame.index)
        hashes = combined([hashed(self._comparable_labels(name)) for name in self.label_columns])
        hashes[np.logical_and.reduce([self.blank(name) for name in self.label_columns])] = 0
        return pd.Series(hashes, self.frame.index)

    def _comparable_labels(self, column: str) -> pd.Series:
        """Rewrite a column so that labels which mean the same are equal."""
        cells = self.frame[column]
        if self.choice_columns and self.spec.columns[column].role == "answer":
            return squeezed(self._series(list(map(_text_of_answer, texts(cells), self.choices, self.picks))))
        if self.spec.columns[column].type == "text":
            # Worked solutions differ in wording. Where they end in a marked result, that is the label.
            results = cells.str.replace(_SOLUTION_WITH_RESULT, r"\1", regex=True)
            return folded(results.where(results.str.len() <= _MAX_ANSWER_LENGTH, "…"))
        codes, values = pd.factorize(whole_numbers(cells).fillna(""))
        # A comma in a number separates thousands.
        spellings = [label_key(value.replace(",", "") if value[:1].isdigit() else value) for value in values]
        return self._series(np.array(spellings, object)[codes])

    def _series(self, values: Any) -> pd.Series:
        return pd.Series(values, self.frame.index, TEXT)


def _choices_in_columns(cells: Sequence[str | None]) -> Choices:
    """Return one row's choices, without the blank columns at the end of a question that has fewer than others."""
    choices = [(letter(position), cell or "") for position, cell in enumerate(cells)]
    while choices and not choices[-1][1].strip():
        choices.pop()
    return choices


def _accepted_forms(answer_form: str) -> list[str]:
    if answer_form == "letter":
        # Among letters, a choice that is written out is clear too. Among numbers it could be taken for an index.
        return ["letter", "text"]
    return [answer_form] if answer_form else ["text", "letter", "index0"]


def _pick(answer: str, choices: Choices, forms: Sequence[str]) -> int | None:
    for form in forms:
        if (position := chosen_position(answer, choices, form)) is not None:
            return position
    return None


def _text_of_answer(answer: str | None, choices: Choices | None, pick: int | None) -> str | None:
    """Return the text of the choice that an answer picks, or the answer itself if it picks none."""
    return choices[pick][1] if choices and pick is not None else answer
