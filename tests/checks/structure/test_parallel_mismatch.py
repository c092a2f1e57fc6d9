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


def test_versions_that_are_sorted_by_label_are_paired_if_their_lengths_correlate_at_all(tmp_path):
    def version(seed, lengths):
        texts = [text[:length].strip() for text, length in zip(quiz(120, seed)["question"], lengths, strict=True)]
        return pd.DataFrame({"id": range(120), "text": texts, "label": ["yes"] * 60 + ["no"] * 60})

    lengths = [40 + row * 7 % 20 for row in range(120)]
    unrelated = [40 + row * 23 % 41 for row in range(120)]
    write(tmp_path, {"train.en.csv": version(0, lengths), "train.de.csv": version(4, unrelated).drop(index=70)})
    assert check(tmp_path, "parallel-mismatch").status == "skipped"
    related = [other + length - 40 for length, other in zip(lengths, unrelated, strict=True)]
    write(tmp_path, {"train.de.csv": version(4, related).drop(index=70)})
    assert found(tmp_path, "parallel-mismatch")


def test_items_under_other_names_are_paired_by_their_length(tmp_path):
    def version(texts, passage, question):
        passages = [text[: 100 + row * 37 % 150] for row, text in enumerate(texts)]
        asked = [text[-30 - row * 11 % 29 :] for row, text in enumerate(texts)]
        return pd.DataFrame({"id": range(90), passage: passages, question: asked, "answer": [t[:9] for t in texts]})

    original = quiz(90, words=60)["question"]
    cyrillic = original.str.translate({ord("a") + at: 0x430 + at for at in range(26)})
    files = {
        "test_en.csv": version(original, "context", "question"),
        "test_ru.csv": version(cyrillic, "story", "query").drop(index=50),
    }
    assert check(write(tmp_path, files), "parallel-mismatch").status != "skipped"
