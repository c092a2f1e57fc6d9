import pandas as pd
import pytest

from curation.tables import TEXT, texts
from curation.text.normalise import folded, spelled_out, squeezed, unaccented, vocabulary, words_only


def column(*cells):
    return pd.Series(cells, dtype=TEXT)


def test_squeezed_unifies_white_space_and_accents():
    assert texts(squeezed(column(" A \t cafe\u0301\n", None))) == ["A café", None]


@pytest.mark.parametrize(("one", "other"), [("Well-known, isn't it?", "well known isnt it"), ("Is 2 - 3", "is 2-3")])
def test_folded_ignores_case_and_the_punctuation_of_prose(one, other):
    assert folded(column(one, other)).nunique() == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("2+3", "2-3"), ("It is -3", "It is 3"), ("It is 1.5", "It is 15"), ("( [ ] )", "[ ( ) ]"), ("(a+b)*c", "a+b*c")],
)
def test_folded_keeps_signs_and_formulas(one, other):
    assert folded(column(one, other)).nunique() == 2


def test_words_and_vocabulary():
    assert texts(words_only(column("It's  5 o'clock!", None))) == ["it s 5 o clock", None]
    assert vocabulary(column("Süß, so süß!", "So?")) == ["süß", "so"]


def test_letters_beyond_ascii():
    assert spelled_out("Größe, Ärger, blå") == "Groesse, Aerger, blaa"
    assert unaccented("café Größe") == "cafe Große"
