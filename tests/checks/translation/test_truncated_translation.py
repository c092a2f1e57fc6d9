import pandas as pd

from tests.making import check, found, keys, quiz, rows


def test_a_fragment_needs_no_model(sample):
    assert keys(found(sample, "truncated-translation")) == ["OW6"]
    assert "model" in check(sample, "truncated-translation").reason


def test_length_is_judged_for_the_pair_of_languages():
    english = quiz(30)["question"]
    chinese = english.map(lambda text: "".join(chr(0x4E00 + ord(mark)) for mark in text[::4]) + "？")
    chinese[7] = "字字字"
    assert rows(found(pd.DataFrame({"text_en": english, "text_zh": chinese}), "truncated-translation")) == [8]


def test_the_score_is_the_share_that_is_missing(sample):
    (finding,) = found(sample, "truncated-translation")
    assert (finding.evidence["length_ratio"], finding.score) == (0.32, 0.68)
