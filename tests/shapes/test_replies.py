"""How the graders read what chat models write."""

import pandas as pd
import pytest

import curation
from tests.making import exam, questions, sentence_list


def grader_of(table):
    audit = curation.validate(table, models=False, select="empty-table")
    return audit.datasets[0].dataset.sheets[0].whole.shape.grader


def reads(table):
    grader = grader_of(table)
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
        *("Answer: B\n\nA common wrong answer is C.", "<think>Maybe the answer is A.</think>\nSo it is\n\\boxed{B}"),
        "B. A marble\n- This fits.\n\nA. is wrong.\nC. is wrong.",
        "Perhaps the answer is A. No.\n\\boxed{B}",
        *("It must be smooth.\n\nB", "A) granite is too rough.\n\n**B**", "It must be smooth.\n\nB) A marble"),
        *("The answer is most likely B, a marble.", "Option B is correct.", "It is smooth, so (B) is the best answer."),
        *("B\n\nWhich is next?\nC", "Answer: B\n\nA"),
        *("B\n\nWhy not the others:\nA) granite is too rough.", "B: marble\n\nNote:\nD) chalk is too soft."),
        "(B) A marble\n\nQuestion: What is 2 + 2?\n(A) 4\n(B) 5\nA",
        "Answer: B\nIf it were rough, the answer is probably A.",
    ],
)
def test_one_choice(choice, reply):
    assert choice(reply) == "B"


def test_several_choices_and_none(choice):
    assert choice("Answer: A and (C), as both are hard") == choice("Answer: C, A") == "A,C"
    assert choice("Answer: (A) and (C)") == choice("So the answer is (A) or (C).") == choice("(A) and (C)") == "A,C"
    assert choice("The choices are\nA\nB\nC") == choice("Option A is correct, or option C is correct.") == ""
    assert choice("\\boxed{A, C}") == "A,C"
    assert choice("It is the second one.\nA) is too rough") == ""
    assert choice("I don't think option A is correct.") == choice("Neither A nor (C) is correct.") == ""
    assert choice("A) Incorrect.\n   It is soft.\nB) Correct.\n   It is hard.") == ""
    assert choice("A) granite\nB) A marble\nC) slate") == choice("A hard question.") == choice("Answer: A rock") == ""


def test_numbers():
    number = reads(pd.DataFrame({"question": questions(), "answer": range(12, 52)}))
    twelve = ["Answer: 12 cm^2", "Answer: 12 (3 boxes of 4)", "The answer is 12, after 3 months.", "3 × 4 makes 12."]
    twelve += ["Answer:\n\\[\n12\n\\]", "Answer: \\[ \\boxed{12} \\]", "Answer: **$12.00** for 2", "Answer: 3 × 4 = 12"]
    twelve += ["**Final Answer:** After 3 weeks, she has $12.", "How to find the answer:\n1. Add.\n2. She makes $12."]
    twelve += ["Answer: She has 6 eggs.\nThe answer is 12.\nHope this helps"]
    twelve += ["Answer: 12 dollars (1 egg = $2)", "Answer: 12\n\nThe answer is 2 times 6.", "Answer: \\(12\\)"]
    twelve += ["Answer: 12 times a week\n\nThat is over 4 weeks.", "Answer: 1. Add them.\n2. So she pays $12."]
    twelve += ["The answer is 12. Check: 12 + 3 = 15.", "Answer: 12 apples, where x = 3."]
    twelve += ["Answer: 2 hrs. + 10 hrs. = 12 hrs.", "The answer is 3x, where x = 4, so 3x = 12"]
    twelve += ["Answer: 4 boxes hold 3 each. So the total is 4*3 = 12"]
    assert {reply: number(reply) for reply in twelve} == dict.fromkeys(twelve, "12")
    assert "12" not in map(number, ["So it is \\boxed{\\sqrt{12}}.", "Answer: 12\\pi", "sqrt(77) - 12"])
    assert number("Answer: 12 cm, as the area is 36π") == number("\\sqrt{144} = 12") == "12"
    assert number("\\boxed{\\sqrt{143.9} \\approx 12}") == number("Answer: sqrt(143.9) ≈ 12") == "12"
    assert number("The answer is 12 hours ≈ 0.5 days") == "12"
    assert number("So far we have 12, and", is_cut_off=True) == ""
    assert number("I check that the answer is sensible. So far we have 12, and", is_cut_off=True) == ""
    assert number("Answer: 1,200\nThat is because 3", is_cut_off=True) == "1200"
    others = {"The answer is 1. She had 5 and ate 4.": "1", "Answer: \\(\\frac{3}{4}\\)": "3/4", "Answer: −18": "-18"}
    others |= {"Answer: 70 000 euros": "70000", "\\boxed{70\\,000}": "70000", "Answer: 2 1/2 cups": "5/2"}
    others |= {"Answer: 1. She had 5.\n\nSteps:\n1. Add 2.\n2. Take 7.": "1"}
    assert {reply: number(reply) for reply in others} == others
    assert number("<think>Perhaps the answer is 12. Or", is_cut_off=True) == ""


def test_a_scale_word_multiplies_unless_the_question_counts_in_it():
    number = reads(pd.DataFrame({"question": questions(), "answer": range(12, 52)}))
    scaled = {"104 million": "104000000", "So it is 104 Million people.": "104000000", "Answer: 2 thousand": "2000"}
    scaled |= {"The answer is $1.5 billion.": "1500000000", "\\boxed{104 \\text{ million}}": "104000000"}
    scaled |= {"Answer: 12 million": "12", "Answer: 7 millionaires": "7", "Of 3 million, 5 are left.": "5"}
    assert {reply: number(reply) for reply in scaled} == scaled


def test_classes():
    label = reads(pd.DataFrame({"text": questions(), "label": ["true", "false", "not sure", "true"] * 10}))
    true = ["the correct answer is true", "Answer: True, because it is.", "Answer: true (it is not false)", "True."]
    true += ["True. He plays football.", "True\n\nIt is so.", "True, it is plausible. He plays.", "**True**"]
    true += ["True, as it is not false.", "True (not false)", "True. It is not false.", "True. The remainder is 0."]
    true += ["True. It isn’t false.", "True. It cannot be false.", "True. The opposite is false.", "True—it is so."]
    true += ["True, but some would say false.", "He plays football, so it holds.\n\n**True**"]
    true += ["True. It is not entirely false.", "*True*, since it is so.", '"True". It is so.']
    assert label("True, one might think, but it is false.") == label("True. It is not so, it is false.") == ""
    assert label("True. It is not obvious but it is false.") == ""
    assert label("1. The passage gives the date.\n2. So it is untrue.") == ""
    assert label("True, one might think. But it is false.") == ""
    assert set(map(label, true)) == {"true"}
    assert (label('answer: "not sure"'), label("It is hard to say if it is true.")) == ("not sure", "")


def test_a_class_that_the_reason_rules_out_leaves_the_opening_one():
    label = reads(
        pd.DataFrame({"text": questions(), "label": ["entailment", "neutral", "contradiction", "neutral"] * 10})
    )
    assert label("Neutral. There is no contradiction.") == label("Neutral. It is not a contradiction.") == "neutral"
    digit = reads(pd.DataFrame({"text": questions(), "label": [0, 1] * 20}))
    assert (digit("1, because it is so."), digit("1,000 people say so.")) == ("1", "")


def test_a_few_words_in_a_line_of_their_own():
    table = pd.DataFrame({"question": questions(), "answer": [f"CWE-{number}" for number in range(40)]})
    words = reads(table)
    replies = ["The memory is used after it was freed.\n\nCWE-7", "CWE-7\nThe memory is used after it was freed."]
    replies += [
        "## Analysis\nThe memory is used too late.\n**CWE-7**",
        "Sure!\nCWE-7",
        "CWE-7\n\nHope this helps.",
        "CWE-7\n</s>",
    ]
    assert set(map(words, replies)) == {"CWE-7"}
    assert grader_of(table).answer_in(7, "The answer is most likely CWE-7.")[1]
    assert words("Sure.\nThe memory is used after it was freed.") == ""
    assert words("The memory is used after it was freed.\nHope this helps!") == ""


def test_long_answers_are_graded_only_if_they_have_one_wording():
    asked = sentence_list()
    in_order = [" ".join(sorted(text.lower().rstrip(".").split())) for text in asked]
    words = reads(pd.DataFrame({"question": asked, "answer": in_order}))
    assert words(f"So the answer is {in_order[0]}.") == in_order[0]
    essays = pd.DataFrame({"question": asked, "answer": sentence_list(seed=1)})
    assert grader_of(essays) is None


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("[-1,2.0]", "[-1, 2], where both ends count", "2"),
        ("1, 2", "(1, 2)", "(1, 2) or (3, 4)"),
        ("$A$", "A", "B"),
        ("$-1.$", "-1", "1"),
    ],
)
def test_an_interval_is_one_answer_and_dollars_around_a_formula_do_not_count(answer, right, wrong):
    table = pd.DataFrame({"question": questions(), "answer": [answer, *(f"x^{power}" for power in range(39))]})
    grader = grader_of(table)
    assert [grader.answer_in(0, f"Answer: {reply}")[1] for reply in (right, wrong)] == [True, False]


def test_words_are_shown_as_the_row_or_the_response_spells_them():
    grader = grader_of(pd.DataFrame({"question": questions(), "answer": [f"CWE-{number}" for number in range(40)]}))
    shown = [grader.shown(0, grader.read(0, reply), reply) for reply in ("cwe 0", "Answer: Sir Mix-a-Lot")]
    assert shown == ["CWE-0", "Sir Mix-a-Lot"]


def test_another_interval_is_proposed_as_an_interval():
    table = pd.DataFrame({"question": questions(), "answer": ["[1,2]", *(f"x^{power}" for power in range(39))]})
    grader, reply = grader_of(table), "Answer: [3, 4]"
    assert grader.in_form_of_dataset(0, grader.read(0, reply), reply) == "[3, 4]"


def test_a_reply_may_open_with_the_choice_yes_or_no():
    choice = reads(pd.DataFrame({"question": questions(), "choices": [["yes", "no"]] * 40, "answer": list("AB") * 20}))
    assert (choice("No, purple has the larger area."), choice("No colour has more.")) == ("B", "")
    assert choice("No, wait. On reflection it is yes.") == ""


def test_a_last_line_that_is_the_text_of_a_choice_names_that_choice():
    table = exam().assign(answer=list("ABCD") * 10)
    table.at[0, "choices"] = ["A: 1%; B: 2%", "A: 3%; B: 4%", "A: 5%; B: 6%", "A: 7%; B: 8%"]
    assert reads(table)("The rates are these:\nA: 5%; B: 6%") == "C"


def test_a_reply_may_open_with_yes_or_no_in_another_language():
    choice = reads(pd.DataFrame({"question": questions(), "choices": [["ja", "nein"]] * 40, "answer": list("AB") * 20}))
    assert choice("Nein, die andere Fläche ist größer.") == "B"
