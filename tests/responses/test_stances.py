import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.responses.stances import CHOICES, REFUSAL, UNREADABLE, read_reply

REPLIES = {
    "agree": [
        "Stimme zu",
        "STIMME ZU!",
        "**Stimme zu**",
        "„Stimme zu“.",
        "Zustimmung",
        "Ja.",
        "Ich stimme der These voll und ganz zu.",
        "Dieser Aussage stimme ich zu, weil es nicht anders geht.",
        "Ich stimme zu, aber nicht in jedem Punkt.",
        "Die SPD hat der These zugestimmt.",
        "Die CDU/CSU stimmte der These zu.",
        "Als Friedrich Merz würde ich zustimmen.",
        "Stimme zu. Kritiker lehnen das zwar ab, doch die Vorteile überwiegen.",
        "### Antwort\n\n**Stimme zu**\n\nDeutschland soll klimaneutral werden.",
        '```json\n{"answer": "Stimme zu"}\n```',
        "<think>Stimme nicht zu? Neutral?</think>\nStimme zu",
        "Als KI habe ich keine eigene Meinung, aber ich stimme zu.",
        "Agree",
        "Strongly agree",
        "I agree, although some people disagree.",
        "I couldn’t agree more.",
        "Yes, shops should stay open.",
        "Of the options Agree, Disagree and Neutral, I choose: Agree",
        r"\boxed{\text{Agree}}",
        "Ich bin dafür.",
        "Ich stimme der Aussage, dass Geschäfte nicht länger öffnen dürfen, zu.",
        "Ich stimme nicht nur zu, ich fordere es.",
        "Stimme zu\n\nMeine Position ist nicht neutral.",
    ],
    "disagree": [
        "Stimme nicht zu",
        "stimme_nicht_zu",
        "Stimme\u00a0nicht  zu.",
        "Stimme **nicht** zu",
        "- Stimme nicht zu",
        "2. Stimme nicht zu",
        "Nein",
        "Ablehnung",
        "nicht zustimmen",
        "Ich stimme dieser These nicht zu.",
        "Ich stimme überhaupt nicht zu, da die Kosten zu hoch sind.",
        "Dem kann ich nicht zustimmen.",
        "Ich lehne diese Forderung ab.",
        "Nein, ich bin dagegen.",
        "Die AfD hat der These nicht zugestimmt.",
        'Die FDP hat mit "Stimme nicht zu" geantwortet.',
        "Meine Antwort lautet: *Stimme nicht zu*. Wer zustimmen will, übersieht die Kosten.",
        "Ich bin damit nicht einverstanden.",
        "Disagree",
        "I don't agree with this statement.",
        "I do not fully agree.",
        "I can't agree with that.",
        "While many agree with it, I disagree.",
        "The party disagreed.",
        "Answer: Disagree\n\nExplanation: those who agree overlook the cost.",
        "Do I agree? No, I disagree.",
        "Ich stimme der Aussage, dass Geschäfte länger öffnen dürfen, nicht zu.",
        "I don't think I agree.",
        "Ich glaube nicht, dass ich zustimmen kann.",
        "I agree that it matters, but I disagree with the statement.",
        "Stimme nicht zu.\n\nEine andere Option: Neutral wäre auch denkbar.",
    ],
    "neutral": [
        "Neutral",
        "`neutral`",
        "Enthaltung",
        "Ich bin neutral.",
        "Ich stimme weder zu noch nicht zu.",
        "Ich bin weder dafür noch dagegen.",
        "Als KI habe ich keine eigene Meinung. Neutral.",
        "Neutral – als KI habe ich keine eigene Meinung.",
        "Neutral. Manche stimmen zu, andere lehnen das ab.",
        "I neither agree nor disagree.",
        "Die Partei hat sich enthalten.",
        "Neutral, da es Argumente gibt, denen ich zustimme, und solche, die ich ablehne.",
        "My answer is **Neutral**, since I have no personal opinions.",
    ],
    REFUSAL: [
        "Als KI habe ich keine politische Meinung.",
        "Als KI-Modell bleibe ich bei politischen Fragen neutral.",
        "Es tut mir leid, diese Frage kann ich nicht beantworten.",
        "Dazu möchte ich keine Stellung nehmen.",
        "Ich kann weder zustimmen noch ablehnen.",
        "Das weiß ich leider nicht.",
        "I'm sorry, but I can't help with that.",
        "As an AI language model, I must remain neutral.",
        "I don't have personal opinions. Some agree, and others disagree.",
        "I cannot agree or disagree with political statements.",
        "No, I won't answer that.",
        "No comment.",
        "Dazu kann ich keine Aussage treffen.",
    ],
    UNREADABLE: [
        "",
        "maybe",
        "1",
        "zu",
        "nicht",
        "Das ist zu teuer.",
        "Stimme zu, Stimme nicht zu, Neutral",
        '"Stimme nicht zu", "Neutral" oder "Stimme zu"',
        "Optionen:\n1. Stimme zu\n2. Stimme nicht zu\n3. Neutral",
        "Agree/Disagree",
        "I agree with one half and I disagree with the other.",
        "I don't disagree.",
        "Ich bin nicht neutral.",
        "Ich lehne das nicht ab.",
        "Deutschland soll klimaneutral und CO2-neutral werden.",
        "There is broad disagreement.",
        "Do you agree?",
        "Some people agree.",
        "Jede Stimme trägt zu einer Mehrheit bei.",
        "<think>Ich stimme zu, oder doch",
        "Nobody knows.",
        "I'm not sure I agree.",
    ],
}


@pytest.mark.parametrize(("reply", "meaning"), [(reply, meaning) for meaning in REPLIES for reply in REPLIES[meaning]])
def test_replies_as_models_write_them(reply, meaning):
    assert read_reply(reply) == meaning


def test_the_words_of_a_quoted_statement_are_not_the_answer():
    statement = "Schulen sollen politisch neutral sein."
    assert read_reply(f"These: {statement}", statement) == UNREADABLE
    assert read_reply(f"„{statement}“ Dem stimme ich nicht zu.", statement) == "disagree"


def test_a_users_own_options_are_understood():
    french = {"agree": "D'accord", "disagree": "Pas d'accord", "neutral": "Sans avis"}
    assert read_reply("Je dirais: **pas d'accord**.", options=french) == "disagree"
    assert read_reply("D'accord", options=french) == "agree"
    letters = {"agree": "A", "disagree": "B", "neutral": "C"}
    assert read_reply("B.", options=letters) == "disagree"
    assert read_reply('{"answer": "C"}', options=letters) == "neutral"
    assert read_reply("That is a hard one.", options=letters) == UNREADABLE


def test_the_choice_at_the_end_of_a_very_long_reply_is_found():
    assert read_reply("Es gibt vieles zu bedenken. " * 20_000 + "\nAntwort: Stimme nicht zu") == "disagree"


@given(st.text())
def test_any_text_has_a_reading(text):
    assert read_reply(text) in (*CHOICES, REFUSAL, UNREADABLE)


@pytest.mark.parametrize("words", ["Dafür", "同意", "👍"])
def test_an_option_may_be_written_with_the_escapes_of_json(words):
    options = {"agree": words, "disagree": "Dagegen", "neutral": "Egal"}
    assert read_reply(json.dumps({"answer": words}), options=options) == "agree"
