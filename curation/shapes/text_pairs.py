"""Pairs of texts with a class or a score: entailment, paraphrase, similarity, or a judged reply to a prompt."""

from dataclasses import replace

import pandas as pd

from curation.shapes import names
from curation.shapes.classification import Classification, named_labels
from curation.shapes.columns import Layout
from curation.shapes.profile import Profile
from curation.shapes.shape import Certainty, Recognition, TableEvidence

BETWEEN_TEXTS = " | "
"""What stands between the texts of an item where a finding quotes it."""
_QUOTED_LENGTH = 600


class TextPairs(Classification):
    name = "text pairs"
    title = "pairs of texts with a class or a score"
    rank = 50

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        profiles = list(evidence.profiles.values())
        prose = [profile for profile in profiles if profile.type == "text" and not profile.named(names.COMMENTARY)]
        labels = [evidence.profiles[name] for name in named_labels(evidence)]
        judged = [profile.name for profile in profiles if _may_be_judged(profile)]
        if labels and labels[0].categories:
            judged += [one.name for one in profiles if one.named(names.JUDGED_REPLY) and one.type in ("text", "json")]
        if judged:
            # With a class beside it, an answer or a target is not what is right, but what is judged.
            if any(profile.name not in judged for profile in prose) and labels and labels[0].categories:
                return Recognition(Certainty.BY_NAMES, {**dict.fromkeys(judged, "item"), labels[0].name: "label"})
            return None
        if not prose or any(profile.named(names.ANSWER) for profile in profiles):
            return None
        if labels:
            return _scored(labels[0], Certainty.BY_NAMES) if labels[0].type == "number" else None
        numbers = [profile for profile in profiles if profile.type in ("number", "integer")]
        if named := [profile for profile in numbers if profile.named(names.SCORE)]:
            return _scored(min(named, key=lambda profile: profile.name), Certainty.BY_ELIMINATION)
        fractions = [profile for profile in numbers if profile.type == "number" and not profile.named(".* id")]
        if len(prose) == 1 or len(fractions) != 1:
            return None
        score = _scored(fractions[0], Certainty.BY_ELIMINATION)
        # A column that is neither named as a score nor the only one beside the texts may measure anything.
        return score if len(profiles) == len(prose) + 1 else replace(score, guessed=[fractions[0].name])

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        texts = [name for name in layout.with_role("item") if layout.columns[name].type == "text"]
        return bool(layout.with_role("label")) and len(texts) > 1

    def shown_item(self) -> pd.Series:
        first, *others = (self.item_text(name).fillna("").str[:_QUOTED_LENGTH] for name in self.item_columns)
        return first.str.cat(others, sep=BETWEEN_TEXTS) if others else first


def _may_be_judged(profile: Profile) -> bool:
    """True for a reply in prose, and for the "target" that a text takes a stance on."""
    if profile.type == "text":
        return profile.named(names.ANSWER)
    return profile.type == "string" and profile.named("target")


def _scored(score: Profile, certainty: Certainty) -> Recognition:
    return Recognition(certainty, {score.name: "label"}, {score.name: "score"})
