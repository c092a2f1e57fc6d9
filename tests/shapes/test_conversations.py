"""The layouts in which turns are recognised, and lists that only look like turns."""

import json

import pandas as pd
import pytest

import curation
from curation.release.verifying import verify
from curation.tables import ReadOptions, read_table
from tests.making import alarms, audit_of, bare_dialogues, chats, first_sheet, found, reading, sentence_list, write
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


def test_dialogues_of_one_length_are_read_like_those_of_the_other_splits(tmp_path):
    write(tmp_path, bare_dialogues())
    assert reading(tmp_path / "test.json")[0] == "texts"
    assert (reading(tmp_path)[0], alarms(tmp_path)) == ("conversations", [("split-leakage", "error")])


def test_a_schema_tells_that_lists_of_one_length_are_dialogues(curate, tmp_path):
    write(tmp_path / "set", bare_dialogues())
    curate("init", "set", "--out", "dialogues.toml")
    assert reading(tmp_path / "set/test.json", schema=tmp_path / "dialogues.toml")[0] == "conversations"


def test_a_release_reads_dialogues_of_one_length_again_as_it_did(tmp_path):
    audit = audit_of(write(tmp_path / "set", bare_dialogues()))
    plan = curation.plan_repair(audit).drop("test.json:3", reason="It has leaked.")
    made = curation.write_release(plan, tmp_path / "clean")
    assert verify(made.path, tmp_path / "set").problems == []
    assert len(json.loads((made.path / "drop-in/test.json").read_text())) == 29


def test_rows_with_a_label_beside_dialogues_keep_their_columns(tmp_path):
    labelled = [[text, ["yes", "no"][row % 2]] for row, text in enumerate(TEXTS)]
    write(tmp_path, bare_dialogues() | {"test.json": json.dumps(labelled)})
    assert reading(tmp_path)[0] == "classification"


def test_two_speakers_who_take_several_turns_show_dialogues_of_one_length(tmp_path):
    dialogues = [
        [f"{speaker}: {text}" for speaker, text in zip("ABAB", TEXTS[row:], strict=False)] for row in range(30)
    ]
    assert reading(write(tmp_path, {"t.jsonl": dialogues}))[0] == "conversations"


@pytest.mark.parametrize("header", [None, False])
def test_a_short_first_dialogue_is_no_header(tmp_path, header):
    files = bare_dialogues()
    files["test.json"] = [["Hello", "Hi"], *json.loads(files["test.json"])]
    assert alarms(write(tmp_path, files), read=ReadOptions(header=header)) == [("split-leakage", "error")]


@pytest.mark.parametrize(
    ("train", "header"),
    [(CHATS, []), (bare_dialogues()["train.jsonl"], [["question", "answer"]])],
    ids=["chat", "header"],
)
def test_questions_with_answers_keep_their_columns_beside_a_chat_or_under_a_header(tmp_path, train, header):
    write(tmp_path, {"train.jsonl": train, "test.jsonl": [*header, *zip(QUESTIONS, TEXTS, strict=True)]})
    assert len(first_sheet(tmp_path).columns) == 2


def test_a_file_beside_dialogues_keeps_the_note_on_its_encoding(tmp_path):
    records = json.dumps([{"text": f"Schöne Grüße aus München, {text}"} for text in TEXTS], ensure_ascii=False)
    write(tmp_path, bare_dialogues() | {"a.json": records.encode("cp1252")})
    assert any("UTF-8" in note for note in first_sheet(tmp_path).table.notes)
