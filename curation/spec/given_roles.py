"""Roles that a user gives to columns, in place of those that were inferred or declared."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, Literal, cast, get_args

from curation.errors import CurateError
from curation.hints import Hinted
from curation.spec.model import TARGET_ROLES, Column, Groups, Role, TableSpec
from curation.tables import header_key
from curation.wording import listing

GivenRole = Role | Literal["key", "group", "original"]
GivenRoles = Mapping[str, GivenRole]
_ALL_ROLES: tuple[GivenRole, ...] = (*get_args(Role), "key", "group", "original")
# The column name that makes inference arrive at a role. For the other roles it is the role's own name.
_NAMES: dict[GivenRole, str] = {
    "item": "input",
    "meta": "comment",
    "wrong": "wrong answers",
    "solution": "working",
    "position": "respondent",
    "original": "",  # The column keeps its own name, since it may be an item or an answer.
}


def name_for(role: GivenRole) -> str:
    return _NAMES.get(role, role)


def given_roles(roles: Mapping[str, str], tables: Sequence[Collection[str]]) -> GivenRoles:
    """The roles of the columns of these tables, under each spelling that a table has. An unknown role is an error.

    Where one table has two spellings of a name, such as "reply" and "reply_", each is a column of its own.
    """
    for name, role in roles.items():
        if role not in _ALL_ROLES:
            message = f"{name} cannot have the role {role!r}. The roles are {', '.join(_ALL_ROLES)}."
            raise CurateError(Hinted(message, "roles"))
    given: dict[str, GivenRole] = {}
    for name, role in roles.items():
        others = {column for columns in tables if name in columns for column in columns} - {name}
        spellings = (column for columns in tables for column in columns if header_key(column) == header_key(name))
        given |= {column: cast(GivenRole, role) for column in spellings if column not in others}
    return given


def check_columns_exist(roles: Mapping[str, str], columns: Collection[str]) -> None:
    """Raise an error if a role was given to a column that is not among these."""
    spellings = set(map(header_key, columns))
    for name, role in roles.items():
        if header_key(name) in spellings:
            continue
        cause = f"No table has a column {name!r} to give the role {role}."
        if outer := next((column for column in columns if name.startswith((f"{column}.", f"{column}["))), None):
            remedy = f"If {outer} lists the items, make rows of them by naming '[].{outer}' as the records."
            raise CurateError(Hinted(f"{cause} {remedy}", "records"))
        fields = [column for column in columns if column.startswith(f"{name}.")]
        closest = fields or get_close_matches(name, columns, 1)
        hint = f"Did you mean {closest[0]!r}?" if closest else f"The columns are {listing(list(columns), 12)}."
        raise CurateError(Hinted(f"{cause} {hint}", "roles"))


def check_originals(given: GivenRoles, specs: Sequence[TableSpec]) -> None:
    """Raise an error if a column has the role original, and in none of these schemas another one translates it."""
    translated = {column.translates for spec in specs for column in spec.columns.values()}
    for name in (name for name, role in given.items() if role == "original" and name not in translated):
        cause = f"{name} cannot have the role original, since no column was found to translate it."
        raise CurateError(Hinted(f"{cause} A schema can say so with the key translates.", "roles"))


def with_given_roles(spec: TableSpec, given: GivenRoles) -> TableSpec:
    """Set the roles of those columns that a table has. Given labels, answers or choices replace those it had."""
    for name in (name for name, role in given.items() if role == "original" and name in spec.columns):
        spec = _with_original(spec, name)
    given = {name: role for name, role in given.items() if role != "original" and name in spec.columns}
    replaced = set(TARGET_ROLES) - {"position"} if set(TARGET_ROLES) & set(given.values()) else set()
    if "choices" in given.values():
        replaced |= {"choices", "choice"}
    columns = dict(spec.columns)
    for name, column in columns.items():
        if name in given:
            columns[name] = _with_role(column, given[name])
        elif column.role in replaced:
            columns[name] = _with_role(column, "meta")
    key = next((name for name, role in given.items() if role == "key"), "" if spec.key in given else spec.key)
    if key != spec.key:
        spec = replace(spec, key=key, key_in_group=False, sequence=False)
    old_group = spec.groups.column if spec.groups else ""
    group = next((name for name, role in given.items() if role == "group"), "" if old_group in given else old_group)
    if group != old_group:
        key = "" if spec.key_in_group else spec.key
        spec = replace(spec, groups=Groups(group) if group else None, key=key, key_in_group=False)
    inline = spec.inline_choices if given.get(spec.inline_choices, "item") == "item" else ""
    return replace(spec, columns=columns, inline_choices=inline)


def _with_original(spec: TableSpec, name: str) -> TableSpec:
    """If a column is read as a translation, let it change places with the column that it translates."""
    former = spec.columns[name].translates
    if not former:
        return _with_other_text_as_translation(spec, name)
    columns = {
        other: replace(column, translates=name) if column.translates == former else column
        for other, column in spec.columns.items()
    }
    translation, original = columns[name], columns[former]
    columns[name] = replace(original, **_own_facts(translation))
    columns[former] = replace(translation, **_own_facts(original))
    return replace(spec, columns=columns, inline_choices=name if spec.inline_choices == former else spec.inline_choices)


def _with_other_text_as_translation(spec: TableSpec, original: str) -> TableSpec:
    """Of just two columns of prose, the other is the translation, though its language was not told apart."""
    others = [name for name in spec.of_type("text") if name != original]
    if spec.columns[original].type != "text" or len(others) != 1 or spec.columns[others[0]].translates:
        return spec
    source = replace(_with_role(spec.columns[original], "item"), about="")
    translation = replace(_with_role(spec.columns[others[0]], "meta"), about="", translates=original)
    return replace(spec, columns={**spec.columns, original: source, others[0]: translation})


def _own_facts(column: Column) -> dict[str, Any]:
    """What stays true of a column whatever its role."""
    return {"language": column.language, "title": column.title, "description": column.description}


def _with_role(column: Column, given: GivenRole) -> Column:
    role = "meta" if given in ("key", "group") else cast(Role, given)
    column = replace(column, may_be_input=False, guessed=False)
    if given == "meta":
        column = replace(column, translates="", about="", justifies="")
    if role == column.role:
        return column
    holds = column.holds if column.holds in ("code", "formula", "media") or role != "meta" else ""
    return replace(column, role=role, holds=holds, nullable=True, translates="", justifies="")
