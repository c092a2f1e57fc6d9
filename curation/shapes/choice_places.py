"""Find where a table's choices stand, and the answer that picks one."""

import re
from itertools import chain
from statistics import mode

from curation.shapes import names
from curation.shapes.choice_candidates import ChoiceCandidate, Place, choice_candidates
from curation.shapes.columns import AnswerForm, Content, Role
from curation.shapes.profile import Profile, Profiles
from curation.shapes.shape import Certainty, Recognition
from curation.text.choices import NAMED_LABEL, are_marks, letter, texts_and_marks
from curation.text.picks import chosen_positions, is_withheld, marked_positions

_ROLE_BY_PLACE: dict[Place, Role] = {"list": "choices", "columns": "choice", "inline": "item"}
_ANSWER_FORMS: tuple[AnswerForm, ...] = ("text", "letter", "index0", "index1")
_WORD_FOR_CHOICE = re.compile("choice|option", re.IGNORECASE)
_LAST_MARK = re.compile(r"\d+$|.$")
_JUDGED_DOCUMENTS = r".*(relevan|qrel|doc).*"
_NO_PICK = r"(distractor|wrong|incorrect) .*|.* (count|len|length)"

# All thresholds were chosen by judgement.
_MIN_SHARE_OF_DIFFERENT_CHOICES = 0.5
# An answer column is filled in half of the rows, and most of its cells pick a choice.
_MIN_SHARE_ANSWERED = 0.5
_MIN_SHARE_PICKING = 0.85
_MIN_SHARE_PICKING_IF_NAMED = 0.5
# In a small table, one different choice is expected to be picked for every so many rows.
_ROWS_PER_PICKED_CHOICE = 3
_MIN_ANSWERS_TO_JUDGE = 5
_MIN_LETTERS = 3  # The columns A and B alone may be a pair of texts.


def find_choices(profiles: Profiles) -> Recognition | None:
    """Return the first place of choices that an answer confirms, or else the first that is named as choices."""
    if marked := next((name for name, profile in profiles.items() if _marks_its_choices(profile)), None):
        return Recognition(Certainty.BY_VALUES, {marked: "choices"}, answer_form="marked")
    unconfirmed = None
    for candidate in choice_candidates(profiles):
        roles = dict.fromkeys(candidate.columns, _ROLE_BY_PLACE[candidate.place])
        inline = candidate.columns[0] if candidate.place == "inline" else ""
        holds: dict[str, Content] = dict.fromkeys(candidate.columns, "lettered") if candidate.is_lettered else {}
        answer, form = _find_answer(profiles, candidate)
        if form:
            roles[answer] = "answer"
            guessed = list(roles) if _may_be_coincidence(candidate, profiles[answer], form) else ()
            return Recognition(
                Certainty.BY_VALUES, roles, holds, answer_form=form, inline_choices=inline, guessed=guessed
            )
        # Without a column that picks one, "answer1" and "answer2" are more likely two right answers.
        if unconfirmed or profiles[candidate.columns[0]].named("(ans|sol|hypothesis).*"):
            continue
        if candidate.is_named or _are_letters_without_answer(candidate, profiles):
            unconfirmed = Recognition(Certainty.BY_NAMES, roles | _unexplained_answer(profiles, candidate), holds)
    return unconfirmed


def _are_letters_without_answer(candidate: ChoiceCandidate, profiles: Profiles) -> bool:
    """True for the columns A, B and C, or for cells that begin so, whose answers are withheld or in another file."""
    letters = tuple(map(letter, range(len(candidate.columns))))
    if len(letters) < _MIN_LETTERS or not (candidate.is_lettered or candidate.columns == letters):
        return False
    others = [one for name, one in profiles.items() if name not in candidate.columns]
    if any(map(_may_be_label, others)) or not any(one.type == "text" for one in others):
        return False
    # The letters may as well name raters or systems. Votes often agree within a row, and scores are numbers.
    are_texts = all(profiles[name].type in ("string", "text") for name in candidate.columns)
    return are_texts and candidate.differ_within_rows


def _may_be_label(column: Profile) -> bool:
    if column.named(names.ANSWER, names.LABEL):
        return column.filled_count > 0
    return len(column.categories) > 1 and not column.named(names.GROUP, names.BOOKKEEPING, names.KIND)


def _may_be_coincidence(candidate: ChoiceCandidate, answer: Profile, form: AnswerForm) -> bool:
    """True if no name speaks for these choices, and only a column of numbers does, which may be a label or a measure.

    An index confirms a list of three or more, and columns whose names form a series. A list of two may be a pair.
    """
    if candidate.has_unknown_order and form != "text":
        return True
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


def _unexplained_answer(profiles: Profiles, candidate: ChoiceCandidate) -> dict[str, Role]:
    """An answer that picks no choice in any known form is taken as a label. One that is withheld stays an answer."""
    for name, profile in sorted(profiles.items()):
        if name not in candidate.columns and profile.named(names.ANSWER, names.MAIN_LABEL):
            is_too_rare_to_judge = sum(not is_withheld(cell) for cell in profile.sampled_rows) < _MIN_ANSWERS_TO_JUDGE
            return {name: "answer" if is_too_rare_to_judge else "label"}
    return {}


def _find_answer(profiles: Profiles, candidate: ChoiceCandidate) -> tuple[str, AnswerForm]:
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


def _picks_confirm_choices(candidate: ChoiceCandidate, form: AnswerForm, picks: list[list[int]]) -> bool:
    """True if it is no coincidence that the answers pick choices.

    Letters and numbers must pick every choice at some time. A label of 0 and 1 would index any two columns, so
    numbers confirm columns only if there are three or more.
    """
    if candidate.place == "inline":
        return True
    if form == "text":
        # A list of aliases holds the answer too, and another column may restate it, but always in the same place.
        return len(set(chain(*picks))) > 1 or len(picks) < _MIN_ANSWERS_TO_JUDGE
    if form != "letter" and not candidate.may_be_indexed:
        return False  # Numbers may as well be classes or ratings, beside three explanations or references.
    size = mode(len(row) for row in candidate.rows)
    picks_every_choice = len(set(chain(*picks))) >= min(size, len(picks) // _ROWS_PER_PICKED_CHOICE)
    return picks_every_choice and (form == "letter" or size > 2 or candidate.place == "list")
