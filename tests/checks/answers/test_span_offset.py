import json

import pandas as pd
import pytest

from tests.making import alarms, check, found, questions, rows, sentence_list, write

PASSAGES = sentence_list(words=20)
WORDS = [passage.split()[5] for passage in PASSAGES]
STARTS = [passage.index(word) for passage, word in zip(PASSAGES, WORDS, strict=True)]
LAYOUTS = {
    "lists": lambda word, start: {"answers": {"text": [word], "answer_start": [start]}},
    "objects": lambda word, start: {"answers": [{"text": word, "answer_start": start}]},
    "lists of objects": lambda word, start: {"gold_answers": [[{"string": word, "start": start}]]},
    "columns": lambda word, start: {"answer": word, "answer_start": start},
}


def table(layout, words=WORDS, starts=STARTS):
    answers = pd.DataFrame(list(map(LAYOUTS[layout], words, starts)))
    return answers.assign(context=PASSAGES, question=questions(seed=1))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_wrong_offset_is_an_error_and_its_fix_moves_it(layout):
    assert not found(table(layout), "span-offset")
    (finding,) = found(table(layout, starts=[STARTS[0] + 1, *STARTS[1:]]), "span-offset")
    (edit,) = finding.edits()
    assert (finding.severity, rows([finding])) == ("error", [1])
    assert json.loads(edit.new) == LAYOUTS[layout](WORDS[0], STARTS[0])[edit.column]


def test_an_answer_that_is_not_in_the_passage_and_one_without_an_offset():
    findings = found(table("objects", ["nowhere", "unknown", *WORDS[2:]], [3, -1, *STARTS[2:]]), "span-offset")
    assert [(one.kind, one.severity, rows([one])) for one in findings] == [
        ("absent", "error", [1]),
        ("unanswered", "warning", [2]),
    ]


def test_many_answers_without_an_offset_are_unanswerable_by_design():
    assert not found(table("objects", ["unknown"] * 10 + WORDS[10:], [-1] * 10 + STARTS[10:]), "span-offset")


def test_offsets_that_all_count_otherwise_are_a_warning():
    (finding,) = found(table("lists", starts=[5] * 40), "span-offset")
    assert finding.severity == "warning"


def test_passages_without_questions_are_one_finding(tmp_path):
    answers = [[{"text": word, "answer_start": start}] for word, start in zip(WORDS, STARTS, strict=True)]
    paragraphs = [
        {"context": passage, "qas": [{"id": f"q{row}", "question": question, "answers": answers[row]}]}
        for row, (passage, question) in enumerate(zip(PASSAGES, questions(seed=1), strict=True))
    ]
    paragraphs[20:20] = [{"context": passage, "qas": []} for passage in sentence_list(3, seed=2, words=20)]
    write(tmp_path, {"dev.json": json.dumps({"data": [{"title": "All", "paragraphs": paragraphs}]})})
    assert alarms(tmp_path) == [("span-offset", "warning")]
    (finding,) = found(tmp_path, "span-offset")
    assert (finding.message, rows([finding])) == ("3 passages have no question", [21, 22, 23])


def test_an_answer_in_another_case_at_the_right_offset_is_a_warning():
    frame = table("objects", [WORDS[0].upper(), *WORDS[1:]], [STARTS[0], STARTS[1] + 1, *STARTS[2:]])
    findings = [(one.kind, one.severity, rows([one])) for one in found(frame, "span-offset")]
    assert sorted(findings) == [("case", "warning", [1]), ("offset", "error", [2])]


def test_offsets_that_count_tokens_are_left_out_even_if_most_rows_have_no_span(tmp_path):
    texts = sentence_list(60)
    spans = [[{"text": text.split()[4], "start": 4, "stop": 4}] if row < 25 else [] for row, text in enumerate(texts)]
    spans[3][0]["text"] = "absent"
    write(tmp_path, {"t.jsonl": pd.DataFrame({"text": texts, "entities": spans})})
    assert "count tokens" in check(tmp_path, "span-offset").reason
    assert [(one.kind, rows([one])) for one in found(tmp_path, "span-offset")] == [("absent", [4])]


def test_an_empty_answer_beside_others():
    frame = table("objects")
    frame.at[6, "answers"].append({"text": "", "answer_start": -1})
    assert [(one.kind, rows([one])) for one in found(frame, "span-offset")] == [("empty answer", [7])]
