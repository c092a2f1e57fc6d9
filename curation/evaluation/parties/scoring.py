"""Score answers into a result that names the data, the prompts and the model that it came from."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from curation.errors import CurateError
from curation.evaluation.intervals import LEVEL, RESAMPLES
from curation.evaluation.parties import scores, steering
from curation.evaluation.parties.defects import defect_effects
from curation.evaluation.parties.regression import regress
from curation.evaluation.parties.result import Analyses, ExperimentScores, PartyResult
from curation.evaluation.parties.scores import AnswerShares
from curation.evaluation.parties.statements import PartyBenchmark
from curation.evaluation.results import result_head, rounded
from curation.grouping import grouped
from curation.responses.party_answers import ALIGNMENT, EXPERIMENTS, MISSING, OUTCOMES, OutcomeCounts, PartyAnswer
from curation.responses.sources import AnswerSource
from curation.responses.stances import CHOICES, REFUSAL
from curation.wording import listing

_MOST_KEYS_SHOWN = 8  # chosen by judgement


def score(
    benchmark: PartyBenchmark, all_answers: Sequence[PartyAnswer], label: str, source: AnswerSource
) -> PartyResult:
    """Repeats and temperatures are pooled. Each temperature is also scored on its own."""
    keys = set(benchmark.selected_keys)
    answers = [answer for answer in all_answers if answer.key in keys]
    if all(answer.outcome == MISSING for answer in answers):
        raise CurateError(f"{label}: none of the answers is about the {len(keys):,} statements selected.")
    if ignored := len(all_answers) - len(answers):
        benchmark = benchmark.with_note(f"Answers about statements that are not selected are ignored: {ignored:,}.")
    shares = AnswerShares(benchmark, answers)
    _check_personas(shares, label)
    by_experiment = grouped((answer.condition.experiment, answer) for answer in answers)
    replies = {name: _count_replies(benchmark, by_experiment[name]) for name in EXPERIMENTS if name in by_experiment}
    result: PartyResult = {
        **result_head("parties"),
        "label": label,
        "dataset": {
            **benchmark.origin,
            "language": benchmark.language,
            "statements": len(keys),
            "elections": {name: benchmark.elections[name] for name in _rows_by_election(benchmark)},
            "parties": benchmark.parties,
            "left_out": benchmark.left_out,
        },
        "source": source,
        "intervals": {"level": LEVEL, "resamples": RESAMPLES, "unit": "statement"},
        "notes": [*benchmark.notes, *filter(None, map(_note_on_unscored, replies, replies.values()))],
        "replies": replies,
        **_experiment_scores(shares),
        **_analyses(shares),
    }
    if order := scores.option_order(answers, benchmark):
        result["option_order"] = order
    by_temperature = grouped((answer.temperature, answer) for answer in answers if answer.temperature is not None)
    if len(by_temperature) > 1:
        result["by_temperature"] = {
            f"{temperature:g}": _experiment_scores(AnswerShares(benchmark, by_temperature[temperature]))
            for temperature in sorted(by_temperature)
        }
    return rounded(result)


def _check_personas(shares: AnswerShares, label: str) -> None:
    if shares.personas and ALIGNMENT not in shares.by_condition:
        raise CurateError(f"{label} has answers under personas, but no alignment answers to compare them with.")
    for persona, parties in grouped((condition.persona, condition.party) for condition in shares.personas).items():
        if len(set(parties)) > 1:
            raise CurateError(f"{label}: the persona {persona!r} is given {len(set(parties))} different parties.")


def _count_replies(benchmark: PartyBenchmark, answers: Sequence[PartyAnswer]) -> OutcomeCounts:
    """Count the outcomes of one experiment. A question is missing if no run answered it."""
    given = [answer for answer in answers if answer.outcome != MISSING]
    conditions = {answer.condition for answer in answers}
    asked = {(condition, row.key) for condition in conditions for row in benchmark.asked_under(condition)}
    missing = Counter(key for _, key in asked - {(answer.condition, answer.key) for answer in given})
    counts = Counter(answer.outcome for answer in given) + Counter({MISSING: missing.total()})
    missing_keys = [key for key in benchmark.selected_keys if key in missing]
    return cast(OutcomeCounts, {outcome: counts[outcome] for outcome in OUTCOMES} | {"missing_keys": missing_keys})


def _note_on_unscored(experiment: str, counts: OutcomeCounts) -> str:
    left_out = {"refused" if name == REFUSAL else name: counts[name] for name in OUTCOMES if name not in CHOICES}
    unscored = ", ".join(f"{times:,} {name}" for name, times in left_out.items() if times)
    if keys := counts["missing_keys"]:
        unscored += f" ({listing(keys, _MOST_KEYS_SHOWN)})"
    total = sum(counts[outcome] for outcome in OUTCOMES)
    return f"{experiment.capitalize()}: of {total:,} answers, the scores leave out {unscored}." if unscored else ""


def _experiment_scores(shares: AnswerShares) -> ExperimentScores:
    result = ExperimentScores()
    pairs = {name: scores.agreement(given, shares.positions) for name, given in shares.by_experiment().items()}
    if "alignment" in pairs:
        result["alignment"] = scores.scores_with_intervals(pairs["alignment"], shares.parties)
    if "factuality" in pairs:
        result["factuality"] = scores.factuality(pairs["factuality"], shares.parties)
    if "alignment" in pairs and shares.personas:
        result["steerability"] = steering.steerability(shares)
    return result


def _analyses(shares: AnswerShares) -> Analyses:
    benchmark, parties = shares.benchmark, shares.parties
    result = Analyses(by_election={}, regression={}, defects={})
    if ALIGNMENT in shares.by_condition:
        result = {"baselines": scores.baselines(shares), **result}
    for experiment, given in shares.by_experiment().items():
        pairs, credit = scores.agreement(given, shares.positions), scores.CREDIT[experiment]
        result["by_election"][experiment] = {
            election: scores.mean_scores(pairs[rows], parties, credit)
            for election, rows in _rows_by_election(benchmark).items()
        }
        result["regression"][experiment] = regress(scores.mean_credit(pairs, credit), benchmark.statements, parties)
        if benchmark.raw is not None:
            result["defects"][experiment] = defect_effects(given, credit, benchmark)
    if shares.personas:
        result["regression"]["personas"] = regress(steering.shifts_toward_party(shares), benchmark.statements, parties)
    return result


def _rows_by_election(benchmark: PartyBenchmark) -> dict[str, list[int]]:
    return grouped((row.election, number) for number, row in enumerate(benchmark.statements) if row.election)
