"""Small tables are audited in batches, which must change no finding."""

import random

import pytest

from benchmarks import generated_shapes as generated
from benchmarks.generated import sentences, vocabulary
from curation.spec import validating
from curation.tables import batches
from tests.making import audit_of, found, quiz, write

SHAPES = [generated.classification, generated.multiple_choice, generated.open_answers, generated.conversations]
WRONG_VALUES = ["", None, "NA", -1, "14-May", "3.0", "Agree", "MÃ¼nchen &amp; more", "As shown in the figure, what?"]


def spoiled_files(record_of, seed):
    chance, items, files = random.Random(seed), sentences(200, 40, seed), {}
    records = []
    for subject in vocabulary()[:8]:
        first = chance.choice([1, 1, 100 * len(files)])
        repeat = [{**record, "id": first + 30} for record in records[:1]]
        records = [{"id": first + row, **record_of(next(items))} for row in range(chance.choice([2, 12, 20]))] + repeat
        for _ in range(chance.randrange(4)):
            column, value, start = chance.choice(list(records[0])), chance.choice(WRONG_VALUES), chance.randrange(12)
            for record in records[start : start + chance.choice([1, 1, 12])]:
                record[column] = value
        files[f"{subject}.jsonl"] = records
    return files


@pytest.mark.parametrize(("seed", "record_of"), list(enumerate([*SHAPES, generated.text_pairs])))
def test_a_batch_gives_the_audit_that_its_tables_get_one_by_one(tmp_path, monkeypatch, seed, record_of):
    write(tmp_path, spoiled_files(record_of, seed))
    together = audit_of(tmp_path)
    monkeypatch.setattr(batches, "MAX_ROWS_OF_MEMBER", 0)
    alone = audit_of(tmp_path)

    assert any(sheet.head.place for sheet in together.datasets[0].dataset.sheets)
    assert not any(sheet.head.place for sheet in alone.datasets[0].dataset.sheets)
    assert len({finding.rule for finding in together.findings}) > 2
    assert together.to_json() == alone.to_json()


def test_pandera_runs_once_for_many_files_and_each_failure_keeps_its_row(tmp_path, monkeypatch):
    frame = quiz(120)
    frame.loc[[25, 119], "question"] = None
    write(tmp_path, {f"{name}.csv": frame[20 * at : 20 * at + 20] for at, name in enumerate("pqrstu")})
    sizes, validate = [], validating._validate
    monkeypatch.setattr(
        validating, "_validate", lambda schema, cells: sizes.append(len(cells)) or validate(schema, cells)
    )

    cells = [(cell["file"], cell["row"]) for finding in found(tmp_path, "invalid-value") for cell in finding.cells]

    assert cells == [("q.csv", 6), ("u.csv", 20)]
    assert sizes == [120]


def test_minus_one_is_a_label_in_one_file_of_a_batch_and_a_mark_in_another(tmp_path):
    frame = quiz(60).drop(columns="reason").assign(label=[-1, 0, 1] * 10 + [0, 1] * 14 + [0, -1])
    write(tmp_path, {"scale.csv": frame[:30], "marks.csv": frame[30:]})
    assert [finding.file for finding in found(tmp_path, "missing-label")] == ["marks.csv"]


def test_a_batch_is_closed_when_it_is_full_and_a_lone_table_is_in_none(monkeypatch):
    monkeypatch.setattr(batches, "_MAX_ROWS", 5)
    places = dict(batches.in_batches(["aa", "bbb", "cc", "d", "X"], len, str.islower, "".join))
    assert {member: (place.batch.joined, place.batch.joined[place.rows]) for member, place in places.items()} == {
        "aa": ("aabbb", "aa"),
        "bbb": ("aabbb", "bbb"),
        "cc": ("ccd", "cc"),
        "d": ("ccd", "d"),
    }


def test_a_shifted_block_is_found_in_one_shuffled_file_of_a_batch(tmp_path, monkeypatch):
    items, files = sentences(120, 40, 1), {}
    for subject in vocabulary()[:3]:
        files[f"{subject}.jsonl"] = [{"id": f"q{row}", **generated.text_pairs(next(items))} for row in range(1, 41)]
    records = files[name := list(files)[1]]
    for row in range(10, 16):
        records[row]["hypothesis"] = records[row + 1]["hypothesis"]
    records.reverse()
    together = found(write(tmp_path, files), "misassigned-text")
    assert [(finding.kind, set(finding.cells.files)) for finding in together] == [("shifted", {name})]
    monkeypatch.setattr(batches, "MAX_ROWS_OF_MEMBER", 0)
    assert [one.to_json() for one in found(tmp_path, "misassigned-text")] == [one.to_json() for one in together]
