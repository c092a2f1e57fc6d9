"""The tools that a model may use, and the record of what they gave it."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from curation.factcheck import sandbox, search
from curation.factcheck.query import ReleaseDatabase
from curation.factcheck.records import LEVELS, Evidence, Prediction, Step, ToolError
from curation.factcheck.retrieval import Index
from curation.models.chat.keys import public_url, redact
from curation.spec.model import Schema
from curation.text.normalise import excerpt

ONLINE = ("web_search", "arxiv_search", "semantic_scholar_search")
OVER_CORPUS = ("corpus_search", "query_data")
TOOLS = (*ONLINE, "code_execute", *OVER_CORPUS)
LONGEST_INPUT = 8000
_LONGEST_OUTPUT = 3000
_LONGEST_SNIPPET = 900
# Only a reader can tell an official document from a forum post, so for these tools the model's word decides.
_ALSO_BEARS = {"web_search": ("L3", "L4"), "corpus_search": ("L4",)}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameter: str
    run: Callable[[str], list[Evidence]]
    backend: str
    """The service behind it, or the kind of index."""


class _OffError(Exception):
    """Why a tool cannot be offered."""


def open_tools(
    names: Sequence[str], index: Index | None, results: int, settings: Mapping[str, str] = os.environ
) -> tuple[list[Tool], dict[str, str]]:
    """The named tools that can work here, and for each of the others the reason why it is off."""
    tools, off = [], {}
    for name in names:
        try:
            tools.append(_open(name, index, results, settings))
        except _OffError as reason:
            off[name] = str(reason)
    return tools, off


def _open(name: str, index: Index | None, results: int, settings: Mapping[str, str]) -> Tool:
    if name in ONLINE:
        client, description = {
            "web_search": (search.web_search, "Search the web."),
            "arxiv_search": (search.arxiv_search, "Search arXiv for papers that hold all of a few keywords."),
            "semantic_scholar_search": (search.semantic_scholar_search, "Search published papers of every field."),
        }[name]
        if not (service := client(settings)):
            raise _OffError("none of SEARXNG_URL, BRAVE_API_KEY and TAVILY_API_KEY is set")
        backend = f"{service.service.name} {public_url(service.service.url)}"
        return Tool(name, description, "query", partial(service, limit=results), backend)
    if name == "code_execute":
        if reason := sandbox.why_off():
            raise _OffError(reason)
        description = (
            "Run Python and get what it prints. It has math, statistics, decimal, itertools, collections, datetime, "
            f"re and json; no network, files or packages; and {sandbox.SECONDS:g} seconds."
        )
        return Tool(name, description, "code", _executed(name, sandbox.run_code), "Monty")
    if index is None:
        raise _OffError("there is no --corpus")
    corpus = index.corpus
    if name == "corpus_search":
        backend = index.ranking
        description = "Search the user's documents by keywords."
        return Tool(
            name, description, "query", lambda query: [hit.source for hit in index.search([query], results)[0]], backend
        )
    if corpus.release is None:
        raise _OffError("the corpus is not a release")
    database = ReleaseDatabase(corpus.release.path / "data")
    description = f"Run one SQLite SELECT on the dataset {corpus.name}. Its tables: {database.tables}"
    description += _codes(corpus.release.schema)
    return Tool(name, description, "sql", _executed(name, database.query), "SQLite")


def _codes(schema: Schema) -> str:
    """What coded values mean, without which a query cannot tell 1 from "agree"."""
    coded: dict[str, dict[str, None]] = {}
    for spec in schema.tables:
        for name, column in spec.columns.items():
            if legend := ", ".join(f"{code} is {meaning}" for code, meaning in column.meanings.items()):
                coded.setdefault(legend, {})[name] = None
    return "".join(f". In {', '.join(names)}: {legend}" for legend, names in coded.items())


def _executed(name: str, run: Callable[[str], str]) -> Callable[[str], list[Evidence]]:
    return lambda program: [Evidence(name, program, run(program), "L1")]


def as_data(value: object) -> str:
    """JSON without a literal `<`, so that no text inside can close its string or pass for a chat template's token."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


@dataclass
class Casebook:
    """What was asked and retrieved for one claim. A verdict is held against it."""

    tools: Sequence[Tool]
    steps: list[Step] = field(default_factory=list)
    sources: list[Evidence] = field(default_factory=list)
    levels: set[str] = field(default_factory=set)
    outage: bool = False
    """An outside service failed."""

    @property
    def only_failed(self) -> bool:
        """Nothing was retrieved, and a failure may be the reason."""
        return not self.sources and any(step.error for step in self.steps)

    def use(self, name: str, text: object) -> str:
        """Run a tool, and word its results or its failure for the model."""
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            offered = ", ".join(tool.name for tool in self.tools) or "none"
            return self.refuse("unknown tool", name, f"there is no such tool; the tools are: {offered}")
        if not isinstance(text, str) or not text.strip():
            return self.refuse(name, "", f"give it one text, `{tool.parameter}`")
        if len(text) > LONGEST_INPUT:
            return self.refuse(name, text, f"the input is longer than {LONGEST_INPUT:,} characters")
        try:
            found = [_shortened(source) for source in tool.run(encodable(text))]
        except ToolError as error:
            self.outage |= name in ONLINE
            return self.refuse(name, text, excerpt(redact(str(error)), 400))
        self.steps.append(Step(name, encodable(text), len(found)))
        self.sources += [source for source in dict.fromkeys(found) if source not in self.sources]
        if found:
            self.levels |= {*(source.level for source in found), *_ALSO_BEARS.get(name, ())}
        shown = [self._shown(source) for source in found]
        return as_data({"tool": name, "status": "ok" if found else "no results", "results": shown})

    def refuse(self, name: str, text: str, cause: str) -> str:
        self.steps.append(Step(name, encodable(text[:LONGEST_INPUT]), error=cause))
        meaning = "The tool gave no answer. This says nothing about the claim, or about whether evidence exists."
        return as_data({"tool": name, "status": "failed", "error": cause, "meaning": meaning})

    def _shown(self, source: Evidence) -> dict[str, str]:
        ref = f"S{self.sources.index(source) + 1}"
        if source.level == "L1":
            return {"ref": ref, "output": source.text}
        return {"ref": ref, "address": source.address, "title": source.title, "text": source.text}

    def ground(self, prediction: Prediction, cited: Sequence[str]) -> Prediction:
        """Keep the citations that were retrieved, and lower a source level that no tool's answer bears out."""
        known: dict[str, list[Evidence]] = {}
        for number, source in enumerate(self.sources, 1):
            for name in {_citation(name) for name in (f"S{number}", source.address, source.title)}:
                known.setdefault(name, []).append(source)
        known.pop("", None)
        # "L1" sorts first, and a verdict that names no level gets the strongest that was reached.
        natural = {source.level for source in self.sources} | {"L5"}
        claimed = level = prediction.source_level
        if claimed not in self.levels | natural:
            level = min(other for other in natural if other > claimed)
        return replace(
            prediction,
            sources=tuple(dict.fromkeys(source for name in cited for source in known.get(_citation(name), ()))),
            unretrieved=tuple(dict.fromkeys(name for name in cited if _citation(name) not in known)),
            source_level=level,
            claimed_level=claimed if claimed in LEVELS and claimed != level else "",
            steps=tuple(self.steps),
        )


def _shortened(source: Evidence) -> Evidence:
    longest = _LONGEST_OUTPUT if source.level == "L1" else _LONGEST_SNIPPET
    title, text = (part if len(part) <= longest else part[:longest] + " [cut]" for part in (source.title, source.text))
    return Evidence(encodable(source.address[:_LONGEST_OUTPUT]), encodable(title), encodable(text), source.level)


def _citation(name: str) -> str:
    return name.strip(" []").casefold().removeprefix("https://").removeprefix("http://").rstrip("/")


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no request or log can."""
    return text.encode(errors="replace").decode()
