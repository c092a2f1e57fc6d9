import pandas as pd

from tests.making import check, found, keys, rows


def test_another_meaning(sample):
    assert keys(found(sample, "mistranslation", models=True)) == ["OW9"]


def test_a_changed_number_but_not_another_format_or_a_word():
    pairs = [
        ("The house costs 80,000 dollars.", "Das Haus kostet 80.000 Dollar."),
        ("She has 3 cats at home.", "Sie hat drei Katzen zu Hause."),
        ("He walked 14 miles on that day.", "Er ging an diesem Tag 41 Meilen."),
    ]
    assert rows(found(pd.DataFrame(pairs, columns=["text_en", "text_de"]), "mistranslation", models=True)) == [3]


def test_it_is_skipped_without_a_model_and_for_a_language_that_the_model_lacks(sample):
    frame = pd.DataFrame({"text_en": ["The dog is asleep in the house."], "text_sw": ["Mbwa amelala ndani ya nyumba."]})
    assert check(sample, "mistranslation").status == "skipped"
    assert check(frame, "mistranslation", models=True).reason == "the model does not know Swahili"
