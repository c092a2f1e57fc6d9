"""A fix is applied without a decision only if it cannot change what an item asks, or which answer is right."""

import pytest

import curation
from curation.repair import make_plan
from tests.making import found, quiz, rows, write


def default_edits(source, **options):
    return list(make_plan(curation.validate(source, models=False, **options).datasets[0]).ledger)


@pytest.mark.parametrize("name", ["hyphen-labels.csv", "code-text.jsonl", "latex-escapes.jsonl", "c1.jsonl"])
def test_these_files_are_left_as_they_are(faithful, name):
    assert default_edits(faithful / name) == []


@pytest.mark.parametrize("pair", [("1-2 years", "12 years"), ("grade 1 2", "grade 12"), ("-ve", "ve"), ("x -1", "x 1")])
def test_signs_and_marks_between_digits_make_two_labels(pair):
    assert not found(quiz().assign(label=[pair[0]] * 55 + [pair[1]] * 5), "invalid-value")


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("label", ["resign"] * 40 + ["re-sign"] * 3 + ["stay"] * 17),
        ("label", ["MPa"] * 40 + ["mPa"] * 3 + ["bar"] * 17),
        ("label", ["Polish", "polish", "French"] * 20),
        ("answer", ["True"] * 40 + ["true"] * 3 + ["False"] * 17),
    ],
)
def test_spellings_that_may_be_two_labels_need_a_decision(column, values):
    (finding,) = found(quiz().drop(columns="label").assign(**{column: values}), "invalid-value")
    assert finding.fix == "unsafe"


@pytest.mark.parametrize("column", ["question", "answer", "hint", "reason"])
@pytest.mark.parametrize("harm", ["mojibake", "zero-width", "escape", "placeholder", "block"])
def test_only_remarks_are_mended_by_default(column, harm):
    frame = quiz().drop(columns="label").assign(answer=quiz(seed=1)["reason"], hint=quiz(seed=2)["reason"])
    if harm == "block":
        frame.loc[20:39, column] = [""] * 14 + ["N/A"] * 6
    else:
        suffixes = {"mojibake": " MÃ¼nchen", "zero-width": " a\u200bb", "escape": " \x1b[0m"}
        frame.loc[7, column] = frame.loc[7, column] + suffixes[harm] if harm in suffixes else "N/A"
    assert any(finding.fix != "none" for finding in found(frame, "damaged-text,placeholder,empty-block"))
    edited = {entry.row for entry in default_edits(frame)}
    expected = set(range(35, 41)) if harm == "block" else {8}
    assert edited == (expected if column == "reason" and harm != "escape" else set())


def test_numbers_in_answers_and_in_parquet_keep_their_form(tmp_path):
    frame = quiz().drop(columns="label").assign(answer=[float(n * 7) for n in range(60)], count=[3.0, 4.0, 9.0] * 20)
    write(tmp_path, {"t.jsonl": frame, "t.parquet": frame.to_parquet()})
    assert {entry.column for entry in default_edits(tmp_path / "t.jsonl")} == {"count"}
    assert {finding.fix for finding in found(tmp_path / "t.parquet", "type-drift")} == {"none"}


def test_a_trusted_reference_changes_no_choice_and_no_answer(tmp_path):
    sound = (
        quiz(30)
        .drop(columns="label")
        .assign(choices=[["red wine", "white wine", "tap water"]] * 30, answer=[0, 1, 2] * 10)
    )
    frame = sound.copy()
    frame.at[3, "choices"], frame.at[4, "reason"] = ["white wine", "red wine", "tap water"], "Lost"
    write(tmp_path, {"t.jsonl": frame, "reference/t.jsonl": sound})
    assert [(entry.row, entry.column) for entry in default_edits(tmp_path, trust_reference=True)] == [(5, "reason")]


def test_a_lost_backslash_is_proposed_back(faithful):
    (finding,) = found(faithful / "latex-escapes.jsonl", "damaged-text")
    assert (rows([finding]), finding.fix) == ([1, 2, 6, 23, 27, 31], "unsafe")
    assert [edit.new for edit in finding.edits()][:2] == [
        r"Simplify $\frac{18}{24}$ to lowest terms.",
        r"What is $7 \times 13$?",
    ]


def test_line_breaks_and_tabs_in_sound_text_are_no_lost_backslashes():
    texts = [
        "It costs $5.\ne.g. tea costs $3.",
        "$$\nu = 3\ne = 2\n$$",
        "def f():\n\ttop = 1\n\tan = 2",
        "Pay $x\not now",
    ]
    assert not found(quiz(4).assign(question=texts), "damaged-text")


def test_a_prompt_a_version_and_a_schemas_columns_without_a_role_are_left_alone(tmp_path):
    frame = quiz().assign(system=["ANSWER IN CAPITALS"] * 55 + ["answer in capitals"] * 5, python=["2.0", "3.0"] * 30)
    assert default_edits(frame) == []
    schema = "[columns]\nid = {}\nhint = { type = 'text' }\n"
    assert default_edits(write(tmp_path, {"t.csv": "id,hint\n1,None\n2,a\u200bb\n", "curate.toml": schema})) == []


@pytest.mark.parametrize(
    ("columns", "edits"), [(["comment", "label"], 0), (["comment"], 0), (["label", "comment"], 1)], ids=str
)
def test_a_comment_is_a_remark_only_after_the_label(columns, edits):
    frame = quiz().rename(columns={"reason": "comment"})[["id", "question", *columns]]
    frame.loc[7, "comment"] += " a\u200bb"
    assert len(default_edits(frame)) == edits
