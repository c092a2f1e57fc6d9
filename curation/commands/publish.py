"""`curate publish`."""

from pathlib import Path
from typing import Annotated

import typer

from curation.commands._terminal import say


def command(
    release: Annotated[Path, typer.Argument(help="clean/NAME/VERSION, or clean/NAME for the newest.")],
    out: Annotated[Path | None, typer.Option(help="The archive to write. [default: NAME-VERSION.zip]")] = None,
    to: Annotated[str | None, typer.Option(metavar="hf://OWNER/NAME", help="Upload to the Hugging Face Hub.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Upload only to a private repository.")] = False,
    allow_unknown_license: Annotated[
        bool, typer.Option("--allow-unknown-license", "--allow-unknown-licence", help="Publish without a licence.")
    ] = False,
) -> None:
    """Verify a release, and archive or upload it."""
    from curation.release import open_release
    from curation.release.publishing import check_licence, upload, write_archive

    verified = open_release(release)
    if not allow_unknown_license:
        check_licence(verified)
    if to:
        say(upload(verified, to, private))
    if out or not to:
        say(write_archive(verified, out or Path()))
