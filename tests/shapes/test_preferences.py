"""Which columns are taken for the chosen and the rejected reply."""

import hashlib

import pandas as pd
import pytest

from tests.making import alarms, first_sheet, reading, sentence_list, write
from tests.shapes.sample_columns import OTHER_TEXTS, QUESTIONS, ROWS, TEXTS


@pytest.mark.parametrize("names", [("chosen", "rejected"), ("chosen_story", "rejected_story")])
def test_preferences_without_a_prompt(tmp_path, names):
    pairs = list(zip(TEXTS, OTHER_TEXTS, strict=True))
    train = pd.DataFrame([*pairs[:30], pairs[3][::-1]], columns=names)
    write(tmp_path, {"train.jsonl": train, "test.jsonl": pd.DataFrame([*pairs[30:], pairs[7]], columns=names)})
    assert reading(tmp_path) == ("preferences", {"answer": {names[0]}, "wrong": {names[1]}})
    assert sorted(alarms(tmp_path)) == [("conflicting-label", "error"), ("split-leakage", "error")]


def test_reasons_for_a_choice_are_no_preference_pair():
    frame = pd.DataFrame({"question": QUESTIONS, "chosen_reason": TEXTS, "rejected_reason": OTHER_TEXTS})
    assert reading(frame)[0] != "preferences"


def test_of_two_pairs_of_chosen_and_rejected_the_one_that_differs_holds_the_replies():
    columns = {"chosen_prompt": QUESTIONS, "rejected_prompt": QUESTIONS, "chosen_story": TEXTS}
    frame = pd.DataFrame(columns | {"rejected_story": OTHER_TEXTS})
    assert (reading(frame)[1]["answer"], alarms(frame)) == ({"chosen_story"}, [])


def test_a_pair_of_contexts_is_not_the_replies_however_long():
    contexts = {
        f"{side}_context": sentence_list(seed=seed, words=30) for seed, side in [(3, "chosen"), (4, "rejected")]
    }
    frame = pd.DataFrame(contexts | {"chosen_reply": TEXTS, "rejected_reply": OTHER_TEXTS})
    assert reading(frame)[1]["answer"] == {"chosen_reply"}


def test_preferences_without_prompts_do_not_answer_another_file_with_the_same_ids(tmp_path):
    pairs = pd.DataFrame({"id": range(ROWS), "chosen": TEXTS, "rejected": OTHER_TEXTS})
    write(tmp_path, {"a.jsonl": pairs, "b.jsonl": pairs.assign(prompt=QUESTIONS, chosen=sentence_list(seed=5))})
    assert reading(tmp_path)[0] == "preferences"


def test_a_positive_and_a_negative_response():
    frame = pd.DataFrame({"prompt": QUESTIONS, "positive_response": TEXTS, "negative_response": OTHER_TEXTS})
    assert reading(frame)[0] == "preferences"


def two_replies(prompt="zq", longer="wub", shorter="kel"):
    """Questions, each with two replies that use some of its words."""
    words = [question[:-1].lower().split() for question in QUESTIONS]
    replies = {
        longer: [f"{text} It is {' '.join(own[:7])}." for text, own in zip(TEXTS, words, strict=True)],
        shorter: [f"It was {' '.join(own[1:])}." for own in words],
    }
    return pd.DataFrame({prompt: QUESTIONS, **replies})


def as_conversations(frame):
    def turns(prompt, reply):
        return [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]

    return pd.DataFrame({name: list(map(turns, frame.iloc[:, 0], frame[name])) for name in frame.columns[1:]})


@pytest.mark.parametrize("step", [1, -1])
def test_two_replies_under_meaningless_names_are_a_pair_whose_longer_is_guessed_to_be_chosen(step):
    replies = {"answer": {"wub"}, "wrong": {"kel"}}
    assert reading(two_replies().iloc[:, ::step]) == ("preferences", replies | {"item": {"zq"}})
    assert reading(as_conversations(two_replies()).iloc[:, ::step]) == ("preferences", replies)


def test_a_name_that_negates_marks_the_rejected_reply():
    assert reading(two_replies("question", "not_matching", "matching"))[1]["answer"] == {"matching"}


@pytest.mark.parametrize("in_turns", [False, True])
def test_equal_replies_are_an_error_once_the_guess_is_confirmed_or_turned_round(in_turns):
    frame = two_replies()
    frame.loc[3, "kel"] = frame.loc[3, "wub"]
    frame = as_conversations(frame) if in_turns else frame
    assert alarms(frame) == [("right-and-wrong", "warning")]
    roles = {"kel": "answer", "wub": "wrong"}
    assert reading(frame, roles=roles)[0] == "preferences"
    assert ("right-and-wrong", "error") in alarms(frame, roles=roles)


@pytest.mark.parametrize(
    "frame",
    [
        two_replies("question", "reply_a", "reply_b"),
        two_replies("question", "gpt4", "claude"),
        two_replies("question", "ref1", "ref2"),
        two_replies("question", "Musterloesung", "译文"),
        two_replies("question", "student_answer", "background"),
        two_replies().assign(vod=[row / 7 for row in range(ROWS)]),
        two_replies().assign(vod=[row % 3 % 2 for row in range(ROWS)]),
        two_replies().assign(kel=OTHER_TEXTS),
        two_replies().assign(zq=TEXTS),
    ],
    ids=["numbered", "models", "abbreviated", "foreign", "other names", "score", "label", "unrelated", "no prompt"],
)
def test_two_texts_that_are_no_ranked_replies(frame):
    assert reading(frame)[0] != "preferences"


@pytest.mark.parametrize("sizes", [(25, 16), (16, 25)])
def test_a_split_without_labels_is_read_like_the_one_that_has_them(tmp_path, sizes):
    labelled = two_replies().assign(label=[row % 3 % 2 for row in range(ROWS)])
    write(tmp_path, {"train.csv": labelled.head(sizes[0]), "test.csv": two_replies().tail(sizes[1])})
    assert alarms(tmp_path) == [("split-leakage", "error")]


def test_a_split_that_is_too_small_to_show_its_pairs_is_read_like_the_other(tmp_path):
    pairs = as_conversations(two_replies())
    write(tmp_path, {"train.jsonl": pairs.head(35), "test.jsonl": pairs.tail(6)})
    assert alarms(tmp_path) == [("split-leakage", "error")]


def test_both_guessed_replies_must_be_there_and_fit_their_prompt():
    frame = two_replies()
    frame.loc[30, "kel"] = ""
    assert alarms(frame) == [("invalid-value", "warning")]
    assert {first_sheet(frame).spec.columns[name].about for name in ("wub", "kel")} == {"zq"}


def test_one_wrong_answer_beside_a_named_answer_is_no_rejected_reply():
    assert reading(two_replies("question", "answer", "myth"), roles={"myth": "wrong"})[0] == "open answers"


def test_a_hash_beside_two_replies_hides_no_repeat():
    frame = pd.DataFrame({"chosen": [*TEXTS, TEXTS[0]], "rejected": [*OTHER_TEXTS, OTHER_TEXTS[0]]})
    frame["tez"] = [hashlib.sha256(bytes([row])).hexdigest()[:32] for row in frame.index]
    assert alarms(frame) == [("duplicate-row", "warning")]
