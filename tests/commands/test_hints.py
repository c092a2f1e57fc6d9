"""The library's messages name no flags. The command line adds them."""

import json
import pickle

import pytest
import yaml

import curation
from curation.commands._flags import with_flags
from curation.hints import Hinted, joined, message_of
from curation.repair import repaired
from curation.tables import ReadOptions
from tests.making import quiz, write


def test_hints_survive_joining_and_the_way_back_from_a_worker():
    assert with_flags(joined([Hinted("one", "skip_rows"), "two", Hinted("three", "mirror")])) == (
        "one; two; three (--skip-rows, --from)"
    )
    error = pickle.loads(pickle.dumps(curation.CurateError(Hinted("Write a schema.", command="init"))))
    assert (str(error), with_flags(message_of(error))) == ("Write a schema.", "Write a schema (`curate init`).")


def test_an_error_names_its_flag_only_on_the_command_line(curate, tmp_path):
    write(tmp_path, {"t.csv": "id,city\n1,Köln\n".encode("cp1252")})
    with pytest.raises(curation.CurateError) as error:
        curation.validate(tmp_path / "t.csv", read=ReadOptions(encoding="utf-8"))
    assert "--" not in str(error.value)
    assert "--encoding" in curate("validate", "t.csv", "--encoding", "utf-8", status=2).stderr


def test_notes_and_reasons_name_their_flags_only_on_the_command_line(curate, tmp_path):
    write(tmp_path, {"t.csv": quiz().to_csv(index=False).encode("utf-16")})
    document = curation.validate(tmp_path / "t.csv", models=False).to_json()
    assert "--" not in yaml.safe_dump(document)
    assert json.loads(curate("validate", "t.csv", "--no-models", "--format", "json").stdout) == document
    curate("report", "t.csv", "--no-models", "--out", "report.html")
    for shown in (curate("validate", "t.csv", "--no-models").stdout, (tmp_path / "report.html").read_text()):
        assert all(flag in shown for flag in ("--encoding", "--no-models", "--reference"))


def test_a_repair_names_the_flag_that_would_read_a_file(curate, tmp_path):
    write(tmp_path / "set", {"a.csv": quiz(), "b.csv": "a,b;c\n1,2;3\n"})
    assert "--delimiter" in curate("repair", "set", "--no-models").stdout


def test_a_card_states_how_a_file_was_read_and_gives_no_orders(curate, tmp_path):
    write(tmp_path, {"t.csv": quiz().to_csv(index=False).encode("utf-16")})
    curate("release", "t.csv", "--no-models")
    card = (tmp_path / "clean/t/1.0.0/README.md").read_text()
    assert "It does not seem to be UTF-8" in card and "If that is wrong" not in card


def test_only_the_command_line_looks_for_decisions_in_the_current_folder(curate, tmp_path, monkeypatch):
    write(tmp_path, {"t.csv": quiz().replace({"id": {9: 8}})})
    curate("repair", "t.csv", "--no-models", "--keep", "duplicate-key", "--reason", "Known")
    assert "kept by a decision" in curate("repair", "t.csv", "--no-models").stdout
    monkeypatch.chdir(tmp_path)
    assert repaired(curation.validate("t.csv", models=False).datasets[0]).plan.decisions == ()


def test_a_leak_between_folders_is_repaired_from_the_folder_above_them(curate, tmp_path):
    test = quiz(seed=1)
    test.loc[4, ["question", "label"]] = quiz().loc[20, ["question", "label"]]
    write(tmp_path, {"all/train/t.csv": quiz(), "all/test/t.csv": test, "all/scripts/run.py": "pass"})
    options = ["--no-models", "--select", "split-leakage"]
    assert "`curate repair all`" in curate("validate", "all", *options, status=1).stdout
    curate("repair", "all", *options, "--accept", "split-leakage", "--reason", "It leaks")
    assert "Not applied: 1 decision to accept split-leakage" in curate("repair", "all/test", *options).stdout
