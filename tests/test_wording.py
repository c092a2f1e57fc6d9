from curation.wording import contrast, count, excerpt, listing


def test_counts_and_lists():
    assert (count(1, "row"), count(1200, "row"), count(0, "copy", "copies")) == ("1 row", "1,200 rows", "0 copies")
    assert (listing("ab"), listing("abcde", most=2)) == ("a, b", "a, b and 3 more")


def test_an_excerpt_is_one_short_line():
    assert (excerpt("a\n  b"), excerpt("abcdefgh", 5)) == ("a b", "abcd…")


def test_a_contrast_begins_near_the_first_difference_that_is_no_transliteration():
    assert contrast("für us it is red", "fuer us it is blue") == ("…it is red", "…it is blue")
    assert contrast("für us it is red", "fuer us it is red") == ("für us it is red", "fuer us it is red")


def test_a_contrast_shows_a_difference_at_the_end_of_a_long_word():
    assert contrast("x" * 80 + "/O", "x" * 80 + "/B", 10) == ("…xxxx/O", "…xxxx/B")
