import pandas as pd

from tests.making import found, questions, quiz, rows, sentence_list, write


def grouped():
    return quiz(90).assign(subject=[f"s{n // 30}" for n in range(90)], year=[2000 + n // 30 for n in range(90)])


def test_a_label_filled_down_through_a_group():
    frame = grouped()
    frame.loc[30:59, "label"] = "yes"
    assert rows(found(frame, "constant-column")) == list(range(31, 61))


def test_what_belongs_to_the_group_is_left_alone():
    assert not found(grouped(), "constant-column")


def test_for_a_whole_table_a_label_is_a_warning_and_the_rest_information():
    assert [f.severity for f in found(quiz().assign(label="yes", origin="web"), "constant-column")] == [
        "warning",
        "info",
    ]


def test_an_option_sets_the_fewest_rows(tmp_path):
    frame = grouped()
    frame.loc[30:59, "label"] = "yes"
    (finding,) = found(write(tmp_path, {"t.csv": frame}), "constant-column")
    assert 0.999 < finding.score <= 1
    assert not found(write(tmp_path, {"curate.toml": "[rules.constant-column]\nmin_rows = 31\n"}), "constant-column")


def test_one_question_may_serve_for_all_passages():
    frame = quiz().drop(columns="reason").assign(question="Which of these is true?")
    assert [one.severity for one in found(frame, "constant-column")] == ["warning"]
    assert [one.severity for one in found(frame.assign(context=quiz()["question"]), "constant-column")] == ["info"]


def test_all_the_questions_of_a_group_may_be_on_one_passage():
    passages = sentence_list(25, words=40)
    contexts = [passages[0]] * 10 + [passage for passage in passages[1:] for _ in range(5)]
    frame = pd.DataFrame({"context": contexts, "question": questions(130, seed=1)})
    answers = [context.split()[row % 10] for row, context in enumerate(contexts)]
    starts = list(map(str.index, contexts, answers))
    frame = frame.assign(answer=answers, answer_start=starts, topic=[f"t{row // 10}" for row in range(130)])
    assert not found(frame, "constant-column")


def test_many_constant_groups_are_one_finding():
    table = quiz(600).assign(topic=[f"t{row // 20}" for row in range(600)])
    table.loc[:239, "label"] = ["yes"] * 120 + ["no"] * 120
    (finding,) = found(table, "constant-column")
    assert (finding.message, len(finding.cells)) == ("label never varies in 12 groups", 240)
