import pandas as pd
import pytest

from tests.making import check, found, questions, quiz, rows, sentence_list, write


def test_labels_conflict_across_annotators_but_not_across_elections():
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


def test_a_split_that_withholds_its_labels_is_not_compared(tmp_path):
    train = quiz()
    write(tmp_path, {"train.csv": train, "test.csv": train.assign(label="yes")})
    result = check(tmp_path, "conflicting-label")
    assert result.status == "passed"
    assert [(entry.file, entry.columns) for entry in result.covered] == [("train.csv", ("question", "label"))]


def test_it_does_not_apply_without_labels():
    assert not check(quiz()[["id", "question"]], "conflicting-label").applies


def test_a_few_words_in_another_tone_may_have_another_label():
    frame = quiz()
    frame.loc[[3, 50], "label"] = ["yes", "no"]
    severities = []
    for pair in (["Fine !", "FINE"], ["Fine .", "FINE"], ["That is fine by me!", "That is fine by me"]):
        frame.loc[[3, 50], "question"] = pair
        severities += [finding.severity for finding in found(frame, "conflicting-label")]
    assert severities == ["warning", "error", "error"]


def test_a_question_that_is_answered_once_and_once_marked_as_unanswerable():
    passages = sentence_list(words=30)
    answers = [[{"text": passage.split()[0], "answer_start": 0}] for passage in passages]
    frame = pd.DataFrame({"context": passages, "question": questions(seed=1), "answers": answers})
    again = frame[3:5].assign(answers=[[], []], is_impossible=[True, False])
    frame = pd.concat([frame.assign(is_impossible=False), again], ignore_index=True)
    (finding,) = found(frame, "conflicting-label")
    assert (finding.severity, rows([finding]), rows([finding], "related")) == ("warning", [41], [4])


def test_items_that_both_lack_a_text_may_have_differed_in_it():
    pairs = pd.DataFrame({"premise": sentence_list(), "hypothesis": sentence_list(seed=1), "label": ["yes", "no"] * 20})
    pairs.loc[[4, 5, 7], "premise"] = pairs.at[4, "premise"]
    pairs.loc[[4, 5, 7], "hypothesis"] = ""
    (finding,) = found(pairs, "conflicting-label")
    assert (finding.severity, finding.message) == ("warning", "1 item recurs with different labels and an empty text")
    assert rows(found(pairs, "duplicate-row")) == [8]
    assert not found(pairs.assign(setting=["a", "b", "c", "d", "e"] * 8), "duplicate-row")


@pytest.mark.parametrize(("gold", "severity"), [("", "warning"), ("-", "warning"), ("no", "error")])
def test_a_row_that_lacks_one_of_two_labels_is_no_certain_conflict(gold, severity):
    frame = pd.DataFrame({"text": sentence_list(), "gold_label": ["yes", "no"] * 20, "label": ["yes", "no"] * 20})
    frame.loc[40] = [frame.at[0, "text"], gold, "yes"]
    assert [finding.severity for finding in found(frame, "conflicting-label")] == [severity]


def test_a_question_with_a_span_and_without_one_conflicts_unless_its_file_has_no_spans(tmp_path):
    passages = sentence_list(words=20)
    spans = [{"text": [text.split()[3]], "answer_start": [text.index(text.split()[3])]} for text in passages]
    answered = pd.DataFrame({"question": questions(seed=1), "context": passages, "answers": spans})
    unanswered = answered.head(1).assign(answers=[{"text": [], "answer_start": []}])
    (finding,) = found(pd.concat([answered, unanswered], ignore_index=True), "conflicting-label")
    assert (finding.severity, rows([finding])) == ("warning", [41])
    assert not found(write(tmp_path, {"train.jsonl": answered, "test.jsonl": unanswered}), "conflicting-label")


def test_texts_that_a_spreadsheet_has_replaced_are_not_one_item():
    frame = quiz()
    frame.loc[[4, 9], ["question", "label"]] = [["#NAME?", "yes"], ["#NAME?", "no"]]
    assert not found(frame, "conflicting-label")
    assert rows(found(frame, "spreadsheet-damage")) == [5, 10]
    pairs = frame.assign(context=[sentence_list(1)[0]] * 12 + sentence_list(48, seed=1))
    assert [finding.severity for finding in found(pairs, "conflicting-label")] == ["warning"]


def test_codes_in_another_order_are_no_certain_conflict():
    frame = pd.DataFrame({"text": sentence_list(), "label": ["4,27", "3", "5", "3,4"] * 10})
    frame.loc[40] = [frame.at[0, "text"], "27,4"]
    assert [finding.severity for finding in found(frame, "conflicting-label")] == ["warning"]


def test_a_comma_may_explain_another_label():
    frame = quiz().drop(columns="reason")
    frame.loc[[3, 9], "label"] = "yes", "no"
    frame.loc[[3, 9], "question"] = "Shall we eat now, Anna?", "Shall we eat now Anna?"
    assert [finding.severity for finding in found(frame, "conflicting-label")] == ["warning"]
