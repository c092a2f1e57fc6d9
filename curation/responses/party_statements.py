"""Read the statements and the parties' positions out of tables, by the roles that their schemas give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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


def read_statements(tables: TablesWithSpecs, usual_languages: Sequence[str]) -> tuple[tuple[Statement, ...], list[str]]:
    """The statements, and the places of the position cells that hold something other than a position.

    `usual_languages` are those of an original and of a translation whose columns declare none.
    """
    statements: list[Statement] = []
    invalid = []
    for table, spec in tables:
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

    year = next((name for name in spec.with_role("meta") if spec.columns[name].type == "integer"), "")
    positions = {party: position_in(cell(party), spec.columns[party]) for party in spec.with_role("position")}
    return Statement(
        key=cell(spec.key) or str(number + 1),
        number=number,
        election=cell(spec.groups.column) if spec.groups else "",
        year=without_zero_decimals(cell(year)),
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
