"""Open answers: a question with its answer, perhaps with a worked solution and with answers that are wrong."""

import json
import re
from fractions import Fraction
from functools import cached_property

import pandas as pd
from rapidfuzz import fuzz

from curation.shapes import names
from curation.shapes.column_naming import is_named
from curation.shapes.columns import Layout, Role
from curation.shapes.grading import Grader, ShortAnswerGrader
from curation.shapes.profile import Profile, Profiles
from curation.shapes.shape import Agreement, Certainty, Recognition, Shape, TableEvidence, entries_of
from curation.tables import texts
from curation.text.answers import (
    answer_words,
    as_number,
    comparable_short_answer,
    is_list_of_numbers,
    is_short_answer,
    normal_answer,
)
from curation.text.final_answers import final_result
from curation.text.wordlists import in_all_languages

# All thresholds were chosen by judgement.
_MIN_SHARE_WITH_SEPARATOR = 0.3
_MIN_SHARE_LISTED = 0.8
_LONG_ANSWERS_COMPARED, _MIN_SHARE_WITH_FIXED_WORDING = 200, 0.9
_MIN_SIMILARITY_OF_SPELLINGS = 80
_MAX_SHARE_THAT_MENTIONS_CODE = 0.3
_MENTION_OF_CODE = r"(?is).*(\b(function|code|program|snippet|script|output|print|return)s?\b|\w\().*"
_QUANTITY, _MIN_SHARE_OF_QUANTITIES = r"\$? ?-?\.?\d[\d.,eE+-]*( ?[\pL%$].{0,20})?", 0.8
_NUMBERED_REFERENCE = r"(summary|reference) ?\d"
_NUMBERED_RIGHT_ANSWER = r"(correct|right|true|acceptable|best|gold) answer ?\d"
_SHORT_FOR_REFERENCE = r"refs? ?\d?"
_NUMBERED_ANSWER, _MIN_SHARE_WITH_RIVALS = r"answer ?\d", 0.9
_MIN_SHARE_OF_DISTINCT_QUESTIONS = 0.9
_ROUNDING = 0.015  # of the larger number
_NUMBER_IN_TEXT = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LETTER = re.compile(r"\(?[a-z]\)?")
_YES_AND_NO = [set(pair) for pair in in_all_languages("yes_and_no")]


class OpenAnswers(Shape):
    name = "open answers"
    title = "questions with answers"
    rank = 60
    may_grade = True

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        roles = answer_roles(evidence.profiles)
        if not roles:
            return None
        lists = [name for name in roles if _lists_with_semicolons(evidence.profiles[name])]
        return Recognition(Certainty.BY_NAMES, roles, separators=dict.fromkeys(lists, ";"))

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return bool(layout.with_role("answer"))

    def right_answers(self, column: str) -> list[list[str]]:
        """For each row, the answers in a column, each of which would be right.

        In a column whose cells are mostly no lists, "[1, 2]" is one answer, such as an interval.
        """
        spec, rows = self.layout.columns[column], self.entries(column)
        if spec.type == "json" or spec.separator:
            return rows
        cells = zip(texts(self.frame[column]), rows, strict=True)
        return [[cell] if is_list_of_numbers(cell or "") else row for cell, row in cells]

    def comparable_answer(self, column: str) -> pd.Series:
        """The normal form of each answer. Several answers are written as a JSON list."""
        if self.layout.columns[column].values:
            return super().comparable_answer(column)
        if self.layout.columns[column].type != "json" and not self.layout.columns[column].separator:
            codes, answers = pd.factorize(self.frame[column].fillna(""))
            return self.series(pd.Series([normal_answer(answer) for answer in answers], dtype=object).array[codes])
        return self.series([_in_one_text(answers) for answers in self.right_answers(column)])

    def shown_answer(self, column: str) -> pd.Series:
        return self.series([cell and final_result(cell) for cell in texts(self.frame[column])])

    def shown_answers(self) -> pd.Series:
        """Of columns such as "answer1" and "answer2", those that are empty in a row are left out."""
        if len(self.answer_columns) < 2:
            return super().shown_answers()
        columns = [texts(self.shown_answer(name)) for name in self.answer_columns]
        return self.series([", ".join(filter(None, row)) for row in zip(*columns, strict=True)])

    def compare(self, answer: str, other: str) -> Agreement:
        """Of several answers on each side, the two that agree best decide."""
        if all(self.layout.columns[name].values for name in self.answer_columns):
            return Agreement.CONTRADICTION
        outcomes = {_compare_single(one, two) for one in entries_of(answer) for two in entries_of(other)}
        return next((agreement for agreement in Agreement if agreement in outcomes), Agreement.UNKNOWN)

    @cached_property
    def grader(self) -> Grader | None:
        """A row whose answer is long is not graded, unless the table's long answers can be worded in only one way."""
        if not self.answer_columns or self.holding("tags"):
            return None
        column = min(self.answer_columns, key=lambda name: not is_named(name, names.MAIN_ANSWER))
        if self.layout.columns[column].values:
            return self.class_grader(column)
        rows = zip(*map(self.right_answers, self.answer_columns), strict=True)
        readings = [{comparable_short_answer(answer) for answers in row for answer in answers} - {""} for row in rows]
        long_answers = {at: min(row) for at, row in enumerate(readings) if row and not any(map(is_short_answer, row))}
        ungraded = () if self._have_fixed_wording(long_answers) else long_answers
        right = [frozenset(() if at in ungraded else row) for at, row in enumerate(readings)]
        cells = texts(self.frame[column].fillna(""))
        return ShortAnswerGrader(column, cells, right, _contradict) if any(right) else None

    def _have_fixed_wording(self, answers: dict[int, str]) -> bool:
        """True if nearly all of these answers, by position, have only their item's words, as a sorted list has."""
        positions = list(answers)[:_LONG_ANSWERS_COMPARED]
        items = [texts(self.item_text(name).iloc[positions].fillna("")) for name in self.item_columns]
        with_fixed_wording = sum(
            set(answer_words(answers[position])) <= set(answer_words(" ".join(item).casefold()))
            for position, *item in zip(positions, *items, strict=True)
        )
        return with_fixed_wording >= _MIN_SHARE_WITH_FIXED_WORDING * len(positions)


def _contradict(answer: str, other: str) -> bool:
    return _compare_single(answer, other) in (Agreement.CONTRADICTION, Agreement.DOUBTFUL)


def answer_roles(profiles: Profiles) -> dict[str, Role]:
    """The roles of the columns that are named as right answers, wrong ones and solutions. Empty without an answer."""
    named = [profile for profile in profiles.values() if _is_named_as_answer(profile) and profile.filled_count]
    named = [profile for profile in named if not _lists_targets_of_label(profile, profiles)]
    named = named or [one for one in profiles.values() if one.named(names.ANSWER, names.MAIN_LABEL) and _is_open(one)]
    named = [_gold_for_extracted(profile, profiles) for profile in named]
    if not any(one.named(names.LABEL) for one in profiles.values()):  # A "gt" of a few classes is a label.
        named += [one for one in profiles.values() if one.named("gt") and one.filled_count and not one.categories]
    if not named:
        return dict.fromkeys(_references(profiles), "answer")
    answer = min(named, key=_rank_as_answer)
    roles: dict[str, Role] = {answer.name: "answer"}
    for name, profile in profiles.items():
        if profile.named(names.RIGHT_ANSWERS, _NUMBERED_RIGHT_ANSWER):
            roles[name] = "answer"
        elif profile.named(names.WRONG_ANSWERS):
            roles[name] = "wrong"
        elif _is_listed_in(profile, answer) and not _has_label(profiles):
            roles[name] = "meta"
    solving = [*_programs_that_solve(profiles, answer), *_queries_that_solve(profiles, answer)]
    programs: dict[str, Role] = dict.fromkeys(solving, "solution")
    return solution_roles(profiles) | programs | roles


def _is_named_as_answer(profile: Profile) -> bool:
    """False for references that are web addresses, since those are citations."""
    is_citation = profile.named("references?") and profile.holds_addresses
    return profile.named(names.ANSWER, _NUMBERED_RIGHT_ANSWER) and not is_citation


def _lists_targets_of_label(profile: Profile, profiles: Profiles) -> bool:
    """Beside a label such as "hateful", recurring lists under "target" say whom a text is aimed at."""
    if profile.type != "json" or not profile.named("targets?") or 2 * profile.distinct > profile.filled_count:
        return False
    return any(one.named(names.MAIN_LABEL, "label gold") and one.categories for one in profiles.values())


def _gold_for_extracted(answer: Profile, profiles: Profiles) -> Profile:
    """Beside a column such as "gold", an extracted answer is a model's, and that column has the right one."""
    golds = (one for one in profiles.values() if one.named(names.GOLD))
    return next(golds, answer) if answer.named(names.EXTRACTED_ANSWER) else answer


def _is_listed_in(profile: Profile, answers: Profile) -> bool:
    """True if a column is named as some kind of answer, and in most rows is one of the listed right answers."""
    if answers.type != "json" or not profile.named(r".* answer"):
        return False
    rows = zip(profile.sampled_rows, answers.sampled_rows, strict=True)
    return sum(cell in entries_of(listed) for cell, listed in rows) > _MIN_SHARE_LISTED * len(profile.sampled_rows)


def _references(profiles: Profiles) -> list[str]:
    """The columns such as "summary1" and "summary2", or prose in "ref", unless a label may judge them."""
    if _has_label(profiles):
        return []
    references = [name for name, one in profiles.items() if one.named(_NUMBERED_REFERENCE)]
    if not any(one.categories for one in profiles.values()):
        references += [name for name, one in profiles.items() if one.named(_SHORT_FOR_REFERENCE) and one.type == "text"]
    answers = [one for one in profiles.values() if one.named(_NUMBERED_ANSWER)]
    return references or ([] if _are_rivals(answers) else [one.name for one in answers if one.filled_count])


def _are_rivals(answers: list[Profile]) -> bool:
    """True if nearly every row has two answers that differ, so that one may be the better. Right ones often agree."""
    full = [one.cells.str.lower().str.strip(" .") for one in answers if one.is_filled_to(_MIN_SHARE_WITH_RIVALS)]
    return len(full) > 1 and full[0].ne(full[1]).mean() >= _MIN_SHARE_WITH_RIVALS


def _has_label(profiles: Profiles) -> bool:
    return any(one.named(names.LABEL, names.SCORE, "choice|better|best|preferred") for one in profiles.values())


def _programs_that_solve(profiles: Profiles, answer: Profile) -> list[str]:
    """The columns of code that calculate a number or a quantity from the numbers of a word problem."""
    is_numeric = answer.type in ("integer", "number") or answer.share_matching(_QUANTITY) >= _MIN_SHARE_OF_QUANTITIES
    programs = [one for one in profiles.values() if one.holds_code] if is_numeric else []
    if not programs:
        return []
    problems = [one for one in profiles.values() if _holds_word_problems(one)]
    return [program.name for program in programs if any(_uses_numbers_of(program, problem) for problem in problems)]


def _queries_that_solve(profiles: Profiles, answer: Profile) -> list[str]:
    """The columns of SQL or SPARQL beside questions that need no query to tell them apart."""
    others = [one for one in profiles.values() if one is not answer and one.type == "text"]
    questions = (one for one in others if one.named("(.* )?question( text)?") and not one.holds_code)
    if not any(one.distinct >= _MIN_SHARE_OF_DISTINCT_QUESTIONS * len(one.cells) for one in questions):
        return []
    return [one.name for one in others if one.holds_code and one.holds_queries]


def _holds_word_problems(profile: Profile) -> bool:
    """False for questions about a program."""
    is_prose = profile.type == "text" and not profile.holds_code
    return is_prose and profile.share_matching(_MENTION_OF_CODE) <= _MAX_SHARE_THAT_MENTIONS_CODE


def _uses_numbers_of(program: Profile, problem: Profile) -> bool:
    """True if in most rows the two have two numbers in common."""
    rows = zip(program.sampled_rows, problem.sampled_rows, strict=True)
    shared = [set(re.findall(r"\d+", code)) & set(re.findall(r"\d+", text)) for code, text in rows]
    return 2 * sum(len(numbers) >= 2 for numbers in shared) > len(shared)


def _rank_as_answer(profile: Profile) -> tuple[bool, bool, bool, float, str]:
    """A column that is called just "answer" comes first, and a solution last. Otherwise the shortest is the result.

    An extracted answer may be a model's, and so yields to any other.
    """
    is_main, is_extracted = profile.named(names.MAIN_ANSWER), profile.named(names.EXTRACTED_ANSWER)
    return not is_main, profile.named(names.SOLUTION), is_extracted, profile.mean_length, profile.name


def solution_roles(profiles: Profiles) -> dict[str, Role]:
    """The role of each column that is named as the working that leads to an answer."""
    return {name: "solution" for name, one in profiles.items() if one.named(names.SOLUTION) and not one.categories}


def _is_open(profile: Profile) -> bool:
    """True for prose, and for a column that is empty because its answers are withheld."""
    return profile.type == "text" or (profile.named(names.ANSWER) and not profile.filled_count)


def _lists_with_semicolons(profile: Profile) -> bool:
    is_plural = profile.named(r".*(answers|distractors)")
    return is_plural and profile.type != "json" and profile.share_matching("(?s).*;.*") >= _MIN_SHARE_WITH_SEPARATOR


def _in_one_text(answers: list[str]) -> str:
    normal = sorted({normal_answer(answer) for answer in answers} - {""})
    return json.dumps(normal, ensure_ascii=False) if normal else ""


def _compare_single(answer: str, other: str) -> Agreement:
    """Judge two normal answers. Short ones with nothing in common are doubtful, and only exact ones contradict."""
    number, other_number = as_number(answer), as_number(other)
    if number is not None and other_number is not None:
        return _compare_numbers(number, other_number)
    words, other_words = answer_words(answer), answer_words(other)
    are_short = is_short_answer(answer) and is_short_answer(other)
    # A few names may be listed in any order. In a sentence, the order of the words counts.
    have_same_words = set(words) == set(other_words) if are_short else words == other_words
    if answer == other or (words and have_same_words and answer[:1].isalpha()):
        return Agreement.SAME
    if not are_short:
        return Agreement.UNKNOWN
    if _differ_only_in_number(answer, other):
        return Agreement.CONTRADICTION
    if set(words) & set(other_words) or fuzz.partial_ratio(answer, other) >= _MIN_SIMILARITY_OF_SPELLINGS:
        return Agreement.UNKNOWN
    return Agreement.CONTRADICTION if _exclude_each_other(answer, other) else Agreement.DOUBTFUL


def _differ_only_in_number(answer: str, other: str) -> bool:
    """True for "3 km" and "4 km". False for "1.5 km" and "1.50 km", and for "2 or 5" and "5 or 2"."""
    numbers, other_numbers = _NUMBER_IN_TEXT.findall(answer), _NUMBER_IN_TEXT.findall(other)
    if len(numbers) != 1 or _NUMBER_IN_TEXT.sub("0", answer) != _NUMBER_IN_TEXT.sub("0", other):
        return False
    return _compare_numbers(Fraction(numbers[0]), Fraction(other_numbers[0])) is Agreement.CONTRADICTION


def _exclude_each_other(answer: str, other: str) -> bool:
    """True for two letters, for yes and no, and for answers that differ only in their digits, such as 1:30 and 2:45.

    Other words may name one thing, as "Mumbai" and "Bombay" or "3pm" and "15:00" do, or two things that are both right.
    """
    are_letters = bool(_LETTER.fullmatch(answer) and _LETTER.fullmatch(other))
    return are_letters or {answer, other} in _YES_AND_NO or re.sub(r"\d+", "0", answer) == re.sub(r"\d+", "0", other)


def _compare_numbers(number: Fraction, other: Fraction) -> Agreement:
    """One may be the other rounded, or the other as a percentage."""
    smaller, larger = sorted((abs(number), abs(other)))
    is_rounded = min(number.denominator, other.denominator) > 1 and abs(number - other) <= _ROUNDING * larger
    if number == other or is_rounded:
        return Agreement.SAME
    return Agreement.DOUBTFUL if smaller < 1 and larger == 100 * smaller else Agreement.CONTRADICTION
