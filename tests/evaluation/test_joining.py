from curation.evaluation.joining import join


def test_a_join_loses_neither_items_nor_answers():
    by_item, unknown = join(["a", "b"], [("a", 1), ("z", 2), ("a", 3)])
    assert (by_item, unknown) == ({"a": [1, 3], "b": []}, ["z"])
