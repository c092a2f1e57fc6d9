"""Which columns are part of the item, and which only stand beside it."""

import pandas as pd
import pytest

from tests.making import first_sheet, reading
from tests.shapes.sample_columns import OTHER_TEXTS, QUESTIONS, ROWS, TEXTS, WORDS, bits


@pytest.mark.parametrize(
    "beside",
    [
        [[{"human": row % 3, "model": row % 5}] for row in range(ROWS)],
        [[{"user": word}] for word in WORDS],
        [[{"human": word, "model": "gpt-4", "score": 3}] for word in WORDS],
        [[TEXTS[row // 3]] for row in range(ROWS)],
    ],
    ids=["ratings", "names", "grades", "shared facts"],
)
def test_what_is_nested_beside_a_question_and_its_answer_is_no_part_of_the_item(beside):
    frame = pd.DataFrame({"question": QUESTIONS, "answer": WORDS, "extra": beside})
    assert reading(frame)[1]["item"] == {"question"}


def test_a_list_of_numbers_is_no_sentence():
    places = [{"ids": list(range(row, row + 9))} for row in range(ROWS)]
    assert reading(pd.DataFrame({"text": TEXTS, "places": places}))[1]["item"] == {"text"}


def test_a_licence_is_no_part_of_the_item():
    assert reading(pd.DataFrame({"question": QUESTIONS, "answer": WORDS, "license": TEXTS}))[1]["item"] == {"question"}


def test_tables_are_shown_to_a_model_but_not_those_that_an_answer_uses():
    frame = pd.DataFrame({"question": QUESTIONS, "tables": WORDS, "answer": range(ROWS)})
    assert reading(frame)[1]["item"] == {"question", "tables"}
    assert reading(frame.rename(columns={"tables": "gold_tables"}))[1]["item"] == {"question"}


def test_the_title_and_the_address_of_a_dialogue_are_not_the_item():
    dialogues = [row // 5 for row in range(ROWS)]
    frame = pd.DataFrame({"transcript_id": dialogues, "speaker": ["A", "B"] * (ROWS // 2), "utterance": TEXTS})
    frame["video_title"] = [OTHER_TEXTS[dialogue] for dialogue in dialogues]
    frame["video_url"] = [f"https://example.org/{dialogue}" for dialogue in dialogues]
    frame["passage"] = [QUESTIONS[dialogue] for dialogue in dialogues]
    assert reading(frame)[1]["item"] == {"utterance", "passage"}


def test_a_column_that_tells_the_rows_of_one_turn_apart_is_part_of_the_item():
    slots = ["area", "food", "price"]
    turns = [(row // 5, row % 5, text, slot) for row, text in enumerate(TEXTS) for slot in slots]
    frame = pd.DataFrame(turns, columns=["dialogue_id", "turn_id", "utterance", "slot"])
    assert reading(frame.assign(label=["yes", "no"] * (len(turns) // 2)))[1]["item"] == {"utterance", "slot"}


def test_a_further_text_beside_turns_is_part_of_the_item_only_if_it_varies_within_a_dialogue():
    dialogues = [row // 5 for row in range(ROWS)]
    frame = pd.DataFrame({"dialogue_id": dialogues, "speaker": ["Ann", "Bo"] * (ROWS // 2), "utterance": TEXTS})
    frame = frame.assign(situation=[QUESTIONS[dialogue] for dialogue in dialogues], candidate_title=OTHER_TEXTS)
    assert reading(frame.assign(label=bits(3)))[1]["item"] == {"utterance", "candidate_title"}
    pictures = [f"photos/{dialogue}.png" for dialogue in dialogues]
    assert "image" in reading(frame.assign(label=bits(3), image=pictures))[1]["item"]


def test_a_title_beside_turns_is_no_part_of_the_item_also_if_the_dialogues_have_no_ids():
    frame = pd.DataFrame({"turn": [1, 2, 3, 4] * (ROWS // 4), "speaker": ["Ann", "Bo"] * (ROWS // 2), "text": TEXTS})
    frame = frame.assign(title=[QUESTIONS[row // 4] for row in range(ROWS)], label=bits(3))
    assert reading(frame)[1]["item"] == {"text"}


def test_another_form_of_the_item_is_no_second_item():
    masked = [text if row % 4 else f"{text} [TITLE]" for row, text in enumerate(TEXTS)]
    assert reading(pd.DataFrame({"text": TEXTS, "text_masked": masked, "label": bits(1)}))[1]["item"] == {"text"}
    assert len(reading(pd.DataFrame({"text": TEXTS, "text_after": OTHER_TEXTS, "label": bits(1)}))[1]["item"]) == 2


@pytest.mark.parametrize(("rows_with_one_topic", "about"), [(1, "question"), (3, "")])
def test_a_topic_that_neighbours_share_is_not_checked_for_fit(rows_with_one_topic, about):
    topics = [" ".join(text.split()[1:5]) for text in QUESTIONS]
    topics = [topics[row - row % rows_with_one_topic] if row < ROWS // 2 else topics[row] for row in range(ROWS)]
    frame = pd.DataFrame({"question": QUESTIONS, "label": bits(1), "note": topics})
    assert first_sheet(frame).spec.columns["note"].about == about
