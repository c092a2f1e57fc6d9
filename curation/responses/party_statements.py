"""Read the statements and the parties' positions out of tables, by the roles that their schemas give."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from curation.errors import CurateError
from curation.responses.stances import CHOICES, read_reply
from curation.responses.table import records, without_zero_decimals
from curation.spec.model import Column, TableSpec
from curation.tables import Table, header_key

TablesWithSpecs = Sequence[tuple[Table, TableSpec]]


@dataclass(frozen=True)
class Statement:
    key: str
    number: int
    """Its place in the whole table, which no selection changes."""
    election: str
    year: str
    wording: Mapping[str, str]
    """By language; the original comes first."""
    translation_status: Mapping[str, str]
    positions: Mapping[str, int]
    """Indices into CHOICES, for the parties that took a position."""


def party_columns(tables: TablesWithSpecs) -> dict[str, Column]:
    return {name: spec.columns[name] for _, spec in tables for name in spec.with_role("position")}


def key_in_group(group: str, key: str) -> str:
    """What a row goes by where keys start again in each group, as in findings and decisions: "BE:7"."""
    return f"{group}:{without_zero_decimals(key)}"


def check_statements(
    path: Path, tables: TablesWithSpecs, statements: Sequence[Statement], invalid: Sequence[str]
) -> list[str]:
    """Refuse what `read_statements` returned if answers cannot be scored on it, and else return notes on it."""
    if not tables:
        raise CurateError(
            f"{path} holds no party positions. Its schema needs a column with the role 'item', the statement, "
            "and a column with the role 'position' for each party."
        )
    if not any(statement.positions for statement in statements):
        cause = f", because its schema gives no meaning to cells such as {invalid[0]}" if invalid else ""
        raise CurateError(f"{path} holds no statement with a position{cause}.")
    [(key, times)] = Counter(statement.key for statement in statements).most_common(1)
    if times > 1:
        raise CurateError(f"{path}: {times} statements have the key {key!r}, so answers cannot be matched to them.")
    notes = [f"Invalid positions count as none: {len(invalid):,}, such as {invalid[0]}."] if invalid else []
    return notes + _notes_on_years(tables)


def _notes_on_years(tables: TablesWithSpecs) -> list[str]:
    """A note if no year is declared although a column of whole numbers might hold one. That column is not used."""
    candidates = [
        name
        for _, spec in tables
        for name in spec.with_role("meta")
        if not spec.year and spec.columns[name].type == "integer" and name != spec.key
        if not (spec.groups and name == spec.groups.column)
    ]
    if not candidates:
        return []
    return [
        "The schema declares no year, so the prompts and the mixed model have none. "
        f'If {candidates[0]} is the year of the election, add year = "{candidates[0]}" to the schema.'
    ]


def read_statements(tables: TablesWithSpecs, usual_languages: Sequence[str]) -> tuple[tuple[Statement, ...], list[str]]:
    """The statements, and the places of the position cells that hold something other than a position.

    `usual_languages` are those of an original and of a translation whose columns declare none.
    """
    statements: list[Statement] = []
    invalid = []
    for table, spec in tables:
        if spec.year and spec.year not in spec.columns:
            raise CurateError(f"{table.file}: the schema's year is {spec.year!r}, which is not among its columns.")
        languages = _wording_columns(spec, usual_languages)
        for record in records(table):
            statement = _statement(record, spec, languages, len(statements))
            statements.append(statement)
            for party in spec.with_role("position"):
                if party not in statement.positions and (cell := record.get(header_key(party))):
                    invalid.append(f"{party} on {statement.key} ({cell[:20]!r})")
    return tuple(statements), invalid


def _statement(record: dict[str, str], spec: TableSpec, languages: Mapping[str, str], number: int) -> Statement:
    def cell(column: str) -> str:
        return record.get(header_key(column), "")

    key, election = cell(spec.key), cell(spec.groups.column) if spec.groups else ""
    if key and spec.key_in_group:
        key = key_in_group(election, key)
    positions = {party: position_in(cell(party), spec.columns[party]) for party in spec.with_role("position")}
    return Statement(
        key=key or str(number + 1),
        number=number,
        election=election,
        year=without_zero_decimals(cell(spec.year)),
        wording={language: cell(name) for language, name in languages.items()},
        translation_status={
            language: cell(f"{name}_curate_status") or cell(f"{name}_status") or "unchecked"
            for language, name in list(languages.items())[1:]
        },
        positions={party: position for party, position in positions.items() if position is not None},
    )


def _wording_columns(spec: TableSpec, usual_languages: Sequence[str]) -> dict[str, str]:
    """The column of the statement in each language, the original first."""
    first, second, *_ = usual_languages
    original = next((name for name in spec.with_role("item") if not spec.columns[name].translates), "")
    languages = {spec.columns[original].language or first: original} if original else {}
    for name, column in spec.columns.items():
        if original and column.translates == original:
            languages.setdefault(column.language or second, name)
    return languages


def position_in(cell: object, column: Column) -> int | None:
    """The cell as an index into CHOICES: by the column's declared meanings, or else read like a reply."""
    text, meanings = "" if cell is None else str(cell).strip(), column.meanings
    meaning = meanings.get(text, meanings.get(without_zero_decimals(text))) if meanings else read_reply(text)
    return CHOICES.index(meaning) if meaning in CHOICES else None
