"""Claims, verdicts and the evidence between them."""

from dataclasses import dataclass
from typing import Any, Literal

FORMAT_VERSION = 1
LONGEST_CLAIM = 4000
# The names that a table's columns of claims and of labels go by, likeliest first.
CLAIM_COLUMNS = ("claim", "claim_text", "statement", "sentence", "text")
LABEL_COLUMNS = ("label", "claim_label", "gold_label", "gold", "ground_truth", "truth", "veracity", "answer", "verdict")

Verdict = Literal["confirmed", "refuted", "uncertain"]

LEVELS = {
    "L1": "executed check",
    "L2": "papers",
    "L3": "official documents or books",
    "L4": "web, news or forums",
    "L5": "the model's own knowledge",
}

# Why a prediction is "uncertain". The first is the method's own choice.
UNDECIDED = "undecided"
NO_EVIDENCE = "no evidence"
TOOLS_FAILED = "tools failed"
OUT_OF_ROUNDS = "out of rounds"
UNREADABLE = "unreadable answer"
CONTEXT_FULL = "context full"
FILTERED = "content filter"
MODEL_FAILED = "model failed"
EMPTY_CLAIM = "empty claim"
TOO_LONG = "claim too long"
NO_PREDICTION = "no prediction"
BELOW_THRESHOLD = "below the threshold"


class ToolError(Exception):
    """A tool gave no answer, which is not the same as an answer with nothing in it."""


@dataclass(frozen=True)
class Claim:
    id: str
    text: str
    label: bool
    domain: str = ""
    difficulty: str = ""


@dataclass(frozen=True)
class Evidence:
    """A passage, page or paper that was retrieved, or the output of an executed check."""

    address: str
    title: str
    text: str
    level: str
    stance: str = ""
    """What the entailment model made of it, where one was asked."""


@dataclass(frozen=True)
class Step:
    """One use of a tool."""

    tool: str
    input: str
    results: int = 0
    error: str = ""


@dataclass(frozen=True)
class Prediction:
    verdict: Verdict
    confidence: float
    source_level: str = ""
    reasoning: str = ""
    sources: tuple[Evidence, ...] = ()
    cause: str = ""
    """Why it abstained."""
    claimed_level: str = ""
    """The level that the model named, where the tools that answered did not bear it out."""
    unretrieved: tuple[str, ...] = ()
    """What the model cited without having retrieved it."""
    steps: tuple[Step, ...] = ()
    rounds: int = 0

    @property
    def answered(self) -> bool:
        return self.verdict != "uncertain"

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Prediction":
        """The inverse of `dataclasses.asdict`, after a passage through JSON."""
        nested: dict[str, Any] = {
            "sources": tuple(Evidence(**source) for source in stored["sources"]),
            "steps": tuple(Step(**step) for step in stored["steps"]),
            "unretrieved": tuple(stored["unretrieved"]),
        }
        return cls(**stored | nested)


def abstention(cause: str, reasoning: str = "") -> Prediction:
    """No verdict was reached, so there is no confidence in one."""
    return Prediction("uncertain", 0.0, reasoning=reasoning, cause=cause)
