import csv
import tomllib

import openpyxl
import pytest

import curation
from curation.repair.status import with_statuses
from curation.review.deciding import Requests, decide
from tests.making import quiz, write


@pytest.fixture
def sitting(tmp_path):
    """Audit a folder and decide on it, with the decisions kept in a file."""

    def run(path, models=False, **requests):
        audit = curation.validate(path, models=models).datasets[0]
        reviewed = decide(audit, tmp_path / "d.toml", Requests(**requests))
        run.proposals = reviewed.proposals
        return reviewed.repair

    return run


@pytest.fixture
def conflicted(tmp_path):
    frame = quiz()
    frame.loc[[3, 40, 50], "question"] = '=HYPERLINK("x") is this a question at all?'
    frame.loc[[3, 40, 50], "reason"] = "@SUM(1) is the reason for this question at all."
    frame.loc[[3, 40, 50, 7], "label"] = ["yes", "yes", "no", "Yes"]
    return write(tmp_path / "set", {"t.csv": frame})


def test_the_diff_shows_safe_edits_and_writes_nothing(curate, sample, tmp_path):
    out = curate("repair", sample, "--no-models", "--all").stdout
    assert "@@ OW1 Wiese @@ type-drift\n-2.0\n+2\n" in out
    assert "@@ OW7 @@ missing-row" in out
    assert "@@ NK9 Laterne @@" not in out
    assert not list(tmp_path.iterdir())


def test_unsafe_edits_wait_for_a_decision(sitting, conflicted):
    repair = sitting(conflicted)
    assert [(entry.key, entry.old, entry.new) for entry in repair.ledger] == [("8", "Yes", "yes")]
    assert [issue.finding.rule for issue in repair.open_findings if issue.blocks] == ["conflicting-label"]
    repair = sitting(conflicted, accept=["duplicate-row", "conflicting-label"], reason="One is enough")
    aside = [entry for entry in repair.ledger if entry.op == "drop"]
    assert {entry.key: entry.old["label"] for entry in aside} == {"4": "yes", "41": "yes", "51": "no"}
    assert all("One is enough" in entry.reason for entry in aside)
    assert (repair.open_findings, repair.after.rows) == ((), 57)


def test_a_decision_holds_no_source_text_and_goes_stale_with_its_value(sitting, conflicted, tmp_path):
    assert not any(
        issue.blocks for issue in sitting(conflicted, keep=["conflicting-label"], reason="Known").open_findings
    )
    assert "HYPERLINK" not in (tmp_path / "d.toml").read_text()
    table = conflicted / "t.csv"
    table.write_text(table.read_text().replace('all?",no,', 'all?",unsure,'))
    repair = sitting(conflicted)
    assert [decision.key for decision in repair.stale] == ["51"]
    assert any(issue.blocks for issue in repair.open_findings)


def test_the_csv_sheet_round_trip_keeps_formulas_as_text(sitting, conflicted, tmp_path):
    sheet = tmp_path / "review.csv"
    sitting(conflicted, export_to=sheet)
    lines = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    assert not any(cell[:1] in ("=", "@", "+", "-") for line in lines for cell in line.values())
    lines[0] |= {"decision": "Set", "column": "label", "new_value": "yes"}

    def save():
        with sheet.open("w", newline="") as stream:
            writer = csv.DictWriter(stream, list(lines[0]), delimiter=";")
            writer.writeheader()
            writer.writerows(lines)

    save()
    with pytest.raises(curation.CurateError, match="row 1: A decision needs a reason"):
        sitting(conflicted, import_from=sheet)
    lines[0]["reason"] = "Checked"
    save()
    repair = sitting(conflicted, import_from=sheet)
    assert ("51", "no", "yes", "decision") in [(e.key, e.old, e.new, e.origin) for e in repair.ledger]
    assert not any(issue.blocks for issue in repair.open_findings)
    with pytest.raises(curation.CurateError, match="already exists"):
        sitting(conflicted, export_to=sheet)


def test_the_workbook_holds_no_formula(sitting, conflicted, tmp_path):
    sheet = tmp_path / "review.xlsx"
    sitting(conflicted, export_to=sheet)
    book = openpyxl.load_workbook(sheet)
    assert {cell.data_type for row in book.active for cell in row if cell.value} == {"s"}
    book.active["A2"], book.active["C2"] = "accept", "Wrong"
    book.save(sheet)
    assert sitting(conflicted, import_from=sheet).after.rows == 57


def test_a_row_is_set_aside_in_every_language(sitting, tmp_path):
    english, german = (
        quiz()[["id", "question", "label"]],
        quiz().assign(question=quiz(seed=1)["question"])[["id", "question", "label"]],
    )
    english.loc[9, "question"], english.loc[9, "label"], german.loc[9, "label"] = (
        english.at[2, "question"],
        english.at[2, "label"],
        english.at[2, "label"],
    )
    repair = sitting(
        write(tmp_path / "set", {"en.csv": english, "de.csv": german}), accept=["duplicate-row"], reason="Repeat"
    )
    assert [(entry.file, entry.key) for entry in repair.ledger] == [("en.csv", "10"), ("de.csv", "10")]


def test_machine_translations_are_checked_again_and_marked(sitting, sample, tmp_path):
    model = "google/flan-t5-small"
    repair = sitting(sample, models=True, translate=model, export_to=tmp_path / "review.csv")
    assert {flagged.name for flagged in sitting.proposals} == {"OW6", "OW7", "OW9", "OW10", "NK2"}
    assert not any(entry.column == "statement_en" for entry in repair.ledger)
    text = (tmp_path / "review.csv").read_text(encoding="utf-8-sig")
    (tmp_path / "review.csv").write_text(
        text.replace('"","","","new-translation"', '"accept","","Read","new-translation"')
    )
    proposals, repair = sitting.proposals, sitting(sample, models=True, import_from=tmp_path / "review.csv")
    repair = with_statuses(repair)
    status = repair.plan.repaired_tables()[0].frame.set_index("id")["statement_en_status"]
    assert {s.name: status[s.name] for s in proposals} == {
        s.name: "suspect" if s.finding.evidence["flagged"] else "machine-made" for s in proposals
    }
    assert status["SM1"] == "unflagged"
    assert {decision["origin"] for decision in tomllib.loads((tmp_path / "d.toml").read_text())["decisions"]} == {
        f"machine:{model}"
    }
