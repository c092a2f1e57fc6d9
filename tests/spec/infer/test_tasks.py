"""Files of different tasks are not searched for each other's items."""

import pytest

from tests.making import found, quiz, write


def intents(seed, classes):
    return quiz(seed=seed)[["question"]].assign(label=[f"{classes}_{row % 6}" for row in range(60)])


@pytest.mark.parametrize(("bank_classes", "leaked"), [("bank", [5]), ("shop", [4, 5])])
def test_names_with_classes_of_their_own_are_tasks(tmp_path, bank_classes, leaked):
    shop, bank, bank_test = intents(0, "shop"), intents(1, bank_classes), intents(2, bank_classes)
    bank_test.iloc[3], bank_test.iloc[4] = (shop["question"][3], bank["label"][3]), bank.iloc[4]
    files = {"shop_train": shop, "shop_test": intents(3, "shop"), "bank_train": bank, "bank_test": bank_test}
    findings = found(write(tmp_path, {f"{name}.csv": frame for name, frame in files.items()}), "split-leakage")
    assert sorted(cell["row"] for finding in findings for cell in finding.cells) == leaked


def test_a_test_file_without_a_training_file_of_its_own_is_compared_with_the_others(tmp_path):
    test = intents(2, "bank")
    test.loc[3, "question"] = intents(0, "shop")["question"][3]
    files = {"shop_train.csv": intents(0, "shop"), "shop_test.csv": intents(1, "shop"), "bank_test.csv": test}
    assert len(found(write(tmp_path, files), "split-leakage")) == 1
