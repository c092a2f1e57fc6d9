"""Set up a method from the user's choices, loading only what that method needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from curation import progress
from curation.errors import CurateError, require
from curation.factcheck.records import EMPTY_CLAIM, LONGEST_CLAIM, TOO_LONG, Prediction, abstention
from curation.models.chat.settings import LOG_DIR, ModelSettings

if TYPE_CHECKING:
    from curation.factcheck.retrieval import Index

METHODS = ("ece", "vanilla", "cot", "search", "local")


class Method(Protocol):
    @property
    def name(self) -> str: ...

    def describe(self) -> dict[str, Any]:
        """Whatever decides its predictions, and no key."""

    def predict(self, claims: Sequence[str]) -> list[Prediction]: ...

    def plan(self, claims: Sequence[str]) -> str:
        """What `predict` would have to do, without doing it."""


@dataclass(frozen=True)
class Setup:
    model: ModelSettings | None = None
    corpus: Path | None = None
    embeddings: bool = False
    entailment_model: str | None = None
    tools: Sequence[str] = ()
    online: bool = False
    tool_calls: str = "auto"
    results: int = 5

    @cached_property
    def index(self) -> "Index | None":
        if self.corpus is None:
            return None
        from curation.factcheck.corpus import read_corpus
        from curation.factcheck.retrieval import Index
        from curation.models.encoder import Encoder

        corpus = read_corpus(self.corpus, without=self.model.log_dir if self.model else LOG_DIR)
        progress.note(f"corpus: {corpus.name}, passages: {len(corpus.passages):,}")
        return Index(corpus, Encoder() if self.embeddings else None)

    def open(self, names: Sequence[str]) -> list[Method]:
        """Every method at once, so that a mistake in the last is not found after the first has run."""
        if unknown := [name for name in names if name not in METHODS]:
            raise CurateError(f"--method {unknown[0]}: the methods are {', '.join(METHODS)}")
        if self.model and set(names) == {"local"}:
            raise CurateError("--method local asks no chat model; its own is chosen with --entailment-model")
        return [self._local() if name == "local" else self._agent(name) for name in dict.fromkeys(names)]

    def _local(self) -> Method:
        from curation.factcheck.local import Local

        if self.index is None:
            raise CurateError("--method local needs documents to search: give --corpus PATH, or --model for the agent")
        return Local.over(self.index, self.entailment_model, self.results)

    def _agent(self, name: str) -> Method:
        if self.model is None:
            raise CurateError(f"--method {name} needs a chat model: give --model NAME")
        require("inspect_ai", "eval", f"--method {name}")
        from dotenv import find_dotenv, load_dotenv

        from curation.factcheck.agent import Agent
        from curation.factcheck.protocol import BRIEFS
        from curation.factcheck.tools import ONLINE, OVER_CORPUS, TOOLS, open_tools

        if unknown := [tool for tool in self.tools if tool not in TOOLS]:
            raise CurateError(f"--tools: there is no {unknown[0]!r}; the tools are {', '.join(TOOLS)}")
        # Claims about local documents may be private, so they leave the machine only on request.
        unwanted = OVER_CORPUS if self.corpus is None else () if self.online else ONLINE
        wanted = self.tools or [tool for tool in TOOLS if tool not in unwanted]
        usable = [tool for tool in BRIEFS[name].tools if tool in wanted]
        load_dotenv(find_dotenv(usecwd=True))  # the services' keys may lie beside the model's
        tools, off = open_tools(usable, self.index if usable else None, self.results)
        reasons = [f"{tool} is off: {reason}" for tool, reason in off.items()]
        if BRIEFS[name].tools and (not tools or (off and self.tools)):
            raise CurateError(f"--method {name}: {'; '.join(reasons) or 'it uses none of the tools in --tools'}")
        if tools:
            progress.note("; ".join([f"{name}: tools {', '.join(tool.name for tool in tools)}", *reasons]))
        corpus = self.index.corpus.describe() if set(usable) & set(OVER_CORPUS) and self.index else None
        return Agent(name, tools, self.model, self.tool_calls, self.results, off, corpus)


def one_claim(text: str) -> str:
    claim = " ".join(text.encode(errors="replace").decode().split())
    if not claim:
        raise CurateError("the claim is empty")
    if len(claim) > LONGEST_CLAIM:
        raise CurateError(f"the claim has {len(claim):,} characters, and the limit is {LONGEST_CLAIM:,}")
    return claim


def askable(claims: Sequence[str]) -> list[str]:
    return [claim for claim in dict.fromkeys(claims) if 0 < len(claim) <= LONGEST_CLAIM]


def predict(method: Method, claims: Sequence[str]) -> list[Prediction]:
    """A prediction for every claim. A repeat is asked once, and a claim that cannot be asked is an abstention."""
    asked = askable(claims)
    found = dict(zip(asked, method.predict(asked), strict=True)) if asked else {}
    return [found.get(claim) or abstention(TOO_LONG if claim else EMPTY_CLAIM) for claim in claims]


def source(method: Method) -> dict[str, Any]:
    return {"method": method.name, **method.describe()}


def signature(method: Method) -> str:
    """The method, its model and its tools: what a calibration was made for."""
    described = method.describe()
    parts = [method.name, described["model"], *described.get("tools", ())]
    return " ".join([*parts, f"corpus {described['corpus']['digest']}"] if described.get("corpus") else parts)
