from tests.making import check, found, quiz, rows, write


def test_the_later_row_is_at_fault():
    frame = quiz()
    frame.loc[40, "id"] = 3
    findings = found(frame, "duplicate-key")
    assert (rows(findings), rows(findings, "related")) == ([41], [3])


def test_across_shards_but_not_across_splits(tmp_path):
    first, second = quiz(), quiz(seed=1).assign(id=range(60, 120))
    assert len(found(write(tmp_path / "a", {"part-0.csv": first, "part-1.csv": second}), "duplicate-key")) == 1
    assert not found(write(tmp_path / "b", {"train.csv": first, "test.csv": second}), "duplicate-key")


def test_a_foreign_key_is_no_key():
    frame = quiz().drop(columns="id").assign(article_id=[n // 3 for n in range(60)])
    assert check(frame, "duplicate-key").status == "skipped"


def test_only_the_key_is_covered():
    assert [entry.columns for entry in check(quiz(), "duplicate-key").covered] == [("id",)]


def test_an_index_of_origin_that_repeats_is_a_warning():
    frame = quiz().rename(columns={"id": "orig_index"})
    frame.loc[8, "orig_index"] = frame.loc[7, "orig_index"]
    assert [finding.severity for finding in found(frame, "duplicate-key")] == ["warning"]
