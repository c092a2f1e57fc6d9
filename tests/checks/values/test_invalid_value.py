import pandas as pd
import pytest

from curation.findings import Covered
from tests.making import check, found, quiz, rows, write

SCHEMA = """
[columns]
id = { type = "integer", min = 1, max = 59, nullable = false }
label = { role = "label", values = ["yes", "no", "unsure"], nullable = false }
question = { type = "text", pattern = '[A-Z].*\\?' }
reason = { type = "text", pattern = '(?!Todo)\\w.*' }
"""


def broken(folder):
    frame = quiz().astype(str)
    frame.loc[[1, 2], "id"] = ["two", "0"]
    frame.loc[[3, 4, 5], "label"] = ["perhaps", "", "Yes"]
    frame.loc[6, "question"] = "no capital?"
    frame.loc[7, "reason"] = "Todo later"
    return write(folder, {"t.csv": frame, "curate.toml": SCHEMA})


@pytest.mark.parametrize("engine", ["pandera", "gx"])
def test_both_engines_collect_every_failure_and_fail_the_same_rows(tmp_path, engine):
    findings = found(broken(tmp_path), "invalid-value", engine=engine)
    assert {(f.cells.columns[0], f.kind): rows([f]) for f in findings} == {
        ("id", "type"): [2],
        ("id", "min"): [3],
        ("id", "max"): [60],
        ("label", "values"): [4],
        ("label", "null"): [5],
        ("label", "spelling"): [6],
        ("question", "pattern"): [7],
        ("reason", "pattern"): [8],
    }
    assert {finding.severity for finding in findings} == {"error"}


def test_without_a_schema_spellings_and_typos_are_warnings():
    frame = quiz(90)
    frame.loc[[1, 2, 3], "label"] = ["YES", "no ", "unsuer"]
    fixes = [(f.severity, f.fix, [edit.new for edit in f.edits()]) for f in found(frame, "invalid-value")]
    assert fixes == [("warning", "safe", ["yes", "no"]), ("warning", "unsafe", ["unsure"])]


def test_case_in_a_two_letter_label_is_not_a_spelling():
    assert not found(quiz().assign(label=["AA", "Aa", "aa"] * 20), "invalid-value")


def test_only_a_misspelling_has_a_score():
    frame = quiz(120)
    frame.loc[[1, 2, 3], "label"] = ["YES", "other", "unsuer"]
    scores = {finding.evidence.get("value"): finding.score for finding in found(frame, "invalid-value")}
    assert scores == {None: None, "other": None, "unsuer": pytest.approx(5 / 6)}


def test_it_covers_the_columns_whose_failures_it_would_report(tmp_path):
    declared = write(tmp_path / "declared", {"t.csv": quiz(), "curate.toml": "[columns]\nid = { min = 1 }\nlabel = {}"})
    assert check(declared, "invalid-value").covered == (Covered("t.csv", ("id",)),)
    inferred = write(tmp_path / "inferred", {"t.csv": quiz().assign(weight=0.5)})
    assert check(inferred, "invalid-value").covered == (Covered("t.csv", ("id", "question", "label")),)


def test_failures_of_an_inferred_type_or_of_a_frequent_new_label_are_no_findings():
    frame = pd.DataFrame({"id": range(20_100), "weight": "3", "label": ["yes", "no"] * 10_000 + ["unsure"] * 100})
    frame.loc[5, "weight"] = "three"
    assert check(frame, "invalid-value").status == "passed"


@pytest.mark.parametrize("engine", ["pandera", "gx"])
def test_spellings_inside_and_outside_a_files_inferred_values_are_one_finding(tmp_path, engine):
    large = quiz(90).assign(label=["yes", "no"] * 45)
    large.loc[4, "label"] = "Yes"
    write(tmp_path, {"a.csv": large, "b.csv": quiz(6, seed=1).assign(label=["YES", "no"] * 3)})
    (finding,) = found(tmp_path, "invalid-value", engine=engine)
    cells = [(cell["file"], cell["row"]) for cell in finding.cells]
    assert cells == [("a.csv", 5), ("b.csv", 1), ("b.csv", 3), ("b.csv", 5)]
