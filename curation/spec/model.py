"""What a schema says about a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar, Literal

FORMAT_VERSION = 1

ColumnType = Literal["string", "text", "integer", "number", "boolean", "json"]
Role = Literal["meta", "item", "label", "position", "answer", "choices", "choice", "split"]
Action = Literal["accept", "keep", "set"]


class _Strict:
    """A misspelt key in a schema file is an error, not a constraint that silently never runs."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "coerce_numbers_to_str": True}


@dataclass(frozen=True)
class Column(_Strict):
    """`text` is prose, `string` any other text, and `json` a list or an object."""

    type: ColumnType = "string"
    role: Role = "meta"
    description: str = ""
    nullable: bool = True
    required: bool = True
    unique: bool = False
    values: tuple[str, ...] = ()
    meanings: Mapping[str, str] = field(default_factory=dict)
    pattern: str = ""
    min: float | None = None
    max: float | None = None
    language: str = ""
    about: str = ""
    justifies: str = ""
    translates: str = ""
    title: str = ""
    """The name that people use, where it is not the column's."""


@dataclass(frozen=True)
class Group(_Strict):
    prefix: str = ""
    """Keys in the group are this prefix and a number."""
    title: str = ""
    size: int | None = None


@dataclass(frozen=True)
class Groups(_Strict):
    column: str
    size: int | None = None
    own_labels: bool = True
    """An item may recur in another group, with another label."""
    members: Mapping[str, Group] = field(default_factory=dict)

    def title(self, value: str) -> str:
        member = self.members.get(value)
        return f"{value} ({member.title})" if member and member.title else value


@dataclass(frozen=True)
class Count(_Strict):
    """What the documentation says about the number of columns in a role."""

    what: str
    role: Role
    documented: int
    source: str = ""


@dataclass(frozen=True)
class TableSpec(_Strict):
    files: tuple[str, ...] = ()
    """Patterns for the files that this describes; none means all."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    key: str = ""
    key_in_group: bool = False
    """The key starts again in each group, so a row goes by `group:key`."""
    sequence: bool = False
    """Keys end in a number that counts up without gaps."""
    first: int = 1
    rows: int | None = None
    groups: Groups | None = None
    answer_form: Literal["", "text", "letter", "index0", "index1"] = ""
    inline_choices: str = ""
    """The column whose text holds the choices."""
    split: str = ""
    language: str = ""
    parallel: str = ""
    """The file that this one is a language version of."""
    counts: tuple[Count, ...] = ()
    inferred: bool = False
    """Guessed from the data, so breaking it is a suspicion and not an error."""

    def with_role(self, *roles: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role in roles]

    def of_type(self, *types: ColumnType) -> list[str]:
        return [name for name, column in self.columns.items() if column.type in types]

    def describes(self, file: str) -> bool:
        names = (file, PurePosixPath(file).name)
        return not self.files or any(name == glob or fnmatch(name, glob) for name in names for glob in self.files)

    def expected_keys(self) -> dict[str, str]:
        """Every key that the groups promise, with its group."""
        groups = self.groups
        if not (groups and self.sequence):
            return {}
        return {
            f"{value}:{member.prefix}{number}" if self.key_in_group else f"{member.prefix}{number}": value
            for value, member in groups.members.items()
            if member.prefix or self.key_in_group
            for number in range(self.first, self.first + (member.size or groups.size or 0))
        }


@dataclass(frozen=True)
class Source(_Strict):
    """Files under one address, each pinned by its SHA-256."""

    url: str
    files: Mapping[str, str]
    into: str = ""


@dataclass(frozen=True)
class ReferenceSpec(_Strict):
    adapter: str = "table"
    trusted: bool = False
    credit: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision(_Strict):
    """A curator's ruling on one cell or row, valid while it holds the value that was seen."""

    rule: str
    key: str
    seen: str
    action: Action
    reason: str
    column: str = ""
    file: str = ""
    value: str | None = None
    origin: str = ""


@dataclass(frozen=True)
class Schema(_Strict):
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
    rules_path: Path | None = None
    """Where `rules` was read from, if that file describes no table."""

    def table(self, file: str) -> TableSpec | None:
        """The description of a file: the one that names it exactly, or else the first whose patterns match it."""
        exact = (spec for spec in self.tables if file in spec.files)
        return next(exact, None) or next((spec for spec in self.tables if spec.describes(file)), None)
