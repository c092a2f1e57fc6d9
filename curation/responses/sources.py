"""What a result of the party benchmark records about where its answers came from. This is also its JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from curation.files import sha256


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
