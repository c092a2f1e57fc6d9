from pathlib import Path
from typing import Annotated

import typer

from curation.commands._terminal import say


def command(
    release: Annotated[Path, typer.Argument(help="clean/NAME/VERSION, clean/NAME for the newest, or its archive.")],
    raw: Annotated[Path | None, typer.Option(help="The raw data, to replay the ledger over.")] = None,
    expect: Annotated[str | None, typer.Option(metavar="HASH", help="The release's hash, as it was cited.")] = None,
) -> None:
    """Check a release's hashes and, given the raw data, its ledger. Exits 0 if it is intact, and 1 if not."""
    from curation.release.verifying import verify

    found, problems = verify(release, raw, expect)
    if problems or not found:
        say(f"{found.path if found else release} is not intact:", *(f"  {problem}" for problem in problems))
        raise typer.Exit(1)
    replayed = (
        f"its {found.manifest['edits']:,} edits lead from the raw data to it" if raw else "--raw replays the ledger too"
    )
    say(f"{found.path} is intact: {len(found.manifest['outputs'])} files match their hashes; {replayed}.")
    say(f"sha256:{found.digest}")
