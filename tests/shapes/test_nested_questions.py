"""JSON Lines in which a line is a passage with its questions."""

import json

import pytest

import curation
from curation.tables import read_table
from curation.tables.slices import SLICE_BYTES, slices_of
from curation.tables.table import FirstVersionOptions, ReadOptions
from tests.making import alarms, exam, found, questions, reading, rows, sentence_list, write

PASSAGES, QUESTIONS, EXAM = sentence_list(20, seed=1, words=30), questions(), exam()


def with_spans():
    """As in ReCoRD, whose offsets include the last character."""
    return [
        {
            "passage": {"text": text, "entities": [{"start": 0, "end": 3}]},
            "qas": [
                {"query": QUESTIONS[at], "answers": [{"start": 3, "end": 14, "text": text[3:15]}], "idx": at}
                for at in (2 * number, 2 * number + 1)
            ],
            "idx": number,
        }
        for number, text in enumerate(PASSAGES)
    ]


def with_choices():
    """As in MultiRC, whose questions stand inside the passage's object."""
    asked = [
        {
            "question": row.question,
            "answers": [{"text": text, "label": int(at == row.answer)} for at, text in enumerate(row.choices)],
            "idx": row.Index,
        }
        for row in EXAM.itertuples()
    ]
    return [
        {"idx": number, "passage": {"text": text, "questions": asked[2 * number : 2 * number + 2]}}
        for number, text in enumerate(PASSAGES)
    ]


def as_file(folder, records, last_line=""):
    return (
        write(folder, {"dev.jsonl": "".join(json.dumps(record) + "\n" for record in records) + last_line}) / "dev.jsonl"
    )


def repaired_lines(curate, folder, *accepted):
    curate("repair", "dev.jsonl", "--no-models", *(f"--accept={rule}" for rule in accepted), "--reason", "Checked")
    curate("release", "dev.jsonl", "--no-models", "--out", "clean")
    (copy,) = folder.glob("clean/*/*/drop-in/dev.jsonl")
    curate("verify", copy.parent.parent, "--raw", "dev.jsonl")
    return [json.loads(line) for line in copy.read_text().splitlines()]


@pytest.mark.parametrize(
    ("records", "shape", "question"), [(with_spans, "spans", "query"), (with_choices, "multiple choice", "question")]
)
def test_each_question_is_a_row(tmp_path, records, shape, question):
    path = as_file(tmp_path, records())
    name, roles = reading(path)
    assert (name, roles["item"], alarms(path)) == (shape, {"passage.text", question}, [])
    assert (len(read_table(path).frame), len(read_table(path, FirstVersionOptions()).frame)) == (40, 20)


def test_a_wrong_offset_is_mended_in_its_line_together_with_its_end(curate, tmp_path):
    records = with_spans()
    records[4]["qas"][1]["answers"][0] |= {"start": 5, "end": 16}
    assert rows(found(as_file(tmp_path, records), "span-offset")) == [10]
    assert repaired_lines(curate, tmp_path, "span-offset") == with_spans()


def test_a_repeated_question_is_dropped_from_its_passage_and_a_passage_with_its_last_question(curate, tmp_path):
    records = with_choices()
    inner = records[2]["passage"]["questions"]
    inner.append(inner[0] | {"idx": 40})
    records.append({"idx": 20, "passage": {"text": PASSAGES[2], "questions": [inner[1] | {"idx": 41}]}})
    as_file(tmp_path, records)
    assert repaired_lines(curate, tmp_path, "duplicate-row") == with_choices()


def test_a_broken_line_is_named(tmp_path):
    assert rows(found(as_file(tmp_path, with_spans(), '{"passage": \n'), "malformed-row")) == [21]


def test_other_lists_of_inputs_stay_in_their_row(tmp_path):
    records = [{"text": text, "tests": [{"input": "1", "output": "2"}] * 2} for text in PASSAGES]
    assert curation.validate(as_file(tmp_path, records), models=False).datasets[0].rows == 20


def test_a_cluster_reads_the_same_rows(tmp_path):
    copies = SLICE_BYTES // len(json.dumps(with_choices())) + 1
    [[whole]] = slices_of(as_file(tmp_path, with_choices() * copies), ReadOptions())
    assert len(whole.read()[0].frame) == 40 * copies
