"""What is inferred from small tables whose structure is known."""

import json
import random
from dataclasses import replace

import pandas as pd
import pytest

from curation.spec.infer import infer
from curation.spec.split_names import split_named
from curation.tables import from_frame
from tests.making import quiz, sample_frame, sentence_list

ROWS = 60
QUESTIONS = list(quiz()["question"])
WORDS = list(dict.fromkeys(word for text in quiz(200)["question"] for word in text.split()[1:-1]))
CHOICES = [WORDS[4 * row : 4 * row + 4] for row in range(ROWS)]
PICKS = random.Random(0).choices(range(4), k=ROWS)


def inferred_files(frames):
    tables = [replace(from_frame(pd.DataFrame(frame)), file=file) for file, frame in frames.items()]
    return dict(zip(frames, infer(tables), strict=True))


def inferred(frame):
    return inferred_files({"t.csv": frame})["t.csv"]


def roles(spec):
    return {name: column.role for name, column in spec.columns.items() if column.role != "meta"}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "2.0", "-3"], "integer"),
        ([*map(str, range(19)), "twelve"], "integer"),
        (["0.5", "2", "1e3"], "number"),
        (["007", "12", "13"], "string"),
        (["true", "False"], "boolean"),
        (['["a", "b"]', '["c"]'], "json"),
        (QUESTIONS, "text"),
        (["https://example.org/a b c d", "https://example.org/e f g h"], "string"),
    ],
)
def test_types(cells, expected):
    assert inferred({"x": cells}).columns["x"].type == expected


def test_a_table_of_labelled_questions():
    spec = inferred(quiz())
    assert (spec.inferred, spec.key, spec.groups) == (True, "id", None)
    assert roles(spec) == {"question": "item", "label": "label"}
    assert spec.columns["label"].values == ("no", "unsure", "yes")
    assert [name for name, column in spec.columns.items() if column.nullable] == ["reason"]
    assert spec.columns["reason"].about == "question"


def test_a_table_without_rows_has_only_columns():
    spec = inferred(quiz().head(0))
    assert (list(spec.columns), spec.key, roles(spec)) == (list(quiz()), "", {})


@pytest.mark.parametrize(
    ("name", "keys", "key", "first"),
    [
        ("id", range(ROWS), "id", 0),
        ("id", [*range(1, ROWS), 7], "id", 1),
        ("ref", [f"Q{number}" for number in range(5, ROWS + 5)], "ref", 5),
        ("ref", WORDS[:ROWS], "ref", None),
        ("id", range(0, 7 * ROWS, 7), "id", None),
        ("year", range(1950, 1950 + ROWS), "", None),
        ("user_id", [number % 5 for number in range(ROWS)], "", None),
    ],
)
def test_keys_and_sequences(name, keys, key, first):
    spec = inferred({name: list(keys), "question": QUESTIONS})
    assert (spec.key, spec.first if spec.sequence else None) == (key, first)


@pytest.mark.parametrize(
    ("name", "groups", "keys"),
    [
        ("subject", [WORDS[row % 5] for row in range(ROWS)], range(ROWS)),
        ("place", [WORDS[row // 12] for row in range(ROWS)], range(ROWS)),
        ("place", [WORDS[row % 5] for row in range(ROWS)], [f"{'ABCDE'[row % 5]}{row // 5}" for row in range(ROWS)]),
    ],
    ids=["named", "in blocks", "by the key's prefix"],
)
def test_groups(name, groups, keys):
    assert inferred(quiz().assign(id=list(keys), **{name: groups})).groups.column == name


def test_a_key_that_starts_again_in_each_group():
    spec = inferred(
        quiz().assign(id=[row % 12 + 1 for row in range(ROWS)], topic=[WORDS[row // 12] for row in range(ROWS)])
    )
    assert (spec.key, spec.key_in_group, spec.groups.column, spec.sequence) == ("id", True, "topic", True)


def test_groups_share_their_labels_if_items_recur_unchanged():
    first = quiz().drop(columns="id").assign(subject="law")
    again = first.assign(subject="art")
    assert not inferred(pd.concat([first, again])).groups.own_labels
    assert inferred(pd.concat([first, again.assign(label="yes")])).groups.own_labels


def test_a_label_without_a_telling_name_is_the_column_with_the_fewest_classes():
    spec = inferred({"text": QUESTIONS, "mood": ["good", "bad"] * 30, "colour": WORDS[:5] * 12})
    assert roles(spec) == {"text": "item", "mood": "label"}


def test_a_table_that_is_sorted_by_its_label_has_no_groups():
    spec = inferred({"text": QUESTIONS, "mood": ["good"] * 30 + ["bad"] * 30})
    assert (roles(spec)["mood"], spec.groups) == ("label", None)


def test_positions_with_their_rationales_and_a_translation():
    spec = inferred(sample_frame())
    parties = ["Laterne", "Kompass", "Wiese"]
    assert (spec.with_role("position"), spec.with_role("item")) == (parties, ["statement"])
    assert [spec.columns[f"{party}_reason"].justifies for party in parties] == parties
    translation = spec.columns["statement_en"]
    assert (translation.translates, translation.language, spec.columns["statement"].language) == (
        "statement",
        "en",
        "de",
    )


def test_translations_by_name():
    spec = inferred({"text_en": QUESTIONS, "text_fr": quiz(seed=1)["question"]})
    assert (spec.columns["text_fr"].translates, spec.with_role("item")) == ("text_en", ["text_en"])


@pytest.mark.parametrize(
    ("form", "answers"),
    [
        ("text", [choices[pick] for choices, pick in zip(CHOICES, PICKS, strict=True)]),
        ("letter", ["ABCD"[pick] for pick in PICKS]),
        ("index0", PICKS),
        ("index1", [pick + 1 for pick in PICKS]),
    ],
)
def test_a_list_of_choices_and_each_form_of_answer(form, answers):
    spec = inferred({"question": QUESTIONS, "options": list(map(json.dumps, CHOICES)), "right": answers})
    assert (roles(spec), spec.answer_form) == ({"question": "item", "options": "choices", "right": "answer"}, form)


@pytest.mark.parametrize(
    "names", [list("ABCD"), [f"option_{n}" for n in range(1, 5)], ["north", "east", "south", "west"]]
)
def test_choices_in_columns(names):
    frame = pd.DataFrame(CHOICES, columns=names).assign(answer=["ABCD"[pick] for pick in PICKS])
    frame.insert(0, "question", QUESTIONS)
    spec = inferred(frame)
    assert (spec.with_role("choice"), spec.with_role("answer"), spec.answer_form) == (names, ["answer"], "letter")


def test_choices_inside_the_question():
    texts = [
        question + "".join(f"\n({mark}) {choice}" for mark, choice in zip("ABCD", choices, strict=True))
        for question, choices in zip(QUESTIONS, CHOICES, strict=True)
    ]
    spec = inferred({"input": texts, "target": [f"({'ABCD'[pick]})" for pick in PICKS]})
    assert (spec.inline_choices, roles(spec)) == ("input", {"input": "item", "target": "answer"})


def test_a_binary_label_does_not_make_two_columns_choices():
    spec = inferred({"question": QUESTIONS, "left": WORDS[:ROWS], "right": WORDS[-ROWS:], "label": [0, 1] * 30})
    assert (spec.with_role("choice"), roles(spec)["label"]) == ([], "label")


@pytest.mark.parametrize(("name", "role"), [("solution", "answer"), ("result", "answer"), ("comment", "meta")])
def test_an_answer_by_its_name_or_as_the_only_other_column(name, role):
    assert inferred({"question": QUESTIONS, name: WORDS[:ROWS]}).columns[name].role == role


def test_items_are_the_texts_before_the_label_and_other_inputs():
    frame = quiz().rename(columns={"question": "first"}).assign(image=[f"{word}.png" for word in WORDS[:ROWS]])
    frame.insert(2, "second", quiz(seed=1)["question"])
    assert inferred(frame).with_role("item") == ["first", "second", "image"]


def test_without_prose_the_item_is_the_labelled_word():
    assert inferred({"label": ["noun", "verb"] * 30, "lemma": WORDS[:ROWS]}).with_role("item") == ["lemma"]


def test_the_party_is_part_of_the_item_where_each_statement_has_a_row_for_each():
    frame = {"statement": [QUESTIONS[row // 3] for row in range(ROWS)], "party": ["red", "green", "blue"] * 20}
    assert inferred(frame | {"label": quiz()["label"]}).with_role("item") == ["statement", "party"]


@pytest.mark.parametrize(
    ("name", "split"),
    [("quiz_val.csv", "validation"), ("Training", "train"), ("test/dev", "dev"), ("eval", "eval"), ("contest", "")],
)
def test_names_of_splits(name, split):
    assert split_named(name) == split


def test_splits_from_a_column_and_from_file_names():
    assert inferred(quiz().assign(part=["train", "test"] * 30)).with_role("split") == ["part"]
    specs = inferred_files({"train.csv": quiz(), "valid.csv": quiz(seed=1), "contrast.csv": quiz(seed=2)})
    assert [spec.split for spec in specs.values()] == ["train", "validation", "contrast"]


def test_a_withheld_label_keeps_the_role_that_it_has_in_other_files():
    train = {"text": QUESTIONS, "mood": ["good", "bad"] * 30}
    specs = inferred_files({"train.csv": train, "test.csv": {"text": quiz(20, 1)["question"], "mood": [""] * 20}})
    assert specs["test.csv"].columns["mood"].role == "label"


def test_files_of_one_form_are_grouped_alike():
    large, small = quiz().assign(subject=WORDS[:3] * 20), quiz(10).assign(subject="law")
    assert inferred_files({"a.csv": large, "b.csv": small})["b.csv"].groups.column == "subject"


def test_language_versions_follow_the_english_file():
    specs = inferred_files({"quiz_de.csv": quiz(seed=1).assign(label=quiz()["label"]), "quiz_en.csv": quiz()})
    assert [(spec.language, spec.parallel) for spec in specs.values()] == [("de", "quiz_en.csv"), ("en", "")]


def test_separate_collections_are_no_language_versions():
    sample = sample_frame()
    german, english = sample["statement"].iloc[:12], sample["statement_en"].iloc[12:]
    specs = inferred_files({"quiz_de.csv": {"text": german}, "quiz_en.csv": {"text": english}})
    assert (specs["quiz_de.csv"].language, specs["quiz_de.csv"].parallel) == ("de", "")


def test_school_subjects_are_no_languages():
    english = sample_frame()["statement_en"]
    specs = inferred_files({"cs.csv": {"text": english.iloc[::2]}, "ml.csv": {"text": english.iloc[1::2]}})
    assert [(spec.language, spec.parallel) for spec in specs.values()] == [("", ""), ("", "")]


def test_language_versions_whose_names_do_not_say_so():
    sample = sample_frame()
    files = {"one.csv": sample["statement"], "two.csv": sample["statement_en"]}
    specs = inferred_files({file: {"text": texts, "label": sample["Kompass"]} for file, texts in files.items()})
    assert [(spec.language, spec.parallel) for spec in specs.values()] == [("de", "two.csv"), ("en", "")]


def test_labels_that_take_turns_do_not_make_two_languages_versions_of_each_other():
    def collection(seed, word):
        lengths = random.Random(seed).choices(range(2, 20), k=ROWS)
        texts = [f"{word * length}{row}." for row, length in enumerate(lengths)]
        return {"text": texts, "label": ["0", "1"] * (ROWS // 2)}

    english = collection(0, "the old house ")
    assert not inferred_files({"en.csv": english, "de.csv": collection(1, "das alte Haus ")})["de.csv"].parallel
    assert inferred_files({"en.csv": english, "de.csv": collection(0, "das alte Haus ")})["de.csv"].parallel == "en.csv"


def test_a_level_is_guessed_to_be_the_label_only_if_nothing_else_can_be():
    frame = {"post": QUESTIONS, "level": list(map(str, PICKS)), "rationale": None}
    assert (roles(inferred(frame)), inferred(frame).columns["level"].guessed) == (
        {"post": "item", "level": "label"},
        True,
    )
    assert "level" not in roles(inferred(frame | {"answer": WORDS[:ROWS]}))


def test_a_speaker_is_no_answer():
    assert roles(inferred({"speaker": ["A", "B"] * (ROWS // 2), "text": QUESTIONS})) == {"text": "item"}


def test_short_phrases_that_recur_all_over_may_be_input_but_those_in_blocks_are_items():
    phrases = sentence_list(80, words=5)
    scattered = quiz(400).drop(columns="reason").assign(venue=random.Random(0).choices(phrases, k=400))
    assert (roles(inferred(scattered)).get("venue"), inferred(scattered).columns["venue"].may_be_input) == (None, True)
    assert roles(inferred(scattered.sort_values("venue")))["venue"] == "item"


def test_a_split_is_read_as_the_largest_even_if_it_would_have_a_second_text():
    train = quiz(400).drop(columns="reason").assign(venue=random.Random(0).choices(sentence_list(80, words=5), k=400))
    test = quiz(40, seed=1).drop(columns="reason").assign(venue=sentence_list(40, words=5))
    assert roles(inferred(test))["venue"] == "item"
    specs = inferred_files({"train.csv": train, "test.csv": test})
    assert roles(specs["test.csv"]) == roles(specs["train.csv"]) == {"question": "item", "label": "label"}


def test_each_translated_column_goes_with_the_source_whose_lengths_fit_best():
    chance = random.Random(0)
    first = chance.choices(range(3, 30), k=ROWS)
    lengths = {"A": first, "B": [length + chance.randrange(8) for length in first]}
    frame = {
        f"part_{name}": [f"{'the old house ' * n}{row}" for row, n in enumerate(own)] for name, own in lengths.items()
    }
    frame |= {
        f"部分{name}": [f"{'那座老房子很大' * n}{row}" for row, n in enumerate(own)] for name, own in lengths.items()
    }
    assert [inferred(frame).columns[f"部分{name}"].translates for name in "AB"] == ["part_A", "part_B"]


def test_short_chinese_turns_are_all_part_of_the_item():
    frame = pd.DataFrame({"u1": [f"今天下午我和{chr(0x4E00 + row)}先生一起去图书馆看书。" for row in range(60)]})
    frame["b1"] = [f"{chr(0x5E00 + row)}老师也去了，真巧啊!" for row in range(60)]
    frame["label"] = ["0", "1"] * 30
    assert inferred(frame).with_role("item") == ["u1", "b1"]


def test_what_a_user_said_may_be_input_but_not_who_it_was():
    frame = pd.DataFrame({"text": sentence_list(), "label": ["good", "bad"] * 20})
    turns = sentence_list(seed=1, words=3)
    columns = (inferred(frame.assign(user=cells)).columns["user"] for cells in (turns, list(map(str.title, turns))))
    assert [column.may_be_input for column in columns] == [True, False]


def test_a_long_source_may_be_input_and_a_chain_of_thought_is_none():
    frame = pd.DataFrame({"title": sentence_list(), "target": sentence_list(seed=1), "CoT": sentence_list(seed=2)})
    frame["source"] = [json.dumps(sentence_list(9, seed=10 + row)) for row in range(40)]
    columns = inferred(frame).columns
    assert (columns["source"].may_be_input, columns["CoT"].role) == (True, "solution")
