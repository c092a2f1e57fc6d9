"""When a column of code is taken for the solution."""

import pandas as pd
import pytest

from tests.making import check, found, reading, write
from tests.shapes.sample_columns import PROGRAMS, QUESTIONS, ROWS, TEXTS, WORDS


@pytest.mark.parametrize("text", ["born -lrb- {} -rrb- in a town", "y = -x + {}", "add {}", "just {}"])
def test_prose_and_algebra_are_no_commands(text):
    frame = pd.DataFrame({"question": QUESTIONS, "answer": [text.format(row) for row in range(ROWS)]})
    assert reading(frame)[0] == "open answers"


def test_logical_forms_without_a_header_are_the_answer(tmp_path):
    lines = [
        f"{text}\t{word} ( x _ 1 ) AND see . agent ( x _ 2 , x _ 1 )\n" for text, word in zip(TEXTS, WORDS, strict=True)
    ]
    assert reading(write(tmp_path, {"t.tsv": "".join(lines)})) == (
        "code",
        {"item": {"column_1"}, "answer": {"column_2"}},
    )


def test_solutions_with_a_qualifier_are_answers_beside_tests_unless_they_are_faulty():
    tests = [f"assert f{row}(1) == {row + 1}" for row in range(ROWS)]
    frame = pd.DataFrame({"new_problem": TEXTS, "new_solution": PROGRAMS, "test_code": tests})
    assert reading(frame) == ("code", {"item": {"new_problem"}, "answer": {"new_solution"}, "tests": {"test_code"}})
    assert "answer" not in reading(frame.rename(columns={"new_solution": "broken_solution"}))[1]


def test_code_beside_its_description_is_not_taken_for_a_solution():
    assert "answer" not in reading(pd.DataFrame({"funktio": PROGRAMS, "kuvaus": TEXTS}))[1]


def test_code_with_bugs_beside_tests_is_no_solution():
    tests = [f"assert f{row}(0) == {row}" for row in range(ROWS)]
    assert "answer" not in reading(pd.DataFrame({"prompt": TEXTS, "buggy_function": PROGRAMS, "test": tests}))[1]


def test_rules_for_prose_keep_off_a_language_without_known_keywords():
    programs = [
        f"(define (add-{word} xs)\n(map (list {text})\n(rest xs)))" for word, text in zip(WORDS, TEXTS, strict=True)
    ]
    assert check(pd.DataFrame({"prompt": TEXTS, "solution": programs}), "misassigned-text").status == "skipped"
    assert check(pd.DataFrame({"prompt": TEXTS, "solution": TEXTS}), "misassigned-text").status == "passed"


def test_functions_on_one_line_are_code_so_their_case_counts():
    methods = [f"public int Get{word.title()}(int x){{return x + {row};}}" for row, word in enumerate(WORDS)]
    assert not found(pd.DataFrame({"zq": [*methods, methods[0].replace("Get", "get")]}), "duplicate-row")
    assert found(pd.DataFrame({"zq": [*methods, methods[0]]}), "duplicate-row")
