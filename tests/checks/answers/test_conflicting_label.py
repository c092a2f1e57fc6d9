import pandas as pd

from tests.making import found, quiz, rows


def test_whoever_labelled_it():
    frame = quiz().assign(annotator=["ann"] * 30 + ["bob"] * 30)
    frame.loc[[3, 50], "label"], frame.loc[50, "question"] = ["yes", "no"], frame.at[3, "question"]
    (finding,) = found(frame, "conflicting-label")
    assert (finding.severity, rows([finding]), rows([finding], "related")) == ("error", [51], [4])
    assert not found(frame.rename(columns={"annotator": "election"}), "conflicting-label")


def test_reordered_choices_are_a_repeat_and_no_conflict():
    frame = pd.DataFrame(
        {"question": "Which is a fish?", "choices": [["cat", "carp"], ["carp", "cat"]], "answer": [1, 0]}
    )
    assert [finding.rule for finding in found(frame, "conflicting-label,duplicate-row")] == ["duplicate-row"]


def test_one_row_for_each_party_and_statement_is_no_conflict():
    frame = quiz(20)[["question"]].merge(pd.DataFrame({"party": ["red", "green", "blue"]}), how="cross")
    assert not found(frame.assign(label=quiz()["label"]), "conflicting-label,duplicate-row")
