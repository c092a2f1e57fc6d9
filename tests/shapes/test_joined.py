"""Tables that belong to others by their ids: answers, models' outputs and metadata."""

import json

import pandas as pd

from tests.making import alarms, found, reading, sentence_list, write
from tests.shapes.sample_columns import CHOICES, PICKS, QUESTIONS, ROWS, TEXTS, WORDS


def test_an_object_of_answers_by_id_is_a_table(tmp_path):
    answers = json.dumps({f"q{row}": word for row, word in enumerate(WORDS)})
    items = pd.DataFrame({"id": [f"q{row}" for row in range(ROWS)], "question": QUESTIONS})
    assert reading(write(tmp_path, {"answers.json": answers, "questions.csv": items})) == (
        "joined",
        {"answer": {"value"}},
    )


def test_a_file_of_a_models_outputs_belongs_to_the_items_that_it_names(tmp_path):
    items = pd.DataFrame({"idx": range(ROWS), "question": QUESTIONS, "answer": WORDS})
    outputs = pd.DataFrame({"idx": range(ROWS), "gpt_result": [1, 2] * (ROWS // 2), "gpt_reference": TEXTS})
    outputs.loc[1, "gpt_reference"] = TEXTS[0]
    write(tmp_path, {"a_outputs.jsonl": outputs, "b_outputs.jsonl": outputs, "items.jsonl": items})
    assert (reading(tmp_path)[0], alarms(tmp_path)) == ("joined", [])


def test_graded_outputs_are_items_even_beside_a_table_with_the_same_ids(tmp_path):
    graded = pd.DataFrame({"id": range(ROWS), "model_response": TEXTS, "label": [0, 1] * (ROWS // 2)})
    write(tmp_path, {"graded.csv": graded, "questions.csv": pd.DataFrame({"id": range(ROWS), "question": QUESTIONS})})
    assert reading(tmp_path) == ("classification", {"item": {"model_response"}, "label": {"label"}})


def test_a_file_of_metadata_has_no_items_and_no_labels_unless_it_names_them(tmp_path):
    facts = {"id": range(ROWS), "complaint": TEXTS[:20] * 2, "gender": ["female", "male", "male", "female"] * 10}
    files = {"test.csv": {"id": range(ROWS), "dialogue": QUESTIONS}, "test_metadata.csv": facts}
    assert not alarms(write(tmp_path, {name: pd.DataFrame(columns) for name, columns in files.items()}))
    write(tmp_path, {"test_metadata.csv": pd.DataFrame({"id": range(ROWS), "label": [None, *PICKS[1:]]})})
    assert ("invalid-value", "warning") in alarms(tmp_path)


def test_judgements_are_joined_by_their_codes_whatever_the_columns_are_called(tmp_path):
    queries, documents = ([f"{prefix}{row}" for row in range(ROWS)] for prefix in "qd")
    files = {
        "a.csv": pd.DataFrame({"zq": [0, 1] * (ROWS // 2), "zw": ["d99", *documents[1:]], "zx": queries}),
        "b.csv": pd.DataFrame({"id": queries, "text": QUESTIONS}),
        "c.csv": pd.DataFrame({"id": documents, "text": TEXTS}),
    }
    assert reading(write(tmp_path, files)) == ("joined", {"item": {"zw", "zx"}, "label": {"zq"}})
    assert alarms(tmp_path) == [("dangling-id", "error")]


def test_sentences_by_id_in_a_file_of_answers_are_no_items_that_leak(tmp_path):
    for split, asked in (("train", range(20)), ("test", range(20, ROWS))):
        answers = json.dumps({f"q{row}": [TEXTS[row % 20]] for row in asked})
        items = pd.DataFrame({"id": [f"q{row}" for row in asked], "question": [QUESTIONS[row] for row in asked]})
        write(tmp_path, {f"{split}_answers.json": answers, f"{split}.jsonl": items})
    assert alarms(tmp_path) == []


def numbered_files(tmp_path, judged_documents, names=("a.csv", "b.csv")):
    """Forty queries and a hundred documents, both counted from 0, under names that say nothing."""
    queries = pd.DataFrame({"pyx": range(ROWS), "vod": QUESTIONS})
    documents = pd.DataFrame({"jir": range(100), "huf": sentence_list(100, seed=4)})
    judgements = pd.DataFrame({"wub": [*range(ROWS)] * 2, "kel": judged_documents, "zq": [1, 0] * ROWS})
    return write(tmp_path, {names[0]: queries, names[1]: documents, "c.csv": judgements})


def test_bare_numbers_that_name_two_files_are_judgements_and_an_unknown_one_is_a_warning(tmp_path):
    folder = numbered_files(tmp_path, [*(row * 37 % 100 for row in range(79)), 512])
    (finding,) = found(folder, "dangling-id")
    assert (finding.severity, finding.message) == ("warning", "kel names an id that b.csv does not have, in 1 row")


def test_bare_numbers_that_fit_two_splits_are_no_judgements(tmp_path):
    folder = numbered_files(tmp_path, [*(row * 37 % 100 for row in range(79)), 512], ("test.csv", "train.csv"))
    assert not found(folder, "dangling-id")


def test_an_unknown_id_stays_an_error_in_a_column_that_is_named_as_one(tmp_path):
    folder = numbered_files(tmp_path, [row * 37 % 100 for row in range(80)], ("queries.csv", "b.csv"))
    judgements = pd.read_csv(folder / "c.csv").rename(columns={"wub": "query_id"})
    judgements.loc[79, "query_id"] = 512
    assert [one.severity for one in found(write(folder, {"c.csv": judgements}), "dangling-id")] == ["error"]


def exam_with_separate_answers(tmp_path, answers):
    """Choices stand in the columns A to D, and the first question offers its answer A twice."""
    exam = pd.DataFrame(CHOICES, columns=list("ABCD")).assign(id=range(ROWS), question=QUESTIONS)
    exam.loc[0, "B"] = exam.loc[0, "A"]
    return write(tmp_path, {"test.csv": exam, "test_answers.csv": pd.DataFrame(answers, columns=["id", "answer"])})


def test_choices_in_columns_are_checked_against_a_separate_file_even_if_one_of_its_ids_repeats(tmp_path):
    answers = [(row, "ABCD"[row % 4]) for row in range(ROWS)]
    assert alarms(exam_with_separate_answers(tmp_path, answers)) == [("duplicate-choices", "error")]
    with_repeat = exam_with_separate_answers(tmp_path, [*answers, (7, "A")])
    assert sorted(alarms(with_repeat)) == [("duplicate-choices", "error"), ("duplicate-key", "warning")]
