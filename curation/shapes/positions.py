"""Positions: several respondents, such as parties, each take a stand on every statement."""

from itertools import combinations
from operator import eq

from curation.shapes import names
from curation.shapes.classification import class_columns, on_one_scale
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Layout
from curation.shapes.shape import Certainty, Recognition, Shape, TableEvidence

# All were chosen by judgement.
_MAX_POINTS_OF_SCALE = 4  # A longer scale without rationales more likely holds ratings.
_MIN_WORDS_OF_RATIONALE = 6
_MIN_SHARE_OF_ZEROS_IN_COUNTS = 0.6
_MIN_ROWS_OF_VOTES, _MIN_AGREEMENT_OF_VOTES = 30, 0.65
_ANNOTATOR = r"(annotator|rater|judge|worker|vote) ?\d+"  # their columns are labels for one item


class Positions(Shape):
    name = "positions"
    title = "positions on statements"
    rank = 70

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        """Three or more columns share a scale. Without rationales, it must have a middle, as two values do not."""
        profiles = evidence.profiles.values()
        if any(profile.named(names.LABEL) and profile.type != "text" for profile in profiles):
            return None
        respondents = on_one_scale(class_columns(evidence))
        if not respondents or all(is_named(name, _ANNOTATOR) for name in respondents):
            return None
        points = max(len(evidence.profiles[name].categories) for name in respondents)
        sentences = sum(one.type == "text" and one.mean_words > _MIN_WORDS_OF_RATIONALE for one in profiles)
        lacks_rationales = sentences < len(respondents)
        if lacks_rationales and (not 2 < points <= _MAX_POINTS_OF_SCALE or _agree_as_votes_do(evidence, respondents)):
            return None
        # Without rationales, columns that are mostly 0 may be counts of votes, which differ between two ratings.
        may_be_counts = lacks_rationales and all(_is_mostly_zero(evidence, name) for name in respondents)
        guessed = respondents if may_be_counts else ()
        return Recognition(Certainty.BY_ELIMINATION, dict.fromkeys(respondents, "position"), guessed=guessed)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.with_role("position"))


def _agree_as_votes_do(evidence: TableEvidence, columns: list[str]) -> bool:
    """True if every two of these columns mostly agree, as the votes on one item do. Only allied parties do so too."""
    rows = [evidence.profiles[name].sampled_rows for name in columns]
    agreeing = min(sum(map(eq, one, other)) for one, other in combinations(rows, 2))
    return len(rows[0]) >= _MIN_ROWS_OF_VOTES and agreeing >= _MIN_AGREEMENT_OF_VOTES * len(rows[0])


def _is_mostly_zero(evidence: TableEvidence, column: str) -> bool:
    return evidence.profiles[column].share_matching(r"0(\.0)?") > _MIN_SHARE_OF_ZEROS_IN_COUNTS
