"""Compare models' accuracies with each other, and before and after a ledger. Arrays are by item and by model."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from curation.evaluation.intervals import LEVEL, ratio, resampled_counts


class Marks(NamedTuple):
    was_asked: np.ndarray
    is_right: np.ndarray

    def accuracies(self) -> np.ndarray:
        """NaN for a model that was asked nothing."""
        return ratio(self.is_right.sum(axis=0), self.was_asked.sum(axis=0))


class Overtaking(NamedTuple):
    """Two models, by their numbers, whose order the ledger reversed."""

    rising: int
    falling: int
    beyond_noise: bool


def ranks(accuracies: np.ndarray) -> np.ndarray:
    """From 1. Models with the same accuracy share the better rank."""
    return 1 + (accuracies[None, :] > accuracies[:, None]).sum(axis=1)


def resampled_accuracies(before: Marks, after: Marks) -> tuple[np.ndarray, np.ndarray]:
    """Both by resample and model. The two must have the same items, which are then drawn together."""
    marks = np.hstack([*before, *after])
    packed = np.packbits(marks[marks.any(axis=1)], axis=1)
    # Items on which all models fare alike are drawn as one group.
    patterns, sizes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_counts=True)
    bits = np.unpackbits(patterns.view(np.uint8).reshape(len(sizes), -1), axis=1, count=marks.shape[1]).astype(float)
    sums = np.vstack([counts @ bits for counts in resampled_counts(sizes)])
    asked_before, right_before, asked_after, right_after = np.split(sums, 4, axis=1)
    return ratio(right_before, asked_before), ratio(right_after, asked_after)


def overtakings(before: np.ndarray, after: np.ndarray, resampled: tuple[np.ndarray, np.ndarray]) -> list[Overtaking]:
    """An overtaking is beyond noise if 95% of the resamples have it too: behind before, and ahead after."""

    def overtakes(earlier: np.ndarray, later: np.ndarray, one: int, other: int) -> np.ndarray:
        return (earlier[..., one] < earlier[..., other]) & (later[..., one] > later[..., other])

    return [
        Overtaking(*pair, bool(overtakes(*resampled, *pair).mean() >= LEVEL))
        for pair in permutations(range(len(after)), 2)
        if overtakes(before, after, *pair)
    ]
