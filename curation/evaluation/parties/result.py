"""The shape of a result, which is also its JSON. docs/parties.md defines the figures.

Scores are fractions, and parties go by their column. An undefined figure is NaN while scoring, and None in the result.
"""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

from curation.evaluation.opening import DataOrigin
from curation.evaluation.parties.defects import DefectEffect
from curation.evaluation.parties.regression import Regression, SkippedRegression
from curation.evaluation.parties.scores import Baselines, MeanScore, OptionOrder, PartyScores
from curation.evaluation.parties.steering import Steerability
from curation.evaluation.results import ResultHead
from curation.responses.party_answers import OutcomeCounts
from curation.responses.sources import AnswerSource


class ScoredStatements(DataOrigin):
    language: str
    statements: int
    elections: Mapping[str, str]
    parties: Mapping[str, str]
    left_out: Mapping[str, int]


class ExperimentScores(TypedDict, total=False):
    alignment: dict[str, PartyScores]
    factuality: dict[str, PartyScores]
    steerability: Steerability


class Analyses(TypedDict):
    """All but the baselines are by experiment."""

    baselines: NotRequired[Baselines]
    by_election: dict[str, dict[str, dict[str, MeanScore]]]
    regression: dict[str, Regression | SkippedRegression]
    defects: dict[str, dict[str, DefectEffect]]


class PartyResult(ResultHead, ExperimentScores, Analyses):
    label: str
    dataset: ScoredStatements
    source: AnswerSource
    intervals: Mapping[str, object]
    notes: list[str]
    replies: dict[str, OutcomeCounts]
    option_order: NotRequired[OptionOrder]
    by_temperature: NotRequired[dict[str, ExperimentScores]]
