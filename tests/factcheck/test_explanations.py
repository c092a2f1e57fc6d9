import re

import numpy as np
import pytest

from curation.commands.printing.claims import verdict_text
from curation.factcheck import records
from curation.factcheck.calibration import Calibration, Guarantee
from curation.factcheck.explanations import explained
from curation.factcheck.methods import MethodSetup, predict
from curation.factcheck.records import Prediction, abstention
from curation.models.entailment import CONTRADICTS, ENTAILS, NEUTRAL
from tests.making import ROOT

FOR, AGAINST, SURELY_AGAINST, NEITHER = (0.6, 0.3, 0.1), (0.05, 0.15, 0.8), (1e-4, 0.01, 0.99), (0.001, 0.899, 0.1)
DAM = ["The Orlen dam is very high.", "The Orlen dam is high and old."]


def documented_causes():
    table = (ROOT / "docs/checking.md").read_text().partition("| Cause of an abstention |")[2]
    return [cause for cell in re.findall(r"^\| (\w[^|]*) \|", table, re.MULTILINE) for cause in cell.split(", ")]


def test_every_cause_has_its_own_explanation_and_the_text_shows_it():
    predictions = [explained(abstention(cause)) for cause in [*documented_causes(), "a cause from elsewhere"]]
    assert len({one.explanation for one in predictions}) == len(predictions) == 13
    for one in predictions:
        assert f"Why it abstains: {one.explanation}" in " ".join(verdict_text(one).split())


def test_an_answer_has_no_explanation():
    assert "abstains" not in verdict_text(explained(Prediction("confirmed", 0.9)))


@pytest.mark.parametrize(
    ("claim", "passages", "judgements", "cause", "explanation"),
    [
        ("The dam is high.", DAM, [AGAINST, NEITHER], records.UNDECIDED, "contradicted by 1 passage, but not strongly"),
        ("The dam is high.", DAM, [FOR, NEITHER], records.UNDECIDED, "supported by 1 passage, but the others outweigh"),
        ("The dam is high.", DAM, [FOR, AGAINST], records.UNDECIDED, "1 for the claim and 1 against"),
        ("The dam is high.", DAM, [NEITHER] * 2, records.UNDECIDED, "No passage supports or contradicts.* -4.61"),
        ("The Orlen dam is 80 high.", DAM, [AGAINST] * 2, records.NO_EVIDENCE, "none of them mentions 80"),
        ("The dam employs engineers.", DAM, [NEITHER] * 2, records.NO_EVIDENCE, r"hold \d+% of the claim"),
        (
            "Otters, herons, trout, beavers and newts.",
            [f"There are {animals} in the lake." for animals in ("otters", "herons", "trout", "beavers", "newts")],
            [SURELY_AGAINST] * 5,
            records.UNDECIDED,
            "none is close enough to refute it",
        ),
    ],
)
def test_the_local_method_names_the_condition_that_was_missed(
    tmp_path, monkeypatch, claim, passages, judgements, cause, explanation
):
    (notes := tmp_path / "notes.txt").write_text("\n\n".join(passages))
    [local] = MethodSetup(corpus=notes).open(["local"])
    probabilities = np.zeros((len(judgements), 3))
    probabilities[:, [ENTAILS, NEUTRAL, CONTRADICTS]] = judgements
    monkeypatch.setattr(type(local.entailment), "judge", lambda self, pairs: probabilities)
    [prediction] = predict(local, [claim])
    assert prediction.cause == cause
    assert re.search(explanation, prediction.explanation)


def test_a_withheld_verdict_is_named_with_its_threshold():
    calibration = Calibration("m", 100, slope=2, guarantee=Guarantee(0.05, 0.95, supported=True, above=0.8))
    withheld = calibration.apply(Prediction("refuted", 0.75, reasoning="It says so."))
    assert re.search(r"refuted was withheld.* 0\.75,.* 5%.* 0\.8\.", withheld.explanation)
    assert withheld.reasoning == "It says so."


def test_an_abstention_that_was_logged_without_an_explanation_gets_one():
    stored = {"verdict": "uncertain", "confidence": 0, "cause": records.OUT_OF_ROUNDS}
    prediction = Prediction.from_dict(stored | {"sources": [], "steps": [], "unretrieved": []})
    assert "still calling tools" in explained(prediction).explanation
