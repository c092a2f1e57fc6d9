import pandas as pd
import pytest

from curation.spec.model import Column, Schema, TableSpec
from tests.making import check, found, keys, rows


def test_a_word_left_behind_but_not_a_name(sample):
    assert [(keys([f]), f.evidence["words"]) for f in found(sample, "untranslated")] == [(["OW10"], ["Hausaerzten"])]


def test_copies_and_phrases_in_another_pair_of_languages():
    english = [
        "The train leaves at noon from the old station.",
        "We met Anna Maria Van Dyke in Rome.",
        "She reads a long book every week.",
    ]
    french = ["Le train part à midi from the old station.", "Nous avons vu Anna Maria Van Dyke à Rome.", english[2]]
    frame = pd.DataFrame({"text_en": english, "text_fr": french})
    assert rows(found(frame, "untranslated")) == [1, 3]
    assert "French" in check(frame, "untranslated").reason


def test_umlauts_are_put_back_into_a_german_source_without_a_reference():
    pairs = [
        ("Das Land soll fuer Hausaerzte die Miete zahlen.", "The state should pay the rent for Hausaerzte."),
        ("Der Bauer soll aktuelle Quellen pruefen.", "The farmer should check current sources."),
    ]
    columns = {"de": Column("text", language="de"), "en": Column("text", language="en", translates="de")}
    schema = Schema("pairs", (TableSpec(columns=columns),))
    (finding,) = found(pd.DataFrame(pairs, columns=list(columns)), "untranslated", schema=schema)
    assert finding.evidence["source"] == "Das Land soll für Hausärzte die Miete zahlen."
    assert finding.score == 1


def test_the_name_of_a_function_stays_as_it_is():
    english = ["Call sort_the_long_list now.", "She reads a long book every week."]
    french = ["Appelez sort_the_long_list maintenant.", "Elle lit un long livre chaque semaine."]
    frame = pd.DataFrame({"text_en": english, "text_fr": french})
    assert check(frame, "untranslated").status == "passed"


@pytest.mark.parametrize("request_in_french", ["Voulez-vous m'expliquer ceci ?", "Expliquez ceci."])
@pytest.mark.parametrize(
    "code",
    [
        "\ndef show(lines):\n    for line in lines:\n        print(line)  # show each of the lines in their order",
        "\nfor line in lines:\n    print(line, end=rest)  # show each of the lines in the order of the file",
    ],
)
def test_code_that_a_text_quotes_may_stay(request_in_french, code):
    english = [f"Explain this.{code}", "She reads a long book every week.", "The train leaves from the old station."]
    french = [
        request_in_french + code,
        "Elle lit un long livre chaque semaine.",
        "Le train part de la vieille gare.",
    ]
    assert check(pd.DataFrame({"text_en": english, "text_fr": french}), "untranslated").status == "passed"


def test_columns_that_are_mostly_code_are_not_checked():
    code = "\nfor line in lines:\n    print(line, end=rest)  # show each of the lines in the order of the file"
    frame = pd.DataFrame({"text_en": [f"Explain this.{code}"], "text_fr": [f"Voulez-vous m'expliquer ceci ?{code}"]})
    assert not found(frame, "untranslated")
    assert not check(frame, "untranslated").applies


def test_a_copy_in_the_language_of_the_translation_points_to_the_source():
    french = ["Elle lit un long livre chaque semaine.", "Le train part à midi de la vieille gare du village."]
    frame = pd.DataFrame({"text_en": ["She reads a long book every week.", french[1]], "text_fr": french})
    (finding,) = found(frame, "untranslated")
    assert finding.message.endswith("its source, which seems to be in French and not in English")


def test_a_name_may_have_a_prefix_or_no_capital_in_the_source():
    zulu = ["Wazalwa nini uThandiswa?", "Wazalwa nini umongameli mwanawasa?"]
    frame = pd.DataFrame({"text_zu": zulu, "text_en": ["When was Thandiswa born?", "When was Mwanawasa born?"]})
    columns = {"text_zu": Column("text", language="zu"), "text_en": Column("text", language="en", translates="text_zu")}
    assert check(frame, "untranslated", schema=Schema("pairs", (TableSpec(columns=columns),))).status == "passed"


def test_the_english_part_of_a_set_needs_no_translation_into_english():
    english = ["She reads a long book every week.", "The train leaves at noon from the old station."]
    frame = pd.DataFrame({"question": english, "translation": english})
    for language, severities in (("", []), ("fr", ["error"])):
        translation = Column("text", language="en", translates="question")
        columns = {"question": Column("text", language=language), "translation": translation}
        findings = found(frame, "untranslated", schema=Schema("pairs", (TableSpec(columns=columns),)))
        assert [finding.severity for finding in findings] == severities


def test_a_title_in_mid_sentence_may_stay_but_not_a_sentence():
    english = ["Click on Go to the next page.", "Look here. Go to the next page.", "She reads a long book every week."]
    french = [
        "Cliquez sur Go to the next page.",
        "Regardez ici. Go to the next page.",
        "Elle lit un livre par semaine.",
    ]
    assert rows(found(pd.DataFrame({"text_en": english, "text_fr": french}), "untranslated")) == [2]


def test_an_address_or_a_path_needs_no_translation():
    same = ["docs.example.org/pub/some/page", r"install-dir\server\lib\drivers"]
    english = ["The train leaves at noon from the old station.", "She reads a long book every week."]
    french = ["Le train part à midi de la vieille gare.", "Elle lit un long livre chaque semaine."]
    assert not found(pd.DataFrame({"text_en": english + same, "text_fr": french + same}), "untranslated")


def flagged_beside_prose(english, french):
    frame = pd.DataFrame(
        {
            "text_en": ["She reads a long book every week.", "The train leaves at noon from the old station.", english],
            "text_fr": ["Elle lit un long livre chaque semaine.", "Le train part à midi de la vieille gare.", french],
        }
    )
    columns = {"text_en": Column("text", language="en"), "text_fr": Column("text", language="fr", translates="text_en")}
    return rows(found(frame, "untranslated", schema=Schema("pairs", (TableSpec(columns=columns),))))


@pytest.mark.parametrize(
    "code",
    [
        "result = model.predict(data)",
        "pip install --upgrade requests",
        "import numpy as np",
        "for x in range(size):",
        "SELECT name FROM users WHERE age > 3",
        "for (int i = 0; i < count; i++) {",
        r"\frac{a}{b} + \sqrt{x}",
        "log x + log y = log xy",
    ],
)
def test_a_line_of_code_or_a_formula_needs_no_translation(code):
    assert flagged_beside_prose(code, code) == []


@pytest.mark.parametrize(
    "prose",
    [
        "Call close() when the user leaves.",
        "Set x = 3 and solve the equation.",
        "Use getValue to read it.",
        "Please select a file(s)",
        "Is 3^5 a prime number?",
        "Have a nice day =)",
    ],
)
def test_prose_around_code_needs_a_translation(prose):
    assert flagged_beside_prose(prose, prose) == [3]


def test_a_long_name_from_code_does_not_make_a_translation_a_copy():
    name = "IKernelCreationContextFactoryProvider.HasTensorShapeDescriptionForEveryInputAndOutput"
    assert flagged_beside_prose(f"see the {name} method", f"voir la {name} méthode") == []


@pytest.mark.parametrize(
    "block",
    [
        r"\[ \left( a \right) \to \max \text{ for all of the real values} \]",
        "[asy]\ndraw(line, red); fill(box, black); dot(top, blue); label(it, left)\n[/asy]",
        r"\begin{cases} one & \text{if it is even} \\ two & \text{if it is not} \end{cases}",
    ],
)
def test_a_block_of_formulas_or_drawing_code_may_stay(block):
    assert flagged_beside_prose(f"Simplify the term. {block}", f"Simplifier le terme. {block}") == []
    assert flagged_beside_prose(f"Simplify the term. {block}", f"Simplify the term. {block}") == [3]
