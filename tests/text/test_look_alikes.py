import pytest

from curation.text.look_alikes import in_one_alphabet, with_ideographs


def test_radicals_unless_the_text_is_about_them():
    assert with_ideographs("某\u2f08向\u2ec4走，①") == "某人向西走，①"
    for text in ("“河”的部首是\u2f54", "\u2ea1 and \u2ecc"):
        assert with_ideographs(text) == text


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("The c\u0430t sat d\u03bfwn.", "The cat sat down."),
        ("Это хoрошая книга.", "Это хорошая книга."),
        ("Αυτό είναι καλo.", "Αυτό είναι καλο."),
    ],
)
def test_a_letter_of_another_alphabet(text, mended):
    assert in_one_alphabet(text) == mended != text


@pytest.mark.parametrize(
    "text",
    [
        "Take 5 μmol of TNFα and NF-κB, with ΔH = hν and 10 kΩ.",
        "The word сор is Russian.",
        "У больного нашли ИМпST, и его увезли.",
        "Пришла SMSка, и PCшник с iPhoneом нашёл энергию Eкин.",
        "The album of BLΛƆKPIИK.",
    ],
)
def test_words_that_are_meant_to_be_mixed(text):
    assert in_one_alphabet(text) == text
