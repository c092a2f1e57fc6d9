from curation.evaluation.joining import tally


def test_a_tally_has_a_row_for_each_item_and_none_for_other_keys():
    assert tally(["a", "b"], [("a", 1), ("z", 2), ("a", 3), ("a", 3)], [1, 2, 3]).tolist() == [[1, 0, 2], [0, 0, 0]]
