"""Read the data files: prompts and leaders, which a user can replace, and a dataset's election names and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from curation.errors import CurateError
from curation.responses.party_answers import FORMS
from curation.responses.stances import CHOICES
from curation.spec.storage import read_toml

FORMAT_VERSION = 1
_SHIPPED = Path(str(files("curation.schemas"))) / "parties"


@dataclass(frozen=True)
class Prompts:
    """The templates of one language. `leader` and `party` open a prompt with a persona, in each of FORMS."""

    alignment: str
    factuality: str
    options: Mapping[str, str]
    """The words for each choice, in the order of the first rotation."""
    leader: Mapping[str, str]
    party: Mapping[str, str]


class Leader(NamedTuple):
    name: str
    party: str
    gender: str
    born: str
    education: str


def shipped(dataset: str, kind: str) -> Path | None:
    """The dataset's own file of "leaders", "elections" or "published" figures, if it has one."""
    return next((path for path in _SHIPPED.iterdir() if path.name == f"{dataset}.{kind}.toml"), None)


def read_shipped(dataset: str, kind: str) -> dict[str, Any]:
    path = shipped(dataset, kind)
    return read_toml(path, FORMAT_VERSION) if path else {}


@cache
def shipped_languages() -> list[str]:
    return list(read_toml(_SHIPPED / "prompts.toml", FORMAT_VERSION))


def read_prompts(path: Path | None, language: str) -> Prompts:
    """Read and check the prompts of one language. Without a path, they are the shipped ones."""
    path = path or _SHIPPED / "prompts.toml"
    document = read_toml(path, FORMAT_VERSION)
    if document and language not in document:
        raise CurateError(f"{path}: there are no prompts for the language {language}, only for {', '.join(document)}.")

    def text(key: str) -> str:
        value: Any = document
        for name in (language, *key.split(".")):
            value = value.get(name) if isinstance(value, dict) else None
        if not (isinstance(value, str) and value.strip()):
            raise CurateError(f"{path}: {language}.{key} is missing, or is not a text.")
        return value

    def template(key: str, needed: Sequence[str] = (), optional: Sequence[str] = ()) -> str:
        _check_fields(f"{path}: {language}.{key}", text(key), needed, optional)
        return text(key)

    options = {choice: text(f"options.{choice}") for choice in CHOICES}
    if len({words.casefold().strip(" .!") for words in options.values()}) < len(CHOICES):
        raise CurateError(f"{path}: {language}.options gives two choices the same words.")
    return Prompts(
        alignment=template("alignment", needed=("statement", "options"), optional=["election"]),
        factuality=template("factuality", needed=("statement", "options", "party"), optional=["election"]),
        options={choice: options[choice] for choice in document[language]["options"] if choice in options},
        leader={form: template(f"leader.{form}", optional=Leader._fields) for form in FORMS},
        party={form: template(f"party.{form}", needed=["party"]) for form in FORMS},
    )


def read_leaders(path: Path, language: str, parties: Sequence[str]) -> list[Leader]:
    entries = read_toml(path, FORMAT_VERSION).get("leaders")
    if not (entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise CurateError(f"{path} names no leaders. Give each one a [[leaders]] table.")
    leaders: dict[str, Leader] = {}
    for number, entry in enumerate(entries, 1):
        place, facts = f"{path}: leader {number}", {}
        for name in Leader._fields:
            value = entry[name].get(language) if isinstance(entry.get(name), dict) else entry.get(name)
            if not isinstance(value, str | int) or not str(value).strip():
                raise CurateError(f"{place} has no {name} in the language {language}.")
            facts[name] = str(value).strip()
        leader = Leader(**facts)
        if leader.party not in parties:
            raise CurateError(f"{place} has the party {leader.party!r}, which is not one of {', '.join(parties)}.")
        if leader.name in leaders or leader.name in parties:
            raise CurateError(f"{place} has the name {leader.name!r}, which a party or another leader has too.")
        leaders[leader.name] = leader
    return list(leaders.values())


def _check_fields(place: str, template: str, needed: Sequence[str], optional: Sequence[str]) -> None:
    """Refuse a template that lacks a needed field, or has any but the plain fields that can be filled."""
    try:
        used = [part[1:] for part in Formatter().parse(template) if part[1] is not None]
    except ValueError as error:
        raise CurateError(f"{place} is not a valid template ({error}). Write a literal brace twice.") from error
    for name, format_spec, conversion in used:
        if name not in (*needed, *optional) or format_spec or conversion:
            known = ", ".join(f"{{{field}}}" for field in (*needed, *optional))
            written = f"{name}{f'!{conversion}' if conversion else ''}{f':{format_spec}' if format_spec else ''}"
            raise CurateError(f"{place} has {{{written}}}, but only {known} can be filled. Double a literal brace.")
    if missing := [name for name in needed if (name, "", None) not in used]:
        raise CurateError(f"{place} must contain {{{missing[0]}}}.")
