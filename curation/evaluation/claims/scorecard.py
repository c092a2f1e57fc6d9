"""One method's figures, as plain JSON: the metrics with their intervals, their parts and their curves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from curation.evaluation.claims import metrics
from curation.evaluation.claims.metrics import METRICS, Outcomes
from curation.evaluation.intervals import LEVEL, RESAMPLES, Interval, interval
from curation.factcheck.records import Claim, Prediction

_MOST_GROUPS = 30
_CURVE_POINTS = 200
_BLOCK = 2**19
NOT_GIVEN = "(not given)"


def scorecard(claims: Sequence[Claim], predictions: Sequence[Prediction], bins: int = metrics.BINS) -> dict[str, Any]:
    outcomes = Outcomes.of(claims, predictions)
    answers = outcomes[outcomes.answered]
    facets = {
        "domain": [claim.domain for claim in claims],
        "difficulty": [claim.difficulty for claim in claims],
        "source_level": [prediction.source_level for prediction in predictions],
    }
    return {
        **figures(outcomes, bins),
        "ece_of_answers": metrics.metrics(answers, bins)["ece"] if len(answers) else None,
        "verdicts": {"confirmed": _precision(outcomes, 1), "refuted": _precision(outcomes, -1)},
        "over_majority": _over_majority(outcomes),
        "abstentions": dict(Counter(one.cause for one in predictions if not one.answered).most_common()),
        "tools": _tool_use(predictions),
        "levels_lowered": sum(bool(one.claimed_level) for one in predictions),
        "citations_not_retrieved": sum(len(one.unretrieved) for one in predictions),
        "by": {
            facet: {
                name: figures(Outcomes.of([claims[at] for at in rows], [predictions[at] for at in rows]), bins)
                for name, rows in _groups(values).items()
            }
            for facet, values in facets.items()
            if any(values)
        },
        "risk_coverage": _thinned(metrics.risk_coverage(outcomes)),
        "reliability": [
            {"n": int(size), "confidence": float(confidence), "accuracy": float(accuracy)}
            for size, confidence, accuracy in zip(*metrics.reliability(outcomes, bins), strict=True)
        ],
    }


def majority(claims: Sequence[Claim], bins: int = metrics.BINS) -> dict[str, Any]:
    """Always the commoner label of these very claims, with its share as confidence: the best that a constant can do."""
    true = sum(claim.label for claim in claims) / len(claims)
    always = Prediction("confirmed" if true >= 0.5 else "refuted", max(true, 1 - true))
    return {"verdict": always.verdict, **figures(Outcomes.of(claims, [always] * len(claims)), bins)}


def figures(outcomes: Outcomes, bins: int) -> dict[str, Any]:
    n, answered, correct = len(outcomes), int(outcomes.answered.sum()), int(outcomes.correct.sum())
    draws = [metrics.weighted_metrics(*block, bins) for block in _resamples(outcomes)]
    intervals = {name: interval(np.concatenate([block[name] for block in draws])) for name in METRICS}
    # Resampling 12 right of 12 gives 100% every time, so the three shares get Wilson's interval instead.
    intervals |= {
        "accuracy": wilson(correct, n),
        "coverage": wilson(answered, n),
        "selective_accuracy": wilson(correct, answered),
    }
    counts = {"n": n, "answered": answered, "correct": correct}
    return {**counts, "metrics": metrics.metrics(outcomes, bins), "intervals": intervals}


def _resamples(outcomes: Outcomes) -> Iterator[tuple[Outcomes, np.ndarray]]:
    """The distinct outcomes, and how often each is drawn in each seeded resample; in blocks that fit in memory."""
    rows = np.column_stack([outcomes.truth, outcomes.verdict, outcomes.confidence])
    distinct, sizes = np.unique(rows, axis=0, return_counts=True)
    generator, block = np.random.default_rng(0), max(_BLOCK // len(distinct), 1)
    for start in range(0, RESAMPLES, block):
        counts = generator.multinomial(len(rows), sizes / len(rows), min(block, RESAMPLES - start))
        yield Outcomes(*distinct.T), counts


def wilson(hits: int, tries: int) -> Interval | None:
    # scipy.stats has it too, and takes longer to import than a table takes to score.
    if not tries:
        return None
    z = NormalDist().inv_cdf((1 + LEVEL) / 2)
    middle, reach = hits + z**2 / 2, z * (hits * (tries - hits) / tries + z**2 / 4) ** 0.5
    low, high = (middle - reach) / (tries + z**2), (middle + reach) / (tries + z**2)
    return 0.0 if hits == 0 else low, 1.0 if hits == tries else high


def _precision(outcomes: Outcomes, side: int) -> dict[str, Any]:
    said, real = outcomes.verdict == side, outcomes.truth == side
    n, correct = int(said.sum()), int((said & real).sum())
    return {
        "n": n,
        "correct": correct,
        "precision": correct / n if n else None,
        "interval": wilson(correct, n),
        "recall": correct / int(real.sum()) if real.any() else None,
    }


def _over_majority(outcomes: Outcomes) -> dict[str, Any] | None:
    """Selective accuracy less the baseline's accuracy. A method can gain that by its choice of claims alone, so the
    baseline's accuracy on the claims that the method answered is given too."""
    if not outcomes.answered.any():
        return None
    commoner = 1 if outcomes.truth.mean() >= 0 else -1

    def gain(drawn: Outcomes, counts: np.ndarray) -> np.ndarray:
        answered = counts @ drawn.answered
        constant = counts @ (drawn.truth == commoner) / len(outcomes)
        return counts @ drawn.correct / np.where(answered, answered, np.nan) - constant

    return {
        "gain": float(gain(outcomes, np.ones(len(outcomes)))),
        "interval": interval(np.concatenate([gain(*block) for block in _resamples(outcomes)])),
        "majority_on_answered": float((outcomes.truth[outcomes.answered] == commoner).mean()),
    }


def _tool_use(predictions: Sequence[Prediction]) -> dict[str, dict[str, int]]:
    use: dict[str, dict[str, int]] = defaultdict(lambda: {"calls": 0, "empty": 0, "failed": 0})
    for step in (step for prediction in predictions for step in prediction.steps):
        use[step.tool]["calls"] += 1
        use[step.tool]["failed" if step.error else "empty"] += not step.results
    return dict(sorted(use.items()))


def _groups(values: Sequence[str]) -> dict[str, list[int]]:
    """Rows by value, whatever its case. Past the largest groups, the rest are pooled."""
    sizes = Counter(value.casefold() for value in values)
    largest = set(sorted(sizes, key=lambda value: (-sizes[value], value))[:_MOST_GROUPS])
    spelling = {value.casefold(): value for value in sorted(set(values))}
    groups = defaultdict(list)
    for row, value in enumerate(map(str.casefold, values)):
        groups[(spelling[value] or NOT_GIVEN) if value in largest else "(others)"].append(row)
    ranks = {"easy": -3, "medium": -2, "hard": -1, "(others)": 1, NOT_GIVEN: 2}
    return dict(sorted(groups.items(), key=lambda group: (ranks.get(group[0], 0), group[0].casefold())))


def _thinned(risk: np.ndarray) -> list[tuple[float, float]]:
    counts = np.unique(np.linspace(1, len(risk), _CURVE_POINTS).round().astype(int))
    return [(float(count / len(risk)), float(risk[count - 1])) for count in counts]
