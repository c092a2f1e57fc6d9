import pandas as pd

from tests.making import found, quiz, rows, sample_frame


def test_one_finding_a_column_and_none_for_the_english(sample):
    columns = {finding.cells.columns[0] for finding in found(sample, "transliterated")}
    assert columns == {"topic", "statement", "Laterne_reason", "Kompass_reason", "Wiese_reason"}


def test_sound_german_and_spanish_are_left_alone():
    spanish = [
        "El viento fuerte sopla fuera de la casa.",
        "La fuerza de los huevos es buena.",
        "Fueron al pueblo luego.",
    ]
    assert not found(sample_frame("reference/positions.csv"), "transliterated")
    assert not found(pd.DataFrame({"text": spanish}), "transliterated")


def test_dropped_french_accents():
    french = ["Il doit etre ici ce soir.", "Elle etait dans la maison.", "Le pont a ete construit en un an."]
    assert rows(found(pd.DataFrame({"text": french}), "transliterated")) == [1, 2, 3]


def test_the_advice_points_to_the_reference_option():
    finding = found(sample_frame(), "transliterated")[0]
    assert finding.advice.options == ("reference",)


def test_code_english_and_one_repeated_text_prove_nothing():
    frame = quiz()
    frame.loc[:4, "reason"] = "Dank an das Amt fuer Statistik."
    frame.loc[5:9, "question"] += " What does groesse('a') return?"
    frame.loc[10:14, "question"] += " Is the head of the office the one at the top of the Amt fuer Statistik?"
    assert not found(frame, "transliterated")


def test_handles_hashtags_and_addresses_are_no_folded_words():
    posts = ["Das ist {}fuer alle gut.", "Wir stehen {}ueber den Dingen.", "Sie {}koennen heute kommen."]
    for prefix in ("", "@", "#", "https://example.org/", "www.", "post@"):
        flagged = [] if prefix else [1, 2, 3]
        assert rows(found(pd.DataFrame({"text": [post.format(prefix) for post in posts]}), "transliterated")) == flagged


def test_a_handle_is_no_trace_in_a_column_that_was_folded():
    posts = ["Das ist fuer alle gut.", "Wir stehen ueber den Dingen.", "Sie koennen kommen.", "Danke an @mueller."]
    assert rows(found(pd.DataFrame({"text": posts}), "transliterated")) == [1, 2, 3]


def test_a_telltale_spelling_in_another_language_proves_nothing():
    sentences = [
        "Irointi okantakotiri nokitaetajiri maaroni atiripe jeekatsiri anta inchatoshiki.",
        "Kameetsa ankitaetajero kipatsi, tekatsi oyetsine paisatoini nampitsiki.",
        "Naka nokitaetake nobankoki, irootake nokantantari jaka ashaninkape.",
    ]
    assert not found(pd.DataFrame({"text": sentences}), "transliterated")
