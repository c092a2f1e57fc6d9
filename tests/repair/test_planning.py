"""Planning is pure, and the result is audited again in a step of its own."""

from collections import Counter
from dataclasses import FrozenInstanceError, replace

import pandas as pd
import pytest

import curation
from curation.checks import all_rules
from curation.repair import make_plan, recheck, repaired, with_binary_rows_hashed
from curation.repair.decisions import record_decisions
from curation.repair.status import with_statuses
from tests.making import quiz, review_records, sample_frame, write


@pytest.fixture
def runs(monkeypatch):
    """Counts how often `empty-table` runs."""
    counted, original = Counter(), all_rules()["empty-table"]

    def counting(dataset):
        counted["runs"] += 1
        return original.run(dataset)

    monkeypatch.setitem(all_rules(), original.name, replace(original, run=counting))
    return counted


def test_planning_runs_no_rule_and_the_recheck_runs_each_once(sample, runs):
    (audit,) = curation.validate(sample, models=False).datasets
    raw = audit.dataset.sheets[0].table.frame.copy()
    plan = make_plan(audit, audit.dataset.schema.decisions)
    assert (runs["runs"], len(plan.repaired_tables()[0].frame)) == (1, 40)
    assert plan.ledger == make_plan(audit, audit.dataset.schema.decisions).ledger
    repair = recheck(plan)
    assert (runs["runs"], repair.after.rows) == (2, 40)
    assert audit.dataset.sheets[0].table.frame.equals(raw)
    keep = review_records(repair)[0].keep("Known")
    assert keep in recheck(make_plan(audit, [*plan.decisions, keep]), earlier=repair).applied
    assert runs["runs"] == 2
    with pytest.raises(FrozenInstanceError):
        plan.ledger = ()


@pytest.mark.parametrize("columns", [["image", "question"], ["id", "image", "question"]])
def test_planning_reads_no_file_for_binary_cells(tmp_path, columns):
    frame = quiz(30).assign(image=[b"picture %d" % number for number in range(30)])[columns]
    frame.loc[29, ["image", "question"]] = frame.loc[0, ["image", "question"]]
    frame.to_parquet(tmp_path / "t.parquet")
    (audit,) = curation.validate(tmp_path / "t.parquet", select="duplicate-row").datasets
    decisions = [record.accept("One is enough") for record in review_records(repaired(audit))]
    hashed = with_binary_rows_hashed(audit)
    (tmp_path / "t.parquet").unlink()
    assert [(entry.op, entry.row) for entry in make_plan(hashed, decisions).ledger] == [("drop", 30)]


def test_later_steps_leave_a_plan_as_it_was(sample):
    repair = repaired(curation.validate(sample, models=False).datasets[0])
    ledger, frame = repair.ledger, repair.plan.repaired_tables()[0].frame
    assert len(with_statuses(repair).ledger) == len(ledger) + 40
    assert repair.ledger == ledger
    assert repair.plan.repaired_tables()[0].frame.equals(frame)


def test_a_decision_on_a_finding_that_an_edit_uncovers_is_applied(tmp_path, runs):
    frame = pd.concat([quiz(30), quiz(30)[:1].assign(id=31)], ignore_index=True)
    frame.loc[0, "question"] += " In München?"
    frame.loc[30, "question"] += " In MÃ¼nchen?"
    (audit,) = curation.validate(frame, models=False, ignore="near-duplicate").datasets
    decisions = []
    for rule in ("damaged-text", "duplicate-row"):
        (record,) = review_records(recheck(make_plan(audit, decisions)))
        assert record.cell.finding.rule == rule
        decisions.append(record.accept("Read"))
    runs.clear()
    assert ([entry.op for entry in recheck(make_plan(audit, decisions)).ledger], runs["runs"]) == (["set"], 1)
    record_decisions(tmp_path / "decisions.toml", decisions)
    repair = repaired(audit, tmp_path / "decisions.toml")
    assert ([entry.op for entry in repair.ledger], repair.stale, repair.open_findings) == (["set", "drop"], [], ())


def test_a_translation_that_a_rule_did_not_cover_is_unchecked(tmp_path):
    schema = '[columns.statement]\ntype = "text"\nrole = "item"\nlanguage = "{}"\n'
    schema += '[columns.statement_en]\ntype = "text"\nlanguage = "en"\ntranslates = "statement"\n'
    frame = sample_frame()
    frame.loc[0, "statement"] = ""
    table = frame.to_csv(index=False)
    settings = "".join(
        f'[[tables]]\nfiles = ["{code}-source.csv"]\n{schema.format(code).replace("[columns", "[tables.columns")}'
        for code in ("de", "zu")
    )
    folder = write(tmp_path, {"de-source.csv": table, "zu-source.csv": table, "curate.toml": settings})
    german, zulu = with_statuses(repaired(curation.validate(folder).datasets[0])).plan.repaired_tables()
    assert "unflagged" in set(german.frame["statement_en_status"])
    assert german.frame["statement_en_status"].iloc[0] == "unchecked"
    assert {"unchecked", "unflagged"} & set(zulu.frame["statement_en_status"]) == {"unchecked"}


def test_an_info_finding_is_not_open_but_keeps_its_decision_and_its_status(sample, tmp_path):
    write(tmp_path, {"positions.csv": (sample / "positions.csv").read_bytes()})
    records = review_records(repaired(curation.validate(tmp_path, models=False).datasets[0]))
    keep = next(record.keep("Known") for record in records if record.cell.finding.rule == "missing-row")
    write(tmp_path, {"curate.toml": '[rules.missing-row]\nseverity = "info"\n[rules.untranslated]\nseverity = "info"'})
    repair = recheck(make_plan(curation.validate(tmp_path, models=False).datasets[0], [keep]))
    assert (repair.applied, repair.stale) == ([keep], [])
    assert "info" not in {entry.finding.severity for entry in repair.open_findings}
    (table,) = with_statuses(repair).plan.repaired_tables()
    assert table.frame.set_index("id")["statement_en_status"]["OW10"] == "suspect"
