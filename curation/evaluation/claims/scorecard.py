"""One method's figures: the metrics with their intervals, their breakdowns and their curves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from curation.evaluation.claims import metrics
from curation.evaluation.claims.metrics import BINS, FALSE, METRICS, TRUE, Outcomes
from curation.evaluation.intervals import Interval, percentile_interval, ratio, resampled_counts, wilson
from curation.factcheck.records import Claim, Prediction
from curation.grouping import grouped

# These keep a report small, and were chosen by judgement.
_MOST_GROUPS = 30
_CURVE_POINTS = 200
_OTHERS, _NOT_GIVEN = "(others)", "(not given)"
# Groups with any other name have the place 0, and stand in alphabetical order.
_GROUP_PLACES = {"easy": -3, "medium": -2, "hard": -1, _OTHERS: 1, _NOT_GIVEN: 2}


class MetricValues(TypedDict):
    n: int
    answered: int
    correct: int
    metrics: dict[str, float | None]
    intervals: dict[str, Interval | None]


class ConstantAnswer(MetricValues):
    verdict: str


class VerdictPrecision(TypedDict):
    n: int
    correct: int
    precision: float | None
    interval: Interval | None
    recall: float | None


class GainOverMajority(TypedDict):
    gain: float
    """Selective accuracy minus the accuracy of the constant answer."""
    interval: Interval | None
    majority_on_answered: float
    """The constant answer's accuracy on the answered claims. It shows a gain that comes from the choice of claims."""


class Scorecard(MetricValues):
    ece_of_answers: float | None
    verdicts: dict[str, VerdictPrecision]
    over_majority: GainOverMajority | None
    abstentions: dict[str, int]
    tools: dict[str, dict[str, int]]
    levels_lowered: int
    citations_not_retrieved: int
    by: dict[str, dict[str, MetricValues]]
    risk_coverage: list[tuple[float, float]]
    reliability: list[dict[str, float]]


def scorecard(claims: Sequence[Claim], predictions: Sequence[Prediction], bins: int = BINS) -> Scorecard:
    def figures_of(rows: Sequence[int]) -> MetricValues:
        return _figures(Outcomes.of([claims[row] for row in rows], [predictions[row] for row in rows]), bins)

    outcomes = Outcomes.of(claims, predictions)
    answers = outcomes[outcomes.answered]
    facets = {
        "domain": [claim.domain for claim in claims],
        "difficulty": [claim.difficulty for claim in claims],
        "source_level": [prediction.source_level for prediction in predictions],
    }
    return {
        **_figures(outcomes, bins),
        "ece_of_answers": metrics.metrics(answers, bins)["ece"] if len(answers) else None,
        "verdicts": {"confirmed": _precision(outcomes, TRUE), "refuted": _precision(outcomes, FALSE)},
        "over_majority": _gain_over_majority(outcomes) if len(answers) else None,
        "abstentions": dict(Counter(said.cause for said in predictions if not said.answered).most_common()),
        "tools": _tool_use(predictions),
        "levels_lowered": sum(bool(prediction.claimed_level) for prediction in predictions),
        "citations_not_retrieved": sum(len(prediction.unretrieved) for prediction in predictions),
        "by": {
            facet: {name: figures_of(rows) for name, rows in _rows_by_group(values).items()}
            for facet, values in facets.items()
            if any(values)
        },
        "risk_coverage": _curve_points(metrics.risk_coverage(outcomes)),
        "reliability": metrics.reliability(outcomes, bins),
    }


def majority(claims: Sequence[Claim], bins: int = BINS) -> ConstantAnswer:
    """Score the best constant answer: the commoner label of these claims, with its share as the confidence."""
    true_share = sum(claim.label for claim in claims) / len(claims)
    always = Prediction("confirmed" if true_share >= 1 / 2 else "refuted", max(true_share, 1 - true_share))
    return {"verdict": always.verdict, **_figures(Outcomes.of(claims, [always] * len(claims)), bins)}


def _figures(outcomes: Outcomes, bins: int) -> MetricValues:
    n, answered, correct = len(outcomes), int(outcomes.answered.sum()), int(outcomes.correct.sum())
    blocks = [metrics.weighted_metrics(distinct, counts, bins) for distinct, counts in _resamples(outcomes)]
    intervals = {name: percentile_interval(np.concatenate([block[name] for block in blocks])) for name in METRICS}
    shares = {"accuracy": (correct, n), "coverage": (answered, n), "selective_accuracy": (correct, answered)}
    intervals |= {name: wilson(*counts) for name, counts in shares.items()}
    values = metrics.metrics(outcomes, bins)
    return MetricValues(n=n, answered=answered, correct=correct, metrics=values, intervals=intervals)


def _resamples(outcomes: Outcomes) -> Iterator[tuple[Outcomes, np.ndarray]]:
    """Yield the distinct outcomes with each block of resamples, which count how often each outcome is drawn."""
    rows = np.column_stack([outcomes.truth, outcomes.verdict, outcomes.confidence])
    distinct, sizes = np.unique(rows, axis=0, return_counts=True)
    return ((Outcomes(*distinct.T), counts) for counts in resampled_counts(sizes))


def _precision(outcomes: Outcomes, side: int) -> VerdictPrecision:
    predicted, actual = outcomes.verdict == side, outcomes.truth == side
    n, correct = int(predicted.sum()), int((predicted & actual).sum())
    precision, recall = (correct / total if total else None for total in (n, int(actual.sum())))
    return VerdictPrecision(n=n, correct=correct, precision=precision, interval=wilson(correct, n), recall=recall)


def _gain_over_majority(outcomes: Outcomes) -> GainOverMajority:
    commoner = TRUE if outcomes.truth.mean() >= 0 else FALSE

    def gain(drawn: Outcomes, counts: np.ndarray) -> np.ndarray:
        constant_accuracy = counts @ (drawn.truth == commoner) / len(outcomes)
        return ratio(counts @ drawn.correct, counts @ drawn.answered) - constant_accuracy

    return GainOverMajority(
        gain=float(gain(outcomes, np.ones(len(outcomes)))),
        interval=percentile_interval(np.concatenate([gain(*block) for block in _resamples(outcomes)])),
        majority_on_answered=float((outcomes.truth[outcomes.answered] == commoner).mean()),
    )


def _tool_use(predictions: Sequence[Prediction]) -> dict[str, dict[str, int]]:
    use: dict[str, dict[str, int]] = defaultdict(lambda: {"calls": 0, "empty": 0, "failed": 0})
    for step in (step for prediction in predictions for step in prediction.steps):
        use[step.tool]["calls"] += 1
        if not step.results:
            use[step.tool]["failed" if step.error else "empty"] += 1
    return dict(sorted(use.items()))


def _rows_by_group(values: Sequence[str]) -> dict[str, list[int]]:
    """Group the rows by value, ignoring case. All but the largest groups are pooled."""
    sizes = Counter(value.casefold() for value in values)
    largest = sorted(sizes, key=lambda value: (-sizes[value], value))[:_MOST_GROUPS]
    names = {value.casefold(): value or _NOT_GIVEN for value in sorted(set(values)) if value.casefold() in largest}
    groups = grouped((names.get(value.casefold(), _OTHERS), row) for row, value in enumerate(values))
    return dict(sorted(groups.items(), key=lambda group: (_GROUP_PLACES.get(group[0], 0), group[0].casefold())))


def _curve_points(risk: np.ndarray) -> list[tuple[float, float]]:
    """Evenly spaced pairs of coverage and risk."""
    counts = np.unique(np.linspace(1, len(risk), _CURVE_POINTS).round().astype(int))
    return [(float(count / len(risk)), float(risk[count - 1])) for count in counts]
