import json

import pandas as pd
import pytest

import curation
from tests.making import check, exam, found, questions, rows, write

EXAM = exam().assign(id=[f"q{row}" for row in range(40)])
LETTERS = ["ABCD"[answer] for answer in EXAM["answer"]]
NEXT = (EXAM["answer"][4] + 1) % 4


def responses(folder, answers, other, models=("a", "b", "c")):
    """A wide table in which all models are right, except in the fifth row."""
    cells = [other if row == 4 else answer for row, answer in enumerate(answers)]
    return write(folder, {"responses.csv": pd.DataFrame({"key": EXAM["id"], **dict.fromkeys(models, cells)})})


@pytest.mark.parametrize(
    ("answers", "proposed"),
    [
        (LETTERS, "ABCD"[NEXT]),
        ([f"({letter.lower()})" for letter in LETTERS], f"({'abcd'[NEXT]})"),
        (EXAM["answer"], str(NEXT)),
        (EXAM["answer"] + 1, str(NEXT + 1)),
        ([row.choices[row.answer] for row in EXAM.itertuples()], EXAM["choices"][4][NEXT]),
    ],
)
def test_the_proposed_choice_is_written_as_the_dataset_writes_its_own(tmp_path, answers, proposed):
    given = responses(tmp_path, LETTERS, f"I think the answer is ({'ABCD'[NEXT]}).")
    (finding,) = found(EXAM.assign(answer=answers), "suspect-answer", responses=given)
    assert (finding.severity, finding.score, finding.fix, rows([finding])) == ("warning", 1, "unsafe", [5])
    assert finding.evidence["proposed"] == proposed and list(finding.evidence["answers"].values()) == [["a", "b", "c"]]


def test_classes_in_any_spelling(tmp_path):
    frame = pd.DataFrame({"id": EXAM["id"], "text": questions(), "label": ["Not_sure", "Sure"] * 20})
    (finding,) = found(frame, "suspect-answer", responses=responses(tmp_path, ["not sure", "SURE."] * 20, "sure"))
    assert finding.evidence["proposed"] == "Sure"


@pytest.mark.parametrize(("form", "fix"), [("{}", "unsafe"), ("First we add, and then we are done.\n#### {}", "none")])
def test_numbers_count_by_their_value_and_a_working_is_not_replaced(tmp_path, form, fix):
    frame = pd.DataFrame(
        {"id": EXAM["id"], "question": questions(), "answer": [form.format(1000 + n) for n in range(40)]}
    )
    given = responses(tmp_path, [f"${1000 + n:,}" for n in range(40)], "It costs 2,500.50 dollars.")
    (finding,) = found(frame, "suspect-answer", responses=given)
    assert (finding.evidence["proposed"], finding.fix) == ("2500.5", fix)


@pytest.mark.parametrize(("other", "findings"), [("the Lake 4", 0), ("Lake", 0), ("Mount Fuji", 1)])
def test_another_wording_of_a_short_answer_is_no_other_answer(tmp_path, other, findings):
    answers = [f"Lake {row}" for row in range(40)]
    frame = pd.DataFrame({"id": EXAM["id"], "question": questions(), "answer": answers})
    assert len(found(frame, "suspect-answer", responses=responses(tmp_path, answers, other))) == findings


def test_two_good_models_outweigh_three_poor_ones(tmp_path):
    wrong = ["ABCD"[(answer + 1) % 4] for answer in EXAM["answer"]]
    good = [*wrong[:1], *LETTERS[1:]]
    poor = [*LETTERS[:1], *wrong[1:20], *LETTERS[20:]]
    table = pd.DataFrame({"key": EXAM["id"], "a": good, "b": good, "c": poor, "d": poor, "e": poor})
    assert rows(found(EXAM, "suspect-answer", responses=write(tmp_path, {"r.csv": table}))) == [1]


def test_it_says_if_there_are_too_few_models_or_none(tmp_path):
    skipped = check(EXAM, "suspect-answer", responses=responses(tmp_path, LETTERS, "A", models="ab"))
    assert skipped.status == "skipped" and "too few models" in skipped.reason
    assert check(EXAM, "suspect-answer").reason == "no models' responses were given"


def test_responses_by_row_stay_with_their_items_when_a_row_is_dropped(tmp_path):
    cells = [*LETTERS[:4], "ABCD"[NEXT], *LETTERS[5:]]
    table = pd.DataFrame({"file": "test.jsonl", "row": range(1, 41), **dict.fromkeys("abc", cells)})
    write(tmp_path, {"data/test.jsonl": EXAM.drop(columns="id"), "r.csv": table})
    audit = curation.validate(tmp_path / "data", responses=tmp_path / "r.csv", select="suspect-answer")
    plan = curation.plan_repair(audit).drop("test.jsonl:1", reason="Unclear").accept("suspect-answer", reason="Checked")
    assert plan.frames()["test.jsonl"]["answer"].tolist() == [*EXAM["answer"][1:4], NEXT, *EXAM["answer"][5:]]


def test_only_a_decision_changes_an_answer(curate, tmp_path):
    write(responses(tmp_path, LETTERS, "ABCD"[NEXT]), {"quiz/test.jsonl": EXAM})
    options = ("quiz", "--no-models", "--responses", "responses.csv")

    def released_answer():
        curate("release", *options)
        newest = max((tmp_path / "clean").glob("**/drop-in/test.jsonl"))
        return json.loads(newest.read_text().splitlines()[4])["answer"]

    assert released_answer() == EXAM["answer"][4]
    curate("repair", *options, "--accept", "suspect-answer", "--reason", "Worked out")
    assert released_answer() == NEXT


def test_no_fix_leaves_a_second_column_with_the_old_answer(tmp_path):
    frame = EXAM.assign(answer=LETTERS, answer_index=EXAM["answer"])
    (finding,) = found(frame, "suspect-answer", responses=responses(tmp_path, LETTERS, "ABCD"[NEXT]))
    assert finding.fix == "none"


def test_responses_that_have_slipped_by_a_row_are_one_finding(tmp_path):
    frame = exam(100)
    table = pd.DataFrame({"row": range(2, 102), **dict.fromkeys("abc", frame["answer"])})
    (finding,) = found(frame, "suspect-answer", responses=write(tmp_path, {"r.csv": table}))
    assert finding.fix == "none" and "which count from 1" in finding.advice
