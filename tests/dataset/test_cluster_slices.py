"""The Dask engine over many slices. Its tasks run at once in this process, which is far quicker than a cluster."""

import pickle
from collections import Counter
from contextlib import nullcontext

import pandas as pd
import pytest

import curation
from curation.dataset import Skip, cluster, engine, kept_slices
from curation.dataset.dask_engine import DaskEngine
from curation.dataset.kept_slices import read_and_keep
from curation.tables import ReadOptions, limits, slices
from tests.dataset import faulty_tables as faulty
from tests.dataset.faulty_tables import TRANSLATION_RULES, cut_into_slices, rules_of, same_audit
from tests.making import write


class ImmediateClient:
    status = "running"

    def map(self, function, *arguments, key):
        return list(map(pickle.loads(pickle.dumps(function)), *arguments))

    def gather(self, results):
        return pickle.loads(pickle.dumps(results))


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Write files, audit them both ways, and return the findings."""
    monkeypatch.setattr(cluster, "connected", lambda address: nullcontext(DaskEngine(ImmediateClient(), address)))

    def audit(files, **options):
        cut_into_slices(monkeypatch, write(tmp_path, files), count=7)
        return same_audit(tmp_path, "immediate", **options)

    return audit


def test_misassigned_texts_in_file_order(compare):
    findings = compare(faulty.misassigned(), select="misassigned-text")
    assert {finding.kind for finding in findings} == {"shifted", "copied", "swap"}


def test_language_versions_without_keys(compare):
    assert rules_of(compare(faulty.language_versions(has_keys=False))) >= {*TRANSLATION_RULES, "parallel-mismatch"}


def test_a_reference_without_keys(compare):
    findings = compare(faulty.with_reference(has_keys=False))
    assert rules_of(findings) >= {"reference-mismatch", "missing-row", "placeholder", "empty-block"}


@pytest.mark.parametrize("every", [100, 1], ids=["few flags", "more flags than a slice has rows"])
def test_flags_of_several_columns_keep_their_order(compare, every):
    assert len(compare(faulty.damaged_columns(every=every), select="damaged-text,placeholder")) > 3


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        (faulty.uneven_json_lines, {"invalid-json"}),
        (faulty.cells_of_several_lines, set()),
        (faulty.tagged_sentences, {"duplicate-row"}),
        (faulty.splits_in_folders, {"split-leakage"}),
    ],
)
def test_files_that_are_hard_to_slice(compare, files, rules):
    assert rules_of(compare(files())) >= rules


@pytest.mark.parametrize("columns", ["id,table,label", "table,id,label", "id,label,table"])
@pytest.mark.parametrize("form", ["{}", "\n{}\n", '{}\n7,"Oslo, Norway",9'])
def test_a_file_is_not_cut_inside_a_cell_that_holds_a_table_of_its_width(compare, columns, form):
    tables = ["\n".join(f"{line},town {row},{line * row}" for line in range(40)) for row in range(30)]
    frame = pd.DataFrame({"id": range(30), "table": map(form.format, tables), "label": ["yes", "no"] * 15})
    assert not compare({"t.csv": frame[columns.split(",")]}, select="malformed-row,duplicate-key")


@pytest.mark.parametrize("columns", ["id,table,label", "id,label,table"])
def test_a_cut_inside_a_cell_that_is_longer_than_the_look_ahead_is_undone(compare, monkeypatch, columns):
    monkeypatch.setattr(slices, "_LOOK_AHEAD_BYTES", 400)
    tables = ["\n".join(f"{line},town {row},{line * row}" for line in range(400 if row % 4 else 2)) for row in range(9)]
    frame = pd.DataFrame({"id": range(9), "table": tables, "label": ["yes", "no", "no"] * 3})
    assert not compare({"t.csv": frame[columns.split(",")]}, select="malformed-row,duplicate-key")


def test_a_stray_quotation_mark_is_found_once_though_no_slice_closes_it(compare):
    rows = [f"{number},Which is number {number}?,yes\n" for number in range(200)]
    rows[40] = '40,"Which is open?,no\n'
    (finding,) = compare({"t.csv": "id,question,label\n" + "".join(rows)}, select="malformed-row")
    assert "does not close" in finding.message


def test_a_file_is_cut_among_empty_rows_without_trying_each_line(compare, monkeypatch):
    tries, lines_before_cut = [], slices._lines_before_cut
    monkeypatch.setattr(slices, "_lines_before_cut", lambda *given: tries.append(1) or lines_before_cut(*given))
    rows = "".join(f"{number},Which is number {number}?,yes\n" for number in range(20))
    compare({"t.csv": "id,question,label\n" + rows + ",,\n" * 2000})
    assert len(tries) < 20


def test_a_bare_nan_is_found_where_only_later_slices_have_umlauts(compare):
    lines = [f'{{"question": "Where is house {number}?", "score": 1.5}}\n' for number in range(200)]
    last = '{"question": "Wo liegt München, und wo die Straße?", "score": NaN}\n'
    assert rules_of(compare({"t.jsonl": "".join(lines) + last}, select="invalid-json")) == {"invalid-json"}


def test_a_carriage_return_in_a_cell_counts_as_a_line(compare):
    rows = "".join(f"{number},Which is number {number}?,yes\n" for number in range(1, 200))
    text = 'id,question,label\n0,"One\rtwo",no\n' + rows + "200,Too,many,fields\n"
    (finding,) = compare({"t.csv": text}, select="malformed-row")
    assert "203" in finding.message


def test_a_shuffle_of_several_stages(compare, monkeypatch):
    monkeypatch.setattr(engine, "_RECORDS_IN_BUCKET", 1000)
    assert compare(faulty.splits_in_folders(), select="split-leakage,near-duplicate")


def test_each_slice_is_read_once(compare, monkeypatch):
    reads, read = Counter(), slices.Slice.read
    monkeypatch.setattr(slices.Slice, "read", lambda one: reads.update([(one.path, one.start)]) or read(one))
    compare(faulty.with_reference())
    assert len(reads) > 10
    assert set(reads.values()) == {1}


def test_a_spilled_slice_drops_its_rows_and_keeps_its_size(tmp_path):
    path = write(tmp_path, faulty.damaged_columns()) / "t.csv"
    kept = read_and_keep(slices.slices_of(path, ReadOptions())[0][0])
    spilled = pickle.dumps(kept)
    assert len(spilled) < 1000
    assert pickle.loads(spilled).__sizeof__() == kept.__sizeof__() > path.stat().st_size
    assert pickle.loads(spilled).use_table(lambda table, _: len(table.frame)) == 300


def test_a_worker_that_is_short_of_memory_keeps_no_rows(compare, monkeypatch):
    reads, read = [], slices.Slice.read
    monkeypatch.setattr(slices.Slice, "read", lambda one: reads.append(one.start) or read(one))
    monkeypatch.setattr(kept_slices, "_is_memory_short", lambda: True)
    assert compare(faulty.damaged_columns(), select="damaged-text")
    assert len(reads) > 2 * len(set(reads))


def test_reading_the_whole_table_skips_a_rule(compare, sample):
    (audit,) = curation.validate(sample, models=False, scheduler="immediate", select="empty-table").datasets
    with pytest.raises(Skip, match="needs a whole table in one process"):
        _ = audit.dataset.sheets[0].table


def test_a_long_cell_with_quotation_marks_is_left_in_few_tries(compare, monkeypatch):
    tries, lines_before_cut = [], slices._lines_before_cut
    monkeypatch.setattr(slices, "_LOOK_AHEAD_BYTES", 400)
    monkeypatch.setattr(slices, "_lines_before_cut", lambda *given: tries.append(1) or lines_before_cut(*given))
    table = "\n".join(f'{line},"town, {line}",yes' for line in range(2000))
    frame = pd.DataFrame(
        {"id": range(20), "table": ["Short, as most are"] * 10 + [table] + ["Short too"] * 9, "label": "no"}
    )
    assert not compare({"t.csv": frame}, select="malformed-row")
    assert len(tries) < 100


def test_one_stray_byte_gives_all_slices_the_same_encoding(compare):
    rows = [
        f"{number},Wo liegt München, und wo die Straße {number}?".replace(", ", " ").encode() for number in range(400)
    ]
    rows[390] += b" \x96 oder nicht"
    assert compare({"t.csv": b"\n".join([b"id,question", *rows])}, select="damaged-text")


def test_a_mistyped_key_for_the_records_gets_its_note(compare):
    lines = [{"story": f"Story {number}", "steps": [{"ask": f"Why {number}?"}]} for number in range(100)]
    assert not compare({"t.jsonl": lines}, read=ReadOptions(records="[].stepz"), select="duplicate-row")


def test_an_error_in_a_slice_says_from_where_it_counts(compare, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELL_BYTES", 1000)
    texts = [f"Which is number {number}?" for number in range(400)]
    write(tmp_path, {"t.jsonl": pd.DataFrame({"question": [*texts, "x" * 1500, *texts]})})
    cut_into_slices(monkeypatch, tmp_path)
    with pytest.raises(curation.CurateError, match=r"from byte [\d,]+ on, row \d+, column 'question'"):
        curation.validate(tmp_path / "t.jsonl", models=False, scheduler="immediate")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1251", "Где находится город номер"), ("gbk", "这个城市在哪里，它有多少人口"), ("cp1250", "Gdzie leży Łódź")],
)
@pytest.mark.parametrize("first_row", [0, 380])
def test_a_file_that_is_not_utf8_is_read_as_in_one_process(compare, encoding, text, first_row):
    rows = [f"{row},{text if row >= first_row else 'Where is the town'} {min(row, 398)}?" for row in range(400)]
    assert compare({"t.csv": "\n".join(["id,question", *rows]).encode(encoding)}, select="duplicate-row")


def test_only_the_header_is_not_utf8(compare):
    rows = [f"{row},Where is the town {row % 390}?" for row in range(400)]
    assert compare({"t.csv": "\n".join(["id,Frage für Schüler", *rows]).encode("cp1252")}, select="duplicate-row")


def test_a_control_character_in_ascii_needs_no_look_at_the_whole_file(compare, monkeypatch, tmp_path):
    monkeypatch.setattr(kept_slices, "_is_memory_short", lambda bytes_needed=0: bool(bytes_needed))
    rows = [f"{row},Where is the {'town' if row % 399 else chr(12)} {min(row, 397)}?" for row in range(400)]
    cut_into_slices(monkeypatch, write(tmp_path, {"t.csv": "\n".join(["id,question", *rows])}), count=7)
    assert curation.validate(tmp_path / "t.csv", models=False, scheduler="immediate", select="duplicate-row").findings
