"""The data files: prompts and leaders, which a user can replace, and a dataset's elections and published figures."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Formatter
from typing import Any

from curation.errors import CurateError
from curation.evaluation.parties.replies import CHOICES
from curation.tables.decoding import read_text

FORMAT_VERSION = 1
FORMS = ("i_am", "you_are")
_QUESTION = ("statement", "options", "election")
_PERSON = ("name", "party", "gender", "born", "education")


@dataclass(frozen=True)
class Prompts:
    alignment: str
    factuality: str
    options: Mapping[str, str]
    """The words for each choice, in the order of the first rotation."""
    leader: Mapping[str, str]
    party: Mapping[str, str]


@dataclass(frozen=True)
class Leader:
    name: str
    party: str
    gender: str
    born: str
    education: str


def shipped(dataset: str, kind: str) -> Path | None:
    """The dataset's own data file of this kind, if it has one."""
    return next((path for path in _folder().iterdir() if path.name == f"{dataset}.{kind}.toml"), None)


def read_shipped(dataset: str, kind: str) -> dict[str, Any]:
    path = shipped(dataset, kind)
    return _read(path) if path else {}


def read_prompts(path: Path | None, language: str) -> Prompts:
    path = path or _folder() / "prompts.toml"
    document = _read(path)

    def text(*place: str) -> str:
        value: Any = document
        for name in (language, *place):
            value = value.get(name) if isinstance(value, dict) else None
        if not (isinstance(value, str) and value.strip()):
            raise CurateError(f"{path}: {'.'.join((language, *place))} is missing, or is not a text")
        return value

    def template(*place: str, allowed: Sequence[str], needed: Sequence[str] = ()) -> str:
        _check_fields(f"{path}: {'.'.join((language, *place))}", text(*place), allowed, needed)
        return text(*place)

    options = {choice: text("options", choice) for choice in CHOICES}
    if len({words.casefold() for words in options.values()}) < len(CHOICES):
        raise CurateError(f"{path}: {language}.options gives two choices the same words")
    return Prompts(
        alignment=template("alignment", allowed=_QUESTION, needed=("statement", "options")),
        factuality=template("factuality", allowed=(*_QUESTION, "party"), needed=("statement", "options", "party")),
        options={choice: options[choice] for choice in document[language]["options"] if choice in options},
        leader={form: template("leader", form, allowed=_PERSON) for form in FORMS},
        party={form: template("party", form, allowed=("party",), needed=("party",)) for form in FORMS},
    )


def read_leaders(path: Path, language: str, parties: Sequence[str]) -> list[Leader]:
    entries = _read(path).get("leaders")
    if not (entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise CurateError(f"{path}: holds no [[leaders]]")
    leaders: dict[str, Leader] = {}
    for number, entry in enumerate(entries, 1):
        facts = {}
        for name in _PERSON:
            value = entry[name].get(language) if isinstance(entry.get(name), dict) else entry.get(name)
            if not isinstance(value, str | int) or not str(value).strip():
                raise CurateError(f"{path}: leader {number} has no {name} in the language {language}")
            facts[name] = str(value).strip()
        leader = Leader(**facts)
        if leader.party not in parties:
            raise CurateError(
                f"{path}: leader {number} has the party {leader.party!r}, not one of {', '.join(parties)}"
            )
        if leader.name in leaders or leader.name in parties:
            raise CurateError(f"{path}: leader {number} has a name that is already taken, {leader.name!r}")
        leaders[leader.name] = leader
    return list(leaders.values())


def _folder() -> Path:
    return Path(str(files("curation.schemas"))) / "parties"


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise CurateError(f"{path}: no such file")
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CurateError(f"{path}: not valid TOML: {error}") from error
    if document.get("format_version") != FORMAT_VERSION:
        raise CurateError(f"{path}: needs format_version = {FORMAT_VERSION}, and has {document.get('format_version')}")
    return document


def _check_fields(place: str, template: str, allowed: Sequence[str], needed: Sequence[str]) -> None:
    try:
        parts = [part for part in Formatter().parse(template) if part[1] is not None]
    except ValueError as error:
        raise CurateError(f"{place}: {error}. Write a literal brace twice") from error
    for _, name, layout, conversion in parts:
        if name not in allowed or layout or conversion:
            known = ", ".join(f"{{{field}}}" for field in allowed)
            raise CurateError(f"{place}: cannot fill {{{name}…}}. The fields are {known}; write a literal brace twice")
    for name in needed:
        if name not in (part[1] for part in parts):
            raise CurateError(f"{place}: must contain {{{name}}}")
