"""`curate fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from curation.commands._terminal import say


def command(
    name: Annotated[
        str | None, typer.Argument(help="A shipped schema or a schema file. [default: all shipped]")
    ] = None,
    mirror: Annotated[
        Path | None,
        typer.Option("--from", envvar="CURATE_MIRROR", help="Search this folder by checksum, instead of the network."),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for raw data.")] = Path("raw"),
) -> None:
    """Put a dataset's pinned files into raw/."""
    from curation.reference.fetch import fetch
    from curation.spec.storage import find_schema, shipped_schemas

    for schema in [find_schema(name)] if name else shipped_schemas().values():
        if schema.sources:
            fetched, present = fetch(schema, out, mirror)
            say(f"{out / schema.name}: {fetched} fetched, {present} already there; all checksums match")
        elif name:
            say(f"{schema.name} pins no files")
