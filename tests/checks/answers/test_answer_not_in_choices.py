import pytest

from tests.making import check, exam, found, quiz, rows

OPTIONS = [[f"{n}{word}" for word in ("red", "green", "blue")] for n in range(30)]


@pytest.mark.parametrize("place", ["list", "columns", "unnamed columns", "lines", "run-on"])
@pytest.mark.parametrize("form", ["text", "letter", "index0", "index1"])
def test_every_place_and_form(place, form):
    frame = quiz(30)[["question"]]
    if place == "list":
        frame["choices"] = OPTIONS
    elif "columns" in place:
        frame[["A", "B", "C"] if place == "columns" else ["x", "y", "z"]] = OPTIONS
    else:
        gap = "\n" if place == "lines" else " "
        frame["question"] += [
            "".join(f"{gap}({mark}) {text}" for mark, text in zip("ABC", own, strict=True)) for own in OPTIONS
        ]
    picks = [3 if n == 11 else n % 3 for n in range(30)]
    named = {"text": lambda n, at: [*OPTIONS[n], "pink"][at], "letter": lambda n, at: "ABCD"[at]}
    frame["answer"] = [named[form](n, at) if form in named else at + (form == "index1") for n, at in enumerate(picks)]
    assert rows(found(frame, "answer-not-in-choices")) == [12]


def test_a_list_of_tokens_is_no_list_of_choices():
    frame = quiz(30).assign(label=[0, 1] * 15)
    frame["tokens"] = [text.split()[: 3 + n % 9] for n, text in enumerate(frame["question"])]
    assert check(frame, "answer-not-in-choices").status == "skipped"


def test_a_number_without_choices_among_letters_is_an_open_question():
    frame = exam(60).assign(answer=lambda frame: ["ABCD"[at] for at in frame["answer"]])
    frame.at[3, "choices"], frame.at[4, "choices"], frame.at[4, "answer"] = [], [], "146"
    assert rows(found(frame, "answer-not-in-choices")) == [4]


def test_several_letters_without_choices_are_an_open_answer_unless_other_questions_have_several():
    frame = exam(60)
    frame["answer"] = ["ABCD"[at] for at in frame["answer"]]
    frame.at[9, "choices"], frame.at[9, "answer"] = [], "BD"
    assert not found(frame, "answer-not-in-choices")
    frame.loc[20:25, "answer"] = "AC"
    assert rows(found(frame, "answer-not-in-choices")) == [10]


def test_a_row_of_totals_is_an_empty_item_and_no_question_without_choices():
    frame = exam()
    frame[list("ABCD")] = frame.pop("choices").tolist()
    frame.loc[len(frame)] = {"answer": 60}
    assert not found(frame, "answer-not-in-choices")
    assert rows(found(frame, "invalid-value")) == [41]


@pytest.mark.parametrize(
    ("choices", "answer", "expected"),
    [
        ("A. red\nB. blue\nC ) green", "C", ["warning"]),
        ("A. red\nB blue\nC. green", "C", ["warning"]),
        ("A. red\nB. blue. C. green", "A,C", ["warning"]),
        ("A. red\nB. blue\nC. green", "A,C,", []),
        ("A. red\nB. blue\nC. green", "D", ["error"]),
        ("Think of vitamin D. Then pick.\nA. red\nB. blue\nC. like E. coli", "D,E", ["error"]),
    ],
)
def test_a_choice_under_a_miswritten_letter_is_a_warning(choices, answer, expected):
    frame = exam()
    frame["question"] += [f"\nA. {own[0]}\nB. {own[1]}\nC. {own[2]}\nD. {own[3]}" for own in frame.pop("choices")]
    frame["answer"] = ["ABCD"[pick] for pick in frame["answer"]]
    frame.loc[5] = [f"Which colour is it?\n{choices}", answer]
    assert [finding.severity for finding in found(frame, "answer-not-in-choices")] == expected
    assert not found(frame, "truncated-text")


def test_a_withheld_letter_does_not_name_an_empty_choice():
    frame = exam()
    frame["answer"] = ["ABCD"[position] if row % 10 else "" for row, position in enumerate(frame["answer"])]
    frame.at[10, "choices"][1] = ""
    assert not found(frame, "answer-not-in-choices")
    assert rows(found(frame, "empty-choice")) == [11]
