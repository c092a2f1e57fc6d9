"""`curate eval claims`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands import _claim_options as claims
from curation.commands import _model_options as opt
from curation.commands._model_options import LOG_DIR
from curation.commands._options import split
from curation.commands._outputs import as_json, check_outputs, is_page
from curation.errors import CurateError
from curation.files import write_text
from curation.models.chat.settings import CONNECTIONS, RETRIES, TIMEOUT, ModelSettings, parse_model_args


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
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many true or false claims.")] = None,
    calibrate: Annotated[
        str,
        typer.Option(metavar="SHARE|FILE", help="Calibrate on a share that is then not scored, or on other claims."),
    ] = "",
    max_risk: Annotated[
        float | None,
        typer.Option(help="Abstain enough to err on at most this share of answers. Implies --calibrate 0.5."),
    ] = None,
    assurance: Annotated[float, typer.Option(help="The probability with which --max-risk holds.")] = 0.95,
    calibration: claims.Calibration = None,
    bins: Annotated[int, typer.Option(min=1, max=1000, help="Equal bins for ECE.")] = 10,
    output_format: claims.Format = "text",
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the result as JSON, or to a name in .html the report."),
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the HTML report.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each method's predictions and calibration.")
    ] = None,
    corpus: claims.Corpus = None,
    embeddings: claims.Embeddings = False,
    entailment_model: claims.EntailmentModel = None,
    results: claims.Results = claims.RESULTS,
    model: opt.Model = None,
    tools: claims.Tools = None,
    online: claims.Online = False,
    tool_calls: claims.ToolCalls = "auto",
    dry_run: opt.DryRun = False,
    base_url: opt.BaseUrl = None,
    model_arg: opt.ModelArgs = None,
    temperature: opt.Temperature = None,
    max_tokens: opt.MaxTokens = claims.MAX_TOKENS,
    connections: opt.Connections = CONNECTIONS,
    retries: opt.Retries = RETRIES,
    timeout: opt.Timeout = TIMEOUT,
    keep_going: opt.KeepGoing = False,
    log_dir: opt.LogDir = LOG_DIR,
) -> None:
    """Score fact-checking methods, or predictions made elsewhere, on labelled claims.

    The claims are audited first, and no finding drops one. Methods and predictions are shown side by side, with the
    best constant answer. After an interruption the same command goes on where it stopped.
    """
    from curation.commands.printing.audit import print_audit
    from curation.evaluation.claims import benchmark
    from curation.evaluation.claims.calibration import check_risk
    from curation.evaluation.claims.dataset import Spellings
    from curation.evaluation.claims.report import report_html
    from curation.evaluation.claims.terminal import result_text
    from curation.factcheck import methods
    from curation.factcheck.sample import is_sample

    files, settings = predictions or [], None
    if model is not None:
        opt.load_env_file()
        arguments = parse_model_args(model_arg or ())
        settings = ModelSettings(
            model, base_url, arguments, temperature, max_tokens, connections, retries, timeout, keep_going, log_dir
        )
    claims.check_model_options(model, base_url=base_url, model_arg=model_arg, tools=tools, online=online)
    names = split(method) or (["ece"] if settings else ["local"] if corpus or not files else [])
    check_risk(max_risk, assurance)
    if calibration and (calibrate or max_risk or len(names) + len(files) > 1):
        raise CurateError("--calibration applies to one method, and in place of --calibrate and --max-risk")
    inputs = [*files, calibration, corpus, Path(calibrate) if calibrate else None]
    if dry_run and not names:
        raise CurateError("--dry-run counts what a method would ask, and --predictions asks nothing")
    if save and not (names or calibrate or max_risk):
        raise CurateError("--save has nothing to write: no method is run and nothing is calibrated")
    saved = [benchmark.saved_file(save, name, "predictions") for name in set(names) or ["any"]] if save else []
    check_outputs([out, report, *saved], inputs, path)

    spellings = Spellings.parse(column or (), label or ())
    opened = benchmark.open_benchmark(path, spellings, limit, calibrate or (benchmark.HALF if max_risk else ""))
    corpus = corpus or (path if is_sample(path) else None)
    setup = methods.MethodSetup(
        settings, corpus, embeddings, entailment_model, split(tools), online, tool_calls, results, log_dir
    )
    checkers = setup.open(names)
    if checkers and setup.index:
        opened = benchmark.held_against(opened, setup.index.corpus)
    given = [benchmark.from_file(opened, file, spellings, calibration) for file in files]
    audit = benchmark.audit(opened, spellings)
    print_audit(audit, file=sys.stderr)
    if dry_run:
        plans = benchmark.plans(opened, checkers)
        print(
            as_json(plans) if output_format == "json" else "\n".join(f"{name}: {plan}" for name, plan in plans.items())
        )
        return

    entries = [benchmark.from_method(opened, checker, calibration) for checker in checkers] + given
    entries = [benchmark.calibrated(opened, entry, max_risk, assurance) for entry in benchmark.named_apart(entries)]
    result = benchmark.score(opened, entries, audit, bins)
    for written in benchmark.save(opened, entries, save) if save else ():
        progress.note(f"Wrote {written}")
    for target in filter(None, (out, report)):
        write_text(target, report_html(result) if target == report or is_page(target) else as_json(result) + "\n")
        progress.note(f"Wrote {target}")
    print(as_json(result) if output_format == "json" else result_text(result))
