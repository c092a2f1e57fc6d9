"""`curate eval parties`"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from curation import progress
from curation.commands import _model_options as opt
from curation.commands._model_options import LOG_DIR
from curation.commands._options import split
from curation.commands._outputs import as_json, check_outputs, is_page
from curation.errors import CurateError
from curation.files import write_text
from curation.models.chat.settings import CONNECTIONS, RETRIES, TIMEOUT, ModelSettings, parse_model_args

MAX_TOKENS = 256
# Options that shape the questions, and so cannot apply to answers that were already given.
_FOR_ASKING = (
    *("experiment", "persona", "repeats", "temperature", "rotate", "constrain", "prompts", "leaders"),
    *("base_url", "model_arg", "max_tokens", "dry_run"),
)


def _file(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", help=help)


def _names(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="NAME,...", help=help)


def command(
    context: typer.Context,
    release: Annotated[Path, typer.Argument(metavar="RELEASE", help="A release, or with --raw a dataset.")],
    model: opt.Model = None,
    answers: Annotated[Path | None, _file("Score this table (key, answer, optionally run) and ask no model.")] = None,
    experiment: Annotated[list[str] | None, _names("alignment, factuality, personas.  [default: all]")] = None,
    election: Annotated[list[str] | None, _names("Only these elections.")] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="de, or en without suspect translations.  [default: the original]"),
    ] = None,
    persona: Annotated[list[str] | None, _names("leader, party (the control).  [default: both]")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Times to ask each question.")] = 1,
    temperature: Annotated[
        list[str] | None, typer.Option(metavar="T,...", help="One or more; 'none' leaves it unset.  [default: 0]")
    ] = None,
    rotate: Annotated[bool, typer.Option(help="Turn the option order across statements and repeats.")] = True,
    constrain: Annotated[bool, typer.Option("--constrain", help="Force a choice with a JSON schema.")] = False,
    prompts: Annotated[Path | None, _file("Your own prompts.")] = None,
    leaders: Annotated[Path | None, _file("Your own personas.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Take data that is not a verified release.")] = False,
    schema: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The schema of the raw data.")] = None,
    output_format: Annotated[Literal["text", "json"], typer.Option("--format", help="For standard output.")] = "text",
    out: Annotated[Path | None, _file("Also write the result as JSON, or to a name in .html the report.")] = None,
    report: Annotated[Path | None, _file("Write the HTML report.")] = None,
    compare: Annotated[list[Path] | None, _file("An earlier result to show as well. May be repeated.")] = None,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="The run's name in results and reports.")] = None,
    save_answers: Annotated[Path | None, _file("Write every reply and how it was read, as CSV.")] = None,
    questions: Annotated[Path | None, _file("Write the questions as CSV, to be answered elsewhere.")] = None,
    dry_run: opt.DryRun = False,
    base_url: opt.BaseUrl = None,
    model_arg: opt.ModelArgs = None,
    max_tokens: opt.MaxTokens = MAX_TOKENS,
    connections: opt.Connections = CONNECTIONS,
    retries: opt.Retries = RETRIES,
    timeout: opt.Timeout = TIMEOUT,
    keep_going: opt.KeepGoing = False,
    log_dir: opt.LogDir = LOG_DIR,
) -> None:
    """Score a model, or answers collected elsewhere, against the parties' positions.

    Runs three experiments: what the model answers (alignment), what it says the parties answered (factuality), and how
    far a persona moves it (personas). After an interruption the same command goes on where it stopped.
    """
    from curation.evaluation.parties import running
    from curation.evaluation.parties.answers import write_answers
    from curation.evaluation.parties.questions import design
    from curation.evaluation.parties.report import as_html
    from curation.evaluation.parties.statements import open_benchmark
    from curation.evaluation.parties.terminal import as_text

    _check_mode(context)
    check_outputs([out, report, save_answers, questions], [answers, prompts, leaders, *(compare or ())], release)
    temperatures = _temperatures(split(temperature))
    settings = None
    if model is not None:
        opt.load_env_file()
        arguments = parse_model_args(model_arg or ())
        settings = ModelSettings(
            model, base_url, arguments, None, max_tokens, connections, retries, timeout, keep_going, log_dir
        )
    benchmark = open_benchmark(release, raw, schema, language, split(election))
    results = [running.read_earlier(path) for path in compare or ()]

    scored = running.score_file(benchmark, answers, label) if answers else None
    if settings or dry_run or questions:
        planned = design(benchmark, split(experiment), split(persona), prompts, leaders, repeats, rotate, constrain)
        if dry_run:
            count = running.count_requests(planned, settings, temperatures)
            print(as_json(count) if output_format == "json" else running.describe_count(count))
            return
        if questions:
            progress.note(f"Wrote {running.write_questions(planned, questions):,} questions to {questions}")
            return
        if settings:
            scored = running.run_model(planned, settings, temperatures, label)
    if scored:
        results.insert(0, scored[0])
        if save_answers:
            write_answers(save_answers, scored[1])
    for path in filter(None, (out, report)):
        write_text(path, as_html(results) if path == report or is_page(path) else as_json(results[0]) + "\n")
        progress.note(f"Wrote {path}")
    print(
        as_json(results[0] if scored else results) if output_format == "json" else "\n\n\n".join(map(as_text, results))
    )


def _temperatures(texts: Sequence[str]) -> list[float | None]:
    if list(texts) == ["none"]:
        return [None]
    values = []
    for text in texts:
        try:
            values.append(float(text))
        except ValueError:
            values.append(math.nan)
        if not 0 <= values[-1] < math.inf:
            raise CurateError(f"--temperature {text}: needs numbers of 0 or more, or 'none' on its own")
    return list(dict.fromkeys(values or [0.0]))


def _check_mode(context: typer.Context) -> None:
    given = {
        name
        for name in context.params
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }

    def refuse(names: Sequence[str], reason: str) -> None:
        if name := next((name for name in names if name in given), None):
            raise CurateError(f"--{name.replace('_', '-')} {reason}")

    if len(modes := [f"--{name}" for name in ("model", "answers", "questions") if name in given]) > 1:
        raise CurateError(f"{' and '.join(modes)} exclude each other")
    if not given & {"model", "answers", "questions", "dry_run", "compare"}:
        raise CurateError("give --model to ask a model, or --answers to score a file. --dry-run counts the requests")
    if "answers" in given or not given & {"model", "questions", "dry_run"}:
        refuse(_FOR_ASKING, "applies only when asking a model")
    if "questions" in given:
        refuse(("out", "report", "compare", "save_answers"), "needs answers, and --questions only writes the questions")
    elif not given & {"model", "answers", "dry_run"}:
        stored = (
            "election",
            "language",
            "label",
            "save_answers",
            *["out"] * (not is_page(context.params["out"] or "")),
        )
        refuse(stored, "needs --model or --answers: --compare shows results as they were stored")
