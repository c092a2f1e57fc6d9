import pandas as pd
import pytest

from tests.making import check, found, keys, rows, write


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


@pytest.mark.parametrize(("least", "expected"), [(0, []), (0.5, [2]), (1, [1, 2])])
def test_an_option_sets_the_least_cosine(tmp_path, least, expected):
    pairs = [
        ("The dog is asleep in the house.", "Der Hund schläft im Haus."),
        ("The train leaves from the old station.", "Das Auto steht seit gestern im Regen."),
    ]
    frame = pd.DataFrame(pairs, columns=["text_en", "text_de"])
    write(tmp_path, {"t.csv": frame, "curate.toml": f"[rules.mistranslation]\nmin_cosine = {least}"})
    findings = found(tmp_path, "mistranslation", models=True)
    assert rows(findings) == expected
    assert [f.score for f in findings] == [pytest.approx(1 - f.evidence["cosine"], abs=0.002) for f in findings]
