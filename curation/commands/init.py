"""`curate init`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curation.commands import _options as options
from curation.commands._audited import Reading
from curation.commands._option_groups import with_option_groups
from curation.commands._terminal import say
from curation.errors import CurateError


@with_option_groups
def command(
    path: options.DataPath,
    out: Annotated[
        Path | None, typer.Option(help="Where to write it; - prints it. [default: NAME.schema.toml]")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    role: options.Roles = None,
    *,
    reading: Reading,
) -> None:
    """Write what is inferred about a dataset as a schema to edit."""
    from curation.analysis.gaps import without_sparse_sequences
    from curation.audit import open_dataset
    from curation.commands.printing.audit import print_inferred
    from curation.commands.printing.console import Printer
    from curation.dataset.drafting import draft_schema, with_settings_of
    from curation.files import write_text
    from curation.spec.storage import dump_schema
    from curation.tables.location import SCHEMA_FILE

    dataset = open_dataset(path, no_schema=True, read=reading.read_options(), roles=options.roles_by_column(role))
    schema = without_sparse_sequences(dataset, draft_schema(dataset))
    print_inferred(Printer(sys.stderr), dataset, everything=True)
    if out == Path("-"):
        print(dump_schema(schema), end="")
        return
    out = out or Path(f"{schema.name}.schema.toml")
    if out.exists() and not force:
        raise CurateError(f"{out} already exists. Replace it with --force, or name another file with --out.")
    write_text(out, dump_schema(with_settings_of(schema, out)))
    if out.name == SCHEMA_FILE:
        say(f"Wrote {out}. Edit it; it applies to the tables beside it.")
    else:
        say(f"Wrote {out}. Edit it, and use it with --schema {out}, or save it beside the data as curate.toml.")
