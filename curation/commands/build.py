"""`curate build`"""

from pathlib import Path
from typing import Annotated

import typer

from curation.commands._terminal import say


def command(
    reference: Annotated[Path, typer.Argument(help="The root of a qual-o-mat-data checkout.")],
    elections: Annotated[list[str], typer.Argument(help="Years, or folders such as 2024/sachsen.")],
    out: Annotated[Path, typer.Option(help="A new folder for the table and its schema.")],
    like: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The schema whose columns it gets.")] = None,
) -> None:
    """Build a table from other elections of the reference."""
    from curation.reference.building import build_table

    say(f"{out}: {build_table(reference, elections, out, like):,} rows, and their schema")
