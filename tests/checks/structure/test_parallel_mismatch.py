import pandas as pd

from tests.making import check, found, quiz, rows, write


def versions(folder, change):
    english = quiz(40)[["question"]].assign(answer=[f"{n * 137:,}" for n in range(40)])
    german = quiz(40, seed=1)[["question"]].assign(answer=english["answer"].str.replace(",", "."))
    return write(folder, {"set_en.csv": english, "set_de.csv": change(german)})


def test_digit_grouping_may_differ(tmp_path):
    assert check(versions(tmp_path, lambda frame: frame), "parallel-mismatch").status == "passed"


def test_another_answer(tmp_path):
    (finding,) = found(versions(tmp_path, lambda frame: frame.replace({"274": "247"})), "parallel-mismatch")
    assert (finding.file, rows([finding]), [edit.new for edit in finding.edits()]) == ("set_de.csv", [3], ["274"])


def test_a_lost_row_is_located_without_ids_and_blames_no_later_row(tmp_path):
    (finding,) = found(versions(tmp_path, lambda frame: frame.drop(index=11)), "parallel-mismatch")
    assert rows([finding], "related") == [12]


def test_separate_collections_in_two_languages_are_not_versions(tmp_path):
    assert (
        check(write(tmp_path, {"en.csv": quiz(), "de.csv": quiz(70, seed=1)}), "parallel-mismatch").status == "skipped"
    )


def test_an_empty_translation(tmp_path):
    folder = versions(tmp_path, lambda frame: frame.assign(question=frame["question"].mask(frame.index < 3)))
    (finding,) = found(folder, "parallel-mismatch")
    assert finding.message == "question is empty in 3 rows that have text in set_en.csv"
    assert check(folder, "parallel-mismatch").covers("set_de.csv", "question")


def test_collections_that_are_both_sorted_by_label_are_not_versions(tmp_path):
    def collection(count, seed, item):
        texts = [text[: 30 + (row * (seed + 7)) % 90] for row, text in enumerate(quiz(count, seed)["question"])]
        return pd.DataFrame({"id": range(count), item: texts, "label": ["yes"] * 50 + ["no"] * (count - 50)})

    write(tmp_path, {"train.en.csv": collection(120, 0, "tweet"), "train.de.csv": collection(100, 4, "text")})
    assert check(tmp_path, "parallel-mismatch").status == "skipped"
