"""Name a column after its values, where its own name says nothing: a picture, turns, tests, or a worked solution.

Shapes take such a name as their hint, as they do a role that the user has given. No column is named as a solution, an
answer or tests in a table that may have a label or a rejected reply, since it may then be what a model has to judge.
"""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from math import isclose

from curation.shapes import names
from curation.shapes.classification import class_columns
from curation.shapes.profile import MIN_SHARE_OF_CODE, Profile, Profiles, with_aliases
from curation.shapes.shape import TableEvidence
from curation.text.answers import as_number, normal_answer
from curation.text.arithmetic import read_sum
from curation.text.cells import MEDIA_SUFFIX, PATH_OF_DOCUMENT
from curation.text.final_answers import ANY_MARK, final_answer, final_result

_Aliases = dict[str, str]

_TELLING_NAMES = (
    *(names.ITEM, names.PASSAGE, names.OTHER_INPUT, names.ANSWER, names.SOLUTION, names.CHOICES, names.OFFSET),
    *(names.MODEL_OUTPUT, names.COMMENTARY, names.BOOKKEEPING, names.TESTS, names.MEDIA, names.LABEL),
    names.WRITTEN_BY_MODEL,
)
_ASSERTION = r"(?m)^\s*(?:self\.)?assert\w*[ (]|\bassert\w*\(|\bconsole\.assert\b"
_PATH_OF_MEDIA = rf"[^:\n]+{MEDIA_SUFFIX}"
_DESCRIBED_TOOL = r'"description": ?"(?s:.*)"parameters": ?\{'
_VERDICT = r"(?i)correct|wrong|error|valid|mistake|\b(ok|right|true|false|yes|no|good|bad|pass(ed)?|fail(ed)?)\b"
_SUM = r"\d[^=\n]*= ?\$?-?\.?\d"
_NUMBER = re.compile(r"\d*\.?\d+")
_END_OF_SENTENCE = re.compile(r"\n|\. +(?=[A-Z])")
_LETTER = r"[A-J]"
_ASKS = re.compile(r"[?？؟](?![A-Za-z0-9=])")
_RETURN = r"(?m)(?:^|[:;{])\s*return\b"
_NO_SOLUTION = r".*(bug|wrong|incorrect|broken|vulnerable|prefix|suffix|stub|starter|skeleton|template|before).*"

# All were chosen by judgement. Values prove a role only if they fit it in nearly all of many rows.
_MIN_ROWS = 12
_MIN_SHARE_THAT_FITS = 0.9
_MIN_DIFFERENT_ANSWERS = 5
_MIN_SHARE_OF_DISTINCT_ITEMS = 0.5
_MIN_SHARE_THAT_NAMES_LETTER = 0.3  # Explanations word their conclusion in many ways, of which only some are read.
_MIN_SHARE_WITH_TOOLS = 0.5
_MIN_SHARE_WITH_SUMS = 0.6
_MIN_SHARE_OF_ANSWERED_TURNS = 0.15
_MAX_VERDICTS = 3  # such as right, partly right and wrong
_MAX_COLUMNS_SEARCHED = 30
_MAX_LENGTH_OF_RESULT = 40
_ROWS_COMPARED = 60
_ROUNDING = 0.01


def with_names_from_values(profiles: Profiles) -> Profiles:
    """Return the profiles, with an alias for each column whose values show what it is."""
    if len(profiles) > _MAX_COLUMNS_SEARCHED:
        return profiles
    candidates = [one for one in profiles.values() if one.filled_count >= _MIN_ROWS and not _has_telling_name(one)]
    profiles = with_aliases(profiles, _tools(candidates) | _media(candidates, profiles))
    if _named(profiles, names.LABEL, names.REJECTED, names.WRONG_ANSWERS):
        return profiles
    if (turns := _bare_turns(candidates, profiles)) and not _may_have_label(profiles, turns):
        profiles = with_aliases(profiles, turns)
    for find in (_span_and_offset, _solution_and_result, _explanation_and_letter, _lone_solution, _tests, _program):
        candidates = [one for one in candidates if not profiles[one.name].alias]
        aliases = find(candidates, profiles) if candidates else {}
        if aliases and _leaves_an_item(profiles, aliases) and not _may_have_label(profiles, aliases):
            profiles = with_aliases(profiles, aliases)
    return profiles


def _has_telling_name(profile: Profile) -> bool:
    return bool(profile.alias) or profile.named(*_TELLING_NAMES)


def _named(profiles: Profiles, *patterns: str) -> list[Profile]:
    return [profile for profile in profiles.values() if profile.named(*patterns)]


def _leaves_an_item(profiles: Profiles, taken: Collection[str]) -> bool:
    others = (one for one in profiles.values() if one.name not in taken and not one.named(names.ANSWER, names.TESTS))
    return any(one.type == "text" and one.distinct > _MIN_SHARE_OF_DISTINCT_ITEMS * len(one.cells) for one in others)


def _may_have_label(profiles: Profiles, taken: Collection[str]) -> bool:
    is_formal = any(profiles[name].holds_formulas or profiles[name].holds_queries for name in taken)
    classes = (one for one in class_columns(TableEvidence(profiles)) if one.name not in taken)
    return any(not one.named(names.ANSWER) and not _sorts_items(one, is_formal) for one in classes)


def _sorts_items(classes: Profile, is_beside_formula_or_query: bool) -> bool:
    """True for a "type" of more than two classes. Beside a formula or a query, also for several topics."""
    if classes.named(names.KIND):
        return len(classes.categories) > 2
    are_topics = classes.type == "string" and len(classes.categories) > _MAX_VERDICTS
    return is_beside_formula_or_query and are_topics and not classes.share_containing(_VERDICT)


def _tools(candidates: list[Profile]) -> _Aliases:
    """A model is shown the tools that a column describes."""
    lists = (one for one in candidates if one.type == "json")
    return {one.name: "tools" for one in lists if one.share_containing(_DESCRIBED_TOOL) >= _MIN_SHARE_WITH_TOOLS}


def _media(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """Where all texts recur, as "What is shown?" does, a model is also shown the files that a column names."""
    if _leaves_an_item(profiles, taken=()):
        return {}
    paths = (one for one in candidates if one.type == "string" and one.is_filled_to(_MIN_SHARE_THAT_FITS))
    media = (one for one in paths if one.share_matching(_PATH_OF_MEDIA) >= _MIN_SHARE_THAT_FITS)
    return {one.name: "image" for one in media if not (one.categories or one.share_containing(PATH_OF_DOCUMENT))}


def _bare_turns(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """Texts in a list are the turns of a dialogue if questions are often followed by something else, their answers.

    Beside a question or an answer, they may as well be hints or paraphrases.
    """
    if _named(profiles, names.ANSWER) or any(one.type == "text" and one.poses_problem for one in profiles.values()):
        return {}
    return {one.name: "turns" for one in candidates if one.type == "json" and _answers_its_questions(one)}


def _answers_its_questions(column: Profile) -> bool:
    lists = [row for row in column.parsed_rows if isinstance(row, list) and all(isinstance(one, str) for one in row)]
    steps = [[bool(_ASKS.search(one)) > bool(_ASKS.search(two)) for one, two in pairwise(row)] for row in lists]
    is_in_most_rows = 2 * sum(map(any, steps)) > len(column.parsed_rows)
    return is_in_most_rows and sum(map(sum, steps)) >= _MIN_SHARE_OF_ANSWERED_TURNS * sum(map(len, steps))


def _possible_answers(candidates: list[Profile], profiles: Profiles) -> list[Profile]:
    """The columns that are named as answers, or else all candidates, if they have enough different single values."""
    answers = _named(profiles, names.ANSWER) or candidates
    return [one for one in answers if one.type != "json" and one.distinct >= _MIN_DIFFERENT_ANSWERS]


def _holds_in_most_rows(test: Callable[..., bool], *columns: Profile) -> bool:
    """True if a test of these columns' cells holds in nearly all of the first rows that have them all."""
    rows = [row for row in zip(*(one.sampled_rows for one in columns), strict=True) if all(row)][:_ROWS_COMPARED]
    return len(rows) >= _MIN_ROWS and sum(test(*row) for row in rows) >= _MIN_SHARE_THAT_FITS * len(rows)


def _span_and_offset(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """A column of numbers says where the text of a second column begins in a third."""
    if _named(profiles, names.OFFSET):
        return {}
    offsets = [one for one in candidates if one.type == "integer" and one.distinct >= _MIN_DIFFERENT_ANSWERS]
    for offset in offsets:
        for answer in _possible_answers(candidates, profiles):
            passages = (one for one in profiles.values() if one.type == "text" and one.mean_length > answer.mean_length)
            if any(_holds_in_most_rows(_begins_at, passage, answer, offset) for passage in passages):
                return {offset.name: "answer start", answer.name: "answer"}
    return {}


def _begins_at(passage: str, span: str, offset: str) -> bool:
    return offset.isdecimal() and len(offset) <= len(str(len(passage))) and passage.startswith(span, int(offset))


def _solution_and_result(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """Another column has a formula's value, or the result that a text marks or calculates at its end."""
    if _named(profiles, names.SOLUTION):
        return {}
    results = [one for one in _possible_answers(candidates, profiles) if one.mean_length <= _MAX_LENGTH_OF_RESULT]
    if not results:
        return {}
    for solution in candidates:
        if not (leads_to := _test_of_result(solution)):
            continue
        for result in results:
            if result is not solution and _holds_in_most_rows(leads_to, solution, result):
                return {solution.name: "solution", result.name: "answer"}
    return {}


def _test_of_result(column: Profile) -> Callable[[str, str], bool] | None:
    """The test of whether a cell of this column leads to an answer. None if its cells are no solutions."""
    if column.holds_formulas:
        return _has_value
    if _marks_results(column):
        return _ends_in
    shows_sums = column.type == "text" and column.share_containing(_SUM) >= _MIN_SHARE_WITH_SUMS
    return _has_in_last_sentence if shows_sums and not column.may_hold_code else None


def _explanation_and_letter(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """A text that ends by naming a choice nearly always names the letter that stands in another column.

    It may be a model's reply as well as a solution, so it is named as a remark, which is neither shown nor checked.
    """
    if _named(profiles, names.SOLUTION):
        return {}
    answers = _named(profiles, names.ANSWER) or candidates
    for letters in (one for one in answers if one.categories and one.share_matching(_LETTER) >= _MIN_SHARE_THAT_FITS):
        for text in (one for one in candidates if one.type == "text"):
            rows = list(zip(map(final_answer, text.sampled_rows[:_ROWS_COMPARED]), letters.sampled_rows, strict=False))
            agree = [final.text == letter for final, letter in rows if final and final.is_letter]
            is_often_named = len(agree) >= max(_MIN_ROWS, _MIN_SHARE_THAT_NAMES_LETTER * len(rows))
            if is_often_named and sum(agree) >= _MIN_SHARE_THAT_FITS * len(agree):
                return {text.name: "remark", letters.name: "answer"}
    return {}


def _lone_solution(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """In a table without an answer, the only text that marks a result at its end is the answer."""
    if _named(profiles, names.ANSWER, names.SOLUTION):
        return {}
    solutions = [one for one in candidates if _marks_results(one) and _holds_in_most_rows(_has_result, one)]
    return {solutions[0].name: "solution"} if len(solutions) == 1 else {}


def _marks_results(column: Profile) -> bool:
    return column.type == "text" and column.share_containing(ANY_MARK) >= _MIN_SHARE_THAT_FITS


def _has_value(formula: str, answer: str) -> bool:
    calculation, number = read_sum(formula.rpartition("=")[2]), read_sum(answer)
    return bool(calculation and number and isclose(calculation.value(), number.value(), rel_tol=_ROUNDING))


def _has_result(solution: str) -> bool:
    return final_result(solution) not in ("", solution)


def _ends_in(solution: str, answer: str) -> bool:
    return _has_result(solution) and normal_answer(solution) == normal_answer(answer)


def _has_in_last_sentence(solution: str, answer: str) -> bool:
    last_sentence = _END_OF_SENTENCE.split(solution.strip())[-1]
    numbers = map(as_number, _NUMBER.findall(last_sentence.replace(",", "")))
    return "?" not in last_sentence and as_number(normal_answer(answer)) in set(numbers) - {None}


def _tests(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """Code that asserts something in nearly every row, beside other code, tests that code."""
    if _named(profiles, names.TESTS):
        return {}
    code = [profile for profile in profiles.values() if profile.holds_code]
    tests = [one for one in candidates if one in code and one.share_containing(_ASSERTION) >= _MIN_SHARE_THAT_FITS]
    return {one.name: "tests" for one in tests} if len(tests) < len(code) else {}


def _program(candidates: list[Profile], profiles: Profiles) -> _Aliases:
    """Beside tests, the solution is the code that continues a function, or else the only code that returns something.

    Without tests, code may as well be what a model is asked about. Only queries are then taken for solutions.
    """
    if _named(profiles, names.ANSWER):
        return {}
    code = [one for one in candidates if one.holds_code and not one.named(_NO_SOLUTION)]
    if _named(profiles, names.TESTS):
        solutions = [one for one in code if _holds_in_most_rows(_is_indented, one)]
        solutions = solutions or [one for one in code if one.share_containing(_RETURN) >= MIN_SHARE_OF_CODE]
    else:
        solutions = [one for one in code if one.holds_queries]
    return {solutions[0].name: "solution"} if len(solutions) == 1 else {}


def _is_indented(code: str) -> bool:
    return code.lstrip("\n").startswith((" ", "\t"))
