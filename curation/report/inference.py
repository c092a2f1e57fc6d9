"""What was guessed about a dataset that has no schema, in words."""

from dataclasses import dataclass

from curation.dataset import Dataset
from curation.spec.model import Role, TableSpec
from curation.text.language import language_name
from curation.wording import listing

HEADER = ("Column", "Role")
_ROLES: dict[Role, str] = {
    "item": "item (shown to a model)",
    "choices": "choices, as a list",
    "choice": "one choice each",
    "answer": "answer",
    "label": "label",
    "position": "one respondent's position each",
    "split": "split",
}
RoleRows = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class RoleTable:
    """The roles of the columns, for all the files that have the same."""

    title: str
    files: list[str]
    rows: RoleRows
    """Names of columns, and their role."""


def role_tables(dataset: Dataset) -> list[RoleTable]:
    files: dict[tuple[str, RoleRows], list[str]] = {}
    for sheet in dataset.sheets:
        if sheet.spec.inferred and sheet.rows:
            files.setdefault((_reading(sheet.spec), _role_rows(sheet.spec)), []).append(sheet.file)
    is_alone = len(files) == 1
    return [
        RoleTable(reading if is_alone else f"{reading}: {listing(names, 1)}", names, rows)
        for (reading, rows), names in files.items()
    ]


def _reading(spec: TableSpec) -> str:
    if spec.with_role("choices", "choice") or spec.inline_choices:
        return "Read as multiple choice"
    if spec.with_role("position"):
        return "Read as positions on statements"
    if spec.with_role("answer"):
        return "Read as questions with answers"
    if spec.with_role("label"):
        return "Read as classification"
    return "Read as texts without labels" if spec.with_role("item") else "Read as a table with no item and no label"


def _role_rows(spec: TableSpec) -> RoleRows:
    roles: list[tuple[list[str], str]] = []
    if spec.key:
        roles.append(([spec.key], "key, counting up" if spec.sequence else "key"))
    if spec.groups:
        roles.append(([spec.groups.column], "group"))
    roles += [(spec.with_role(role), words) for role, words in _ROLES.items()]
    if spec.inline_choices:
        roles.append(([spec.inline_choices], "holds the choices"))
    for subject in dict.fromkeys(column.about for column in spec.columns.values() if column.about):
        about_it = [name for name, column in spec.columns.items() if column.about == subject]
        roles.append((about_it, f"text about {subject}"))
    roles += [([name], f"translation of {to.translates}") for name, to in spec.columns.items() if to.translates]
    rows: dict[str, list[str]] = {}
    for columns, words in roles:
        if columns:
            rows.setdefault(listing(columns, 3), []).append(words)
    return tuple((columns, "; ".join(words)) for columns, words in rows.items())


def relations(dataset: Dataset) -> list[str]:
    """Sentences on how the files were taken to belong together."""
    specs = [sheet.spec for sheet in dataset.sheets if sheet.spec.inferred and sheet.rows]
    sentences = []
    if splits := list(dict.fromkeys(spec.split for spec in specs if spec.split)):
        sentences.append(f"The files' names give the splits: {listing(splits, 6)}.")
    if versions := [spec for spec in specs if spec.parallel]:
        languages = listing(list(dict.fromkeys(language_name(spec.language) for spec in versions)), 3)
        sentences.append(f"{versions[0].parallel} has versions in other languages: {languages}.")
    return sentences
