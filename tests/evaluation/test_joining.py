import pytest

from curation.errors import CurateError
from curation.evaluation.joining import join, read_answer_table, records, without_zero_decimals


def test_a_join_loses_neither_items_nor_answers():
    by_item, unknown = join(["a", "b"], [("a", 1), ("z", 2), ("a", 3)])
    assert (by_item, unknown) == ({"a": [1, 3], "b": []}, ["z"])


def test_records_ignore_the_spelling_of_headers(table):
    assert records(read_answer_table(table("a.csv", "Claim ID,Answer", [(1, " yes ")]))) == [
        {"claimid": "1", "answer": "yes"}
    ]


def test_a_malformed_row_is_refused(table):
    with pytest.raises(CurateError, match="row 2"):
        read_answer_table(table("a.csv", "key,answer", [("a", "yes"), ("b", "yes", "no"), ("c", "no")]))


def test_only_whole_numbers_lose_their_decimals():
    assert [without_zero_decimals(cell) for cell in ("7.0", "-1,00", "7.5", "v1.0")] == ["7", "-1", "7.5", "v1.0"]
