"""Set up fact-checking methods from the user's choices, and run them. A method's libraries are imported on use.

[method] = MethodSetup(corpus=Path("notes")).open(["local"])
[prediction] = predict(method, ["The dam was finished in 1962."])
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from curation import progress
from curation.errors import CurateError, require
from curation.factcheck.descriptions import MethodDescription, MethodSource
from curation.factcheck.explanations import explained
from curation.factcheck.records import EMPTY_CLAIM, LONGEST_CLAIM, TOO_LONG, Prediction, abstention
from curation.factcheck.sample import is_sample
from curation.hints import Hinted, with_hints_of
from curation.models.chat.settings import ModelSettings
from curation.printable import encodable
from curation.wording import count

if TYPE_CHECKING:
    from curation.factcheck.retrieval import Index

METHODS = ("ece", "vanilla", "cot", "search", "local")


class Method(Protocol):
    """A way to check claims."""

    @property
    def name(self) -> str: ...

    def describe(self) -> MethodDescription:
        """The model, tools and settings that decide its predictions, without API keys."""

    def predict(self, claims: Sequence[str]) -> list[Prediction]:
        """One prediction for each claim, in order."""

    def plan(self, claims: Sequence[str]) -> str:
        """Say how much work `predict` would be, without doing it."""


@dataclass(frozen=True)
class MethodSetup:
    """The user's choices, which all methods of a run share."""

    model: ModelSettings | None = None
    """The chat model. Every method but `local` needs one."""
    corpus: Path | None = None
    """The documents to search; see `read_corpus`."""
    embeddings: bool = False
    """If True, the corpus is searched by embeddings as well as by BM25."""
    entailment_model: str | None = None
    """The model of `local`. By default it depends on the corpus's language."""
    tools: Sequence[str] = ()
    """The tools to offer. If none is named, `corpus` and `online` decide."""
    online: bool = False
    """If True, the online tools are offered even though there is a corpus."""
    tool_calls: str = "auto"
    """How the chat model calls tools: "native", "json" or "auto"."""
    results: int = 5
    """The number of results that one search returns at most."""
    log_dir: Path | None = None
    """A folder of earlier runs' logs, to leave out of the corpus. With a chat model, its log folder is used instead."""

    @cached_property
    def index(self) -> "Index | None":
        if self.corpus is None:
            return None
        from curation.factcheck.corpus import read_corpus
        from curation.factcheck.retrieval import Index
        from curation.models.encoder import Encoder

        corpus = read_corpus(self.corpus, log_dir=self.model.log_dir if self.model else self.log_dir)
        progress.note(f"The corpus {corpus.name} has {count(len(corpus.passages), 'passage')}.")
        return Index(corpus, Encoder() if self.embeddings else None)

    def default_methods(self, has_predictions: bool) -> list[str]:
        """The methods to run if none is named. Predictions that were made elsewhere can be scored without any."""
        if self.model:
            return ["ece"]
        return ["local"] if self.corpus or not has_predictions else []

    def for_claims_at(self, path: Path) -> "MethodSetup":
        """The sample's claims are checked against the sample's corpus, unless another was chosen."""
        return replace(self, corpus=path) if is_sample(path) and not self.corpus else self

    def open(self, names: Sequence[str]) -> list[Method]:
        """Set up the named methods. Name all at once, so that a mistake in the last shows before the first has run."""
        if unknown := [name for name in names if name not in METHODS]:
            message = f"There is no method {unknown[0]!r}. The methods are {', '.join(METHODS)}."
            raise CurateError(Hinted(message, "method"))
        if self.model and set(names) == {"local"}:
            message = "The method local asks no chat model. Choose another method, or name an entailment model instead."
            raise CurateError(Hinted(message, "method", "entailment_model"))
        return [self._open_local() if name == "local" else self._open_agent(name) for name in dict.fromkeys(names)]

    def _open_local(self) -> Method:
        from curation.factcheck.local import LocalMethod

        if self.index is None:
            message = "The method local needs documents to search. Give a corpus, or a chat model for another method."
            raise CurateError(Hinted(message, "corpus", "model", "method"))
        return LocalMethod(self.index, self.entailment_model, self.results)

    def _open_agent(self, name: str) -> Method:
        if self.model is None:
            message = f"The method {name} needs a chat model. Name one, or choose the method local."
            raise CurateError(Hinted(message, "model", "method"))
        try:
            require("inspect_ai", "eval", f"The method {name}")
        except CurateError as error:
            raise CurateError(Hinted(f"{error}\nOr choose the method local.", "method")) from error
        from curation.factcheck.agent import Agent
        from curation.factcheck.prompts import PROMPTS
        from curation.factcheck.tools import CORPUS_TOOLS, open_tools

        allowed = self._allowed_tools()
        tool_names = [tool for tool in PROMPTS[name].tools if tool in allowed]
        tools, tools_off = open_tools(tool_names, self.index if tool_names else None, self.results)
        if PROMPTS[name].tools:
            self._report_tools(name, [tool.name for tool in tools], tools_off)
        uses_corpus = any(tool in CORPUS_TOOLS for tool in tool_names)
        corpus = self.index.corpus.describe() if uses_corpus and self.index else None
        return Agent(name, tools, self.model, self.tool_calls, self.results, tools_off, corpus)

    def _allowed_tools(self) -> Sequence[str]:
        from curation.factcheck.tools import CORPUS_TOOLS, ONLINE_TOOLS, TOOLS

        if unknown := [tool for tool in self.tools if tool not in TOOLS]:
            raise CurateError(Hinted(f"There is no tool {unknown[0]!r}. The tools are {', '.join(TOOLS)}.", "tools"))
        if self.tools:
            return self.tools
        if self.corpus is None:
            return [tool for tool in TOOLS if tool not in CORPUS_TOOLS]
        # Claims about local documents may be private, so searches leave the machine only on request.
        return [tool for tool in TOOLS if self.online or tool not in ONLINE_TOOLS]

    def _report_tools(self, method: str, available: list[str], tools_off: dict[str, str]) -> None:
        """Note which tools a method has. Raise an error if it has none, or lacks one that the user named."""
        reasons = [f"{tool} is off: {reason}" for tool, reason in tools_off.items()]
        if not available and not tools_off:
            message = f"The method {method} uses none of the named tools. Choose other tools or another method."
            raise CurateError(Hinted(message, "tools", "method"))
        if not available or (tools_off and self.tools):
            message = Hinted(f"The method {method} cannot run, because {'; '.join(reasons)}.", "method")
            raise CurateError(with_hints_of(message, *tools_off.values(), message))
        progress.note("; ".join([f"The method {method} can use {', '.join(available)}", *reasons]) + ".")


def clean_claim(text: str) -> str:
    """Return the text as a claim, with its whitespace collapsed. Raises `CurateError` if it is empty or too long."""
    claim = " ".join(encodable(text).split())
    if not claim:
        raise CurateError("There is nothing to check, because the claim is empty.")
    if len(claim) > LONGEST_CLAIM:
        raise CurateError(f"The claim has {len(claim):,} characters. Shorten it to {LONGEST_CLAIM:,} or fewer.")
    return claim


def askable_claims(claims: Sequence[str]) -> list[str]:
    """The distinct claims that are neither empty nor too long."""
    return [claim for claim in dict.fromkeys(claims) if 0 < len(claim) <= LONGEST_CLAIM]


def predict(method: Method, claims: Sequence[str]) -> list[Prediction]:
    """One prediction for each claim. A repeated claim is asked once, and an empty or overlong one is an abstention."""
    to_ask = askable_claims(claims)
    predictions = dict(zip(to_ask, method.predict(to_ask), strict=True)) if to_ask else {}
    return [explained(predictions.get(claim) or abstention(TOO_LONG if claim else EMPTY_CLAIM)) for claim in claims]


def source(method: Method) -> MethodSource:
    """The `source` field of a result: the method's name and its description."""
    return {"method": method.name, **method.describe()}


def signature(method: Method) -> str:
    """One line with the method's name, model, tools and corpus. A stored calibration fits only the same signature."""
    description = method.describe()
    parts = [method.name, description["model"], *description.get("tools", ())]
    if corpus := description.get("corpus"):
        parts.append(f"corpus {corpus['digest']}")
    return " ".join(parts)
