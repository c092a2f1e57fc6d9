from tests.making import found, quiz, rows


def test_the_right_answer_twice_is_an_error_and_case_counts():
    choices = [["a", "b", "a"], ["a", "b", "b "], ["Fa", "fA", "FA"], ["None", "NA", "null"]]
    frame = quiz(4)[["question"]].assign(choices=choices, answer=0)
    assert [(f.severity, rows([f])) for f in found(frame, "duplicate-choices")] == [("error", [1]), ("warning", [2])]
