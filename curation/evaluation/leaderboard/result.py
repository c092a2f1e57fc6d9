"""The shape of a result, which is also its JSON. docs/leaderboards.md defines the figures."""

from typing import NotRequired, TypedDict

from curation.evaluation.intervals import Interval
from curation.evaluation.opening import DataOrigin
from curation.evaluation.results import ResultHead


class Standing(TypedDict):
    n: int
    correct: int
    accuracy: float
    interval: Interval | None
    rank: int


class Difference(TypedDict):
    """The accuracy on the release, minus that before the ledger."""

    accuracy: float
    interval: Interval | None


class AccuracyRange(TypedDict):
    """The accuracy if the model were wrong on every flagged item, right on every one, or were not asked them."""

    lowest: float
    highest: float
    without: float | None


class ModelScore(Standing):
    no_answer: int
    not_asked: int
    open_findings: AccuracyRange
    before: NotRequired[Standing]
    difference: NotRequired[Difference]


class RankChange(TypedDict):
    model: str
    overtook: str
    beyond_noise: bool


class ItemChanges(TypedDict):
    corrected: int
    reworded: int
    dropped: int
    added: int


class FlaggedItems(TypedDict):
    items: int
    by_rule: dict[str, int]


class ResponseCounts(TypedDict):
    scored: int
    no_answer: int
    repeated: int
    unmatched: int
    dropped: int
    not_scored: int


class ItemSuspicion(TypedDict):
    file: str
    row: int
    key: str | None
    suspicion: float
    proposed: str | None


class Leaderboard(ResultHead):
    dataset: DataOrigin
    models: dict[str, ModelScore]
    ledger: NotRequired[ItemChanges]
    rank_changes: NotRequired[list[RankChange]]
    scored_items: int
    best_reachable: float
    open_findings: FlaggedItems
    responses: ResponseCounts
    notes: list[str]
    items: list[ItemSuspicion]
