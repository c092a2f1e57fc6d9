"""A review record holds what a curator needs, and makes each kind of decision."""

import pandas as pd
import pytest

import curation
from curation.repair import make_plan, recheck, repaired
from tests.making import quiz, review_records


@pytest.fixture
def audit():
    frame = pd.concat([quiz(30), quiz(30)[:1].assign(id=31, label="never")], ignore_index=True)
    return curation.validate(frame, models=False, select="conflicting-label").datasets[0]


def test_a_record_shows_its_item_and_keeps_its_ticket(audit):
    (record,) = review_records(repaired(audit))
    assert (record.cell.name, record.item) == ("31", {"question": quiz(30).at[0, "question"]})
    assert record.ticket == review_records(repaired(audit))[0].ticket


@pytest.mark.parametrize(("action", "edits"), [("keep", []), ("accept", ["drop"]), ("set", ["set"])])
def test_each_decision_settles_the_record(audit, action, edits):
    (record,) = review_records(repaired(audit))
    arguments = ("label", quiz(30).at[0, "label"]) if action == "set" else ()
    repair = recheck(make_plan(audit, [getattr(record, action)(*arguments, "Checked")]))
    assert ([entry.op for entry in repair.ledger], review_records(repair)) == (edits, [])


def test_a_value_cannot_be_set_in_a_column_that_is_not_there(audit):
    with pytest.raises(curation.CurateError, match="the column must be one of its table's"):
        review_records(repaired(audit))[0].set("nowhere", "x", "Checked")
