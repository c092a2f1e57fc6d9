"""Columns whose names say nothing, and whose values show their role."""

import json

import pandas as pd
import pytest

from tests.making import found, reading, write
from tests.shapes.sample_columns import CHATS, CHOICES, PICKS, QUESTIONS, ROWS, TEXTS, WORDS

LETTERS = ["ABCD"[pick] for pick in PICKS]
SUMS = pd.DataFrame({"zq": QUESTIONS, "zw": [f"{row} * 7 + 3" for row in range(ROWS)], "zx": range(3, 7 * ROWS, 7)})
QUERIES = pd.DataFrame({"zq": QUESTIONS, "zw": [f"SELECT name FROM {word} WHERE size > 3" for word in WORDS]})


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


@pytest.mark.parametrize(("table", "shape"), [(SUMS, "open answers"), (QUERIES, "code")])
def test_classes_beside_a_formula_or_a_query_sort_the_items_unless_they_may_be_verdicts(table, shape):
    assert reading(table.assign(zv=cycle("farms", "ships", "trains", "shops")))[0] == shape
    assert reading(table.assign(zv=cycle("right", "partly", "wrong")))[1]["label"] == {"zv"}
    assert reading(table.assign(zv=cycle("correct", "other table", "other join", "slow")))[1]["label"] == {"zv"}
    assert reading(table.assign(zv=cycle(1, 2, 3, 4, 5)))[1]["label"] == {"zv"}


@pytest.mark.parametrize(("shift", "items"), [(0, {"zq"}), (1, {"zq", "zv"})])
def test_a_text_that_names_the_right_letter_is_not_shown(shift, items):
    endings = [f" The answer is {LETTERS[row - shift]}." if row % 2 else "" for row in range(ROWS)]
    texts = [text + ending for text, ending in zip(TEXTS, endings, strict=True)]
    shape, roles = reading(pd.DataFrame({"zq": QUESTIONS, "zw": CHOICES, "zx": LETTERS, "zv": texts}))
    assert shape == "multiple choice"
    assert roles == {"item": items, "choices": {"zw"}, "answer": {"zx"}}


@pytest.mark.parametrize(
    ("pattern", "is_shown"),
    [("cards/{}.png", True), ("{}.wav", True), ("{}.pdf", False), ("https://example.org/{}.png", False)],
)
def test_pictures_and_recordings_are_shown_beside_texts_that_recur(pattern, is_shown):
    table = pd.DataFrame({"text": TEXTS[:4] * 10, "label": cycle("yes", "no"), "zq": map(pattern.format, WORDS)})
    assert ("zq" in reading(table)[1]["item"]) == is_shown
    assert reading(table.assign(text=TEXTS))[1]["item"] == {"text"}


def test_described_tools_are_shown_to_a_model_and_calls_of_them_are_not():
    tools = [json.dumps([{"name": word, "description": "Sums.", "parameters": {"a": "int"}}]) for word in WORDS]
    calls = [json.dumps([{"name": word, "parameters": {"a": 1}}]) for word in WORDS]
    assert reading(pd.DataFrame({"zq": CHATS, "zw": tools, "zx": calls}))[1]["item"] == {"zq", "zw"}


def test_an_unnamed_index_is_neither_input_nor_answer(tmp_path):
    table = pd.DataFrame({"": [row * 37 % 29 + 100 for row in range(ROWS)], "text": [*TEXTS[:-1], TEXTS[0]]})
    assert reading(write(tmp_path, {"t.csv": table}))[1] == {"item": {"text"}}
    write(tmp_path, {"t.csv": table.assign(label=cycle("yes", "no"))})
    assert [finding.severity for finding in found(tmp_path, "conflicting-label")] == ["error"]


def test_lists_of_targets_beside_a_label_are_no_answers():
    table = pd.DataFrame({"text": TEXTS, "target": cycle('["none"]', '["old"]', '["old", "tall"]')})
    assert reading(table)[1]["answer"] == {"target"}
    assert reading(table.assign(label_gold=cycle(0, 1)))[1] == {"item": {"text"}, "label": {"label_gold"}}


def test_the_body_of_a_query_is_the_solution():
    assert reading(QUERIES.set_axis(["Title", "QueryBody"], axis=1))[1] == {"item": {"Title"}, "answer": {"QueryBody"}}
