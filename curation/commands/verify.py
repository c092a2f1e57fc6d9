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
    """Check a release's hashes and, given the raw data, its ledger. Exits 0 if all is confirmed, and 1 if not."""
    from curation.release.verifying import verify
    from curation.wording import count

    checked, problems, lacks_raw_files = verify(release, raw, expect)
    if checked and lacks_raw_files:
        say(
            f"The files that {checked.path} was made from are not at {raw}, so its ledger was not replayed.",
            *(f"  {problem}" for problem in problems),
            "The release's own files match their hashes. Give --raw the data that it was made from.",
        )
        raise typer.Exit(1)
    if problems or not checked:
        say(f"{checked.path if checked else release} is not intact:", *(f"  {problem}" for problem in problems))
        raise typer.Exit(1)
    files, edits = len(checked.manifest["outputs"]), checked.manifest["edits"]
    replayed = f"its ledger, with {count(edits, 'edit')}, leads from the raw data to it"
    about_ledger = replayed if raw else "--raw replays the ledger too"
    say(f"{checked.path} is intact: {files} files match their hashes; {about_ledger}.")
    say(f"sha256:{checked.digest}")
