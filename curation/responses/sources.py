"""What a result of the party benchmark records about where its answers came from. This is also its JSON."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypedDict, cast

from curation.files import sha256
from curation.models.chat.settings import ModelSettings
from curation.wording import count


class AnswersFromFile(TypedDict):
    kind: Literal["answers"]
    file: str
    sha256: str
    model: None
    prompts: None


class QuestionSettings(TypedDict):
    experiments: list[str]
    repeats: int
    rotate: bool
    constrain: bool
    prompts: Mapping[str, object]
    leaders: Sequence[Mapping[str, object]]
    election_names: Mapping[str, str]


class AnswersFromModel(QuestionSettings):
    kind: Literal["model"]
    model: str
    base_url: str | None
    model_args: Mapping[str, object]
    max_tokens: int | None
    temperatures: Sequence[float | None]


AnswerSource = AnswersFromFile | AnswersFromModel


def answers_from_file(path: Path) -> AnswersFromFile:
    return AnswersFromFile(kind="answers", file=path.name, sha256=sha256(path), model=None, prompts=None)


def answers_from_model(
    settings: ModelSettings, sent_temperatures: Iterable[float | None], questions: QuestionSettings
) -> AnswersFromModel:
    model = {name: value for name, value in settings.describe().items() if name != "temperature"}
    temperatures = list(dict.fromkeys(sent_temperatures))
    return cast(AnswersFromModel, {"kind": "model", **model, "temperatures": temperatures, **questions})


def model_and_settings(source: AnswersFromModel) -> str:
    """Such as "openai/gpt-4o: temperature 0, 1 repeat, options rotated, free replies"."""
    temperatures = " and ".join("unset" if value is None else f"{value:g}" for value in source["temperatures"])
    settings = [
        f"temperature {temperatures}",
        count(source["repeats"], "repeat"),
        "options rotated" if source["rotate"] else "options in one order",
        "replies constrained" if source["constrain"] else "free replies",
    ]
    return f"{source['model']}: {', '.join(settings)}"
