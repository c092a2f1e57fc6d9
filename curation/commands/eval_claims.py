"""`curate eval claims`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands._claim_options import MethodOptions
from curation.commands._flags import audit_with_flags
from curation.commands._model_options import BatchOptions
from curation.commands._option_groups import with_option_groups
from curation.commands._options import split
from curation.commands._outputs import Format, Out, Report, check_outputs, write_outputs
from curation.errors import CurateError


@with_option_groups
def command(
    path: Annotated[Path, typer.Argument(metavar="CLAIMS", help="A table of claims, a release of one, or 'sample'.")],
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...", help="ece, vanilla, cot, search, local.  [default: ece with --model, else local]"
        ),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Score this table (id, verdict, confidence). May be repeated."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=COLUMN", help="Where a field is, as in claim=sentence. May be repeated."),
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="SPELLING=true|false", help="What a label means. May be repeated.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use only the first N true or false claims.")] = None,
    calibrate: Annotated[
        str,
        typer.Option(metavar="SHARE|FILE", help="Calibrate on a share that is then not scored, or on other claims."),
    ] = "",
    max_risk: Annotated[
        float | None,
        typer.Option(help="Abstain enough to err on at most this share of answers. Implies --calibrate 0.5."),
    ] = None,
    assurance: Annotated[float, typer.Option(help="The probability with which --max-risk holds.")] = 0.95,
    bins: Annotated[int, typer.Option(min=1, max=1000, help="Equal bins for ECE.")] = 10,
    output_format: Format = "text",
    out: Out = None,
    report: Report = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each method's predictions and calibration.")
    ] = None,
    *,
    checking: MethodOptions,
    asking: BatchOptions,
) -> None:
    """Score fact-checking methods, or predictions made elsewhere, on labelled claims.

    The claims are audited first, and no finding drops one. Methods and predictions are shown side by side, with the
    best constant answer. After an interruption the same command resumes where it stopped.
    """
    from curation.commands.printing.audit import print_short_audit
    from curation.commands.printing.claims import plans_text, result_text
    from curation.evaluation.claims.benchmark import open_claims
    from curation.evaluation.claims.page import as_html
    from curation.evaluation.claims.running import prepare
    from curation.factcheck.calibration import check_risk, claims_to_calibrate_on
    from curation.factcheck.claim_table import Spellings
    from curation.factcheck.prediction_files import predictions_file
    from curation.tables.stored_json import as_json

    files, setup = predictions or [], checking.setup(asking)
    names = split(method) or setup.default_methods(has_predictions=bool(files))
    check_risk(max_risk, assurance)
    if checking.calibration and (calibrate or max_risk or len(names) + len(files) > 1):
        raise CurateError("--calibration applies to one method, and in place of --calibrate and --max-risk.")
    if asking.dry_run and not names:
        raise CurateError("--dry-run counts what a method would ask, and --predictions asks nothing.")
    if save and not (names or calibrate or max_risk):
        raise CurateError("--save has nothing to write: no method is run and nothing is calibrated.")
    inputs = [*files, checking.calibration, setup.corpus, Path(calibrate) if calibrate else None]
    saved = [predictions_file(save, name) for name in set(names) or ["any"]] if save else []
    check_outputs([out, report, *saved], inputs, path)

    calibrate_on = claims_to_calibrate_on(calibrate, max_risk)
    benchmark = open_claims(path, Spellings.parse(column or (), label or ()), limit, calibrate_on)
    run = prepare(benchmark, setup.for_claims_at(path), names, files, checking.calibration)
    print_short_audit(audit_with_flags(run.audit), sys.stderr)
    if asking.dry_run:
        print(as_json(run.plans()) if output_format == "json" else plans_text(run.plans()))
        return

    submissions = run.predict(max_risk, assurance)
    result = run.score(submissions, bins)
    for written in run.save(submissions, save) if save else ():
        progress.note(f"Wrote {written}")
    write_outputs(out, report, result, lambda: as_html(result))
    print(as_json(result) if output_format == "json" else result_text(result))
