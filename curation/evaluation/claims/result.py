"""The shape of a result, which is also its JSON. docs/claims.md defines the figures."""

from collections.abc import Mapping
from typing import Any, TypedDict

from curation.evaluation.claims.scorecard import ConstantAnswer, Scorecard
from curation.evaluation.intervals import Interval


class MethodScores(Scorecard):
    name: str
    source: Mapping[str, Any]
    """The method with its model, tools and corpus, or the file of predictions with its hash."""
    calibration: Mapping[str, Any] | None
    notes: list[str]


class ClaimResult(TypedDict):
    """`metrics` and `intervals` repeat those of the first method."""

    format_version: int
    benchmark: str
    tool_version: str
    metrics: dict[str, float | None]
    intervals: dict[str, Interval | None]
    dataset: Mapping[str, Any]
    """The data's name and hash, and counts of its claims."""
    audit: list[dict[str, Any]]
    settings: Mapping[str, float]
    notes: list[str]
    methods: list[MethodScores]
    majority: ConstantAnswer
