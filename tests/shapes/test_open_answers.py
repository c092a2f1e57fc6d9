"""Which columns are taken for the answer and for its worked solution."""

import json

import pandas as pd
import pytest

from tests.making import found, reading
from tests.shapes.sample_columns import CHOICES, OTHER_TEXTS, QUESTIONS, ROWS, TEXTS, WORDS


def test_names_with_a_letter_for_their_type():
    frame = pd.DataFrame({"sQuestion": QUESTIONS, "lSolutions": [[row + 0.5] for row in range(ROWS)]})
    assert reading(frame) == ("open answers", {"item": {"sQuestion"}, "answer": {"lSolutions"}})


def test_numbered_summaries_are_no_input():
    frame = pd.DataFrame({"dialogue": QUESTIONS, "summary1": TEXTS, "summary2": OTHER_TEXTS})
    assert reading(frame)[1]["item"] == {"dialogue"}


def test_an_answer_that_the_list_of_right_answers_repeats_is_no_input():
    answers = [json.dumps([text, word]) for text, word in zip(TEXTS, WORDS, strict=True)]
    table = pd.DataFrame({"Question": QUESTIONS, "Original Answer": TEXTS, "Correct Answers": answers})
    assert reading(table) == ("open answers", {"item": {"Question"}, "answer": {"Correct Answers"}})


@pytest.mark.parametrize("gold", ["gold", "gt"])
def test_an_extracted_answer_is_a_models_if_there_is_a_gold_one(gold):
    frame = pd.DataFrame({"question": QUESTIONS, "extracted_answer": range(100, 100 + 7 * ROWS, 7)})
    assert reading(frame)[1]["answer"] == {"extracted_answer"}
    assert reading(frame.assign(**{gold: frame["extracted_answer"]}))[1]["answer"] == {gold}


def test_a_program_that_calculates_a_quantity_is_its_working():
    problems = [f"{text} It is {row + 20} km, {row + 3} times." for row, text in enumerate(TEXTS)]
    programs = [f"def total():\n    return {row + 20} * {row + 3}\n" for row in range(ROWS)]
    answers = [f"{(row + 20) * (row + 3)} km" for row in range(ROWS)]
    roles = reading(pd.DataFrame({"question": problems, "program": programs, "answer": answers}))[1]
    assert roles == {"item": {"question"}, "solution": {"program"}, "answer": {"answer"}}


def test_replies_that_often_miss_the_answer_are_no_worked_solution():
    replies = [f"{text} The answer is {row + (row % 4 == 0)}." for row, text in enumerate(TEXTS)]
    frame = pd.DataFrame({"id": [f"p{row}" for row in range(ROWS)], "question": QUESTIONS, "llama": replies})
    assert "solution" not in reading(frame.assign(answer=range(ROWS)))[1]


def test_the_count_of_another_column_is_no_answer():
    frame = pd.DataFrame({"question": QUESTIONS, "tools_count": [row % 9 for row in range(ROWS)]})
    assert reading(frame)[1]["answer"] == {"tools_count"}
    assert "answer" not in reading(frame.assign(tools=CHOICES))[1]
    assert "choices" not in reading(frame.assign(examples=CHOICES, tools_count=[row % 4 for row in range(ROWS)]))[1]


def test_an_english_answer_outranks_the_same_name_in_another_language():
    frame = pd.DataFrame({"question": QUESTIONS, "answer": WORDS, "Antwort": [word[:3] for word in WORDS]})
    assert reading(frame)[1]["answer"] == {"answer"}


def test_the_only_item_is_not_named_after_its_values():
    frame = pd.DataFrame({"calc": [f"{row} * 7 + 1 - 1" for row in range(ROWS)], "answer": range(0, 7 * ROWS, 7)})
    assert reading(frame[::-1].assign(id=range(ROWS)))[1]["item"] == {"calc"}


def test_numbered_right_and_wrong_answers_of_which_later_ones_may_be_empty():
    answers = {"Best Answer1": TEXTS, "Best Answer2": ["", *WORDS[1:]], "Wrong_Answer1": OTHER_TEXTS}
    frame = pd.DataFrame({"Question": QUESTIONS, **answers, "Class": ["art", "law"] * (ROWS // 2)})
    roles = {"item": {"Question"}, "answer": {"Best Answer1", "Best Answer2"}, "wrong": {"Wrong_Answer1"}}
    assert reading(frame) == ("open answers", roles)
    assert not found(frame, "invalid-value")


def test_references_that_are_web_addresses_are_no_answers():
    addresses = [f"https://example.org/{word}" for word in WORDS]
    frame = pd.DataFrame({"question": QUESTIONS, "reference": addresses, "label": ["yes", "no"] * (ROWS // 2)})
    assert reading(frame) == ("classification", {"item": {"question"}, "label": {"label"}})
