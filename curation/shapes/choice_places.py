"""Find where a table's choices stand, and the answer that picks one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, pairwise, takewhile
from statistics import mode
from typing import Literal

from curation.shapes import names
from curation.shapes.column_naming import name_as_words
from curation.shapes.columns import AnswerForm, Role
from curation.shapes.profile import Profile, Profiles
from curation.shapes.shape import Certainty, Recognition
from curation.text.choices import (
    NAMED_LABEL,
    Choices,
    are_marks,
    inline_choices,
    letter,
    listed_choices,
    texts_and_marks,
)
from curation.text.picks import chosen_positions, is_withheld, marked_positions

Place = Literal["list", "columns", "inline"]
"""Choices stand in one cell as a list, in one column each, or inside the text of the question."""
_ROLE_BY_PLACE: dict[Place, Role] = {"list": "choices", "columns": "choice", "inline": "item"}
_ANSWER_FORMS: tuple[AnswerForm, ...] = ("text", "letter", "index0", "index1")
_CHOICE_COLUMN = re.compile(
    r"(?:(?P<word>choice|option|opt|op|ans|answer|ending|sol|solution|alternative|candidate|hyp|hypothesis) ?)?"
    r"(?P<mark>[a-j]|\d)"
)
_WORD_FOR_CHOICE = re.compile("choice|option", re.IGNORECASE)
_LAST_MARK = re.compile(r"\d+$|.$")
_JUDGED_DOCUMENTS = r".*(relevan|qrel|doc).*"
_NO_PICK = r"(distractor|wrong|incorrect) .*|.* (count|len|length)"
_REST_OF_QUESTION = r"input|instruction|question|prompt|query"

# All thresholds were chosen by judgement.
_MAX_LISTED_CHOICES = 26
_MIN_STOCK_CHOICES = 3
_MIN_SHARE_OF_DISTINCT_CHOICES = 0.9
_MIN_SHARE_OF_EQUAL_LISTS = 0.8
_MIN_SHARE_OF_DIFFERENT_CHOICES = 0.5
_MAX_COLUMNS_SEARCHED_INLINE = 3
_MIN_SHARE_WITH_INLINE_CHOICES = 0.6
_MAX_UNNAMED_CHOICE_COLUMNS = 10
# A name such as "option_a" says that a column holds a choice. "A" and "op1" are too short to say so.
_MIN_LENGTH_OF_CHOICE_NAME = 4
# An answer column is filled in half of the rows, and most of its cells pick a choice.
_MIN_SHARE_ANSWERED = 0.5
_MIN_SHARE_PICKING = 0.85
_MIN_SHARE_PICKING_IF_NAMED = 0.5
# In a small table, one different choice is expected to be picked for every so many rows.
_ROWS_PER_PICKED_CHOICE = 3
_MIN_ANSWERS_TO_JUDGE = 5


@dataclass(frozen=True)
class _ChoiceCandidate:
    """A place where choices could be."""

    place: Place
    columns: tuple[str, ...]
    rows: list[Choices]
    """The choices that it would give in the sampled rows."""
    is_named: bool = False
    """True if the column names say that these are choices."""


def find_choices(profiles: Profiles) -> Recognition | None:
    """Return the first place of choices that an answer confirms, or else the first that is named as choices."""
    if marked := next((name for name, profile in profiles.items() if _marks_its_choices(profile)), None):
        return Recognition(Certainty.BY_VALUES, {marked: "choices"}, answer_form="marked")
    unconfirmed = None
    candidates = chain(
        _in_lists(profiles, named=True),
        _in_marked_columns(profiles),
        _in_lists(profiles, named=False),
        _in_prose(profiles),
        _after_question(profiles),
        _between_question_and_letter(profiles),
    )
    for candidate in candidates:
        roles = dict.fromkeys(candidate.columns, _ROLE_BY_PLACE[candidate.place])
        inline = candidate.columns[0] if candidate.place == "inline" else ""
        answer, form = _find_answer(profiles, candidate)
        if form:
            roles[answer] = "answer"
            guessed = list(roles) if _may_be_coincidence(candidate, profiles[answer], form) else ()
            return Recognition(Certainty.BY_VALUES, roles, answer_form=form, inline_choices=inline, guessed=guessed)
        # Without a column that picks one, "answer1" and "answer2" are more likely two right answers.
        needs_answer = profiles[candidate.columns[0]].named("(ans|sol|hypothesis).*")
        if candidate.is_named and not unconfirmed and not needs_answer:
            unconfirmed = Recognition(Certainty.BY_NAMES, roles | _unexplained_answer(profiles, candidate))
    return unconfirmed


def _may_be_coincidence(candidate: _ChoiceCandidate, answer: Profile, form: AnswerForm) -> bool:
    """True if no name speaks for these choices, and only a column of numbers does, which may be a label or a measure.

    An index confirms a list of three or more, and columns whose names form a series. A list of two may be a pair.
    """
    if candidate.columns[0].lower().startswith("hypothesis"):
        return True  # The label may say how the two relate.
    is_named = candidate.is_named or answer.named("(.* )?(answer|correct)( .*)?")
    if is_named or all(map(_WORD_FOR_CHOICE.search, candidate.columns)):
        return False
    stems = {_LAST_MARK.sub("", name) for name in candidate.columns}
    is_series = len(candidate.columns) > 1 and len(stems) == 1
    if form not in ("index0", "index1"):
        return candidate.place != "inline" and answer.type == "number" and not is_series
    if candidate.place == "list":
        return mode(map(len, candidate.rows)) == 2
    return len(stems) > 1


def _marks_its_choices(profile: Profile) -> bool:
    """True for a column such as `target_scores`, whose cells hold the choices and say which are right."""
    if profile.type != "json":
        return False
    if not profile.named(names.CHOICES, names.ANSWER, r"(.* )?targets?( scores)?"):
        return _marks_one_choice_with_1(profile)
    marked = sum(bool(marked_positions(cell)) for cell in profile.sampled_rows)
    return marked >= _MIN_SHARE_ANSWERED * len(profile.sampled_rows)


def _marks_one_choice_with_1(profile: Profile) -> bool:
    """True if cells such as `[[0, "no"], [1, "yes"]]` have one 1 each, in varying places, so that it is no index.

    Objects such as `{"Oslo": 1, "Bern": 0}` count if their keys vary, wherever the 1 is. Objects of true and false
    do not, since they may hold verdicts.
    """
    objects = [row for row in profile.parsed_rows if isinstance(row, dict) and are_marks(list(row.values()))]
    if objects and not profile.named(_JUDGED_DOCUMENTS):
        single = [row for row in objects if sum(row.values()) == 1 < len(row) and bool not in map(type, row.values())]
        are_varied = len(set(map(frozenset, single))) >= _MIN_SHARE_OF_DIFFERENT_CHOICES * len(profile.parsed_rows)
        return are_varied and len(single) >= _MIN_SHARE_PICKING * len(profile.parsed_rows)
    marks = [tuple(paired[1]) for paired in map(texts_and_marks, profile.parsed_rows) if paired]
    places = [row.index(1) for row in marks if sum(row) == 1 < len(row)]
    return len(set(places)) > 1 and len(places) >= _MIN_SHARE_PICKING * len(profile.parsed_rows)


def _unexplained_answer(profiles: Profiles, candidate: _ChoiceCandidate) -> dict[str, Role]:
    """An answer that picks no choice in any known form is taken as a label. One that is withheld stays an answer."""
    for name, profile in sorted(profiles.items()):
        if name not in candidate.columns and profile.named(names.ANSWER, names.MAIN_LABEL):
            is_too_rare_to_judge = sum(not is_withheld(cell) for cell in profile.sampled_rows) < _MIN_ANSWERS_TO_JUDGE
            return {name: "answer" if is_too_rare_to_judge else "label"}
    return {}


def _in_lists(profiles: Profiles, named: bool) -> Iterator[_ChoiceCandidate]:
    for name, profile in profiles.items():
        if profile.type != "json" or profile.named(names.CHOICES) != named:
            continue
        rows = [listed_choices(cell) or [] for cell in profile.sampled_rows]
        is_plausible = named or (_look_like_choices(rows) and not profile.named(names.LIST_OF_LABELS))
        if is_plausible and any(len(row) > 1 for row in rows):
            yield _ChoiceCandidate("list", (name,), rows, named)


def _look_like_choices(rows: list[Choices]) -> bool:
    """True if most lists have the same length, and the first holds no further lists or objects."""
    sizes = [len(row) for row in rows]
    size = mode(sizes)
    is_nested = any(text.startswith(("[", "{")) for _, text in rows[0])
    are_equal = sizes.count(size) >= _MIN_SHARE_OF_EQUAL_LISTS * len(sizes)
    return 2 <= size <= _MAX_LISTED_CHOICES and are_equal and not is_nested


def _in_marked_columns(profiles: Profiles) -> Iterator[_ChoiceCandidate]:
    """Yield each series of columns such as A, B, C or option1, option2, if most rows have its first two."""
    series: dict[tuple[str, bool], list[tuple[str, str]]] = {}
    for name, profile in profiles.items():
        words = name_as_words(name.rpartition(".")[2])
        if match := _CHOICE_COLUMN.fullmatch(profile.alias) or _CHOICE_COLUMN.fullmatch(words):
            series.setdefault((match["word"], match["mark"].isdigit()), []).append((match[0], name))
    # Of the choices in two languages, those with English names come first. The others have an alias.
    for named_columns in sorted(map(sorted, series.values()), key=lambda found: bool(profiles[found[0][1]].alias)):
        first, columns = named_columns[0][0], [name for _, name in named_columns]
        are_filled = all(_is_mostly_filled(profiles[name]) for name in columns[:2])
        if 1 < len(columns) < len(profiles) and first[-1] in "a01" and are_filled:
            yield _in_columns(profiles, columns, is_named=len(first) >= _MIN_LENGTH_OF_CHOICE_NAME)


def _is_mostly_filled(choice: Profile) -> bool:
    """Unlike elsewhere, a placeholder such as "None" counts, since it can be a choice."""
    return 2 * sum(map(bool, choice.sampled_rows)) >= len(choice.sampled_rows)


def _in_prose(profiles: Profiles) -> Iterator[_ChoiceCandidate]:
    prose = [name for name, profile in profiles.items() if profile.type == "text"]
    for name in prose[:_MAX_COLUMNS_SEARCHED_INLINE]:
        rows = [inline_choices(cell) for cell in profiles[name].sampled_rows]
        if sum(len(row) > 1 for row in rows) >= _MIN_SHARE_WITH_INLINE_CHOICES * len(rows):
            yield _ChoiceCandidate("inline", (name,), rows)


def _after_question(profiles: Profiles) -> Iterator[_ChoiceCandidate]:
    """Yield the run of varied columns after the question, with and without its last, which may be the answer.

    The question is the first prose, and any columns after it that are named as input, such as a context.
    """
    question = next((position for position, profile in enumerate(profiles.values()) if profile.type == "text"), None)
    if question is None:
        return
    later = list(profiles)[question + 1 :]
    following = dropwhile(lambda name: profiles[name].named(names.PASSAGE, _REST_OF_QUESTION), later)
    varied = list(takewhile(lambda name: _may_be_one_choice(profiles[name]), following))
    for columns in (varied, varied[:-1]):
        if 2 <= len(columns) <= _MAX_UNNAMED_CHOICE_COLUMNS:
            yield _in_columns(profiles, columns)


def _between_question_and_letter(profiles: Profiles) -> Iterator[_ChoiceCandidate]:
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
    rows_that_differ = sum(len({text for _, text in row}) == len(row) for row in candidate.rows)
    have_common_values = all(one.filled.isin(other.filled).any() for one, other in pairwise(choices))
    if have_common_values and rows_that_differ >= _MIN_SHARE_OF_DISTINCT_CHOICES * len(candidate.rows):
        yield candidate


def _may_be_one_choice(profile: Profile) -> bool:
    return not profile.categories and profile.type != "json"


def _in_columns(profiles: Profiles, columns: list[str], is_named: bool = False) -> _ChoiceCandidate:
    cells_by_row = zip(*(profiles[name].sampled_rows for name in columns), strict=True)
    rows = [[(letter(position), cell) for position, cell in enumerate(cells) if cell] for cells in cells_by_row]
    return _ChoiceCandidate("columns", tuple(columns), rows, is_named)


def _find_answer(profiles: Profiles, candidate: _ChoiceCandidate) -> tuple[str, AnswerForm]:
    """Return the column that picks among these choices, and the form in which it does. Both are "" if none does.

    A column that is named as an answer wins, then the one that picks most often, then the first by name. An extracted
    answer may be a model's, so its name does not count.
    """
    ranks: dict[tuple[str, AnswerForm], tuple[bool, float]] = {}
    for name, profile in profiles.items():
        if name in candidate.columns or profile.named(names.BOOKKEEPING, _NO_PICK):
            continue
        answered = [
            (cell, row)
            for cell, row in zip(profile.sampled_rows, candidate.rows, strict=True)
            if row and not is_withheld(cell)
        ]
        if not answered or len(answered) < _MIN_SHARE_ANSWERED * sum(map(bool, candidate.rows)):
            continue
        is_named = profile.named(names.ANSWER, names.LABEL, "correct")
        min_share = _MIN_SHARE_PICKING_IF_NAMED if is_named else _MIN_SHARE_PICKING
        # The answer "option1" would pass for the first choice, though there is an "option0".
        names_from_0 = candidate.columns[0].endswith("0") and NAMED_LABEL.fullmatch(answered[0][0])
        for form in () if names_from_0 else _ANSWER_FORMS:
            picks = [chosen_positions(answer, choices, form) for answer, choices in answered]
            share = sum(map(bool, picks)) / len(picks)
            if share >= min_share and (candidate.is_named or _picks_confirm_choices(candidate, form, picks)):
                ranks[name, form] = (is_named and not profile.named(names.EXTRACTED_ANSWER), share)
    if not ranks:
        return "", ""
    return max(sorted(ranks, key=lambda entry: entry[0]), key=ranks.__getitem__)


def _picks_confirm_choices(candidate: _ChoiceCandidate, form: AnswerForm, picks: list[list[int]]) -> bool:
    """True if it is no coincidence that the answers pick choices.

    Letters and numbers must pick every choice at some time. A label of 0 and 1 would index any two columns, so
    numbers confirm columns only if there are three or more.
    """
    if candidate.place == "inline":
        return True
    if form == "text":
        # A list of aliases holds the answer too, and another column may restate it, but always in the same place.
        return len(set(chain(*picks))) > 1 or len(picks) < _MIN_ANSWERS_TO_JUDGE
    size = mode(len(row) for row in candidate.rows)
    picks_every_choice = len(set(chain(*picks))) >= min(size, len(picks) // _ROWS_PER_PICKED_CHOICE)
    return picks_every_choice and (form == "letter" or size > 2 or candidate.place == "list")
