"""How the graders read what chat models write."""

import pandas as pd
import pytest

import curation
from tests.making import exam, questions


def reads(table):
    grader = (
        curation.validate(table, models=False, select="empty-table").datasets[0].dataset.sheets[0].whole.shape.grader
    )
    return lambda reply, **more: grader.answer_in(0, reply, **more)[0]


@pytest.fixture(scope="module")
def choice():
    table = exam()
    table.at[0, "choices"] = ["granite", "A marble", "slate", "B, C and D"]
    return reads(table.assign(answer=list("ABCD") * 10))


@pytest.mark.parametrize(
    "reply",
    [
        *("Answer: B because it fits", "Answer: $B$", "Answer: Option B", "Answer: B - marble", "Answer: [B]"),
        *("Answer: A marble.", "Answer: A\nNo, wait. Final answer: **B**.", "**Answer**:\n```\nB\n```"),
        *("Answer: B\n\nWhy this is the answer: it fits.", '{"answer": "B"}', "<answer>B</answer>", "b"),
        *("So the correct option is **B) A marble**.", "The answer to this question is B) A marble."),
        *("The correct answer is B.\n\nThis answer is supported.", "Answer: Let's see.\nSo the answer is (B). Done."),
        *("B) A marble\n\nWhy not:\nA) no\nC) no", "Answer: B, I'm sure.", "Answer: A\nWait. The answer is B."),
        *("A) is wrong.\nC) is wrong.\nAnswer: B", "It is \\boxed{\\text{B}}, I think.", "B) A marble\nIt is smooth."),
    ],
)
def test_one_choice(choice, reply):
    assert choice(reply) == "B"


def test_several_choices_and_none(choice):
    assert choice("Answer: A and (C), as both are hard") == choice("Answer: C, A") == "A,C"
    assert choice("A) granite\nB) A marble\nC) slate") == choice("A hard question.") == choice("Answer: A rock") == ""


def test_numbers():
    number = reads(pd.DataFrame({"question": questions(), "answer": range(12, 52)}))
    twelve = ["Answer: 12 cm^2", "Answer: 12 (3 boxes of 4)", "The answer is 12, after 3 months.", "3 × 4 makes 12."]
    twelve += ["Answer:\n\\[\n12\n\\]", "Answer: \\[ \\boxed{12} \\]", "Answer: **$12.00** for 2", "Answer: 3 × 4 = 12"]
    twelve += ["**Final Answer:** After 3 weeks, she has $12.", "How to find the answer:\n1. Add.\n2. She makes $12."]
    twelve += ["Answer: She has 6 eggs.\nThe answer is 12.\nHope this helps"]
    assert {reply: number(reply) for reply in twelve} == dict.fromkeys(twelve, "12")
    assert number("So far we have 12, and", is_cut_off=True) == ""


def test_classes():
    label = reads(pd.DataFrame({"text": questions(), "label": ["true", "false", "not sure", "true"] * 10}))
    true = ["the correct answer is true", "Answer: True, because it is.", "Answer: true (it is not false)", "True."]
    assert set(map(label, true)) == {"true"}
    assert (label('answer: "not sure"'), label("It is hard to say if it is true.")) == ("not sure", "")
