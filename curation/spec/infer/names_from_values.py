"""Name a column after its values, where its own name says nothing: the tests of a program, or a worked solution.

Shapes take such a name as their hint, as they do a role that the user has given. Each step names columns only if no
column is named so already.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isclose

from curation.shapes import names
from curation.shapes.classification import class_columns
from curation.shapes.profile import MIN_SHARE_OF_CODE, Profile, Profiles
from curation.shapes.shape import TableEvidence
from curation.text.answers import normal_answer
from curation.text.arithmetic import read_sum
from curation.text.final_answers import ANY_MARK, final_result

_TELLING_NAMES = (
    *(names.ITEM, names.PASSAGE, names.OTHER_INPUT, names.ANSWER, names.WRONG_ANSWERS, names.SOLUTION, names.LABEL),
    *(names.CHOICES, names.OFFSET, names.MODEL_OUTPUT, names.COMMENTARY, names.BOOKKEEPING, names.TESTS),
)
_ASSERTION = r"(?m)^\s*(?:self\.)?assert\w*[ (]|\bassert\w*\(|\bconsole\.assert\b"
_RETURN = r"(?m)(?:^|[:;{])\s*return\b"
_NO_SOLUTION = r".*(bug|wrong|incorrect|broken|vulnerable|prefix|suffix|stub|starter|skeleton|template|before).*"

# All were chosen by judgement. Values prove a role only if they fit it in nearly all of many rows.
_MIN_ROWS = 12
_MIN_SHARE_THAT_FITS = 0.9
_MIN_DIFFERENT_ANSWERS = 5
_MAX_COLUMNS_SEARCHED = 30
_MAX_LENGTH_OF_RESULT = 40
_ROWS_COMPARED = 60
_ROUNDING = 0.01


def with_names_from_values(profiles: Profiles) -> Profiles:
    """Return the profiles, with an alias for each column whose values show what it is."""
    if len(profiles) > _MAX_COLUMNS_SEARCHED:
        return profiles
    for step in (_span_and_offset, _solution_and_result, _tests, _program):
        unnamed = [one for one in profiles.values() if one.filled_count >= _MIN_ROWS and not _has_telling_name(one)]
        aliases = step(unnamed, profiles) if unnamed else {}
        profiles = profiles | {name: replace(profiles[name], alias=alias) for name, alias in aliases.items()}
    return profiles


def _has_telling_name(profile: Profile) -> bool:
    return bool(profile.alias) or profile.named(*_TELLING_NAMES)


def _named(profiles: Profiles, *patterns: str) -> list[Profile]:
    return [profile for profile in profiles.values() if profile.named(*patterns)]


def _possible_answers(unnamed: list[Profile], profiles: Profiles) -> list[Profile]:
    """The columns that are named as answers, or else all unnamed ones, if they have enough different single values."""
    candidates = _named(profiles, names.ANSWER) or ([] if _named(profiles, names.LABEL) else unnamed)
    return [one for one in candidates if one.type != "json" and one.distinct >= _MIN_DIFFERENT_ANSWERS]


def _holds_in_most_rows(test: Callable[..., bool], *columns: Profile) -> bool:
    """True if a test of these columns' cells holds in nearly all of the first rows that have them all."""
    rows = [row for row in zip(*(one.sampled_rows for one in columns), strict=True) if all(row)][:_ROWS_COMPARED]
    return len(rows) >= _MIN_ROWS and sum(test(*row) for row in rows) >= _MIN_SHARE_THAT_FITS * len(rows)


def _span_and_offset(unnamed: list[Profile], profiles: Profiles) -> dict[str, str]:
    """A column of numbers says where the text of a second column begins in a third."""
    if _named(profiles, names.OFFSET, names.LABEL):
        return {}
    offsets = [one for one in unnamed if one.type == "integer" and one.distinct >= _MIN_DIFFERENT_ANSWERS]
    for offset in offsets:
        for answer in _possible_answers(unnamed, profiles):
            passages = (one for one in profiles.values() if one.type == "text" and one.mean_length > answer.mean_length)
            if any(_holds_in_most_rows(_begins_at, passage, answer, offset) for passage in passages):
                return {offset.name: "answer start", answer.name: "answer"}
    return {}


def _begins_at(passage: str, span: str, offset: str) -> bool:
    return offset.isdecimal() and len(offset) <= len(str(len(passage))) and passage.startswith(span, int(offset))


def _solution_and_result(unnamed: list[Profile], profiles: Profiles) -> dict[str, str]:
    """A formula's value, or the result that a text marks at its end, stands in another column.

    Where it stands in none, such a text is itself the answer.
    """
    if _named(profiles, names.LABEL, names.SOLUTION):
        return {}
    answers = _possible_answers(unnamed, profiles)
    results = [one for one in answers if one.mean_length <= _MAX_LENGTH_OF_RESULT]
    for solution, leads_to in _possible_solutions(unnamed):
        for result in results:
            if result is not solution and _holds_in_most_rows(leads_to, solution, result):
                return {solution.name: "solution", result.name: "answer"}
        if leads_to is _ends_in and not _named(profiles, names.ANSWER) and _holds_in_most_rows(_has_result, solution):
            return {solution.name: "solution"}
    return {}


def _possible_solutions(columns: list[Profile]) -> Iterator[tuple[Profile, Callable[[str, str], bool]]]:
    """Yield each column of formulas or of texts with marked results, and the test of whether it leads to an answer."""
    for column in columns:
        if column.holds_formulas:
            yield column, _has_value
        elif column.type == "text" and column.share_containing(ANY_MARK) >= _MIN_SHARE_THAT_FITS:
            yield column, _ends_in


def _has_value(formula: str, answer: str) -> bool:
    calculation, number = read_sum(formula.rpartition("=")[2]), read_sum(answer)
    return bool(calculation and number and isclose(calculation.value(), number.value(), rel_tol=_ROUNDING))


def _has_result(solution: str) -> bool:
    return bool(final_result(solution).strip()) and final_result(solution) != solution


def _ends_in(solution: str, answer: str) -> bool:
    return _has_result(solution) and normal_answer(solution) == normal_answer(answer)


def _tests(unnamed: list[Profile], profiles: Profiles) -> dict[str, str]:
    """Code that asserts something in nearly every row, beside other code, tests that code."""
    if _named(profiles, names.TESTS, names.LABEL):
        return {}
    code = [profile for profile in profiles.values() if profile.holds_code]
    tests = [one for one in unnamed if one in code and one.share_containing(_ASSERTION) >= _MIN_SHARE_THAT_FITS]
    return {one.name: "tests" for one in tests} if len(tests) < len(code) else {}


def _program(unnamed: list[Profile], profiles: Profiles) -> dict[str, str]:
    """Beside tests, the solution is the code that continues a function, or else the only code that returns something.

    Without tests, code may as well be what a model is asked about. Only queries beside questions are then solutions.
    """
    if _named(profiles, names.ANSWER, names.LABEL):
        return {}
    code = [one for one in profiles.values() if one.holds_code and not one.named(names.TESTS)]
    if _named(profiles, names.TESTS):
        code = [one for one in code if one in unnamed and not one.named(_NO_SOLUTION)]
        solutions = [one for one in code if _continues_function(one)]
        solutions = solutions or [one for one in code if one.share_containing(_RETURN) >= MIN_SHARE_OF_CODE]
    else:
        has_questions = any(one.type == "text" and one not in code for one in profiles.values())
        may_be_judged = any(len(one.categories) == 2 for one in class_columns(TableEvidence(profiles)))
        solutions = [one for one in code if one.holds_queries] if has_questions and not may_be_judged else []
    return {solutions[0].name: "solution"} if len(solutions) == 1 and solutions[0] in unnamed else {}


def _continues_function(code: Profile) -> bool:
    return _holds_in_most_rows(lambda cell: cell.lstrip("\n")[:1] in (" ", "\t"), code)
