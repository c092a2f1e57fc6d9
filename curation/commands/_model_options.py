"""The options of every command that asks a chat model, as groups for `with_option_groups`."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from curation.models.chat.settings import CONNECTIONS, RETRIES, TIMEOUT, ModelSettings, parse_model_args

LOG_DIR = Path("logs")

Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help="PROVIDER/NAME, as in openai/gpt-4o or hf/HuggingFaceTB/SmolLM2-135M-Instruct; "
        "with --base-url, the name that the server uses.",
    ),
]
BaseUrl = Annotated[
    str | None,
    typer.Option(
        "--base-url", metavar="URL", help="An OpenAI-compatible server. Its key, if any, is read from CURATE_API_KEY."
    ),
]
ModelArgs = Annotated[
    list[str] | None,
    typer.Option("--model-arg", "-M", metavar="NAME=VALUE", help="An argument for the provider. May be repeated."),
]
Temperature = Annotated[float | None, typer.Option("--temperature", min=0, help="Sampling temperature.")]
MaxTokens = Annotated[int | None, typer.Option("--max-tokens", min=1, help="The longest reply, in tokens.")]
Connections = Annotated[int, typer.Option("--connections", min=1, help="Requests in flight at once.")]
Retries = Annotated[int, typer.Option("--retries", min=0, help="Further tries after a rate limit or a server error.")]
Timeout = Annotated[int, typer.Option("--timeout", min=1, help="Seconds to wait for one reply.")]
KeepGoing = Annotated[
    bool, typer.Option("--keep-going", help="Score what was answered even if some requests failed after all retries.")
]
LogDir = Annotated[
    Path, typer.Option("--log-dir", metavar="DIR", help="Logs and finished requests; a run resumes from them.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Count the requests and send none.")]


@dataclass(frozen=True)
class ModelOptions:
    """Which model to ask, one request at a time."""

    model: Model = None
    base_url: BaseUrl = None
    model_arg: ModelArgs = None
    retries: Retries = RETRIES
    timeout: Timeout = TIMEOUT
    log_dir: LogDir = LOG_DIR

    def settings(self, temperature: float | None, max_tokens: int | None) -> ModelSettings | None:
        """The settings of the model, or None if none is named. This also loads the API keys from `.env`."""
        if self.model is None:
            return None
        load_env_file()
        return ModelSettings(
            self.model,
            self.base_url,
            parse_model_args(self.model_arg or ()),
            temperature,
            max_tokens,
            connections=1,
            retries=self.retries,
            timeout=self.timeout,
            log_dir=self.log_dir,
        )


@dataclass(frozen=True)
class BatchOptions(ModelOptions):
    """Which model to ask, for a command that sends many requests."""

    connections: Connections = CONNECTIONS
    keep_going: KeepGoing = False
    dry_run: DryRun = False

    def settings(self, temperature: float | None, max_tokens: int | None) -> ModelSettings | None:
        settings = super().settings(temperature, max_tokens)
        return settings and replace(settings, connections=self.connections, keep_going=self.keep_going)


def load_env_file() -> None:
    """Read API keys from a `.env` file in the current folder or above it."""
    with suppress(ImportError):  # without the extra `eval`, the library says what to install
        from dotenv import find_dotenv, load_dotenv

        load_dotenv(find_dotenv(usecwd=True))
