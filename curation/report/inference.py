"""What was guessed about a dataset that has no schema, in words."""

from dataclasses import dataclass

from curation.analysis.repeats.joined_splits import joined_splits
from curation.analysis.repeats.splits import has_telling_name
from curation.analysis.separate_answers import is_guessed_side
from curation.dataset import Dataset
from curation.grouping import grouped
from curation.shapes.columns import Content
from curation.shapes.preferences import Preferences
from curation.shapes.texts import Texts
from curation.shapes.translations import Translations
from curation.spec.model import TARGET_ROLES, Role, TableSpec
from curation.text.language import language_name
from curation.wording import count, listing

HEADER = ("Column", "Role")
_ROLES: dict[Role, str] = {
    "item": "item (shown to a model)",
    "choices": "choices, as a list",
    "choice": "one choice each",
    "answer": "answer",
    "label": "label",
    "position": "one respondent's position each",
    "wrong": "wrong answers",
    "solution": "solution (the working that leads to the answer)",
    "tests": "tests",
    "offset": "where the answer starts",
    "split": "split",
}
_ROLES_OF_REPLIES: dict[Role, str] = {"answer": "answer (the chosen reply)", "wrong": "wrong (the rejected reply)"}
_CONTENTS: dict[Content, str] = {
    "passage": "passage",
    "turns": "turns of a conversation",
    "tokens": "tokens",
    "tags": "one tag a token",
    "spans": "spans of the passage",
    "code": "code",
    "formula": "formula",
    "media": "names of files",
    "score": "a score",
    "lines": "several lines an item",
    "lettered": "each after its letter",
    "ids": "ids",
    "speakers": "who speaks in each turn",
}
RoleRows = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class RoleTable:
    """The roles of the columns, for all the files that have the same."""

    title: str
    files: list[str]
    rows: RoleRows
    """Names of columns, and their role."""


def reading_titles(dataset: Dataset) -> dict[str, str]:
    """For each file, the words that follow "Read as"."""
    translations = (sheet for sheet in dataset.sheets if sheet.spec.shape is Translations)
    titles = {sheet.spec.parallel: "the sources of translations" for sheet in translations}
    texts = {sheet.file for sheet in dataset.sheets if sheet.spec.shape is Texts}
    with_answers = (sheet.spec for sheet in dataset.sheets if sheet.spec.key and sheet.spec.with_role(*TARGET_ROLES))
    answered = texts & {spec.columns[spec.key].refers_to for spec in with_answers if spec.key in spec.columns}
    answered |= {sheet.spec.answers_to for sheet in dataset.sheets}
    titles |= dict.fromkeys(answered, "items whose answers are in another file")
    return {sheet.file: titles.get(sheet.file, sheet.spec.shape.title) for sheet in dataset.sheets}


def role_tables(dataset: Dataset) -> list[RoleTable]:
    files: dict[tuple[str, RoleRows], list[str]] = {}
    titles = reading_titles(dataset)
    for sheet in dataset.sheets:
        if sheet.spec.inferred and sheet.rows:
            files.setdefault((f"Read as {titles[sheet.file]}", _role_rows(sheet.spec)), []).append(sheet.file)
    is_alone = len(files) == 1
    return [
        RoleTable(reading if is_alone else f"{reading}: {listing(names, 1)}", names, rows)
        for (reading, rows), names in files.items()
    ]


def _role_rows(spec: TableSpec) -> RoleRows:
    """One row for all the columns that have the same description."""
    words_by_column = grouped((name, words) for columns, words in _descriptions(spec) for name in columns)
    for name in (name for name, column in spec.columns.items() if column.may_be_input):
        words_of_column = words_by_column.setdefault(name, [])
        words_of_column.append("may be input" if words_of_column else "no role, but may be input to a model")
    # If no item or no answer was found, list the other columns too, so that the user can name one.
    if not (spec.with_role("item", "wrong") and spec.with_role(*TARGET_ROLES)):
        words_by_column |= {name: ["no role"] for name in spec.columns if name not in words_by_column}
    columns_by_words = grouped(("; ".join(all_words), name) for name, all_words in words_by_column.items())
    return tuple((listing(columns, 4), words) for words, columns in columns_by_words.items())


def _descriptions(spec: TableSpec) -> list[tuple[list[str], str]]:
    """Pairs of some columns and a few words on them. A column may be in several pairs."""
    roles: list[tuple[list[str], str]] = []
    if spec.key:
        roles.append(([spec.key], "key, counting up" if spec.sequence else "key"))
    if spec.groups:
        roles.append(([spec.groups.column], "group"))
    words_by_role = _ROLES | _ROLES_OF_REPLIES if spec.shape is Preferences else _ROLES
    roles += [(spec.with_role(role), words) for role, words in words_by_role.items()]
    roles += [(spec.holding(content), words) for content, words in _CONTENTS.items()]
    for name, column in spec.columns.items():
        if column.lists_labels:
            roles.append(([name], f"several between {column.separator!r}, in any order"))
    if len(spec.columns) == 1:
        roles.append((spec.holding("tokens"), "each is followed by its tags"))
    roles.append(([name for name, column in spec.columns.items() if column.guessed], "a guess"))
    if spec.answer_form == "marked":
        roles.append((spec.with_role("choices"), "says which are right"))
    if spec.inline_choices:
        roles.append(([spec.inline_choices], "holds the choices"))
    for subject in dict.fromkeys(column.about for column in spec.columns.values() if column.about):
        about_it = [name for name, column in spec.columns.items() if column.about == subject]
        roles.append((about_it, f"checked for fit with {subject}"))
    roles += [([name], f"translation of {to.translates}") for name, to in spec.columns.items() if to.translates]
    roles += [([name], "ids of rows in another file") for name, column in spec.columns.items() if column.refers_to]
    return roles


def relations(dataset: Dataset) -> list[str]:
    """Sentences on how the files were taken to belong together."""
    specs = [sheet.spec for sheet in dataset.sheets if sheet.spec.inferred and sheet.rows]
    sentences = []
    splits = list(dict.fromkeys(spec.split for spec in specs if spec.split))
    if named := list(filter(has_telling_name, splits)):
        sentences.append(f"The files' names give the splits: {listing(named, 6)}.")
    if specs and (joined := dataset.shared(joined_splits, dataset)):
        sentences.append(f"By their names, these are searched for leaks as splits: {listing(list(joined), 4)}.")
    if others := [split for split in splits if split not in named]:
        sentences.append(f"These have such items too, so they are compared with the splits: {listing(others, 4)}.")
    if versions := [spec for spec in specs if spec.parallel]:
        originals = list(dict.fromkeys(spec.parallel for spec in versions))
        languages = listing(list(dict.fromkeys(language_name(spec.language) for spec in versions)), 3)
        verb = "has" if len(originals) == 1 else "have"
        sentences.append(f"{listing(originals, 2)} {verb} versions in other languages: {languages}.")
    for target, sources in _links(dataset).items():
        sentences.append(f"The ids in {listing(sources, 2)} name rows of {target}.")
    if answers := [sheet for sheet in dataset.sheets if sheet.spec.inferred and sheet.spec.answers_to]:
        more = f", and likewise {count(len(answers) - 1, 'more file')}" if answers[1:] else ""
        verb = "is guessed to have" if is_guessed_side(answers[0].spec) else "has"
        sentences.append(f"{answers[0].file} {verb} the answers to {answers[0].spec.answers_to} line by line{more}.")
    return sentences


def _links(dataset: Dataset) -> dict[str, list[str]]:
    """For each file that others were taken to refer to, those others."""
    return grouped(
        (column.refers_to, sheet.file)
        for sheet in dataset.sheets
        for column in sheet.spec.columns.values()
        if sheet.spec.inferred and column.refers_to
    )
