"""`curate check`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands._claim_options import MethodOptions
from curation.commands._model_options import ModelOptions
from curation.commands._option_groups import with_option_groups
from curation.commands._outputs import Format


@with_option_groups
def command(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="One statement that is true or false.")],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="ece, vanilla, cot, search or local.  [default: ece with --model, else local]"
        ),
    ] = None,
    output_format: Format = "text",
    *,
    checking: MethodOptions,
    asking: ModelOptions,
) -> None:
    """Check one claim, and show the evidence.

    The verdict is confirmed, refuted or uncertain. Without --model, an entailment model on this machine judges the
    claim against --corpus; with it, an agent searches, runs code and cites what it found.
    """
    from curation.commands.printing.claims import verdict_text
    from curation.factcheck.checking import check_claim
    from curation.factcheck.methods import clean_claim
    from curation.tables.stored_json import as_json

    claim, setup = clean_claim(claim), checking.setup(asking)
    name = method or ("ece" if setup.model else "local")
    if name == "local" and setup.corpus is None:
        progress.note("There is no --corpus, so only the bundled sample is searched: 40 passages of general knowledge.")
        setup = replace(setup, corpus=Path("sample"))
    [checker] = setup.open([name])
    prediction, record = check_claim(claim, checker, checking.calibration)
    print(as_json(record) if output_format == "json" else verdict_text(prediction))
