"""The options that `check` and `eval claims` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from curation.commands._model_options import MaxTokens, ModelOptions, Temperature
from curation.commands._options import split
from curation.errors import CurateError

if TYPE_CHECKING:
    from curation.factcheck.methods import MethodSetup

RESULTS = 5
MAX_TOKENS = 4096

Corpus = Annotated[
    Path | None,
    typer.Option("--corpus", metavar="PATH", help="Documents, tables or a release to search; 'sample' is bundled."),
]
Embeddings = Annotated[bool, typer.Option("--embeddings", help="Search the corpus by meaning as well as by words.")]
EntailmentModel = Annotated[
    str | None,
    typer.Option("--entailment-model", metavar="NAME", help="The judge of the local method: a hub name or a folder."),
]
Tools = Annotated[
    list[str] | None,
    typer.Option(
        "--tools",
        metavar="NAME,...",
        help="Only these: web_search, arxiv_search, semantic_scholar_search, code_execute, corpus_search, query_data.",
    ),
]
Online = Annotated[bool, typer.Option("--online", help="Use outside services even though there is a --corpus.")]
ToolCalls = Annotated[
    Literal["auto", "native", "json"],
    typer.Option("--tool-calls", help="How the model calls tools; auto turns to constrained JSON if it has to."),
]
Results = Annotated[int, typer.Option("--results", min=1, max=200, help="How many results each search returns.")]
Calibration = Annotated[
    Path | None,
    typer.Option("--calibration", metavar="FILE", help="Apply a calibration that `eval claims --save` wrote."),
]


@dataclass(frozen=True)
class MethodOptions:
    """What the fact-checking methods search, and how they use their models."""

    corpus: Corpus = None
    embeddings: Embeddings = False
    entailment_model: EntailmentModel = None
    results: Results = RESULTS
    calibration: Calibration = None
    tools: Tools = None
    online: Online = False
    tool_calls: ToolCalls = "auto"
    temperature: Temperature = None
    max_tokens: MaxTokens = MAX_TOKENS

    def setup(self, asking: ModelOptions) -> "MethodSetup":
        from curation.factcheck.methods import MethodSetup

        # Without this check, a forgotten --model would run the local method in silence.
        need_model = {
            "--base-url": asking.base_url,
            "--model-arg": asking.model_arg,
            "--tools": self.tools,
            "--online": self.online,
        }
        if asking.model is None and (given := [flag for flag, value in need_model.items() if value]):
            raise CurateError(f"{given[0]} applies only with --model.")
        return MethodSetup(
            model=asking.settings(self.temperature, self.max_tokens),
            corpus=self.corpus,
            embeddings=self.embeddings,
            entailment_model=self.entailment_model,
            tools=split(self.tools),
            online=self.online,
            tool_calls=self.tool_calls,
            results=self.results,
            log_dir=asking.log_dir,
        )
