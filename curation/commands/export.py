"""`curate export`"""

from pathlib import Path
from typing import Annotated, Literal

import typer


def command(
    schema: Annotated[str, typer.Argument(metavar="NAME|FILE|PATH", help="A schema, or data to take one from.")],
    to: Annotated[Literal["gx", "pandera", "tableschema"], typer.Option(help="Whose format to write.")] = "gx",
    table: Annotated[str | None, typer.Option(metavar="FILE", help="Which table, where they differ.")] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write. [default: print it]")] = None,
) -> None:
    """Write a schema as a Great Expectations suite, a pandera schema or a Table Schema."""
    from curation.audit.exporting import exported
    from curation.files import write_text

    text = exported(schema, to, table)
    if out:
        write_text(out, text + "\n")
    print(out or text)
