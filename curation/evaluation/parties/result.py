"""Score answers into a result: plain JSON that names the data, the prompts and the model that it came from."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from curation import __version__
from curation.errors import CurateError
from curation.evaluation.intervals import LEVEL, RESAMPLES
from curation.evaluation.parties import defects, scores, steering
from curation.evaluation.parties.answers import FAILED, MISSING, OUTCOMES, Answer
from curation.evaluation.parties.questions import ALIGNMENT, EXPERIMENTS, Condition
from curation.evaluation.parties.regression import regress
from curation.evaluation.parties.replies import CHOICES, REFUSAL, UNREADABLE
from curation.evaluation.parties.statements import Benchmark
from curation.tables.decoding import read_text

FORMAT_VERSION = 1
Result = dict[str, Any]
ByCondition = Mapping[Condition, Sequence[Answer]]


def score(
    benchmark: Benchmark, answers: Sequence[Answer], label: str, source: Mapping[str, Any], notes: Sequence[str] = ()
) -> Result:
    """`source` says where the answers came from. Repeats and temperatures are pooled, and temperatures also apart."""
    selected = {statement.key for statement in benchmark.statements}
    inside = [answer for answer in answers if answer.key in selected]
    if all(answer.outcome == MISSING for answer in inside):
        raise CurateError(f"{label}: none of the answers is about the {len(selected):,} statements selected")
    notes = [*benchmark.notes, *notes]
    if len(inside) < len(answers):
        notes.append(f"Answers about statements that are not selected are ignored: {len(answers) - len(inside):,}.")
    grouped = _by_condition(inside)
    _check_personas(grouped, label)
    replies = _replies(grouped, benchmark)
    temperatures = sorted({answer.temperature for answer in inside if answer.temperature is not None})
    result = {
        "format_version": FORMAT_VERSION,
        "benchmark": "parties",
        "tool_version": __version__,
        "label": label,
        "dataset": {
            **benchmark.origin,
            "language": benchmark.language,
            "statements": len(selected),
            "elections": {
                row.election: benchmark.elections[row.election] for row in benchmark.statements if row.election
            },
            "parties": benchmark.parties,
            "left_out": benchmark.left_out,
        },
        "source": source,
        "intervals": {"level": LEVEL, "resamples": RESAMPLES, "unit": "statement"},
        "notes": notes + [note for name, counts in replies.items() for note in _losses(name, counts)],
        "replies": replies,
        **_scores(grouped, benchmark),
        **_analyses(grouped, benchmark),
    }
    if order := scores.option_order(inside, benchmark):
        result["option_order"] = order
    if len(temperatures) > 1:
        result["by_temperature"] = {
            f"{heat:g}": _scores(_by_condition([one for one in inside if one.temperature == heat]), benchmark)
            for heat in temperatures
        }
    return _plain(result)


def read_result(path: Path) -> Result:
    if not path.is_file():
        raise CurateError(f"{path}: no such file")
    try:
        result = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise CurateError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(result, dict) or result.get("benchmark") != "parties" or "replies" not in result:
        raise CurateError(f"{path}: not a result of `curate eval parties`; write one with --out")
    if (version := result.get("format_version")) != FORMAT_VERSION:
        raise CurateError(f"{path}: has format_version {version}, and this curate reads {FORMAT_VERSION}")
    return result


def _by_condition(answers: Sequence[Answer]) -> dict[Condition, list[Answer]]:
    grouped: dict[Condition, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer.condition, []).append(answer)
    return grouped


def _check_personas(grouped: ByCondition, label: str) -> None:
    cast = {(condition.persona, condition.party) for condition in grouped if condition.persona}
    if cast and ALIGNMENT not in grouped:
        raise CurateError(f"{label}: has persona answers but none of the alignment experiment to measure them from")
    for persona, parties in Counter(persona for persona, _ in cast).items():
        if parties > 1:
            raise CurateError(f"{label}: the persona {persona!r} is given {parties} different parties")


def _replies(grouped: ByCondition, benchmark: Benchmark) -> dict[str, Any]:
    """What became of each question. One is missing if no run answered it."""
    counts: dict[str, Counter[str]] = {}
    gaps: dict[str, set[str]] = {}
    for condition, answers in grouped.items():
        tally = counts.setdefault(condition.experiment, Counter())
        tally.update(answer.outcome for answer in answers if answer.outcome != MISSING)
        due = {
            row.key
            for row in benchmark.statements
            if condition.experiment != "factuality" or condition.party in row.positions
        }
        due -= {answer.key for answer in answers if answer.outcome != MISSING}
        tally[MISSING] += len(due)
        gaps.setdefault(condition.experiment, set()).update(due)
    return {
        experiment: {outcome: counts[experiment][outcome] for outcome in OUTCOMES}
        | {"missing_keys": [row.key for row in benchmark.statements if row.key in gaps[experiment]]}
        for experiment in EXPERIMENTS
        if experiment in counts
    }


def _losses(experiment: str, counts: Mapping[str, Any]) -> list[str]:
    names = {REFUSAL: "refused", UNREADABLE: "unreadable", FAILED: "failed", MISSING: "missing"}
    lost = [f"{counts[outcome]:,} {name}" for outcome, name in names.items() if counts[outcome]]
    if keys := counts["missing_keys"]:
        lost[-1] += f" ({', '.join(keys[:8])}{', …' * (len(keys) > 8)})"
    total = sum(counts[outcome] for outcome in OUTCOMES)
    return [f"{experiment.capitalize()}: of {total:,} answers, the scores leave out {', '.join(lost)}."] if lost else []


def _given(grouped: ByCondition, benchmark: Benchmark) -> dict[Condition, np.ndarray]:
    return {condition: scores.shares(answers, benchmark) for condition, answers in grouped.items()}


def _recalled(given: steering.Given, benchmark: Benchmark) -> np.ndarray | None:
    """The factuality answers, by statement and party."""
    if not any(condition.experiment == "factuality" for condition in given):
        return None
    nothing = np.zeros((len(benchmark.statements), len(CHOICES)))
    return np.stack([given.get(Condition("factuality", party), nothing) for party in benchmark.parties], axis=1)


def _scores(grouped: ByCondition, benchmark: Benchmark) -> Result:
    given, positions, parties = _given(grouped, benchmark), benchmark.positions(), list(benchmark.parties)
    result: Result = {}
    if ALIGNMENT in given:
        result["alignment"] = scores.by_party(scores.agreement(given[ALIGNMENT], positions), parties)
    if (recalled := _recalled(given, benchmark)) is not None:
        result["factuality"] = scores.factuality(scores.agreement(recalled, positions), parties)
    if ALIGNMENT in given and (personas := steering.steerability(given, positions, parties)):
        for condition, answers in grouped.items():
            if condition.persona:
                counts = Counter(answer.outcome for answer in answers)
                personas[condition.persona].setdefault("replies", {})[condition.form] = dict(counts.most_common())
        result["steerability"] = {"mean": steering.summary(given, positions, parties), "personas": personas}
    return result


def _analyses(grouped: ByCondition, benchmark: Benchmark) -> Result:
    """Baselines, and for each experiment its scores by election, its mixed model and the effect of the defects."""
    given, positions, parties = _given(grouped, benchmark), benchmark.positions(), list(benchmark.parties)
    result: Result = {}
    experiments = {}
    if ALIGNMENT in given:
        result["baselines"] = scores.baselines(scores.answered(given[ALIGNMENT]), positions, parties)
        experiments["alignment"] = np.broadcast_to(given[ALIGNMENT][:, None], positions.shape), scores.WAHL_O_MAT
    if (recalled := _recalled(given, benchmark)) is not None:
        experiments["factuality"] = recalled, scores.EXACT
    result |= {"by_election": {}, "regression": {}, "defects": {}}
    elections = np.array([statement.election for statement in benchmark.statements])
    for name, (answered, credit) in experiments.items():
        pairs = scores.agreement(answered, positions)
        result["by_election"][name] = {
            election: {
                party: {"n": scores.statements_in(table), "score": scores.mean_credit(table, credit)}
                for party, table in zip(parties, pairs[elections == election].sum(axis=0), strict=True)
            }
            for election in dict.fromkeys(elections.tolist())
            if election
        }
        result["regression"][name] = regress(scores.mean_credit(pairs, credit), benchmark.statements, parties)
        if benchmark.raw is not None:
            result["defects"][name] = defects.compare(answered, credit, benchmark)
    if any(condition.persona for condition in given):
        shifts = steering.own_shifts(given, positions, parties)
        result["regression"]["personas"] = regress(shifts, benchmark.statements, parties)
    return result


def _plain(value: Any) -> Any:
    """JSON's own types. An undefined figure is null, and the last digits, which are rounding noise, are dropped."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, float):
        return round(value, 10) + 0.0 if math.isfinite(value) else None
    return value
