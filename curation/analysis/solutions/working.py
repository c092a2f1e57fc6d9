"""Check one column of worked solutions or formulas, a part of the table at a time.

The steps are in other modules:

    text/math_tokens.py, text/arithmetic.py   read a sum, and work out its values
    text/equations.py, text/final_answers.py  find the equations and the final answer in a solution
    false_equations.py, false_results.py      tell which of them are false
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from curation.analysis.solutions.false_equations import FalseEquation, false_annotations, false_equations
from curation.analysis.solutions.false_results import (
    Comparison,
    final_against_answer,
    final_against_choice,
    final_against_working,
    formula_against_answer,
)
from curation.dataset import Part
from curation.shapes.multiple_choice import MultipleChoice
from curation.tables import texts
from curation.text.arithmetic import shown
from curation.text.cells import contains
from curation.text.final_answers import ANY_MARK, FinalAnswer, final_answer
from curation.text.molecules import are_molecules

# RE2 patterns for the cells that are worth parsing.
_HAS_ANNOTATION = r"<<[^<>=]+=[^<>=]+>>"
_HAS_EQUATION = r"(?:\d[^=\n]*(?:[-+*/^xX×÷−–·(]|\\times|\\cdot|\\div)|frac)[^=\n]*\d[^=\n]*[=＝]"
# A solution with these may define operators of its own, or work with tuples and remainders.
_HIGHER_MATHEMATICS = (
    r"\$\$|\\(?:begin|left|pmod|mod|equiv|gcd|star|circ|diamond|o?plus|otimes|triangle|[a-z]+suit)\b"
    r"|(?s:(?:\*|\([-+\d]+,[-+\d]+\)).*\\boxed)"
)


class Fault(NamedTuple):
    row: int
    kind: str
    stated: str
    """The equation, or the result that the cell gives."""
    expected: str
    answer_column: str = ""
    """The column that `expected` comes from, if it is another."""
    gives_final_answer: bool = False
    """True for a false equation whose result is the solution's final answer."""


class _Outcome(NamedTuple):
    kind: str
    checked: int
    """The number of rows in which this kind of fault was sought."""
    faults: list[Fault]


def working_columns(part: Part) -> list[str]:
    """The columns of solutions, and the columns of answers that show their working. Code and molecules are left out."""

    def has_working(name: str) -> bool:
        column = part.spec.columns[name]
        if column.holds == "code" or (column.holds == "formula" and are_molecules(part.frame[name])):
            return False
        if column.holds == "formula" or column.role == "solution":
            return True
        # Beside choices, an answer is one of them, and the question may ask which equation is false.
        if part.choice_columns:
            return False
        return bool(part.each_cell(name, contains, f"{_HAS_EQUATION}|{_HAS_ANNOTATION}").any())

    names = part.present(part.spec.with_role("answer", "solution"))
    return part.shared("working columns", lambda: list(filter(has_working, names)))


def check_working(column: str, part: Part) -> pd.DataFrame:
    """For each `kind` of fault, the number of rows that were `checked`, and the list of `faults`."""
    cells = part.filled(column)
    with_annotations = cells[contains(cells, _HAS_ANNOTATION)]
    with_equations = cells[contains(cells, _HAS_EQUATION) & ~contains(cells, _HIGHER_MATHEMATICS)]
    outcomes = [
        _of_equations("annotation", false_annotations, with_annotations),
        _of_equations("equation", false_equations, with_equations),
    ]
    answer_columns = [name for name in part.present(part.spec.with_role("answer")) if name != column]
    # With several columns of answers, it is not known which of them the solution leads to.
    answer_column = answer_columns[0] if len(answer_columns) == 1 else ""
    if part.spec.columns[column].holds == "formula":
        comparisons = _formulas_against_answers(part, cells, answer_column)
        outcomes.append(_of_comparisons("formula", comparisons, answer_column))
    else:
        marked = cells[contains(cells, ANY_MARK)]
        finals = {row: final for row, text in _by_row(marked) if (final := final_answer(text))}
        outcomes.append(_of_comparisons("answer", _finals_against_answers(part, finals, answer_column), answer_column))
        outcomes.append(_of_comparisons("working", {row: final_against_working(finals[row]) for row in finals}))
    return pd.DataFrame(outcomes)


def _by_row(cells: pd.Series) -> Iterator[tuple[int, str]]:
    return zip(cells.index.tolist(), texts(cells), strict=True)


def _of_equations(kind: str, find: Callable[[str], Iterator[FalseEquation]], cells: pd.Series) -> _Outcome:
    faults = [
        Fault(row, kind, f"{false.left} = {false.right}", shown(false.value), gives_final_answer=_is_final(false, text))
        for row, text in _by_row(cells)
        if (false := next(find(text), None))
    ]
    return _Outcome(kind, len(cells), faults)


def _is_final(equation: FalseEquation, solution: str) -> bool:
    final = final_answer(solution)
    return final is not None and final.text.replace(",", "") == equation.right.replace(",", "")


def _of_comparisons(kind: str, comparisons: dict[int, Comparison | None], answer_column: str = "") -> _Outcome:
    made = {row: comparison for row, comparison in comparisons.items() if comparison}
    faults = [
        Fault(row, kind, stated, expected, answer_column)
        for row, (stated, expected, agrees) in made.items()
        if not agrees
    ]
    return _Outcome(kind, len(made), faults)


def _formulas_against_answers(part: Part, formulas: pd.Series, answer_column: str) -> dict[int, Comparison | None]:
    if not answer_column or part.choice_columns:
        return {}
    answers = dict(_by_row(part.filled(answer_column)))
    return {row: formula_against_answer(formula, answers[row]) for row, formula in _by_row(formulas) if row in answers}


def _finals_against_answers(
    part: Part, finals: dict[int, FinalAnswer], answer_column: str
) -> dict[int, Comparison | None]:
    if not answer_column or not finals:
        return {}
    if isinstance(shape := part.shape, MultipleChoice):
        return {
            row: final_against_choice(finals[row], choices, right[0])
            for row, choices, right in zip(part.frame.index.tolist(), shape.choices, shape.right_positions, strict=True)
            if row in finals and choices and right and len(right) == 1
        }
    answers = _by_row(part.filled(answer_column))
    return {row: final_against_answer(finals[row], answer) for row, answer in answers if row in finals}
