"""Which split a file, or a row of it, belongs to."""

import pytest

from tests.making import audit_of, found, leaky_splits, quiz, write


def splits_of(folder):
    return [sheet.spec.split for sheet in audit_of(folder, select="empty-table").datasets[0].dataset.sheets]


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["child_development", "geography", "history", "law", "music"], [""] * 5),
        (["ner_development", "ner_evaluation"], ["dev", "ner_evaluation"]),
        (["quiz_development", "quiz_train"], ["dev", "train"]),
        (["web_development_test", "web_development_train"], ["test", "train"]),
    ],
)
def test_names_of_splits_and_of_subjects(tmp_path, names, splits):
    assert splits_of(write(tmp_path, {f"{name}.csv": quiz(20, seed) for seed, name in enumerate(names)})) == splits


def test_a_row_of_the_test_file_leaks_though_its_column_says_train(tmp_path):
    train, test = (table.assign(split=name) for table, name in zip(leaky_splits(), ("train", "test"), strict=True))
    test.loc[4, "split"] = "train"
    write(tmp_path, {"train.csv": train, "test.csv": test})
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == ["error"]
    assert not found(tmp_path, "split-leakage", roles={"split": "split"})


def test_a_column_divides_a_file_into_splits_that_have_no_file(tmp_path):
    train = quiz(words=30).assign(split=["train"] * 40 + ["dev"] * 20)
    train.loc[50, ["question", "label"]] = train.loc[3, ["question", "label"]]
    others = {"test.csv": quiz(seed=1, words=30).assign(split="test"), "other_task_dev.csv": quiz(seed=2, words=30)}
    write(tmp_path, {"train.csv": train, **others})
    assert [set(finding.cells.files) for finding in found(tmp_path, "split-leakage")] == [{"train.csv"}]


def test_a_column_that_says_train_in_every_file_hides_no_leak(tmp_path):
    train, test = (table.assign(taken_from="SNLI-train") for table in leaky_splits())
    write(tmp_path, {"train.csv": train, "test.csv": test})
    assert [finding.severity for finding in found(tmp_path, "split-leakage")] == ["error"]
