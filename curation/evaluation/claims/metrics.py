"""The seven metrics of selective fact-checking, and the curves behind two of them.

scikit-learn has only F1 and Brier, and takes 8 s for 2,000 resamples of 1,000 claims. Here all seven take 0.4 s.
It would also add 33 MB to the core install. The tests compare the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from curation.evaluation.intervals import ratio
from curation.evaluation.joining import sums_by_key
from curation.factcheck.records import Claim, Prediction

METRICS = {
    "accuracy": "Accuracy",
    "coverage": "Coverage",
    "selective_accuracy": "Selective accuracy",
    "macro_f1": "Macro F1",
    "ece": "ECE",
    "brier": "Brier",
    "aurc": "AURC",
}
SHARES = ("accuracy", "coverage", "selective_accuracy")
BINS = 10  # the usual number for ECE
TRUE, FALSE, ABSTAINS = 1, -1, 0
_SIGNS = {"confirmed": TRUE, "refuted": FALSE, "uncertain": ABSTAINS}


@dataclass(frozen=True)
class Outcomes:
    """Arrays with an entry for each claim. Truth and verdict are TRUE or FALSE, and a verdict may be ABSTAINS."""

    truth: np.ndarray
    verdict: np.ndarray
    confidence: np.ndarray

    @classmethod
    def of(cls, claims: Sequence[Claim], predictions: Sequence[Prediction]) -> "Outcomes":
        rows = [
            (TRUE if claim.label else FALSE, _SIGNS[prediction.verdict], prediction.confidence)
            for claim, prediction in zip(claims, predictions, strict=True)
        ]
        # In a canonical order, even the last digit of a sum is independent of the order of the rows.
        return cls(*np.array(sorted(rows), dtype=float).reshape(-1, 3).T)

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, rows: np.ndarray) -> "Outcomes":
        return Outcomes(self.truth[rows], self.verdict[rows], self.confidence[rows])

    @property
    def answered(self) -> np.ndarray:
        return self.verdict != ABSTAINS

    @property
    def correct(self) -> np.ndarray:
        return self.verdict == self.truth


def metrics(outcomes: Outcomes, bins: int = BINS) -> dict[str, float | None]:
    """The seven metrics of at least one claim. Selective accuracy is None if no claim was answered."""
    values = weighted_metrics(outcomes, np.ones((1, len(outcomes)), int), bins)
    return {name: None if np.isnan(value) else float(value) for name, (value,) in values.items()}


def weighted_metrics(outcomes: Outcomes, counts: np.ndarray, bins: int) -> dict[str, np.ndarray]:
    """The metrics for each row of `counts`, which says how often each claim is drawn: many resamples at once."""
    n, right, answered = counts.sum(axis=1), counts @ outcomes.correct, counts @ outcomes.answered
    probability_true = 0.5 + outcomes.verdict * (outcomes.confidence - 0.5)
    gaps = sums_by_key(_bin(outcomes, bins), counts * (outcomes.confidence - outcomes.correct))
    return {
        "accuracy": right / n,
        "coverage": answered / n,
        "selective_accuracy": ratio(right, answered),
        "macro_f1": (_f1(outcomes, counts, TRUE) + _f1(outcomes, counts, FALSE)) / 2,
        "ece": np.abs(gaps).sum(axis=1) / n,
        "brier": counts @ (probability_true - (outcomes.truth == TRUE)) ** 2 / n,
        "aurc": _summed_risk(outcomes, counts) / n,
    }


def _f1(outcomes: Outcomes, counts: np.ndarray, side: int) -> np.ndarray:
    predicted, actual = outcomes.verdict == side, outcomes.truth == side
    return 2 * (counts @ (predicted & actual)) / np.maximum(counts @ predicted + counts @ actual, 1)


def _bin(outcomes: Outcomes, bins: int) -> np.ndarray:
    """The bin of each confidence. A bin holds its lower edge, and the last holds 1 too."""
    # Rounded first, because 0.29 * 100 is 28.999… in floating point.
    return np.minimum(np.floor(np.round(outcomes.confidence * bins, 9)), bins - 1)


def _summed_risk(outcomes: Outcomes, counts: np.ndarray) -> np.ndarray:
    """The sum of `risk_coverage`, in closed form.

    A tie of m claims with e errors, after k claims with E errors, adds the sum of (E + j e/m) / (k + j) for j = 1…m,
    which is e + (E - k e/m) (H(k + m) - H(k)), where H is the harmonic series.
    """
    sizes, errors = (sums_by_key(-outcomes.confidence, part) for part in (counts, counts * ~outcomes.correct))
    before, errors_before = sizes.cumsum(axis=1) - sizes, errors.cumsum(axis=1) - errors
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, counts.sum(axis=1).max() + 1)))
    excess = errors_before - before * errors / np.maximum(sizes, 1)
    return (errors + excess * (harmonic[before + sizes] - harmonic[before])).sum(axis=1)


def risk_coverage(outcomes: Outcomes) -> np.ndarray:
    """The error rate among the k most confident, for k = 1…n.

    Claims of equal confidence share their errors evenly, which is the mean over every order of the tie.
    """
    sizes, errors = sums_by_key(-outcomes.confidence, np.array([np.ones(len(outcomes), int), ~outcomes.correct]))
    return np.cumsum(np.repeat(errors / sizes, sizes)) / np.arange(1, len(outcomes) + 1)


def reliability(outcomes: Outcomes, bins: int = BINS) -> list[dict[str, float]]:
    """Size, mean confidence and accuracy of each bin in use."""
    parts = np.array([np.ones(len(outcomes)), outcomes.confidence, outcomes.correct])
    sums = sums_by_key(_bin(outcomes, bins), parts).T.tolist()
    return [{"n": int(n), "confidence": confidence / n, "accuracy": correct / n} for n, confidence, correct in sums]
