"""What counts as a row in a JSON document that is more than a list of records."""

import json

import pytest

import curation
from tests.making import alarms, reading, write
from tests.shapes.sample_columns import CHOICES, OTHER_TEXTS, QUESTIONS, ROWS, TAGS, TEXTS, TOKENS, WORDS


def test_splits_that_are_lists_of_rows_are_one_table(tmp_path):
    rows = [[text, ["greet", "leave", "ask"][row % 3]] for row, text in enumerate(TEXTS)]
    write(tmp_path, {"data.json": json.dumps({"train": rows[: ROWS // 2], "test": rows[ROWS // 2 :]})})
    shape, roles = reading(tmp_path)
    assert (shape, set(roles)) == ("classification", {"item", "label", "split"})


def test_an_object_with_very_many_keys_has_a_row_for_each(tmp_path):
    facts = {"".join(chr(97 + int(digit)) for digit in str(row)): ["a"] * (1 + row % 3) for row in range(120)}
    assert curation.validate(write(tmp_path, {"kb.json": json.dumps(facts)}), models=False).datasets[0].rows == 120


@pytest.mark.parametrize("questions_per_passage", [1, 2])
def test_rows_as_lists_that_hold_a_passage_and_its_questions(tmp_path, questions_per_passage):
    asked = [
        {"question": question, "choice": choices, "answer": choices[row % 4]}
        for row, (question, choices) in enumerate(zip(QUESTIONS, CHOICES, strict=True))
    ]
    document = [
        [TEXTS[row : row + 2], asked[row : row + questions_per_passage], f"p{row}"] for row in range(0, ROWS, 2)
    ]
    write(tmp_path, {"dev.json": json.dumps(document)})
    shape, roles = reading(tmp_path)
    assert (shape, roles["item"], alarms(tmp_path)) == ("multiple choice", {"column_1", "question"}, [])


def test_a_list_that_few_records_have_does_not_make_them_groups(tmp_path):
    records = [{"text": text, "sentiment": ["good", "bad"][row % 2]} for row, text in enumerate(TEXTS)]
    for record in records[:4]:
        record["searches"] = [{"query": question} for question in QUESTIONS[:3]]
    write(tmp_path, {"data.json": json.dumps(records)})
    assert (reading(tmp_path)[0], alarms(tmp_path)) == ("classification", [])


def squad_paragraphs():
    return [
        {"context": text, "qas": [{"question": question, "answers": [{"text": text[:9], "answer_start": 0}]}]}
        for text, question in zip(TEXTS, QUESTIONS, strict=True)
    ]


@pytest.mark.parametrize("position", [0, ROWS])
@pytest.mark.parametrize("no_questions", [[], None, [{"context": OTHER_TEXTS[0]}]])
def test_an_article_without_questions_does_not_hide_those_of_the_others(tmp_path, position, no_questions):
    paragraphs = squad_paragraphs()
    articles = [{"title": word, "paragraphs": [one]} for word, one in zip(WORDS, paragraphs, strict=True)]
    articles.insert(position, {"title": "Empty", "paragraphs": no_questions})
    assert reading(write(tmp_path, {"train.json": json.dumps({"data": articles})}))[0] == "spans"


def test_one_paragraph_that_is_not_in_a_list_is_read_and_repaired_like_the_others(tmp_path):
    paragraphs = squad_paragraphs()
    articles = [{"title": word, "paragraphs": [one]} for word, one in zip(WORDS, paragraphs, strict=True)]
    articles[3]["paragraphs"] = paragraphs[3]
    source = write(tmp_path / "set", {"dev.json": json.dumps({"data": articles})})
    assert reading(source)[0] == "spans"
    plan = curation.plan_repair(curation.validate(source, models=False))
    release = curation.write_release(plan.set("dev.json:4", "question", "Why?", reason="Shorter"), tmp_path / "clean")
    paragraphs[3]["qas"][0]["question"] = "Why?"
    assert json.loads((release.path / "drop-in" / "dev.json").read_text()) == {"data": articles}


def test_many_paragraphs_may_stand_outside_a_list(tmp_path):
    paragraphs = squad_paragraphs()
    articles = [{"title": WORDS[at], "paragraphs": [one] if at % 3 else one} for at, one in enumerate(paragraphs)]
    assert reading(write(tmp_path, {"dev.json": json.dumps({"data": articles})}))[0] == "spans"


@pytest.mark.parametrize("header", [[], [["question", "answer"]]])
def test_json_lines_of_lists_are_rows_with_or_without_a_header(tmp_path, header):
    write(tmp_path, {"t.jsonl": [*header, *zip(QUESTIONS, WORDS, strict=True)]})
    item, answer = header[0] if header else ("column_1", "column_2")
    assert (reading(tmp_path), alarms(tmp_path)) == (("open answers", {"item": {item}, "answer": {answer}}), [])


@pytest.mark.parametrize("file", ["t.jsonl", "t.json"])
def test_a_record_whose_cells_are_all_lists_is_still_one_row(tmp_path, file):
    records = list(zip(TOKENS, TAGS, strict=True))
    write(tmp_path, {file: records if file == "t.jsonl" else json.dumps(records)})
    assert reading(tmp_path) == ("tagging", {"item": {"column_1"}, "label": {"column_2"}})


def test_among_lists_the_broken_line_is_named(tmp_path):
    write(tmp_path, {"t.jsonl": '["a", 1]\n["b", 2]\n["c", \n["d", 4]\n'})
    with pytest.raises(curation.CurateError, match="line 3: the record is not valid JSON"):
        curation.validate(tmp_path / "t.jsonl", models=False)
