"""Questions whose answers stand in another file are checked as if the two were one table."""

import pandas as pd
import pytest

from tests.making import alarms, exam, found, keys, write

FORMS = {"index0": lambda at: at, "index1": lambda at: at + 1, "letter": lambda at: "ABCDEFGH"[at]}


def numbered_exam():
    return exam().assign(id=[f"q{number}" for number in range(40)])


def in_two_files(folder, table, form=FORMS["index0"]):
    answers = table[["id"]].assign(answer=table["answer"].map(form)).sample(frac=1, random_state=0)
    return write(folder, {"test.jsonl": table.drop(columns="answer"), "test_answers.jsonl": answers})


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_faults_of_choices_are_errors(tmp_path, form):
    table = numbered_exam()
    assert alarms(in_two_files(tmp_path, table, form)) == []
    table.loc[3, "answer"] = 7
    table.at[5, "choices"], table.loc[5, "answer"] = ["salt", "pepper", "salt", "oil"], 2
    table.loc[9] = [*table.loc[8, ["question", "choices"]], (table.loc[8, "answer"] + 1) % 4, "q9"]
    source = in_two_files(tmp_path, table, form)
    expected = {"answer-not-in-choices": ["q3"], "duplicate-choices": ["q5"], "conflicting-label": ["q9"]}
    assert sorted(alarms(source)) == sorted((rule, "error") for rule in expected)
    assert {rule: keys(found(source, rule)) for rule in expected} == expected


def test_a_file_that_names_no_choices_does_not_answer_them(tmp_path):
    source = in_two_files(tmp_path, numbered_exam(), lambda at: ("easy", "hard")[at % 2])
    assert found(source, "answer-not-in-choices") == []


def test_a_suspect_answer_is_corrected_in_the_file_of_answers(tmp_path):
    table = numbered_exam()
    letters = table["answer"].map(FORMS["letter"])
    letters[4] = "ABCD"[(table.loc[4, "answer"] + 1) % 4]
    write(tmp_path, {"responses.csv": pd.DataFrame({"key": table["id"], **dict.fromkeys("xyz", letters)})})
    (finding,) = found(in_two_files(tmp_path / "data", table), "suspect-answer", responses=tmp_path / "responses.csv")
    assert (finding.file, keys([finding])) == ("test_answers.jsonl", ["q4"])
    assert finding.evidence["proposed"] == str("ABCD".index(letters[4]))


def test_other_facts_and_predictions_are_not_taken_for_the_answers(tmp_path):
    table = numbered_exam()
    difficulty, predictions = (
        table[["id"]].assign(difficulty=[1, 2, 3, 4, 5] * 8),
        table[["id"]].assign(answer=[0, 9] * 20),
    )
    write(
        tmp_path,
        {
            "test.jsonl": table.drop(columns="answer"),
            "a_difficulty.csv": difficulty,
            "a_predictions.csv": predictions,
            "gpt4_answers.csv": predictions,
        },
    )
    assert found(tmp_path, "answer-not-in-choices") == []
    table.loc[3, "answer"] = 7
    (finding,) = found(in_two_files(tmp_path, table), "answer-not-in-choices")
    assert [(cell["file"], cell["key"]) for cell in finding.related] == [("test_answers.jsonl", "q3")]


def test_an_answer_that_its_file_gives_twice_has_no_fix(tmp_path):
    table = numbered_exam()
    letters = table["answer"].map(FORMS["letter"])
    answers = table[["id"]].assign(answer=letters.copy(), answer_index=table["answer"])
    letters[4] = "ABCD"[(table.loc[4, "answer"] + 1) % 4]
    write(tmp_path / "data", {"test.jsonl": table.drop(columns="answer"), "test_answers.csv": answers})
    write(tmp_path, {"responses.csv": pd.DataFrame({"key": table["id"], **dict.fromkeys("xyz", letters)})})
    (finding,) = found(tmp_path / "data", "suspect-answer", responses=tmp_path / "responses.csv")
    assert finding.fix == "none"


def test_a_conflict_in_what_may_be_a_models_answers_is_a_warning(tmp_path):
    table = numbered_exam()
    table.loc[9] = [*table.loc[8, ["question", "choices"]], (table.loc[8, "answer"] + 1) % 4, "q9"]
    write(tmp_path, {"test.jsonl": table.drop(columns="answer"), "gpt4_answers.csv": table[["id", "answer"]]})
    assert alarms(tmp_path) == [("conflicting-label", "warning")]
