"""Infer the schema of one table. Each step assigns some columns, and later steps choose among the rest."""

from dataclasses import dataclass, field, replace

import pandas as pd

from curation.shapes import names
from curation.shapes.catalogue import recognise
from curation.shapes.choice_places import find_choices
from curation.shapes.column_naming import are_columns_of_turns, is_named, name_as_words
from curation.shapes.profile import Profile, Profiles, with_aliases
from curation.shapes.shape import Certainty, Recognition, TableEvidence
from curation.spec.given_roles import GivenRoles, name_for
from curation.spec.infer import items as item_search
from curation.spec.infer.codes import (
    may_name_other_things,
    names_files_of_media,
    numbers_the_item,
    only_names_rows,
    stands_for_input,
)
from curation.spec.infer.columns import inferred_column, with_choices_in_order
from curation.spec.infer.foreign_names import with_english_names
from curation.spec.infer.groups import find_group, labels_depend_on_group
from curation.spec.infer.keys import find_key, find_key_in_group, first_number
from curation.spec.infer.names_from_values import with_names_from_values
from curation.spec.infer.other_inputs import find_completing_column, find_possible_inputs
from curation.spec.infer.prose import find_rationales, find_texts_about_item
from curation.spec.infer.translated_columns import ColumnTranslations, find_translations
from curation.spec.infer.unnamed_answers import find_unnamed_answer
from curation.spec.matching import row_keys
from curation.spec.model import TARGET_ROLES, Column, Groups, Role, TableSpec
from curation.spec.split_names import split_named
from curation.tables import Table
from curation.text.language import named_language

_MAX_SPLIT_NAME_LENGTH = 11  # chosen by judgement


@dataclass
class _Guesses:
    """What has been inferred about a table so far. A column that was not found is ""."""

    table: Table
    profiles: Profiles
    key: str = ""
    key_in_group: str = ""
    """In a table without a key, the column that numbers the rows of each group."""
    group: str = ""
    recognition: Recognition = field(default_factory=lambda: Recognition(Certainty.NONE))
    roles: dict[str, Role] = field(default_factory=dict)
    translations: ColumnTranslations = field(default_factory=ColumnTranslations)
    about: dict[str, str] = field(default_factory=dict)
    justifies: dict[str, str] = field(default_factory=dict)
    possible_inputs: list[str] = field(default_factory=list)
    unclear_ids: list[str] = field(default_factory=list)
    """The columns without a name whose ids may be those of the rows, or of what a model is shown."""

    @property
    def free(self) -> Profiles:
        """The columns that nothing is known about yet."""
        assigned = {*self.roles, *self.translations.originals, self.key, self.key_in_group, self.group}
        return {name: profile for name, profile in self.profiles.items() if name not in assigned}

    def with_role(self, *roles: Role) -> list[Profile]:
        return [profile for name, profile in self.profiles.items() if self.roles.get(name) in roles]

    @property
    def target(self) -> Profile | None:
        """A label, a position or an answer, if one has been found."""
        return next(iter(self.with_role(*TARGET_ROLES)), None)

    def is_prose(self, name: str) -> bool:
        is_plain = name not in self.recognition.separators and self.recognition.holds.get(name, "passage") == "passage"
        profile = self.profiles[name]
        return profile.type == "text" and is_plain and not profile.may_hold_code and not profile.holds_formulas


def infer_table(table: Table, profiles: Profiles, given: GivenRoles) -> TableSpec:
    """Infer a table's types, key, groups and roles from the profiles of all its rows.

    The roles that the user has `given` are hints.
    """
    frame = _well_formed_rows(table)
    if frame.empty:
        return TableSpec((table.file,), {name: Column() for name in frame}, inferred=True)
    well_formed = profiles
    if frame is not table.frame:
        well_formed = {name: replace(profile, cells=frame[name]) for name, profile in profiles.items()}
    aliases = _named_by_file(table) | {name: name_for(role) for name, role in given.items() if name in profiles}
    guesses = _Guesses(table, with_english_names(with_aliases(well_formed, aliases)))
    # Malformed rows count for the key, since leaving them out would put gaps into a sequence.
    _guess_key_and_split(guesses, with_aliases(profiles, aliases), given)
    guesses.profiles |= with_names_from_values(guesses.free)
    _guess_translations(guesses)
    _guess_columns_by_language(guesses)
    _guess_shape_and_groups(guesses)
    _guess_form_of_given_answer(guesses, given)
    if guesses.recognition.seeks_items:
        _guess_index(guesses)
        _guess_items(guesses)
        _guess_unnamed_answer(guesses)
        _guess_texts_about_items(guesses)
        _guess_other_inputs(guesses)
    return _with_sequence(_as_spec(guesses, frame), table)


def _named_by_file(table: Table) -> dict[str, str]:
    """The values of a JSON object by id have no name of their own. In `test_answers.json` they are the answers."""
    is_by_id = list(table.frame) == ["id", "value"]
    return {"value": "answer"} if is_by_id and is_named(table.name, r".*\banswers") else {}


def _well_formed_rows(table: Table) -> pd.DataFrame:
    """Return the table without its malformed rows, unless it has no others."""
    malformed = [record.row for record in table.malformed]
    return table.frame.drop(index=malformed) if 0 < len(malformed) < len(table.frame) else table.frame


def _guess_key_and_split(guesses: _Guesses, profiles: Profiles, given: GivenRoles) -> None:
    table = guesses.table
    candidates = {
        name: one for name, one in profiles.items() if name not in table.opaque and given.get(name, "key") == "key"
    }
    guesses.key = find_key(candidates)
    guesses.roles |= {name: role for name, role in given.items() if role in ("meta", "split") and name in profiles}
    for name, profile in guesses.free.items():
        if profile.categories and all(map(_is_split_name, profile.categories)):
            guesses.roles[name] = "split"


def _is_split_name(value: str) -> bool:
    return bool(split_named(value)) and len(value) <= _MAX_SPLIT_NAME_LENGTH and not any(map(str.isdigit, value))


def _guess_translations(guesses: _Guesses) -> None:
    prose = {name: profile for name, profile in guesses.free.items() if guesses.is_prose(name)}
    translations = find_translations(prose, guesses.table.header)
    # A question's choices are long together, as translations are, and short ones seem to differ in language.
    if translations.originals and (found := find_choices(guesses.free)):
        choices = {name for name, role in found.roles.items() if role == "choice"}
        mistaken = {name for pair in translations.originals.items() if set(pair) <= choices for name in pair}
        if not guesses.table.header and choices & translations.originals.keys():
            return
        if mistaken and not any(named_language(name)[0] for name in mistaken):
            translations = find_translations({name: prose[name] for name in prose if name not in mistaken}, True)
    guesses.translations = translations


def _guess_columns_by_language(guesses: _Guesses) -> None:
    """If English is the source, "answer_en" is the answer, and "answer_ko" beside it has no role."""
    translations = guesses.translations
    sources = {translations.languages.get(original, "") for original in translations.originals.values()}
    if len(sources) != 1 or "" in sources:
        return
    versions = {name: named_language(name) for name, profile in guesses.free.items() if not profile.alias}
    in_source = {name: rest for name, (language, rest) in versions.items() if language in sources}
    for name, rest in in_source.items():
        is_code = is_named(rest, names.CODE) and guesses.profiles[name].holds_code
        if is_code or is_named(rest, names.ANSWER, names.CHOICES, names.SOLUTION):
            guesses.profiles[name] = replace(guesses.profiles[name], alias=name_as_words(rest))
            siblings = (other for other, (_, other_rest) in versions.items() if other_rest == rest and other != name)
            guesses.roles |= dict.fromkeys(siblings, "meta")


def _guess_shape_and_groups(guesses: _Guesses) -> None:
    """What looks like a column of groups may turn out to be the label that the table is sorted by."""
    table = guesses.table
    candidates = {name: profile for name, profile in guesses.free.items() if name not in table.opaque}
    key = guesses.profiles.get(guesses.key)
    group = find_group(candidates, key)
    key_in_group = find_key_in_group(candidates, group) if group and not key else ""
    candidates.pop(key_in_group, None)
    guesses.recognition = recognise(TableEvidence(candidates, group, table.block_starts))
    guesses.roles |= guesses.recognition.roles
    if group not in guesses.roles:
        guesses.group, guesses.key_in_group = group, key_in_group
    elif guesses.recognition.seeks_items:
        guesses.group = find_group(guesses.free, key)
    if not guesses.recognition.seeks_items:
        guesses.group = guesses.key_in_group = ""


def _guess_form_of_given_answer(guesses: _Guesses, given: GivenRoles) -> None:
    """A table may give its answers both as letters and as texts. The form must be that of the user's column."""
    recognition = guesses.recognition
    answers = [name for name, role in given.items() if role == "answer" and name in guesses.free]
    if not answers or recognition.answer_form in ("", "marked"):
        return
    others = [name for name, role in recognition.roles.items() if role != "answer"]
    found = find_choices({name: one for name, one in guesses.profiles.items() if name in (*others, answers[0])})
    if found and found.answer_form:
        guesses.recognition = replace(recognition, answer_form=found.answer_form)


def _guess_index(guesses: _Guesses) -> None:
    """A first column of integers that alone has no name is pandas' index, which is neither input nor an answer."""
    first = guesses.free.get("column_1")
    if first and first.type == "integer" and not first.alias and guesses.table.header and _is_only_nameless(first):
        guesses.roles[first.name] = "meta"


def _is_only_nameless(column: Profile) -> bool:
    return [name for name in column.columns_of_table if is_named(name, names.NAMELESS)] == [column.name]


def _guess_items(guesses: _Guesses) -> None:
    if guesses.with_role("position"):
        items = item_search.find_statement(guesses.free)
    else:
        # A group such as "db_id" is shown to a model too.
        group = {name: one for name, one in guesses.profiles.items() if name == guesses.group}
        items = item_search.find_items(guesses.free | group, bool(guesses.target), bool(guesses.with_role("item")))
    if guesses.with_role("wrong"):  # Two replies are an item even without a prompt, so no hash need stand in for it.
        items = [name for name in items if not _is_unnamed_id(guesses.profiles[name])]
    if are_columns_of_turns(guesses.profiles):
        items = item_search.without_facts_of_dialogue(items, guesses.profiles)
    guesses.roles |= dict.fromkeys(items, "item")


def _is_unnamed_id(column: Profile) -> bool:
    return (column.holds_hashes or column.holds_addresses) and not column.named(names.MEDIA, names.OTHER_INPUT)


def _guess_unnamed_answer(guesses: _Guesses) -> None:
    items = guesses.with_role("item")
    if guesses.recognition.certainty or guesses.translations.originals or not items:
        return
    if recognition := find_unnamed_answer(items, list(guesses.free.values())):
        guesses.recognition = recognition
        guesses.roles |= recognition.roles


def _guess_texts_about_items(guesses: _Guesses) -> None:
    # Two texts that are only guessed to be replies may as well be parts of the item, and are judged as such.
    replies = guesses.recognition.guessed if guesses.with_role("wrong") else ()
    prose = {
        name: profile
        for name, profile in guesses.profiles.items()
        if guesses.is_prose(name)
        and (guesses.roles.get(name, "meta") in ("meta", "item", "answer", "solution") or name in replies)
        and name not in (guesses.key, *guesses.translations.originals)
    }
    if are_columns_of_turns(guesses.profiles):
        # By design, a turn matches the history of the next row, and not that of its own.
        prose = {name: profile for name, profile in prose.items() if not profile.named(names.EARLIER_TURNS)}
    items = [profile for name, profile in prose.items() if guesses.roles.get(name) == "item"]
    if items and not (guesses.with_role("choice", "choices") or guesses.recognition.inline_choices):
        # Of a question and its passage, it is the question that an answer must fit.
        main = min(items, key=lambda one: (one.named(names.PASSAGE), not one.named(names.ITEM)))
        others = [profile for profile in prose.values() if profile is not main]
        guesses.about = find_texts_about_item(main, others, within_item=[*(one.name for one in items), *replies])
    guesses.justifies = find_rationales(prose, guesses.roles, [profile.name for profile in items])


def _guess_other_inputs(guesses: _Guesses) -> None:
    items = guesses.with_role("item")
    if not items:
        return
    free = {name: profile for name, profile in guesses.free.items() if name not in guesses.justifies}
    guesses.possible_inputs = find_possible_inputs(free, items, guesses.target)
    known = [*items, *guesses.with_role("choice", "choices", "wrong")]
    known += filter(None, [guesses.profiles.get(guesses.group)])
    candidates = [free[name] for name in guesses.possible_inputs]
    # A turn such as "Yes." recurs with many labels, so a column that explains those conflicts proves nothing.
    target = None if are_columns_of_turns(guesses.profiles) else guesses.target
    if completing := find_completing_column(known, candidates, target):
        guesses.roles[completing] = "item"
        guesses.possible_inputs.remove(completing)
    key = guesses.profiles.get(guesses.key)
    if key and stands_for_input(key) and not numbers_the_item(key, items):
        guesses.possible_inputs.append(guesses.key)
    guesses.unclear_ids = [
        name for name, one in free.items() if only_names_rows(one, items) and may_name_other_things(one)
    ]
    guesses.possible_inputs += guesses.unclear_ids


def _as_spec(guesses: _Guesses, frame: pd.DataFrame) -> TableSpec:
    groups = None
    if guesses.group:
        # A passage says all that its group could.
        has_passage = "passage" in guesses.recognition.holds.values()
        own_labels = not has_passage and labels_depend_on_group(frame, guesses.group, guesses.roles, guesses.about)
        groups = Groups(guesses.group, own_labels=own_labels)
    columns = {name: _as_column(guesses, name) for name in guesses.profiles}
    choices = [name for name, role in guesses.recognition.roles.items() if role == "choice"]
    return TableSpec(
        (guesses.table.file,),
        with_choices_in_order(columns, choices),
        key=guesses.key or guesses.key_in_group,
        key_in_group=bool(guesses.key_in_group),
        groups=groups,
        answer_form=guesses.recognition.answer_form,
        inline_choices=guesses.recognition.inline_choices,
        inferred=True,
    )


def _as_column(guesses: _Guesses, name: str) -> Column:
    profile, role = guesses.profiles[name], guesses.roles.get(name, "meta")
    holds = "ids" if name in guesses.unclear_ids else guesses.recognition.holds.get(name, "")
    if name in guesses.possible_inputs and name != guesses.key and names_files_of_media(profile):
        holds = "media"
    # The arguments and the result of a program are code too.
    if role in ("item", "answer") and any(item.holds_code for item in guesses.with_role("item")):
        holds = holds or ("code" if profile.holds_literals else "")
    if role == "meta" and guesses.table.block_starts and not guesses.recognition.seeks_items:
        return Column()  # The other columns of a CoNLL file have "_" wherever they do not apply.
    column = inferred_column(profile, role, holds, is_key=name == guesses.key)
    return replace(
        column,
        values=() if name == guesses.key_in_group else column.values,
        language=guesses.translations.languages.get(name, ""),
        about=guesses.about.get(name, ""),
        justifies=guesses.justifies.get(name, ""),
        translates=guesses.translations.originals.get(name, ""),
        separator=guesses.recognition.separators.get(name, ""),
        may_be_input=name in guesses.possible_inputs,
        guessed=name in guesses.recognition.guessed,
    )


def _with_sequence(spec: TableSpec, table: Table) -> TableSpec:
    """Note in the schema that the keys count up, and from where, if they do."""
    keys = row_keys(table.frame, spec)
    first = None if keys is None else first_number(keys)
    return spec if first is None else replace(spec, sequence=True, first=first)
