"""`curate verify`."""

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

    checked, problems = verify(release, raw, expect)
    if problems or not checked:
        say(f"{checked.path if checked else release} is not intact:", *(f"  {problem}" for problem in problems))
        raise typer.Exit(1)
    files, edits = len(checked.manifest["outputs"]), checked.manifest["edits"]
    about_ledger = f"its {edits:,} edits lead from the raw data to it" if raw else "--raw replays the ledger too"
    say(f"{checked.path} is intact: {files} files match their hashes; {about_ledger}.")
    say(f"sha256:{checked.digest}")
