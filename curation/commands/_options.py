"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from curation.errors import CurateError

DataPath = Annotated[str, typer.Argument(metavar="PATH", help="A table, a folder of tables, or an hf:// name.")]
SchemaName = Annotated[
    str | None, typer.Option("--schema", metavar="NAME|FILE", help="A shipped schema or a TOML file.")
]
NoSchema = Annotated[bool, typer.Option("--no-schema", help="Infer everything, even where a schema applies.")]
Reference = Annotated[Path | None, typer.Option("--reference", help="Another copy of the table, or its source.")]
TrustReference = Annotated[
    bool, typer.Option("--trust-reference", help="Restore rows and text from it without a decision.")
]
NoModels = Annotated[bool, typer.Option("--no-models", help="Skip whatever needs a neural model.")]
Select = Annotated[list[str] | None, typer.Option("--select", metavar="RULE,...", help="Run only these rules.")]
Ignore = Annotated[list[str] | None, typer.Option("--ignore", metavar="RULE,...", help="Leave these rules out.")]
Against = Annotated[
    list[str] | None, typer.Option("--against", metavar="CORPUS", help="Look for the items in this corpus.")
]
Responses = Annotated[
    list[Path] | None,
    typer.Option("--responses", metavar="PATH", help="What models answered: a table, a harness's log, or a folder."),
]
Roles = Annotated[
    list[str] | None,
    typer.Option(
        "--role",
        metavar="COLUMN=ROLE",
        help="Correct a column's role in all files: item, label, answer, choices, choice, key, group, meta and others.",
    ),
]
Decisions = Annotated[
    Path | None, typer.Option("--decisions", help="The decisions file. [default: NAME.decisions.toml]")
]

AllowDroppedRows = Annotated[
    bool,
    typer.Option(
        "--allow-dropped-rows",
        help="Allow dropping over a fifth of the rows, over half of a table, or rows of one of two paired files.",
    ),
]

Delimiter = Annotated[str | None, typer.Option("--delimiter", help="The separator: one character, or 'tab'.")]
Encoding = Annotated[str | None, typer.Option("--encoding", help="The files' encoding, such as cp1252.")]
Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Whether the first row names the columns.")]
SkipRows = Annotated[int | None, typer.Option("--skip-rows", min=0, help="Title rows above the table.")]
SheetName = Annotated[str | None, typer.Option("--sheet", help="Read only this sheet of a workbook.")]
Records = Annotated[
    str | None,
    typer.Option(
        "--records", metavar="KEY.KEY", help="Where a JSON file keeps its records; '[].KEY' if each record lists them."
    ),
]


def split(values: list[str] | None) -> list[str]:
    """The names in an option that may be repeated, and may hold a list with commas."""
    return [name.strip() for value in values or () for name in value.split(",")]


def roles_by_column(values: list[str] | None) -> dict[str, str]:
    """Read the values of `--role`. A column's name may itself have an equals sign."""
    roles = {}
    for value in values or ():
        column, _, role = value.rpartition("=")
        if not column:
            raise CurateError(f"--role takes COLUMN=ROLE, such as question=item, but was given {value!r}.")
        roles[column] = role.strip().lower()
    return roles
