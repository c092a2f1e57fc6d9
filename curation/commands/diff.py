from pathlib import Path
from typing import Annotated, Literal

import typer


def command(
    old: Annotated[Path, typer.Argument(help="A release or its archive, a table or a folder of tables.")],
    new: Annotated[Path, typer.Argument(help="Another.")],
    key: Annotated[str | None, typer.Option(help="The column to pair rows by. [default: the key, or the item]")] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="The form of the output.")] = "text",
    everything: Annotated[bool, typer.Option("--all", help="Show every changed cell in full.")] = False,
) -> None:
    """Compare two releases or tables by key."""
    from curation.release.differences import as_json, as_lines, differences_at
    from curation.tables.values import json_line

    found = differences_at(old, new, key)
    print(json_line(as_json(found)) if format == "json" else "\n".join(as_lines(found, everything)))
