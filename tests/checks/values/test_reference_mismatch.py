import pytest

from tests.making import check, found, quiz, rows, write


def test_kinds_and_what_is_safe(sample):
    assert {f.kind: (len(f.cells), f.fix) for f in found(sample, "reference-mismatch")} == {
        "misplaced": (30, "safe"),
        "lost": (10, "safe"),
        "label": (1, "unsafe"),
        "parentheses": (1, "safe"),
        "transliteration": (89, "safe"),
    }


@pytest.mark.parametrize("columns", [["id", "question", "label"], ["question", "label"]])
def test_any_other_copy_with_or_without_a_key(tmp_path, columns):
    ours = quiz()[columns].drop(index=5)
    ours.loc[20, "question"] = ours.at[20, "question"][:50]
    ours.loc[30, "label"] = "other"
    reference = write(tmp_path, {"copy.jsonl": quiz()[columns]}) / "copy.jsonl"
    findings = found(ours, "reference-mismatch,missing-row", reference=reference)
    assert {f.kind: (rows([f]), f.fix) for f in findings} == {
        "": ([None], "unsafe"),
        "lost": ([20], "unsafe"),
        "label": ([30], "unsafe"),
    }


def test_without_a_reference_it_is_skipped():
    assert check(quiz(), "reference-mismatch").status == "skipped"
