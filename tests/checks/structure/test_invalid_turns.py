import pandas as pd

from tests.making import chats, found, rows, sentence_list

CALL = {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "add", "arguments": "{}"}}]}


def faults(conversations):
    return {
        finding.kind: rows([finding]) for finding in found(pd.DataFrame({"messages": conversations}), "invalid-turns")
    }


def test_each_kind_of_fault():
    conversations = chats()
    conversations[0][1]["content"] = " "
    conversations[1][3]["role"] = "user"
    conversations[2][1]["role"] = "asistant"
    del conversations[3][0], conversations[4][3]
    assert faults(conversations) == {"empty": [1], "repeat": [2], "speaker": [3], "opening": [4], "ending": [5]}


def test_calls_of_tools_and_system_prompts_are_sound():
    conversations = chats()
    conversations[0][1:1] = [CALL, {"role": "tool", "content": ""}, CALL]
    conversations[1].insert(0, {"role": "system", "content": ""})
    assert faults(conversations) == {}


def test_prompts_that_all_end_with_the_user_are_sound():
    assert faults([conversation[:3] for conversation in chats()]) == {}


def test_transcripts_that_all_await_the_reply_are_sound_unless_an_earlier_turn_is_empty():
    prompts = [f"\n\nHuman: {text}\n\nAssistant:" for text in sentence_list()]
    prompts[2] += prompts[3]
    assert faults(prompts) == {"empty": [3]}


def test_a_few_transcripts_without_their_last_reply_have_an_empty_turn():
    transcripts = [f"\n\nHuman: {text}\n\nAssistant: I see." for text in sentence_list()]
    transcripts[4] = transcripts[4].removesuffix(" I see.")
    assert faults(transcripts) == {"empty": [5]}


def test_chosen_replies_that_are_all_missing_are_empty_turns():
    prompts = [f"\n\nHuman: {text}\n\nAssistant:" for text in sentence_list()]
    frame = pd.DataFrame({"chosen": prompts, "rejected": [f"{prompt} I see." for prompt in prompts]})
    assert [finding.kind for finding in found(frame, "invalid-turns")] == ["empty"]
