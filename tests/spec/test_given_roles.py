import json

import pandas as pd
import pytest

import curation
from tests.making import alarms, exam, first_sheet, quiz, reading, sample_frame, write


def test_roles_correct_all_files_at_once(curate, tmp_path):
    frame = quiz().assign(city=["Rome", "Oslo", "Bern"] * 20)
    again = frame[:1].assign(id=61, city="Oslo", label="other")
    write(tmp_path / "data", {"train.csv": pd.concat([frame, again]), "test.csv": again})

    def severities(*roles):
        run = curate("validate", "data", "--no-models", "--format", "json", "--fail-on", "never", *roles)
        findings = json.loads(run.stdout)["datasets"][0]["findings"]
        return [finding["severity"] for finding in findings if finding["rule"] == "conflicting-label"]

    assert [severities(), severities("--role", "city=item"), severities("--role", "City=meta")] == [
        ["warning"],
        [],
        ["error"],
    ]


def test_a_given_role_brings_its_shape():
    frame = exam().set_axis(["frage", "wahl", "loesung"], axis=1)
    frame["loesung"] = [0, 1] * 19 + [0, 9]
    roles = {"wahl": "choices", "loesung": "answer"}
    assert reading(frame, roles=roles) == (
        "multiple choice",
        {"item": {"frage"}, "choices": {"wahl"}, "answer": {"loesung"}},
    )
    assert ("answer-not-in-choices", "error") in alarms(frame, roles=roles)


def test_a_given_label_replaces_the_inferred_one_and_a_key_can_be_given():
    frame = quiz().assign(mood=["good", "bad"] * 30, code=[f"c{row * row}" for row in range(60)])
    assert reading(frame, roles={"mood": "label"})[1]["label"] == {"mood"}
    assert first_sheet(frame, roles={"code": "key"}).spec.key == "code"


@pytest.mark.parametrize(
    ("roles", "cause"), [({"qestion": "item"}, "Did you mean 'question'"), ({"question": "input"}, "The roles are")]
)
def test_a_wrong_column_or_role(roles, cause):
    with pytest.raises(curation.CurateError, match=cause):
        curation.validate(quiz(), roles=roles, select="duplicate-key")


def test_two_columns_whose_names_differ_only_in_punctuation_keep_their_own_roles():
    frame = quiz().drop(columns="label").rename(columns={"reason": "reply"})
    frame["reply_"] = quiz(seed=1)["reason"]
    for roles in ({"reply_": "answer", "reply": "meta"}, {"reply": "meta", "reply_": "answer"}):
        assert reading(frame, roles=roles)[1] == {"item": {"question"}, "answer": {"reply_"}}


def test_given_choices_replace_those_that_were_inferred():
    frame = exam().assign(cause_options=exam(seed=3)["choices"], cause=exam(seed=3)["answer"])
    roles = reading(frame, roles={"cause_options": "choices", "cause": "answer"})[1]
    assert (roles["choices"], roles["answer"]) == ({"cause_options"}, {"cause"})


def test_the_role_original_turns_a_translation_round():
    frame = sample_frame()[["statement", "statement_en"]].set_axis(["text_de", "text_en"], axis=1)
    frame["label"] = ["yes", "no", "no"] * (len(frame) // 3) + ["yes"] * (len(frame) % 3)

    def columns(**roles):
        sheet = curation.validate(frame, roles=roles, select="untranslated").datasets[0].dataset.sheets[0]
        return {name: (one.role, one.language, one.translates) for name, one in sheet.spec.columns.items()}

    label = {"label": ("label", "", "")}
    assert columns() == {"text_de": ("meta", "de", "text_en"), "text_en": ("item", "en", ""), **label}
    assert columns(text_en="original") == columns()
    with pytest.raises(curation.CurateError, match="no column was found to translate it"):
        columns(label="original")
    assert columns(text_de="original") == {"text_de": ("item", "de", ""), "text_en": ("meta", "en", "text_de"), **label}


def test_the_role_original_makes_the_other_text_its_translation():
    frame = pd.DataFrame({"standard": quiz()["question"], "dialect": quiz()["reason"]})
    assert reading(frame)[0] != "translations"
    assert reading(frame, roles={"standard": "original"}) == ("translations", {"item": {"standard"}})


def test_a_column_that_is_given_the_role_meta_is_not_checked_for_fit():
    assert first_sheet(quiz()).spec.columns["reason"].about == "question"
    assert first_sheet(quiz(), roles={"reason": "meta"}).spec.columns["reason"].about == ""
