import pandas as pd
import pytest

from tests.making import found, quiz, rows


def edited(edit, label="yes"):
    frame = quiz(words=30)
    frame.loc[3, ["question", "label"]] = "It is true that 12 " + frame.at[3, "question"], "yes"
    frame.loc[50, ["question", "label"]] = edit(frame.at[3, "question"]), label
    return frame


def test_a_replaced_word():
    findings = found(edited(lambda text: text.replace(text.split()[9], "elephant")), "near-duplicate")
    assert (rows(findings), rows(findings, "related")) == ([51], [4])


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [("that", "how", "no"), ("12", "15", "yes"), ("is", "is not", "yes"), ("true", "false", "yes")],
)
def test_minimal_pairs_are_left_alone(old, new, label):
    assert not found(edited(lambda text: text.replace(old, new, 1), label), "near-duplicate")


def test_a_template_is_left_alone():
    template = (
        "Imagine that you stand in a wide field and that a {} walks slowly towards you from the north. Is it an animal?"
    )
    words = quiz(80)["question"].str.split().str[3]
    assert not found(pd.DataFrame({"question": words.map(template.format), "label": "yes"}), "near-duplicate")


def test_a_paraphrase_needs_the_model():
    questions = [
        "How many legs does a spider have?",
        "What is the number of legs on a spider?",
        "How long do cats sleep?",
    ]
    frame = pd.DataFrame({"question": questions, "answer": ["8", "8", "15"]})
    assert not found(frame, "near-duplicate")
    assert [(rows([f]), f.evidence["kind"]) for f in found(frame, "near-duplicate", models=True)] == [
        ([2], "paraphrase")
    ]
