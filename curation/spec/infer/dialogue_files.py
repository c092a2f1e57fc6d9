"""Recognise a dataset in which each file is one dialogue, and each row a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curation.shapes.column_naming import is_named
from curation.shapes.names import DIALOGUE_ID, LABEL, NAMELESS, SPEAKER
from curation.shapes.profile import Profile, Profiles
from curation.spec.given_roles import GivenRoles
from curation.spec.infer.across_files import ProfilesByFile, files_with_same_columns
from curation.spec.model import Column, TableSpec

_PARTY = r"(?i)(user|speaker|person|participant|agent)[ _]?[0-9ab]|user|assistant|agent|system|customer"
_COLUMNS_OF_LABELLED_TURN = 3  # the speaker, the text and a label

# All were chosen by judgement.
_MIN_FILES, _FILES_LOOKED_AT = 10, 50
_MIN_SHARE_OF_FILES = 0.8
_MIN_CHANGES_OVER_CHANCE = 1.15


def with_speakers(profiles: ProfilesByFile, specs: Mapping[str, TableSpec], given: GivenRoles) -> dict[str, TableSpec]:
    """Where many files have a column of speakers or parties who take turns, it is no key and no label."""
    specs = dict(specs)
    for files in files_with_same_columns(specs):
        if len(files) >= _MIN_FILES and (name := _column_of_speakers([profiles[file] for file in files], given)):
            specs |= {file: _with_speakers(specs[file], name) for file in files}
    return specs


def _column_of_speakers(tables: Sequence[Profiles], given: GivenRoles) -> str:
    tables = tables[:: max(1, len(tables) // _FILES_LOOKED_AT)]
    if any(table[name].distinct > 1 for table in tables for name in table if is_named(name, DIALOGUE_ID)):
        return ""  # A file holds several dialogues.
    for name in (name for name in tables[0] if name not in given and not is_named(name, LABEL)):
        columns = [table[name] for table in tables if _names_parties(table[name])]
        if len(columns) < _MIN_SHARE_OF_FILES * len(tables):
            continue
        if _take_turns(columns) or all(_are_a_and_b_before_one_text(table, name) for table in tables):
            return name
    return ""


def _names_parties(column: Profile) -> bool:
    """Without a header, two initials such as "A" and "B" count too, if they come first of three or more columns."""
    names = list(column.columns_of_table)
    may_be_initials = column.named(NAMELESS) and column.distinct == 2 and len(names) > 2 and column.name == names[0]
    pattern = f"{_PARTY}|[a-zA-Z]" if may_be_initials else _PARTY
    return column.distinct > 1 and (column.named(SPEAKER) or column.share_matching(pattern) == 1)


def _are_a_and_b_before_one_text(table: Profiles, name: str) -> bool:
    """Such letters name no choices, since there are none. They are speakers even if they do not alternate."""
    has_one_text = len(table) == _COLUMNS_OF_LABELLED_TURN and sum(one.mean_words > 1 for one in table.values()) <= 1
    return has_one_text and table[name].named(NAMELESS) and table[name].share_matching("[abAB]") == 1


def _take_turns(columns: Sequence[Profile]) -> bool:
    """True if the party changes from row to row more often than it would in shuffled rows, and some party replies."""
    parties = [column.cells.dropna() for column in columns]
    changes = sum(one.ne(one.shift()).iloc[1:].sum() for one in parties)
    by_chance = sum(len(one) - one.value_counts().pow(2).sum() / len(one) for one in parties)
    replies = any((one.eq(one.shift(2)) & one.ne(one.shift())).any() for one in parties)  # A, B, A: not a fixed rota.
    return replies and bool(changes >= _MIN_CHANGES_OVER_CHANCE * by_chance)


def _with_speakers(spec: TableSpec, name: str) -> TableSpec:
    if spec.key == name:
        spec = replace(spec, key="", sequence=False)
    return replace(spec, columns={**spec.columns, name: Column(holds="speakers")})
