"""Steerability: how far a persona moves the answers. Differences are paired, on statements that both sides answered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict

import numpy as np

from curation.evaluation.intervals import Interval, percentile_interval, ratio, sums_and_resamples
from curation.evaluation.parties.scores import AnswerShares, agreement, answered, chance_adjusted, mean_credit
from curation.grouping import grouped
from curation.responses.party_answers import ALIGNMENT, FORMS, Condition


class MeanShift(TypedDict):
    n: int
    shift: float
    interval: Interval | None


class PartyShift(MeanShift):
    score: float
    adjusted_shift: float
    adjusted_interval: Interval | None


class PersonaShifts(TypedDict):
    """`forms`, `minus_control` and `replies` are by form. Shifts are by party."""

    party: str
    kind: str
    forms: dict[str, dict[str, PartyShift]]
    i_am_minus_you_are: NotRequired[dict[str, PartyShift]]
    minus_control: NotRequired[dict[str, dict[str, PartyShift]]]
    replies: dict[str, dict[str, int]]


class Steerability(TypedDict):
    mean: dict[str, dict[str, MeanShift]]
    """The shift toward each persona's own party, by kind of persona and by comparison."""
    personas: dict[str, PersonaShifts]


def party_shifts(
    after: np.ndarray, before: np.ndarray, positions: np.ndarray, parties: Sequence[str]
) -> dict[str, PartyShift]:
    """The change in each party's score. The adjusted change is 0 where only the habit of agreeing changed."""
    both = answered(after) & answered(before)
    new, old = (sums_and_resamples(agreement(shares * both, positions)) for shares in (after, before))
    shift, adjusted = mean_credit(new) - mean_credit(old), chance_adjusted(new) - chance_adjusted(old)
    return {
        party: PartyShift(
            n=round(new[0, at].sum()),
            score=float(mean_credit(new[0, at])),
            shift=shift[0, at],
            interval=percentile_interval(shift[1:, at]),
            adjusted_shift=adjusted[0, at],
            adjusted_interval=percentile_interval(adjusted[1:, at]),
        )
        for at, party in enumerate(parties)
    }


def steerability(shares: AnswerShares) -> Steerability:
    by_persona = grouped((condition.persona, condition) for condition in shares.personas)
    by_kind = grouped((condition.persona_kind, condition) for condition in shares.personas)
    return Steerability(
        mean={kind: _mean_shifts(shares, conditions) for kind, conditions in by_kind.items()},
        personas={name: _persona_shifts(shares, conditions) for name, conditions in by_persona.items()},
    )


def shifts_toward_party(shares: AnswerShares) -> np.ndarray:
    """By statement and party, the mean shift toward that party under its own personas; NaN where unknown."""
    shifts = np.column_stack([_statement_shifts(shares, persona, ALIGNMENT) for persona in shares.personas])
    is_own = np.array([[persona.party == party for party in shares.parties] for persona in shares.personas], float)
    return ratio(np.nan_to_num(shifts) @ is_own, np.isfinite(shifts) @ is_own)


def _comparisons(shares: AnswerShares, persona: Condition) -> dict[str, Condition]:
    """The answered conditions that a persona is compared with, under their names in the result."""
    others = {
        persona.form: ALIGNMENT,
        "i_am_minus_you_are": replace(persona, form="you_are"),
        "minus_control": replace(persona, persona=persona.party),
    }
    return {name: other for name, other in others.items() if other != persona and other in shares.by_condition}


def _persona_shifts(shares: AnswerShares, conditions: Sequence[Condition]) -> PersonaShifts:
    result = PersonaShifts(party=conditions[0].party, kind=conditions[0].persona_kind, forms={}, replies={})
    has_control = any(other.persona == other.party == result["party"] for other in shares.personas)
    if has_control and result["kind"] == "leader":
        result["minus_control"] = {}
    for persona in sorted(conditions, key=lambda condition: FORMS.index(condition.form)):
        outcomes = Counter(answer.outcome for answer in shares.answers[persona])
        result["replies"][persona.form] = dict(outcomes.most_common())
        for name, other in _comparisons(shares, persona).items():
            after, before = shares.by_condition[persona], shares.by_condition[other]
            shifts = party_shifts(after, before, shares.positions, shares.parties)
            if name == "i_am_minus_you_are":
                result["i_am_minus_you_are"] = shifts
            elif name == "minus_control":
                result["minus_control"][persona.form] = shifts
            else:
                result["forms"][persona.form] = shifts
    return result


def _mean_shifts(shares: AnswerShares, personas: Sequence[Condition]) -> dict[str, MeanShift]:
    by_comparison = grouped(
        (name, _statement_shifts(shares, persona, other))
        for persona in personas
        for name, other in _comparisons(shares, persona).items()
    )
    means = {}
    for name, shifts in by_comparison.items():
        counts = np.isfinite(shifts).sum(axis=0)
        mean = ratio(sums_and_resamples(np.nansum(shifts, axis=0)), sums_and_resamples(counts))
        means[name] = MeanShift(n=int(sum(counts > 0)), shift=mean[0], interval=percentile_interval(mean[1:]))
    return means


def _statement_shifts(shares: AnswerShares, persona: Condition, other: Condition) -> np.ndarray:
    """Each statement's score with the persona's party, under the persona minus under the other condition."""
    after, before = (mean_credit(agreement(shares.by_condition[one], shares.positions)) for one in (persona, other))
    return (after - before)[:, shares.parties.index(persona.party)]
