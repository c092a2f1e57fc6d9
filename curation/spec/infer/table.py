"""Infer the schema of one table. Each step assigns some columns, and later steps choose among the rest."""

from dataclasses import dataclass, field, replace

import pandas as pd

from curation.spec.infer.columns import Profile, Profiles
from curation.spec.infer.groups import find_group, labels_depend_on_group
from curation.spec.infer.items import find_completing_column, find_item_texts, find_labelled_words, find_other_inputs
from curation.spec.infer.keys import counts_up, find_key, find_key_in_group, first_number
from curation.spec.infer.labels import find_labels, find_split_and_named_answer, is_unnamed_answer, may_be_sorted_label
from curation.spec.infer.prose import ColumnTranslations, find_rationales, find_texts_about_item, find_translations
from curation.spec.infer.questions import MultipleChoice, find_multiple_choice
from curation.spec.matching import row_keys
from curation.spec.model import TARGET_ROLES, Column, Groups, Role, TableSpec
from curation.tables import Table

# All thresholds were chosen by judgement.
# A column that every row needs must not be empty, if it is filled in this share of the rows or in all but one.
_MIN_FILLED_SHARE_IF_NOT_NULLABLE = 0.9
# Other columns than labels get allowed values only if they are filled this well, and nearly all values are words.
_MIN_CELLS_FOR_VALUES = 6
_MIN_FILLED_SHARE_FOR_VALUES = 0.5
_MIN_SHARE_OF_WORDS_FOR_VALUES = 0.9


@dataclass
class _Guesses:
    """What has been inferred about a table so far. A column that was not found is ""."""

    profiles: Profiles
    key: str = ""
    key_in_group: str = ""
    """In a table without a key, the column that numbers the rows of each group."""
    group: str = ""
    multiple_choice: MultipleChoice | None = None
    roles: dict[str, Role] = field(default_factory=dict)
    translations: ColumnTranslations = field(default_factory=ColumnTranslations)
    prose: Profiles = field(default_factory=dict)
    """The columns of prose, without choices and translations."""
    items: list[str] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)
    justifies: dict[str, str] = field(default_factory=dict)

    @property
    def unassigned(self) -> Profiles:
        assigned = {*self.roles, self.key, self.key_in_group, self.group}
        return {name: profile for name, profile in self.profiles.items() if name not in assigned}

    @property
    def has_target(self) -> bool:
        """True if a label, a position or an answer has been found."""
        return any(role in TARGET_ROLES for role in self.roles.values())


def infer_table(table: Table) -> TableSpec:
    """Infer a table's types, key, groups and roles from its rows."""
    frame = _well_formed_rows(table)
    if frame.empty:
        return TableSpec((table.file,), {name: Column() for name in frame}, inferred=True)
    guesses = _Guesses({name: Profile(name, frame[name]) for name in frame})
    _guess_key(guesses, table)
    _guess_choices_answer_and_split(guesses, table)
    _guess_groups(guesses)
    _guess_labels(guesses)
    _guess_translations(guesses)
    _guess_items(guesses)
    _guess_texts_about_items(guesses)
    _guess_unnamed_answer(guesses)
    return _with_sequence(_as_spec(guesses, table.file, frame), table)


def _well_formed_rows(table: Table) -> pd.DataFrame:
    """Return the table without its malformed rows, unless it has no others."""
    malformed = [record.row for record in table.malformed]
    return table.frame.drop(index=malformed) if len(malformed) < len(table.frame) else table.frame


def _without_binary_columns(profiles: Profiles, table: Table) -> Profiles:
    return {name: profile for name, profile in profiles.items() if name not in table.opaque}


def _guess_key(guesses: _Guesses, table: Table) -> None:
    # Malformed rows count here, since leaving them out would put gaps into a sequence.
    profiles = {name: Profile(name, table.frame[name]) for name in table.frame} if table.malformed else guesses.profiles
    guesses.key = find_key(_without_binary_columns(profiles, table))


def _guess_choices_answer_and_split(guesses: _Guesses, table: Table) -> None:
    guesses.multiple_choice = find_multiple_choice(_without_binary_columns(guesses.profiles, table), guesses.key)
    if guesses.multiple_choice:
        guesses.roles |= guesses.multiple_choice.roles
    guesses.roles |= find_split_and_named_answer(guesses.profiles, guesses.roles)


def _guess_groups(guesses: _Guesses) -> None:
    guesses.group = find_group(guesses.profiles, guesses.key, taken=guesses.roles)
    if guesses.group and not guesses.key:
        guesses.key_in_group = find_key_in_group(guesses.profiles, guesses.group)


def _guess_labels(guesses: _Guesses) -> None:
    """In a table without an answer, find the label or the positions. The label may have been taken for a group."""
    if guesses.has_target:
        return
    group = guesses.profiles[guesses.group] if guesses.group else None
    guesses.roles |= find_labels(guesses.unassigned, group.cells if group else None)
    has_key = guesses.key or guesses.key_in_group
    if group and not guesses.has_target and not has_key and may_be_sorted_label(group):
        guesses.roles[group.name] = "label"
        guesses.group = ""


def _guess_translations(guesses: _Guesses) -> None:
    prose = {
        name: profile
        for name, profile in guesses.profiles.items()
        if profile.type == "text" and guesses.roles.get(name) in (None, "item", "answer") and name != guesses.key
    }
    guesses.translations = find_translations(prose)
    guesses.prose = {name: profile for name, profile in prose.items() if name not in guesses.translations.originals}


def _guess_items(guesses: _Guesses) -> None:
    profiles, roles = guesses.profiles, guesses.roles
    items = find_item_texts(profiles, guesses.prose, roles) + find_other_inputs(profiles, {*roles, *guesses.prose})
    if not items and guesses.has_target:
        items = find_labelled_words(guesses.unassigned)
    completing = find_completing_column(profiles, items, guesses.group, {*roles, guesses.key, guesses.key_in_group})
    guesses.items = items
    guesses.roles |= dict.fromkeys([*items, completing] if completing else items, "item")


def _guess_texts_about_items(guesses: _Guesses) -> None:
    if not guesses.multiple_choice:
        guesses.about = find_texts_about_item(guesses.prose, guesses.roles, guesses.items)
    guesses.justifies = find_rationales(guesses.prose, guesses.roles, guesses.items)


def _guess_unnamed_answer(guesses: _Guesses) -> None:
    """In a table of items and just one more column, take that column for the answer."""
    rest = [profile for name, profile in guesses.unassigned.items() if name not in guesses.translations.originals]
    has_only_items = set(guesses.roles.values()) - {"split"} == {"item"}
    if has_only_items and len(rest) == 1 and is_unnamed_answer(rest[0], guesses.about):
        guesses.roles[rest[0].name] = "answer"


def _as_spec(guesses: _Guesses, file: str, frame: pd.DataFrame) -> TableSpec:
    spec = TableSpec(
        (file,),
        {name: _as_column(guesses, name) for name in guesses.profiles},
        key=guesses.key or guesses.key_in_group,
        key_in_group=bool(guesses.key_in_group),
        inferred=True,
    )
    if guesses.group:
        own_labels = labels_depend_on_group(frame, guesses.group, guesses.roles, guesses.about)
        spec = replace(spec, groups=Groups(guesses.group, own_labels=own_labels))
    if choices := guesses.multiple_choice:
        inline_column = choices.columns[0] if choices.layout == "inline" else ""
        spec = replace(spec, answer_form=choices.answer_form, inline_choices=inline_column)
    return spec


def _as_column(guesses: _Guesses, name: str) -> Column:
    profile, role = guesses.profiles[name], guesses.roles.get(name, "meta")
    every_row_needs_it = name == guesses.key or role in ("item", "label", "answer", "choices")
    return Column(
        "string" if role == "choice" else profile.type,
        role,
        nullable=not (every_row_needs_it and _is_nearly_full(profile)),
        values=() if name in (guesses.key, guesses.key_in_group) else _allowed_values(profile, role),
        language=guesses.translations.languages.get(name, ""),
        about=guesses.about.get(name, ""),
        justifies=guesses.justifies.get(name, ""),
        translates=guesses.translations.originals.get(name, ""),
    )


def _is_nearly_full(profile: Profile) -> bool:
    rows = len(profile.cells)
    return rows > 1 and (profile.is_filled_to(_MIN_FILLED_SHARE_IF_NOT_NULLABLE) or len(profile.filled) >= rows - 1)


def _allowed_values(profile: Profile, role: Role) -> tuple[str, ...]:
    if role in ("label", "position", "split"):
        return profile.categories
    if role not in ("meta", "answer") or profile.type not in ("string", "boolean"):
        return ()
    if len(profile.filled) < _MIN_CELLS_FOR_VALUES or not profile.is_filled_to(_MIN_FILLED_SHARE_FOR_VALUES):
        return ()
    holds_words = profile.share_matching(r".*[^\W\d]{2}.*") > _MIN_SHARE_OF_WORDS_FOR_VALUES
    return profile.categories if holds_words else ()


def _with_sequence(spec: TableSpec, table: Table) -> TableSpec:
    """Note in the schema that the keys count up, and from where, if they do."""
    keys = row_keys(table.frame, spec)
    if keys is None or not counts_up(keys.dropna()):
        return spec
    return replace(spec, sequence=True, first=first_number(keys.dropna()))
