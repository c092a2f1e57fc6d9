from curation.checks import Covered
from tests.making import check, found, quiz, write


def test_the_table_and_its_groups(sample):
    (finding,) = found(sample, "row-count")
    assert finding.evidence == {"documented": 40, "found": 39, "groups": {"OW": {"found": 9, "documented": 10}}}


def test_shards_count_together(tmp_path):
    frame = quiz()
    write(tmp_path, {"part-0.csv": frame[:20], "part-1.csv": frame[20:], "curate.toml": "rows = 60\n[columns.id]\n"})
    assert check(tmp_path, "row-count").status == "passed"


def test_with_no_documented_count_it_is_skipped():
    assert check(quiz(), "row-count").status == "skipped"


def test_a_count_of_rows_covers_no_column(tmp_path):
    write(tmp_path, {"t.csv": quiz(), "curate.toml": "rows = 60\n[columns.id]\n"})
    assert check(tmp_path, "row-count").covered == (Covered("t.csv", ()),)


def test_a_shard_that_has_lost_its_column_of_groups_leaves_those_groups_short(tmp_path):
    frame = quiz().assign(topic=["a"] * 30 + ["b"] * 30)
    schema = 'key = "id"\n[groups]\ncolumn = "topic"\nsize = 30\n[columns.id]\n[columns.topic]\n'
    write(tmp_path, {"part-0.csv": frame[:40], "part-1.csv": frame[40:].drop(columns="topic"), "curate.toml": schema})
    (finding,) = found(tmp_path, "row-count")
    assert finding.evidence["groups"] == {"b": {"found": 10, "documented": 30}}
