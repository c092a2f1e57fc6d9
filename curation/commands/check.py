"""`curate check`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from curation import progress
from curation.commands import _claim_options as claims
from curation.commands import _model_options as opt
from curation.commands._model_options import LOG_DIR
from curation.commands._options import split
from curation.commands._outputs import as_json
from curation.models.chat.settings import RETRIES, TIMEOUT, ModelSettings, parse_model_args


def command(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="One statement that is true or false.")],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="ece, vanilla, cot, search or local.  [default: ece with --model, else local]"
        ),
    ] = None,
    corpus: claims.Corpus = None,
    embeddings: claims.Embeddings = False,
    entailment_model: claims.EntailmentModel = None,
    results: claims.Results = claims.RESULTS,
    calibration: claims.Calibration = None,
    output_format: claims.Format = "text",
    model: opt.Model = None,
    tools: claims.Tools = None,
    online: claims.Online = False,
    tool_calls: claims.ToolCalls = "auto",
    base_url: opt.BaseUrl = None,
    model_arg: opt.ModelArgs = None,
    temperature: opt.Temperature = None,
    max_tokens: opt.MaxTokens = claims.MAX_TOKENS,
    retries: opt.Retries = RETRIES,
    timeout: opt.Timeout = TIMEOUT,
    log_dir: opt.LogDir = LOG_DIR,
) -> None:
    """Check one claim, and show the evidence.

    The verdict is confirmed, refuted or uncertain. Without --model, an entailment model on this machine judges the
    claim against --corpus; with it, an agent searches, runs code and cites what it found.
    """
    from curation.evaluation.claims.calibration import load_calibration
    from curation.evaluation.claims.terminal import verdict_text
    from curation.factcheck import methods
    from curation.factcheck.records import FORMAT_VERSION

    claim, settings = methods.clean_claim(claim), None
    if model is not None:
        opt.load_env_file()
        arguments = parse_model_args(model_arg or ())
        settings = ModelSettings(
            model, base_url, arguments, temperature, max_tokens, 1, retries, timeout, log_dir=log_dir
        )
    claims.check_model_options(model, base_url=base_url, model_arg=model_arg, tools=tools, online=online)
    name = method or ("ece" if settings else "local")
    if name == "local" and corpus is None:
        progress.note("There is no --corpus, so only the bundled sample is searched: 40 passages of general knowledge.")
        corpus = Path("sample")
    setup = methods.MethodSetup(
        settings, corpus, embeddings, entailment_model, split(tools), online, tool_calls, results, log_dir
    )
    [checker] = setup.open([name])
    scale = load_calibration(calibration, methods.signature(checker)) if calibration else None
    [prediction] = methods.predict(checker, [claim])
    if scale:
        progress.note(scale.describe())
        prediction = scale.apply(prediction)
    record = {"format_version": FORMAT_VERSION, "claim": claim, **asdict(prediction), "source": methods.source(checker)}
    print(as_json(record) if output_format == "json" else verdict_text(prediction))
