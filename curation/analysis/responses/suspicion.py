"""Rank a dataset's rows by how strongly good models agree on another answer than the row's own.

Each model votes with the weight 1 / (its error rate)³. A row's *margin* is the weight for the strongest other answer,
minus twice that for its own, as a share of the weight of all models that were asked. Its *suspicion* is that margin,
moved to the range from 0 to 1. docs/responses.md has the measurements.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from curation.analysis.responses.item_index import item_index
from curation.analysis.responses.matching import Responses
from curation.dataset import Dataset

MIN_MODELS = 3
"""Two models that share a mistake are too common to say anything. Chosen by judgement."""
MIN_AGREEMENT = 0.8
"""The share of the weight on one other answer from which an item is flagged. Chosen with MMLU in view."""
# Both were chosen on half of MMLU and TACRED, where other values from 1 to 4 ranked nearly as well.
_POWER_OF_ERROR_RATE = 3
_FACTOR_FOR_OWN_ANSWER = 2
# A model that has learnt the answers by heart must not outvote all others. Chosen by judgement.
_MIN_SHARE_OF_MEDIAN_ERROR_RATE = 0.5


class Suspect(NamedTuple):
    """A line of `suspicions`."""

    row: int
    """Its number in the `ItemIndex`."""
    sheet: int
    position: int
    suspicion: float
    reading: str
    """That of the strongest other answer, or ""."""
    answer: str
    """A response that gives it."""
    agreement: float
    """Its share of the weight."""
    voters: int


def graded(dataset: Dataset, responses: Responses) -> pd.DataFrame:
    """Each model's first response to each scored row, with `is_right`, and `is_other` for a rival answer.

    `can_be_right` is False in a row whose answer is none of its choices.
    """
    frame = responses.all_responses
    frame = responses.located(dataset, frame[~frame["is_repeat"]])
    kind_of_response = frame.groupby(["row", "reading"], sort=False).ngroup().to_numpy()
    kinds = frame.iloc[np.unique(kind_of_response, return_index=True)[1]]
    graders = map(item_index(dataset).graders.__getitem__, kinds["row"].tolist())
    verdicts = [
        (grader.is_scored(at), bool(grader.right[at]), reading in grader.right[at], grader.is_other_answer(at, reading))
        for (grader, at), reading in zip(graders, kinds["reading"].tolist(), strict=True)
    ]
    is_scored, can_be_right, is_right, is_other = np.array(verdicts, bool).reshape(-1, 4)[kind_of_response].T
    return frame.assign(can_be_right=can_be_right, is_right=is_right, is_other=is_other)[is_scored]


def suspicions(responses: pd.DataFrame) -> pd.DataFrame:
    """From `graded` responses, a `Suspect` for each row, the highest first. With too few voters its suspicion is 0."""
    responses = responses[responses["can_be_right"]]
    weights = _model_weights(responses)[responses["model"].cat.codes.to_numpy()]
    has_voted = responses["is_right"] | responses["is_other"]
    votes = responses.assign(asked=weights, own=weights * responses["is_right"], voters=has_voted)
    rows = votes.groupby("row").agg(
        {"sheet": "first", "position": "first", "asked": "sum", "own": "sum", "voters": "sum"}
    )
    by_reading = votes[votes["is_other"]].groupby(["row", "reading"])
    others = by_reading.agg(other=("asked", "sum"), answer=("answer", "first")).reset_index()
    strongest = others.sort_values("other", ascending=False, kind="stable").drop_duplicates("row").set_index("row")
    rows = rows.join(strongest).fillna({"other": 0, "reading": ""})
    margin = (rows["other"] - _FACTOR_FOR_OWN_ANSWER * rows["own"]) / rows["asked"]
    # Rounding makes equal sums equal, whatever the order in which they were added.
    suspicion = ((margin + _FACTOR_FOR_OWN_ANSWER) / (1 + _FACTOR_FOR_OWN_ANSWER)).round(6)
    rows["suspicion"] = suspicion.where(rows["voters"] >= MIN_MODELS, 0)
    rows["agreement"] = (rows["other"] / rows["asked"]).round(6)
    return rows.sort_values("suspicion", ascending=False, kind="stable").reset_index()[list(Suspect._fields)]


def suspects_among(rows: pd.DataFrame, min_agreement: float) -> pd.DataFrame:
    """The `suspicions` that are flagged: enough models voted, and this share of their weight is on one other answer."""
    return rows[(rows["voters"] >= MIN_MODELS) & (rows["agreement"] >= min_agreement)]


def _model_weights(responses: pd.DataFrame) -> np.ndarray:
    """By each model's code. One right and one wrong answer are added, so that a rate from few answers is moderate."""
    counts = responses.groupby("model", observed=False)[["is_right", "is_other"]].sum()
    error_rates = (counts["is_other"] + 1) / (counts["is_right"] + counts["is_other"] + 2)
    floor = _MIN_SHARE_OF_MEDIAN_ERROR_RATE * error_rates.median()
    return np.asarray(error_rates.clip(floor) ** -_POWER_OF_ERROR_RATE)
