import pandas as pd
import pytest

from tests.making import exam, found, rows, sentence_list, write


def labelled(labels, seed=0):
    return pd.DataFrame({"text": sentence_list(len(labels), seed), "label": labels})


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([-1, -1, *[0, 1] * 19], [1, 2]),
        (["-", *["yes", "no"] * 20], [1]),
        ([-1, 0, 1] * 13, []),
        ([-1, *[1] * 30], []),
        ([-1, -2, *[0, 1, 2] * 12], []),
    ],
)
def test_a_mark_is_no_class(labels, expected):
    assert rows(found(labelled(labels), "missing-label")) == expected


@pytest.mark.parametrize("hidden", [-1, None])
def test_hidden_labels_are_one_finding_and_no_conflict(tmp_path, hidden):
    write(tmp_path, {"train.jsonl": labelled([0, 1] * 20), "test.jsonl": labelled([hidden] * 5)})
    (finding,) = found(tmp_path, "missing-label,conflicting-label,constant-column,invalid-value,empty-block")
    assert (finding.file, finding.fix) == ("test.jsonl", "none") and "hidden" in finding.message


def test_hidden_answers_are_not_outside_the_choices(tmp_path):
    write(tmp_path, {"train.jsonl": exam(), "test.jsonl": exam(seed=5).assign(answer=-1)})
    assert [finding.rule for finding in found(tmp_path, "missing-label,answer-not-in-choices")] == ["missing-label"]


@pytest.mark.parametrize(("files", "findings"), [(10, 10), (11, 1)])
def test_many_files_with_hidden_labels_are_one_finding(tmp_path, files, findings):
    hidden = {f"test/{number}.csv": labelled([-1] * 12, number) for number in range(files)}
    reported = found(write(tmp_path, {"train/0.csv": labelled([0, 1] * 20, 99), **hidden}), "missing-label")
    assert len(reported) == findings
    assert {file for finding in reported for file in finding.cells.files} == set(hidden)
