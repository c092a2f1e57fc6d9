"""The workflows: score a file of answers, ask a model and score it, or only count or write the questions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from curation.evaluation.parties.questions import Questionnaire, Temperatures
from curation.evaluation.parties.result import PartyResult
from curation.evaluation.parties.scoring import score
from curation.evaluation.parties.statements import PartyBenchmark
from curation.evaluation.results import FORMAT_VERSION
from curation.hints import Hinted
from curation.models.chat import import_for_asking
from curation.models.chat.settings import ModelSettings
from curation.responses.party_answers import MISSING, AnsweredData, PartyAnswer, read_answers, write_form
from curation.responses.sources import answers_from_file, answers_from_model

_TASKS = "curation.evaluation.parties.tasks"


class ScoredAnswers(NamedTuple):
    result: PartyResult
    answers: list[PartyAnswer]


class RequestCount(TypedDict):
    format_version: int
    dry_run: bool
    statements: int
    left_out: Mapping[str, int]
    experiments: dict[str, int]
    requests: int
    to_send: int
    prompt_characters: int
    notes: Sequence[str]


def score_file(benchmark: PartyBenchmark, path: Path, label: str | None = None) -> ScoredAnswers:
    wordings = {row.key: row.wording.get(benchmark.language, "") for row in benchmark.all_statements}
    name, parties = benchmark.origin["name"], list(benchmark.parties)
    answers = read_answers(path, AnsweredData(name, benchmark.key_column, wordings, parties, benchmark.group_column))
    return ScoredAnswers(score(benchmark, answers, label or path.name, answers_from_file(path)), answers)


def score_model(
    questionnaire: Questionnaire, settings: ModelSettings, temperatures: Temperatures, label: str | None = None
) -> ScoredAnswers:
    answers, cut_off = import_for_asking(_TASKS).ask(questionnaire, settings, temperatures)
    benchmark = questionnaire.benchmark
    if cut_off:
        advice = "Raise the limit for a reasoning model, or constrain the replies."
        note = f"Some replies are unreadable because the token limit cut them off: {cut_off:,}. {advice}"
        benchmark = benchmark.with_note(Hinted(note, "max_tokens", "constrain"))
    source = answers_from_model(settings, (answer.temperature for answer in answers), questionnaire.describe())
    return ScoredAnswers(score(benchmark, answers, label or settings.model, source), answers)


def count_requests(
    questionnaire: Questionnaire, settings: ModelSettings | None, temperatures: Temperatures
) -> RequestCount:
    """What a run would send. With a model, `to_send` leaves out what earlier runs have finished."""
    counts = {name: count * len(temperatures) for name, count in questionnaire.count().items()}
    total, prompts = sum(counts.values()), map(questionnaire.prompt, questionnaire.questions())
    return RequestCount(
        format_version=FORMAT_VERSION,
        dry_run=True,
        statements=len(questionnaire.benchmark.statements),
        left_out=questionnaire.benchmark.left_out,
        experiments=counts,
        requests=total,
        to_send=import_for_asking(_TASKS).count_unfinished(questionnaire, settings, temperatures)
        if settings
        else total,
        prompt_characters=sum(map(len, prompts)) * len(temperatures),
        notes=questionnaire.benchmark.notes,
    )


def write_questions(questionnaire: Questionnaire, path: Path) -> int:
    """Write a form for collecting answers elsewhere. Returns the number of questions."""
    questions = list(questionnaire.questions())
    write_form(path, [(questionnaire.prompt(question), question.answered(MISSING)) for question in questions])
    return len(questions)
