"""A first record that looks like a header is judged by the files beside it."""

import pytest

import curation
from curation.release.verifying import verify
from curation.tables import ReadOptions, read_table
from tests.making import audit_of, dialogues_without_header, first_sheet, write


def test_a_first_turn_is_no_header_beside_files_without_one(tmp_path):
    write(tmp_path, dialogues_without_header())
    assert read_table(tmp_path / "0.tsv").header
    sheet = first_sheet(tmp_path)
    assert (sheet.file, sheet.rows, sheet.sample.header) == ("0.tsv", 7, False)


@pytest.mark.parametrize("header", ["who\tsaid\tact\n", "a\ttext\tlabel\n", "a\tsaid\tact\n"])
def test_the_first_of_several_shards_keeps_its_header(tmp_path, header):
    files = dialogues_without_header()
    files["0.tsv"] = header + files["0.tsv"]
    assert list(first_sheet(write(tmp_path, files)).columns) == header.split()


def test_a_header_that_was_asked_for_stays(tmp_path):
    assert first_sheet(write(tmp_path, dialogues_without_header()), read=ReadOptions(header=True)).sample.header


def test_a_release_reads_the_first_turn_again_as_it_did(tmp_path):
    files = dialogues_without_header()
    plan = curation.plan_repair(audit_of(write(tmp_path / "set", files))).drop("0.tsv:2", reason="It is wrong.")
    made = curation.write_release(plan, tmp_path / "clean")
    assert verify(made.path, tmp_path / "set").problems == []
    first, _, *rest = files["0.tsv"].splitlines()
    assert (made.path / "drop-in/0.tsv").read_text().splitlines() == [first, *rest]
