"""Shapes are recognised from the values alone, in any order of the columns, and beside incidental columns."""

import hashlib

import pandas as pd
import pytest

from tests.making import alarms, first_sheet, questions, reading, sentence_list, write
from tests.shapes.sample_columns import CHOICES, OTHER_TEXTS, PICKS, QUESTIONS, ROWS, TEXTS, TOKENS, WORDS

NAMES = ["zq", "wub", "kel", "pyx", "vod", "jir", "huf"]
LETTERS = ["ABCD"[pick] for pick in PICKS]
LETTERED = [[f"{letter}) {text}" for letter, text in zip("ABCD", own, strict=True)] for own in CHOICES]
PASSAGES = sentence_list(seed=3, words=30)
PHRASES = [" ".join(passage.split()[5:9]) for passage in PASSAGES]
# Answers recur now and then. A first column in which no value does is taken for the key.
NUMBERS = [row % 35 * 13 for row in range(ROWS)]
RECURRING_CHOICES = CHOICES[:36] + CHOICES[:4]
RIGHT_TEXTS = [own[row % 4] for row, own in enumerate(RECURRING_CHOICES)]
MANY = 240
CLASSES = [f"{WORDS[row % 30]}_{WORDS[row % 30 + 1]}" for row in range(MANY)]


def choice_columns(choices):
    return [("choice", list(column)) for column in zip(*choices, strict=True)]


LAYOUTS = {
    "many classes": ("classification", [("item", questions(MANY)), ("label", CLASSES)]),
    "many codes": ("classification", [("item", questions(MANY)), ("label", [row * 7 % 60 for row in range(MANY)])]),
    "sorted classes": ("classification", [("item", TEXTS), ("label", sorted(WORDS[:5] * 8))]),
    "lists of labels": (
        "classification",
        [("item", TEXTS), ("label", [WORDS[row % 3 : 3 + row % 2] for row in range(ROWS)])],
    ),
    "lettered lists without answers": ("multiple choice", [("item", QUESTIONS), ("choices", LETTERED)]),
    "lettered columns": ("multiple choice", [("item", QUESTIONS), *choice_columns(LETTERED), ("answer", LETTERS)]),
    "columns and a letter": ("multiple choice", [("item", QUESTIONS), *choice_columns(CHOICES), ("answer", LETTERS)]),
    "columns and an index": ("multiple choice", [("item", QUESTIONS), *choice_columns(CHOICES), ("answer", PICKS)]),
    "bare turns": (
        "conversations",
        [("item", [list(turns) for turns in zip(QUESTIONS, TEXTS, OTHER_TEXTS, strict=True)])],
    ),
    "spans in lists of lists": (
        "spans",
        [
            ("item", QUESTIONS),
            ("item", PASSAGES),
            (
                "answer",
                [[[{"text": own, "start": text.index(own)}]] for own, text in zip(PHRASES, PASSAGES, strict=True)],
            ),
        ],
    ),
    "columns and a text": (
        "multiple choice",
        [("item", QUESTIONS), *choice_columns(RECURRING_CHOICES), ("answer", RIGHT_TEXTS)],
    ),
    "numbers": ("open answers", [("item", QUESTIONS), ("answer", NUMBERS)]),
    "phrases": ("open answers", [("item", [f"what is {text[:-1]}" for text in TEXTS]), ("answer", PHRASES)]),
    "phrases of a passage": ("open answers", [("item", QUESTIONS), ("item", PASSAGES), ("answer", PHRASES)]),
    "working without a marked result": (
        "open answers",
        [
            ("item", QUESTIONS),
            (
                "solution",
                [f"{text} So it is {number} * 1 = {number} cups." for text, number in zip(TEXTS, NUMBERS, strict=True)],
            ),
            ("answer", NUMBERS),
        ],
    ),
    "numbers as tags": (
        "tagging",
        [("item", [[*own, "."] for own in TOKENS]), ("label", [[1, 2, *[0] * (len(own) - 1)] for own in TOKENS])],
    ),
}
INCIDENTAL = {
    "nothing": None,
    "hashes": lambda row: hashlib.sha256(bytes([row])).hexdigest()[:32],
    "addresses": lambda row: f"https://example.org/{row * row}",
    "a constant": lambda row: "v1",
}


def table(*columns):
    return pd.DataFrame(dict(zip(NAMES, columns, strict=False)))


@pytest.mark.parametrize("beside", INCIDENTAL)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_in_either_order(layout, beside):
    shape, columns = LAYOUTS[layout]
    frame, expected = table(*(cells for _, cells in columns)), {}
    for name, (role, _) in zip(NAMES, columns, strict=False):
        expected.setdefault(role, set()).add(name)
    if INCIDENTAL[beside]:
        frame["tez"] = frame.index.map(INCIDENTAL[beside])
    assert reading(frame) == (shape, expected)
    assert reading(frame[frame.columns[::-1]]) == (shape, expected)


def guessed(frame):
    return {name for name, column in first_sheet(frame).spec.columns.items() if column.guessed}


def test_letters_in_the_cells_give_the_order_of_choices_and_without_them_it_is_a_guess():
    lettered = table(LETTERS, *list(zip(*LETTERED, strict=True))[::-1], QUESTIONS)
    right = first_sheet(lettered).head.shape.shown_answer("zq").tolist()
    assert right == [own[pick] for own, pick in zip(CHOICES, PICKS, strict=True)]
    assert not guessed(lettered)
    assert guessed(table(LETTERS, *zip(*CHOICES, strict=True), QUESTIONS)) == set(NAMES[:5])


def test_a_small_split_takes_the_many_classes_of_a_large_one(tmp_path):
    frame = table(questions(MANY), CLASSES)
    write(tmp_path, {"test.csv": frame[:30], "train.csv": frame[30:]})
    assert reading(tmp_path) == ("classification", {"item": {"zq"}, "label": {"wub"}})


def test_names_that_recur_as_the_answers_to_questions_are_no_classes():
    assert reading(table(questions(MANY), [WORDS[row % 30] for row in range(MANY)]))[0] == "open answers"


def test_a_hash_is_no_answer():
    assert reading(table(QUESTIONS, map(INCIDENTAL["hashes"], range(ROWS)))) == ("texts", {"item": {"zq"}})


def test_a_number_beside_a_text_that_asks_nothing_gives_no_error():
    assert alarms(table([*TEXTS[1:], TEXTS[1]], NUMBERS)) == [("conflicting-label", "warning")]
    assert alarms(table([*QUESTIONS[1:], QUESTIONS[1]], NUMBERS)) == [("conflicting-label", "error")]


def test_a_phrase_that_the_passage_lacks_stays_part_of_the_item():
    assert reading(table(QUESTIONS, PASSAGES, PHRASES[::-1])) == ("texts", {"item": set(NAMES[:3])})


def test_a_question_that_recurs_with_another_guessed_answer_is_no_certain_leak(tmp_path):
    train, test = table(QUESTIONS, PHRASES), table([QUESTIONS[0], *questions(seed=9)[1:]], PHRASES[::-1])
    assert {severity for _, severity in alarms(write(tmp_path, {"train.csv": train, "test.csv": test}))} == {"warning"}


def test_the_outputs_of_models_that_often_equal_the_answer_are_no_choices():
    outputs = (
        [word if (row + model) % 3 else OTHER_TEXTS[row][:7] for row, word in enumerate(WORDS)] for model in (0, 1, 2)
    )
    assert reading(table(WORDS, *outputs, QUESTIONS))[0] != "multiple choice"


def test_a_mask_of_ones_holds_no_tags():
    tokens = [[*own, "."] for own in TOKENS]
    assert reading(table(tokens, [[1] * len(own) for own in tokens]))[0] != "tagging"


def test_columns_on_one_scale_are_votes_if_they_mostly_agree_and_otherwise_positions():
    def stances(every):
        scale = ["yes", "no", "maybe"]
        return ([scale[(row + (row % every == column)) % 3] for row in range(ROWS)] for column in range(3))

    assert reading(table(TEXTS, *stances(every=10)))[0] == "classification"
    assert reading(table(TEXTS, *stances(every=4)))[0] == "positions"


def test_three_explanations_beside_three_classes_are_no_choices():
    explanations = (sentence_list(seed=seed) for seed in (4, 5, 6))
    assert reading(table(PASSAGES, [row % 3 for row in range(ROWS)], *explanations))[0] == "text pairs"


def test_numbers_beside_tokens_are_no_tags_if_the_row_has_a_label():
    (_, tokens), (_, numbers) = LAYOUTS["numbers as tags"][1]
    assert reading(table(tokens, numbers).assign(label=[0, 1] * 20))[1]["label"] == {"label"}


def test_a_column_beside_addresses_is_only_a_guess_and_a_date_or_a_page_is_no_answer():
    addresses = list(map(INCIDENTAL["addresses"], range(ROWS)))
    assert guessed(table(QUESTIONS, NUMBERS, addresses)) == {"wub"}
    assert reading(table(QUESTIONS, [f"20{row + 10}-01-06" for row in range(ROWS)], addresses))[0] == "texts"
    assert reading(table(TEXTS, [row // 5 for row in range(ROWS)], ["Encyclopedia"] * ROWS))[0] == "texts"


def test_rising_numbers_beside_statements_are_no_answers():
    assert reading(table(TEXTS, [row * 4 // 5 for row in range(ROWS)])) == ("texts", {"item": {"zq"}})


def test_a_leak_into_a_split_whose_guessed_answers_are_withheld_is_certain(tmp_path):
    train, test = table(TEXTS, NUMBERS), table([TEXTS[0], *OTHER_TEXTS[1:]], [None] * ROWS)
    assert ("split-leakage", "error") in alarms(write(tmp_path, {"train.csv": train, "test.csv": test}))


def test_a_list_of_sentences_or_of_questions_is_no_conversation():
    for texts in ((TEXTS, OTHER_TEXTS), (QUESTIONS, questions(seed=5))):
        assert reading(table(list(map(list, zip(*texts, strict=True)))))[0] == "texts"


def test_the_question_may_stand_between_its_choices():
    first, second, third, fourth = zip(*CHOICES, strict=True)
    shape, roles = reading(table(PICKS, first, second, QUESTIONS, third, fourth))
    assert (shape, roles["choice"]) == ("multiple choice", {"wub", "kel", "vod", "jir"})


def test_a_list_with_a_question_is_no_conversation_beside_a_question_and_its_answer():
    hints = list(map(list, zip(questions(seed=5), TEXTS, strict=True)))
    assert reading(pd.DataFrame({"question": QUESTIONS, "wub": hints, "answer": NUMBERS}))[0] == "open answers"


def test_a_rating_picks_none_of_three_texts_that_have_names_of_their_own():
    texts = dict(zip(["student", "tutor", "textbook"], zip(*CHOICES, strict=True), strict=False))
    assert (
        reading(pd.DataFrame({"question": QUESTIONS, "zq": [pick % 3 for pick in PICKS], **texts}))[0]
        != "multiple choice"
    )
