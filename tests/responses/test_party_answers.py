import pytest

from curation.errors import CurateError
from curation.responses.party_answers import (
    ALIGNMENT,
    MISSING,
    AnsweredData,
    Condition,
    PartyAnswer,
    read_answers,
    write_answers,
    write_form,
)

DATA = AnsweredData("town", "id", {"A1": "The park stays open at night."}, ["North"])
ANSWERS = [
    PartyAnswer("A1", ALIGNMENT, "agree", "1", 0.5, ("neutral", "agree", "disagree"), "=Agree"),
    PartyAnswer("A1", Condition("personas", "North", "North", "i_am"), "refusal", "1"),
]


def test_what_is_written_is_read_again(tmp_path):
    write_answers(tmp_path / "answers.csv", ANSWERS)
    assert read_answers(tmp_path / "answers.csv", DATA) == ANSWERS


def test_a_form_replaces_an_empty_form_but_no_answers(tmp_path):
    path, questions = tmp_path / "form.csv", [("Do you agree?", PartyAnswer("A1", ALIGNMENT, MISSING))]
    write_form(path, questions)
    write_form(path, questions)
    assert path.read_text("utf-8-sig").splitlines()[1].startswith("A1,Do you agree?,,")
    write_answers(path, ANSWERS)
    with pytest.raises(CurateError, match="already holds answers"):
        write_form(path, questions)
