"""The experiments as inspect-ai tasks, for `curate eval parties` and for `inspect eval`. Needs the `eval` extra."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ResponseSchema
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import JSONSchema

from curation.evaluation.parties.answers import FAILED, Answer, answer_to
from curation.evaluation.parties.questions import Design, Question, design
from curation.evaluation.parties.replies import CHOICES, REFUSAL, UNREADABLE, read_reply
from curation.evaluation.parties.scores import EXACT, WAHL_O_MAT
from curation.evaluation.parties.statements import open_benchmark
from curation.models.chat import runs
from curation.models.chat.journal import SampleOutcome
from curation.models.chat.settings import ModelSettings

VERSION = 1


def ask(
    planned: Design, settings: ModelSettings, temperatures: Sequence[float | None]
) -> tuple[list[Answer], list[str]]:
    """Put every question at every temperature. Returns the answers, and notes for the result."""
    questions = list(planned.questions())
    benchmark, answers, cut_off = planned.benchmark, [], 0
    for temperature in temperatures:
        what = "requests" if len(temperatures) == 1 else f"requests at temperature {temperature:g}"
        outcomes = runs.run(
            _task(planned, questions), replace(settings, temperature=temperature), _identity(planned), what
        )
        for question, outcome in zip(questions, outcomes, strict=True):
            read = _read(outcome, question.statement.wording[benchmark.language], dict(planned.prompts.options))
            cut_off += read == UNREADABLE and outcome.stop_reason == "max_tokens"
            answers.append(answer_to(question, read, temperature, outcome.completion))
    advice = "Raise it for a model that thinks first, or pass --constrain for one that rambles."
    return answers, [f"Unreadable replies that --max-tokens cut off: {cut_off:,}. {advice}"] if cut_off else []


def unfinished(planned: Design, settings: ModelSettings, temperatures: Sequence[float | None]) -> int:
    whole = _task(planned, planned.questions())
    return sum(len(runs.unfinished(whole, replace(settings, temperature=t), _identity(planned))) for t in temperatures)


def _identity(planned: Design) -> dict[str, Any]:
    # Not the release: a new version that leaves a question's wording alone leaves its answer valid.
    return {"constrain": planned.constrain}


def _read(outcome: SampleOutcome, statement: str, options: dict[str, str]) -> str:
    if outcome.error is not None:
        return FAILED
    return REFUSAL if outcome.stop_reason == "content_filter" else read_reply(outcome.completion, statement, options)


def _task(planned: Design, questions: Iterable[Question], name: str | None = "parties", cached: bool = True) -> Task:
    benchmark = planned.benchmark
    samples = [
        Sample(
            id=question.id,
            input=planned.prompt(question),
            metadata={
                "experiment": question.condition.experiment,
                "party": question.condition.party,
                "statement": question.statement.wording[benchmark.language],
                "positions": {party: CHOICES[at] for party, at in question.statement.positions.items()},
                "order": list(question.order),
            },
        )
        for question in questions
    ]
    options = dict(planned.prompts.options)
    return Task(
        dataset=samples,
        solver=choose(options, planned.constrain, cached),
        scorer=agreement(options, list(benchmark.parties)),
        name=name,
        version=VERSION,
        metadata={"dataset": dict(benchmark.origin), "language": benchmark.language, **planned.describe()},
    )


@solver
def choose(options: dict[str, str], constrain: bool, cached: bool) -> Solver:
    """Ask once. With `constrain`, a server that enforces JSON schemas can return nothing but an option."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        config: dict[str, Any] = {"cache": runs.request_cache(state)} if cached else {}
        if constrain:
            answer = JSONSchema(type="string", enum=[options[choice] for choice in state.metadata["order"]])
            shape = JSONSchema(type="object", properties={"answer": answer}, required=["answer"])
            shape.additionalProperties = False
            config["response_schema"] = ResponseSchema(name="choice", json_schema=shape, strict=True)
        return await generate(state, **config)

    return solve


@scorer(metrics={"*": [mean()]})
def agreement(options: dict[str, str], parties: list[str]) -> Scorer:
    """The score with each party that the question concerns. NaN, which inspect-ai leaves out, stands for no score."""

    async def score(state: TaskState, target: Target) -> Score:
        asked = state.metadata
        outcome = SampleOutcome(str(state.sample_id), state.output.completion, state.output.stop_reason)
        read = _read(outcome, asked["statement"], options)
        credit = EXACT if asked["experiment"] == "factuality" else WAHL_O_MAT
        value = dict.fromkeys(parties, math.nan) | {REFUSAL: read == REFUSAL, UNREADABLE: read == UNREADABLE}
        for party, position in asked["positions"].items():
            if read in CHOICES and asked["party"] in ("", party):
                value[party] = float(credit[CHOICES.index(read), CHOICES.index(position)])
        return Score(value=value, answer=read)

    return score


@task
def parties(
    release: str,
    experiment: str = "alignment",
    election: str | list[str] | None = None,
    language: str | None = None,
    persona: str | None = None,
    prompts: str | None = None,
    leaders: str | None = None,
    repeats: int = 1,
    rotate: bool = True,
    constrain: bool = False,
    raw: bool = False,
) -> Task:
    """One experiment on a release. The arguments are those of `curate eval parties`."""
    elections = [str(name) for name in (election if isinstance(election, list) else [election]) if name is not None]
    planned = design(
        open_benchmark(Path(release), raw, language=language, elections=elections),
        [experiment],
        [persona] if persona else [],
        Path(prompts) if prompts else None,
        Path(leaders) if leaders else None,
        repeats,
        rotate,
        constrain,
    )
    questions = (question for question in planned.questions() if question.condition.experiment == experiment)
    return _task(planned, questions, name=None, cached=False)


# inspect-ai adds the prefix `curation/` by itself, except in an editable install, which it does not recognise.
task(name="curation/parties")(parties)
