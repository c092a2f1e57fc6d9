"""The layouts in which turns are recognised, and lists that only look like turns."""

import json

import pandas as pd
import pytest

from curation.tables import read_table
from tests.making import alarms, chats, found, reading, sentence_list, write
from tests.shapes.sample_columns import CHATS, QUESTIONS, ROWS, TEXTS


@pytest.mark.parametrize(
    "later", [[], [{"user": "Why?", "bot": "So.", "turn": 2}], [{"user": "Why?", "bot": ""}], [{"user": "Why?"}]]
)
def test_turns_in_pairs_of_user_and_bot(later):
    histories = [[{"bot": reply, "user": question}, *later] for question, reply in zip(QUESTIONS, TEXTS, strict=True)]
    frame = pd.DataFrame({"history": histories})
    assert (reading(frame), alarms(frame)) == (("conversations", {"item": {"history"}}), [])


def test_an_empty_reply_in_an_earlier_pair_is_reported():
    histories = [[{"user": question, "bot": "Yes."}, {"user": "Why?", "bot": "So."}] for question in QUESTIONS]
    histories[3][0]["bot"] = ""
    assert alarms(pd.DataFrame({"history": histories})) == [("invalid-turns", "warning")]


@pytest.mark.parametrize("reply", ["Yes.", "是的", "42"])
def test_a_short_reply_under_model_is_a_turn(reply):
    frame = pd.DataFrame({"history": [[{"user": question, "model": reply}] for question in QUESTIONS]})
    assert (reading(frame)[0], alarms(frame)) == ("conversations", [])


def test_an_array_of_bare_conversations(tmp_path):
    source = write(tmp_path, {"chats.json": json.dumps([*CHATS, CHATS[0]], indent=1)})
    assert reading(source) == ("conversations", {"item": {"messages"}})
    assert alarms(source) == [("duplicate-row", "warning")]


def test_the_speaker_of_a_turn_may_be_called_its_agent():
    talks = [[{"agent": "ab"[at % 2], "text": turn["content"]} for at, turn in enumerate(one)] for one in chats()]
    assert reading(pd.DataFrame({"content": talks}))[0] == "conversations"


def test_a_conversation_of_inputs_and_outputs_is_one_row(tmp_path):
    exchanges = [
        {"system": "Be kind.", "input": "Hello", "output": "Hi", "mood": "calm"},
        {"input": "Well?", "output": "Yes."},
    ]
    records = [{"conversation": [*exchanges, {"input": text, "output": "I see."}]} for text in TEXTS]
    records[3]["conversation"][2:] = [{"input": "", "output": "I see."}]
    write(tmp_path, {"chats.json": json.dumps(records)})
    assert reading(tmp_path)[0] == "conversations"
    assert [list(finding.cells.rows) for finding in found(tmp_path, "invalid-turns")] == [[4]]


def test_the_test_cases_of_a_program_are_no_conversation():
    cases = [[{"input": str(row), "output": str(2 * row)}] * 2 for row in range(ROWS)]
    assert reading(pd.DataFrame({"question": QUESTIONS, "examples": cases}))[0] != "conversations"


def test_an_entry_with_an_instruction_is_no_exchange_with_an_empty_turn():
    rows = [
        [{"instruction": one, "input": "", "output": other}] * 2 for one, other in zip(QUESTIONS, TEXTS, strict=True)
    ]
    assert not found(pd.DataFrame({"conversation": rows}), "invalid-turns")


def test_splits_of_bare_dialogues_in_one_document_are_all_read(tmp_path):
    texts = iter(sentence_list(400))
    train = [[next(texts) for _ in range(2 + row % 4)] for row in range(30)]
    test = [train[0], *([next(texts), next(texts)] for _ in range(25))]
    write(tmp_path, {"talks.json": json.dumps({"train": train, "test": test})})
    assert reading(tmp_path) == ("conversations", {"split": {"split"}, "item": {"messages"}})
    assert alarms(tmp_path) == [("split-leakage", "error")]


def test_a_split_that_is_left_out_of_a_document_is_named(tmp_path):
    write(tmp_path, {"data.json": json.dumps({"train": [{"text": text} for text in TEXTS], "test": QUESTIONS[:9]})})
    assert "The records under 'test' were not read." in read_table(tmp_path / "data.json").notes
