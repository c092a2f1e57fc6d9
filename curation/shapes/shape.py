"""What every shape knows: how to recognise it, what a model is shown, what is right, and when two are the same."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from curation.shapes import names
from curation.shapes.column_naming import are_columns_of_turns, is_named
from curation.shapes.columns import TARGET_ROLES, AnswerForm, Content, Layout, Role
from curation.shapes.grading import ClassGrader, Grader
from curation.shapes.profile import Profiles
from curation.tables import TEXT, texts
from curation.text.cells import SPREADSHEET_ERROR, is_blank, is_placeholder, label_key, matches, whole_numbers
from curation.text.choices import parse_list
from curation.text.code import is_indented_code, without_trailing_space
from curation.text.molecules import with_molecules
from curation.text.normalise import folded, squeezed
from curation.text.turns import parse_turns, transcript

BETWEEN_ANSWERS = "\x01"
"""In a row's comparable answer, stands between the answers of several columns."""
_NO_LABEL_AMONG_SEVERAL = {"", "-", "?"}  # Among several columns, -1 is more likely a point on their scale.


class Certainty(IntEnum):
    """How sure it is that a table has a shape."""

    NONE = 0
    BY_ELIMINATION = 1
    BY_NAMES = 2
    BY_VALUES = 3


class Agreement(Enum):
    """How two answers to one item relate."""

    SAME = "they say the same"
    UNKNOWN = "both may be right, as two essays may"
    DOUBTFUL = "they seem to contradict each other"
    CONTRADICTION = "they cannot both be right"


@dataclass(frozen=True)
class TableEvidence:
    """What a shape is recognised from."""

    profiles: Profiles
    """The columns that are still free: all but the key, the split, translations and binary values."""
    group: str = ""
    """The one among them that seems to divide the rows into groups."""
    block_starts: Sequence[int] = ()
    """The rows that follow a blank line."""


@dataclass(frozen=True)
class Recognition:
    """The roles that a shape gives to the columns by which it knows a table."""

    certainty: Certainty
    roles: dict[str, Role] = field(default_factory=dict)
    holds: dict[str, Content] = field(default_factory=dict)
    separators: dict[str, str] = field(default_factory=dict)
    answer_form: AnswerForm = ""
    inline_choices: str = ""
    seeks_items: bool = True
    """False if the other columns are not to be searched for further parts of the item."""
    guessed: Collection[str] = ()
    """The columns for which another role would fit as well."""


class Shape:
    """Some rows of a table, read as one kind of benchmark. Every series is indexed by row number.

    This class is the shape of a table in which nothing was recognised. Subclasses override what differs for theirs.
    """

    name: ClassVar[str] = "table"
    title: ClassVar[str] = "a table with no item and no label"
    """The words that follow "Read as"."""
    rank: ClassVar[int] = 100
    """Where several shapes fit, the lowest wins. The more a shape demands of a table, the lower its rank."""
    may_grade: ClassVar[bool] = False
    """True if some tables of this shape have a `grader`."""
    may_judge_form: ClassVar[bool] = False
    """True if a label may depend on a sentence's form, so that a question is not the same words as a statement."""

    def __init__(self, layout: Layout, frame: pd.DataFrame, block_starts: Sequence[int] = ()) -> None:
        self.layout, self.frame, self.block_starts = layout, frame, block_starts

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        """The roles of a table's columns if it has this shape, or None."""
        return None

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        """True if a table with these roles has this shape."""
        return True

    def with_role(self, *roles: Role) -> list[str]:
        """The columns of these roles that the table has."""
        return [name for name in self.layout.with_role(*roles) if name in self.frame]

    def holding(self, *contents: Content) -> list[str]:
        """The columns with these contents that the table has."""
        return [name for name in self.layout.holding(*contents) if name in self.frame]

    def series(self, values: Any) -> pd.Series:
        """A series of text with one value for each row."""
        return pd.Series(values, self.frame.index, TEXT)

    def entries(self, column: str) -> list[list[str]]:
        """What each cell lists: as JSON, or between the column's separators. Any other cell is its only entry."""
        separator = self.layout.columns[column].separator
        return [entries_of(cell or "", separator) for cell in texts(self.frame[column])]

    @cached_property
    def item_columns(self) -> list[str]:
        return self.with_role("item")

    @cached_property
    def ordered_item_columns(self) -> list[str]:
        """`item_columns` in an order that files share, whatever their own: a passage or a premise, and then by name."""
        return sorted(self.item_columns, key=lambda name: (not is_named(name, names.PASSAGE, "premise"), name))

    @cached_property
    def main_items(self) -> list[str]:
        """The columns that best tell a reader which item a row holds: a question, and not its passage.

        There are several if nothing ranks one above the others, as with a premise and a hypothesis.
        """
        columns, has_question = self.layout.columns, any(is_named(name, "question") for name in self.item_columns)

        def rank(name: str) -> tuple[bool, bool, bool]:
            is_no_text = columns[name].type != "text" and columns[name].holds in ("", "media")
            return is_no_text, is_named(name, names.PASSAGE), has_question and is_named(name, "instruction")

        best = min(map(rank, self.item_columns), default=None)
        return [name for name in self.item_columns if rank(name) == best]

    @property
    def main_item(self) -> str:
        """The first of `main_items`, or ""."""
        return next(iter(self.main_items), "")

    @property
    def has_one_row_an_item(self) -> bool:
        """False where an item spans rows, as a sentence in a CoNLL file does. Its first row then stands for it."""
        return True

    @cached_property
    def has_one_row_a_turn(self) -> bool:
        """True if each row is one turn of a dialogue, and the item lacks the turns before it, on which it depends."""
        has_earlier_turns = any(is_named(name, names.EARLIER_TURNS) for name in self.item_columns)
        are_turns = are_columns_of_turns(self.frame.columns) or bool(self.holding("speakers"))
        return are_turns and not has_earlier_turns

    def dialogue_starts(self) -> pd.Index:
        """Where each row is a turn, the rows that have a new dialogue's id, or a lower number than the turn before."""
        starts = pd.Series(False, self.frame.index)
        for name, cells in self.frame.items():
            if is_named(name, names.DIALOGUE_ID):
                starts |= cells.ne(cells.shift()).fillna(False)
            elif is_named(name, names.TURN_NUMBER):
                starts |= pd.to_numeric(cells, errors="coerce").diff().lt(0).fillna(False)
        return self.frame.index[starts.to_numpy(bool)]

    @property
    def is_running_text(self) -> bool:
        """True if the items are the sentences of a text or the turns of a dialogue, where stock phrases recur."""
        return not self.has_one_row_an_item or self.has_one_row_a_turn

    def has_item(self) -> np.ndarray:
        """For each row, whether it shows a model anything. A text that a spreadsheet has replaced is lost."""
        columns = map(self.item_text, self.item_columns)
        is_empty = [is_blank(cells) | is_placeholder(cells) | matches(cells, SPREADSHEET_ERROR) for cells in columns]
        return ~np.logical_and.reduce(is_empty) if is_empty else np.ones(len(self.frame), bool)

    def item_text(self, column: str) -> pd.Series:
        """One column of the item as a person would read it."""
        if self.layout.columns[column].holds == "turns":
            return self.series([cell and transcript(parse_turns(cell) or []) for cell in texts(self.frame[column])])
        return self.frame[column]

    def shown_item(self) -> pd.Series:
        """The item as a finding quotes it. The table must have one."""
        return self.item_text(self.main_item)

    def comparable_item(self, column: str) -> pd.Series:
        """One column of the item, rewritten so that cells which ask the same are equal.

        Case, spacing and punctuation do not count in prose. In code they do, as does case in a molecule.
        """
        cells, spec = self.item_text(column), self.layout.columns[column]
        if spec.holds in ("code", "formula", "media"):
            return without_trailing_space(cells)
        if spec.type != "text" and spec.holds != "turns":
            return with_molecules(squeezed(cells).str.lower(), cells)
        prose, is_code = with_molecules(folded(cells), cells), is_indented_code(cells)
        return prose.mask(is_code, without_trailing_space(cells[is_code])) if is_code.any() else prose

    def comparable_options(self) -> pd.Series | None:
        """What each item offers to choose from, in no particular order. None in a shape that offers nothing."""
        return None

    @cached_property
    def answer_columns(self) -> list[str]:
        """The columns that say what is right."""
        return self.with_role(*TARGET_ROLES)

    def comparable_answer(self, column: str) -> pd.Series:
        """One of `answer_columns`, rewritten so that answers which are surely the same are equal. Empty for none."""
        codes, values = pd.factorize(whole_numbers(self.frame[column]).fillna(""))
        return self.series(np.array([label_key(value) for value in values], object)[codes])

    def shown_answer(self, column: str) -> pd.Series:
        """One of `answer_columns` as a finding quotes it."""
        return self.frame[column]

    def shown_answers(self) -> pd.Series:
        """All of `answer_columns` as a finding quotes them. Null if there are none."""
        answers = [self.shown_answer(name).fillna("") for name in self.answer_columns]
        return answers[0].str.cat(answers[1:], sep=", ") if answers[1:] else next(iter(answers), self.series(None))

    @property
    def columns_that_may_lack_labels(self) -> list[str]:
        """Those of `answer_columns` that hold one of a fixed set, so that a mark such as -1 is no answer."""
        return []

    def marks_for_no_label(self, column: str, counts: pd.Series | None = None) -> list[str]:
        """What stands for "no label" in a column. `counts` has each value's frequency, by default in these rows."""
        return []

    def compare(self, answer: str, other: str) -> Agreement:
        """Judge two answers to one item. They come from `comparable_answer`, and are not equal."""
        return Agreement.CONTRADICTION

    def differ_only_where_one_lacks_a_label(self, answer: str, other: str) -> bool:
        """True if two rows agree in each of several columns of answers that both have filled."""
        by_column = zip(answer.split(BETWEEN_ANSWERS), other.split(BETWEEN_ANSWERS), strict=False)
        differing = [set(pair) for pair in by_column if pair[0] != pair[1]]
        return len(self.answer_columns) > 1 and all(
            pair & _NO_LABEL_AMONG_SEVERAL and pair != {"+", "-"} for pair in differing
        )

    @cached_property
    def grader(self) -> Grader | None:
        """What tells whether a model's response is right. None if the shape cannot, as for an essay or a program."""
        return None

    def class_grader(self, column: str) -> Grader:
        """The grader for a column that holds one of a fixed set."""
        spec, cells = self.layout.columns[column], whole_numbers(self.frame[column].fillna(""))
        classes = texts(self.comparable_answer(column))
        usual_last = [*spec.values, *cells.value_counts().index[::-1]]
        used = {*classes, *map(label_key, spec.values)} - {"", *self.marks_for_no_label(column)}
        spellings = {label_key(value): value for value in usual_last if label_key(value) in used}
        meanings = {label_key(code): meaning for code, meaning in spec.meanings.items() if label_key(code) in spellings}
        other_names = {label_key(meaning): name for name, meaning in meanings.items()}
        right = [frozenset([name] if name else []) for name in classes]
        return ClassGrader(column, texts(cells), right, spellings, other_names, meanings)


def entries_of(cell: str, separator: str = "") -> list[str]:
    """The entries of a list in a cell, as text. A cell that is no list is its only entry, and a blank one has none."""
    if separator:
        return [entry.strip() for entry in cell.split(separator) if entry.strip()]
    if isinstance(value := parse_list(cell), list):
        return ["" if entry is None else str(entry) for entry in value]
    return [cell] if cell.strip() else []
