import random

import pandas as pd
import pytest

from tests.making import exam, found, reading, sentence_list


def with_conflict(**further_columns):
    chance = random.Random(0)
    frame = pd.DataFrame({"metin": sentence_list(60), "yargi": [chance.choice(["iyi", "kotu"]) for _ in range(60)]})
    frame = frame.assign(**{name: chance.choices(values, k=60) for name, values in further_columns.items()})
    frame.loc[50] = frame.loc[3]
    frame.loc[[3, 50], "yargi"] = ["iyi", "kotu"]
    return frame


def severities(frame, rule, **options):
    return [finding.severity for finding in found(frame, rule, **options)]


def test_the_only_column_of_classes_is_surely_the_label():
    assert severities(with_conflict(), "conflicting-label") == ["error"]


def test_a_label_picked_among_several_columns_needs_confirming():
    frame = with_conflict(alan=["film", "kitap", "otel"])
    (conflict,) = found(frame, "conflicting-label")
    assert conflict.severity == "warning"
    assert "yargi" in conflict.advice
    assert severities(frame, "conflicting-label", roles={"yargi": "label"}) == ["error"]


def with_answer_offered_twice(names):
    frame = exam(60)
    choices = pd.DataFrame(frame.pop("choices").tolist(), columns=names)
    choices.loc[7] = "same"
    return pd.concat([frame["question"], choices, frame["answer"].rename("karar")], axis=1)


@pytest.mark.parametrize(
    ("names", "severity"),
    [(["secenek_a", "secenek_b", "secenek_c", "secenek_d"], "error"), (["kuzey", "guney", "dogu", "bati"], "warning")],
)
def test_columns_that_a_number_happens_to_index_are_only_guessed_to_be_choices(names, severity):
    assert severities(with_answer_offered_twice(names), "duplicate-choices") == [severity]


def test_naming_the_roles_confirms_guessed_choices():
    names = ["kuzey", "guney", "dogu", "bati"]
    frame = with_answer_offered_twice(names)
    assert "kuzey" in found(frame, "duplicate-choices")[0].advice
    assert severities(frame, "duplicate-choices", roles=dict.fromkeys(names, "choice") | {"karar": "answer"}) == [
        "error"
    ]


def test_shares_beside_a_text_are_scores_and_agree_if_they_are_near():
    frame = pd.DataFrame({"comment": sentence_list(60), "isRude": [round(at / 61, 3) for at in range(60)]})
    frame.loc[5, "comment"] = frame.at[2, "comment"]
    assert reading(frame) == ("classification", {"item": {"comment"}, "label": {"isRude"}})
    assert not found(frame, "conflicting-label")


def test_an_index_that_is_named_as_the_answer_confirms_the_choices():
    frame = with_answer_offered_twice(["kuzey", "guney", "dogu", "bati"]).rename(columns={"karar": "answer_index"})
    assert severities(frame, "duplicate-choices") == ["error"]


@pytest.mark.parametrize(
    ("names", "values", "severity"),
    [
        (["rude", "racist", "sexist"], [0] * 9 + [1, 2, 3], "warning"),
        (["rude_1", "rude_2", "rude_3"], [0, 1], "warning"),
        (["rude", "racist", "sexist"], [0, 1], "error"),
    ],
)
def test_votes_may_differ_between_two_ratings_and_labels_may_not(names, values, severity):
    chance = random.Random(0)
    frame = pd.DataFrame({"text": sentence_list(200), **{name: chance.choices(values, k=200) for name in names}})
    frame.loc[50] = frame.loc[3]
    frame.loc[[3, 50], names[0]] = [0, 1]
    assert severities(frame, "conflicting-label") == [severity]


def test_a_measure_that_recurs_in_an_unnamed_list_is_only_guessed_to_pick_from_it():
    shares = [[at + 0.5, at + 1.25, at + 2.75] for at in range(60)]
    accuracy = [own[at % 3] for at, own in enumerate(shares)]
    frame = pd.DataFrame({"text": sentence_list(60), "breakdown": shares, "accuracy": [*accuracy[:-1], 917.1]})
    assert severities(frame, "answer-not-in-choices") == ["warning"]
