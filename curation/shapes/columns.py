"""What a schema says about one column. The fields are keys of a schema file, which docs/schemas.md lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

ColumnType = Literal["string", "text", "integer", "number", "boolean", "json"]
Role = Literal[
    "meta", "item", "label", "position", "answer", "choices", "choice", "split", "wrong", "solution", "tests", "offset"
]
"""What a column is for. `wrong` holds answers that are known to be wrong, `solution` the working that leads to the
answer, `tests` the code that checks an answer, and `offset` the place in the passage at which the answer starts."""
Content = Literal[
    "",
    "passage",
    "turns",
    "tokens",
    "tags",
    "spans",
    "code",
    "formula",
    "media",
    "score",
    "lines",
    "lettered",
    "row_id",
    "ids",
    "speakers",
]
"""What a column's cells hold, where its type does not say so. `media` is the path of a file, `lines` says
that an item goes on until a blank line, `lettered` that a choice begins with its letter, `row_id` is the id that a
release gives a row without a key, `ids` may name the rows or something else, and `speakers` says that each file is a
dialogue, and each row a turn."""
AnswerForm = Literal["", "text", "letter", "index0", "index1", "marked"]
TARGET_ROLES: tuple[Role, ...] = ("label", "position", "answer")
"""The roles of the columns that say what is right for an item."""


class Strict:
    """Tells pydantic to reject unknown keys, so that a misspelt constraint is not silently ignored."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "coerce_numbers_to_str": True}


@dataclass(frozen=True)
class Column(Strict):
    """One column: its type, its role, its constraints and its links to other columns."""

    type: ColumnType = "string"
    """`text` is prose, `string` any other text, and `json` a list or an object."""
    role: Role = "meta"
    description: str = ""
    nullable: bool = True
    required: bool = True
    unique: bool = False
    values: tuple[str, ...] = ()
    """The allowed values. If there are none, any value is allowed."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What each code stands for, such as {"0": "disagree"}."""
    pattern: str = ""
    min: float | None = None
    max: float | None = None
    language: str = ""
    about: str = ""
    """The column whose text this one must fit, as a rationale fits its statement."""
    justifies: str = ""
    """The label or position column that this one gives reasons for."""
    translates: str = ""
    """The column that this one is a translation of."""
    title: str = ""
    """The name that people use, where it is not the column's."""
    holds: Content = ""
    separator: str = ""
    """What stands between the entries, if a cell lists several in its text, such as ";"."""
    refers_to: str = ""
    """The file whose keys this column's values name."""
    may_be_input: bool = False
    """True for a column without a role that a model might be shown, so that rows which differ in it may differ."""
    guessed: bool = False
    """True if another role would fit as well, so that a finding which rests on this one is no error."""

    @property
    def lists_labels(self) -> bool:
        """True if a cell may have several labels between separators. Tags, of which each token has one, are none."""
        return self.role == "label" and bool(self.separator) and not self.holds


class Layout(Protocol):
    """The part of a table's schema that decides its shape. `TableSpec` is one."""

    @property
    def columns(self) -> Mapping[str, Column]: ...

    @property
    def answer_form(self) -> AnswerForm: ...

    @property
    def inline_choices(self) -> str: ...

    @property
    def parallel(self) -> str: ...

    @property
    def answers_to(self) -> str: ...

    def with_role(self, *roles: Role) -> list[str]: ...

    def holding(self, *contents: Content) -> list[str]: ...
