"""What a schema says about a dataset. The fields are the keys of a schema file, which docs/schemas.md lists."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from curation.shapes.catalogue import shape_of
from curation.shapes.columns import TARGET_ROLES as TARGET_ROLES
from curation.shapes.columns import AnswerForm as AnswerForm
from curation.shapes.columns import Column as Column
from curation.shapes.columns import ColumnType as ColumnType
from curation.shapes.columns import Content, Strict
from curation.shapes.columns import Role as Role
from curation.shapes.shape import Shape

FORMAT_VERSION = 1

Action = Literal["accept", "keep", "set", "drop", "add"]


@dataclass(frozen=True)
class Group(Strict):
    """One group of rows, such as an election or a subject."""

    prefix: str = ""
    """Keys in the group are this prefix and a number."""
    title: str = ""
    size: int | None = None


@dataclass(frozen=True)
class Groups(Strict):
    """How the values of one column divide a table into groups."""

    column: str
    size: int | None = None
    """The number of rows in each group that does not state its own."""
    own_labels: bool = True
    """An item may recur in another group, with another label."""
    members: Mapping[str, Group] = field(default_factory=dict)

    def title(self, value: str) -> str:
        """Name a group for display, such as "BY (Bavaria)"."""
        member = self.members.get(value)
        return f"{value} ({member.title})" if member and member.title else value


@dataclass(frozen=True)
class Count(Strict):
    """What the documentation says about the number of columns in a role."""

    what: str
    role: Role
    documented: int
    source: str = ""


@dataclass(frozen=True)
class TableSpec(Strict):
    """The part of a schema that describes one table, or several of the same form."""

    files: tuple[str, ...] = ()
    """Patterns for the files that this describes; none means all."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    key: str = ""
    key_in_group: bool = False
    """The key starts again in each group, so a row goes by `group:key`."""
    sequence: bool = False
    """Keys end in a number that counts up without gaps."""
    first: int = 1
    """The number at which a sequence starts."""
    rows: int | None = None
    """The documented number of rows."""
    groups: Groups | None = None
    answer_form: AnswerForm = ""
    """How an answer names its choice: by its text, its letter, or its position counted from 0 or from 1.

    With "marked" there is no column of answers, and the cell of the choices says which are right.
    """
    inline_choices: str = ""
    """The column whose text holds the choices."""
    split: str = ""
    language: str = ""
    parallel: str = ""
    """The file that this one is a language version of."""
    counts: tuple[Count, ...] = ()
    inferred: bool = False
    """Guessed from the data, so breaking it is a suspicion and not an error."""
    answers_to: str = ""
    """The file whose rows this one has the answers to, line by line."""
    task: str = ""
    """Files of different tasks, such as two language pairs, are not searched for each other's items."""
    year: str = ""
    """The column that holds each row's year."""

    @cached_property
    def shape(self) -> type[Shape]:
        """The kind of benchmark that these roles make the table."""
        return shape_of(self)

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    def of_type(self, *types: ColumnType) -> list[str]:
        return [name for name, column in self.columns.items() if column.type in types]

    def language_of(self, name: str) -> str:
        """The language of a column, or else that of the file, or ""."""
        return self.columns[name].language or self.language

    def holding(self, *contents: Content) -> list[str]:
        return [name for name, column in self.columns.items() if column.holds in contents]

    def unique_columns(self) -> set[str]:
        """The columns in which no value may repeat anywhere."""
        return {names[0] for names in self.unique_combinations() if len(names) == 1}

    def unique_combinations(self) -> list[list[str]]:
        """The columns that together must not repeat: each unique column or key, with the column of splits if any."""
        key = "" if self.key_in_group else self.key
        names = [name for name, column in self.columns.items() if column.unique or name == key]
        splits = self.with_role("split")
        return [list(dict.fromkeys([*splits, name])) for name in names]

    def describes(self, file: str) -> bool:
        """True if one of the patterns in `files` matches the file's path or its name."""
        names = (file, PurePosixPath(file).name)
        return not self.files or any(name == glob or fnmatch(name, glob) for name in names for glob in self.files)

    def expected_keys(self) -> dict[str, str]:
        """Map every key that must exist to its group. Empty unless the keys are a sequence in listed groups."""
        if not (self.groups and self.sequence):
            return {}
        group_by_key: dict[str, str] = {}
        for group, member in self.groups.members.items():
            prefix = f"{group}:{member.prefix}" if self.key_in_group else member.prefix
            if prefix:
                size = member.size or self.groups.size or 0
                group_by_key |= {f"{prefix}{number}": group for number in range(self.first, self.first + size)}
        return group_by_key


@dataclass(frozen=True)
class Source(Strict):
    """Files under one address, each pinned by its SHA-256."""

    url: str
    files: Mapping[str, str]
    into: str = ""


@dataclass(frozen=True)
class ReferenceSpec(Strict):
    """How to read the reference, which is the copy or the source that the data is compared with."""

    adapter: str = "table"
    trusted: bool = False
    """True if rows and text may be restored from it without a decision."""
    credit: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision(Strict):
    """What a curator decided about one cell or row. It applies only while the data there is unchanged."""

    rule: str
    key: str
    seen: str
    """A hash of the value that the curator saw."""
    action: Action
    reason: str
    column: str = ""
    file: str = ""
    value: str | None = None
    origin: str = ""
    place: str = ""
    """For `set`, a place inside the cell, such as `[2].content`."""
    occurrence: int = 0
    """Which of several identical rows is meant, counted from 1. With 0, all are."""
    record: Mapping[str, str] = field(default_factory=dict, hash=False)
    """For `add`, the new row's cells."""
    order: int = 0
    """For `add`, the new row's position among the added rows."""
    source_seen: str = ""
    """For a machine translation, a hash of the source that it was made from."""

    @property
    def needs_finding(self) -> bool:
        """False for a decision that says itself what to change, and so applies whatever the rules find."""
        return self.action in ("accept", "keep")


@dataclass(frozen=True)
class Schema(Strict):
    """A whole schema file: the tables, the credit, the pinned sources, the reference and the settings of rules."""

    name: str
    tables: tuple[TableSpec, ...] = ()
    title: str = ""
    description: str = ""
    license: str = "unknown"
    homepage: str = ""
    creators: tuple[str, ...] = ()
    citation: str = ""
    published: str = ""
    sources: tuple[Source, ...] = ()
    reference: ReferenceSpec = field(default_factory=ReferenceSpec)
    decisions: tuple[Decision, ...] = ()
    path: Path | None = None
    """Where it was read from; None when it was inferred."""
    rules: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The `[rules.NAME]` tables: each rule's severity and options."""
    rule_files: Mapping[str, Path] = field(default_factory=dict)
    """For each of `rules` that was read from another file than `path`, that file."""
    curators: tuple[str, ...] = ()
    """Who makes the releases. `creators` made the source."""

    def __post_init__(self) -> None:
        # A column that the reference's options declare to be the year is the year of the tables too.
        year = self.reference.options.get("year")
        if isinstance(year, str):
            tables = (replace(spec, year=spec.year or year) if year in spec.columns else spec for spec in self.tables)
            object.__setattr__(self, "tables", tuple(tables))

    def table(self, file: str) -> TableSpec | None:
        """The description of a file: the one that names it exactly, or else the first whose patterns match it."""
        exact = (spec for spec in self.tables if file in spec.files)
        return next(exact, None) or next((spec for spec in self.tables if spec.describes(file)), None)
