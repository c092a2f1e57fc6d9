import pytest

from curation.checks import Covered
from tests.making import check, found, keys, quiz, write


def with_ids(ids):
    return quiz(len(ids)).assign(id=ids)


@pytest.mark.parametrize(
    ("ids", "absent"),
    [
        ([n for n in range(1, 41) if n not in (7, 8, 30)], ["30", "7", "8"]),
        ([f"q{n:03d}" for n in range(40) if n != 9], ["q009"]),
        ([f"{g}{n}" for g in "ABCD" for n in range(1, 21) if (g, n) not in (("B", 20), ("C", 1))], ["B20", "C1"]),
        ([n for n in range(1, 200) if not 50 <= n < 90], [str(n) for n in range(50, 90)]),
        ([n * 3 + n % 2 for n in range(40)], []),
        ([hundred + n for hundred in (100, 200, 300) for n in range(1, 39)], []),
        ([*range(1, 40), 10**12], []),
    ],
)
def test_gaps(ids, absent):
    assert keys(found(with_ids(ids), "missing-row")) == absent


def test_numbers_that_start_again_in_each_group():
    frame = quiz().assign(id=[n % 15 + 1 for n in range(60)], part=[f"p{n // 15}" for n in range(60)]).drop(index=20)
    assert keys(found(frame, "missing-row")) == ["p1:6"]


def test_ids_that_a_sibling_file_holds_are_not_missing(tmp_path):
    frame = quiz(100)
    held_out = frame["id"] % 12 == 5
    assert not found(write(tmp_path, {"train.csv": frame[~held_out], "test.csv": frame[held_out]}), "missing-row")


def test_the_reference_gives_the_cause_and_the_fix(sample):
    (finding,) = found(sample, "missing-row")
    assert (finding.severity, finding.fix, keys([finding])) == ("error", "safe", ["OW7"])
    assert finding.evidence["likely_cause"]["delimiter"] == ";"


def test_the_score_is_the_share_of_ids_present_and_an_option_sets_its_minimum(tmp_path):
    write(tmp_path, {"t.csv": with_ids([n for n in range(1, 101) if not 50 <= n < 60])})
    assert [finding.score for finding in found(tmp_path, "missing-row")] == [0.9]
    write(tmp_path, {"curate.toml": "[rules.missing-row]\nmin_density = 0.95\n"})
    assert check(tmp_path, "missing-row").status == "passed"


def test_it_covers_the_key_of_numbered_tables_only(tmp_path):
    write(tmp_path, {"a.csv": quiz(), "b.csv": quiz(seed=1).drop(columns="id")})
    assert check(tmp_path, "missing-row").covered == (Covered("a.csv", ("id",)),)


def test_a_certain_finding_has_no_score(sample):
    assert [finding.score for finding in found(sample, "missing-row")] == [None]


def test_sparse_ids_and_samples_are_not_judged(tmp_path):
    assert check(with_ids([n for n in range(1, 200) if n % 13]), "missing-row").status == "skipped"
    write(tmp_path, {"dev_subset.csv": with_ids([n for n in range(1, 41) if n != 7])})
    assert check(tmp_path, "missing-row").status == "skipped"


def test_a_row_whose_id_is_blank_is_not_missing():
    frame = quiz().astype({"id": str})
    frame.loc[20, "id"] = ""
    assert not found(frame, "missing-row")
    assert keys(found(frame.drop(index=30), "missing-row")) == ["31"]


@pytest.mark.parametrize(("lost_rows", "severities"), [([30], ["error"]), (range(4, 50, 4), [])])
def test_init_declares_no_sequence_for_sparse_ids(curate, tmp_path, lost_rows, severities):
    write(tmp_path, {"quiz.csv": quiz().drop(index=lost_rows)})
    curate("init", "quiz.csv", "--out", "curate.toml")
    assert [finding.severity for finding in found(tmp_path, "missing-row")] == severities
