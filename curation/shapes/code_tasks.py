"""Code tasks: a prompt, a reference solution in a programming language or SQL, and perhaps tests."""

from dataclasses import replace

import pandas as pd

from curation.shapes import names
from curation.shapes.classification import class_columns, named_labels
from curation.shapes.columns import Layout, Role
from curation.shapes.profile import Profile
from curation.shapes.shape import Agreement, Certainty, Recognition, Shape, TableEvidence
from curation.tables import TEXT
from curation.text.code import without_trailing_space

_SOLUTION = (
    r"(canonical |reference |gold |correct |fixed |oracle )?(solution|code|program|script|sql|sparql|cypher|query"
    r"|snippet|cmd|command|bash|asm|assembly|regex|logical form)s?( code| query| command| body)?"
)
_OTHER_RIGHT_SOLUTION = (
    r"(new|raw|full|final|official|example|sample|human|ground truth"
    r"|python|py|java|cpp|javascript|js|typescript|go|rust) solution"
)
# All were chosen by judgement.
_MIN_SHARE_DISTINCT = 0.95
_MIN_SHARE_OF_ASSERTIONS = 0.5
_MAX_SHARE_OF_ONE_LABEL = 0.95


class CodeTasks(Shape):
    name = "code"
    title = "code tasks"
    rank = 40

    @classmethod
    def recognise(cls, evidence: TableEvidence) -> Recognition | None:
        """A column of code is named as the solution. Code that has a label or another answer is an item."""
        profiles = [_first_solutions(profile) for profile in evidence.profiles.values()]
        tests = [one.name for one in profiles if one.named(names.TESTS) and one.type in ("text", "string", "json")]
        solutions = [
            profile
            for profile in profiles
            if profile.named(names.ANSWER, _SOLUTION) and (profile.holds_code or (tests and profile.type != "json"))
        ]
        solutions = solutions or _nameless_solution(evidence)
        if named_labels(evidence):
            return None
        if not solutions:
            return _known_by_tests(evidence, tests)
        solution = min(solutions, key=lambda one: (not one.holds_code, not one.named(names.ANSWER), one.name))
        has_other_answer = any(one.named(names.ANSWER) and one not in solutions for one in profiles)
        if (has_other_answer and not solution.named(names.ANSWER)) or len(profiles) == 1:
            return None
        is_code = solution.holds_code or solution.named("canonical solution")  # in a language that is not known here
        if not is_code and not any(_has_assertions(evidence.profiles[name]) for name in tests):
            return None
        roles: dict[str, Role] = {**dict.fromkeys(tests, "tests"), solution.name: "answer"}
        return Recognition(Certainty.BY_VALUES, roles, dict.fromkeys(roles, "code"))

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return any(name in layout.holding("code") for name in layout.with_role("answer", "tests"))

    def comparable_answer(self, column: str) -> pd.Series:
        return without_trailing_space(self.frame[column])

    def compare(self, answer: str, other: str) -> Agreement:
        """Two programs can do the same."""
        return Agreement.UNKNOWN


def _known_by_tests(evidence: TableEvidence, tests: list[str]) -> Recognition | None:
    """Recognise a table that has tests with assertions, and no column that is named as the answer.

    Each column such as "python_solution" is then an answer. Where the solutions are withheld, the tests are still no
    part of the item, unless only they tell tasks apart.
    """
    roles: dict[str, Role] = {name: "tests" for name in tests if _has_assertions(evidence.profiles[name])}
    others = [profile for name, profile in evidence.profiles.items() if name not in tests]
    if not roles or any(one.named(names.ANSWER) for one in others):
        return None
    solutions = [one for one in others if one.named(_OTHER_RIGHT_SOLUTION) and one.type == "text"]
    if any(one.holds_code for one in solutions):
        roles |= {one.name: "answer" for one in solutions}
        return Recognition(Certainty.BY_VALUES, roles, dict.fromkeys(roles, "code"))
    has_prompts = any(one.named(names.ITEM) and one.distinct > _MIN_SHARE_DISTINCT * len(one.cells) for one in others)
    return Recognition(Certainty.BY_NAMES, roles, dict.fromkeys(roles, "code")) if has_prompts else None


def _first_solutions(profile: Profile) -> Profile:
    """For a column that lists several solutions, a profile of each row's first. Any other is returned as it is."""
    if profile.type != "json" or not profile.named(_SOLUTION):
        return profile
    firsts = [row[0] if isinstance(row, list) and row else None for row in profile.parsed_rows]
    if not all(isinstance(first, str | None) for first in firsts) or not any(firsts):
        return profile
    return replace(profile, cells=pd.Series(firsts, dtype=TEXT))


def _nameless_solution(evidence: TableEvidence) -> list[Profile]:
    """In a file without a header, the code that follows a first column of prose, unless a label may judge the two."""
    columns = list(evidence.profiles.values())
    if len(columns) < 2 or not columns[1].named(names.NAMELESS) or columns[0].type != "text" or columns[0].holds_code:
        return []
    return columns[1:2] if columns[1].holds_code and not any(map(_may_judge, class_columns(evidence))) else []


def _may_judge(column: Profile) -> bool:
    """True for two classes, and for more unless nearly all rows have one of them."""
    return len(column.categories) == 2 or column.filled.value_counts(normalize=True).max() <= _MAX_SHARE_OF_ONE_LABEL


def _has_assertions(tests: Profile) -> bool:
    return tests.holds_code or tests.share_matching(r"(?si).*assert.*") > _MIN_SHARE_OF_ASSERTIONS
