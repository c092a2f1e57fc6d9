"""Which columns are taken for the chosen and the rejected reply."""

import pandas as pd
import pytest

from tests.making import alarms, reading, sentence_list, write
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
