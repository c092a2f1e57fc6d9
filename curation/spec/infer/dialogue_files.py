"""Recognise a dataset in which each file is one dialogue, and each row a turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import median

import pandas as pd

from curation.shapes.column_naming import is_named
from curation.shapes.names import DIALOGUE_ID, LABEL, NAMELESS, SPEAKER
from curation.shapes.profile import Profile, Profiles
from curation.spec.given_roles import GivenRoles
from curation.spec.infer.across_files import ProfilesByFile, files_with_same_columns
from curation.spec.model import Column, TableSpec
from curation.text.cells import matches
from curation.text.turns import MAX_WORDS_OF_STOCK_PHRASE

_PARTY = r"(?i)(user|speaker|person|participant|agent)[ _]?[0-9ab]|user|assistant|agent|system|customer"
_CODE_OF_PERSON = r"(?i)(spk|speaker|[a-z]{1,3})[_-]?\d+"
_STOCK_TURN = rf"\S+(?: \S+){{0,{MAX_WORDS_OF_STOCK_PHRASE - 1}}}"
_COLUMNS_OF_LABELLED_TURN = 3  # the speaker, the text and a label

# All were chosen by judgement. In BT Oasis, MapTask and Switchboard, a quarter or more of the turns are stock turns.
_MIN_FILES, _FILES_LOOKED_AT = 10, 50
_MIN_SHARE_OF_FILES = 0.8
_MAX_SPEAKERS, _MIN_PEOPLE_OVER_THOSE_OF_FILE = 20, 2
_MIN_CHANGES_OVER_CHANCE = 1.15
_MIN_FILES_OF_STOCK_TURN, _MIN_SHARE_OF_STOCK_TURNS = 3, 0.05


def with_speakers(profiles: ProfilesByFile, specs: Mapping[str, TableSpec], given: GivenRoles) -> dict[str, TableSpec]:
    """Where many files have a column of speakers or parties who take turns, it is no key and no label."""
    specs = dict(specs)
    for files in (files for files in files_with_same_columns(specs) if len(files) >= _MIN_FILES):
        tables = [profiles[file] for file in files[:: max(1, len(files) // _FILES_LOOKED_AT)]]
        if any(table[name].distinct > 1 for table in tables for name in table if is_named(name, DIALOGUE_ID)):
            continue  # A file holds several dialogues.
        for name in (name for name in tables[0] if name not in given and not is_named(name, LABEL)):
            if speakers := _as_speakers(tables, name):
                specs |= {file: _with_speakers(specs[file], name, speakers) for file in files}
                break
    return specs


def _as_speakers(tables: Sequence[Profiles], name: str) -> Column | None:
    """The column's schema, if it holds speakers.

    Codes and letters without a header may as well be labels, so the texts must show a dialogue by their stock turns.
    If they do not, only "A" and "B" who take turns are speakers, as a guess.
    """
    if parties := _in_most_files(tables, name, _names_parties):
        return Column(holds="speakers") if _take_turns(parties) else None
    if codes := _in_most_files(tables, name, _may_hold_codes_of_people):
        return Column(holds="speakers") if _vary_by_file(codes) and _have_stock_turns(tables) else None
    initials = _in_most_files(tables, name, _may_hold_initials)
    if not initials:
        return None
    take_turns = _take_turns(initials)
    are_a_and_b = all(column.share_matching("[abAB]") == 1 for column in initials)
    if _have_stock_turns(tables):
        is_dialogue = take_turns or (are_a_and_b and all(map(_has_one_text_and_no_choices, tables)))
        return Column(holds="speakers") if is_dialogue else None
    return Column(holds="speakers", guessed=True) if take_turns and are_a_and_b else None


def _in_most_files(tables: Sequence[Profiles], name: str, fits: Callable[[Profile], bool]) -> list[Profile]:
    """The column of each table in which it fits. Empty unless it does in most."""
    columns = [table[name] for table in tables if fits(table[name])]
    return columns if len(columns) >= _MIN_SHARE_OF_FILES * len(tables) else []


def _names_parties(column: Profile) -> bool:
    return column.distinct > 1 and (column.named(SPEAKER) or column.share_matching(_PARTY) == 1)


def _may_hold_initials(column: Profile) -> bool:
    """True for two letters in the first of three or more columns without a header."""
    return _is_first_of_several_nameless(column) and column.distinct == 2 and column.share_matching("[a-zA-Z]") == 1


def _may_hold_codes_of_people(column: Profile) -> bool:
    """True for a few recurring codes such as "mn015" in such a column."""
    are_few = 1 < column.distinct <= min(_MAX_SPEAKERS, column.filled_count // 2)
    return _is_first_of_several_nameless(column) and are_few and column.share_matching(_CODE_OF_PERSON) == 1


def _vary_by_file(columns: Sequence[Profile]) -> bool:
    """True if there are far more values than a file usually has. People come and go, and labels stay the same."""
    values = pd.concat([column.filled for column in columns]).nunique()
    return values >= _MIN_PEOPLE_OVER_THOSE_OF_FILE * median(column.distinct for column in columns)


def _is_first_of_several_nameless(column: Profile) -> bool:
    names = list(column.columns_of_table)
    return column.named(NAMELESS) and len(names) > 2 and column.name == names[0]


def _has_one_text_and_no_choices(table: Profiles) -> bool:
    return len(table) == _COLUMNS_OF_LABELLED_TURN and sum(one.mean_words > 1 for one in table.values()) <= 1


def _have_stock_turns(tables: Sequence[Profiles]) -> bool:
    """True if many of the texts are a few words that several files have, such as "Yeah." or "Thank you."."""
    name = max(tables[0], key=lambda name: sum(table[name].mean_words for table in tables))
    texts = pd.concat([table[name].cells.dropna() for table in tables], keys=range(len(tables)))
    short = texts[matches(texts, _STOCK_TURN)]
    files = short.index.get_level_values(0).to_series().groupby(short.to_numpy()).transform("nunique")
    return bool((files >= _MIN_FILES_OF_STOCK_TURN).sum() >= _MIN_SHARE_OF_STOCK_TURNS * len(texts))


def _take_turns(columns: Sequence[Profile]) -> bool:
    """True if the party changes from row to row more often than it would in shuffled rows, and some party replies."""
    parties = [column.cells.dropna() for column in columns]
    changes = sum(one.ne(one.shift()).iloc[1:].sum() for one in parties)
    by_chance = sum(len(one) - one.value_counts().pow(2).sum() / len(one) for one in parties)
    replies = any((one.eq(one.shift(2)) & one.ne(one.shift())).any() for one in parties)  # A, B, A: not a fixed rota.
    return replies and bool(changes >= _MIN_CHANGES_OVER_CHANCE * by_chance)


def _with_speakers(spec: TableSpec, name: str, speakers: Column) -> TableSpec:
    if spec.key == name:
        spec = replace(spec, key="", sequence=False)
    return replace(spec, columns={**spec.columns, name: speakers})
