import random

import pandas as pd
import pytest

from tests.making import alarms, exam, found, questions, quiz, rows, sentence_list, write


def test_positions_and_their_rationales_are_one_block(sample):
    (finding,) = found(sample, "empty-block")
    assert (finding.evidence["group"], finding.evidence["columns"]) == ("WH", ["Wiese", "Wiese_reason"])


def test_a_long_run_but_not_scattered_gaps():
    frame = quiz(100)
    assert rows(found(frame.assign(reason=frame["reason"].mask(frame["id"].between(41, 60))), "empty-block")) == list(
        range(41, 61)
    )
    assert not found(frame.assign(reason=frame["reason"].mask(frame["id"] % 4 == 0)), "empty-block")


def test_a_whole_file(tmp_path):
    write(tmp_path, {"a.csv": quiz(), "b.csv": quiz(seed=1).assign(reason="")})
    assert [(finding.file, len(finding.cells)) for finding in found(tmp_path, "empty-block")] == [("b.csv", 60)]


def test_an_option_sets_the_length_of_a_run(tmp_path):
    frame = quiz(100)
    is_empty = frame["id"].between(11, 13) | frame["id"].between(41, 60)
    write(tmp_path, {"t.csv": frame.assign(reason=frame["reason"].mask(is_empty))})
    for length, run_lengths in ((3, [3, 20]), (10, [20]), (21, [])):
        write(tmp_path, {"curate.toml": f"[rules.empty-block]\nmin_run_length = {length}\n"})
        findings = found(tmp_path, "empty-block")
        assert [len(finding.cells) for finding in findings] == run_lengths
        assert all(0.9 < finding.score < 1 for finding in findings)


def test_a_longer_minimum_hides_no_placeholder(tmp_path):
    frame = quiz(100)
    frame.loc[40:59, "reason"] = [""] * 19 + ["TODO"]
    write(tmp_path, {"t.csv": frame, "curate.toml": "[rules.empty-block]\nmin_run_length = 50\n"})
    assert 60 in rows(found(tmp_path, "empty-block,placeholder"))


def test_a_shorter_minimum_loses_no_long_run(tmp_path):
    frame = quiz(400)
    is_empty = frame["id"].between(300, 339) | ((frame["id"] % 10 < 2) & (frame["id"] < 280))
    frame = frame.assign(reason=frame["reason"].mask(is_empty))
    write(tmp_path, {"t.csv": frame, "curate.toml": "[rules.empty-block]\nmin_run_length = 2\n"})
    assert rows(found(tmp_path, "empty-block")) == list(range(300, 340))


def test_an_optional_field_is_no_empty_block():
    frame = quiz(100).assign(hint=[f"h{n}" for n in range(100)], category=[f"c{n // 20}" for n in range(100)])
    assert not found(frame.assign(hint=frame["hint"].mask(frame["category"] == "c1")), "empty-block")
    assert not found(frame.assign(hint=frame["hint"].where(frame["id"] % 25 == 0), unused=None), "empty-block")


def test_a_label_is_never_optional():
    frame = quiz(100).assign(category=[f"c{n // 20}" for n in range(100)])
    frame["label"] = frame["label"].mask(frame["category"] == "c1")
    assert rows(found(frame, "empty-block")) == list(range(21, 41))


def test_a_test_split_may_withhold_its_solutions_with_its_answers(tmp_path):
    dev = pd.DataFrame({"question": questions(), "solution": sentence_list(seed=1), "answer": range(40)})
    test = dev.assign(question=questions(seed=2), solution=None, answer=None)
    assert not found(write(tmp_path, {"dev.csv": dev, "test.csv": test}), "empty-block")


def test_many_blocks_in_one_column_are_one_finding():
    table = pd.DataFrame({"topic": [f"t{row // 5}" for row in range(300)], "question": questions(300)})
    table["answer"] = ["" if row // 5 % 5 == 1 else text for row, text in enumerate(sentence_list(300, seed=1))]
    (finding,) = found(table, "empty-block")
    assert finding.message == "answer is empty in 12 groups or runs of rows, 60 rows in all"
    assert len(finding.cells) == 60


def test_open_questions_among_multiple_choice_need_no_choices():
    frame = exam(60).assign(answer=lambda frame: ["ABCD"[at] for at in frame["answer"]])
    frame.loc[40:, "choices"] = None
    assert rows(found(frame, "empty-block")) == list(range(41, 61))
    frame.loc[40:, "answer"] = [f"{row} metres" for row in range(20)]
    assert not found(frame, "empty-block")


def exam_without_choices(lacking):
    """100 questions that are answered by their choices' texts. Those at the positions `lacking` have no choices."""
    frame = exam(100)
    frame["answer"] = [choices[at] for choices, at in zip(frame["choices"], frame["answer"], strict=True)]
    frame.loc[lacking, "choices"] = None
    return frame


@pytest.mark.parametrize("lacking", [range(88, 100), range(10, 100, 30)])
def test_a_type_shows_which_questions_are_open(lacking):
    frame = exam_without_choices(lacking).assign(question_type="multiple choice")
    assert alarms(frame)
    frame.loc[lacking, "question_type"] = "free form"
    assert alarms(frame) == []


@pytest.mark.parametrize("answers", [sentence_list(12, seed=3), [str(7 * row) for row in range(12)]])
def test_answers_of_another_kind_show_which_questions_are_open(answers):
    frame = exam_without_choices(range(88, 100))
    assert rows(found(frame, "empty-block")) == list(range(89, 101))
    frame.loc[88:, "answer"] = answers
    assert alarms(frame) == []


def test_many_questions_without_choices_are_only_info_unless_they_point_to_some():
    frame = exam_without_choices(range(60, 100))
    assert [finding.severity for finding in found(frame, "empty-block,answer-not-in-choices")] == ["info"]
    frame.loc[::10, "question"] = "Which of the following: " + frame["question"][::10]
    assert [finding.severity for finding in found(frame, "empty-block,answer-not-in-choices")] == ["warning"]


def test_a_few_answers_of_another_kind_may_be_those_of_open_questions():
    frame = exam_without_choices([10, 40, 70])
    assert [finding.severity for finding in found(frame, "answer-not-in-choices")] == ["error"] * 3
    frame.loc[[10, 40, 70], "answer"] = ["7", "14", "21"]
    assert [finding.severity for finding in found(frame, "answer-not-in-choices")] == ["warning"] * 3


@pytest.mark.parametrize(("usual", "own"), [("geography", "biology"), ("mcq", "MCQ"), ("multi_choice", None)])
def test_a_type_that_does_not_say_open_excuses_nothing(usual, own):
    frame = exam_without_choices([10, 40]).assign(type=usual)
    frame.loc[[10, 40], "type"] = own
    assert rows(found(frame, "answer-not-in-choices")) == [11, 41]


def test_a_list_in_the_text_of_an_open_question_holds_no_choices():
    frame = exam(60).assign(answer=lambda frame: ["ABCD"[at] for at in frame["answer"]], type="multiple-choice")
    frame["question"] += ["".join(map("\n{}. {}".format, "ABCD", choices)) for choices in frame.pop("choices")]
    frame.loc[7, "answer"] = "yes"
    assert rows(found(frame, "answer-not-in-choices")) == [8]
    frame.loc[7, "type"] = "judge"
    assert not found(frame, "answer-not-in-choices")


def test_a_field_that_some_tasks_never_fill_is_optional():
    frame = exam(100).assign(note=sentence_list(100, seed=4), task_name=["sums", "rates"] * 10 + ["tutoring"] * 80)
    frame = frame.assign(subject=[f"s{row // 25}" for row in range(100)])
    frame.loc[:19, "note"] = None
    assert not found(frame, "empty-block")
    frame.loc[:19, "task_name"] = "tutoring"
    assert rows(found(frame, "empty-block")) == list(range(1, 21))


def test_lost_choices_are_reported_beside_open_questions():
    frame = exam_without_choices([10, 40, 70]).assign(type="choice")
    frame.loc[[10, 40], "type"] = "open"
    assert [rows([finding]) for finding in found(frame, "answer-not-in-choices,invalid-value")] == [[71], [71]]


@pytest.mark.parametrize(
    ("usual", "own"), [("reading", "listening"), ("multiple choice", "matching"), ("reading", "fill in")]
)
def test_a_letter_needs_choices_whatever_the_type(usual, own):
    frame = exam(60).assign(answer=lambda frame: ["ABCD"[at] for at in frame["answer"]], type=usual)
    frame.loc[40:, ["choices", "type"]] = [None, own]
    assert rows(found(frame, "empty-block")) == list(range(41, 61))


@pytest.mark.parametrize(("sparse_files", "findings"), [(2, 1), (3, 0)])
def test_a_field_that_several_files_fill_only_in_part_is_optional(tmp_path, sparse_files, findings):
    frames = [exam(seed=seed).assign(source=sentence_list(seed=50 + seed)) for seed in range(10)]
    frames[9]["source"] = None
    for frame in frames[:sparse_files]:
        frame.loc[frame.index % 5 > 0, "source"] = None
    write(tmp_path, {f"subject_{letter}.jsonl": frame for letter, frame in zip("abcdefghij", frames, strict=True)})
    assert len(found(tmp_path, "empty-block")) == findings


def test_a_column_for_predictions_may_be_left_empty():
    assert not found(pd.DataFrame({"text": sentence_list(), "predicted_label": None}), "empty-block")


def test_a_position_needs_choices_unless_the_type_says_open():
    frame = exam(60).assign(type="mcq")
    frame.loc[40:, ["choices", "type"]] = [None, "matching"]
    assert rows(found(frame, "empty-block")) == list(range(41, 61))
    frame.loc[40:, "type"] = "free form"
    assert not found(frame, "empty-block")


def test_one_of_several_labels_is_optional_if_it_is_empty_in_many_places():
    chance = random.Random(0)
    marks = {name: chance.choices(["0", "1"], k=300) for name in ("toxic", "obscene", "threat")}
    frame = pd.DataFrame({"text": sentence_list(300), **marks})
    assert found(frame.assign(threat=frame["threat"][:180]), "empty-block")
    frame.loc[20:31, "threat"] = None
    assert rows(found(frame, "empty-block")) == list(range(21, 33))
    frame.loc[[*range(100, 112), *range(200, 212)], "threat"] = None
    assert not found(frame, "empty-block")
    frame.loc[200:211, ["toxic", "obscene"]] = None
    assert rows(found(frame, "empty-block")) == list(range(201, 213))


def test_a_field_that_the_only_other_file_hardly_fills_is_optional(tmp_path):
    main, extra = (exam(100, seed).assign(comments=sentence_list(100, seed=50 + seed)) for seed in (0, 1))
    extra.loc[80:, "comments"] = None
    assert len(found(write(tmp_path, {"main.jsonl": main, "extra.jsonl": extra}), "empty-block")) == 1
    main.loc[main.index % 20 > 0, "comments"] = None
    assert not found(write(tmp_path, {"main.jsonl": main}), "empty-block")


def test_rows_without_choices_need_no_key_to_them():
    closed = [
        {"question": one, "choices": sentence_list(4, row, 3), "answerKey": "ABCD"[row % 4], "answer": ""}
        for row, one in enumerate(questions(60))
    ]
    plain = [
        {"question": one, "choices": [], "answerKey": "", "answer": ["Yes", "No"][row % 2]}
        for row, one in enumerate(questions(30, seed=99))
    ]
    assert not found(pd.DataFrame(closed + plain), "empty-block")
    lost = [row | {"answerKey": "", "answer": "Yes"} for row in closed[:30]]
    assert "answerKey" in found(pd.DataFrame(closed[30:] * 2 + lost), "empty-block")[0].message
