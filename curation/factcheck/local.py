"""The `local` method: retrieve passages, ask an entailment model about each, and abstain unless they lean clearly.

A passage's *lean* is the model's log-odds of entailment against contradiction. The lean of a claim is the weighted
mean over its passages.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from curation.factcheck.descriptions import MethodDescription
from curation.factcheck.records import DOCUMENTS, NO_EVIDENCE, UNDECIDED, Prediction, abstention
from curation.factcheck.retrieval import Index, RankedPassage
from curation.models.entailment import CONTRADICTS, DEFAULT_MODEL, ENTAILS, MULTILINGUAL_MODEL, NEUTRAL, Entailment
from curation.wording import count, listing

# These were set on development data: a third of Climate-FEVER, 150 claims of CREAK and the bundled sample. See
# benchmarks/claims_local.py. Refuting takes a far stronger lean than confirming, because entailment models often take
# a passage about something else for a contradiction, and seldom for support.
CONFIRM_ABOVE = 0.0
REFUTE_BELOW = -5.0
# The logistic curve that turns a lean into the probability that the claim is true.
_CURVE_SLOPE, _CURVE_CENTRE = 0.5, -2.5
# A passage's weight is its relevance to this power.
_RELEVANCE_EXPONENT = 3
_MIN_RELEVANCE_TO_REFUTE = 0.25
_MIN_TERM_COVERAGE = 0.4

_EPSILON = 1e-9  # keeps the logarithm of a probability finite
_STANCES = {ENTAILS: "supports", NEUTRAL: "does not decide", CONTRADICTS: "contradicts"}


class LocalMethod:
    name = "local"

    def __init__(self, index: Index, model: str | None, results: int) -> None:
        """`model` names the entailment model, and `results` is the number of passages to read for each claim."""
        default_model = DEFAULT_MODEL if index.language == "en" else MULTILINGUAL_MODEL
        self.index = index
        self.entailment = Entailment(model or default_model)
        self.results = results

    def describe(self) -> MethodDescription:
        return {
            "model": self.entailment.model,
            "corpus": self.index.corpus.describe(),
            "ranking": self.index.ranking,
            "results": self.results,
        }

    def plan(self, claims: Sequence[str]) -> str:
        passages = len(claims) * self.results
        return f"{len(claims):,} claims, with up to {passages:,} passages to judge, and no network requests"

    def predict(self, claims: Sequence[str]) -> list[Prediction]:
        retrieved = list(zip(claims, self.index.search(claims, self.results), strict=True))
        pairs = [(passage.source.text, claim) for claim, passages in retrieved for passage in passages]
        probabilities = self.entailment.judge(pairs)
        predictions, start = [], 0
        for claim, passages in retrieved:
            predictions.append(self._decide(claim, passages, probabilities[start : start + len(passages)]))
            start += len(passages)
        return predictions

    def _decide(self, claim: str, passages: Sequence[RankedPassage], probabilities: np.ndarray) -> Prediction:
        """`probabilities` has one row for each passage, as `Entailment.judge` returns them."""
        if not passages:
            return abstention(NO_EVIDENCE, "No passage of the corpus has a word in common with the claim.")
        relevance = np.array([passage.relevance for passage in passages])
        lean = _weighted_lean(probabilities, relevance)
        probability_true = float(expit(_CURVE_SLOPE * (lean - _CURVE_CENTRE)))

        stances = probabilities.argmax(axis=1).tolist()
        sources = tuple(
            replace(passage.source, stance=_STANCES[stance]) for passage, stance in zip(passages, stances, strict=True)
        )
        deciding_sources = tuple(source for source in sources if source.stance != _STANCES[NEUTRAL])
        supporting, contradicting = stances.count(ENTAILS), stances.count(CONTRADICTS)
        summary = f"Passages read: {len(passages)}; supporting: {supporting}; contradicting: {contradicting}."

        if lean > CONFIRM_ABOVE and supporting:
            return Prediction("confirmed", probability_true, DOCUMENTS, summary, deciding_sources)
        if lean < REFUTE_BELOW and relevance.max() > _MIN_RELEVANCE_TO_REFUTE:
            return Prediction("refuted", 1 - probability_true, DOCUMENTS, summary, deciding_sources or sources)
        if gap := self._gap_in_evidence(claim, passages):
            reasoning = f"{summary} The passages lack many of the claim's words or numbers."
            return Prediction("uncertain", 0.0, DOCUMENTS, reasoning, sources, cause=NO_EVIDENCE, explanation=gap)
        if lean > CONFIRM_ABOVE:
            reasoning = f"{summary} None states the claim outright; together they lean towards it."
            return Prediction("confirmed", probability_true, DOCUMENTS, reasoning, sources)
        reasoning, explanation = f"{summary} They do not settle it.", _why_undecided(lean, supporting, contradicting)
        return Prediction("uncertain", 0.0, DOCUMENTS, reasoning, sources, cause=UNDECIDED, explanation=explanation)

    def _gap_in_evidence(self, claim: str, passages: Sequence[RankedPassage]) -> str:
        """Say what the passages lack, or return "" if they hold enough of the claim's terms and all its numbers."""
        text = " ".join(f"{passage.source.title} {passage.source.text}" for passage in passages)
        numbers = {term for term in self.index.terms(claim) if term.isdigit()}
        if (coverage := self.index.term_coverage(claim, text)) <= _MIN_TERM_COVERAGE:
            gap = f"they hold {coverage:.0%} of the claim's terms, where more than {_MIN_TERM_COVERAGE:.0%} are needed"
        elif missing := sorted(numbers - set(self.index.terms(text))):
            gap = f"none of them mentions {listing(missing)}"
        else:
            return ""
        return f"The passages are not clear enough to decide, and may be about something else: {gap}."


def _why_undecided(lean: float, supporting: int, contradicting: int) -> str:
    """Name the condition for a verdict that the passages miss, although they are about the claim."""
    if lean < REFUTE_BELOW:
        return (
            "The passages lean against the claim, but none is close enough to refute it: that takes more than "
            f"{_MIN_RELEVANCE_TO_REFUTE:.0%} of its terms in one passage."
        )
    if supporting and contradicting:
        finding = f"The passages disagree, with {supporting} for the claim and {contradicting} against it."
    elif supporting:
        finding = f"The claim is supported by {count(supporting, 'passage')}, but the others outweigh that."
    elif contradicting:
        finding = (
            f"The claim is contradicted by {count(contradicting, 'passage')}, but not strongly enough: the entailment "
            "model often takes a passage about something else for a contradiction."
        )
    else:
        finding = "No passage supports or contradicts the claim."
    return (
        f"{finding} Their lean (the weighted log-odds of support against contradiction) is {lean:.2f}. "
        f"Refuting takes less than {REFUTE_BELOW:g}, and confirming more than {CONFIRM_ABOVE:g}."
    )


def _weighted_lean(probabilities: np.ndarray, relevance: np.ndarray) -> float:
    log_odds = np.log(probabilities[:, ENTAILS] + _EPSILON) - np.log(probabilities[:, CONTRADICTS] + _EPSILON)
    return float(np.average(log_odds, weights=relevance**_RELEVANCE_EXPONENT))
