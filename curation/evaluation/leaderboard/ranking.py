"""Compare models' accuracies with each other, and before and after a ledger. Arrays are by item and by model."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.evaluation.intervals import LEVEL, ratio, resampled_counts, wilson
from curation.evaluation.leaderboard.result import RankChange, Standing

_MAX_SHARE_OF_OTHER_ITEMS = 0.01  # a few requests may have failed; chosen by judgement


class Marks(NamedTuple):
    was_asked: np.ndarray
    is_right: np.ndarray

    def accuracies(self) -> np.ndarray:
        """NaN for a model that was asked nothing."""
        return ratio(self.is_right.sum(axis=0), self.was_asked.sum(axis=0))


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


def rank_changes(
    models: pd.Index, before: Marks, after: Marks, resampled: tuple[np.ndarray, np.ndarray]
) -> Iterator[RankChange]:
    """Each model that is ahead of another after the ledger, and was not before.

    That is beyond noise if in 95% of the resamples it is ahead and has gained on the other. The two must also have been
    asked the same items.
    """
    earlier, later = before.accuracies(), after.accuracies()
    was_asked = np.vstack([before.was_asked, after.was_asked])
    for one, other in permutations(range(len(later)), 2):
        if earlier[one] <= earlier[other] and later[one] > later[other]:
            lead_before, lead = (accuracies[:, one] - accuracies[:, other] for accuracies in resampled)
            is_clear = ((lead > 0) & (lead > lead_before)).mean() >= LEVEL
            asked_of_one_only = (was_asked[:, one] != was_asked[:, other]).sum() / was_asked[:, one].sum()
            beyond_noise = bool(is_clear and asked_of_one_only <= _MAX_SHARE_OF_OTHER_ITEMS)
            yield RankChange(model=models[one], overtook=models[other], beyond_noise=beyond_noise)


def marks_of(answers: pd.DataFrame, item_count: int, models: pd.Index) -> Marks:
    """From `graded` responses. Those of other models than these are left out."""
    columns = models.get_indexer(answers["model"].cat.categories)[answers["model"].cat.codes.to_numpy()]
    cells = answers["row"].to_numpy()[columns >= 0], columns[columns >= 0]
    marks = Marks(*np.zeros((2, item_count, len(models)), bool))
    marks.was_asked[cells], marks.is_right[cells] = True, answers["is_right"].to_numpy()[columns >= 0]
    return marks


def standings(marks: Marks) -> Iterator[Standing]:
    accuracies = marks.accuracies()
    figures = marks.was_asked.sum(axis=0), marks.is_right.sum(axis=0), accuracies, ranks(accuracies)
    for n, correct, accuracy, rank in zip(*(one.tolist() for one in figures), strict=True):
        yield Standing(n=n, correct=correct, accuracy=accuracy, interval=wilson(correct, n), rank=rank)
