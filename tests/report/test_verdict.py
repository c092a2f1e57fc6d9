"""The verdict, the table of uses and the opening sentences say how much was checked, and agree with each other."""

import io
from dataclasses import replace

import pandas as pd
import pytest

from curation.audit import Audit
from curation.checks import Cells, Finding
from curation.commands._flags import with_flags
from curation.commands.printing.audit import print_audit
from curation.repair import repaired
from curation.report.html import as_html
from curation.report.markdown import as_markdown
from curation.report.opening import opening
from curation.report.uses import present_uses
from curation.report.verdict import verdict
from tests.making import audit_of, quiz, sentence_list, write

NUMBERS = pd.DataFrame({"p": [n * 0.37 for n in range(30)], "q": [n * n * 0.11 for n in range(30)]})


def audited(source, **options):
    return audit_of(source, **options).datasets[0]


def printed(audit, **options):
    print_audit(Audit((audit,)), file := io.StringIO(), **options)
    return " ".join(file.getvalue().split())


def words(audit):
    return {what: suitability.word for what, suitability in present_uses(audit).items()}


@pytest.fixture(scope="module")
def sound():
    return audited(quiz(30).assign(batch="first"), roles={"batch": "meta"}, ignore="constant-column")


def with_finding(audit, severity, column, rows=(1,), rule="invalid-value", **facts):
    file = audit.dataset.sheets[0].file
    finding = Finding(severity, "It is odd", Cells.at(file, list(rows), column), file=file, rule=rule, **facts)
    return replace(audit, findings=(finding,))


def test_a_table_without_an_item_gets_no_clean_bill():
    audit = audited(NUMBERS)
    assert verdict(audit) == ("warning", "Too little was checked to judge the data")
    assert words(audit) == {"Using its rows": "Not checked"}
    for text in (printed(audit), as_markdown(Audit((audit,)), with_flags), as_html([repaired(audit)], with_flags)):
        assert "Too little was checked" in text
        assert "was recognised as the item" in text
        assert "name its role (--role COLUMN=ROLE)" in text


def test_one_selected_rule_checks_no_use(sample):
    audit = audited(sample, select="invalid-value")
    assert verdict(audit).sentence == "Too little was checked to judge the data"
    assert words(audit)["Reading the rationales"] == "Not checked"
    assert set(words(audit).values()) <= {"Not checked", "Partly checked"}
    assert opening(audit)[1].startswith("Little was checked: only 1 of the")
    assert "ran in full" not in as_html([repaired(audit)])


def test_a_file_that_was_not_understood_is_named(tmp_path):
    audit = audited(write(tmp_path, {"quiz.csv": quiz(30), "numbers.csv": NUMBERS}))
    assert verdict(audit) == ("warning", "Only 1 of 2 files could be checked in full")
    assert words(audit)["Scoring models on its rows"] == "Partly checked"
    assert "No column in numbers.csv was recognised" in printed(audit)


@pytest.mark.parametrize("stem", ["", "tweet"])
def test_splits_that_were_not_compared_are_in_the_verdict(tmp_path, stem):
    files = {f"{stem}train.csv": quiz(), f"{stem}test.csv": quiz(seed=1).assign(context=sentence_list(60, seed=2))}
    audit = audited(write(tmp_path, files))
    assert verdict(audit) == ("warning", "Not all splits could be compared, so leaks may be missed")
    assert words(audit)["Testing on unseen items"] == "Partly checked"
    assert f"test.csv was not compared with {stem}train.csv" in opening(audit)[-1]


def test_data_without_answers_is_not_simply_usable():
    texts = sentence_list(30)
    audit = audited(pd.DataFrame({"text": [*texts, texts[0]]}))
    assert verdict(audit).sentence == "Usable, once you have read the warnings, but no answers were found to check"


def test_advice_with_a_purpose_is_a_sentence_of_its_own(sound):
    advice = "To restore the texts, give a reference."
    assert opening(with_finding(sound, "error", "label", advice=advice))[2] == advice


def test_answers_in_a_second_column_are_said_to_be_unchecked():
    rows = [
        {"question": text, "choices": sentence_list(4, row, 3), "answerKey": "ABCD"[row % 4], "answer": ""}
        if row < 60
        else {"question": text, "choices": [], "answerKey": "", "answer": ["Yes", "No"][row % 2]}
        for row, text in enumerate(sentence_list(90, seed=200))
    ]
    audit = audited(pd.DataFrame(rows))
    assert verdict(audit) == ("warning", "Not all answers could be checked")
    assert words(audit)["Scoring models on its rows"] == "Partly checked"


def test_one_split_is_not_called_unseen(tmp_path):
    assert "Testing on unseen items" not in words(audited(write(tmp_path, {"test.csv": quiz(9)}), select="empty-table"))


@pytest.mark.parametrize(
    ("finding", "sentence", "judged"),
    [
        (
            {"severity": "error", "column": "batch"},
            "Not fit to use as it is when using the values of batch",
            {"Yes", "No"},
        ),
        ({"severity": "error", "column": None, "rows": ()}, "Not fit to use as it is when scoring", {"Yes", "No"}),
        ({"severity": "warning", "column": "label"}, "Usable, once you have read", {"Yes", "With care"}),
        ({"severity": "warning", "column": "label", "rows": range(1, 20)}, "Doubtful for scoring", {"Yes", "Doubtful"}),
        ({"severity": "warning", "column": "label", "is_cosmetic": True}, "Usable, with some blemishes", {"Yes"}),
        ({"severity": "info", "column": "label"}, "Nothing found by the", {"Yes"}),
    ],
)
def test_the_verdict_agrees_with_the_uses(sound, finding, sentence, judged):
    audit = with_finding(sound, **finding)
    assert verdict(audit).sentence.startswith(sentence)
    assert set(words(audit).values()) == judged
    assert 3 <= len(opening(audit)) <= 5


def test_a_use_whose_rule_did_not_run_is_in_the_verdict(sound):
    audit = replace(sound, checks=tuple(check for check in sound.checks if check.rule != "missing-row"))
    assert verdict(audit).tone == "warning"
    assert verdict(audit).sentence.endswith("but not checked for comparing with figures on the whole set")


def test_the_opening_gives_the_reading_the_worst_fault_the_first_step_and_the_gaps(sound):
    reading, worst, step, gaps = opening(with_finding(sound, "error", "label", (4, 9), advice="Mend it. Or drop it."))
    assert "classification, on the assumption that a model is shown “question”, and the answer is in “label”" in reading
    assert worst == "The main error is “It is odd” (2 rows, starting at row 4)."
    assert step == "To deal with it, mend it; or drop it."
    assert gaps.startswith("Not everything was checked: constant-column was left out")


def test_the_opening_gives_one_example_of_many_findings(tmp_path):
    train, test = (quiz(seed=seed)[["question", "label"]] for seed in (0, 1))
    test.loc[:2, ["question", "label"]] = train.loc[5:7, ["question", "label"]].to_numpy()
    _, worst, *_, gaps = opening(audited(write(tmp_path, {"train.csv": train, "test.csv": test})))
    assert worst == (
        "The main error is “An item in test is also in train” (row 1 in test.csv; compare row 6 in train.csv), "
        "and 2 more rows have such a fault."
    )
    assert "the check “near-duplicate” could run only in part, since paraphrases need a model" in gaps


def test_roles_that_a_schema_declares_are_no_assumption(sample):
    assert "was read as positions on statements, in which a model is shown “statement”" in opening(audited(sample))[0]


def test_rules_with_nothing_to_check_are_named_only_on_request(sound):
    assert ("span-offset" in printed(sound), "span-offset" in printed(sound, everything=True)) == (False, True)
