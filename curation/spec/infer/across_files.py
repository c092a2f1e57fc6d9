"""Make the inferred schemas of a dataset's files agree. Each function takes and returns the schemas by file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from curation.grouping import grouped
from curation.shapes.column_naming import is_named
from curation.shapes.label_lists import label_separator
from curation.shapes.names import ANSWER, ENDS_IN_ID, LABEL, NAMELESS
from curation.shapes.open_answers import OpenAnswers
from curation.shapes.preferences import Preferences
from curation.shapes.profile import Profile, Profiles
from curation.spec.infer.columns import with_choices_in_order
from curation.spec.infer.keys import MIN_UNIQUE_IF_NAMED
from curation.spec.model import TARGET_ROLES, Column, Groups, TableSpec
from curation.tables import Table
from curation.text.cells import is_blank

# A role is borrowed from one of the largest files, if the column is well filled there. Both were chosen by judgement.
_MAX_LENDING_FILES = 2
_MIN_FILLED_SHARE_TO_LEND = 0.8
_MIN_SHARE_WITH_RELATION, _MAX_ROWS_RELATED_BY_CHANCE = 0.25, 150  # chosen by judgement
_MIN_ROWS_TO_KEEP_SHAPE = 12  # chosen by judgement
_SUFFIX_OF_METADATA = re.compile(r"\.(meta|ids|doc_?ids?)$")  # A bare ".id" is Indonesian.
_METADATA = re.compile(r"(?i)(.+)[._-]meta_?data")

ProfilesByFile = Mapping[str, Profiles]


def files_with_same_columns(specs: Mapping[str, TableSpec]) -> list[list[str]]:
    """The files, in one list for each set of column names."""
    return list(grouped((frozenset(spec.columns), file) for file, spec in specs.items()).values())


def with_borrowed_roles(
    tables: Sequence[Table], profiles: ProfilesByFile, specs: Mapping[str, TableSpec]
) -> dict[str, TableSpec]:
    """Give a column that is empty or constant in one file the type and role that it has in a large other file.

    A test split whose labels are withheld thus still has a label column. Choices are never borrowed, since a file
    without any is of another shape.
    """
    specs = dict(specs)
    if len(tables) == 1:
        return specs
    largest_first = sorted(tables, key=lambda table: -len(table.frame))
    for table in tables:
        columns = dict(specs[table.file].columns)
        for name, column in columns.items():
            if column.role not in ("meta", "label", "answer") or profiles[table.file][name].distinct > 1:
                continue
            others = (
                (profiles[other.file][name], specs[other.file].columns[name])
                for other in largest_first
                if other is not table and name in profiles[other.file]
                if table.header or len(profiles[other.file]) == len(profiles[table.file])
            )
            lender = _column_to_borrow(others)
            has_other_target = any(other != name for other in specs[table.file].with_role(*TARGET_ROLES))
            if lender and not (lender.role in TARGET_ROLES and has_other_target and column.role == "meta"):
                columns[name] = replace(
                    column, type=lender.type, role=lender.role, holds=lender.holds, guessed=lender.guessed, values=()
                )
        specs[table.file] = replace(specs[table.file], columns=columns)
    return specs


def _column_to_borrow(largest_first: Iterable[tuple[Profile, Column]]) -> Column | None:
    for profile, column in islice(largest_first, _MAX_LENDING_FILES):
        if column.role in ("choices", "choice") or (column.type != "text" and column.role == "meta"):
            continue
        if profile.filled_count > _MIN_FILLED_SHARE_TO_LEND * len(profile.cells):
            return column
    return None


def with_common_items(
    tables: Sequence[Table], profiles: ProfilesByFile, specs: Mapping[str, TableSpec]
) -> dict[str, TableSpec]:
    """Read a file as the largest one with the same columns is read, so that the items of the two compare.

    A file keeps its own shape, unless it shows none or is too small to show it reliably. The other file may have a
    label or an answer besides.
    """
    specs = dict(specs)
    examples: list[Table] = []
    for table in sorted(tables, key=lambda table: (not _shows_its_answers(table, specs), -len(table.frame))):
        spec = specs[table.file]
        lenders = (specs[one.file] for one in examples if _can_lend(specs[one.file], profiles[table.file]))
        example = None if table.frame.empty else next(lenders, None)
        is_unsure = len(table.frame) < _MIN_ROWS_TO_KEEP_SHAPE or not spec.with_role(*TARGET_ROLES, "choice", "choices")
        is_unsure |= _has_guessed_replies(spec)
        has_translations = any(column.translates for column in spec.columns.values())
        if example and has_translations and not any(column.translates for column in example.columns.values()):
            continue
        if example and (_are_of_one_kind(spec, example) or (is_unsure and not spec.answer_form)):
            specs[table.file] = _read_like(spec, example)
        elif spec.with_role("item", "wrong"):
            examples.append(table)
    return specs


def with_common_ids_of_input(specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Ids that recur in one file name something else than the row, and do so too in a file where each occurs once."""
    specs = dict(specs)
    for files in files_with_same_columns(specs):
        inputs = {name for file in files for name, column in specs[file].columns.items() if column.may_be_input}
        ids = {name for name in inputs if is_named(name, ENDS_IN_ID)} - {specs[file].key for file in files}
        for file in files:
            spec = specs[file]
            own_ids = ids.intersection(spec.with_role("meta")) - {spec.groups and spec.groups.column}
            changed = {name: replace(spec.columns[name], may_be_input=True) for name in own_ids}
            specs[file] = replace(spec, columns={**spec.columns, **changed})
    return specs


def without_keys_as_input(profiles: ProfilesByFile, specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Without a header, the key of one file only names the rows of the others too, even if some values repeat."""
    specs = dict(specs)
    for files in files_with_same_columns(specs):
        keyed = (specs[file] for file in files if specs[file].key and not specs[file].key_in_group)
        keys = {spec.key for spec in keyed if not spec.columns[spec.key].may_be_input}
        for file, name in product(files, keys):
            spec, profile = specs[file], profiles[file][name]
            is_mostly_unique = profile.distinct >= MIN_UNIQUE_IF_NAMED * profile.filled_count
            if name != spec.key and is_mostly_unique and is_named(name, NAMELESS):
                column = replace(spec.columns[name], may_be_input=False)
                specs[file] = replace(spec, columns={**spec.columns, name: column})
    return specs


def without_chance_relations(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """In a small file, a text is not `about` another if few of the files with the same columns suggest that."""
    specs = dict(specs)
    small_files = {table.file for table in tables if len(table.frame) <= _MAX_ROWS_RELATED_BY_CHANCE}
    for files in files_with_same_columns(specs):
        with_texts = Counter(name for file in files for name in specs[file].of_type("text"))
        related = [(file, name) for file in files for name, column in specs[file].columns.items() if column.about]
        with_relation = Counter(name for _, name in related)
        for file, name in related:
            if file in small_files and with_relation[name] < _MIN_SHARE_WITH_RELATION * with_texts[name]:
                columns = specs[file].columns
                specs[file] = replace(specs[file], columns={**columns, name: replace(columns[name], about="")})
    return specs


def _shows_its_answers(table: Table, specs: Mapping[str, TableSpec]) -> bool:
    """Such a file is a better example than a larger one whose answers are withheld."""
    spec = specs[table.file]
    has_answers = bool(spec.with_role(*TARGET_ROLES)) and not _has_guessed_replies(spec)
    return len(table.frame) >= _MIN_ROWS_TO_KEEP_SHAPE and has_answers


def _has_guessed_replies(spec: TableSpec) -> bool:
    return spec.shape is Preferences and any(column.guessed for column in spec.columns.values())


def _are_of_one_kind(spec: TableSpec, other: TableSpec) -> bool:
    """True for the same shape, and for one text and a pair of texts that have the same labels.

    Also true where a file is too small for the other's many classes to recur, so that they pass for open answers.
    """
    answers = spec.with_role("answer")
    if spec.shape is OpenAnswers and answers == other.with_role("label") and not is_named(answers[0], ANSWER):
        return True
    are_related = issubclass(spec.shape, other.shape) or issubclass(other.shape, spec.shape)
    return spec.shape is other.shape or (are_related and spec.with_role("label") == other.with_role("label") != [])


def _can_lend(example: TableSpec, profiles: Profiles) -> bool:
    """True if a table has the example's columns, perhaps without the answers, and has items and choices in them."""
    if not profiles.keys() <= example.columns.keys():
        return False
    if any(name not in profiles for name in example.with_role("item", "choice", "choices")):
        return False
    if any(_holds_something_else(profile, example) for profile in profiles.values()):
        return False
    required = [profiles[name] for name in example.with_role("item", "choices") if not example.columns[name].nullable]
    return all(profile.filled_count or not is_blank(profile.cells).all() for profile in required)


def _holds_something_else(profile: Profile, example: TableSpec) -> bool:
    """Without a header, two columns share a name by their place alone. One may hold prose, and one ids or code."""
    like = example.columns[profile.name]
    if not profile.named(NAMELESS) or like.role != "item":
        return False
    if like.type == "text":
        return profile.mean_words == 1 or profile.holds_code
    return like.holds == "code" and profile.type == "text" and not profile.holds_code


def _read_like(spec: TableSpec, example: TableSpec) -> TableSpec:
    columns = dict(spec.columns)
    for name, own in columns.items():
        like = example.columns[name]
        if name != spec.key and (own.role, own.holds) != (like.role, like.holds):
            language = own.language or (like.language if like.translates else "")
            columns[name] = replace(like, values=(), about=own.about, nullable=True, language=language)
        elif own.role == "item" and {own.type, like.type} == {"string", "text"}:
            columns[name] = replace(own, type=like.type)
        elif like.may_be_input and name != spec.key and not own.translates:
            columns[name] = replace(own, may_be_input=True)
    columns = with_choices_in_order(columns, example.with_role("choice"))
    has_other_answer = any(
        one.role == "answer" and name not in spec.with_role("answer") for name, one in columns.items()
    )
    if spec.shape is example.shape and spec.answer_form and not has_other_answer:
        return replace(spec, columns=columns)
    return replace(spec, columns=columns, answer_form=example.answer_form, inline_choices=example.inline_choices)


def without_roles_in_metadata(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """A file such as `test_metadata.csv` or `test.doc_id` describes items and has none, unless it names answers."""
    specs, table_names = dict(specs), {table.name for table in tables}
    for table in tables:
        described = _METADATA.fullmatch(table.name)
        is_metadata = _SUFFIX_OF_METADATA.search(table.file) or (described and described[1] in table_names)
        if is_metadata and not any(is_named(name, ANSWER, LABEL) for name in table.frame):
            columns = {name: Column(column.type) for name, column in specs[table.file].columns.items()}
            specs[table.file] = replace(specs[table.file], columns=columns, answer_form="", inline_choices="")
    return specs


def with_label_separators(profiles: ProfilesByFile, specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Give a column that lists several labels its separator in all files, though a small one may have no two."""
    specs = dict(specs)
    labels = ((name, file) for file, spec in specs.items() for name in spec.with_role("label"))
    for name, files in grouped(labels).items():
        columns = {file: specs[file].columns[name] for file in files}
        kinds = {column.holds or column.type for column in columns.values()}
        if not kinds & {"string", "text"} or not kinds <= {"string", "text", "integer"}:
            continue
        known = max(column.separator for column in columns.values())
        if separator := known or label_separator([profiles[file][name] for file in files]):
            for file, column in columns.items():
                listing = replace(column, type="string", separator=separator)
                specs[file] = replace(specs[file], columns={**specs[file].columns, name: listing})
    return specs


def with_common_groups(tables: Sequence[Table], specs: Mapping[str, TableSpec]) -> dict[str, TableSpec]:
    """Group all files that have the same columns as most of their rows are grouped, so that their items compare."""
    rows_by_grouping: dict[frozenset[str], Counter[tuple[str, bool] | None]] = {}
    for table in tables:
        groups = specs[table.file].groups
        grouping = (groups.column, groups.own_labels) if groups else None
        rows_by_grouping.setdefault(frozenset(table.frame), Counter())[grouping] += len(table.frame)
    specs = dict(specs)
    for table in tables:
        if specs[table.file].key_in_group:
            continue  # its keys make sense only with its own groups
        grouping, _ = rows_by_grouping[frozenset(table.frame)].most_common(1)[0]
        is_free = grouping and specs[table.file].columns[grouping[0]].role not in TARGET_ROLES
        groups = Groups(column=grouping[0], own_labels=grouping[1]) if grouping and is_free else None
        specs[table.file] = replace(specs[table.file], groups=groups)
    return specs
