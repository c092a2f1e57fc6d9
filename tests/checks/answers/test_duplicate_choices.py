from curation.checks import Covered
from tests.making import check, found, quiz, rows, write


def test_the_right_answer_twice_is_an_error_and_case_counts():
    choices = [["a", "b", "a"], ["a", "b", "b "], ["Fa", "fA", "FA"], ["None", "NA", "null"]]
    frame = quiz(4)[["question"]].assign(choices=choices, answer=0)
    assert [(f.severity, rows([f])) for f in found(frame, "duplicate-choices")] == [("error", [1]), ("warning", [2])]


def test_it_covers_the_choices_and_does_not_apply_without_any(tmp_path):
    write(tmp_path, {"t.jsonl": quiz(4)[["question"]].assign(choices=[["a", "b", "c"]] * 4, answer=0)})
    assert check(tmp_path, "duplicate-choices").covered == (Covered("t.jsonl", ("choices",)),)
    assert not check(quiz(), "duplicate-choices").applies


def test_marks_for_pictures_may_be_repeated():
    choices = [["[[placeholder]]"] * 3, ["<image>", "<image>", "none"], ["<br>", "<br>", "<p>"], ["a", "b", "c"]]
    assert rows(found(quiz(4)[["question"]].assign(choices=choices, answer=0), "duplicate-choices")) == [3]
