"""The `local` method: retrieve passages, ask an entailment model about each, and abstain unless they lean clearly.

The constants were set on a third of Climate-FEVER, 150 claims of CREAK and the sample; see benchmarks/claims_local.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from curation.factcheck.records import NO_EVIDENCE, UNDECIDED, Prediction, abstention
from curation.factcheck.retrieval import Hit, Index
from curation.models.entailment import CONTRADICTS, DEFAULT_MODEL, ENTAILS, MULTILINGUAL_MODEL, NEUTRAL, Entailment

# The lean is the log-odds of entailment against contradiction. Entailment models often take a passage about something
# else for a contradiction, and seldom for support, so refuting takes far more.
CONFIRM_ABOVE = 0.0
REFUTE_BELOW = -5.0
_SLOPE, _CENTRE = 0.5, -2.5
_FOCUS = 3
_LEAST_RELEVANCE = 0.25
_LEAST_MENTIONED = 0.4
_STANCES = ("supports", "does not decide", "contradicts")


@dataclass(frozen=True)
class Local:
    index: Index
    judge: Entailment
    results: int
    name: str = "local"

    @classmethod
    def over(cls, index: Index, model: str | None = None, results: int = 5) -> "Local":
        default = DEFAULT_MODEL if index.language == "en" else MULTILINGUAL_MODEL
        return cls(index, Entailment(model or default), results)

    def describe(self) -> dict[str, Any]:
        corpus = self.index.corpus.describe()
        return {"model": self.judge.model, "corpus": corpus, "ranking": self.index.ranking, "results": self.results}

    def plan(self, claims: Sequence[str]) -> str:
        return f"{len(claims):,} claims, with up to {len(claims) * self.results:,} passages to judge, and no requests"

    def predict(self, claims: Sequence[str]) -> list[Prediction]:
        found = self.index.search(claims, self.results)
        judged = self.judge.judge(
            [(hit.source.text, claim) for claim, hits in zip(claims, found, strict=True) for hit in hits]
        )
        parts = np.split(judged, np.cumsum([len(hits) for hits in found])[:-1])
        return [self._decide(*case) for case in zip(claims, found, parts, strict=True)]

    def _decide(self, claim: str, hits: Sequence[Hit], judged: np.ndarray) -> Prediction:
        if not hits:
            return abstention(NO_EVIDENCE, "No passage of the corpus has a word in common with the claim.")
        relevance, stances = np.array([hit.relevance for hit in hits]), judged.argmax(axis=1)
        odds = np.log(judged[:, ENTAILS] + 1e-9) - np.log(judged[:, CONTRADICTS] + 1e-9)
        lean = float(np.average(odds, weights=relevance**_FOCUS))
        supporting, contradicting = (int((stances == side).sum()) for side in (ENTAILS, CONTRADICTS))
        tally = f"Passages read: {len(hits)}; supporting: {supporting}; contradicting: {contradicting}."
        sources = tuple(replace(hit.source, stance=_STANCES[at]) for hit, at in zip(hits, stances, strict=True))
        deciding = tuple(source for source in sources if source.stance != _STANCES[NEUTRAL])
        truth = float(expit(_SLOPE * (lean - _CENTRE)))

        if lean > CONFIRM_ABOVE and supporting:
            return Prediction("confirmed", truth, "L3", tally, deciding)
        if lean < REFUTE_BELOW and relevance.max() > _LEAST_RELEVANCE:
            return Prediction("refuted", 1 - truth, "L3", tally, deciding or sources)
        on_topic = self._mention(claim, hits)
        if lean > CONFIRM_ABOVE and on_topic:
            caveat = "None states the claim outright; together they lean towards it."
            return Prediction("confirmed", truth, "L3", f"{tally} {caveat}", sources)
        cause, why = (
            (UNDECIDED, "They do not settle it.") if on_topic else (NO_EVIDENCE, "They miss much of what it names.")
        )
        return replace(abstention(cause, f"{tally} {why}"), source_level="L3", sources=sources)

    def _mention(self, claim: str, hits: Sequence[Hit]) -> bool:
        """Do the passages between them hold a fair share of the claim's terms, and each of its numbers?"""
        evidence = " ".join(f"{hit.source.title} {hit.source.text}" for hit in hits)
        numbers = {term for term in self.index.terms(claim) if term.isdigit()}
        return self.index.share(claim, evidence) > _LEAST_MENTIONED and numbers <= set(self.index.terms(evidence))
