import pytest

from tests.making import found, quiz, rows, write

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
