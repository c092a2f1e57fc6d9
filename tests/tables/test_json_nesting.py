"""JSON Lines in which a line is a passage with its questions."""

import json

import pytest

import curation
from curation.tables import read_table
from curation.tables.slices import SLICE_BYTES, slices_of
from curation.tables.table import FirstVersionOptions, ReadOptions
from tests.making import alarms, audit_of, exam, found, questions, reading, rows, sentence_list, write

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


@pytest.mark.parametrize("wrong", [{"start": 5, "end": 16}, {"start": 4}, {"start": 2}])
def test_a_wrong_offset_is_mended_in_its_line_and_its_end_fits_again(curate, tmp_path, wrong):
    records = with_spans()
    records[4]["qas"][1]["answers"][0] |= wrong
    assert rows(found(as_file(tmp_path, records), "span-offset")) == [10]
    assert repaired_lines(curate, tmp_path, "span-offset") == with_spans()


def test_a_repeated_question_is_dropped_from_its_passage_and_a_passage_with_its_last_question(curate, tmp_path):
    records = with_choices()
    inner = records[2]["passage"]["questions"]
    inner.append(inner[0] | {"idx": 40})
    records.append({"idx": 20, "passage": {"text": PASSAGES[2], "questions": [inner[1] | {"idx": 41}]}})
    as_file(tmp_path, records)
    assert repaired_lines(curate, tmp_path, "duplicate-row") == with_choices()


@pytest.mark.parametrize("line", ['{"passage": ', "null", '{"idx": 20}{"idx": 21}'])
def test_a_broken_line_is_named_and_a_note_says_what_went_unchecked(tmp_path, line):
    path = as_file(tmp_path, with_spans(), line)
    assert rows(found(path, "malformed-row")) == [21]
    assert "each passage is read as one row" in read_table(path).notes[0]


def test_a_header_line_is_no_row_and_lines_may_end_in_cr(tmp_path):
    path = as_file(tmp_path, [{"header": {"dataset": "Quiz"}}, *with_spans()])
    assert (len(read_table(path).frame), alarms(path)) == (40, [])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert len(read_table(path).frame) == 40


@pytest.mark.parametrize(
    "fields",
    [
        lambda text: {"article": text, "summary": text[:30], "questions": [{"question": "Why?"}] * 2},
        lambda text: {"review": text, "meta": {"questions": [{"question": "Why?"}] * 2}},
    ],
)
def test_an_item_that_only_comes_with_questions_stays_one_row(tmp_path, fields):
    assert len(read_table(as_file(tmp_path, map(fields, PASSAGES))).frame) == 20


def test_a_question_may_be_called_question_text(tmp_path):
    records = [{"document": text, "questions": [{"question_text": "Why?"}] * 2} for text in PASSAGES]
    assert len(read_table(as_file(tmp_path, records)).frame) == 40


def test_other_lists_of_inputs_stay_in_their_row(tmp_path):
    records = [{"text": text, "tests": [{"input": "1", "output": "2"}] * 2} for text in PASSAGES]
    assert curation.validate(as_file(tmp_path, records), models=False).datasets[0].rows == 20


def test_a_cluster_reads_the_same_rows(tmp_path):
    copies = SLICE_BYTES // len(json.dumps(with_choices())) + 1
    [[whole]] = slices_of(as_file(tmp_path, with_choices() * copies), ReadOptions())
    assert len(whole.read()[0].frame) == 40 * copies


def test_answered_questions_are_rows_even_if_their_passage_has_a_summary(tmp_path):
    assert len(read_table(as_file(tmp_path, [record | {"summary": "Short."} for record in with_spans()])).frame) == 40


def test_other_lists_beside_the_questions_are_their_context(tmp_path):
    reports = [
        {
            "paragraphs": [{"order": 1, "text": text}],
            "questions": [{"question": QUESTIONS[at], "answer": str(at)} for at in (2 * number, 2 * number + 1)],
        }
        for number, text in enumerate(PASSAGES)
    ]
    path = write(tmp_path, {"dev.json": json.dumps(reports)}) / "dev.json"
    assert reading(path) == ("open answers", {"item": {"paragraphs", "question"}, "answer": {"answer"}})
    assert len(read_table(path, FirstVersionOptions()).frame) == len(reports)


def test_questions_are_not_parted_from_a_list_of_their_answers(tmp_path):
    story = {"questions": [{"question": "Who?", "turn_id": 1}], "answers": [{"text": "yes", "turn_id": 1}]}
    stories = [story | {"story": text, "questions": story["questions"] * 2} for text in PASSAGES]
    assert len(read_table(write(tmp_path, {"dev.json": json.dumps(stories)}) / "dev.json").frame) == len(stories)


def stories(as_objects=False):
    """Nothing in their names says that the steps are the items."""
    steps = [{"ask": QUESTIONS[at], "said": f"word{at}"} for at in range(20)]
    pairs = [steps[at : at + 2] for at in range(0, 20, 2)]
    return [
        {"story": PASSAGES[at], "steps": dict(zip("AB", own, strict=True)) if as_objects else own}
        for at, own in enumerate(pairs)
    ]


@pytest.mark.parametrize(
    ("files", "records"),
    [
        ({"t.jsonl": stories()}, "[].steps"),
        ({"t.jsonl": stories(as_objects=True)}, "[].steps.*"),
        ({"t.json": json.dumps(stories())}, "[].steps[]"),
        (
            {
                "t.json": json.dumps(
                    {"steps[]": [one | {"story": own["story"]} for own in stories() for one in own["steps"]]}
                )
            },
            "steps[]",
        ),
        (
            {"t.json": json.dumps({"data": [{"parts": stories()[:4]}, {"parts": stories()[4:]}]})},
            "data[].parts[].steps",
        ),
    ],
)
def test_records_that_the_user_names_inside_each_record_get_roles_and_are_released(tmp_path, files, records):
    raw, read = write(tmp_path / "raw", files), ReadOptions(records=records)
    roles = {"ask": "item", "said": "answer"}
    assert reading(raw, read=read, roles=roles) == ("open answers", {"item": {"story", "ask"}, "answer": {"said"}})
    (file,) = files
    plan = curation.plan_repair(audit_of(raw, read=read, roles=roles))
    plan = plan.drop(f"{file}:2", reason="Wrong").set(f"{file}:3", "said", "mended", reason="Wrong")
    release = curation.write_release(plan, tmp_path / "clean")
    answers = read_table(release.path / "drop-in" / file, read).frame["said"].tolist()
    assert answers == ["word0", "mended", *(f"word{at}" for at in range(3, 20))]


@pytest.mark.parametrize("files", [{"t.jsonl": stories()}, {"t.json": json.dumps(stories())}])
@pytest.mark.parametrize("key", ["stepz", "story"])
def test_a_key_that_lists_no_objects_leaves_the_records_as_they_are(tmp_path, files, key):
    table = read_table(write(tmp_path, files) / next(iter(files)), ReadOptions(records=f"[].{key}"))
    assert (len(table.frame), table.notes) == (
        10,
        (f"Each record is one row, since not all of them list objects under {key!r}. Some do under 'steps'.",),
    )


def test_a_role_for_a_field_inside_a_list_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(curation.CurateError, match=r"naming '\[\].steps' as the records"):
        curation.validate(write(tmp_path, {"t.jsonl": stories()}), roles={"steps.said": "answer"})


def test_a_key_without_brackets_gets_a_note_in_json_lines(tmp_path):
    table = read_table(write(tmp_path, {"t.jsonl": stories()}) / "t.jsonl", ReadOptions(records="steps"))
    assert "write [] before its key" in table.notes[0]


@pytest.mark.parametrize(("as_objects", "records"), [(False, "[].steps"), (True, "[].steps.*")])
def test_a_row_is_added_under_a_new_key_and_refused_under_one_that_stands_elsewhere(tmp_path, as_objects, records):
    raw = write(tmp_path / "raw", {"t.json": json.dumps(dict(enumerate(stories(as_objects))))})
    plan = curation.plan_repair(audit_of(raw, read=ReadOptions(records=records)))
    row = {"story": PASSAGES[0], "ask": "And then?", "said": "nothing"}
    with pytest.raises(curation.CurateError, match='needs the key "0"'):
        curation.write_release(plan.add(row | {"id": "0"}, reason="Lost"), tmp_path / "refused")
    release = curation.write_release(plan.add(row | {"id": "new"}, reason="Lost"), tmp_path / "clean")
    steps = json.loads((release.path / "drop-in" / "t.json").read_text())["new"]["steps"]
    step = {"ask": "And then?", "said": "nothing"}
    assert steps == ({"B": step} if as_objects else [step])


def test_a_single_line_is_divided_too(tmp_path):
    table = read_table(write(tmp_path, {"t.jsonl": stories()[:1]}) / "t.jsonl", ReadOptions(records="[].steps"))
    assert (list(table.frame), len(table.frame), table.notes) == (["story", "ask", "said"], 2, ())


def test_texts_by_id_beside_a_description_of_the_file_are_the_rows(tmp_path):
    document = {"lang": "en", "type": "source", "text": {f"s{at}": text for at, text in enumerate(PASSAGES)}}
    table = read_table(write(tmp_path, {"t.json": json.dumps(document)}) / "t.json")
    assert (table.frame["value"].tolist(), table.preamble) == (PASSAGES, {"lang": "en", "type": "source"})
    assert len(read_table(tmp_path / "t.json", FirstVersionOptions()).frame) == 1


def test_lists_of_one_answer_by_id_are_rows_and_long_lists_are_columns(tmp_path):
    by_id, by_column = ({f"q{at}": ["yes"] * length for at in range(12)} for length in (1, 5))
    write(tmp_path, {"ids.json": json.dumps(by_id), "columns.json": json.dumps(by_column)})
    assert read_table(tmp_path / "ids.json").frame.shape == (12, 2)
    assert read_table(tmp_path / "ids.json", FirstVersionOptions()).frame.shape == (1, 12)
    assert read_table(tmp_path / "columns.json").frame.shape == (5, 12)
