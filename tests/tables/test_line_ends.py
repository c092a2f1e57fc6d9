"""Carriage returns in plain text, from reading to a release."""

import pytest

import curation
from curation.tables import read_table
from tests.making import sentence_list, write


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("new_text", [None, "A new line.", "A new\rline."])
def test_a_carriage_return_within_a_line_keeps_two_files_aligned(tmp_path, line_end, new_text):
    sources, targets = sentence_list(), sentence_list(seed=1)
    sources[4] = sources[4].replace(" ", "\r", 1)
    write(tmp_path / "set", {"test.src": line_end.join([*sources, ""]), "test.tgt": line_end.join([*targets, ""])})
    audit = curation.validate(tmp_path / "set", models=False)
    source, target = audit.datasets[0].dataset.sheets
    assert (source.rows, target.rows) == (40, 40)
    assert "carriage return" in source.sample.notes[-1]
    plan = curation.plan_repair(audit)
    plan = plan.set("test.src:5", "column_1", new_text, reason="x") if new_text else plan.drop("test.src:5", reason="x")
    made = curation.write_release(plan, tmp_path / "clean")
    expected = [*sources[:4], *([new_text] if new_text else []), *sources[5:], ""]
    assert (made.path / "drop-in/test.src").read_bytes().decode() == line_end.join(expected)


@pytest.mark.parametrize(("line_end", "last_end"), [("\r\n", "\r"), ("\r\r\n", "\r\r\n"), ("\r", "\r")])
def test_an_added_line_is_a_line_of_its_own(tmp_path, line_end, last_end):
    write(tmp_path / "set", {"test.txt": line_end.join(sentence_list()) + last_end})
    plan = curation.plan_repair(curation.validate(tmp_path / "set", models=False))
    made = curation.write_release(plan.add({"column_1": "A new line."}, reason="x"), tmp_path / "clean")
    assert read_table(made.path / "drop-in/test.txt").frame["column_1"].tolist() == [*sentence_list(), "A new line."]
