"""Which columns are taken for choices, and which for the answer that picks one."""

import pandas as pd
import pytest

from tests.making import alarms, exam, first_sheet, found, reading, rows, write
from tests.shapes.sample_columns import CHOICES, EXAM, OTHER_TEXTS, PICKS, QUESTIONS, ROWS, TEXTS, WORDS


def test_choices_may_be_named_like_inputs():
    answers = [pair[row % 2] for row, pair in enumerate(zip(TEXTS, OTHER_TEXTS, strict=True))]
    frame = pd.DataFrame({"context": QUESTIONS, "sentence1": TEXTS, "sentence2": OTHER_TEXTS, "answer": answers})
    assert reading(frame)[0] == "multiple choice"


def test_a_question_that_is_restated_in_the_next_column_picks_no_choice():
    frame = pd.DataFrame({"original": QUESTIONS, "normalized": list(map(str.lower, QUESTIONS)), "notes": TEXTS})
    assert reading(frame)[0] != "multiple choice"


def test_choices_of_any_number_in_a_column_that_is_named_in_the_singular():
    frame = exam()
    frame["choice"] = [own[: 2 + at % 3] for at, own in enumerate(frame.pop("choices"))]
    frame["answer"] = [own[at % 2] for at, own in enumerate(frame["choice"])]
    assert reading(frame)[1]["choices"] == {"choice"}


def test_choices_that_each_stand_in_a_list_of_their_own():
    frame = exam().assign(answer=lambda frame: ["ABCD"[at] for at in frame["answer"]])
    choices = frame.pop("choices").tolist()
    choices[4] = ["same"] * 4
    frame["answer_option_list"] = [
        [[{"mark": mark, "content": text}] for mark, text in zip("ABCD", own, strict=True)] for own in choices
    ]
    assert alarms(frame) == [("duplicate-choices", "error")]


def test_stock_choices_in_a_file_without_a_header(tmp_path):
    stock = ["true and true", "false and false", "true and false", "false and true"]
    orders = [stock[row % 2 :] + stock[: row % 2] for row in range(ROWS)]
    lines = [",".join([QUESTIONS[row], *orders[row], "ABCD"[PICKS[row]]]) for row in range(ROWS)]
    assert reading(write(tmp_path, {"logic.csv": "\n".join(lines)}))[0] == "multiple choice"


def test_votes_in_a_file_without_a_header_are_no_choices(tmp_path):
    lines = [",".join([TEXTS[row], *["ABC"[row % 3]] * 2, "ABC"[row // 2 % 3], "ABC"[row % 3]]) for row in range(ROWS)]
    assert reading(write(tmp_path, {"votes.csv": "\n".join(lines)}))[0] != "multiple choice"


def test_choices_may_be_marks_in_the_question():
    table = exam()
    table.at[3, "choices"] = ["(a)", "(b)", "(c)", "(d)"]
    assert alarms(table) == []


def test_open_questions_among_choices_break_no_drafted_schema(curate, tmp_path):
    table = exam()
    table["answer"] = [choices[at] for choices, at in zip(table["choices"], table["answer"], strict=True)]
    table.loc[::4, "choices"] = None
    write(tmp_path, {"quiz/test.jsonl": table})
    curate("init", "quiz", "--out", "quiz.toml")
    assert alarms(tmp_path / "quiz", schema=tmp_path / "quiz.toml") == []


def test_an_extracted_choice_yields_to_the_gold_one():
    frame = EXAM.rename(columns={"answer": "gold"}).assign(extracted_answer=PICKS[::-1])
    assert reading(frame)[1]["answer"] == {"gold"}


def test_a_file_that_borrows_its_answer_column_borrows_the_form_too(tmp_path):
    def lettered_exam(count, seed):
        frame = exam(count, seed)
        return frame.assign(pick=["ABCD"[at] for at in frame.pop("answer")])

    larger = lettered_exam(60, 0).assign(block=[5 + row // 3 for row in range(60)])
    smaller = lettered_exam(20, 7).assign(block=[1, 2, 3, 1] * 5)
    assert not found(write(tmp_path, {"one.jsonl": larger, "two.jsonl": smaller}), "answer-not-in-choices")


@pytest.mark.parametrize(("first", "form"), [(1, "index1"), (0, "")])
def test_an_answer_that_names_a_column_counts_from_one(first, form):
    frame = pd.DataFrame(CHOICES, columns=[f"option{first + n}" for n in range(4)]).assign(question=QUESTIONS)
    assert first_sheet(frame.assign(answer=["option1", "option2"] * 20)).spec.answer_form == form


@pytest.mark.parametrize("fifth", [{}, {"choice_5": "none of these"}])
def test_an_answer_may_name_the_field_of_its_choice(tmp_path, fifth):
    choices = [{f"choice_{number}": text for number, text in enumerate(row, 1)} for row in CHOICES]
    choices[7] |= {f"choice_{PICKS[7] + 1}": ""} | fifth
    columns = {"question": QUESTIONS, "choices": choices, "answer": [f"choice_{pick + 1}" for pick in PICKS]}
    (finding,) = found(write(tmp_path, {"t.jsonl": pd.DataFrame(columns)}), "answer-not-in-choices")
    assert (finding.cells.rows.tolist(), finding.message.endswith("names an empty choice")) == ([8], True)
    grader = first_sheet(tmp_path).head.shape.grader
    assert grader.in_form_of_dataset(0, min(grader.right[0]), "") == columns["answer"][0]


def test_the_position_of_a_distractor_is_no_answer():
    assert "answer" not in reading(EXAM.rename(columns={"answer": "distractor_idx"}))[1]


def test_the_choices_of_two_languages_are_not_one_series():
    english = {f"option_{mark}": [row[at] for row in CHOICES] for at, mark in enumerate("abcd")}
    frame = pd.DataFrame({"question": QUESTIONS, **english, "answer": ["ABCD"[row % 4] for row in range(ROWS)]})
    frame = frame.assign(**{f"选项{mark}": WORDS for mark in "AB"})
    assert reading(frame)[1]["choice"] == set(english)


@pytest.mark.parametrize("choice", ["{}:{};", "{}、{} ", "（{}）{}", "{}.{}。"])
@pytest.mark.parametrize("answer", ["{}", "Answer: {}", "正确答案：{}。", "[答案]{}<eoa>"])
def test_choices_without_spaces_and_answers_with_a_heading(choice, answer):
    options = [
        ["".join(chr(0x4E00 + 9 * row + at + step) for step in (0, 500)) for at in range(4)] for row in range(ROWS)
    ]
    options[6][1] = options[6][3] = options[6][0]
    inline = [
        f"{question}{''.join(map(choice.format, 'ABCD', own))}"
        for question, own in zip(QUESTIONS, options, strict=True)
    ]
    frame = pd.DataFrame({"question": inline, "answer": [answer.format("ABCD"[pick]) for pick in PICKS]})
    grader = first_sheet(frame).whole.shape.grader
    assert grader.in_form_of_dataset(0, grader.read(0, "C"), "") == answer.format("C")
    assert [finding.cells.rows[0] for finding in found(frame, "duplicate-choices")] == [7]


def test_two_labels_without_spaces_may_be_speakers():
    frame = pd.DataFrame({"text": [f"A:{one} B:{two}" for one, two in zip(TEXTS, QUESTIONS, strict=True)]})
    assert reading(frame.assign(label=list("AB") * (ROWS // 2)))[0] == "classification"


def test_choices_that_seem_to_be_in_different_languages_are_no_translations():
    def texts(sentence):
        return [f"{' '.join(sentence.split()[: 4 + row % 7])} {row}" for row in range(ROWS)]

    choices = {
        "A": texts("the house is near the old river and we are there"),
        "B": texts("das Haus steht nicht weit von einem alten Fluss und wir"),
        "C": texts("la maison est tout près de la vieille rivière et nous"),
    }
    frame = pd.DataFrame({"question": QUESTIONS, **choices, "answer": [*"ABC" * 13, "A"]})
    assert reading(frame)[1]["choice"] == set("ABC")


def in_columns(choices=CHOICES):
    columns = pd.DataFrame(choices, columns=list("ABCD"))
    return columns.assign(question=QUESTIONS, answer=["ABCD"[pick] for pick in PICKS])


def right_choices(source, **options):
    return first_sheet(source, **options).head.shape.shown_answer("answer").tolist()


def test_a_letter_names_its_column_wherever_that_stands(tmp_path):
    frame = in_columns()[["answer", "C", "A", "question", "D", "B"]]
    expected = [choices[pick] for choices, pick in zip(CHOICES, PICKS, strict=True)]
    assert right_choices(frame) == expected
    # This file is too small to show its own shape.
    assert right_choices(write(tmp_path, {"dev.csv": frame[:1], "test.csv": in_columns()[1:]})) == expected[:1]


def test_letters_before_choices_in_columns_are_no_part_of_them():
    choices = [[own[0], own[0], *own[2:]] if row == 7 else own for row, own in enumerate(CHOICES)]
    lettered = [[f"{letter}) {text}" for letter, text in zip("ABCD", own, strict=True)] for own in choices]
    assert rows(found(in_columns(lettered), "duplicate-choices")) == [8]


def test_a_rare_fifth_choice_and_bare_letters_as_choices_are_no_faults():
    frame = in_columns([[f"{letter}) {text}" for letter, text in zip("ABCD", own, strict=True)] for own in CHOICES])
    frame.loc[3, ["E", "answer"]] = ["E) none", "E"]
    frame.loc[5, list("ABCD")] = ["A.", "B.", "C.", "D."]
    assert alarms(frame) == []


def test_columns_of_choices_are_ordered_by_their_numbers_however_those_are_spaced():
    frame = in_columns().rename(columns={"A": "option 1", "B": "option2", "C": "option3", "D": "option 4"})
    assert right_choices(frame) == right_choices(in_columns())


def test_a_wrong_letter_is_related_to_the_leftmost_choice_as_in_stored_baselines():
    frame = in_columns()[["question", *"DCBA", "answer"]]
    frame.loc[0, "answer"] = "F"
    assert [list(finding.related.columns) for finding in found(frame, "answer-not-in-choices")] == [["D"]]


def test_choices_that_look_lettered_in_one_row_are_left_whole():
    frame = in_columns()
    frame.loc[5, list("ABCD")] = ["A. niger", "B. cereus", "C. albicans", "D. niger"]
    frame.loc[6, list("ABCD")] = ["(A)", "(B)", "(C)", "(D) No error"]
    assert alarms(frame) == []


def test_a_repeated_choice_is_flagged_in_the_column_on_the_right_as_in_stored_decisions():
    frame = in_columns()[["question", *"DCBA", "answer"]]
    frame.loc[0, "A"] = frame.loc[0, "C"]
    assert [list(finding.cells.columns) for finding in found(frame, "duplicate-choices")] == [["A"]]


@pytest.mark.parametrize(
    "columns",
    [
        {name: [(row * step) % 37 / 37 for row in range(ROWS)] for step, name in enumerate("ABC", 1)},
        dict.fromkeys("ABC", TEXTS),
        dict(zip("ABC", zip(*CHOICES, strict=True), strict=False)) | {"ranking": ["A>B>C", "C>A>B"] * 20},
    ],
    ids=["scores", "votes", "ranked"],
)
def test_the_columns_a_b_and_c_may_be_no_choices(columns):
    assert reading(pd.DataFrame({"question": QUESTIONS, **columns}))[0] != "multiple choice"


@pytest.mark.parametrize("first", [0, 1])
def test_an_answer_may_name_its_column_and_then_quote_it(first):
    frame = pd.DataFrame(CHOICES, columns=[f"option {first + at}" for at in range(4)]).assign(question=QUESTIONS)
    frame["answer"] = [f"option {first + pick}: {own[pick]}" for own, pick in zip(CHOICES, PICKS, strict=True)]
    frame.loc[1, "answer"] = f"option {first + 1}: {CHOICES[1][1].upper()}."
    frame.loc[2, "answer"] = f"option {first + 1}: {CHOICES[2][1][:3]}"
    frame.loc[6, "answer"] = f"option {first}: {CHOICES[6][2]}"
    assert rows(found(frame, "answer-not-in-choices")) == [7]
    grader = first_sheet(frame).head.shape.grader
    assert grader.in_form_of_dataset(0, "2", "C") == f"option {first + 2}: {CHOICES[0][2]}"


def test_a_bare_option_2_is_not_taken_for_the_second_choice():
    frame = EXAM.assign(answer=[f"option {pick}" for pick in PICKS])
    assert not found(frame, "answer-not-in-choices")


@pytest.mark.parametrize(("answer", "severity"), [("option 2", "warning"), ("option 9", "error")])
def test_a_bare_option_among_quoted_ones_is_an_error_only_if_there_is_no_such_choice(answer, severity):
    frame = EXAM.assign(answer=[f"option {pick + 1}: {own[pick]}" for own, pick in zip(CHOICES, PICKS, strict=True)])
    frame.loc[5, "answer"] = answer
    assert [finding.severity for finding in found(frame, "answer-not-in-choices")] == [severity]


def test_an_answer_that_is_the_first_line_of_two_choices_shows_that_the_other_lines_are_notes():
    choices = [list(own) for own in CHOICES]
    choices[6][PICKS[6] - 1] = choices[6][PICKS[6]]
    questions = [
        question + "".join(f"\n{'ABCD'[at]}. {text}\n   (see page {at})" for at, text in enumerate(own))
        for question, own in zip(QUESTIONS, choices, strict=True)
    ]
    answers = [own[pick] for own, pick in zip(choices, PICKS, strict=True)]
    assert alarms(pd.DataFrame({"question": questions, "answer": answers})) == [("duplicate-choices", "error")]


@pytest.mark.parametrize(("column", "form"), [("answer", "text"), ("answer_idx", "letter")])
def test_of_two_forms_of_the_answer_the_given_one_counts(column, form):
    texts = [own[pick] for own, pick in zip(CHOICES, PICKS, strict=True)]
    frame = EXAM.assign(answer=texts, answer_idx=["ABCD"[pick] for pick in PICKS])
    assert first_sheet(frame, roles={column: "answer"}).spec.answer_form == form
