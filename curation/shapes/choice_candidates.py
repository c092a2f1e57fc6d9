"""List the places where a table's choices could stand. `choice_places.py` picks one, with the help of the answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, pairwise, takewhile
from statistics import mode
from typing import Literal

import numpy as np

from curation.shapes import names
from curation.shapes.column_naming import name_as_words, seems_meaningless
from curation.shapes.profile import Profile, Profiles
from curation.text.choices import Choices, has_prefix, inline_choices, letter, listed_choices, without_prefixes

Place = Literal["list", "columns", "inline"]
"""Choices stand in one cell as a list, in one column each, or inside the text of the question."""
_CHOICE_COLUMN = re.compile(
    r"(?:(?P<word>choice|option|opt|op|ans|answer|ending|sol|solution|alternative|candidate|hyp|hypothesis) ?)?"
    r"(?P<mark>[a-j]|\d)"
)
_REST_OF_QUESTION = r"input|instruction|question|prompt|query"
_NAMES_OF_OTHER_TEXTS = (names.ITEM, names.COMMENTARY, r"(.* )?(evidence|ref|reference|turn|caption) ?\d")

# All thresholds were chosen by judgement.
_MAX_LISTED_CHOICES = 26
_MIN_STOCK_CHOICES = 3
_MIN_SHARE_OF_DISTINCT_CHOICES = 0.9
_MIN_SHARE_OF_EQUAL_LISTS = 0.8
_MAX_COLUMNS_SEARCHED_INLINE = 3
_MIN_SHARE_WITH_INLINE_CHOICES = 0.6
_MAX_UNNAMED_CHOICE_COLUMNS = 10
# A name such as "option_a" says that a column holds a choice. "A" and "op1" are too short to say so.
_MIN_LENGTH_OF_CHOICE_NAME = 4
_MIN_LETTERED_CHOICES = 3  # "A:" and "B:" alone may be the speakers of a dialogue.
_MIN_SHARE_LETTERED = 0.9
# For choices in columns whose names and places say nothing
_MIN_COLUMNS_COMPARED, _MAX_COLUMNS_COMPARED, _MIN_ROWS_COMPARED = 4, 20, 12
_MIN_SHARE_PICKED, _MAX_SHARE_PICKED = 0.05, 0.8
_MIN_SHARE_WITH_ONE_PICK = 0.85
_MIN_ALIKE_COLUMNS, _MAX_RATIO_OF_LENGTHS = 3, 1.3


@dataclass(frozen=True)
class ChoiceCandidate:
    """A place where choices could be."""

    place: Place
    columns: tuple[str, ...]
    rows: list[Choices]
    """The choices that it would give in the sampled rows."""
    is_named: bool = False
    """True if the column names say that these are choices, or the letters in a list do."""
    is_lettered: bool = False
    """True for columns whose cells begin with "A)", "B)" or the like."""
    has_unknown_order: bool = False
    """True if only the order of the columns suggests which one the answer "A" names."""
    may_be_indexed: bool = True
    """True if a number may pick them. Columns of unknown order need names that mean nothing, and a question."""

    @property
    def differ_within_rows(self) -> bool:
        """True if nearly no row has a choice twice, which tells choices from votes."""
        rows_that_differ = sum(len({text for _, text in row}) == len(row) for row in self.rows)
        return rows_that_differ >= _MIN_SHARE_OF_DISTINCT_CHOICES * len(self.rows)


def choice_candidates(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """The places where choices could be, the likeliest first."""
    return chain(
        _in_lists(profiles, named=True),
        _in_marked_columns(profiles),
        _in_lists(profiles, named=False),
        _in_prose(profiles),
        _after_question(profiles),
        _between_question_and_letter(profiles),
        _in_lettered_columns(profiles),
        _repeated_by_answer(profiles),
        _alike_in_length(profiles),
    )


def _in_lists(profiles: Profiles, named: bool) -> Iterator[ChoiceCandidate]:
    for name, profile in profiles.items():
        if profile.type != "json" or profile.named(names.CHOICES) != named:
            continue
        rows = [listed_choices(cell) or [] for cell in profile.sampled_rows]
        is_plausible = named or (_look_like_choices(rows) and not profile.named(names.LIST_OF_LABELS))
        if is_plausible and any(len(row) > 1 for row in rows):
            yield ChoiceCandidate("list", (name,), rows, named or _lists_lettered_choices(profile, profiles))


def _lists_lettered_choices(profile: Profile, profiles: Profiles) -> bool:
    """True for lists of "A) …", "B) …" and "C) …". Beside an answer or a label, they may be the parts of a question."""
    if any(one.named(names.ANSWER, names.LABEL) for one in profiles.values()):
        return False
    lists = [row for row in profile.parsed_rows if isinstance(row, list) and len(row) >= _MIN_LETTERED_CHOICES]
    lettered = sum(all(has_prefix(str(text), letter(at)) for at, text in enumerate(row)) for row in lists)
    return lettered >= _MIN_SHARE_LETTERED * len(profile.parsed_rows)


def _look_like_choices(rows: list[Choices]) -> bool:
    """True if most lists have the same length, and the first holds no further lists or objects."""
    sizes = [len(row) for row in rows]
    size = mode(sizes)
    is_nested = any(text.startswith(("[", "{")) for _, text in rows[0])
    are_equal = sizes.count(size) >= _MIN_SHARE_OF_EQUAL_LISTS * len(sizes)
    return 2 <= size <= _MAX_LISTED_CHOICES and are_equal and not is_nested


def _in_marked_columns(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """Yield each series of columns such as A, B, C or option1, option2, if most rows have its first two."""
    series: dict[tuple[str, bool], list[tuple[str, str, str]]] = {}
    for name, profile in profiles.items():
        words = name_as_words(name.rpartition(".")[2])
        if match := _CHOICE_COLUMN.fullmatch(profile.alias) or _CHOICE_COLUMN.fullmatch(words):
            series.setdefault((match["word"], match["mark"].isdigit()), []).append((match["mark"], match[0], name))
    # Of the choices in two languages, those with English names come first. The others have an alias.
    for named_columns in sorted(map(sorted, series.values()), key=lambda found: bool(profiles[found[0][2]].alias)):
        (first_mark, first, _), columns = named_columns[0], [name for *_, name in named_columns]
        are_filled = all(_is_mostly_filled(profiles[name]) for name in columns[:2])
        if 1 < len(columns) < len(profiles) and first_mark in "a01" and are_filled:
            yield _in_columns(profiles, columns, is_named=len(first) >= _MIN_LENGTH_OF_CHOICE_NAME)


def _is_mostly_filled(choice: Profile) -> bool:
    """Unlike elsewhere, a placeholder such as "None" counts, since it can be a choice."""
    return 2 * sum(map(bool, choice.sampled_rows)) >= len(choice.sampled_rows)


def _in_prose(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    prose = [name for name, profile in profiles.items() if profile.type == "text"]
    for name in prose[:_MAX_COLUMNS_SEARCHED_INLINE]:
        rows = [inline_choices(cell) for cell in profiles[name].sampled_rows]
        if sum(len(row) > 1 for row in rows) >= _MIN_SHARE_WITH_INLINE_CHOICES * len(rows):
            yield ChoiceCandidate("inline", (name,), rows)


def _after_question(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """Yield the run of varied columns after the question, with and without its last, which may be the answer.

    The question is the first prose, and any columns after it that are named as input, such as a context.
    """
    question = next((position for position, profile in enumerate(profiles.values()) if profile.type == "text"), None)
    if question is None:
        return
    later = list(profiles)[question + 1 :]
    following = dropwhile(lambda name: profiles[name].named(names.PASSAGE, _REST_OF_QUESTION), later)
    varied = list(takewhile(lambda name: _may_be_one_choice(profiles[name]), following))
    # The choices may be the addresses of pictures, but an address or a hash after other choices is none.
    varied = [name for name in varied if profiles[name].is_incidental == profiles[varied[0]].is_incidental]
    lettered = _lettered_columns(profiles) if len(varied) > 1 else []
    for columns in (varied, varied[:-1]):
        if 2 <= len(columns) <= _MAX_UNNAMED_CHOICE_COLUMNS:
            yield _in_columns(profiles, lettered if set(columns) <= set(lettered) else columns)


def _between_question_and_letter(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """In a file without a header, yield the columns between a first of prose and a last of letters.

    Unlike those of `_after_question`, they may have few different values, as stock choices do. They differ within a
    row, which votes do not, and have values in common, which other facts about a text do not.
    """
    columns = list(profiles.values())
    if len(columns) - 2 < _MIN_STOCK_CHOICES or not all(column.named(names.NAMELESS) for column in columns):
        return
    question, *choices, answer = columns
    if question.type != "text" or answer.categories != tuple(map(letter, range(len(choices)))):
        return
    candidate = _in_columns(profiles, [column.name for column in choices])
    have_common_values = all(one.filled.isin(other.filled).any() for one, other in pairwise(choices))
    if have_common_values and candidate.differ_within_rows:
        yield candidate


def _in_lettered_columns(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    columns = _lettered_columns(profiles)
    if len(columns) >= _MIN_LETTERED_CHOICES:
        yield _in_columns(profiles, columns)


def _lettered_columns(profiles: Profiles) -> list[str]:
    """The column whose cells begin with "A)" or the like, then that with "B)", and so on."""
    columns, found = _varied_columns(profiles, min_rows=1), []
    for label in map(letter, range(len(columns))):
        lettered = [one.name for one in columns if _is_lettered(one, label)]
        if len(lettered) != 1:
            break
        found += lettered
    return found


def _is_lettered(column: Profile, label: str) -> bool:
    cells = column.sample_texts
    return sum(has_prefix(cell, label) for cell in cells) >= _MIN_SHARE_LETTERED * len(cells) > 0


def _repeated_by_answer(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """Yield the columns of which, in nearly every row, just one has the same text as a further column."""
    varied = _varied_columns(profiles)
    for answer in varied:
        is_equal = {one.name: _equal_cells(answer, one) for one in varied if one is not answer}
        picked = {
            name: rows for name, rows in is_equal.items() if _MIN_SHARE_PICKED <= rows.mean() <= _MAX_SHARE_PICKED
        }
        has_one_pick = np.mean(sum(picked.values()) == 1) >= _MIN_SHARE_WITH_ONE_PICK
        if has_one_pick and _has_question(varied, besides=[*picked, answer.name]):
            yield _in_columns(profiles, list(picked))


def _equal_cells(column: Profile, other: Profile) -> np.ndarray:
    rows = zip(column.sampled_rows, other.sampled_rows, strict=True)
    return np.array([cell == other_cell != "" for cell, other_cell in rows])


def _alike_in_length(profiles: Profiles) -> Iterator[ChoiceCandidate]:
    """Yield each run of three or more columns whose texts are about as long, if a question stands outside it."""
    varied = [one for one in _varied_columns(profiles) if one.type in ("string", "text")]
    asking = [one for one in varied if one.type == "text" and one.asks]
    question = asking[0] if len(asking) == 1 else None
    unnamed = [one for one in varied if not one.named(*_NAMES_OF_OTHER_TEXTS) and one is not question]
    runs = [[one.name] for one in unnamed[:1]]
    for before, column in pairwise(unnamed):
        shorter, longer = sorted((before.mean_length, column.mean_length))
        if longer > _MAX_RATIO_OF_LENGTHS * shorter:
            runs.append([])
        runs[-1].append(column.name)
    for run in runs:
        if _MIN_ALIKE_COLUMNS <= len(run) <= _MAX_UNNAMED_CHOICE_COLUMNS and _has_question(varied, besides=run):
            may_be_indexed = question is not None and all(map(seems_meaningless, run))
            yield replace(_in_columns(profiles, run), has_unknown_order=True, may_be_indexed=may_be_indexed)


def _has_question(columns: list[Profile], besides: list[str]) -> bool:
    return any(one.type == "text" and one.name not in besides for one in columns)


def _varied_columns(profiles: Profiles, min_rows: int = _MIN_ROWS_COMPARED) -> list[Profile]:
    """The columns that may be a choice or the question. Empty in a table that is too wide or too short."""
    if not _MIN_COLUMNS_COMPARED <= len(profiles) <= _MAX_COLUMNS_COMPARED:
        return []
    varied = (one for one in profiles.values() if one.filled_count >= min_rows and _may_be_one_choice(one))
    return [one for one in varied if not one.is_incidental]


def _may_be_one_choice(profile: Profile) -> bool:
    return not profile.categories and profile.type != "json"


def _in_columns(profiles: Profiles, columns: list[str], is_named: bool = False) -> ChoiceCandidate:
    cells_by_row = zip(*(profiles[name].sampled_rows for name in columns), strict=True)
    rows = [[(letter(position), cell) for position, cell in enumerate(cells) if cell] for cells in cells_by_row]
    is_lettered = all(_is_lettered(profiles[name], letter(position)) for position, name in enumerate(columns[:2]))
    rows = list(map(without_prefixes, rows)) if is_lettered else rows
    return ChoiceCandidate("columns", tuple(columns), rows, is_named, is_lettered)
