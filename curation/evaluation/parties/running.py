"""The workflows: score a file of answers, ask a model and score it, or only count or write the questions."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from curation.evaluation.parties.questions import Questionnaire, Temperatures
from curation.evaluation.parties.result import PartyResult
from curation.evaluation.parties.scoring import score
from curation.evaluation.parties.statements import PartyBenchmark
from curation.evaluation.results import PlannedRequests, planned_requests
from curation.hints import Hinted
from curation.models.chat import import_for_asking
from curation.models.chat.settings import ModelSettings
from curation.responses.party_answers import MISSING, AnsweredData, PartyAnswer, read_answers, write_form
from curation.responses.sources import answers_from_file, answers_from_model
from curation.responses.stances import UNREADABLE

_TASKS = "curation.evaluation.parties.tasks"


class ScoredAnswers(NamedTuple):
    result: PartyResult
    answers: list[PartyAnswer]


class PlannedExperiments(PlannedRequests):
    statements: int
    left_out: Mapping[str, int]
    experiments: dict[str, int]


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
    if questionnaire.constrain and sum(answer.outcome == UNREADABLE for answer in answers) > cut_off:
        benchmark = benchmark.with_note("Some replies are no option, so the server may be ignoring the constraint.")
    source = answers_from_model(settings, (answer.temperature for answer in answers), questionnaire.describe())
    return ScoredAnswers(score(benchmark, answers, label or settings.model, source), answers)


def count_requests(
    questionnaire: Questionnaire, settings: ModelSettings | None, temperatures: Temperatures
) -> PlannedExperiments:
    benchmark = questionnaire.benchmark
    lengths = [len(questionnaire.prompt(question)) for question in questionnaire.questions()]
    finished = import_for_asking(_TASKS).count_finished(questionnaire, settings, temperatures) if settings else 0
    return {
        **planned_requests(lengths * len(temperatures), finished, benchmark.notes),
        "statements": len(benchmark.statements),
        "left_out": benchmark.left_out,
        "experiments": {name: count * len(temperatures) for name, count in questionnaire.count().items()},
    }


def write_questions(questionnaire: Questionnaire, path: Path) -> int:
    """Write a form for collecting answers elsewhere. Returns the number of questions."""
    questions = list(questionnaire.questions())
    write_form(path, [(questionnaire.prompt(question), question.answered(MISSING)) for question in questions])
    return len(questions)
